//! Fractions of a length, and round fades, without dividing at each pixel.

use bytemuck::{Pod, Zeroable};

use crate::lanes::{Lanes, One};
use crate::math::{Fx, Vec3};

/// The bits of the fractions here.
pub const BITS: u32 = 14;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Ruler {
    length: u32,
    shift: u32,
    factor: u32,
}

impl Ruler {
    pub fn new(length: i32) -> Self {
        let length = length.max(1) as u32;
        let shift = length.ilog2().saturating_sub(BITS);
        Self {
            length,
            shift,
            factor: (1_u32 << (BITS + 16)).div_ceil(length >> shift),
        }
    }

    /// How much of the length a value that is not negative is, up to all of it.
    #[inline(always)]
    pub fn part<L: Lanes>(&self, value: L) -> L {
        ((value.min(value.splat(self.length as i32)) >> self.shift) * self.factor as i32) >> 16
    }
}

/// `(1 - d²/r²)²` at a distance d from a point.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Falloff {
    center: [i32; 3],
    radius: Ruler,
}

impl Falloff {
    pub fn new(center: Vec3, radius: Fx) -> Self {
        Self {
            center: *center.bits(),
            radius: Ruler::new(radius.to_bits()),
        }
    }

    #[inline(always)]
    pub fn toward_center(&self, [x, y, z]: [i32; 3]) -> [i32; 3] {
        let [cx, cy, cz] = self.center;
        [cx.wrapping_sub(x), cy.wrapping_sub(y), cz.wrapping_sub(z)]
    }

    /// An offset in radii, with 12 fraction bits, up to 4 of them.
    #[inline(always)]
    pub fn in_radii(&self, offset: i32) -> i32 {
        let part = self.radius.part(One(offset.saturating_abs() >> 2)).0;
        if offset < 0 { -part } else { part }
    }

    #[inline(always)]
    pub fn at(&self, offset: [i32; 3]) -> i32 {
        let square = |along: i32| {
            self.radius
                .part(One(along.saturating_abs()))
                .0
                .wrapping_pow(2)
        };
        let sum =
            (square(offset[0]).wrapping_add(square(offset[1]))).wrapping_add(square(offset[2]));
        fade(sum >> BITS)
    }
}

/// `(1 - square)²`, down to 0.
#[inline(always)]
pub fn fade(square: i32) -> i32 {
    let left = (1_i32 << BITS).wrapping_sub(square).max(0);
    left.wrapping_mul(left) >> BITS
}
