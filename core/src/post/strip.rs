//! A small picture's last enlargement: down to a row of pixels first, then across it.
//!
//! The glow is never brighter than white, so with eight fraction bits red and blue can share a
//! word. A difference may borrow across its halves, but every sum that is used pays that back.

use super::columns::each_column;
use super::texel::{self, Elevens, Packing, WHOLE};
use crate::lanes::{Kernel, Lanes, One};

/// Texels in a strip. It lives on the stack, at 8 bytes each.
pub const TEXELS: usize = if cfg!(feature = "simd") { 512 } else { 80 };

/// A stretch of texels at the height of one row of pixels, with one more at each end.
/// Each is two words: red with blue, then green. Glow is in 32nds of a display byte.
pub struct Strip([[i32; TEXELS + 2]; 2]);

impl Strip {
    pub const fn new() -> Self {
        Self([[0; _]; 2])
    }

    /// Whether every channel that reaches four pixels from a texel's start is below a power of two.
    #[inline(always)]
    pub fn is_below<const N: usize>(&self, texel: usize, limit: i32) -> bool {
        let mut all = 0;
        each_column!(4 / N + 2, |i| all |=
            self.0[0][texel + i] | self.0[1][texel + i]);
        all & !((limit - 1) * Elevens::ONES) == 0
    }

    /// Eight times both words, from `x` pixels into a texel that is `N` pixels wide.
    #[inline(always)]
    pub fn sample<L: Lanes, const N: usize>(&self, zero: L, texel: usize, x: usize) -> [L; 2] {
        [
            across::<L, N>(zero, &self.0[0][texel..], x),
            across::<L, N>(zero, &self.0[1][texel..], x),
        ]
    }

    /// Fills one of the two words with [`Elevens`] from `left` on, so many `eighths` of the way
    /// from the upper row to the lower. Says whether any of them is not zero.
    #[inline(always)]
    pub fn fill(&mut self, word: usize, rows: ([&[u32]; 2], i32), left: usize) -> bool {
        let (([upper, lower], eighths), words) = (rows, &mut self.0[word]);
        let down = eighths as u32 * (WHOLE / 8);
        let between = |upper, lower| Elevens::mix([upper, lower], [WHOLE - down, down]) as i32;
        let (start, end) = (left.saturating_sub(1), upper.len().min(left + TEXELS + 1));
        let (first, mut all) = (usize::from(left == 0), 0);
        let texels = upper[start..end].iter().zip(&lower[start..end]);
        for (word, (&upper, &lower)) in words[first..].iter_mut().zip(texels) {
            *word = between(upper, lower);
            all |= *word;
        }
        words[0] = words[first];
        if let [last, beyond, ..] = &mut words[first + end - start - 1..] {
            *beyond = *last;
        }
        all != 0
    }
}

/// When `x` is a constant so are the indices, and the look-ups compile to shuffles.
#[inline(always)]
fn across<L: Lanes, const N: usize>(zero: L, words: &[i32], x: usize) -> L {
    let pixels = zero.indices() + x as i32;
    let near = pixels.map(|x| words[x as usize / N + 1]);
    let far = pixels.map(|x| words[x as usize / N + x as usize % N / (N / 2) * 2]);
    let eighths = pixels.map(|x| ((8 * (x % N as i32) + 4) / N as i32 - 4).abs());
    (near << 3) + (far - near) * eighths
}

/// Fills a strip with glow. It is a plain loop, which the compiler vectorises.
pub struct Fill<'a> {
    pub strip: &'a mut Strip,
    /// The rows of texels above and below.
    pub texels: [&'a [u32]; 2],
    /// The strip's first texel.
    pub left: usize,
    /// How far the pixels are from the upper row to the lower.
    pub eighths: i32,
    /// 256ths of a byte to add to every channel.
    pub offset: i32,
}

impl Kernel for Fill<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self, _: L) {
        let ([upper, lower], [red_blue, green]) = (self.texels, &mut self.strip.0);
        let offset = self.offset / 8 * 0x0001_0001;
        let down = |upper: One, lower: One| (upper << 3) + (lower - upper) * self.eighths + offset;
        let between = |upper: u32, lower: u32| {
            let ([a, b], [c, d]) = (texel::halves(upper), texel::halves(lower));
            (down(a, c).0, down(b, d).0)
        };
        let (start, end) = (self.left, upper.len().min(self.left + TEXELS));
        let words = red_blue[1..].iter_mut().zip(&mut green[1..]);
        let texels = upper[start..end].iter().zip(&lower[start..end]);
        for ((red_blue, green), (&upper, &lower)) in words.zip(texels) {
            (*red_blue, *green) = between(upper, lower);
        }
        let (before, after) = (start.saturating_sub(1), end.min(upper.len() - 1));
        for (slot, x) in [(0, before), (end - start + 1, after)] {
            (red_blue[slot], green[slot]) = between(upper[x], lower[x]);
        }
    }
}
