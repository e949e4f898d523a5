//! Counting, for each pixel, the faces of shadow volumes that lie behind it.
//!
//! That is the z-fail count, which is right wherever the camera is. It is found without visiting
//! most pixels. A row holds the count's changes from each pixel to the next, so a run of any length
//! is two writes. All the faces on a line of sight add up to the same along a whole row, so the row
//! starts with that sum and the faces in front are taken from it. And the depth is summed up in
//! blocks, most of which a face is wholly before or behind.

use core::ops::Range;

use super::face::{Corner, Face, OPEN, Slope, Span};
use super::{Marks, take};
use crate::image::Size;
use crate::lanes::{Kernel, Lanes, Simd, keep_rolled};
use crate::raster::Depth;

const BLOCK: usize = 32;
/// The most rows of a face that are covered at a time.
const SPAN_ROWS: usize = 64;
/// The bounds of a block that has not been looked at.
const UNKNOWN: [i32; 2] = [-1; 2];

pub struct Stencil<'a, D> {
    size: Size,
    rows: Range<u16>,
    simd: Simd,
    depth: &'a [D],
    marks: &'a [u16],
    /// Each row has room for a change after its last pixel. Counts wrap at 256.
    changes: &'a mut [i8],
    /// The least nearness of anything solid in each block, and the greatest.
    blocks: &'a mut [[i32; 2]],
    touched: Range<usize>,
}

const fn stride(width: usize) -> usize {
    (width + 1).next_multiple_of(4)
}

pub const fn words(width: usize, rows: usize) -> usize {
    rows * (stride(width) / 4 + 2 * width.div_ceil(BLOCK))
}

impl<'a, D: Depth> Stencil<'a, D> {
    pub fn new(
        (size, rows, simd): (Size, Range<u16>, Simd),
        depth: &'a [D],
        marks: &'a [u16],
        mut memory: &'a mut [u32],
    ) -> Option<Self> {
        let width = usize::from(size.width());
        let changes = take::<u32>(&mut memory, rows.len() * stride(width) / 4)?;
        let blocks = take(&mut memory, rows.len() * width.div_ceil(BLOCK))?;
        changes.fill(0);
        blocks.fill(UNKNOWN);
        Some(Self {
            size,
            touched: rows.len()..0,
            rows,
            simd,
            depth,
            marks,
            changes: bytemuck::cast_slice_mut(changes),
            blocks,
        })
    }

    /// Counts a triangle, except at the pixels that are marked as its owner's.
    pub fn count(&mut self, corners: [&Corner; 3], owner: u8) {
        let rows = Face::rows(corners);
        let (top, bottom) = (rows.start.max(self.rows.start), rows.end.min(self.rows.end));
        if top >= bottom {
            return;
        }
        let face = Face::new(corners, self.size);
        let mut room = [[0; 2]; SPAN_ROWS];
        for top in (top..bottom).step_by(SPAN_ROWS) {
            let room = &mut room[..usize::from(bottom - top).min(SPAN_ROWS)];
            let covered = face.cover(top.into(), room);
            let first = usize::from(top - self.rows.start) + covered.start;
            let spans = room.get(covered).unwrap_or_default();
            let mut stroke = Stroke {
                spans,
                first,
                slope: None,
                face: &face,
                owner,
            };
            self.simd.run((&mut *self, &mut stroke));
        }
    }

    /// Calls `each` with the runs of one of the band's rows that are inside a volume.
    #[inline(always)]
    pub fn runs(&self, row: usize, mut each: impl FnMut(Range<usize>)) {
        if !self.touched.contains(&row) {
            return;
        }
        let width = usize::from(self.size.width());
        let changes = &self.changes[row * stride(width)..][..stride(width)];
        let (mut count, mut start) = (0_i8, 0);
        for (index, &word) in bytemuck::cast_slice::<_, u32>(changes).iter().enumerate() {
            if word == 0 {
                continue;
            }
            for (column, change) in (4 * index..).zip(word.to_ne_bytes()) {
                let before = count;
                count = before.wrapping_add(change as i8);
                if before == 0 {
                    start = column;
                } else if count == 0 {
                    each(start..column);
                }
            }
        }
        if count != 0 && start < width {
            each(start..width);
        }
    }
}

/// Some rows of one face.
struct Stroke<'a> {
    spans: &'a [Span],
    /// The first span's row in the band.
    first: usize,
    /// Many faces cover no pixel, and never need it.
    slope: Option<Slope>,
    face: &'a Face<'a>,
    owner: u8,
}

// It has no lanes, but the compiler can use the wider instructions to sum up blocks.
impl<D: Depth> Kernel for (&mut Stencil<'_, D>, &mut Stroke<'_>) {
    #[inline(always)]
    fn run<L: Lanes>(self, _: L) {
        let (stencil, stroke) = self;
        let width = usize::from(stencil.size.width());
        let (sign, blocks) = (stroke.face.sign(), width.div_ceil(BLOCK));
        let rows = stroke.first..stroke.first + stroke.spans.len();
        if !rows.is_empty() {
            stencil.touched =
                stencil.touched.start.min(rows.start)..stencil.touched.end.max(rows.end);
        }
        for (&[left, right], row) in stroke.spans.iter().zip(rows) {
            if left == OPEN {
                let first = &mut stencil.changes[row * stride(width)];
                *first = first.wrapping_add(sign);
            }
            if left.max(0) >= right {
                continue;
            }
            // The depth buffer rounds down, by up to one of its steps.
            let slope =
                (stroke.slope).get_or_insert_with(|| stroke.face.slope(1 << D::DROPPED_BITS));
            let y = i32::from(stencil.rows.start) + row as i32;
            let mut line = Line {
                depth: &stencil.depth[row * width..][..width],
                marks: (stencil.marks.get(row * width..(row + 1) * width)).unwrap_or_default(),
                changes: &mut stencil.changes[row * stride(width)..][..=width],
                blocks: &mut stencil.blocks[row * blocks..][..blocks],
                sign,
                owner: stroke.owner,
                is_before: false,
            };
            let start = slope.origin.wrapping_add(slope.down.wrapping_mul(y));
            line.span(left.max(0) as usize..right as usize, start, slope);
        }
    }
}

/// One row of the band, under one face.
struct Line<'a, D> {
    depth: &'a [D],
    marks: &'a [u16],
    changes: &'a mut [i8],
    blocks: &'a mut [[i32; 2]],
    sign: i8,
    owner: u8,
    /// Whether the face is in front of the last pixel.
    is_before: bool,
}

impl<D: Depth> Line<'_, D> {
    /// `start` is the face's nearness at column 0.
    #[inline(always)]
    fn span(&mut self, columns: Range<usize>, start: i32, slope: &Slope) {
        let at = |column: usize| start.wrapping_add(slope.across.wrapping_mul(column as i32));
        let mut column = columns.start;
        while column < columns.end {
            let end = ((column | (BLOCK - 1)) + 1).min(columns.end);
            let [farthest, nearest] = self.bounds(column / BLOCK);
            let (first, last) = (at(column), at(end - 1));
            if farthest >> slope.shift >= first.max(last) {
                self.set(column, false);
            } else if nearest >> slope.shift < first.min(last) {
                self.set(column, true);
            } else {
                self.compare(column..end, first, slope);
            }
            column = end;
        }
        self.set(columns.end, false);
    }

    #[inline(always)]
    fn set(&mut self, column: usize, is_before: bool) {
        if is_before != self.is_before {
            self.is_before = is_before;
            let change = if is_before { -self.sign } else { self.sign };
            self.changes[column] = self.changes[column].wrapping_add(change);
        }
    }

    #[inline(always)]
    fn compare(&mut self, columns: Range<usize>, mut nearness: i32, slope: &Slope) {
        let (shift, across, all) = (slope.shift, slope.across, self.depth);
        if self.owner != 0 && !self.marks.is_empty() {
            for column in columns {
                let is_own = Marks::owner(self.marks[column]) == self.owner;
                self.set(column, is_own || all[column].nearness() >> shift < nearness);
                nearness = nearness.wrapping_add(across);
            }
            return;
        }
        let mut rest = all[columns.clone()].iter();
        let mut is_before = |depth: &D| {
            keep_rolled();
            let here = nearness;
            nearness = nearness.wrapping_add(across);
            depth.nearness() >> shift < here
        };
        while match self.is_before {
            true => !rest.all(&mut is_before),
            false => rest.any(&mut is_before),
        } {
            self.set(columns.end - 1 - rest.len(), !self.is_before);
        }
    }

    #[inline(always)]
    fn bounds(&mut self, block: usize) -> [i32; 2] {
        if self.blocks[block][1] < 0 {
            let columns = block * BLOCK..((block + 1) * BLOCK).min(self.depth.len());
            // Taking 1 away turns empty pixels into the nearest of all, so that they do not count.
            let (mut least, mut most) = (u32::MAX, 0);
            for &depth in &self.depth[columns.clone()] {
                let depth: u32 = depth.into();
                (least, most) = (least.min(depth.wrapping_sub(1)), most.max(depth));
            }
            let marks = self.marks.get(columns).unwrap_or_default();
            let has_owners = Marks::owner(marks.iter().fold(0, |all, mark| all | mark)) != 0;
            let [least, most] = [least, most].map(|it| (it << D::DROPPED_BITS) as i32 & i32::MAX);
            self.blocks[block] = [if has_owners { i32::MIN } else { least }, most];
        }
        self.blocks[block]
    }
}
