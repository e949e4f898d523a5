//! The pixel loop of the last pass: gain, glow, curve, dither, clamp and packing.
//!
//! Channels here are display bytes with eight fraction bits.

use super::columns::{self, each_column};
use super::strip::{self, Strip};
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

const WHITE: i32 = 255 << 8;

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

    /// The glow at `left + x`, with [`HALF`] unless there is dither. `left` is a multiple of 4.
    fn glow<L: Lanes, const DITHER: bool>(&self, zero: L, left: usize, x: usize) -> [L; 3];
}

/// No glow.
pub struct Dark;

impl Source for Dark {
    const WIDTH: usize = Size::MAX_SIDE as usize;

    #[inline(always)]
    fn glow<L: Lanes, const DITHER: bool>(&self, zero: L, _: usize, _: usize) -> [L; 3] {
        [zero.splat(if DITHER { 0 } else { HALF }); 3]
    }
}

/// A strip whose texels are `N` pixels wide.
pub struct Enlarged<'a, const N: usize>(pub &'a Strip);

impl<const N: usize> Source for Enlarged<'_, N> {
    const WIDTH: usize = strip::TEXELS * N;

    #[inline(always)]
    fn glow<L: Lanes, const DITHER: bool>(&self, zero: L, left: usize, x: usize) -> [L; 3] {
        self.0.sample::<L, N>(zero, left / N, x)
    }
}

/// Part of a row, starting at a multiple of four.
pub struct Row<'a, I: Format, O: Format> {
    pub y: usize,
    pub input: &'a [I::Word],
    pub output: &'a mut [O::Word],
    /// In 256ths: for red and blue, and for green, which differs only under dither.
    pub gains: [i32; 2],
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
                ($pixel:expr, $i:expr) => {{
                    let glow = source.glow::<L, DITHER>(zero, left, $i * L::COUNT);
                    let shaded =
                        shade::<L, I, O, DITHER, BENT>($pixel, gains, glow, thresholds[$i]);
                    Word::store(shaded, &mut output[$i * L::COUNT..]);
                }};
            }
            let pixels @ [a, b, c, d] = columns::load::<L, I::Word, 4>(zero, input);
            if BENT || L::any(zero.less((a | b | c | d) & 0xff_ffff)) {
                each_column!(4, |i| write!(pixels[i], i));
            } else {
                // Over black most of the work folds away. Going backwards stops the compiler
                // from hoisting what both arms share into more registers than there are.
                each_column!(4, |i| write!(zero, 3 - i));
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
    glow: [L; 3],
    threshold: L,
) -> L {
    let bytes = I::unpack(pixel);
    O::pack(three!(|i| {
        let noise = threshold << (8 - O::BITS[i]);
        let level = match (BENT, DITHER) {
            (false, true) => bytes[i] * gains[i % 2] + noise + glow[i],
            (false, false) => bytes[i] * gains[0] + glow[i],
            (true, true) => {
                let to_white = ((dithered_white(O::BITS[i]) << 12) + 254) / 255;
                ((three_bands(bytes[i] * gains[0] + glow[i]) * to_white) >> 12) + noise
            }
            (true, false) => three_bands(bytes[i] * gains[0] + glow[i] - HALF) + HALF,
        };
        if BENT {
            level
        } else {
            level.saturate(O::BITS[i])
        }
    }))
}

/// See [`Curve::ThreeBand`](super::Curve::ThreeBand). The result is never above white.
#[inline(always)]
fn three_bands<L: Lanes>(level: L) -> L {
    if L::COUNT == 1 && !L::any(level.splat(WHITE / 2).less(level)) {
        return level;
    }
    let level = level.min(level.splat(2 * WHITE));
    let fifth = (level * 13_107 + (1 << 15)) >> 16;
    let lower = level.min(fifth + fifth + fifth + WHITE / 5);
    lower.min(fifth + WHITE * 3 / 5)
}
