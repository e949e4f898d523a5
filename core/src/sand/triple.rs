//! Three plain integers that wrap: [`Vec3`] at a tenth of its cost on a Cortex-M0+.

use core::ops::{Add, Shl, Shr, Sub};

use bytemuck::{Pod, Zeroable};

use crate::lanes::{Lanes, One, three};
use crate::math::Vec3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Triple(pub [i32; 3]);

/// One in each lane.
#[derive(Clone, Copy)]
pub(super) struct Triples<L>(pub [L; 3]);

/// Over 2 to a power, rounded to nearest so that nothing drifts.
#[inline(always)]
fn round<L: Lanes>(value: L, bits: u32) -> L {
    (value + ((1 << bits) >> 1)) >> bits
}

impl<L: Lanes> Triples<L> {
    /// Here and below, the result is over 2 to the power `bits`.
    #[inline(always)]
    pub fn times(self, factor: L, bits: u32) -> Self {
        Self(three!(|i| round(self.0[i] * factor, bits)))
    }

    #[inline(always)]
    pub fn dot(self, other: Self, bits: u32) -> L {
        round(crate::light::dot(self.0, other.0), bits)
    }

    #[inline(always)]
    pub fn cross(self, other: Self, bits: u32) -> Self {
        Self(three!(|i| {
            let [j, k] = [(i + 1) % 3, (i + 2) % 3];
            round(self.0[j] * other.0[k] - self.0[k] * other.0[j], bits)
        }))
    }

    /// Each within `-most..=most`.
    #[inline(always)]
    pub fn within(self, most: i32) -> Self {
        Self(three!(|i| self.0[i].clamp(-most, most)))
    }

    /// The length within 9%, and exactly along an axis.
    #[inline(always)]
    pub fn size(self) -> L {
        let [x, y, z] = three!(|i| self.0[i].abs() & 0x1fff_ffff);
        let most = x.max(y).max(z);
        let rest = x + y + z - most;
        most + (rest >> 2) + (rest >> 4)
    }

    /// This where the mask holds, and the other elsewhere.
    #[inline(always)]
    pub fn or(self, mask: L::Mask, other: Self) -> Self {
        Self(three!(|i| L::select(mask, self.0[i], other.0[i])))
    }

    /// The same way and no longer than `most`, which is not negative; and where that is shorter.
    #[inline(always)]
    pub fn shortened(self, most: L) -> (Self, L::Mask) {
        let size = self.size();
        let is_long = most.less(size);
        if !L::any(is_long) {
            return (self, is_long);
        }
        let power = size.splat(15) - size.highest_bit();
        let share = (most.shift_by(power) * inverse(size.shift_by(power), 1)) >> 18;
        (self.times(share, 12).or(is_long, self), is_long)
    }
}

/// 2³⁰ over a number from 2¹⁵ to 2¹⁶, from a line and some of Newton's steps. One gives 8 bits.
#[inline(always)]
pub(super) fn inverse<L: Lanes>(top: L, steps: u32) -> L {
    let mut inverse = top.splat(46_261) - ((top * 30_840) >> 16);
    for _ in 0..steps {
        inverse = inverse + ((inverse * ((top.splat(1 << 30) - top * inverse) >> 15)) >> 15);
    }
    inverse
}

impl<L: Lanes> Add for Triples<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(three!(|i| self.0[i] + other.0[i]))
    }
}

impl<L: Lanes> Sub for Triples<L> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(three!(|i| self.0[i] - other.0[i]))
    }
}

impl Triple {
    pub const ZERO: Self = Self([0; 3]);

    pub fn of(vector: Vec3) -> Self {
        Self(*vector.bits())
    }

    pub fn to_vec3(self) -> Vec3 {
        Vec3::from_bits(self.0)
    }

    #[inline(always)]
    fn lane(self) -> Triples<One> {
        Triples(three!(|i| One(self.0[i])))
    }

    #[inline(always)]
    fn from_lane(Triples(it): Triples<One>) -> Self {
        Self(three!(|i| it[i].0))
    }

    #[inline(always)]
    pub fn times(self, factor: i32, bits: u32) -> Self {
        Self::from_lane(self.lane().times(One(factor), bits))
    }

    #[inline(always)]
    pub fn dot(self, other: Self, bits: u32) -> i32 {
        self.lane().dot(other.lane(), bits).0
    }

    #[inline(always)]
    pub fn cross(self, other: Self, bits: u32) -> Self {
        Self::from_lane(self.lane().cross(other.lane(), bits))
    }

    /// Multiplied by a matrix.
    pub fn through(self, rows: &[Self; 3], bits: u32) -> Self {
        Self(three!(|i| self.dot(rows[i], bits)))
    }

    #[inline(always)]
    pub fn within(self, most: i32) -> Self {
        Self::from_lane(self.lane().within(most))
    }

    #[inline(always)]
    pub fn size(self) -> i32 {
        self.lane().size().0
    }
}

impl Add for Triple {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(three!(|i| self.0[i].wrapping_add(other.0[i])))
    }
}

impl Sub for Triple {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(three!(|i| self.0[i].wrapping_sub(other.0[i])))
    }
}

impl Shl<u32> for Triple {
    type Output = Self;

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(three!(|i| self.0[i] << bits))
    }
}

impl Shr<u32> for Triple {
    type Output = Self;

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        self.times(1, bits)
    }
}
