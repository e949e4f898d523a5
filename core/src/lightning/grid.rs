//! Where the cells are.

use super::point::{BITS, Point};
use crate::math::reciprocal::Reciprocal;
use crate::math::{Fx, Vec3, wide};

/// A cube of space, cut into cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    corner: Vec3,
    cell: Fx,
    side: u8,
}

impl Grid {
    /// The fewest cells along a side.
    pub const MIN_SIDE: u8 = 4;
    /// The most cells along a side.
    pub const MAX_SIDE: u8 = 64;

    /// A cube `size` long each way, with `side` cells along it. `side` is brought within its limits.
    pub fn new(center: Vec3, size: Fx, side: u8) -> Self {
        let side = Self::limited(side);
        Self {
            corner: center - Vec3::splat(size / 2),
            cell: (size / i32::from(side)).max(Fx::DELTA),
            side,
        }
    }

    pub(super) const fn limited(side: u8) -> u8 {
        match side {
            ..Self::MIN_SIDE => Self::MIN_SIDE,
            Self::MAX_SIDE.. => Self::MAX_SIDE,
            _ => side,
        }
    }

    /// How many cells lie along a side.
    pub const fn side(&self) -> u8 {
        self.side
    }

    /// The length of a cell.
    pub const fn cell(&self) -> Fx {
        self.cell
    }

    /// The middle of a cell, counted from the lowest corner.
    pub fn center_of(&self, cell: [u8; 3]) -> Vec3 {
        self.point(cell.map(|it| (2 * i32::from(it) + 1) << (BITS - 1)))
    }

    /// A point in cells from the lowest corner, with [`BITS`] fraction bits.
    pub(super) fn locate(&self, point: Vec3) -> Point {
        let per_cell = Reciprocal::fine(self.cell.to_bits() as u32);
        let offset = point - self.corner;
        // The limit leaves room to subtract one place from another.
        (offset.bits()).map(|it| per_cell.times(it, BITS as i32).clamp(-(1 << 29), 1 << 29))
    }

    /// The way back from [`Self::locate`].
    pub(super) fn point(&self, place: Point) -> Vec3 {
        let length = |it| wide::descale(wide::product(it, self.cell.to_bits()), BITS as i32);
        self.corner + Vec3::from_bits(place.map(length))
    }

    /// The cell that holds a point, or the nearest one.
    pub(super) fn cell_at(&self, point: Vec3) -> Point {
        self.nearest(self.locate(point).map(|it| it >> BITS))
    }

    pub(super) fn nearest(&self, cell: Point) -> Point {
        cell.map(|it| it.clamp(0, i32::from(self.side) - 1))
    }

    /// Every cell, x fastest.
    pub(super) fn cells(&self) -> impl Iterator<Item = Point> + use<> {
        let side = i32::from(self.side);
        (0..side).flat_map(move |z| (0..side).flat_map(move |y| (0..side).map(move |x| [x, y, z])))
    }
}
