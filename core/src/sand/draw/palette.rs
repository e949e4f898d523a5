//! The sand's colours and its grain.

use super::Look;
use super::relief::{GRAZING, Sun};
use crate::image::{Format, Ratio, Xrgb8888};
use crate::lanes::{Lanes, One, three};

/// In 16ths of the buffer's bytes.
#[derive(Clone, Copy)]
pub struct Palette {
    shaded: [i32; 3],
    sunlit: [i32; 3],
}

impl Palette {
    pub fn new(look: &Look<'_>, sun: &Sun, ratio: Ratio) -> Self {
        let bytes = |color| ratio.fractions(color, 12).map(|it| it.min(1 << 14));
        Self {
            shaded: bytes(look.under(look.skylight)),
            sunlit: bytes(look.under(look.sunlight).scaled(sun.fullest)),
        }
    }

    /// Red, green and blue. `facing` is a relief map's low byte less [`GRAZING`], and `direct` the
    /// same where the sun gets through, both in 256ths.
    #[inline(always)]
    pub fn levels<L: Lanes>(&self, facing: L, direct: L) -> [L; 3] {
        // Rough ground brightens faster than a cosine as it turns to the light.
        let direct = direct.clamp(0, (256 - GRAZING) << 8) >> 6;
        let direct = (direct * (direct.splat(6 * 256) - direct) * 57) >> 17;
        // The sky is brightest around the sun.
        let ambient = (facing >> 9) + 232;
        three!(|i| (ambient * self.shaded[i] + direct * self.sunlit[i]) >> 8)
    }

    /// A pixel of sand that nothing shades, with `facing` in whole bytes.
    pub fn plain(&self, facing: i32, grain: i32) -> u32 {
        let facing = One(facing.clamp(-255, 255) << 8);
        pixel(self.levels(facing, facing), One(grain)).0 as u32
    }
}

/// `grain` multiplies the levels, in 256ths.
#[inline(always)]
pub fn pixel<L: Lanes>(levels: [L; 3], grain: L) -> L {
    Xrgb8888::pack(three!(|i| ((levels[i] * grain) >> 4).saturate(8)))
}

/// The grain's texture. Its top byte is poor.
#[inline(always)]
pub fn noise<L: Lanes>(x: L, z: L) -> L {
    let seed = x * 0x2c1b_3c6d + z * 0x297a_2d39;
    seed.shr_unsigned(16) * seed.shr_unsigned(7)
}

/// How much brighter a grain of that texture is, from `-roughness` to `roughness`.
#[inline(always)]
pub fn speckle<L: Lanes>(noise: L, roughness: L) -> L {
    (((noise << 8) >> 24) * roughness) >> 7
}

/// The place in that texture that has slid to a place on the ground, both in 65,536ths of a cell.
/// `slide` is one of [`Sandbox::slides`](crate::sand::Sandbox::slides).
#[inline(always)]
pub fn slid<L: Lanes>([x, z]: [L; 2], slide: L) -> [L; 2] {
    [x + ((slide & 0xff) << 11), z + ((slide >> 8) << 11)]
}
