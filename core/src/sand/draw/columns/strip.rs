//! Which pixels of a strip show the ground between two slices, and how values spread over them.
//!
//! Patches are only a few rows tall, so they are filled by rows: the work of finding a pixel's place
//! along the ground is then shared by the strip's whole width.

use core::ops::Range;

use super::trace::Knot;
use crate::lanes::{One, keep_rolled};
use crate::math::reciprocal::INVERSES;
use crate::raster::Depth;

/// The most columns in a strip.
pub const WIDEST: usize = 4;
/// The horizon where a strip is narrower than that.
const NO_COLUMN: i32 = 1 << 30;

/// The ground between two slices: the left side's near and far knots, and the right side's.
pub type Patch<'a> = [&'a mut [Knot; 2]; 2];

/// Some columns of a band, which are filled upward. Its rows are [`Knot::row`]s.
pub struct Strip<'a, D> {
    /// From its first column in the band's top row.
    pixels: &'a mut [u32],
    depth: &'a mut [D],
    stride: usize,
    /// Its sides are 2 to this power pixels apart.
    bits: u32,
    /// The centre of each column's lowest pixel that is not filled, before the latest patch and after.
    horizons: [[i32; WIDEST]; 2],
    /// The rows that the latest patch may show in, from a pixel's centre on.
    shown: Range<i32>,
    /// The lowest of the horizons.
    pub lowest: i32,
    top: i32,
}

impl<'a, D: Depth> Strip<'a, D> {
    /// `rows` are the band's, counted up from the frame's bottom.
    pub fn new(
        (pixels, depth): (&'a mut [u32], &'a mut [D]),
        width: u16,
        (x, bits): (u16, u32),
        rows: Range<u16>,
    ) -> Self {
        let (lowest, mut horizons) = (i32::from(rows.start) * 16 + 8, [NO_COLUMN; WIDEST]);
        horizons[..usize::from(width - x).min(1 << bits)].fill(lowest);
        Self {
            pixels: pixels.get_mut(x.into()..).unwrap_or_default(),
            depth: depth.get_mut(x.into()..).unwrap_or_default(),
            stride: width.into(),
            bits,
            horizons: [horizons; 2],
            shown: 0..0,
            lowest,
            top: i32::from(rows.end) * 16,
        }
    }

    pub const fn is_done(&self) -> bool {
        self.lowest >= self.top
    }

    /// Moves on past a patch, and says whether any of it may show.
    #[inline(always)]
    pub fn cover(&mut self, [left, right]: &Patch<'_>) -> bool {
        let (mut row, step) = (left[1].row, (right[1].row - left[1].row) >> self.bits);
        let (mut lowest, [before, after]) = (NO_COLUMN, &mut self.horizons);
        for (before, after) in before.iter_mut().zip(after) {
            *before = *after;
            if row > *before {
                *after = ((row + 7) & !15) + 8;
            }
            (lowest, row) = (lowest.min(*after), row + step);
        }
        self.shown = self.lowest..left[1].row.max(right[1].row).min(self.top);
        self.lowest = lowest;
        !Knot::is_nowhere(left[0].row) && !Knot::is_nowhere(right[0].row)
    }

    /// Paints the patch that was covered last. A pixel has what lies between the `values` of its
    /// knots, the first of which is their nearness. `color` is also given what the pixel holds.
    #[inline(always)]
    pub fn fill<const N: usize>(
        &mut self,
        [left, right]: &Patch<'_>,
        values: impl Fn(&Knot) -> [i32; N],
        is_ground: impl Fn([i32; N]) -> bool,
        color: impl Fn([i32; N], u32) -> u32,
    ) {
        let (left, right) = (Edge::new(left, &values), Edge::new(right, &values));
        let whole = self.horizons[0].iter().fold(0, |most, &it| it.max(most))..self.lowest;
        let mut row = self.shown.start;
        while row < self.shown.end {
            let first = self.index(row);
            let (mut here, right) = (left.at(row), right.at(row));
            let mut steps = right;
            for (step, left) in steps.iter_mut().zip(here) {
                *step = step.wrapping_sub(left) >> self.bits;
            }
            let advance = |values: &mut [i32; N]| {
                for (value, step) in values.iter_mut().zip(steps) {
                    *value = value.wrapping_add(step);
                }
            };
            // Most rows are all ground, with nothing drawn there yet.
            if whole.contains(&row)
                && let Some(depths) = self.depth[first..].first_chunk_mut::<WIDEST>()
                && depths.iter().fold(0, |any, &it| any | it.into()) == 0
                && is_ground(here)
                && is_ground(right)
                && let Some(pixels) = self.pixels[first..].first_chunk_mut::<WIDEST>()
            {
                for depth in depths {
                    D::store(
                        One(here[0] >> D::DROPPED_BITS),
                        core::slice::from_mut(depth),
                    );
                    here[0] = here[0].wrapping_add(steps[0]);
                }
                for pixel in pixels {
                    *pixel = color(here, *pixel);
                    advance(&mut here);
                }
            } else {
                for column in 0..WIDEST {
                    let [before, after] = &self.horizons;
                    if before[column] <= row && row < after[column] && is_ground(here) {
                        self.put(first + column, here[0], |old| color(here, old));
                    }
                    advance(&mut here);
                    keep_rolled();
                }
            }
            row += 16;
            keep_rolled();
        }
    }

    /// [`Self::fill`] for a patch that [`is_thin`], by nearness and tone. Each column gets what is
    /// in its middle.
    #[inline(always)]
    pub fn fill_thin(&mut self, [left, right]: &Patch<'_>, color: impl Fn(i32) -> u32) {
        let middle = |[near, far]: &[Knot; 2]| {
            [
                (near.nearness >> 1) + (far.nearness >> 1),
                (near.tone + far.tone) >> 1,
            ]
        };
        let ([mut nearness, mut tone], right) = (middle(left), middle(right));
        let steps = [
            (right[0] - nearness) >> self.bits,
            (right[1] - tone) >> self.bits,
        ];
        for column in 0..WIDEST {
            let mut row = self.horizons[0][column];
            while row < self.horizons[1][column] {
                self.put(self.index(row).wrapping_add(column), nearness, |_| {
                    color(tone)
                });
                row += 16;
                keep_rolled();
            }
            (nearness, tone) = (nearness.wrapping_add(steps[0]), tone + steps[1]);
        }
    }

    /// Of the first pixel in a row. Above the band it wraps.
    #[inline(always)]
    const fn index(&self, row: i32) -> usize {
        (((self.top - row) >> 4) as usize).wrapping_mul(self.stride)
    }

    #[inline(always)]
    fn put(&mut self, index: usize, nearness: i32, color: impl FnOnce(u32) -> u32) {
        let nearness = nearness >> D::DROPPED_BITS;
        if let Some(depth) = self.depth.get_mut(index)
            && (*depth).into() as i32 <= nearness
        {
            D::store(One(nearness), core::slice::from_mut(depth));
            self.pixels[index] = color(self.pixels[index]);
        }
    }
}

/// Whether a patch is at most a row and a half tall, with no shadow's edge that would show in it.
#[inline(always)]
pub fn is_thin([left, right]: &Patch<'_>) -> bool {
    let is_thin = |[near, far]: &[Knot; 2]| match far.row - near.row {
        ..=8 => true,
        9..=24 => near.tone.abs_diff(far.tone) < 16 << 16,
        _ => false,
    };
    is_thin(left) && is_thin(right)
}

/// One side of a patch.
struct Edge<const N: usize> {
    row: i32,
    height: i32,
    pace: i32,
    near: [i32; N],
    /// What each 256th of the way to the far end adds.
    steps: [i32; N],
}

impl<const N: usize> Edge<N> {
    #[inline(always)]
    fn new([from, to]: &[Knot; 2], values: &impl Fn(&Knot) -> [i32; N]) -> Self {
        let (near, mut steps, height) = (values(from), values(to), (to.row - from.row).max(1));
        for (step, near) in steps.iter_mut().zip(near) {
            *step = step.wrapping_sub(near) >> 8;
        }
        Self {
            row: from.row,
            height,
            pace: pace(height),
            near,
            steps,
        }
    }

    /// Above and below it, the values at its ends.
    #[inline(always)]
    fn at(&self, row: i32) -> [i32; N] {
        let (mut values, risen) = (self.near, row - self.row);
        let share = match risen {
            _ if (risen as u32) < self.height as u32 => (risen * self.pace) >> 16,
            ..0 => 0,
            _ => 256,
        };
        for (value, step) in values.iter_mut().zip(self.steps) {
            *value = value.wrapping_add(step.wrapping_mul(share));
        }
        values
    }
}

/// 2²⁴ over some rows.
#[inline(always)]
pub fn pace(rows: i32) -> i32 {
    match INVERSES.get(rows as usize) {
        Some(inverse) => inverse >> 6,
        None => (1 << 24) / rows.max(1),
    }
}
