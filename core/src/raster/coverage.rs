//! Which pixels a triangle covers: those whose centres are inside it, or on a top or left edge.
//!
//! Edges are stepped by a rounded slope, yet the result is exact. An edge `dy` subpixels tall
//! crosses a row's centre at a multiple of 1/(16 dy) pixel. Slopes are rounded down, and finely
//! enough that the sum of their errors stays below that step, so rounding up to the next pixel
//! centre gives what exact arithmetic would.

use core::ops::Range;

use super::vertex::SUBPIXEL_BITS;
use crate::lanes::keep_rolled;
use crate::math::reciprocal::INVERSES;
use crate::math::wide::{self, IS_ARMV6M};

const HALF_PIXEL: i32 = 1 << (SUBPIXEL_BITS - 1);
/// Triangles narrower and shorter than this many subpixels need only 32-bit arithmetic.
const SMALL_EXTENT: i32 = 1000;

/// A row's first covered column, and the one after its last.
pub type Span = [u16; 2];
/// The most rows that are covered at a time. A small triangle fits.
pub const SPAN_ROWS: usize = 64;

type Point = [i32; 2];

/// The pixels that may be drawn.
#[derive(Clone, Copy)]
pub struct Window {
    pub width: i32,
    pub top: i32,
    pub bottom: i32,
}

/// The first pixel whose centre is not before `subpixel`.
#[inline(always)]
pub fn first_pixel(subpixel: i32) -> i32 {
    (subpixel + HALF_PIXEL - 1) >> SUBPIXEL_BITS
}

/// A triangle's corners, from top to bottom.
#[derive(Clone, Copy)]
pub struct Outline(pub [Point; 3]);

impl Outline {
    /// Twice the area in square subpixels, negative if the corners run anticlockwise on the screen.
    /// They may be in any order.
    #[inline(always)]
    pub fn area([a, b, c]: [Point; 3]) -> i64 {
        let [bx, by, cx, cy] = [b[0] - a[0], b[1] - a[1], c[0] - a[0], c[1] - a[1]];
        let offset = 1 << 14;
        if IS_ARMV6M && ((bx + offset) | (by + offset) | (cx + offset) | (cy + offset)) >> 15 == 0 {
            return (bx * cy - cx * by).into();
        }
        wide::product(bx, cy) - wide::product(cx, by)
    }

    /// Whether the corners, in any order, all lie between the same two rows or columns of centres.
    #[inline(always)]
    pub fn is_speck(corners: [Point; 3]) -> bool {
        let [a, b, c] = corners.map(|[x, y]| (first_pixel(x), first_pixel(y)));
        ((a.0 == b.0) & (a.0 == c.0)) | ((a.1 == b.1) & (a.1 == c.1))
    }

    /// Those of the window's rows whose centres it crosses.
    #[inline(always)]
    pub(super) fn rows(&self, window: &Window) -> Range<i32> {
        first_pixel(self.0[0][1]).max(window.top)..first_pixel(self.0[2][1]).min(window.bottom)
    }

    /// Its height or its reach to either side, in subpixels: at least half of its width.
    #[inline(always)]
    pub(super) fn extent(&self) -> i32 {
        let [a, b, c] = self.0;
        (c[1] - a[1])
            .max((b[0] - a[0]).abs())
            .max((c[0] - a[0]).abs())
    }

    /// Its area, if 32-bit edges that are not cut to the window will do.
    #[inline(always)]
    pub(super) fn small_area(&self, window: &Window) -> Option<i32> {
        let [a, b, c] = self.0;
        let [bx, by, cx, cy] = [b[0] - a[0], b[1] - a[1], c[0] - a[0], c[1] - a[1]];
        let is_near = |dx: i32| ((dx + SMALL_EXTENT / 2) as u32) < SMALL_EXTENT as u32;
        let right = window.width.min(SmallEdge::MAX_X) << SUBPIXEL_BITS;
        let is_inside = |x: i32| x as u32 <= right as u32;
        let is_small = cy < SMALL_EXTENT && is_near(bx) && is_near(cx);
        (is_small && is_inside(a[0]) && is_inside(b[0]) && is_inside(c[0]))
            .then(|| bx * cy - cx * by)
    }

    /// Fills in one span for each row from `top` down. The middle corner is to the left of the
    /// long edge if the area is negative.
    #[inline(always)]
    pub(super) fn cover<E: Edge>(
        &self,
        bends_left: bool,
        top: i32,
        width: i32,
        spans: &mut [Span],
    ) {
        let [a, b, c] = self.0;
        let upper_rows = ((first_pixel(b[1]) - top).max(0) as usize).min(spans.len());
        let (upper, lower) = spans.split_at_mut(upper_rows);
        let mut long = E::new(a, c, top);
        let mut walk = |part: &mut [Span], from: Point, to: Point, top: i32| {
            if !part.is_empty() {
                let mut short = E::new(from, to, top);
                for span in part {
                    span[usize::from(bends_left)] = long.next_column(width);
                    span[usize::from(!bends_left)] = short.next_column(width);
                    keep_rolled();
                }
            }
        };
        walk(upper, a, b, top);
        walk(lower, b, c, top + upper_rows as i32);
    }
}

pub trait Edge {
    /// The edge at `row`, whose centre it must cross.
    fn new(from: Point, to: Point, row: i32) -> Self;
    /// The first column whose centre is not left of the edge. Then steps down a row.
    fn next_column(&mut self, width: i32) -> u16;
}

/// In pixels with 20 fraction bits.
pub struct SmallEdge {
    x: u32,
    slope: i32,
}

impl SmallEdge {
    const MAX_X: i32 = 4095;

    /// At most 3 below the truth for short edges, and 1 below for tall ones.
    #[inline(always)]
    fn slope(dx: i32, dy: i32, has_divide: bool) -> i32 {
        match INVERSES.get(dy as usize) {
            Some(inverse) if !has_divide => {
                dx * (inverse >> 10) + ((dx * (inverse & 0x3ff)) >> 10) - 1
            }
            _ => (dx << 20) / dy.max(1) + (dx >> 31),
        }
    }
}

impl Edge for SmallEdge {
    #[inline(always)]
    fn new(from: Point, to: Point, row: i32) -> Self {
        let slope = Self::slope(to[0] - from[0], to[1] - from[1], !IS_ARMV6M);
        let down = (row << SUBPIXEL_BITS) + HALF_PIXEL - from[1];
        let start = ((from[0] + HALF_PIXEL) as u32) << (20 - SUBPIXEL_BITS);
        Self {
            x: start.wrapping_add_signed(((slope * down) >> SUBPIXEL_BITS) - 1),
            slope,
        }
    }

    #[inline(always)]
    fn next_column(&mut self, _: i32) -> u16 {
        let column = self.x >> 20;
        self.x = self.x.wrapping_add_signed(self.slope);
        column as u16
    }
}

/// In pixels with 40 fraction bits.
pub struct LargeEdge {
    x: i64,
    slope: i64,
}

impl Edge for LargeEdge {
    fn new(from: Point, to: Point, row: i32) -> Self {
        let dx = to[0] - from[0];
        let steepness =
            ((u64::from(dx.unsigned_abs()) << 40) / (to[1] - from[1]).max(1) as u64) as i64;
        let slope = if dx < 0 { !steepness } else { steepness };
        let down = (row << SUBPIXEL_BITS) + HALF_PIXEL - from[1];
        let start = i64::from(from[0] + HALF_PIXEL) << (40 - SUBPIXEL_BITS);
        Self {
            x: start + ((slope * i64::from(down)) >> SUBPIXEL_BITS) - 1,
            slope,
        }
    }

    #[inline(always)]
    fn next_column(&mut self, width: i32) -> u16 {
        let column = (self.x >> 40) as i32;
        self.x += self.slope;
        column.min(width).max(0) as u16
    }
}

#[cfg(test)]
mod tests {
    use std::string::String;
    use std::vec::Vec;

    use super::*;

    fn picture(triangles: &[[Point; 3]]) -> Vec<String> {
        let window = Window {
            width: 6,
            top: 0,
            bottom: 5,
        };
        let mut rows = [[b'.'; 6]; 5];
        for (&triangle, mark) in triangles.iter().zip(b'a'..) {
            let mut outline = Outline(triangle);
            outline.0.sort_by_key(|corner| corner[1]);
            let (rows_crossed, bends_left) = (outline.rows(&window), Outline::area(outline.0) < 0);
            let mut spans = std::vec![[0; 2]; rows_crossed.len()];
            match outline.small_area(&window) {
                Some(_) => outline.cover::<SmallEdge>(
                    bends_left,
                    rows_crossed.start,
                    window.width,
                    &mut spans,
                ),
                None => outline.cover::<LargeEdge>(
                    bends_left,
                    rows_crossed.start,
                    window.width,
                    &mut spans,
                ),
            }
            for (y, [left, right]) in rows_crossed.zip(spans) {
                for pixel in &mut rows[y as usize][left.into()..right.into()] {
                    *pixel = if *pixel == b'.' { mark } else { b'#' };
                }
            }
        }
        rows.iter()
            .map(|row| String::from_utf8_lossy(row).into())
            .collect()
    }

    #[test]
    fn centres_on_an_edge_belong_to_the_top_and_the_left() {
        let [a, b, c, d] = [[8, 8], [72, 8], [72, 72], [8, 72]];
        assert_eq!(
            picture(&[[a, b, c], [a, c, d]]),
            ["aaaa..", "baaa..", "bbaa..", "bbba..", "......"]
        );
    }

    #[test]
    fn large_triangles_keep_the_rule_and_are_cut_to_the_window() {
        let [a, b, c, d] = [[-9992, -9992], [9992, -9992], [9992, 9992], [-9992, 9992]];
        assert_eq!(
            picture(&[[a, b, c], [a, c, d]]),
            ["aaaaaa", "baaaaa", "bbaaaa", "bbbaaa", "bbbbaa"]
        );
    }

    #[test]
    fn every_small_slope_errs_downward_by_less_than_its_edge_can_show() {
        for dy in 1..SMALL_EXTENT {
            for (dx, has_divide) in
                (1 - SMALL_EXTENT..SMALL_EXTENT).flat_map(|dx| [(dx, false), (dx, true)])
            {
                let slope = i64::from(SmallEdge::slope(dx, dy, has_divide));
                let error_times_dy = (i64::from(dx) << 20) - slope * i64::from(dy);
                // Over dy / 16 rows, plus 1 for the first row's rounding, against 2¹⁶ / dy.
                let drift = (error_times_dy + 16) * i64::from(dy);
                assert!(error_times_dy >= 0 && drift <= 1 << 20, "{dx}/{dy}");
            }
        }
    }
}
