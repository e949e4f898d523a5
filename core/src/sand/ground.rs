//! A sandbox's height field: which cells are awake, what has changed, and what is compacted.

use bytemuck::{Pod, Zeroable};

use super::field::{Cell, Field, Grid, Region};
use crate::memory::Arena;

/// Texture sliding's γ of 0.05 in 4096ths: straight, and along each axis of a diagonal.
const SLIDE_RATES: [i32; 2] = [205, 145];

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Ledger {
    /// The halves of a 64-bit sum, since lent memory is aligned only to words.
    compacted: [u32; 2],
    /// The word of `awake` at which the sweep goes on.
    cursor: u32,
    pub changed: Region,
}

/// Its outermost cells never change, so that every other cell has all of its neighbours.
#[derive(Debug)]
pub(super) struct Ground<'a> {
    pub grid: Grid,
    pub ledger: &'a mut Ledger,
    pub heights: &'a mut [i16],
    /// The texture's offset for each 2x2 cells, in 256ths of 8 cells.
    pub slides: &'a mut [[u8; 2]],
    /// A bit for each cell that may be too steep.
    awake: &'a mut [u32],
    /// A bit for each word of `awake` that is not zero.
    summary: &'a mut [u32],
}

impl<'a> Ground<'a> {
    pub const fn words(grid: Grid) -> usize {
        let area = grid.area();
        size_of::<Ledger>() / 4 + area / 2 + area / 8 + area / 32 + area / 1024
    }

    pub fn open(grid: Grid, memory: &mut Arena<'a>) -> Option<Self> {
        Some(Self {
            grid,
            ledger: memory.take(1)?.first_mut()?,
            heights: memory.take(grid.area())?,
            slides: memory.take(grid.area() / 4)?,
            awake: memory.take(grid.area() / 32)?,
            summary: memory.take(grid.area() / 1024)?,
        })
    }

    pub fn fill(&mut self, height: impl Fn([i32; 2]) -> i16) {
        for (z, row) in (0..).zip(self.heights.chunks_exact_mut(self.grid.side() as usize)) {
            for (x, slot) in (0..).zip(row) {
                *slot = height([x, z]).max(0);
            }
        }
        self.slides.fill([0; 2]);
        self.awake.fill(0);
        self.summary.fill(0);
        *self.ledger = Ledger {
            changed: self.grid.all(),
            ..Ledger::zeroed()
        };
    }

    pub const fn field(&self) -> Field<'_> {
        Field {
            heights: self.heights,
            grid: self.grid,
        }
    }

    #[inline(always)]
    pub fn at(&self, cell: Cell) -> i32 {
        self.field().at(cell)
    }

    /// The cells that may change.
    pub const fn inside(&self) -> Region {
        self.grid.all().grown(-1)
    }

    pub fn mass(&self) -> u64 {
        self.heights.iter().map(|&it| it as u64).sum()
    }

    pub fn compacted(&self) -> u64 {
        u64::from(self.ledger.compacted[1]) << 32 | u64::from(self.ledger.compacted[0])
    }

    pub fn compact(&mut self, mass: i32) {
        let sum = self.compacted().wrapping_add_signed(mass.into());
        self.ledger.compacted = [sum as u32, (sum >> 32) as u32];
    }

    /// What would rise past the highest height is compacted. Never take more than a cell has.
    #[inline(always)]
    pub fn raise(&mut self, cell: Cell, amount: i32) {
        let height = &mut self.heights[self.grid.index(cell)];
        let wanted = i32::from(*height) + amount;
        *height = wanted.min(i16::MAX.into()) as i16;
        if wanted > i32::from(i16::MAX) {
            self.compact(wanted - i32::from(i16::MAX));
        }
    }

    /// Shares a mass evenly among the cells within `reach` of the nearest that may change.
    pub fn heap(&mut self, cell: Cell, mass: u32, reach: i32) {
        let cell = cell.map(|it| it.clamp(1, self.grid.side() - 2));
        let region = Region::of(cell).grown(reach).within(self.inside());
        let count = (region.high[0] - region.low[0]) * (region.high[1] - region.low[1]);
        let (each, mut odd) = (mass as i32 / count, mass as i32 % count);
        for cell in region.cells() {
            self.raise(cell, each + i32::from(odd > 0));
            odd -= 1;
        }
        self.stir(region);
    }

    /// Notes that these cells have changed, so that they or their neighbours may be too steep.
    pub fn stir(&mut self, region: Region) {
        self.ledger.changed.include(region.within(self.inside()));
        self.wake(region.grown(1));
    }

    pub fn wake(&mut self, region: Region) {
        let Region { low, high } = region.within(self.inside());
        for z in low[1]..high[1] {
            let mut x = low[0];
            while x < high[0] {
                let count = (high[0] - x).min(32 - (x & 31));
                let word = self.grid.index([x, z]) / 32;
                self.awake[word] |= (u32::MAX >> (32 - count)) << (x & 31);
                self.summary[word / 32] |= 1 << (word % 32);
                x += count;
            }
        }
    }

    /// Puts the next 32 cells that hold an awake one to sleep, and gives the first of them and
    /// which were awake. `None` ends a sweep, and the next call starts another.
    pub fn next_awake(&mut self) -> Option<(Cell, u32)> {
        let from = core::mem::take(&mut self.ledger.cursor) as usize;
        let mut ahead = u32::MAX << (from % 32);
        for (group, summary) in self.summary.iter_mut().enumerate().skip(from / 32) {
            if *summary & ahead != 0 {
                let bit = (*summary & ahead).trailing_zeros();
                let word = group * 32 + bit as usize;
                *summary &= !(1 << bit);
                self.ledger.cursor = word as u32 + 1;
                let first = word as i32 * 32;
                let cell = [first & (self.grid.side() - 1), first >> self.grid.bits];
                return Some((cell, core::mem::take(&mut self.awake[word])));
            }
            ahead = u32::MAX;
        }
        None
    }

    pub fn is_asleep(&self) -> bool {
        self.summary.iter().all(|&word| word == 0)
    }

    /// Moves the texture along with sand that collapses by a step: `dT = -γ Q E`.
    pub fn slide(&mut self, [x, z]: Cell, step: Cell, amount: i32) {
        let rate = SLIDE_RATES[usize::from(step[0] != 0 && step[1] != 0)];
        let by = (amount * rate + 2048) >> 12;
        let slide = &mut self.slides[((z >> 1) << (self.grid.bits - 1) | x >> 1) as usize];
        *slide = [0, 1].map(|i| slide[i].wrapping_sub((by * step[i]) as u8));
    }
}
