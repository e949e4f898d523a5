//! Which pixels a triangle covers: those whose centres are inside it, or on a top or left edge.

use bytemuck::{Pod, Zeroable};

use super::edge::{Edge, SMALL_EXTENT};
use super::vertex::{SUBPIXEL_BITS, Vertex, Zone};
use crate::lanes::{afresh, keep_rolled};
use crate::math::wide::{self, IS_ARMV6M};

pub const HALF_PIXEL: i32 = 1 << (SUBPIXEL_BITS - 1);
/// The most rows that are covered at a time. A small triangle fits.
pub const SPAN_ROWS: usize = 64;

type Point = [i32; 2];

/// The covered pixels of a row, as indices in the band's buffers. It is empty unless the first
/// is less than the second.
pub type Extent = [u32; 2];

/// An extent, and where it is in its triangle.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    pub start: u32,
    pub end: u32,
    /// Its first pixel, from the one that holds the triangle's top corner.
    pub x: i32,
    pub y: i32,
}

/// Some rows of a triangle, one below the other.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Coverage {
    pub count: u32,
    /// The band's width, and its first row in the frame.
    pub width: u32,
    pub top: i32,
    /// The index in the first row of the top corner's column, which may be outside the band.
    pub corner: u32,
    /// The first row, from the one that holds the top corner.
    pub y: i32,
    pub extents: [Extent; SPAN_ROWS],
}

impl Coverage {
    #[inline(always)]
    pub fn extents(&self) -> &[Extent] {
        &self.extents[..self.count as usize % SPAN_ROWS]
    }

    /// A quick test that finds most triangles without a pixel.
    #[inline(always)]
    pub fn is_plainly_empty(&self) -> bool {
        let is_empty = |[start, end]: Extent| start >= end;
        let last = self.count.wrapping_sub(1) as usize;
        last < 2 && is_empty(self.extents[last]) && is_empty(self.extents[0])
    }

    #[inline(always)]
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        let (mut corner, mut y) = (self.corner, self.y);
        self.extents().iter().map(move |&[start, end]| {
            let x = start.wrapping_sub(corner) as i32;
            let span = Span { start, end, x, y };
            (corner, y) = (corner.wrapping_add(self.width), y.wrapping_add(1));
            span
        })
    }

    /// Covers the band's rows from `row` down, for corners that run clockwise from the top. `above`
    /// counts those above the second corner and the third. Neither may reach [`SPAN_ROWS`].
    #[inline(always)]
    pub fn find<E: Edge>(&mut self, [a, b, c]: [&Vertex; 3], row: i32, above: [i32; 2]) {
        let [to_right, to_left] = above.map(|rows| rows as usize % SPAN_ROWS);
        let (column, width) = (a.screen[0] >> SUBPIXEL_BITS, self.width);
        let mut index = (row as u32 * width).wrapping_add_signed(column);
        (self.corner, self.y) = (index, row + self.top - (a.screen[1] >> SUBPIXEL_BITS));
        let origin = [
            (column << SUBPIXEL_BITS) - HALF_PIXEL,
            ((row + self.top) << SUBPIXEL_BITS) + HALF_PIXEL,
        ];
        let edge = |upper: &Vertex, lower: &Vertex, rows: usize| {
            let ([x, y], [to_x, to_y]) = (upper.screen, lower.screen);
            E::new(
                x - origin[0],
                [to_x - x, to_y - y],
                origin[1] + ((rows as i32) << SUBPIXEL_BITS) - y,
            )
        };
        let mut walk = |left: &mut E, right: &mut E, extents: &mut [Extent]| {
            for extent in extents {
                let columns = [left.next_column(), right.next_column()];
                *extent = columns.map(|column| index.wrapping_add_signed(column));
                index = index.wrapping_add(width);
                keep_rolled();
            }
        };
        let [mut left, mut right] = [edge(a, c, 0), edge(a, b, 0)];
        if to_right < to_left {
            self.count = to_left as u32;
            let (upper, lower) = self.extents[..to_left].split_at_mut(to_right);
            walk(&mut left, &mut right, upper);
            walk(&mut left, &mut edge(afresh(b), afresh(c), to_right), lower);
        } else {
            self.count = to_right as u32;
            let (upper, lower) = self.extents[..to_right].split_at_mut(to_left);
            walk(&mut left, &mut right, upper);
            if !lower.is_empty() {
                walk(&mut edge(afresh(c), afresh(b), to_left), &mut right, lower);
            }
        }
    }

    /// Cuts the rows at the window's sides.
    #[inline(always)]
    pub fn trim(&mut self, top_x: i32) {
        let mut origin = self.corner.wrapping_sub((top_x >> SUBPIXEL_BITS) as u32);
        for extent in &mut self.extents[..self.count as usize % SPAN_ROWS] {
            let [start, end] = extent.map(|index| index.wrapping_sub(origin) as i32);
            let (start, end) = (start.max(0), end.min(self.width as i32));
            *extent = [start, end.max(start)].map(|column| origin.wrapping_add(column as u32));
            origin = origin.wrapping_add(self.width);
            keep_rolled();
        }
    }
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

/// A triangle's top corner, and the ways from it along the right side and the left.
#[derive(Clone, Copy)]
pub struct Outline {
    pub top: Point,
    pub to_right: Point,
    pub to_left: Point,
}

impl Outline {
    /// The corners run clockwise from the top.
    #[inline(always)]
    pub fn new([a, b, c]: [Point; 3]) -> Self {
        Self {
            top: a,
            to_right: [b[0] - a[0], b[1] - a[1]],
            to_left: [c[0] - a[0], c[1] - a[1]],
        }
    }

    /// Its height or its reach to either side in subpixels, less 1, or up to twice that.
    #[inline(always)]
    pub fn extent(&self) -> u32 {
        (self.reach() | self.to_right[1] | self.to_left[1]) as u32
    }

    #[inline(always)]
    fn reach(&self) -> i32 {
        let (b, c) = (self.to_right[0], self.to_left[0]);
        (b ^ (b >> 31)) | (c ^ (c >> 31))
    }

    /// Whether it needs only 32-bit arithmetic.
    #[inline(always)]
    pub fn is_small(&self) -> bool {
        let ([bx, by], [cx, cy]) = (self.to_right, self.to_left);
        (bx.max(cx).max(0) - bx.min(cx).min(0)).max(by).max(cy) < SMALL_EXTENT
    }

    /// A quick test that most small ones pass.
    #[inline(always)]
    pub fn is_plainly_small(&self) -> bool {
        self.extent() | ((self.reach() as u32) << 1) < SMALL_EXTENT as u32
    }

    /// Its [`area`], if it is small.
    #[inline(always)]
    pub fn small_area(&self) -> i32 {
        let ([bx, by], [cx, cy]) = (self.to_right, self.to_left);
        bx.wrapping_mul(cy).wrapping_sub(cx.wrapping_mul(by))
    }

    /// Where the top corner is within its pixel.
    #[inline(always)]
    pub fn offset(&self) -> Point {
        let mask = (1 << SUBPIXEL_BITS) - 1;
        [self.top[0] & mask, self.top[1] & mask]
    }
}

#[cfg(test)]
mod tests {
    use std::string::String;
    use std::vec::Vec;

    use super::*;
    use crate::raster::edge::{LargeEdge, SmallEdge};

    fn picture(triangles: &[[Point; 3]]) -> Vec<String> {
        let window = Window {
            width: 6,
            top: 0,
            bottom: 5,
        };
        let mut pixels = [b'.'; 30];
        for (mut corners, mark) in triangles.iter().copied().zip(b'a'..) {
            if area(corners) < 0 {
                corners.swap(1, 2);
            }
            let highest = (0..3).min_by_key(|&i| corners[i][1]).unwrap();
            corners.rotate_left(highest);
            let [top, right, left] = corners.map(|corner| window.zone(corner).row());
            let (outline, above) = (Outline::new(corners), [right - top, left - top]);
            let corners = corners.map(|screen| Vertex {
                screen,
                ..Vertex::zeroed()
            });
            let mut coverage = Coverage {
                width: 6,
                ..Coverage::zeroed()
            };
            match outline.is_small() {
                true => coverage.find::<SmallEdge>(corners.each_ref(), top, above),
                false => coverage.find::<LargeEdge>(corners.each_ref(), top, above),
            }
            coverage.trim(outline.top[0]);
            for span in coverage.spans().filter(|span| span.start < span.end) {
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
}
