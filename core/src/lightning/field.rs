//! The potential: Laplace's equation in 16-bit integers.

use bytemuck::{Pod, Zeroable};

use super::point::{BITS, Point};
use super::relaxation::{ONE, Potentials};
use super::{Grid, octree};
use crate::geometry::Mesh;
use crate::image::BufferError;
use crate::lanes::Simd;
use crate::math::{Affine, Fx, Vec3};

/// A landing place has so many bits along each side of its cell.
const LANDING_BITS: u32 = 5;
const LANDING_MASK: i32 = (1 << LANDING_BITS) - 1;
/// Where x, y and z lie in it. With y on top, the greater of two places is the higher.
const LANDING_SHIFTS: [u32; 3] = [0, 2 * LANDING_BITS, LANDING_BITS];
const CONDUCTS: u16 = 1 << 15;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Strike {
    ends: [Vec3; 2],
    is_earthed: u32,
}

/// A scene's conductors, and the potential around them for one strike.
///
/// All of its state is in the lent memory, so it may be dropped and made again between ticks.
///
/// ```
/// use halation_core::{lightning::{Field, Grid}, math::{Fx, Vec3}};
///
/// let mut memory = [0; Field::words(5)];
/// let mut field = Field::new(Grid::new(Vec3::ZERO, Fx::lit("5"), 5), &mut memory)?;
/// field.aim(Vec3::from_ints(0, 2, 0), Vec3::from_ints(0, -2, 0));
/// (0..8).for_each(|_| field.sweep());
/// assert!(field.potential(-Vec3::Y).dist(Fx::lit("0.2335")) < 0.001);
/// # Ok::<(), halation_core::image::BufferError>(())
/// ```
#[derive(Debug)]
pub struct Field<'a> {
    grid: Grid,
    strike: &'a mut Strike,
    potentials: Potentials<'a>,
    /// For each cell, 0 or [`CONDUCTS`] and the highest point of a surface in it.
    landings: &'a mut [u16],
}

impl<'a> Field<'a> {
    /// How many words of memory a grid with so many cells along a side needs.
    pub const fn words(side: u8) -> usize {
        let [strike, potentials, landings] = Self::layout(side);
        strike + potentials + landings
    }

    const fn layout(side: u8) -> [usize; 3] {
        let side = Grid::limited(side);
        let landings = (side as usize).pow(3).div_ceil(2);
        [size_of::<Strike>() / 4, Potentials::words(side), landings]
    }

    /// A field in memory that is all zeros, or that a field on the same grid has left.
    ///
    /// # Errors
    /// If there are fewer than [`Self::words`].
    pub fn new(grid: Grid, mut memory: &'a mut [u32]) -> Result<Self, BufferError> {
        let parts = Self::layout(grid.side()).map(|words| memory.split_off_mut(..words));
        let [Some(strike), Some(potentials), Some(landings)] = parts else {
            return Err(BufferError);
        };
        Ok(Self {
            grid,
            strike: bytemuck::from_bytes_mut(bytemuck::cast_slice_mut(strike)),
            potentials: Potentials::new(grid.side(), potentials),
            landings: bytemuck::cast_slice_mut(landings),
        })
    }

    /// Its cells.
    pub const fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Takes out every conductor.
    pub fn clear(&mut self) {
        self.landings.fill(0);
    }

    /// Makes conductors of the cells that a mesh's surface passes through. That takes thousands of
    /// instructions a triangle, so a board does better to keep [`Self::conductors`] in flash.
    pub fn add_mesh(&mut self, mesh: &Mesh<'_>, transform: &Affine) {
        for corners in mesh.clusters.iter().flat_map(|it| mesh.corners(it)) {
            self.add_triangle(corners.map(|corner| *transform * corner));
        }
    }

    /// Makes conductors of the cells that a triangle passes through.
    pub fn add_triangle(&mut self, corners: [Vec3; 3]) {
        let places = corners.map(|corner| self.grid.locate(corner));
        octree::subdivide(places, self.grid.side(), &mut |place| self.mark(place));
    }

    /// Makes a conductor of the cell that holds a point, if one does.
    pub fn add_point(&mut self, point: Vec3) {
        self.mark(self.grid.locate(point));
    }

    /// The highest point of a surface in each cell that has one, within 1/64 of a cell each way.
    /// That is where bolts land.
    pub fn conductors(&self) -> impl Iterator<Item = Vec3> {
        self.grid.cells().filter_map(|cell| self.landing(cell))
    }

    /// Starts a new solve, with -1 at `from`, +1 at `to` and on conductors, and 0 around the grid.
    /// An end outside the grid holds the nearest cell.
    ///
    /// A bolt from on or inside a conductor is earthed: conductors then share its -1, so that it
    /// leaves them and arcs through the air to `to`.
    pub fn aim(&mut self, from: Vec3, to: Vec3) {
        let [start, end] = [from, to].map(|it| self.grid.locate(it).map(|it| it >> BITS));
        let is_earthed = self.conducts(start) || self.is_shut_in(start, end);
        *self.strike = Strike {
            ends: [from, to],
            is_earthed: is_earthed.into(),
        };
        self.potentials.clear();
        let (side, held) = (
            usize::from(self.grid.side()),
            if is_earthed { -ONE } else { ONE },
        );
        for (z, plane) in (0..side as i32).zip(self.landings.chunks(side * side)) {
            for (y, row) in (0..).zip(plane.chunks(side)) {
                let potentials = row.iter().map(|&landing| (landing != 0).then_some(held));
                self.potentials.set_row([0, y, z], potentials);
            }
        }
        self.potentials.hold(self.grid.nearest(start), -ONE);
        self.potentials.hold(self.grid.nearest(end), ONE);
    }

    /// Holds a ball an eighth of the grid across at a potential from -1 to 1, until the next
    /// [`Self::aim`]. Bolts bend toward a positive charge and away from a negative one, and pass
    /// through both.
    pub fn add_charge(&mut self, center: Vec3, potential: Fx) {
        let potential = (potential.clamp(-Fx::ONE, Fx::ONE).to_bits() >> 2) as i16;
        let [x, y, z] = self.grid.locate(center).map(|it| it >> BITS);
        let radius = i32::from(self.grid.side().div_ceil(16));
        for dz in -radius..=radius {
            for dy in -radius..=radius {
                for dx in -radius..=radius {
                    let cell = [x + dx, y + dy, z + dz];
                    let is_in_ball = dx * dx + dy * dy + dz * dz <= radius * (radius + 1);
                    if is_in_ball && self.grid.nearest(cell) == cell {
                        self.potentials.hold(cell, potential);
                    }
                }
            }
        }
    }

    /// One red-black sweep of successive over-relaxation. One and a half for each cell along a
    /// side bring the field within 1/256; a third as many steer a bolt nearly as well.
    pub fn sweep(&mut self) {
        self.potentials.sweep(Simd::best());
    }

    /// The potential in the cell that holds a point, or in the nearest one.
    pub fn potential(&self, point: Vec3) -> Fx {
        Fx::from_bits(i32::from(self.at(self.grid.cell_at(point))) << 2)
    }

    /// What it was last aimed at.
    pub const fn ends(&self) -> [Vec3; 2] {
        self.strike.ends
    }

    pub(super) const fn is_earthed(&self) -> bool {
        self.strike.is_earthed != 0
    }

    pub(super) fn at(&self, cell: Point) -> i16 {
        self.potentials.get(self.grid.nearest(cell))
    }

    pub(super) fn conducts(&self, cell: Point) -> bool {
        self.slot(cell).is_some_and(|slot| self.landings[slot] != 0)
    }

    pub(super) fn landing(&self, cell: Point) -> Option<Vec3> {
        let landing = i32::from(self.landings[self.slot(cell)?]);
        let within = |i: usize| 2 * (landing >> LANDING_SHIFTS[i] & LANDING_MASK) + 1;
        let place = |i: usize| (cell[i] << BITS) + (within(i) << (BITS - LANDING_BITS - 1));
        (landing != 0).then(|| self.grid.point([0, 1, 2].map(place)))
    }

    fn mark(&mut self, place: Point) {
        let within =
            |i: usize| (place[i] >> (BITS - LANDING_BITS) & LANDING_MASK) << LANDING_SHIFTS[i];
        if let Some(slot) = self.slot(place.map(|it| it >> BITS)) {
            let landing = CONDUCTS | (within(0) | within(1) | within(2)) as u16;
            self.landings[slot] = self.landings[slot].max(landing);
        }
    }

    fn slot(&self, cell: Point) -> Option<usize> {
        let (side, [x, y, z]) = (u32::from(self.grid.side()), cell.map(i32::cast_unsigned));
        (x.max(y).max(z) < side).then(|| (x + side * (y + side * z)) as usize)
    }

    /// Whether there are walls on all six sides of `start`, and `end` is beyond one of them.
    fn is_shut_in(&self, start: Point, end: Point) -> bool {
        let mut is_beyond = false;
        for (axis, outward) in [(0, -1), (0, 1), (1, -1), (1, 1), (2, -1), (2, 1)] {
            let is_wall = |&steps: &i32| {
                let mut cell = start;
                cell[axis] += steps * outward;
                self.conducts(cell)
            };
            let Some(steps) = (1..self.grid.side().into()).find(is_wall) else {
                return false;
            };
            is_beyond |= (end[axis] - start[axis]) * outward > steps;
        }
        is_beyond
    }
}
