//! The last pass's pixels in 32-bit output: gain, glow, curve, dither and clamp, rounded once.
//!
//! Channels here are display bytes with eight fraction bits: red and blue in the halves of one
//! word, and green in another. Before the three-band curve they have seven, and reach twice white.

use core::ops::Range;

use super::columns::{self, each_column, run};
use super::level::Between;
use super::resolve::{Finish, Shader, Stretch};
use super::strip::{self, EIGHTHS_OF_HALVES, Strip};
use super::texel::{ALTERNATE_BYTES, Light};
use super::tone::Curve;
use crate::image::Size;
use crate::lanes::{Kernel, Lanes, One, Simd};

/// 1 in both halves.
const BOTH: i32 = 0x0001_0001;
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
            true => run(self.simd, Shade::<N, true>(self, stretch)),
            false => run(self.simd, Shade::<N, false>(self, stretch)),
        }
    }
}

impl Shader for Exposer {
    type Word = u32;

    fn dark(&self, stretch: Stretch<'_, u32>) {
        self.shade::<0>(stretch);
    }

    fn glowing<const N: usize>(
        &mut self,
        stretch: Stretch<'_, u32>,
        glow: (Between<'_>, Range<usize>),
    ) {
        let bits = 8 - u32::from(self.is_bent);
        let channel = move |texel: u32, i: usize| {
            (Light::unpack(texel)[i].0 as u32) << (bits - Light::FRACTIONS[i])
        };
        let red_blue = move |texel| channel(texel, 0) << 16 | channel(texel, 2);
        let [first, second] = &mut self.strips;
        first.fill::<EIGHTHS_OF_HALVES>(glow.clone(), red_blue, 0, self.simd);
        second.fill::<EIGHTHS_OF_HALVES>(glow, move |texel| channel(texel, 1), 0, self.simd);
        self.shade::<N>(stretch);
    }
}

/// A stretch under texels that are `N` pixels wide, or under no glow if that is 0.
struct Shade<'a, const N: usize, const BENT: bool>(&'a Exposer, Stretch<'a, u32>);

impl<const N: usize, const BENT: bool> Kernel for Shade<'_, N, BENT> {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Self(exposer, Stretch { y, input, output }) = self;
        let (gain, strips) = ([exposer.gain, exposer.limit], &exposer.strips);
        let noise = columns::noise(y, exposer.dither).map(|it| it * BOTH);
        let (run, noises) = (columns::run_of::<L>(), columns::laid_out(zero, &noise));
        let most = match N {
            0 => Size::MAX_SIDE.into(),
            _ => strip::TEXELS * N,
        };
        let runs = input.chunks_exact(run).zip(output.chunks_exact_mut(run));
        for (index, (input, output)) in (0..most / run).zip(runs) {
            each_column!(run / L::COUNT, |i| {
                let pixel = zero.load_u32(&input[i..]);
                Self::shade(pixel, gain, strips, [index * run, i], noises[i])
                    .store_u32(&mut output[i..]);
            });
        }
        for x in input.len() / run * run..input.len() {
            let (pixel, noise) = (One(input[x] as i32), One(noise[x % 4]));
            output[x] = Self::shade(pixel, gain, strips, [0, x], noise).0 as u32;
        }
    }
}

impl<const N: usize, const BENT: bool> Shade<'_, N, BENT> {
    /// The pixels at `left + x`, where `left` is a multiple of four.
    #[inline(always)]
    fn shade<L: Lanes>(
        pixel: L,
        [gain, limit]: [u16; 2],
        strips: &[Strip; 2],
        [left, x]: [usize; 2],
        noise: L,
    ) -> L {
        let mut words = [pixel & ALTERNATE_BYTES, (pixel >> 8) & 0xff];
        each_column!(2, |i| {
            let mut level = words[i].halves_times(gain, limit);
            if let Some(texel) = left.checked_div(N) {
                level = level.halves_plus(strips[i].sample::<L, N>(pixel, texel, x));
            }
            words[i] = if BENT { three_bands(level) } else { level }.halves_plus(noise);
        });
        ((words[0] >> 8) & ALTERNATE_BYTES) | (words[1] & 0xff00)
    }
}

/// See [`Curve::ThreeBand`]. It takes seven fraction bits, and gives eight.
#[inline(always)]
fn three_bands<L: Lanes>(level: L) -> L {
    // 51/128 is a little under two fifths, and both upper bands are lifted to make up for it.
    const LIFT: i32 = 112;
    let coarse = (level >> 5) & (0x07ff * BOTH);
    let fifth = coarse * 13 - ((coarse >> 2) & (0x01ff * BOTH));
    let middle = (fifth + (WHITE / 5 + LIFT) * BOTH).halves_plus(fifth + fifth);
    let upper = fifth + (3 * WHITE / 5 + LIFT).wrapping_mul(BOTH);
    level
        .halves_plus(level)
        .halves_min(middle)
        .halves_min(upper)
}
