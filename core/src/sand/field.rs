//! Square grids of heights, and parts of them.

use bytemuck::{Pod, Zeroable};

use crate::lanes::Lanes;

/// The steps to a cell's neighbours: across its edges first, and then across its corners.
pub(super) const AROUND: [Cell; 8] = [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
    [1, 1],
    [-1, -1],
    [1, -1],
    [-1, 1],
];

/// A place on a grid: x and z.
pub(super) type Cell = [i32; 2];

/// A square of heights that repeats for ever. Rows run along x, and follow one another along z.
///
/// ```
/// use halation_core::sand::Field;
///
/// let mut heights = [0; 32 * 32];
/// heights[31] = 7;
/// assert_eq!(Field::new(&heights).unwrap().at([-1, 64]), 7);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    pub(super) heights: &'a [i16],
    pub(super) grid: Grid,
}

impl<'a> Field<'a> {
    /// The fewest cells along a side.
    pub const MIN_SIDE: u16 = 32;
    /// The most cells along a side.
    pub const MAX_SIDE: u16 = 1024;

    /// `None` unless the side is a power of two from [`Self::MIN_SIDE`] to [`Self::MAX_SIDE`].
    pub fn new(heights: &'a [i16]) -> Option<Self> {
        let grid = Grid::of_area(heights.len())?;
        Some(Self { heights, grid })
    }

    /// How many cells lie along a side.
    pub const fn side(&self) -> u16 {
        self.grid.side() as u16
    }

    /// A cell's height.
    #[inline(always)]
    pub fn at(&self, cell: [i32; 2]) -> i32 {
        self.heights[self.grid.index(cell)].into()
    }

    #[inline(always)]
    pub(super) fn row(&self, z: i32) -> &'a [i16] {
        &self.heights[self.grid.index([0, z])..][..self.grid.side() as usize]
    }

    /// The height between cells, at a place in 256ths of a cell.
    #[inline]
    pub fn between(&self, [x, z]: [i32; 2]) -> i32 {
        let mix = |from: i32, to: i32, at: i32| from + (((to - from) * (at & 0xff)) >> 8);
        let row = |z| mix(self.at([x >> 8, z]), self.at([(x >> 8) + 1, z]), x);
        mix(row(z >> 8), row((z >> 8) + 1), z)
    }

    /// How much it rises along x and along z, from `reach` cells before a cell to as many after.
    #[inline(always)]
    pub(super) fn rise(&self, [x, z]: Cell, reach: i32) -> [i32; 2] {
        [
            self.at([x + reach, z]) - self.at([x - reach, z]),
            self.at([x, z + reach]) - self.at([x, z - reach]),
        ]
    }
}

/// The size of a field.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub bits: u32,
}

impl Grid {
    pub const fn of_side(side: u16) -> Option<Self> {
        if side.is_power_of_two() && side >= Field::MIN_SIDE && side <= Field::MAX_SIDE {
            Some(Self { bits: side.ilog2() })
        } else {
            None
        }
    }

    pub fn of_area(cells: usize) -> Option<Self> {
        let side = 1_u16.checked_shl(cells.checked_ilog2()? / 2)?;
        Self::of_side(side).filter(|grid| grid.area() == cells)
    }

    pub const fn side(self) -> i32 {
        1 << self.bits
    }

    pub const fn area(self) -> usize {
        1 << (2 * self.bits)
    }

    #[inline(always)]
    pub const fn index(self, [x, z]: Cell) -> usize {
        let last = self.side() - 1;
        ((z & last) << self.bits | x & last) as usize
    }

    pub const fn all(self) -> Region {
        Region {
            low: [0; 2],
            high: [self.side(); 2],
        }
    }
}

/// A rectangle of cells, which may reach over a field's edge. The default is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Region {
    pub(super) low: Cell,
    /// One past the last.
    pub(super) high: Cell,
}

impl Region {
    /// All of any field.
    pub const ALL: Self = Self {
        low: [0; 2],
        high: [Field::MAX_SIDE as i32; 2],
    };

    /// Whether it has no cells.
    pub const fn is_empty(&self) -> bool {
        self.low[0] >= self.high[0] || self.low[1] >= self.high[1]
    }

    /// The least rectangle that holds both, where rows repeat after `side` of them.
    pub fn joined(mut self, mut other: Self, side: u16) -> Self {
        let side = i32::from(side);
        if other.high[1] + side / 2 < self.high[1] {
            (other.low[1], other.high[1]) = (other.low[1] + side, other.high[1] + side);
        }
        self.include(other);
        self
    }

    pub(super) const fn of([x, z]: Cell) -> Self {
        Self {
            low: [x, z],
            high: [x + 1, z + 1],
        }
    }

    #[inline(always)]
    pub(super) const fn holds(&self, [x, z]: Cell) -> bool {
        x >= self.low[0] && x < self.high[0] && z >= self.low[1] && z < self.high[1]
    }

    pub(super) fn include(&mut self, other: Self) {
        if self.is_empty() {
            *self = other;
        } else if !other.is_empty() {
            self.low = [self.low[0].min(other.low[0]), self.low[1].min(other.low[1])];
            self.high = [
                self.high[0].max(other.high[0]),
                self.high[1].max(other.high[1]),
            ];
        }
    }

    pub(super) fn within(self, other: Self) -> Self {
        Self {
            low: [self.low[0].max(other.low[0]), self.low[1].max(other.low[1])],
            high: [
                self.high[0].min(other.high[0]),
                self.high[1].min(other.high[1]),
            ],
        }
    }

    /// What is empty stays so.
    pub(super) const fn grown(self, by: i32) -> Self {
        if self.is_empty() {
            return self;
        }
        Self {
            low: [self.low[0] - by, self.low[1] - by],
            high: [self.high[0] + by, self.high[1] + by],
        }
    }

    /// Row after row.
    pub(super) fn cells(self) -> impl Iterator<Item = Cell> {
        let mut next = self.low;
        let end = if self.is_empty() { next } else { self.high }[1];
        core::iter::from_fn(move || {
            let cell = next;
            next[0] += 1;
            if next[0] >= self.high[0] {
                next = [self.low[0], next[1] + 1];
            }
            (cell[1] < end).then_some(cell)
        })
    }
}

/// The upward part of a unit normal in 4096ths, from the squared slope in 65,536ths.
#[inline(always)]
pub(super) fn upright<L: Lanes>(squared_slope: L) -> L {
    const STEPS: usize = 256;
    static TABLE: [u16; STEPS + 1] = {
        let mut table = [0; STEPS + 1];
        let mut i = 0;
        while i <= STEPS {
            table[i] = ((16_u32 << 24) / (16 + i as u32)).isqrt() as u16;
            i += 1;
        }
        table
    };
    let squared = squared_slope.min(squared_slope.splat(((STEPS as i32) << 12) - 1));
    let from = (squared >> 12).look_up(&TABLE[..STEPS], u32::from);
    let to = (squared >> 12).look_up(&TABLE[1..], u32::from);
    from + (((to - from) * (squared & 0xfff)) >> 12)
}
