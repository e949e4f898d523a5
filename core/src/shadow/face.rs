//! One triangle of a shadow volume on the screen.
//!
//! Volumes reach to infinity and often pass the eye, so clipping them would cost more than drawing
//! them. Nothing here is clipped. Corners are homogeneous and have 16 bits, so that an edge's line
//! is an exact cross product. An edge bounds the rows in which it is in front of the eye, and where
//! a row has one bound only, the span runs off the screen. Both triangles at an edge get the same
//! columns from it, so volumes have no cracks.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::image::Size;
use crate::lanes::keep_rolled;
use crate::math::reciprocal::Reciprocal;
use crate::math::wide;
use crate::raster::vertex::DEPTH_FLOOR;

/// A row's first covered column, and the one after its last.
pub type Span = [i16; 2];
/// The left end of a span that has no left edge.
pub const OPEN: i16 = -1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Corner {
    /// x, y and their divisor, which is not zero.
    clip: [i16; 3],
    /// The first row whose centre is not above it, if it is in front of the eye.
    row: u16,
    /// Over the divisor, nearness above its floor in units of 2¹⁶.
    nearness: i32,
}

impl Corner {
    /// From [`View::homogeneous`](crate::geometry::View::homogeneous).
    pub fn new(exact: [i64; 4], size: Size) -> Self {
        let shift = wide::magnitude_bits(&exact) - 30;
        let [x, y, divisor, nearness] = exact.map(|it| wide::shift(it, shift) as i32);
        let [x, y, divisor] = [x, y, divisor].map(|it| it >> 15);
        let divisor = divisor + i32::from(divisor == 0);
        let (height, side) = (size.height(), size.width().max(size.height()));
        let above = (i32::from(height) + 1) * divisor - y * i32::from(side) - 1;
        let row = match (above, divisor) {
            (0.., 1..) => (above as u32 / (2 * divisor) as u32).min(height.into()),
            _ => 0,
        };
        Self {
            clip: [x, y, divisor].map(|it| it as i16),
            row: row as u16,
            nearness,
        }
    }

    #[inline(always)]
    fn is_in_front(&self) -> bool {
        self.clip[2] > 0
    }
}

/// Nearness across a face, shifted right so that it fits wherever on the screen.
#[derive(Clone, Copy)]
pub struct Slope {
    pub origin: i32,
    pub across: i32,
    pub down: i32,
    pub shift: u32,
}

impl Slope {
    /// In the row that `origin` is of.
    #[inline(always)]
    pub fn at(&self, column: i32) -> i32 {
        self.origin.wrapping_add(self.across.wrapping_mul(column))
    }
}

pub struct Face<'a> {
    corners: [&'a Corner; 3],
    /// The line of the edge that is opposite each corner.
    lines: [[i32; 3]; 3],
    determinant: i64,
    size: [i32; 2],
}

impl<'a> Face<'a> {
    /// Rows outside these need not draw a triangle.
    #[inline(always)]
    pub fn rows([a, b, c]: [&Corner; 3]) -> Range<u16> {
        if !(a.is_in_front() && b.is_in_front() && c.is_in_front()) {
            let is_seen = a.is_in_front() || b.is_in_front() || c.is_in_front();
            return 0..if is_seen { u16::MAX } else { 0 };
        }
        let beyond = |it: &Corner| {
            let [x, _, divisor] = it.clip.map(i32::from);
            u8::from(x > divisor) | u8::from(x < -divisor) << 1 | u8::from(it.nearness <= 0) << 2
        };
        match beyond(a) & beyond(b) & beyond(c) {
            0 => a.row.min(b.row).min(c.row)..a.row.max(b.row).max(c.row),
            _ => 0..0,
        }
    }

    pub fn new(corners @ [a, b, c]: [&'a Corner; 3], size: Size) -> Self {
        let lines = [line(b, c), line(c, a), line(a, b)];
        let [x, y, divisor] = a.clip;
        Self {
            corners,
            lines,
            determinant: wide::dot(&lines[0], &[x.into(), y.into(), divisor.into()]),
            size: [size.width().into(), size.height().into()],
        }
    }

    /// Whether all of it is in front of the eye, so that no span is [`OPEN`].
    pub fn is_in_front(&self) -> bool {
        self.corners.iter().all(|corner| corner.is_in_front())
    }

    /// Which way it is wound, as the eye sees it: 1 or -1.
    pub fn sign(&self) -> i8 {
        if self.determinant < 0 { -1 } else { 1 }
    }

    /// Fills in a span for each row from `top` down, and returns which of them it has.
    pub fn cover(&self, top: i32, spans: &mut [Span]) -> Range<usize> {
        spans.fill([OPEN, self.size[0] as i16]);
        let (count, mut first, mut last) = (spans.len() as i32, spans.len(), 0);
        for (index, line) in self.lines.iter().enumerate() {
            let [from, to] = [[1, 2], [2, 0], [0, 1]][index].map(|end| self.corners[end]);
            if !from.is_in_front() && !to.is_in_front() {
                continue;
            }
            let descends = line[0] > 0 || (line[0] == 0 && from.is_in_front());
            let (upper, lower) = if descends { (from, to) } else { (to, from) };
            let place = |end: &Corner, otherwise| match end.is_in_front() {
                true => (i32::from(end.row) - top).clamp(0, count) as usize,
                false => otherwise,
            };
            let rows = place(upper, 0)..place(lower, spans.len());
            if !rows.is_empty() {
                (first, last) = (first.min(rows.start), last.max(rows.end));
                let line = if descends { *line } else { line.map(|it| -it) };
                let side = usize::from(descends == (self.determinant < 0));
                self.trace(line, top + rows.start as i32, &mut spans[rows], side);
            }
        }
        first..last
    }

    #[inline(never)]
    fn trace(&self, [a, b, c]: [i32; 3], top: i32, spans: &mut [Span], side: usize) {
        let [width, height] = self.size;
        // A line that is all but level is tilted to 1 in 65,536, which keeps its columns in range.
        let least = ((b.unsigned_abs() | c.unsigned_abs()) >> 16) + 1;
        let Reciprocal { mantissa, shift } = Reciprocal::fine(least.max(a as u32));
        let [b, c] = [b, c].map(|it| wide::product(it, mantissa) >> (shift - 31));
        let offset = b * i64::from(height - 1 - 2 * top) + c * i64::from(width.max(height));
        // Columns have 32 fraction bits, and round up.
        let (mut x, step) = ((i64::from(width + 1) << 31) - 1 - offset, 2 * b);
        for span in spans {
            span[side & 1] = ((x >> 32) as i32).min(width).max(0) as i16;
            x += step;
            keep_rolled();
        }
    }

    /// Its nearness, less `margin`. A face that is seen edge on is nearer than anything.
    #[inline(never)]
    pub fn slope(&self, margin: i32) -> Slope {
        let [width, height] = self.size;
        let side = width.max(height);
        let values = self.corners.map(|corner| corner.nearness);
        let terms = [0, 1, 2].map(|i| wide::dot(&values, &self.lines.map(|line| line[i])));
        let whole = self.determinant.abs() * i64::from(side);
        let [term_shift, whole_shift] =
            [&terms[..], &[whole]].map(|it| wide::magnitude_bits(it) - 30);
        let inverse = Reciprocal::fine(wide::shift(whole, whole_shift) as u32);
        let mantissa = inverse.mantissa * i32::from(self.sign());
        let exponent = term_shift - whole_shift - inverse.shift as i32 + 48;
        let shift = (exponent + side.ilog2() as i32 + 1).max(0);
        let [across, up, middle] = terms.map(|term| {
            let scaled = wide::product(wide::shift(term, term_shift) as i32, mantissa) >> 32;
            (scaled as i32) >> (shift - exponent).min(31)
        });
        let shift = shift.min(31) as u32;
        let first = across * (1 - width) + up * (height - 1) + middle * side;
        Slope {
            origin: if whole == 0 {
                i32::MAX
            } else {
                first + ((DEPTH_FLOOR - margin) >> shift)
            },
            across: if whole == 0 { 0 } else { 2 * across },
            down: if whole == 0 { 0 } else { -2 * up },
            shift,
        }
    }
}

#[inline(always)]
fn line(from: &Corner, to: &Corner) -> [i32; 3] {
    let ([ax, ay, aw], [bx, by, bw]) = (from.clip.map(i32::from), to.clip.map(i32::from));
    [ay * bw - aw * by, aw * bx - ax * bw, ax * by - ay * bx]
}
