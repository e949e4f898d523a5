//! The object that works the ground, as a square of columns, and its underside from the Z-buffer.

use bytemuck::{Pod, Zeroable};

use super::field::{Cell, Region};
use crate::geometry::{Camera, Mesh, Painter, Precision, Projection, Scratch, View};
use crate::image::{Ratio, Rows, Size, Xrgb8888};
use crate::lanes::Simd;
use crate::light::{Lights, Material, Shading};
use crate::math::{Affine, Direction, Fx, Vec3};
use crate::memory::Arena;
use crate::raster::Canvas;
use crate::raster::vertex::{DEPTH_FLOOR, DEPTH_RANGE};

/// Meshes that move as one, open or closed, convex or not.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    /// Each mesh by its number, until `None`, with the transform to cells from the shape's pivot.
    pub parts: &'a dyn Fn(usize) -> Option<(Mesh<'a>, Affine)>,
    /// No part is farther than so many cells from the pivot. At most [`Self::MAX_RADIUS`].
    pub radius: u16,
}

impl<'a> Shape<'a> {
    /// The largest radius.
    pub const MAX_RADIUS: u16 = 124;

    /// The [`Capacity::tool_side`](super::Capacity::tool_side) that a radius needs.
    pub const fn side(radius: u16) -> u16 {
        radius.saturating_add(2).saturating_mul(2)
    }

    pub(super) fn turned(&self, turn: &Affine) -> impl Iterator<Item = (Mesh<'a>, Affine)> {
        let parts = (0..).map_while(self.parts);
        parts.map(|(mesh, transform)| (mesh, *turn * transform))
    }
}

/// A stretch of a column that the tool fills. Heights are from its pivot, in 256ths of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    /// The face that looks down.
    pub bottom: i16,
    /// The face that looks up.
    pub top: i16,
    /// The depth of the sand that lies on it.
    pub load: i16,
}

impl Span {
    /// Above everything. It fills a column after the last real one.
    pub(super) const NONE: Self = Self {
        bottom: i16::MAX,
        top: i16::MAX,
        load: 0,
    };

    pub(super) fn surface(&self) -> i32 {
        i32::from(self.top) + i32::from(self.load)
    }
}

/// From the lowest up. More layers than fit are joined across their narrowest gaps.
pub(super) type Column = [Span; 3];

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Pose {
    /// The pivot, in cells.
    pub position: Vec3,
    /// What the span map was made at.
    pub turn: Affine,
    /// Columns along a side. The outermost are always empty.
    pub side: i32,
    /// A column is 2 to this power cells wide.
    pub coarseness: u32,
    /// The columns that hold something.
    pub filled: Region,
    /// The ground's cells that it pressed last.
    pub touched: Region,
    /// The lowest of the underside.
    pub lowest: i32,
    /// The sum of all that has slid on it, times the step that it took along x and z.
    pub slid: [i32; 2],
    pub has_spans: u16,
    /// Whether a load may slide.
    pub is_restless: u16,
}

#[derive(Debug)]
pub(super) struct Tool<'a> {
    pub pose: &'a mut Pose,
    /// From the pivot, or `i16::MAX` where there is nothing.
    pub underside: &'a mut [i16],
    pub columns: &'a mut [Column],
    most_side: u16,
}

impl<'a> Tool<'a> {
    pub const fn words(side: u16) -> usize {
        let area = side as usize * side as usize;
        size_of::<Pose>() / 4 + area.div_ceil(2) + (area * size_of::<Column>()).div_ceil(4)
    }

    pub const fn scratch_words(side: u16) -> usize {
        size_of::<Scratch>().div_ceil(4) + 2 * side as usize * side as usize
    }

    pub fn open(side: u16, memory: &mut Arena<'a>) -> Option<Self> {
        let area = usize::from(side).pow(2);
        Some(Self {
            pose: memory.take(1)?.first_mut()?,
            underside: memory.take(area)?,
            columns: memory.take(area)?,
            most_side: side,
        })
    }

    /// Empties it, loads and all, for a shape. Returns the columns that the shape may fill.
    pub fn start(&mut self, radius: u16, coarseness: u32) -> Region {
        let radius = radius.min(Shape::MAX_RADIUS).div_ceil(1 << coarseness);
        let side = Shape::side(radius).min(self.most_side & !1).into();
        (self.pose.side, self.pose.coarseness) = (side, coarseness);
        (self.pose.filled, self.pose.has_spans) = (Region::default(), 0);
        self.underside[..(side * side) as usize].fill(i16::MAX);
        Region {
            low: [1; 2],
            high: [side - 1; 2],
        }
    }

    /// Finds the extent of the underside.
    pub fn finish(&mut self, room: Region) {
        let (mut filled, mut lowest) = (Region::default(), i16::MAX);
        for column in room.cells() {
            let height = self.underside[self.index(column)];
            if height < i16::MAX {
                lowest = lowest.min(height);
                if !filled.holds(column) {
                    filled.include(Region::of(column));
                }
            }
        }
        (self.pose.filled, self.pose.lowest) = (filled, lowest.into());
    }

    #[inline(always)]
    pub const fn index(&self, [x, z]: Cell) -> usize {
        (z * self.pose.side + x) as usize
    }

    /// The pivot's height, in the ground's units.
    #[inline(always)]
    pub const fn height(&self) -> i32 {
        self.pose.position.y.to_bits() >> 8
    }

    /// The ground's first cell under the first column.
    #[inline(always)]
    pub const fn corner(&self) -> Cell {
        let half = (self.pose.side / 2) << self.pose.coarseness;
        [
            nearest(self.pose.position.x.to_bits()) - half,
            nearest(self.pose.position.z.to_bits()) - half,
        ]
    }

    /// The index of the column over a cell, if it may hold something.
    #[inline(always)]
    pub fn over(&self, [x, z]: Cell) -> Option<usize> {
        let (corner, shift) = (self.corner(), self.pose.coarseness);
        let column = [(x - corner[0]) >> shift, (z - corner[1]) >> shift];
        self.pose.filled.holds(column).then(|| self.index(column))
    }

    /// The columns that have spans.
    pub fn spanned(&self) -> Region {
        match self.pose.has_spans {
            0 => Region::default(),
            _ => self.pose.filled,
        }
    }

    /// The highest span of a column that starts below a height from the pivot.
    #[inline(always)]
    pub fn below(&self, index: usize, height: i32) -> Option<(usize, Span)> {
        let (column, height) = (&self.columns[index], height.min(i16::MAX.into()));
        let layer = column
            .iter()
            .rposition(|it| height > i32::from(it.bottom))?;
        Some((layer, column[layer]))
    }

    /// Draws the shape from straight below, and keeps the depths.
    pub fn photograph(
        &mut self,
        shape: &Shape<'_>,
        turn: &Affine,
        coarseness: u32,
        scratch: &mut [u32],
    ) -> Option<()> {
        let mut scratch = Arena(scratch);
        let room = self.start(shape.radius, coarseness);
        let side = self.pose.side;
        let size = Size::new(side as u16, side as u16)?;
        let reach = i32::from(shape.radius.min(Shape::MAX_RADIUS)) + 1;
        let camera = Camera {
            // Half a cell aside, so that pixels have their centres where cells do.
            view: Affine {
                rows: [Direction::X, Direction::Z, -Direction::Y],
                translation: Vec3::new(Fx::ONE / 2, Fx::ONE / 2, Fx::ONE * -reach),
            },
            projection: Projection::Orthographic {
                height: Fx::ONE * (side << coarseness),
            },
            near: Fx::ZERO,
            far: Fx::ONE * 2 * reach,
        };
        let view = View::new(
            &camera,
            &Lights::default(),
            size,
            Ratio::ONE,
            Precision::Fast,
        );
        let rows = Rows::<Xrgb8888>::new(size, 0, scratch.take(size.pixels())?).ok()?;
        let depth: &mut [u16] = scratch.take(size.pixels())?;
        let mut canvas = Canvas::new(rows, depth, Ratio::ONE, Simd::SCALAR).ok()?;
        canvas.clear_depth();
        let material = Material {
            shading: Shading::Unlit,
            double_sided: true,
            ..Material::default()
        };
        let mut painter = Painter::new(&view, &mut canvas, scratch.take(1)?.first_mut()?);
        for (mesh, transform) in shape.turned(turn) {
            painter.mesh(&mesh, &material, &transform);
        }
        let per_depth = (reach << 23) / (DEPTH_RANGE >> 15);
        for [x, z] in room.cells() {
            let nearness = i32::from(canvas.depth()[self.index([x, side - 1 - z])]);
            if nearness != 0 {
                let height = (reach << 8) - (((nearness - (DEPTH_FLOOR >> 15)) * per_depth) >> 14);
                self.underside[self.index([x, z])] = height as i16;
            }
        }
        self.finish(room);
        Some(())
    }
}

/// The cell nearest to a coordinate in [`Fx`] bits.
#[inline(always)]
pub(super) const fn nearest(coordinate: i32) -> i32 {
    ((coordinate >> 15) + 1) >> 1
}
