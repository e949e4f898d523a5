//! The last pass's pixels in 32-bit output: gain, glow, curve, dither and clamp, rounded once.
//!
//! Channels here are display bytes with eight fraction bits: red and blue in the halves of one
//! word, and green in another. Before the three-band curve they have seven, and reach twice white.

use super::columns::{self, each_column};
use super::course::HALVES;
use super::enlarge::{Band, Laid, Picture, Rule};
use super::texel::{ALTERNATE_BYTES, BOTH_HALVES, Light};
use super::tone::{Curve, Tone};
use crate::lanes::{Lanes, Simd};

const WHITE: i32 = 255 << 8;

/// Finishes a band, with any glow.
pub fn resolve(band: Band<'_, u32>, tone: Tone, glow: Option<Picture<'_, 1>>, simd: Simd) {
    match tone.curve {
        Curve::Clamp => Exposed::<false>::new(tone).resolve(band, glow, simd),
        Curve::ThreeBand => Exposed::<true>::new(tone).resolve(band, glow, simd),
    }
}

#[derive(Clone, Copy)]
struct Exposed<const BENT: bool> {
    gain: u16,
    /// The brightest byte that the gain does not take past 16 bits.
    limit: u16,
    dither: bool,
}

impl<const BENT: bool> Exposed<BENT> {
    const FRACTION_BITS: u32 = 8 - BENT as u32;

    fn new(tone: Tone) -> Self {
        let gain = tone.rounded_gain(Self::FRACTION_BITS) as u16;
        Self {
            gain,
            limit: u16::MAX / gain.max(1),
            dither: tone.dither,
        }
    }

    fn resolve(self, mut band: Band<'_, u32>, glow: Option<Picture<'_, 1>>, simd: Simd) {
        let Some(Picture {
            planes: [texels],
            level,
            shift,
        }) = glow
        else {
            return band.finish(self, 0..band.width, simd);
        };
        let planes = [texels; 2];
        band.lay(
            self,
            Picture {
                planes,
                level,
                shift,
            },
            simd,
        );
    }
}

impl<const BENT: bool> Rule<2> for Exposed<BENT> {
    type Word = u32;
    const EIGHTHS: u32 = HALVES;
    const IN_PLACE: bool = false;

    #[inline(always)]
    fn words(self, plane: usize, texels: [u32; 2]) -> [u32; 2] {
        let channel = |texel: u32, i: usize| {
            (Light::unpack(texel)[i].0 as u32) << (Self::FRACTION_BITS - Light::FRACTIONS[i])
        };
        texels.map(|texel| match plane {
            0 => channel(texel, 0) << 16 | channel(texel, 2),
            _ => channel(texel, 1),
        })
    }

    #[inline(always)]
    fn noise(self, y: usize) -> [i32; 4] {
        columns::noise(y, self.dither).map(|it| it * BOTH_HALVES)
    }

    #[inline(always)]
    fn pixel<L: Lanes>(self, input: &[u32], output: &mut [u32], glow: Laid<L, 2>, noise: L) {
        let pixel = noise.load_u32(input);
        let mut words = [pixel & ALTERNATE_BYTES, (pixel >> 8) & 0xff];
        each_column!(2, |i| {
            let mut level = words[i].halves_times(self.gain, self.limit);
            if let Some(glow) = glow {
                level = level.halves_plus(glow[i]);
            }
            words[i] = if BENT { three_bands(level) } else { level }.halves_plus(noise);
        });
        (((words[0] >> 8) & ALTERNATE_BYTES) | (words[1] & 0xff00)).store_u32(output);
    }
}

/// See [`Curve::ThreeBand`]. It takes seven fraction bits, and gives eight.
#[inline(always)]
fn three_bands<L: Lanes>(level: L) -> L {
    let tenth = level.halves_part(u16::MAX / 5);
    let middle = (tenth + WHITE / 5 * BOTH_HALVES).halves_plus(level);
    let upper = tenth + tenth + (3 * WHITE / 5).wrapping_mul(BOTH_HALVES);
    level
        .halves_plus(level)
        .halves_min(middle)
        .halves_min(upper)
}
