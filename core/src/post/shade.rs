//! The pixel loop of the last pass: gain, glow, curve, dither, clamp and packing.
//!
//! Channels here are display bytes with eight fraction bits.

use super::columns::{self, each_column};
use super::extract::ALTERNATE_BYTES;
use super::strip::{self, Strip};
use super::tone::Curve;
use crate::image::{BAYER, Format, Size};
use crate::lanes::{Kernel, Lanes, One, Word, three};

/// Half a byte, which rounds to nearest where dither does not.
pub const HALF: i32 = 128;
/// Bayer's thresholds in 256ths of a step.
pub const THRESHOLDS: [[i32; 4]; 4] = {
    let mut thresholds = [[0; 4]; 4];
    let mut i = 0;
    while i < 16 {
        thresholds[i / 4][i % 4] = 16 * BAYER[i / 4][i % 4] as i32 + 8;
        i += 1;
    }
    thresholds
};

/// From Cortex-M3 up, [`Lanes::saturate`] is one instruction, and not worth avoiding.
const CLAMPS_FOR_FREE: bool = cfg!(all(target_arch = "arm", target_has_atomic = "32"));

/// Packing drops low bits, which makes 248 the top step of five. Dither spreads the picture
/// evenly over the steps, so it has to put white there.
pub const fn dithered_white(bits: u32) -> i32 {
    256 - (256 >> bits)
}

/// A row of thresholds, laid over a run of four lanefuls.
#[inline(always)]
pub fn thresholds<L: Lanes>(zero: L, bayer: &[i32; 4]) -> [L; 4] {
    let mut thresholds = [zero; 4];
    each_column!(4, |i| {
        let columns = zero.indices() + (i * L::COUNT) as i32;
        thresholds[i] = columns.map(|x| bayer[x as usize % 4]);
    });
    thresholds
}

/// Where a row's glow comes from.
pub trait Source {
    /// The most pixels that it can serve. Saying so spares checking each read.
    const WIDTH: usize;

    /// The most that a channel of faint glow is.
    const FAINT: i32;

    /// The glow at `left + x`, with [`HALF`] unless there is dither: red with blue, then green in
    /// the low half. `left` is a multiple of 4.
    fn glow<L: Lanes, const DITHER: bool>(&self, zero: L, left: usize, x: usize) -> [L; 2];

    /// Whether it is faint in the four pixels from `left`.
    fn is_faint(&self, left: usize) -> bool;
}

/// No glow.
pub struct Dark;

impl Source for Dark {
    const WIDTH: usize = Size::MAX_SIDE as usize;
    const FAINT: i32 = HALF;

    #[inline(always)]
    fn glow<L: Lanes, const DITHER: bool>(&self, zero: L, _: usize, _: usize) -> [L; 2] {
        [zero.splat(if DITHER { 0 } else { HALF << 16 | HALF }); 2]
    }

    #[inline(always)]
    fn is_faint(&self, _: usize) -> bool {
        true
    }
}

/// A strip whose texels are `N` pixels wide.
pub struct Enlarged<'a, const N: usize>(pub &'a Strip);

impl<const N: usize> Source for Enlarged<'_, N> {
    const WIDTH: usize = strip::TEXELS * N;
    const FAINT: i32 = 32 << 8;

    #[inline(always)]
    fn glow<L: Lanes, const DITHER: bool>(&self, zero: L, left: usize, x: usize) -> [L; 2] {
        self.0.sample::<L, N>(zero, left / N, x)
    }

    #[inline(always)]
    fn is_faint(&self, left: usize) -> bool {
        self.0.is_below::<N>(left / N, Self::FAINT / 8)
    }
}

/// Part of a row, starting at a multiple of four.
pub struct Row<'a, I: Format, O: Format> {
    pub y: usize,
    pub input: &'a [I::Word],
    pub output: &'a mut [O::Word],
    /// In 256ths: for red and blue, and for green, which differs only under dither.
    pub gains: [i32; 2],
    /// See [`dim_bias`].
    pub dim_bias: i32,
}

/// What carries into the top bit of each byte that is too bright for [`shade_dim`].
pub fn dim_bias<S: Source>(gains: [i32; 2], curve: Curve) -> i32 {
    let straight = match curve {
        Curve::Clamp => dithered_white(5) << 8,
        Curve::ThreeBand => dithered_white(5) << 7,
    };
    let brightest = (straight - S::FAINT) / gains[0].max(gains[1]).max(1);
    (0x7f - brightest.min(0x7f)) * 0x01_01_01
}

/// Writes a row in runs of four lanefuls, so that each knows its place in the dither and the glow.
pub struct Shade<'a, I: Format, O: Format, S, const DITHER: bool, const BENT: bool>(
    pub Row<'a, I, O>,
    pub S,
);

impl<I: Format, O: Format, S: Source, const DITHER: bool, const BENT: bool> Kernel
    for Shade<'_, I, O, S, DITHER, BENT>
{
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Self(row, source) = self;
        let input = &row.input[..row.input.len().min(S::WIDTH)];
        let (output, gains, bayer) = (
            &mut row.output[..input.len()],
            row.gains,
            &THRESHOLDS[row.y % 4],
        );
        let thresholds = thresholds(zero, bayer);

        let run = 4 * L::COUNT;
        let runs = input.chunks_exact(run).zip(output.chunks_exact_mut(run));
        for (left, (input, output)) in (0..S::WIDTH / run).map(|i| i * run).zip(runs) {
            macro_rules! write {
                ($shade:expr, $pixel:expr, $i:expr) => {{
                    let glow = source.glow::<L, DITHER>(zero, left, $i * L::COUNT);
                    let shaded = $shade($pixel, gains, glow, thresholds[$i]);
                    Word::store(shaded, &mut output[$i * L::COUNT..]);
                }};
            }
            let pixels @ [a, b, c, d] = columns::load::<L, I::Word, 4>(zero, input);
            let all = (a | b | c | d) & 0xff_ffff;
            let is_lit = BENT || L::any(zero.less(all));
            let is_bright = L::any(zero.less((all | (all + row.dim_bias)) & 0x80_80_80));
            let may_be_dim = L::COUNT == 1 && I::BITS[0] == 8 && (BENT || !CLAMPS_FOR_FREE);
            if may_be_dim && is_lit && !is_bright && source.is_faint(left) {
                each_column!(4, |i| write!(shade_dim::<L, O, DITHER>, pixels[i], i));
            } else if is_lit {
                each_column!(4, |i| write!(
                    shade::<L, I, O, DITHER, BENT>,
                    pixels[i ^ 1],
                    i ^ 1
                ));
            } else {
                // Over black most of the work folds away. Each arm goes in its own order, or the
                // compiler would hoist what they share into more registers than there are.
                each_column!(4, |i| write!(shade::<L, I, O, DITHER, BENT>, zero, 3 - i));
            }
        }
        for x in input.len() / run * run..input.len() {
            let (pixel, threshold) = (One(input[x].into() as i32), One(bayer[x % 4]));
            let glow = source.glow::<One, DITHER>(pixel, 0, x);
            let shaded = shade::<One, I, O, DITHER, BENT>(pixel, gains, glow, threshold);
            Word::store(shaded, &mut output[x..]);
        }
    }
}

#[inline(always)]
fn shade<L: Lanes, I: Format, O: Format, const DITHER: bool, const BENT: bool>(
    pixel: L,
    gains: [i32; 2],
    [red_blue, green]: [L; 2],
    threshold: L,
) -> L {
    let bytes = I::unpack(pixel);
    let glow = [red_blue.shr_unsigned(16), green & 0xffff, red_blue & 0xffff];
    O::pack(three!(|i| {
        let noise = threshold << (8 - O::BITS[i]);
        match (BENT, DITHER) {
            (false, true) => (bytes[i] * gains[i % 2] + noise + glow[i]).saturate(O::BITS[i]),
            (false, false) => (bytes[i] * gains[0] + glow[i]).saturate(O::BITS[i]),
            (true, true) => {
                three_bands(
                    bytes[i] * gains[i % 2] + glow[i],
                    dithered_white(O::BITS[i]),
                ) + noise
            }
            (true, false) => three_bands(bytes[i] * gains[0] + glow[i] - HALF, 255) + HALF,
        }
    }))
}

/// The same for a pixel that reaches neither the clamp nor the curve's first bend.
/// Red and blue then stay in one word, which a single lane gains by.
#[inline(always)]
fn shade_dim<L: Lanes, O: Format, const DITHER: bool>(
    pixel: L,
    gains: [i32; 2],
    [mut red_blue, mut green]: [L; 2],
    threshold: L,
) -> L {
    red_blue = red_blue + (pixel & ALTERNATE_BYTES) * gains[0];
    green = green + ((pixel >> 8) & 0xff) * gains[usize::from(DITHER)];
    if DITHER {
        red_blue = red_blue + threshold * (0x0001_0001 << (8 - O::BITS[0]));
        green = green + (threshold << (8 - O::BITS[1]));
    }
    O::pack([red_blue.shr_unsigned(16), green, red_blue])
}

/// See [`Curve::ThreeBand`]. The result is never above `white`, which is in whole bytes.
#[inline(always)]
fn three_bands<L: Lanes>(level: L, white: i32) -> L {
    let white = white << 8;
    if L::COUNT == 1 && !L::any(level.splat(white / 2).less(level)) {
        return level;
    }
    let level = level.min(level.splat(2 * white));
    // Both upper bands are measured from white's level, where they meet at four fifths.
    let fifths = ((level - white) * 13_108) >> 16;
    let upper = (fifths + fifths + fifths).min(fifths) + (4 * white / 5 + 4);
    level.min(upper).min(level.splat(white))
}
