//! Three plain integers that wrap: [`Vec3`] at a tenth of its cost on a Cortex-M0+.

use core::ops::{Add, Shl, Shr, Sub};

use bytemuck::{Pod, Zeroable};

use crate::lanes::three;
use crate::math::Vec3;
use crate::math::reciprocal::Reciprocal;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Triple(pub [i32; 3]);

/// Over 2 to a power, rounded to nearest so that nothing drifts.
#[inline(always)]
const fn round(value: i32, bits: u32) -> i32 {
    value.wrapping_add((1 << bits) >> 1) >> bits
}

impl Triple {
    pub const ZERO: Self = Self([0; 3]);

    pub fn of(vector: Vec3) -> Self {
        Self(*vector.bits())
    }

    pub fn to_vec3(self) -> Vec3 {
        Vec3::from_bits(self.0)
    }

    /// Here and below, the result is over 2 to the power `bits`.
    #[inline(always)]
    pub fn times(self, factor: i32, bits: u32) -> Self {
        Self(three!(|i| round(self.0[i].wrapping_mul(factor), bits)))
    }

    #[inline(always)]
    pub fn dot(self, other: Self, bits: u32) -> i32 {
        let [x, y, z] = three!(|i| self.0[i].wrapping_mul(other.0[i]));
        round(x.wrapping_add(y).wrapping_add(z), bits)
    }

    #[inline(always)]
    pub fn cross(self, other: Self, bits: u32) -> Self {
        let term = |i: usize, j: usize| self.0[i % 3].wrapping_mul(other.0[j % 3]);
        Self(three!(|i| round(
            term(i + 1, i + 2).wrapping_sub(term(i + 2, i + 1)),
            bits
        )))
    }

    /// Multiplied by a matrix.
    pub fn through(self, rows: &[Self; 3], bits: u32) -> Self {
        Self(three!(|i| self.dot(rows[i], bits)))
    }

    /// Each within `-most..=most`.
    #[inline(always)]
    pub fn within(self, most: i32) -> Self {
        Self(three!(|i| self.0[i].max(-most).min(most)))
    }

    /// The length within 9%, and exactly along an axis.
    #[inline(always)]
    pub fn size(self) -> i32 {
        let [x, y, z] = three!(|i| (self.0[i].unsigned_abs() & 0x1fff_ffff) as i32);
        let most = x.max(y).max(z);
        let rest = x + y + z - most;
        most + (rest >> 2) + (rest >> 4)
    }

    /// The same way and no longer than `most`, or `None` if it is no longer already.
    pub fn shortened(self, most: i32) -> Option<Self> {
        let size = self.size();
        (size > most).then(|| {
            let Reciprocal { mantissa, shift } = Reciprocal::coarse(size as u32);
            let share = (most.clamp(0, 1 << 14) * mantissa) >> (shift - 12).min(31);
            self.times(share, 12)
        })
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
