//! The filters that small pictures are reduced, blurred and enlarged with, for any packing.
//!
//! Each goes down the picture into a line, and then across the line. The line has two more texels
//! at each end, since beyond its edges a picture repeats its last texel. Most of a picture is often
//! empty, so they keep to the part of each row that is not.

use core::ops::Range;

use super::columns::vectorised;
use super::level::{Level, either, lit};
use super::texel::Packing;
use crate::lanes::{Simd, keep_rolled};

/// How much longer a line is than a row.
pub const MARGINS: usize = 4;

/// Fills `row` with the means of squares of four.
pub fn halve<P: Packing>(upper: &[u32], lower: &[u32], row: &mut [u32], simd: Simd) {
    vectorised!(simd, {
        let ((upper, upper_rest), (lower, lower_rest)) = (upper.as_chunks(), lower.as_chunks());
        for ((texel, &[a, b]), &[c, d]) in row.iter_mut().zip(upper).zip(lower) {
            *texel = P::mean([a, c, b, d]);
        }
        if let ([.., texel], &[a], &[b]) = (row, upper_rest, lower_rest) {
            *texel = P::mean([a, b, a, b]);
        }
    });
}

/// Blurs a picture by five taps each way, a row at a time from the top down.
///
/// The picture starts `slack` words into its memory, and the result at the start. With two rows of
/// slack, that overwrites none that is still needed.
pub struct Smear {
    level: Level,
    slack: usize,
    /// What is lit in the last five rows that were reached.
    lit: [Range<usize>; 5],
    oldest: usize,
    simd: Simd,
}

impl Smear {
    pub const fn new(level: Level, slack: usize, simd: Simd) -> Self {
        Self {
            level,
            slack,
            lit: [const { 0..0 }; 5],
            oldest: 0,
            simd,
        }
    }

    /// Blurs row `y`, and returns the part of it that may not be zero.
    pub fn row(
        &mut self,
        texels: &mut [u32],
        y: usize,
        line: &mut [u32],
        taps: impl Fn([u32; 5]) -> u32 + Copy,
    ) -> Range<usize> {
        let (level, picture) = (self.level, &texels[self.slack..]);
        for entering in if y == 0 { 0 } else { y + 2 }..y + 3 {
            let row = level.row(picture, entering);
            self.lit[self.oldest] = lit(row, u32::MAX);
            self.oldest = if self.oldest < 4 { self.oldest + 1 } else { 0 };
        }
        let part = self.lit.iter().cloned().fold(0..0, either);
        if part.is_empty() {
            cleared_around(&mut texels[y * level.width..][..level.width], 0..0);
            return part;
        }

        let line = &mut line[..level.width + MARGINS];
        let row = |tap: usize| &level.row(picture, (y + tap).saturating_sub(2))[part.clone()];
        let (a, b, c, d, e) = (row(0), row(1), row(2), row(3), row(4));
        // The taps reach no further than two margins beyond what is lit.
        let near = part.start.saturating_sub(2)..line.len().min(part.end + 6);
        let start = part.start + 2 - near.start;
        let inside = cleared_around(&mut line[near], start..start + part.len());
        vectorised!(self.simd, {
            let outer = a.iter().zip(e);
            let taken = outer.zip(b.iter().zip(d)).zip(c);
            for (texel, (((&a, &e), (&b, &d)), &c)) in inside.iter_mut().zip(taken) {
                keep_rolled();
                *texel = taps([a, b, c, d, e]);
            }
        });
        repeat_edges(line);

        let part = part.start.saturating_sub(2)..level.width.min(part.end + 2);
        let row = cleared_around(&mut texels[y * level.width..][..level.width], part.clone());
        let line = &line[part.start..];
        vectorised!(self.simd, {
            for (texel, &window) in row.iter_mut().zip(line.array_windows()) {
                *texel = taps(window);
            }
        });
        part
    }
}

/// Adds a coarse picture, at twice its size, to row `y` of a finer one.
pub fn add_enlarged<P: Packing>(
    (coarse, texels): (Level, &[u32]),
    y: usize,
    line: &mut [u32],
    row: &mut [u32],
    simd: Simd,
) {
    let around = coarse.around(texels, 1, y);
    let (near, far) = (around[1 - y % 2], around[y % 2]);
    let line = &mut line[..coarse.width];
    let filled = &mut *line;
    vectorised!(simd, {
        for ((texel, &near), &far) in filled.iter_mut().zip(near).zip(far) {
            *texel = P::quarter::<true>(near, far);
        }
    });
    let part = lit(line, u32::MAX);

    // Each two neighbours in the line have two texels between them. The ends have one to spare.
    let between = |a, b| [P::quarter::<false>(a, b), P::quarter::<false>(b, a)];
    let Some((first, row)) = row.split_first_mut() else {
        return;
    };
    *first = P::add(*first, line[0]);
    let (pairs, rest) = row.as_chunks_mut();
    if let [last] = rest {
        *last = P::add(*last, line[pairs.len()]);
    }
    let (start, end) = (part.start.saturating_sub(1), pairs.len().min(part.end));
    let (pairs, line) = (&mut pairs[start..end], &line[start..]);
    vectorised!(simd, {
        for (pair, &[left, right]) in pairs.iter_mut().zip(line.array_windows()) {
            *pair = P::add_both(*pair, between(left, right));
        }
    });
}

/// Clears all but a part of some texels, and returns that.
pub fn cleared_around(texels: &mut [u32], part: Range<usize>) -> &mut [u32] {
    let (before, rest) = texels.split_at_mut(part.start);
    for outside in [before, &mut rest[part.len()..]] {
        // A board's own fill stores one word each time round.
        let (runs, rest) = outside.as_chunks_mut();
        for run in runs {
            keep_rolled();
            *run = [0; 4];
        }
        for texel in rest {
            keep_rolled();
            *texel = 0;
        }
    }
    &mut texels[part]
}

fn repeat_edges(line: &mut [u32]) {
    if let [a, b, first, ..] = line {
        (*a, *b) = (*first, *first);
    }
    if let [.., last, a, b] = line {
        (*a, *b) = (*last, *last);
    }
}
