//! The potentials in memory, and red-black over-relaxation of them.
//!
//! Rows and planes of cells are an odd number apart, with a wall of zeros between them. So every
//! cell has six neighbours, and red and black are just the odd and the even indices. Each colour
//! is stored by itself, which puts the cells that are relaxed together side by side.

use super::point::{BITS, Point};
use crate::lanes::{Kernel, Lanes, Simd, keep_rolled};

/// A potential of 1.
pub const ONE: i16 = 1 << 14;
/// How many cells share a word of the mask. As many spare ones lie at both ends of each colour.
const RUN: usize = 32;

#[derive(Debug)]
pub struct Potentials<'a> {
    side: usize,
    /// The bits of `i16`s: the even indices, and then the odd ones.
    values: &'a mut [u16],
    /// A bit for each value that is not held.
    free: &'a mut [u32],
}

impl<'a> Potentials<'a> {
    pub const fn words(side: u8) -> usize {
        runs(side as usize) * (RUN + 2)
    }

    /// `memory` is [`Self::words`] long.
    pub fn new(side: u8, memory: &'a mut [u32]) -> Self {
        let (free, values) = memory.split_at_mut(2 * runs(side.into()));
        Self {
            side: side.into(),
            values: bytemuck::cast_slice_mut(values),
            free,
        }
    }

    /// Holds every cell at 0.
    pub fn clear(&mut self) {
        bytemuck::cast_slice_mut::<_, u32>(self.values).fill(0);
        self.free.fill(0);
    }

    pub fn get(&self, cell: Point) -> i16 {
        self.values[self.slot(cell)].cast_signed()
    }

    pub fn hold(&mut self, cell: Point, potential: i16) {
        let slot = self.slot(cell);
        self.values[slot] = potential.cast_unsigned();
        self.free[slot / RUN] &= !(1 << (slot % RUN));
    }

    /// Goes along x from `first`, in cells that are held. `None` frees one.
    pub fn set_row(&mut self, first: Point, potentials: impl Iterator<Item = Option<i16>>) {
        let mut slot = self.slot(first);
        let mut next = self.slot([first[0] + 1, first[1], first[2]]);
        for potential in potentials {
            match potential {
                None => self.free[slot / RUN] |= 1 << (slot % RUN),
                Some(potential) => self.values[slot] = potential.cast_unsigned(),
            }
            (slot, next) = (next, slot + 1);
        }
    }

    pub fn sweep(&mut self, simd: Simd) {
        simd.run(Sweep(self));
    }

    /// For a cell inside the grid.
    fn slot(&self, cell: Point) -> usize {
        let ([x, y, z], row) = (cell.map(|it| it as usize + 1), stride(self.side));
        let index = x + row * (y + row * z);
        index % 2 * (self.values.len() / 2) + RUN + index / 2
    }
}

const fn stride(side: usize) -> usize {
    (side + 1) | 1
}

/// Of one colour.
const fn runs(side: usize) -> usize {
    (stride(side).pow(2) * (side + 2)).div_ceil(2 * RUN) + 2
}

/// A sixth of the best over-relaxation, `2 / (1 + sin(π / (side + 1)))`, with [`BITS`] bits. The
/// sine is taken as `3.05 / (side + 1)`.
fn factor(side: i32) -> i32 {
    let spans = 20 * (side + 1);
    ((spans << BITS) * 2 / (3 * (spans + 61)) + 1) / 2
}

struct Sweep<'a, 'm>(&'a mut Potentials<'m>);

impl Kernel for Sweep<'_, '_> {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Potentials { side, values, free } = self.0;
        let (row, factor) = (stride(*side), zero.splat(factor(*side as i32)));
        let (even, odd) = values.split_at_mut(values.len() / 2);
        let (even_free, odd_free) = free.split_at(free.len() / 2);
        for parity in [1, 0] {
            let (own, other, free) = match parity {
                0 => (&mut *even, &*odd, even_free),
                _ => (&mut *odd, &*even, odd_free),
            };
            for (index, (own, &free)) in own.as_chunks_mut().0.iter_mut().zip(free).enumerate() {
                if free != 0 {
                    relax_run(own, free, other, [index * RUN + parity, row], factor);
                }
            }
        }
    }
}

/// Relaxes a run where `free` has its bit. The neighbours along x of its first cell are in `other`
/// at `after` and just before. Bounds are checked once a run.
#[cfg_attr(not(target_os = "none"), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
fn relax_run<L: Lanes>(
    own: &mut [u16; RUN],
    mut free: u32,
    other: &[u16],
    [after, row]: [usize; 2],
    factor: L,
) -> Option<()> {
    let run = |start: usize| other.get(start..)?.first_chunk::<RUN>();
    let (row, plane, before) = (row / 2, row * row / 2, after.checked_sub(1)?);
    let [back, below] = [run(before.checked_sub(plane)?)?, run(before - row)?];
    let [above, front] = [run(after + row)?, run(after + plane)?];
    let beside = other.get(before..)?.first_chunk::<{ RUN + 1 }>()?;
    let zero = factor.splat(0);
    let bits = zero.splat(1).shift_by(zero.indices());
    for first in (0..RUN).step_by(L::COUNT) {
        keep_rolled();
        let is_free = zero.less(bits & free as i32);
        free >>= L::COUNT;
        if L::any(is_free) {
            let sum = load(zero, &back[first..])
                + load(zero, &below[first..])
                + load(zero, &above[first..])
                + load(zero, &front[first..])
                + load(zero, &beside[first..])
                + load(zero, &beside[first + 1..]);
            let old = load(zero, &own[first..]);
            L::select(is_free, relax(sum, old, factor), old).store_u16(&mut own[first..]);
        }
    }
    Some(())
}

#[inline(always)]
fn load<L: Lanes>(zero: L, values: &[u16]) -> L {
    zero.load_u16(values) << 16 >> 16
}

/// Rounding matters: truncating would bias the whole field by 90 steps. The answer lies within ±1,
/// and without that limit a pocket among conductors overshoots 16 bits.
#[inline(always)]
fn relax<L: Lanes>(neighbours: L, own: L, factor: L) -> L {
    let change = ((neighbours - own * 6) * factor + (1 << (BITS - 1))) >> BITS;
    (own + change).clamp((-ONE).into(), ONE.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::One;

    #[test]
    fn the_worked_relaxation_holds() {
        assert_eq!(relax(One(6000), One(400), One(factor(32))).0, 1499);
    }

    #[test]
    fn every_width_of_lanes_gives_the_same_field() {
        let solve = |simd| {
            let mut memory = [0; Potentials::words(7)];
            let mut potentials = Potentials::new(7, &mut memory);
            (0..49)
                .for_each(|row| potentials.set_row([0, row % 7, row / 7], [None; 7].into_iter()));
            potentials.hold([1, 5, 2], -ONE);
            potentials.hold([6, 0, 6], ONE);
            (0..5).for_each(|_| potentials.sweep(simd));
            assert!(potentials.get([1, 4, 2]) < 0 && potentials.get([6, 1, 6]) > 0);
            memory
        };
        assert!(Simd::available().all(|simd| solve(simd) == solve(Simd::SCALAR)));
    }
}
