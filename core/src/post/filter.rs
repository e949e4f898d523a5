//! The row filters that small pictures are blurred and enlarged with, for texels of any packing.
//!
//! Each goes down the picture into a line, and then across the line. The line has two more texels
//! at each end, since beyond its edges a picture repeats its last texel. These are plain loops,
//! which the compiler vectorises inside a [`Kernel`](crate::lanes::Kernel).

use super::pyramid::Level;
use super::texel::{Packing, WHOLE};
use crate::lanes::Lanes;

/// How much longer a line is than a row.
pub const MARGINS: usize = 4;
/// A texel's centre is a quarter of the way from the nearest coarser one to the next.
const NEAR_AND_FAR: [u32; 2] = [WHOLE * 3 / 4, WHOLE / 4];

/// Fills `row` with the means of squares of four.
#[inline(always)]
pub fn halve<P: Packing>(upper: &[u32], lower: &[u32], row: &mut [u32]) {
    let ((upper, upper_rest), (lower, lower_rest)) = (upper.as_chunks(), lower.as_chunks());
    for ((texel, &[a, b]), &[c, d]) in row.iter_mut().zip(upper).zip(lower) {
        *texel = P::mix([a, b, c, d], [WHOLE / 4; 4]);
    }
    if let ([.., texel], &[a], &[b]) = (row, upper_rest, lower_rest) {
        *texel = P::mix([a, b], [WHOLE / 2; 2]);
    }
}

/// Much of a picture is empty, and a single lane gains by looking first.
#[inline(always)]
fn tap<L: Lanes, P: Packing>(texels @ [a, b, c, d, e]: [u32; 5], weights: [u32; 5]) -> u32 {
    if L::COUNT == 1 && a | b | c | d | e == 0 {
        return 0;
    }
    P::mix(texels, weights)
}

/// Blurs row `y` of the picture that starts `slack` words into `texels`, and returns the result,
/// which is that much further back. With two rows of slack, it overwrites none that is still needed.
#[inline(always)]
pub fn blur_row<'a, L: Lanes, P: Packing>(
    level: Level,
    (texels, slack): (&'a mut [u32], usize),
    y: usize,
    weights: [u32; 5],
    line: &mut [u32],
) -> &'a mut [u32] {
    let row = |tap: usize| level.row(&texels[slack..], (y + tap).saturating_sub(2));
    let (a, b, c, d, e) = (row(0), row(1), row(2), row(3), row(4));
    let inside = &mut line[2..][..level.width];
    for x in 0..level.width {
        inside[x] = tap::<L, P>([a[x], b[x], c[x], d[x], e[x]], weights);
    }
    repeat_edges(&mut line[..level.width + MARGINS]);
    let row = &mut texels[y * level.width..][..level.width];
    for (texel, &window) in row.iter_mut().zip(line.array_windows()) {
        *texel = tap::<L, P>(window, weights);
    }
    row
}

/// Mixes a coarse picture, at twice its size, into row `y` of a finer one, which keeps `share` of
/// itself.
#[inline(always)]
pub fn enlarge_row<P: Packing>(
    (coarse, texels): (Level, &[u32]),
    y: usize,
    share: u32,
    line: &mut [u32],
    row: &mut [u32],
) {
    let near = coarse.row(texels, y / 2);
    let far = coarse.row(texels, (y / 2 + y % 2 * 2).saturating_sub(1));
    for ((texel, &near), &far) in line[2..].iter_mut().zip(near).zip(far) {
        *texel = P::mix([near, far], NEAR_AND_FAR);
    }
    repeat_edges(&mut line[..coarse.width + MARGINS]);

    let far = (WHOLE - share + 2) / 4;
    let weights = [share, WHOLE - share - far, far];
    let (pairs, rest) = row.as_chunks_mut();
    if let [texel] = rest {
        let x = pairs.len() + 2;
        *texel = P::mix([*texel, line[x], line[x - 1]], weights);
    }
    for ([even, odd], &[left, near, right]) in pairs.iter_mut().zip(line[1..].array_windows()) {
        *even = P::mix([*even, near, left], weights);
        *odd = P::mix([*odd, near, right], weights);
    }
}

#[inline(always)]
fn repeat_edges(line: &mut [u32]) {
    if let [a, b, first, ..] = line {
        (*a, *b) = (*first, *first);
    }
    if let [.., last, a, b] = line {
        (*a, *b) = (*last, *last);
    }
}
