//! Colours brighter than white, and how 8 bits hold them.

use bytemuck::{Pod, Zeroable};

use crate::math::reciprocal::Reciprocal;
use crate::math::{Fx, wide};

/// A display-referred colour: 0.5 shows as 128, 1 as 255, and more than 1 glows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Color {
    /// Red.
    pub r: Fx,
    /// Green.
    pub g: Fx,
    /// Blue.
    pub b: Fx,
}

impl Color {
    /// No light.
    pub const BLACK: Self = Self::grey(Fx::ZERO);
    /// The brightest that a display shows.
    pub const WHITE: Self = Self::grey(Fx::ONE);

    /// A colour from its channels.
    pub const fn new(r: Fx, g: Fx, b: Fx) -> Self {
        Self { r, g, b }
    }

    /// A colour from decimal literals, for constants.
    ///
    /// # Panics
    /// If one is not a number in range. In a `const`, that stops the build instead.
    pub const fn lit(r: &str, g: &str, b: &str) -> Self {
        Self::new(Fx::lit(r), Fx::lit(g), Fx::lit(b))
    }

    /// A colour with three equal channels.
    pub const fn grey(level: Fx) -> Self {
        Self::new(level, level, level)
    }

    /// Red, green and blue.
    pub const fn to_array(self) -> [Fx; 3] {
        [self.r, self.g, self.b]
    }

    /// Every channel times `strength`.
    pub fn scaled(self, strength: Fx) -> Self {
        let scale = |c: Fx| wide::descale(wide::product(c.to_bits(), strength.to_bits()), 16);
        bytemuck::cast(self.to_array().map(scale))
    }
}

impl From<[Fx; 3]> for Color {
    fn from([r, g, b]: [Fx; 3]) -> Self {
        Self { r, g, b }
    }
}

/// What a byte of 255 means in an HDR buffer. At the default of 2, white is 128.
///
/// ```
/// use halation_core::{image::{Color, Ratio}, math::Fx};
///
/// assert_eq!(Ratio::default().encode(Color::grey(Fx::lit("1.5"))), [191; 3]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ratio(Fx);

impl Ratio {
    /// No headroom: bytes are what the display shows.
    pub const ONE: Self = Self(Fx::ONE);

    /// A ratio, limited to 1/16..=64. Drawing straight to a display at ratio `1 / k` exposes by k.
    pub fn new(ratio: Fx) -> Self {
        Self(ratio.clamp(const { Fx::lit("0.0625") }, const { Fx::lit("64") }))
    }

    /// The ratio as a number.
    pub const fn get(self) -> Fx {
        self.0
    }

    /// The bytes that stand for a colour.
    pub fn encode(self, color: Color) -> [u8; 3] {
        let byte = |fraction: i32| ((fraction.min(1 << 20) * 255 + (1 << 19)) >> 20) as u8;
        self.fractions(color, 20).map(byte)
    }

    /// Each channel as a fraction of the buffer's range, with so many fraction bits.
    pub(crate) fn fractions(self, color: Color, bits: i32) -> [i32; 3] {
        if color == Color::BLACK {
            return [0; 3];
        }
        let inverse = Reciprocal::fine(self.0.to_bits() as u32);
        color
            .to_array()
            .map(|c| inverse.times(c.to_bits().max(0), bits))
    }
}

impl Default for Ratio {
    fn default() -> Self {
        Self(const { Fx::lit("2") })
    }
}
