//! A small picture between two of its rows, and the ways to enlarge that: down first, then across.
//!
//! A word holds several channels, and `eighths` are the bits that hold them once it is divided by
//! 8. A slope may borrow from one channel to the next, but every sum that is used pays that back.

use core::ops::Range;

use super::columns::each_column;
use crate::lanes::{Lanes, MOST, One, Packed};

/// The most texels in a course, which lives on the stack.
pub const TEXELS: usize = if MOST > 1 { 512 } else { 80 };
/// The `eighths` of a word of two 16-bit channels, which are multiples of 8.
pub const HALVES: u32 = 0x1fff_1fff;

/// For each of `P` planes: the word midway between a texel and the one below, and its slope.
pub type Post<const P: usize> = [[u32; 2]; P];

/// What all the rows of pixels between two rows of texels share. It starts one texel early and
/// ends one late, and has room for a last run of pixels to read further.
pub struct Course<const P: usize>(pub [Post<P>; TEXELS + 3]);

impl<const P: usize> Course<P> {
    pub const fn new() -> Self {
        Self([[[0; 2]; P]; _])
    }

    /// Takes some `texels` of each plane's two `rows`, through `words`. Beyond its edges a picture
    /// repeats its last texel.
    #[inline(always)]
    pub fn fill(
        &mut self,
        rows: [[&[u32]; 2]; P],
        texels: Range<usize>,
        eighths: u32,
        words: impl Fn(usize, [u32; 2]) -> [u32; 2],
    ) {
        let width = rows[0][0].len();
        let taken = texels.start.saturating_sub(1)..width.min(texels.end + 1);
        let posts = &mut self.0[taken.start + 1 - texels.start..];
        let [[a, b], [c, d]] = [rows[0], rows[P - 1]].map(|it| it.map(|row| &row[taken.clone()]));
        let planes = (a.iter().zip(b)).zip(c.iter().zip(d));
        for (post, ((&a, &b), (&c, &d))) in posts.iter_mut().zip(planes) {
            each_column!(P, |plane| {
                let [above, below] = words(plane, if plane == 0 { [a, b] } else { [c, d] });
                let slope = ((below >> 3) & eighths).wrapping_sub((above >> 3) & eighths);
                // Halves have no spare bit to take a sum, but their slope is exact.
                let middle = match eighths {
                    HALVES => above.wrapping_add(slope << 2),
                    _ => (above.wrapping_add(below) >> 1) & ((eighths << 3) | eighths),
                };
                post[plane] = [middle, slope];
            });
        }
        if texels.start == 0 {
            self.0[0] = self.0[1];
        }
        if texels.end == width {
            self.0[texels.len() + 1] = self.0[texels.len()];
        }
    }
}

/// How far pixel `x` is from the centre of its texel, which is `N` wide, in eighths of that.
#[inline(always)]
const fn offset<const N: usize>(x: i32) -> i32 {
    (8 * (x % N as i32) + 4) / N as i32 - 4
}

/// Where a row of pixels lies in its course.
#[derive(Clone, Copy)]
pub struct Height {
    /// Eighths of a texel below the middle.
    down: i32,
    eighths: i32,
}

impl Height {
    /// Of row `y`, under texels that are `N` high.
    #[inline(always)]
    pub const fn new<const N: usize>(y: usize, eighths: i32) -> Self {
        let down = match N {
            0 => 0,
            _ => offset::<N>(((y + N / 2) % N) as i32),
        };
        Self { down, eighths }
    }

    #[inline(always)]
    fn word(self, [middle, slope]: [u32; 2]) -> One {
        One(middle as i32) + One(slope as i32) * self.down
    }

    /// An eighth of the way from one word to another.
    #[inline(always)]
    fn slope(self, from: One, to: One) -> One {
        (to.shr_unsigned(3) & self.eighths) - (from.shr_unsigned(3) & self.eighths)
    }
}

/// Enlarges a row of a course as it goes, which is the sooner way for one lane.
pub struct Walk<const P: usize> {
    height: Height,
    values: [One; P],
    /// To each of those from the one before.
    slopes: [One; P],
}

impl<const P: usize> Walk<P> {
    /// Starts at the second post.
    #[inline(always)]
    pub fn new([before, first]: &[Post<P>; 2], height: Height) -> Self {
        let (values, mut slopes) = (first.map(|it| height.word(it)), [One(0); P]);
        each_column!(P, |plane| slopes[plane] =
            height.slope(height.word(before[plane]), values[plane]));
        Self {
            height,
            values,
            slopes,
        }
    }

    /// The first `pair` or the second of the next four pixels, under texels that are `N` wide. It
    /// takes the post after each of those texels.
    #[inline(always)]
    pub fn two<const N: usize>(&mut self, pair: usize, ahead: &[Post<P>]) -> [[One; P]; 2] {
        let mut pixels = [[One(0); P]; 2];
        each_column!(P, |plane| {
            let (value, before) = (self.values[plane], self.slopes[plane]);
            if N == 2 || pair == 1 {
                self.values[plane] = self.height.word(ahead[2 * pair / N][plane]);
                self.slopes[plane] = self.height.slope(value, self.values[plane]);
            }
            let after = self.slopes[plane];
            [pixels[0][plane], pixels[1][plane]] = match (N, pair) {
                (2, _) => [value - before * 2, value + after * 2],
                (_, 0) => {
                    let inner = (value - before).opaque();
                    [inner - before * 2, inner]
                }
                _ => {
                    let inner = (value + after).opaque();
                    [inner, inner + after * 2]
                }
            };
        });
        pixels
    }
}

/// A row of a course, laid out for vectors to take from. A board has none.
pub struct Strip<const P: usize> {
    values: [[u32; STRIP]; P],
    /// To each from the one before.
    slopes: [[u32; STRIP]; P],
}

const STRIP: usize = if MOST > 1 { TEXELS + 2 * MOST } else { 0 };

impl<const P: usize> Strip<P> {
    pub const fn new() -> Self {
        Self {
            values: [[0; _]; P],
            slopes: [[0; _]; P],
        }
    }

    /// Takes all but the first of some posts.
    #[inline(always)]
    pub fn fill(&mut self, posts: &[Post<P>], height: Height) {
        let Some((first, posts)) = posts.split_first() else {
            return;
        };
        let mut before = first.map(|it| height.word(it));
        for (x, post) in posts.iter().enumerate().take(STRIP) {
            each_column!(P, |plane| {
                let value = height.word(post[plane]);
                self.values[plane][x] = value.0 as u32;
                self.slopes[plane][x] = height.slope(before[plane], value).0 as u32;
                before[plane] = value;
            });
        }
    }

    /// A vector of pixels from `x` on, under texels that are `N` wide.
    #[inline(always)]
    pub fn sample<L: Lanes, const N: usize>(&self, zero: L, x: usize) -> [L; P] {
        let (texel, mut words) = (x / N % TEXELS, [zero; P]);
        each_column!(P, |plane| {
            let slopes = &self.slopes[plane][texel..];
            let value = zero.load_u32(&self.values[plane][texel..]);
            // Half of a texel's pixels take the slope before it, and half the one after.
            let mut slope = zero.load_u32(slopes).alternate(zero.load_u32(&slopes[1..]));
            let mut value = value.alternate(value);
            if N > 2 {
                (value, slope) = (value.alternate(value), slope.alternate(slope));
            }
            words[plane] = value + slope * zero.indices().map(offset::<N>);
        });
        words
    }
}
