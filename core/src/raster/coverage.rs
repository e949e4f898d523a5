//! Which pixels a triangle covers: those whose centres are inside it, or on a top or left edge.
//!
//! Edges are stepped by a rounded slope, yet the result is exact. An edge `dy` subpixels tall
//! crosses a row's centre at a multiple of 1/(16 dy) pixel. Slopes are rounded down, and finely
//! enough that the sum of their errors stays below that step, so rounding up to the next pixel
//! centre gives what exact arithmetic would.

use bytemuck::{Pod, Zeroable};

use super::vertex::{SUBPIXEL_BITS, Zone};
use crate::lanes::keep_rolled;
use crate::math::reciprocal::INVERSES;
use crate::math::wide::{self, IS_ARMV6M};

pub const HALF_PIXEL: i32 = 1 << (SUBPIXEL_BITS - 1);
/// Triangles narrower and shorter than this many subpixels need only 32-bit arithmetic.
pub const SMALL_EXTENT: i32 = 1000;
/// The most rows that are covered at a time. A small triangle fits.
pub const SPAN_ROWS: usize = 64;

type Point = [i32; 2];

/// The covered pixels of a row.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    /// Indices in the band's buffers. It is empty unless the first is less.
    pub start: u32,
    pub end: u32,
    /// Its first pixel, from the one that holds the triangle's top corner.
    pub x: i32,
    pub y: i32,
}

/// The pixels that may be drawn.
#[derive(Clone, Copy)]
pub struct Window {
    pub width: i32,
    pub top: i32,
    pub bottom: i32,
}

impl Window {
    #[inline(always)]
    pub fn zone(&self, [x, y]: Point) -> Zone {
        let (mut row, rows) = (first_pixel(y) - self.top, self.bottom - self.top);
        if row as u32 > rows as u32 {
            core::hint::cold_path();
            row = rows & !(row >> 31);
        }
        if x as u32 <= (self.width << SUBPIXEL_BITS) as u32 {
            return Zone::new(row as u32, 0);
        }
        core::hint::cold_path();
        Zone::new(row as u32, if x < 0 { Zone::LEFT } else { Zone::RIGHT })
    }
}

/// The first pixel whose centre is not before `subpixel`.
#[inline(always)]
pub fn first_pixel(subpixel: i32) -> i32 {
    (subpixel + HALF_PIXEL - 1) >> SUBPIXEL_BITS
}

/// Twice the area in square subpixels, negative if the corners run anticlockwise on the screen.
#[inline(always)]
pub fn area([a, b, c]: [Point; 3]) -> i64 {
    let [bx, by, cx, cy] = [b[0] - a[0], b[1] - a[1], c[0] - a[0], c[1] - a[1]];
    let offset = 1 << 14;
    if !IS_ARMV6M {
        wide::product(bx, cy) + wide::product(cx, a[1] - b[1])
    } else if ((bx + offset) | (by + offset) | (cx + offset) | (cy + offset)) >> 15 == 0 {
        (bx * cy - cx * by).into()
    } else {
        wide::dot(&[bx, cx], &[cy, -by])
    }
}

/// A triangle's top corner, and the ways from it to the middle and the bottom one.
#[derive(Clone, Copy)]
pub struct Outline {
    pub top: Point,
    pub to_middle: Point,
    pub to_bottom: Point,
}

impl Outline {
    #[inline(always)]
    pub fn new([a, b, c]: [Point; 3]) -> Self {
        Self {
            top: a,
            to_middle: [b[0] - a[0], b[1] - a[1]],
            to_bottom: [c[0] - a[0], c[1] - a[1]],
        }
    }

    /// How far it reaches to a side: at least the greater distance less 1, and under twice that.
    #[inline(always)]
    pub fn reach(&self) -> i32 {
        let (b, c) = (self.to_middle[0], self.to_bottom[0]);
        (b ^ (b >> 31)) | (c ^ (c >> 31))
    }

    /// Its [`area`], if it is small.
    #[inline(always)]
    pub fn small_area(&self) -> i32 {
        let ([bx, by], [cx, cy]) = (self.to_middle, self.to_bottom);
        bx.wrapping_mul(cy).wrapping_sub(cx.wrapping_mul(by))
    }

    /// Where the top corner is within its pixel.
    #[inline(always)]
    pub fn offset(&self) -> Point {
        let mask = (1 << SUBPIXEL_BITS) - 1;
        [self.top[0] & mask, self.top[1] & mask]
    }

    /// Fills in one span for each of the window's rows from `row` down. `upper_rows` of them are
    /// above the middle corner, which is left of the long edge if the area is negative.
    #[inline(always)]
    pub fn cover<E: Edge>(
        &self,
        window: &Window,
        (row, upper_rows): (i32, usize),
        bends_left: bool,
        spans: &mut [Span],
    ) {
        let ([x, y], [bx, by], [cx, cy]) = (self.offset(), self.to_middle, self.to_bottom);
        let mut walker = Walker {
            index: row
                .wrapping_mul(window.width)
                .wrapping_add(self.top[0] >> SUBPIXEL_BITS),
            y: row + window.top - (self.top[1] >> SUBPIXEL_BITS),
            width: window.width,
        };
        let down = |walker: &Walker| (walker.y << SUBPIXEL_BITS) + HALF_PIXEL - y;
        let long = E::new(x, self.to_bottom, down(&walker));
        let mut edges = [long; 2];
        let turn = |edges: &mut [E; 2], short| match bends_left {
            true => edges[0] = short,
            false => edges[1] = short,
        };
        let (upper, lower) = spans.split_at_mut(upper_rows.min(spans.len()));
        if !upper.is_empty() {
            turn(&mut edges, E::new(x, self.to_middle, down(&walker)));
            walker.walk(&mut edges, upper);
        }
        if !lower.is_empty() {
            let short = E::new(x + bx, [cx - bx, cy - by], down(&walker) - by);
            turn(&mut edges, short);
            walker.walk(&mut edges, lower);
        }
    }
}

/// Cuts spans at the window's sides.
#[inline(always)]
pub fn trim(top_x: i32, window: &Window, spans: &mut [Span]) {
    let left = -(top_x >> SUBPIXEL_BITS);
    let right = left + window.width;
    for span in spans {
        let origin = span.start.wrapping_sub(span.x as u32);
        if span.end.wrapping_sub(origin) as i32 > right {
            span.end = origin.wrapping_add_signed(right);
        }
        if span.x < left {
            (span.start, span.x) = (origin.wrapping_add_signed(left), left);
        }
        if (span.end.wrapping_sub(span.start) as i32) < 0 {
            (span.start, span.end) = (0, 0);
        }
        keep_rolled();
    }
}

/// The next row, at the column of the top corner.
struct Walker {
    index: i32,
    y: i32,
    width: i32,
}

impl Walker {
    #[inline(always)]
    fn walk<E: Edge>(&mut self, [left, right]: &mut [E; 2], spans: &mut [Span]) {
        for span in spans {
            let x = left.next_column();
            *span = Span {
                start: self.index.wrapping_add(x) as u32,
                end: self.index.wrapping_add(right.next_column()) as u32,
                x,
                y: self.y,
            };
            (self.index, self.y) = (self.index.wrapping_add(self.width), self.y + 1);
            keep_rolled();
        }
    }
}

pub trait Edge: Copy {
    /// The edge that starts at `x` and goes `way`, so many subpixels `down`.
    fn new(x: i32, way: Point, down: i32) -> Self;
    /// The first column whose centre is not left of the edge. Then steps down a row.
    fn next_column(&mut self) -> i32;
}

/// In pixels with 20 fraction bits.
#[derive(Clone, Copy)]
pub struct SmallEdge {
    x: i32,
    slope: i32,
}

impl SmallEdge {
    /// At most 3 below the truth for short edges, and 1 below for tall ones.
    #[inline(always)]
    fn slope(dx: i32, dy: i32, has_divide: bool) -> i32 {
        match INVERSES.get(dy as usize) {
            Some(inverse) if !has_divide => {
                dx * (inverse >> 10) + ((dx * (inverse & 0x3ff)) >> 10) - 1
            }
            _ if dy > 0 => (dx << 20) / dy + (dx >> 31),
            _ => 0,
        }
    }
}

impl Edge for SmallEdge {
    #[inline(always)]
    fn new(x: i32, [dx, dy]: Point, down: i32) -> Self {
        let slope = Self::slope(dx, dy, !IS_ARMV6M);
        Self {
            x: (((x + HALF_PIXEL) << 20).wrapping_add(slope.wrapping_mul(down)) >> SUBPIXEL_BITS)
                - 1,
            slope,
        }
    }

    #[inline(always)]
    fn next_column(&mut self) -> i32 {
        let column = self.x >> 20;
        self.x = self.x.wrapping_add(self.slope);
        column
    }
}

/// In pixels with 40 fraction bits.
#[derive(Clone, Copy)]
pub struct LargeEdge {
    x: i64,
    slope: i64,
}

impl Edge for LargeEdge {
    #[cfg_attr(target_os = "none", inline(never))]
    fn new(x: i32, [dx, dy]: Point, down: i32) -> Self {
        let steepness = ((u64::from(dx.unsigned_abs()) << 40) / dy.max(1) as u64) as i64;
        let slope = if dx < 0 { !steepness } else { steepness };
        let start = i64::from(x + HALF_PIXEL) << (40 - SUBPIXEL_BITS);
        Self {
            x: start + (slope.wrapping_mul(down.into()) >> SUBPIXEL_BITS) - 1,
            slope,
        }
    }

    #[inline(always)]
    fn next_column(&mut self) -> i32 {
        let column = (self.x >> 40) as i32;
        self.x = self.x.wrapping_add(self.slope);
        column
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
        let mut pixels = [b'.'; 30];
        for (mut corners, mark) in triangles.iter().copied().zip(b'a'..) {
            corners.sort_by_key(|corner| corner[1]);
            let [top, middle, bottom] = corners.map(|corner| window.zone(corner).row());
            let (outline, rows) = (Outline::new(corners), (top, (middle - top) as usize));
            let mut spans = std::vec![Span::zeroed(); (bottom - top) as usize];
            match outline.to_bottom[1] < SMALL_EXTENT {
                true => outline.cover::<SmallEdge>(&window, rows, area(corners) < 0, &mut spans),
                false => outline.cover::<LargeEdge>(&window, rows, area(corners) < 0, &mut spans),
            }
            trim(outline.top[0], &window, &mut spans);
            for span in spans {
                for pixel in &mut pixels[span.start as usize..span.end as usize] {
                    *pixel = if *pixel == b'.' { mark } else { b'#' };
                }
            }
        }
        let rows = pixels.chunks(6);
        rows.map(|row| String::from_utf8_lossy(row).into())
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
