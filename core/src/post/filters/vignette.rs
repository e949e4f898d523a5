//! A picture that darkens toward its corners.

use super::{FilterKey, LensFilter};
use crate::image::{Rows, Xrgb8888};
use crate::lanes::{Lanes, One, Simd};
use crate::math::Fx;
use crate::post::columns::{self, PixelRule};
use crate::post::texel::{ALTERNATE_BYTES, BOTH_HALVES};

const STRENGTH: FilterKey = FilterKey::new("strength", "0.5", ["0", "1"]);
const RADIUS: FilterKey = FilterKey::new("radius", "0.25", ["0", "0.875"]);

pub const FILTER: LensFilter = LensFilter {
    name: "vignette",
    keys: &[STRENGTH, RADIUS],
    apply: |[strength, radius, ..], rows, dither, simd| {
        Vignette { strength, radius }.apply(rows, dither, simd);
    },
};

/// Darkens a picture toward its corners, in ellipses of the frame's shape. It needs no memory.
///
/// ```
/// use halation_core::image::{Rows, Size};
/// use halation_core::{lanes::Simd, post::Vignette};
///
/// const SIZE: Size = Size::new(64, 48).unwrap();
/// let mut pixels = [0x80_80_80; SIZE.pixels()];
/// Vignette::default().apply(&mut Rows::new(SIZE, 0, &mut pixels)?, false, Simd::best());
/// assert_eq!([pixels[0], pixels[64 * 24 + 32]], [0x41_41_41, 0x80_80_80]);
/// # Ok::<(), halation_core::image::BufferError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vignette {
    /// The share of the light that the corners lose, from 0 to 1.
    pub strength: Fx,
    /// How far from the middle to a corner the picture stays as it is, from 0 to 7/8.
    pub radius: Fx,
}

impl Default for Vignette {
    fn default() -> Self {
        Self {
            strength: STRENGTH.default,
            radius: RADIUS.default,
        }
    }
}

impl Vignette {
    /// Darkens a band of any height. `dither` keeps the shade from showing the buffer's steps.
    pub fn apply(self, rows: &mut Rows<'_, Xrgb8888>, dither: bool, simd: Simd) {
        let size = rows.frame_size();
        let clear = (RADIUS.limit(self.radius).to_bits() >> 4).pow(2) >> 11;
        let [across, down] =
            [size.width(), size.height()].map(|side| (ONE << 17) / i32::from(side));
        let slope = ONE * ONE / (2 * ONE - clear);
        for (y, pixels) in rows.iter_mut() {
            let shade = Shade {
                step: across,
                start: square(One(y.into()), down).0 - clear,
                slope,
                strength: STRENGTH.limit(self.strength).to_bits() >> 4,
            };
            columns::apply(shade, pixels, columns::noise(y.into(), dither), simd);
        }
    }
}

/// 1 in the numbers of a [`Shade`].
const ONE: i32 = 1 << 12;

/// One row. It goes by the square of the distance from the middle, which is 2 in a corner.
struct Shade {
    step: i32,
    /// How far the row's middle is past where the shade begins.
    start: i32,
    /// One over how far a corner is.
    slope: i32,
    strength: i32,
}

/// Of a coordinate that goes from -1 to 1, by a `step` for each pixel with 16 more fraction bits.
#[inline(always)]
fn square<L: Lanes>(place: L, step: i32) -> L {
    let coordinate = (place * step + (step / 2 - (ONE << 16) + (1 << 15))) >> 16;
    (coordinate * coordinate + ONE / 2) >> 12
}

impl PixelRule for Shade {
    #[inline(always)]
    fn pixel<L: Lanes>(&self, pixel: L, x: usize, noise: L) -> L {
        let x = pixel.indices() + x as i32;
        let past = square(x, self.step) + self.start;
        let way = (past.max(x.splat(0)) * self.slope) >> 12;
        let eased = (((way * way) >> 12) * (x.splat(3 * ONE) - way - way)) >> 12;
        let gain = (x.splat(ONE * ONE + (1 << 15)) - eased * self.strength) >> 16;
        let red_blue = (pixel & ALTERNATE_BYTES) * gain + noise * BOTH_HALVES;
        let green = ((pixel >> 8) & 0xff) * gain + noise;
        ((red_blue >> 8) & ALTERNATE_BYTES) | (green & 0xff00)
    }
}
