//! Colours on a coarse grid, worked out only where they show, and the way from there to each pixel.
//!
//! Every step is an exact sum of nodes, so bands agree at their seams.

use bytemuck::{Pod, Zeroable};

use crate::image::Size;
use crate::lanes::three;

/// A node's channels are bytes with three fraction bits.
pub const BRIGHTEST: i32 = 255 << 3;
/// What a node's channels are shifted by to have 16 fraction bits.
const FINER: u32 = 13;
/// The bounds of a cell's width.
pub const NARROWEST: usize = 8;
pub const WIDEST: usize = 32;

/// Red, green, blue, and how much of what lies beyond the air shows, each up to [`BRIGHTEST`].
pub type Node = [u16; 4];

/// A cell's width and height are 2 to these powers.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub across: u32,
    pub down: u32,
}

impl Shape {
    /// For clouds, or for bare air, which needs fewer rows of nodes.
    pub const fn new(size: Size, has_clouds: bool) -> Self {
        let (across, down) = match size.height() {
            ..320 => (3, 3),
            320..900 => (4, 3),
            900..1800 => (5 - has_clouds as u32, 4),
            1800.. => (5, 5),
        };
        Self {
            across,
            down: down - has_clouds as u32,
        }
    }
}

/// A node that has been worked out, and its row.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Slot {
    row: i32,
    node: Node,
}

/// The last two rows of nodes.
pub struct Grid<'a> {
    shape: Shape,
    slots: &'a mut [[Slot; 2]],
    /// The node at a pixel.
    source: &'a dyn Fn(i32, i32) -> Node,
}

impl<'a> Grid<'a> {
    pub const fn words(size: Size) -> usize {
        ((size.width() as usize).div_ceil(NARROWEST) + 1) * size_of::<[Slot; 2]>() / 4
    }

    pub fn new(shape: Shape, memory: &'a mut [u32], source: &'a dyn Fn(i32, i32) -> Node) -> Self {
        let slots: &mut [[Slot; 2]] = bytemuck::cast_slice_mut(memory);
        for slot in slots.as_flattened_mut() {
            slot.row = -1;
        }
        Self {
            shape,
            slots,
            source,
        }
    }

    /// The nodes round a pixel: the upper left and right ones, then the lower.
    #[inline(always)]
    fn corners(&mut self, x: i32, y: i32) -> [&Node; 4] {
        let Shape { across, down } = self.shape;
        let (column, row) = (x >> across, y >> down);
        let sides = &mut self.slots[column as usize..][..2];
        for (column, side) in (column..).zip(&mut *sides) {
            for row in [row, row + 1] {
                let slot = &mut side[row as usize % 2];
                if slot.row != row {
                    (slot.row, slot.node) = (row, (self.source)(column << across, row << down));
                }
            }
        }
        let upper = row as usize % 2;
        [
            &sides[0][upper].node,
            &sides[1][upper].node,
            &sides[0][1 - upper].node,
            &sides[1][1 - upper].node,
        ]
    }

    /// The cell that a pixel is in.
    #[inline(never)]
    pub fn patch(&mut self, x: i32, y: i32) -> Patch {
        let shape = self.shape;
        let corners = self.corners(x, y);
        Patch {
            top: y >> shape.down << shape.down,
            sheets: three!(|i| Sheet::new(corners, i, shape)),
        }
    }

    /// How much shows at a pixel of what lies beyond the air, with 16 fraction bits.
    #[inline(never)]
    pub fn clearness(&mut self, x: i32, y: i32) -> i32 {
        let shape = self.shape;
        let sheet = Sheet::new(self.corners(x, y), 3, shape);
        let ramp = sheet.ramp(y & ((1 << shape.down) - 1));
        (ramp.level + ramp.slope * (x & ((1 << shape.across) - 1))) >> 8
    }
}

/// One channel along a row of a cell, as bytes with 16 fraction bits.
#[derive(Clone, Copy)]
pub struct Ramp {
    pub level: i32,
    pub slope: i32,
}

impl Ramp {
    #[inline(always)]
    pub const fn raised(self, by: i32) -> Self {
        Self {
            level: self.level.wrapping_add(by),
            ..self
        }
    }
}

/// One channel over a cell: its first row, and what each further row adds.
#[derive(Clone, Copy)]
struct Sheet([Ramp; 2]);

impl Sheet {
    #[inline(always)]
    fn new([a, b, c, d]: [&Node; 4], channel: usize, Shape { across, down }: Shape) -> Self {
        let at = |node: &Node| i32::from(node[channel]) << FINER;
        let (upper, lower) = (at(b) - at(a), at(d) - at(c));
        Self([
            Ramp {
                level: at(a),
                slope: upper >> across,
            },
            Ramp {
                level: (at(c) - at(a)) >> down,
                slope: (lower - upper) >> (across + down),
            },
        ])
    }

    #[inline(always)]
    fn ramp(&self, row: i32) -> Ramp {
        let [first, step] = self.0;
        Ramp {
            level: first.level.wrapping_add(step.level.wrapping_mul(row)),
            slope: first.slope.wrapping_add(step.slope.wrapping_mul(row)),
        }
    }
}

/// The colours of one cell.
pub struct Patch {
    top: i32,
    sheets: [Sheet; 3],
}

impl Patch {
    /// One channel along a row of the frame.
    #[inline(always)]
    pub fn ramp(&self, channel: usize, y: i32) -> Ramp {
        self.sheets[channel].ramp(y.wrapping_sub(self.top))
    }
}
