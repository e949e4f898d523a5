//! Ground, a tool, elements and grains in one block of the caller's memory.

use bytemuck::{Pod, Zeroable};

use super::bins::Bins;
use super::elements::Element;
use super::field::{Field, Grid, Region};
use super::grains::Grain;
use super::ground::Ground;
use super::physics::{Laws, Physics};
use super::tool::{Column, Pose, Shape, Span, Tool};
use crate::math::{Fx, Random, Vec3};
use crate::memory::Arena;

/// How much a [`Sandbox`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Capacity {
    /// The ground's cells along a side: a power of two, as for a [`Field`].
    pub side: u16,
    /// The tool's columns along a side, up to 252. See [`Shape::side`].
    pub tool_side: u16,
    /// Discrete elements in a splash.
    pub elements: u16,
    /// Grains in the air. More land at once.
    pub grains: u16,
}

impl Capacity {
    /// The 32-bit words that it keeps from step to step, or 0 if a side is out of range.
    pub const fn words(&self) -> usize {
        let Some(grid) = self.grid() else { return 0 };
        let pools = self.elements as usize * size_of::<Element>()
            + self.grains as usize * size_of::<Grain>();
        Ground::words(grid)
            + Tool::words(self.tool_side)
            + Bins::words(self.elements)
            + (size_of::<State>() + pools) / 4
    }

    /// The words that it needs while it changes, and does not keep.
    pub const fn scratch_words(&self) -> usize {
        match self.grid() {
            Some(_) => Tool::scratch_words(self.tool_side),
            None => 0,
        }
    }

    const fn grid(&self) -> Option<Grid> {
        if self.tool_side > Shape::side(Shape::MAX_RADIUS) {
            return None;
        }
        Grid::of_side(self.side)
    }
}

/// Where a [`Sandbox`]'s sand is. A unit is one cell raised by one unit of height.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mass {
    /// In the height field.
    pub ground: u64,
    /// On the tool.
    pub loads: u64,
    /// In discrete elements.
    pub elements: u64,
    /// In the air.
    pub grains: u64,
    /// Squeezed out of sight.
    pub compacted: u64,
}

impl Mass {
    /// Only [`Sandbox::fill`] and [`Sandbox::add_element`] change this.
    pub const fn total(&self) -> u64 {
        self.ground + self.loads + self.elements + self.grains + self.compacted
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct State {
    pub dice: Random,
    pub grains: u32,
    /// How many slots are in use, by elements that are alive or gone.
    pub elements: u32,
    /// The ground's mean height when it was filled.
    level: i32,
    /// The steps since the bed was laid.
    pub age: u32,
    /// The height that the bed was dug from.
    pub bed_level: i32,
    /// While a body strikes, its speed. What it displaces is then thrown, and makes no rim.
    pub impact: i32,
}

/// What drawing reads of a sandbox.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contents<'a> {
    pub ground: Field<'a>,
    pub level: i32,
    pub slides: &'a [[u8; 2]],
    pub pose: &'a Pose,
    pub columns: &'a [Column],
    pub elements: &'a [Element],
    pub element_bits: u32,
    pub grains: &'a [Grain],
}

/// Soft ground that one tool at a time works on. Positions are in cells from the first cell's
/// centre, with y from the rock under the sand; heights are in 256ths of a cell.
///
/// It is a view of the caller's memory, and cheap to open for each step.
///
/// ```
/// use halation_core::geometry::{Cluster, Mesh};
/// use halation_core::math::{Affine, Vec3};
/// use halation_core::sand::{Capacity, Physics, Sandbox, Shape};
///
/// const BOX: Capacity = Capacity { side: 64, tool_side: Shape::side(6), elements: 0, grains: 0 };
/// let (mut memory, mut scratch) = ([0; BOX.words()], [0; BOX.scratch_words()]);
/// let mut sandbox = Sandbox::open(&BOX, &Physics::default(), &mut memory, &mut scratch).unwrap();
/// sandbox.fill(0, |_| 8 * 256);
///
/// let wedge = Mesh {
///     exponent: 2,
///     clusters: &[Cluster::whole(3, 1)],
///     positions: &[[-30000, 0, -30000], [30000, 0, -30000], [0, 0, 30000]],
///     triangles: &[[0, 1, 2]],
///     ..Mesh::EMPTY
/// };
/// let shape = Shape { parts: &|part| (part == 0).then_some((wedge, Affine::IDENTITY)), radius: 6 };
/// sandbox.set_underside(&shape, &Affine::IDENTITY, 0);
/// sandbox.place_tool(Vec3::from_ints(10, 6, 32));
/// sandbox.drag_tool(Vec3::from_ints(50, 6, 32));
/// sandbox.step();
/// assert!(sandbox.ground().at([30, 32]) < 7 * 256);
/// assert_eq!(sandbox.mass().total(), 64 * 64 * 8 * 256);
/// ```
#[derive(Debug)]
pub struct Sandbox<'a> {
    pub(super) laws: Laws,
    pub(super) state: &'a mut State,
    pub(super) ground: Ground<'a>,
    pub(super) tool: Tool<'a>,
    pub(super) elements: &'a mut [Element],
    pub(super) bins: Bins<'a>,
    pub(super) grains: &'a mut [Grain],
    pub(super) scratch: &'a mut [u32],
}

impl<'a> Sandbox<'a> {
    /// `memory` is all zeros, or as a sandbox of this capacity left it. `None` if it is too short
    /// or a side is out of range. With too little `scratch` the tool presses nothing, so none is
    /// needed to look.
    pub fn open(
        capacity: &Capacity,
        physics: &Physics,
        memory: &'a mut [u32],
        scratch: &'a mut [u32],
    ) -> Option<Self> {
        let memory = &mut Arena(memory);
        Some(Self {
            laws: Laws::new(physics),
            ground: Ground::open(capacity.grid()?, memory)?,
            state: memory.take(1)?.first_mut()?,
            tool: Tool::open(capacity.tool_side, memory)?,
            elements: memory.take(capacity.elements.into())?,
            bins: Bins::open(capacity.elements, memory)?,
            grains: memory.take(capacity.grains.into())?,
            scratch: scratch
                .get_mut(..capacity.scratch_words())
                .unwrap_or_default(),
        })
    }

    /// Starts again, with no tool and each cell `[x, z]` at rest at a height.
    pub fn fill(&mut self, seed: u32, height: impl Fn([i32; 2]) -> i16) {
        self.ground.fill(height);
        self.bins.clear();
        *self.tool.pose = Zeroable::zeroed();
        *self.state = State {
            dice: Random::new(seed),
            level: (self.ground.mass() >> (2 * self.ground.grid.bits)) as i32,
            ..State::zeroed()
        };
    }

    /// Lets whatever is steep or in the air move on. The work follows what moves.
    pub fn step(&mut self) {
        if self.state.elements > 0 {
            self.move_elements();
            self.thin_elements();
        }
        self.settle();
    }

    pub(super) fn settle(&mut self) {
        self.fly();
        // On a coarse grid, one cell a step is fast enough.
        let sweeps = if self.ground.grid.side() < 256 { 1 } else { 2 };
        (0..sweeps).for_each(|_| self.settle_loads());
        self.settle_ground(sweeps);
    }

    /// Whether a step would do nothing.
    pub fn is_still(&self) -> bool {
        let is_flying = self.state.grains > 0 || self.state.elements > 0;
        !is_flying && self.tool.pose.is_restless == 0 && self.ground.is_asleep()
    }

    /// The height field.
    pub const fn ground(&self) -> Field<'_> {
        self.ground.field()
    }

    /// Has every cell checked for steepness, as is needed after a steep fill or a change of soil.
    pub fn wake(&mut self) {
        self.ground.wake(Region::ALL);
    }

    /// The cells that have changed since this was last called, for drawing.
    pub fn take_changes(&mut self) -> Region {
        core::mem::take(&mut self.ground.ledger.changed)
    }

    /// How far the texture has slid on each 2x2 cells, in 256ths of its period of 8 cells.
    pub const fn slides(&self) -> &[[u8; 2]] {
        self.ground.slides
    }

    /// Where the tool's pivot is.
    pub(crate) const fn tool_position(&self) -> Vec3 {
        self.tool.pose.position
    }

    /// How far the tool reaches below its pivot, in cells.
    pub(crate) const fn tool_reach(&self) -> Fx {
        Fx::from_bits(-self.tool.pose.lowest << 8)
    }

    /// The tool's spans over a cell `[x, z]`, from the lowest up.
    pub fn spans(&self, cell: [i32; 2]) -> &[Span] {
        let cell = cell.map(|it| it.clamp(-1 << 16, 1 << 16));
        let index = self
            .tool
            .over(cell)
            .filter(|_| self.tool.pose.has_spans != 0);
        let column = index.map_or(&[][..], |index| &self.tool.columns[index]);
        &column[..column.partition_point(|it| it.bottom < i16::MAX)]
    }

    /// The mass that the tool carries.
    pub fn carried(&self) -> u64 {
        let columns = self.tool.spanned().cells();
        let spans = columns.flat_map(|column| &self.tool.columns[self.tool.index(column)]);
        spans.map(|span| span.load as u64).sum()
    }

    /// The grains in the air.
    pub fn grains(&self) -> &[Grain] {
        self.grains
            .get(..self.state.grains as usize)
            .unwrap_or_default()
    }

    pub(super) fn into_contents(self) -> Contents<'a> {
        Contents {
            ground: Field {
                heights: self.ground.heights,
                grid: self.ground.grid,
            },
            level: self.state.level,
            slides: self.ground.slides,
            pose: self.tool.pose,
            columns: self.tool.columns,
            elements: self
                .elements
                .get(..self.state.elements as usize)
                .unwrap_or_default(),
            element_bits: self.laws.element_bits,
            grains: self
                .grains
                .get(..self.state.grains as usize)
                .unwrap_or_default(),
        }
    }

    /// Counts all of the sand.
    pub fn mass(&self) -> Mass {
        Mass {
            ground: self.ground.mass(),
            loads: self.carried(),
            elements: self.elements().map(|it| u64::from(it.mass)).sum(),
            grains: self.grains().iter().map(|it| u64::from(it.mass)).sum(),
            compacted: self.ground.compacted(),
        }
    }
}
