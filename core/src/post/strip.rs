//! A small picture's last enlargement: down to a row of pixels first, then across it.
//!
//! A word holds several channels. A slope may borrow from one to the next, but every sum that is
//! used pays that back.

use core::ops::Range;

use super::columns::vectorised;
use super::level::{Between, lit};
use crate::lanes::{Lanes, One, Simd};

/// Texels in a strip. It lives on the stack, at 8 bytes each.
pub const TEXELS: usize = if cfg!(feature = "simd") { 512 } else { 80 };
/// Stretches of pixels start at multiples of this, which keeps whole runs and the dither's place.
const ALIGNMENT: usize = if cfg!(feature = "simd") { 16 } else { 4 };
/// The bits of two 16-bit channels, once they are divided by 8.
pub const EIGHTHS_OF_HALVES: u32 = 0x1fff_1fff;

/// The pixels of a row, `width` long, that the texels with one of some `bits` reach.
pub fn reach(between: Between<'_>, bits: u32, shift: u32, width: usize) -> Range<usize> {
    let (texels, spill) = (lit(between.rows, bits), 1 << (shift - 1));
    if texels.is_empty() {
        return 0..0;
    }
    let start = (texels.start << shift).saturating_sub(spill) / ALIGNMENT * ALIGNMENT;
    start..width.min(((texels.end << shift) + spill).next_multiple_of(ALIGNMENT))
}

/// Cuts a stretch of pixels into strips' worths, each with its texels.
pub fn parts(
    pixels: Range<usize>,
    shift: u32,
) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    let mut left = pixels.start;
    core::iter::from_fn(move || {
        let part = left..pixels.end.min(left + (TEXELS << shift));
        left = part.end;
        (!part.is_empty()).then(|| (part.clone(), part.start >> shift..((left - 1) >> shift) + 1))
    })
}

/// One word of a stretch of texels, at the height of one row of pixels.
pub struct Strip {
    values: [i32; TEXELS],
    /// An eighth of the way to each from the one before.
    slopes: [i32; TEXELS + 1],
}

impl Strip {
    pub const fn new() -> Self {
        Self {
            values: [0; _],
            slopes: [0; _],
        }
    }

    /// Takes the `word` of up to [`TEXELS`] texels, plus an `offset`. `EIGHTHS` are the bits that
    /// hold a word's channels once they are divided by 8.
    pub fn fill<const EIGHTHS: u32>(
        &mut self,
        (between, texels): (Between<'_>, Range<usize>),
        word: impl Fn(u32) -> u32 + Copy,
        offset: u32,
        simd: Simd,
    ) {
        vectorised!(simd, {
            let ([near, far], count) = (between.rows, texels.len().min(TEXELS));
            let eighth = |word: One| word.shr_unsigned(3) & EIGHTHS as i32;
            let down = |near: u32, far: u32| {
                let (near, far) = (One(word(near) as i32), One(word(far) as i32));
                near + (eighth(far) - eighth(near)) * between.eighths
            };
            let at = |x: usize| eighth(down(near[x], far[x]));
            let mut before = at(texels.start.saturating_sub(1));
            let after = at(texels.end.min(near.len() - 1));
            let words = self.values[..count]
                .iter_mut()
                .zip(&mut self.slopes[..count]);
            let pairs = near[texels.clone()].iter().zip(&far[texels]);
            for ((value, slope), (&near, &far)) in words.zip(pairs) {
                let word = down(near, far);
                (*value, *slope) = ((word + offset as i32).0, (eighth(word) - before).0);
                before = eighth(word);
            }
            self.slopes[count] = (after - before).0;
        });
    }

    /// The word from `x` pixels into a texel that is `N` pixels wide.
    ///
    /// When `x` is a constant so are the indices, and the look-ups compile to shuffles.
    #[inline(always)]
    pub fn sample<L: Lanes, const N: usize>(&self, zero: L, texel: usize, x: usize) -> L {
        let pixels = zero.indices() + x as i32;
        let value = pixels.map(|x| self.values[texel + x as usize / N]);
        let slope = pixels.map(|x| self.slopes[texel + (x as usize + N / 2) / N]);
        value + slope * pixels.map(|x| (8 * (x % N as i32) + 4) / N as i32 - 4)
    }
}
