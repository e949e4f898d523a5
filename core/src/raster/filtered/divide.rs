//! Perspective, and the mip level, at every pixel.

use super::Job;
use super::batch::Batch;
use crate::lanes::{Kernel, Lanes};
use crate::raster::Triangle;
use crate::raster::plane::Plane;
use crate::raster::vertex::{DEPTH, LIGHT, UV, UV_BITS};

/// Sets the slots and the mip levels of the batch's pixels from `first` on, from their places.
pub struct Divide<'a> {
    pub job: &'a Job<'a>,
    pub triangle: &'a Triangle,
    pub batch: &'a mut Batch,
    pub first: usize,
}

impl Kernel for Divide<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Self {
            job,
            triangle,
            batch,
            first,
        } = self;
        let (planes, perspective) = (&triangle.planes, &triangle.perspective);
        let (base, boost) = (&perspective.base, &perspective.boost);
        let rates = Rates::new(triangle, job.texture.side_bits(0));
        let last_level = i32::from(job.texture.levels()) - 1;
        // Each step waits for the one before. In a loop of their own, several vectors' steps overlap.
        let (vectors, [divisors, inverses]) =
            ((first..batch.pixels).step_by(L::COUNT), &mut batch.rows);
        for at in vectors.clone() {
            let q = on(&perspective.q, unpack(batch.own.get(zero, at)));
            let q = q
                .max(zero.splat(perspective.least_q))
                .min(zero.splat((1 << 30) - 1));
            divisors.set(at, q);
            inverses.set(at, Divisor::invert(q));
        }
        for at in vectors {
            let place = unpack(batch.own.get(zero, at));
            let q = Divisor::new(divisors.get(zero, at), inverses.get(zero, at));
            let mut rough = [zero; 2];
            for (axis, rough) in rough.iter_mut().enumerate() {
                let slot = UV + axis;
                let numerator = on(&planes[slot], place);
                *rough = q.rough(numerator) >> 14;
                let value = q.refine(numerator, *rough) >> (boost[slot] % 32);
                batch.slots[axis].set(at, value + base[slot]);
            }
            batch
                .own
                .set(at, rates.level(rough, &q).clamp(0, last_level));
            for slot in LIGHT..job.slots.min(DEPTH) {
                let value = q.rough(on(&planes[slot], place)) >> (boost[slot].wrapping_sub(1) % 32);
                batch.slots[slot - UV].set(at, value + base[slot]);
            }
        }
    }
}

#[inline(always)]
fn unpack<L: Lanes>(places: L) -> [L; 2] {
    [(places << 16) >> 16, (places + 0x8000) >> 16]
}

#[inline(always)]
fn on<L: Lanes>(plane: &Plane, [x, y]: [L; 2]) -> L {
    x * plane.dx + y * plane.dy + plane.origin
}

/// Long division, in two steps of 32-bit products, of numbers that are no greater than it.
struct Divisor<L> {
    /// Shifted left until it has 30 bits.
    value: L,
    shift: L,
    /// 2⁴⁴ over that.
    inverse: L,
}

impl<L: Lanes> Divisor<L> {
    /// For a value from 1 to under 2³⁰.
    #[inline(always)]
    fn invert(value: L) -> L {
        (value.shl_each(value.leading_zeros() - 2) >> 15).reciprocal()
    }

    #[inline(always)]
    fn new(value: L, inverse: L) -> Self {
        let shift = (value.leading_zeros() - 2) & 31;
        Self {
            value: value.shl_each(shift),
            shift,
            inverse,
        }
    }

    /// The quotient with 29 fraction bits, of which 12 are right.
    #[inline(always)]
    fn rough(&self, numerator: L) -> L {
        (numerator.shl_each(self.shift) >> 15) * self.inverse
    }

    /// The quotient with 30 fraction bits, of which 23 are right, from one with 15.
    #[inline(always)]
    fn refine(&self, numerator: L, rough: L) -> L {
        // Both terms wrap, but their difference is small.
        let remainder = (numerator.shl_each(self.shift) << 10) - rough * (self.value >> 5);
        (rough << 15) + (((remainder >> 14) * self.inverse) >> 10)
    }
}

/// The quotient rule's terms for each texture coordinate, across and down, in one unit of texels.
struct Rates {
    /// The numerator's step with 15 more fraction bits, and the divisor's.
    terms: [[[i32; 2]; 2]; 2],
    /// The level at which a rate equals q.
    level: i32,
}

impl Rates {
    #[inline(always)]
    fn new(triangle: &Triangle, side_bits: [u32; 2]) -> Self {
        let (q, boost) = (&triangle.perspective.q, &triangle.perspective.boost);
        let (mut powers, mut top) = ([0; 2], i32::MIN);
        for (axis, power) in powers.iter_mut().enumerate() {
            let own = &triangle.planes[UV + axis];
            let all = [own.dx, own.dy, q.dx, q.dy]
                .iter()
                .fold(1, |all, it| all | it.unsigned_abs());
            *power = side_bits[axis] as i32 - (boost[UV + axis] % 32) as i32;
            top = top.max(*power + all.ilog2() as i32 + 1);
        }
        let mut terms = [[[0; 2]; 2]; 2];
        for (axis, terms) in terms.iter_mut().enumerate() {
            // The greatest term gets 30 bits.
            let shift = (top - powers[axis] + 2).min(63);
            let scaled = |step: i32| ((i64::from(step) << 32) >> shift) as i32;
            let own = &triangle.planes[UV + axis];
            for (term, [own, of_q]) in terms.iter_mut().zip([[own.dx, q.dx], [own.dy, q.dy]]) {
                *term = [scaled(own), (scaled(of_q) + (1 << 14)) >> 15];
            }
        }
        Self {
            terms,
            level: top - UV_BITS as i32,
        }
    }

    /// The largest level that moves less than two texels a pixel, however many there are.
    #[inline(always)]
    fn level<L: Lanes>(&self, rough: [L; 2], q: &Divisor<L>) -> L {
        let mut fastest = q.value.splat(1);
        for (terms, rough) in self.terms.iter().zip(rough) {
            for &[own, of_q] in terms {
                fastest = fastest.max((rough * of_q - own).abs());
            }
        }
        let zeros = fastest.leading_zeros();
        let borrow = (fastest.shl_each(zeros).shr_unsigned(2) - q.value) >> 31;
        q.shift - zeros + borrow + (self.level + 2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::One;
    use crate::math::Random;

    #[test]
    fn quotients_keep_their_stated_bits() {
        for seed in 0..100_000 {
            let divisor = (Random::hash(seed) >> (2 + seed % 28)).max(1) as i32;
            let numerator = Random::hash(!seed) as i32 % divisor;
            let q = Divisor::new(One(divisor), Divisor::invert(One(divisor)));
            let rough = q.rough(One(numerator));
            let fine = q.refine(One(numerator), rough >> 14);
            let exact = ((i64::from(numerator) << 30) / i64::from(divisor)) as i32;
            assert!(
                rough.0.abs_diff(exact / 2) < 1 << 17,
                "{numerator} / {divisor}"
            );
            assert!(fine.0.abs_diff(exact) < 1 << 7, "{numerator} / {divisor}");
        }
    }
}
