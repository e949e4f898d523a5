//! The last pass's pixels in 32-bit output: gain, glow, curve, dither and clamp, rounded once.
//!
//! Channels here are display bytes with eight fraction bits: red and blue in the halves of one
//! word, and green in another. Before the three-band curve they have seven, and reach twice white.

use super::columns::{self, PixelRule, each_column};
use super::level::Between;
use super::resolve::{Finish, Shader, Stretch};
use super::strip::{self, Strip, halves};
use super::texel::{ALTERNATE_BYTES, BOTH_HALVES, Light};
use super::tone::Curve;
use crate::lanes::{Lanes, Simd};

const WHITE: i32 = 255 << 8;

pub struct Exposer {
    gain: u16,
    /// The brightest byte that the gain does not take past 16 bits.
    limit: u16,
    is_bent: bool,
    dither: bool,
    simd: Simd,
    strips: [Strip; 2],
}

impl Exposer {
    pub fn new(finish: &Finish<'_>) -> Self {
        let is_bent = finish.tone.curve == Curve::ThreeBand;
        let gain = finish.tone.rounded_gain(8 - u32::from(is_bent)) as u16;
        Self {
            gain,
            limit: u16::MAX / gain.max(1),
            is_bent,
            dither: finish.tone.dither,
            simd: finish.simd,
            strips: [Strip::new(), Strip::new()],
        }
    }

    fn shade<const N: usize>(&self, stretch: Stretch<'_, u32>) {
        match self.is_bent {
            true => self.apply::<N, true>(stretch),
            false => self.apply::<N, false>(stretch),
        }
    }

    fn apply<const N: usize, const BENT: bool>(&self, stretch: Stretch<'_, u32>) {
        let rule = Rule::<N, BENT> {
            input: stretch.input,
            gain: self.gain,
            limit: self.limit,
            glow: &self.strips,
        };
        let noise = columns::noise(stretch.y, self.dither).map(|it| it * BOTH_HALVES);
        columns::apply(rule, stretch.output, noise, self.simd);
    }
}

impl Shader for Exposer {
    type Word = u32;

    fn dark(&self, stretch: Stretch<'_, u32>) {
        self.shade::<0>(stretch);
    }

    fn glowing(&mut self, mut stretch: Stretch<'_, u32>, glow: Between<'_>) {
        let bits = 8 - u32::from(self.is_bent);
        let channel = move |texel: u32, i: usize| {
            (Light::unpack(texel)[i].0 as u32) << (bits - Light::FRACTIONS[i])
        };
        let red_blue = halves(glow, move |texel| {
            channel(texel, 0) << 16 | channel(texel, 2)
        });
        let green = halves(glow, move |texel| channel(texel, 1));
        for pixels in strip::parts(0..stretch.output.len()) {
            let part = stretch.part(pixels);
            self.strips[0].fill(red_blue, part.columns(), self.simd);
            self.strips[1].fill(green, part.columns(), self.simd);
            match glow.shift {
                1 => self.shade::<2>(part),
                _ => self.shade::<4>(part),
            }
        }
    }
}

/// For pixels under texels that are `N` wide, or under no glow if that is 0.
struct Rule<'a, const N: usize, const BENT: bool> {
    input: &'a [u32],
    gain: u16,
    limit: u16,
    glow: &'a [Strip; 2],
}

impl<const N: usize, const BENT: bool> PixelRule for Rule<'_, N, BENT> {
    #[inline(always)]
    fn pixel<L: Lanes>(&self, _: L, x: usize, noise: L) -> L {
        let pixel = noise.load_u32(&self.input[x..x + L::COUNT]);
        let mut words = [pixel & ALTERNATE_BYTES, (pixel >> 8) & 0xff];
        each_column!(2, |i| {
            let mut level = words[i].halves_times(self.gain, self.limit);
            if N > 0 {
                level = level.halves_plus(self.glow[i].sample::<L, N>(pixel, x));
            }
            words[i] = if BENT { three_bands(level) } else { level }.halves_plus(noise);
        });
        ((words[0] >> 8) & ALTERNATE_BYTES) | (words[1] & 0xff00)
    }
}

/// See [`Curve::ThreeBand`]. It takes seven fraction bits, and gives eight.
#[inline(always)]
fn three_bands<L: Lanes>(level: L) -> L {
    // 205/512 is two fifths, near enough.
    let coarse = (level >> 5) & (0x07ff * BOTH_HALVES);
    let fifth = coarse * 13 - (((coarse * 3) >> 4) & (0x01ff * BOTH_HALVES));
    let middle = (fifth + WHITE / 5 * BOTH_HALVES).halves_plus(fifth + fifth);
    let upper = fifth + (3 * WHITE / 5).wrapping_mul(BOTH_HALVES);
    level
        .halves_plus(level)
        .halves_min(middle)
        .halves_min(upper)
}
