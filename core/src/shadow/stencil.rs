//! Counting, for each pixel, the faces of shadow volumes that lie behind it.
//!
//! That is the z-fail count, which is right wherever the camera is. It is found without visiting
//! most pixels. A row holds the count's changes from each pixel to the next, so a run of any length
//! is two writes. All the faces on a line of sight add up to the same along a whole row, so the row
//! starts with that sum and the faces in front are taken from it. A single lane also sums the depth up in
//! blocks, most of which a face is wholly before or behind. Many lanes compare pixels as quickly.

use core::ops::Range;

use super::Marks;
use super::face::{Corner, Face, OPEN, Slope, Span};
use crate::image::Size;
use crate::lanes::{Kernel, Lanes, One, Simd, keep_rolled};
use crate::memory::Arena;
use crate::raster::Depth;

const BLOCK: usize = 32;
/// The most rows of a face that are covered at a time.
const SPAN_ROWS: usize = 64;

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
    /// The least of each row, or -1 if it has not been looked at.
    farthest: &'a mut [i32],
    touched: Range<usize>,
}

const fn stride(width: usize) -> usize {
    (width + 1).next_multiple_of(4)
}

pub const fn words(width: usize, rows: usize) -> usize {
    rows * (stride(width) / 4 + 2 * width.div_ceil(BLOCK) + 1)
}

impl<'a, D: Depth> Stencil<'a, D> {
    pub fn new(
        (size, rows, simd): (Size, Range<u16>, Simd),
        depth: &'a [D],
        marks: &'a [u16],
        memory: &'a mut [u32],
    ) -> Option<Self> {
        let width = usize::from(size.width());
        let mut memory = Arena(memory);
        let changes = memory.take::<u32>(rows.len() * stride(width) / 4)?;
        let blocks = memory.take(rows.len() * width.div_ceil(BLOCK))?;
        let farthest = memory.take(rows.len())?;
        changes.fill(0);
        farthest.fill(-1);
        Some(Self {
            size,
            touched: rows.len()..0,
            rows,
            simd,
            depth,
            marks,
            changes: bytemuck::cast_slice_mut(changes),
            blocks,
            farthest,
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
            if !spans.is_empty() {
                let stroke = Stroke {
                    spans,
                    first,
                    face: &face,
                    owner,
                };
                self.simd.run((&mut *self, &stroke));
            }
        }
    }

    /// Calls `each` with the runs of one of the band's rows that are inside a volume.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn runs<L: Lanes>(&self, zero: L, row: usize, mut each: impl FnMut(Range<usize>)) {
        if !self.touched.contains(&row) {
            return;
        }
        let width = usize::from(self.size.width());
        let changes = &self.changes[row * stride(width)..][..stride(width)];
        let (mut count, mut start) = (0_i8, 0);
        let (words, mut index): (&[u32], _) = (bytemuck::cast_slice(changes), 0);
        while let Some(&word) = words.get(index) {
            index += 1;
            if word == 0 {
                if L::COUNT > 1 && index + L::COUNT <= words.len() {
                    let next = zero.load_u32(&words[index..]);
                    let empty = L::bits(next.at_least(zero) & zero.at_least(next));
                    index += empty.trailing_ones() as usize;
                }
                continue;
            }
            for (column, change) in (4 * index - 4..).zip(word.to_ne_bytes()) {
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

/// What is left of a face's span.
struct Walk {
    row: usize,
    columns: Range<usize>,
    /// What the next crossing adds. It is the face's sign while the face is in front.
    change: i8,
}

/// Some rows of one face.
struct Stroke<'a> {
    spans: &'a [Span],
    /// The first span's row in the band.
    first: usize,
    face: &'a Face<'a>,
    owner: u8,
}

impl<D: Depth> Kernel for (&mut Stencil<'_, D>, &Stroke<'_>) {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let (stencil, stroke) = self;
        let rows = stroke.first..stroke.first + stroke.spans.len();
        stencil.touched = stencil.touched.start.min(rows.start)..stencil.touched.end.max(rows.end);
        let (sign, stride) = (stroke.face.sign(), stride(stencil.size.width().into()));
        let mut covers_pixels = false;
        for (&[left, right], row) in stroke.spans.iter().zip(rows.clone()) {
            covers_pixels |= left.max(0) < right;
            if left == OPEN {
                stencil.changes[row * stride] = stencil.changes[row * stride].wrapping_add(sign);
            } else if covers_pixels && stroke.face.is_in_front() {
                break;
            }
        }
        if covers_pixels {
            stencil.sweep(zero, stroke, sign);
        }
    }
}

impl<D: Depth> Stencil<'_, D> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn sweep<L: Lanes>(&mut self, zero: L, stroke: &Stroke<'_>, sign: i8) {
        // The depth buffer rounds down, by up to one of its steps.
        let mut slope = stroke.face.slope(1 << D::DROPPED_BITS);
        let top = i32::from(self.rows.start) + stroke.first as i32;
        slope.origin = slope.origin.wrapping_add(slope.down.wrapping_mul(top));
        for (&[left, right], row) in stroke.spans.iter().zip(stroke.first..) {
            let left = left.max(0);
            if left < right && L::COUNT > 1 {
                let mut walk = Walk {
                    row,
                    columns: left as usize..right as usize,
                    change: -sign,
                };
                self.compare(zero, &mut walk, &slope, (sign, stroke.owner));
                if !walk.columns.is_empty() {
                    self.compare(One(0), &mut walk, &slope, (sign, stroke.owner));
                }
                if walk.change == sign {
                    self.cross(&mut walk, right as usize);
                }
            } else if left < right {
                if self.farthest[row] == -1 {
                    self.survey(row);
                }
                // Most of a volume is under the ground.
                let nearest = slope.at(if slope.across < 0 { left } else { right - 1 }.into());
                if nearest > self.farthest[row].wrapping_shr(slope.shift) {
                    self.span(row, [left, right], &slope, (sign, stroke.owner));
                }
            }
            slope.origin = slope.origin.wrapping_add(slope.down);
            keep_rolled();
        }
    }

    /// Takes a face from the count wherever it is in front, for as far as whole vectors reach.
    #[inline(always)]
    fn compare<L: Lanes>(
        &mut self,
        zero: L,
        walk: &mut Walk,
        slope: &Slope,
        (sign, owner): (i8, u8),
    ) {
        let start = walk.row * usize::from(self.size.width());
        let (depth, marks) = (self.depth, if owner == 0 { &[] } else { self.marks });
        let mut nearness = zero.indices() * slope.across + slope.at(walk.columns.start as i32);
        let (all, step) = (
            (1 << L::COUNT) - 1,
            slope.across.wrapping_mul(L::COUNT as i32),
        );
        // All ones while the face is in front.
        let mut usual = all * u32::from(walk.change == sign);
        let Range {
            start: mut column,
            end,
        } = walk.columns;
        for depth in depth
            .get(start + column..)
            .unwrap_or_default()
            .chunks_exact(L::COUNT)
        {
            if column >= end {
                break;
            }
            let held = D::load(zero, depth) << D::DROPPED_BITS;
            let mut before = L::bits((held >> slope.shift).less(nearness));
            if !marks.is_empty() {
                let owners =
                    zero.load_u16(&marks[start + column..]) >> 8 & i32::from(Marks::MAX_OWNER);
                before |= L::bits(zero.at_least((owners - i32::from(owner)).abs()));
            }
            if before != usual {
                let mut crossings = before ^ (before << 1 | usual & 1);
                crossings &= (1 << (end - column).min(L::COUNT)) - 1;
                while crossings != 0 {
                    self.cross(walk, column + crossings.trailing_zeros() as usize);
                    crossings &= crossings - 1;
                }
                usual = all * (before >> (L::COUNT - 1));
            }
            (column, nearness) = (column + L::COUNT, nearness + step);
        }
        walk.columns.start = column;
    }

    #[inline(always)]
    fn cross(&mut self, walk: &mut Walk, column: usize) {
        let change = &mut self.changes[walk.row * stride(self.size.width().into()) + column];
        (*change, walk.change) = (change.wrapping_add(walk.change), -walk.change);
    }

    /// Sums up a row's depth.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn survey(&mut self, row: usize) {
        let width = usize::from(self.size.width());
        let blocks = &mut self.blocks[row * width.div_ceil(BLOCK)..];
        let depth = self.depth[row * width..][..width].chunks(BLOCK);
        let mut marks = self
            .marks
            .get(row * width..(row + 1) * width)
            .unwrap_or_default()
            .chunks(BLOCK);
        let mut farthest = i32::MAX;
        for (block, depth) in blocks.iter_mut().zip(depth) {
            // Taking 1 away turns empty pixels into the nearest of all, so that they do not count.
            let (mut least, mut most) = (u32::MAX, 0);
            for &depth in depth {
                let depth: u32 = depth.into();
                (least, most) = (least.min(depth.wrapping_sub(1)), most.max(depth));
            }
            *block = [least, most].map(|it| (it << D::DROPPED_BITS) as i32 & i32::MAX);
            let all = marks
                .next()
                .unwrap_or_default()
                .iter()
                .fold(0, |all, mark| all | mark);
            if Marks::owner(all) != 0 {
                block[0] = i32::MIN;
            }
            farthest = farthest.min(block[0]);
        }
        self.farthest[row] = farthest;
    }

    /// Takes a face from the count wherever it is in front. `slope` starts at this row.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn span(&mut self, row: usize, [left, right]: Span, slope: &Slope, (sign, owner): (i8, u8)) {
        let width = usize::from(self.size.width());
        let (start, blocks) = (row * width, row * width.div_ceil(BLOCK));
        let changes = &mut self.changes[row * stride(width)..];
        // What the next crossing adds. It is `sign` while the face is in front.
        let mut change = -sign;
        let (mut column, right) = (left as usize, right as usize);
        while column < right {
            let end = ((column | (BLOCK - 1)) + 1).min(right);
            let [farthest, nearest] = self.blocks[blocks + column / BLOCK];
            let (first, last) = (slope.at(column as i32), slope.at(end as i32 - 1));
            let is_before = change == sign;
            let next = if farthest.wrapping_shr(slope.shift) >= first.max(last) {
                if is_before { column } else { end }
            } else if nearest.wrapping_shr(slope.shift) < first.min(last) {
                if is_before { end } else { column }
            } else {
                let pixels = start + column..start + end;
                let depth = &self.depth[pixels.clone()];
                column
                    + match self.marks.get(pixels) {
                        Some(marks) if owner != 0 => {
                            let sides = (column as i32..).zip(depth).zip(marks).map(
                                |((x, depth), &mark)| {
                                    Marks::owner(mark) == owner
                                        || depth.nearness() >> slope.shift < slope.at(x)
                                },
                            );
                            sides.take_while(|&it| it == is_before).count()
                        }
                        _ if is_before => run_length::<D, true>(depth, first, slope),
                        _ => run_length::<D, false>(depth, first, slope),
                    }
            };
            if next < end {
                changes[next] = changes[next].wrapping_add(change);
                change = -change;
            }
            column = next;
        }
        if change == sign {
            changes[right] = changes[right].wrapping_add(change);
        }
    }
}

/// For how many pixels a face stays in front, or stays behind.
#[cfg_attr(not(target_os = "none"), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
fn run_length<D: Depth, const IS_BEFORE: bool>(
    depth: &[D],
    mut nearness: i32,
    slope: &Slope,
) -> usize {
    let (shift, across) = (slope.shift, slope.across);
    let mut rest = depth;
    while let [first, others @ ..] = rest
        && (first.nearness().wrapping_shr(shift) < nearness) == IS_BEFORE
    {
        (rest, nearness) = (others, nearness.wrapping_add(across));
        keep_rolled();
    }
    depth.len() - rest.len()
}
