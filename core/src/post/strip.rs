//! A small picture's last enlargement: down to a row of pixels first, then across it.
//!
//! A word holds several channels. A slope may borrow from one to the next, but every sum that is
//! used pays that back.

use core::iter::Zip;
use core::ops::Range;
use core::slice::Iter;

use super::columns::{each_column, vectorised};
use super::level::Between;
use crate::lanes::{Lanes, MOST, One, Simd};

/// Pixels in a strip. It lives on the stack, at 4 bytes each.
pub const PIXELS: usize = if cfg!(feature = "simd") { 2048 } else { 128 };
/// Stretches of pixels start at multiples of this, which keeps whole runs and the dither's place.
const ALIGNMENT: usize = if cfg!(feature = "simd") { 16 } else { 4 };

/// The pixels of a row, `width` long, that the texels with one of some `bits` reach.
pub fn reach(between: Between<'_>, bits: u32, width: usize) -> Range<usize> {
    let shift = between.shift;
    let (texels, spill) = (between.lit(bits), 1 << (shift - 1));
    if texels.is_empty() {
        return 0..0;
    }
    let start = (texels.start << shift).saturating_sub(spill) / ALIGNMENT * ALIGNMENT;
    start..width.min(((texels.end << shift) + spill).next_multiple_of(ALIGNMENT))
}

/// Cuts a stretch of pixels into strips' worths.
pub fn parts(pixels: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let end = pixels.end;
    pixels
        .step_by(PIXELS)
        .map(move |left| left..end.min(left + PIXELS))
}

/// One word of some texels, at the height of one row of pixels. `EIGHTHS` are the bits that hold its
/// channels once they are divided by 8.
#[derive(Clone, Copy)]
pub struct Line<'a, W, const EIGHTHS: u32> {
    pub between: Between<'a>,
    /// Makes the word from a texel.
    pub word: W,
    /// What is added to every pixel's.
    pub offset: u32,
}

impl<'a, W: Fn(u32) -> u32 + Copy, const EIGHTHS: u32> Line<'a, W, EIGHTHS> {
    #[inline(always)]
    fn down(&self, near: u32, far: u32) -> One {
        let (near, far) = (One((self.word)(near) as i32), One((self.word)(far) as i32));
        near + slope::<EIGHTHS>(near, far) * self.between.eighths
    }

    /// Beyond the last texel, that repeats.
    #[inline(always)]
    fn at(&self, x: usize) -> One {
        let [near, far] = self.between.rows;
        let x = x.min(near.len() - 1);
        self.down(near[x], far[x])
    }

    /// Starts to go across from a texel.
    #[inline(always)]
    pub fn walk(self, from: usize) -> Walk<'a, W, EIGHTHS> {
        let ([near, far], value) = (self.between.rows, self.at(from));
        Walk {
            line: self,
            ahead: near[from + 1..].iter().zip(&far[from + 1..near.len()]),
            value,
            slope: slope::<EIGHTHS>(self.at(from.saturating_sub(1)), value),
        }
    }
}

/// A line whose words have two 16-bit channels.
pub const fn halves<W>(between: Between<'_>, word: W) -> Line<'_, W, 0x1fff_1fff> {
    Line {
        between,
        word,
        offset: 0,
    }
}

/// Enlarges a line as it goes, which is the sooner way for one lane.
pub struct Walk<'a, W, const EIGHTHS: u32> {
    line: Line<'a, W, EIGHTHS>,
    ahead: Zip<Iter<'a, u32>, Iter<'a, u32>>,
    value: One,
    slope: One,
}

impl<W: Fn(u32) -> u32 + Copy, const EIGHTHS: u32> Walk<'_, W, EIGHTHS> {
    /// The next four pixels, under texels that are `N` wide.
    #[inline(always)]
    pub fn four<const N: usize>(&mut self) -> [One; 4] {
        let mut pixels = [One(0); 4];
        each_column!(4 / N, |texel| {
            let (value, before) = (self.value, self.slope);
            if let Some((&near, &far)) = self.ahead.next() {
                self.value = self.line.down(near, far);
            }
            self.slope = slope::<EIGHTHS>(value, self.value);
            let slopes = [before, self.slope];
            each_column!(N, |x| pixels[N * texel + x] = value
                + self.line.offset as i32
                + slopes[2 * x / N] * eighths::<N>(x as i32));
        });
        pixels
    }
}

/// How far pixel `x` is from the centre of its texel, which is `N` wide.
#[inline(always)]
const fn eighths<const N: usize>(x: i32) -> i32 {
    (8 * (x % N as i32) + 4) / N as i32 - 4
}

/// A stretch of a line, laid out for lanes to take from.
pub struct Strip {
    values: [u32; PIXELS / 2 + MOST],
    /// To each from the one before.
    slopes: [u32; PIXELS / 2 + MOST + 1],
}

impl Strip {
    pub const fn new() -> Self {
        Self {
            values: [0; _],
            slopes: [0; _],
        }
    }

    /// Takes up to [`PIXELS`] of a line's pixels, from a multiple of four.
    pub fn fill<W: Fn(u32) -> u32 + Copy, const EIGHTHS: u32>(
        &mut self,
        line: Line<'_, W, EIGHTHS>,
        pixels: Range<usize>,
        simd: Simd,
    ) {
        vectorised!(simd, {
            let Between {
                rows: [near, far],
                shift,
                ..
            } = line.between;
            let (start, end) = (pixels.start >> shift, ((pixels.end - 1) >> shift) + 1);
            let (values, slopes) = (
                &mut self.values[..end - start],
                &mut self.slopes[..=end - start],
            );
            let (mut before, texels) = (
                line.at(start.saturating_sub(1)),
                near[start..end].iter().zip(&far[start..end]),
            );
            for ((value, rise), (&near, &far)) in values.iter_mut().zip(&mut *slopes).zip(texels) {
                let word = line.down(near, far);
                (*value, *rise) = (
                    (word + line.offset as i32).0 as u32,
                    slope::<EIGHTHS>(before, word).0 as u32,
                );
                before = word;
            }
            slopes[end - start] = slope::<EIGHTHS>(line.at(end - 1), line.at(end)).0 as u32;
        });
    }

    /// The pixels from `x` on, under texels that are `N` wide. Several start at a multiple of `N`.
    #[inline(always)]
    pub fn sample<L: Lanes, const N: usize>(&self, zero: L, x: usize) -> L {
        let (texel, first) = (x % PIXELS / N, if L::COUNT == 1 { x % N } else { 0 });
        let slopes = &self.slopes[texel + 2 * first / N..];
        let value = zero.load_u32(&self.values[texel..]);
        // Half of a texel's pixels take the slope before it, and half the one after.
        let mut slope = zero.load_u32(slopes).alternate(zero.load_u32(&slopes[1..]));
        let mut value = value.alternate(value);
        if N > 2 {
            (value, slope) = (value.alternate(value), slope.alternate(slope));
        }
        value + slope * (zero.indices() + first as i32).map(eighths::<N>)
    }
}

/// An eighth of the way from one word to another.
#[inline(always)]
fn slope<const EIGHTHS: u32>(from: One, to: One) -> One {
    (to.shr_unsigned(3) & EIGHTHS as i32) - (from.shr_unsigned(3) & EIGHTHS as i32)
}
