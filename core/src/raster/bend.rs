//! Perspective at every pixel, for triangles whose distance varies little.
//!
//! With q = 1 + ε, a value is `base + n / (1 + ε)`, where n and ε are linear on the screen. For a
//! small ε, four terms of the series replace the division. That is a few products in SIMD lanes,
//! which is less than cutting a span into pieces costs.

use bytemuck::{Pod, Zeroable};

use super::plane::{Plane, Weights};
use super::vertex::{DEPTH, LIGHT};
use crate::lanes::Lanes;
use crate::math::reciprocal::Reciprocal;
use crate::math::wide;

/// The most that a slot before `LIGHT` may differ between corners.
pub const WIDEST_RANGE: i32 = 1 << (30 - BOOST);
/// Such a slot's plane has so many more fraction bits.
pub const BOOST: u32 = 4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Bend {
    /// ε, with 30 fraction bits.
    pub slant: Plane,
    base: [i32; DEPTH],
}

impl Bend {
    /// Starts a triangle whose q varies by at most a quarter. Returns ε at its corners.
    pub fn start(&mut self, weights: &Weights, [a, b, c]: [i32; 3]) -> [i32; 3] {
        let middle = a.min(b).min(c).midpoint(a.max(b).max(c));
        let inverse = Reciprocal::fine(middle as u32);
        let slants = [a, b, c].map(|q| inverse.times(q.wrapping_sub(middle), 30));
        self.slant = weights.plane(slants);
        slants
    }

    /// What the plane of a corrected slot goes through, in place of its values.
    pub fn numerators(&mut self, slot: usize, [a, b, c]: [i32; 3], slants: [i32; 3]) -> [i32; 3] {
        // About the middle, the plane's steps are the value's own, and so can choose a mip level.
        let base = a.wrapping_add(b.wrapping_sub(a) / 3 + c.wrapping_sub(a) / 3);
        self.base[slot] = base;
        let numerator = |value: i32, slant: i32| {
            let rise = value.wrapping_sub(base) << boost(slot);
            rise.wrapping_add((wide::product(rise, slant) >> 30) as i32)
        };
        [
            numerator(a, slants[0]),
            numerator(b, slants[1]),
            numerator(c, slants[2]),
        ]
    }

    /// `1 - 1 / (1 + ε)`, with 15 fraction bits.
    #[inline(always)]
    pub fn shortfall<L: Lanes>(slant: L) -> L {
        let slant = slant >> 15;
        slant - ((((slant * slant) >> 12) * (slant.splat(1 << 15) - slant)) >> 18)
    }

    /// A slot's value, from what its plane holds.
    #[inline(always)]
    pub fn value<L: Lanes>(&self, slot: usize, numerator: L, shortfall: L) -> L {
        ((numerator - (((numerator >> 12) * shortfall) >> 3)) >> boost(slot)) + self.base[slot]
    }
}

#[inline(always)]
fn boost(slot: usize) -> u32 {
    if slot < LIGHT { BOOST } else { 0 }
}
