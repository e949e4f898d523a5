//! The sky's parameters.

use bytemuck::{Pod, Zeroable};

use crate::image::Color;
use crate::light::UNIT_BITS;
use crate::math::{Angle, Direction, Factor, Fx, wide};

/// The sun or the moon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Body {
    /// Degrees above the horizon, from -90 to 90.
    pub elevation: Fx,
    /// Degrees round the horizon: 0 is toward -z and 90 toward +x.
    pub azimuth: Fx,
    /// Degrees across its disc, up to 30. At 0 it has none.
    pub size: Fx,
    /// What the light that it sheds on the scene is multiplied by, up to 8.
    pub light: Fx,
}

impl Body {
    /// The unit vector that points at it.
    pub fn toward(&self) -> Direction {
        let [(up, level), (east, north)] = [self.height(), self.azimuth].map(|degrees| {
            let turns = wide::descale(wide::product(degrees.to_bits(), 763_549_742), 30);
            Angle::from_turns(Factor::from_bits(turns)).sin_cos()
        });
        Direction::new(east * level, up, -north * level)
    }

    pub(super) fn height(&self) -> Fx {
        let zenith = const { Fx::lit("90") };
        self.elevation.clamp(-zenith, zenith)
    }

    /// Its elevation in the unit of [`degrees`].
    pub(super) fn rise(&self) -> i32 {
        self.height().to_bits() >> 6
    }
}

pub(super) const fn degrees(whole: i32) -> i32 {
    whole << 10
}

/// A direction in a unit vector's bits.
pub(super) fn unit(direction: Direction) -> [i32; 3] {
    let shift = Factor::FRAC_NBITS - UNIT_BITS;
    let one = Factor::ONE.to_bits();
    (direction.bits()).map(|it| (it.clamp(-one, one) + (1 << (shift - 1))) >> shift)
}

/// The hour and the weather. Numbers beyond their ranges count as the nearest within them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Atmosphere {
    /// Its elevation sets the hour: it is dusk at -4 degrees and night from -18 down.
    pub sun: Body,
    /// It shows, and lights the scene, once the sun has set.
    pub moon: Body,
    /// The distance, in the scene's units, at which 2% of a thing's colour is left.
    pub visibility: Fx,
    /// The air is clear up to this distance, which is at most 3/4 of the visibility.
    pub haze_start: Fx,
    /// See [`Air::dust`](super::Air::dust).
    pub dust: Fx,
    /// From 0 for a clear sky to 1 for an overcast one.
    pub clouds: Fx,
    /// The stars' brightness, up to 4.
    pub stars: Fx,
    /// What the sky and the haze are multiplied by, up to 4. It does not change their light.
    pub brightness: Fx,
    /// What the light from all around is multiplied by, up to 8.
    pub skylight: Fx,
    /// What the sky, the haze and their light are multiplied by, up to 2.
    pub tint: Color,
    /// The colour of the land, which throws light back up.
    pub ground: Color,
}

impl Atmosphere {
    /// A clear afternoon.
    pub const DAY: Self = Self {
        sun: Body {
            elevation: Fx::lit("35"),
            azimuth: Fx::lit("40"),
            size: Fx::lit("2.5"),
            light: Fx::ONE,
        },
        moon: Body {
            elevation: Fx::lit("30"),
            azimuth: Fx::lit("-25"),
            size: Fx::lit("3.5"),
            light: Fx::ONE,
        },
        visibility: Fx::lit("1000"),
        haze_start: Fx::ZERO,
        dust: Fx::ONE,
        clouds: Fx::ZERO,
        stars: Fx::ONE,
        brightness: Fx::ONE,
        skylight: Fx::ONE,
        tint: Color::WHITE,
        ground: Color::lit("0.42", "0.38", "0.32"),
    };
}
