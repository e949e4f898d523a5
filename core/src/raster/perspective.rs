//! Perspective-correct values, found exactly every few pixels.
//!
//! With q = 1/distance, both q and value × q are linear on the screen. Spans are cut into
//! pieces, divided at their ends and stepped linearly between. A piece is as long as the slant
//! allows, so a floor costs few divisions and a grazing wall many.

use bytemuck::{Pod, Zeroable};

use super::plane::{Plane, Weights};
use super::style::Style;
use super::vertex::{DEPTH, SLOTS, UV, Vertex};
use crate::lanes::three;
use crate::math::reciprocal::Reciprocal;
use crate::math::wide;

/// Each is about √2 times the one before.
const LENGTHS: [u8; 16] = [4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 96, 96, 96, 96, 96, 96];

/// How to get each corrected slot's value back from its plane.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Perspective {
    /// Scaled so that the nearest corner has 30 bits.
    pub(super) q: Plane,
    pub(super) least_q: i32,
    /// Less the leading zeros of q, this is a place in [`LENGTHS`].
    flatness: i32,
    longest: u32,
    /// Whether one mip level will do, and the pixel to choose it at.
    is_shallow: u32,
    middle: [i32; 2],
    /// A plane holds `(value - base) << boost`, times q. The boost spends all 30 bits on the
    /// triangle's own range of values.
    pub(super) base: [i32; DEPTH],
    pub(super) boost: [u32; DEPTH],
}

/// 1/q at one pixel.
#[derive(Clone, Copy, Default)]
pub struct Divider {
    mantissa: i32,
    zeros: u32,
}

impl Divider {
    /// `numerator * 2³⁰ / q`.
    #[inline(always)]
    fn divide(self, numerator: i32) -> i32 {
        ((wide::product(numerator, self.mantissa) >> 32) as i32) << self.zeros
    }
}

impl Perspective {
    /// Starts a triangle. Returns q as [`Self::times_q`] wants it.
    pub fn start(&mut self, weights: &Weights, vertices: &[&Vertex; 3], style: &Style) -> [i32; 3] {
        let q = style.q(vertices);
        let spare_bits = wide::leading_zeros((q[0] | q[1] | q[2] | 1) as u32);
        let q = q.map(|q| ((q as u32) << spare_bits >> 2) as i32);
        self.q = weights.plane(q);
        self.least_q = q[0].min(q[1]).min(q[2]).max(1);
        // A piece of n pixels errs by n² |dq/dx| / 4q of them.
        self.flatness = self.q.dx.unsigned_abs().leading_zeros() as i32 - 2 - style.tolerance_bits;
        self.longest = style.longest_piece;
        self.is_shallow =
            (style.is_fast() && self.least_q > 3 * (q[0].max(q[1]).max(q[2]) / 4)).into();
        let [a, b, c] = three!(|i| vertices[i].screen);
        // 21 / 1024 is a third of a subpixel.
        self.middle = [0, 1].map(|i| ((b[i] + c[i] - 2 * a[i]) * 21) >> 10);
        q
    }

    /// What the plane of a corrected slot goes through, in place of its values.
    #[inline(always)]
    pub fn times_q(&mut self, slot: usize, [a, b, c]: [i32; 3], q: [i32; 3]) -> [i32; 3] {
        let (to_b, to_c) = (b.wrapping_sub(a), c.wrapping_sub(a));
        let boost = (to_b.unsigned_abs() | to_c.unsigned_abs() | 1)
            .leading_zeros()
            .saturating_sub(2);
        (self.base[slot], self.boost[slot]) = (a, boost);
        let times_q = |difference: i32, q| (wide::product(difference << boost, q) >> 30) as i32;
        [0, times_q(to_b, q[1]), times_q(to_c, q[2])]
    }

    #[cfg_attr(all(target_arch = "arm", not(target_has_atomic = "32")), inline(never))]
    #[cfg_attr(
        not(all(target_arch = "arm", not(target_has_atomic = "32"))),
        inline(always)
    )]
    pub fn divider(&self, x: i32, y: i32) -> Divider {
        let Reciprocal { mantissa, shift } =
            Reciprocal::fine(self.q.at(x, y).max(self.least_q) as u32 | 1);
        Divider {
            mantissa,
            zeros: 62 - shift,
        }
    }

    /// Where to choose the whole triangle's mip level, unless each piece needs its own.
    #[inline(always)]
    pub fn middle(&self) -> Option<[i32; 2]> {
        (self.is_shallow != 0).then_some(self.middle)
    }

    /// The most pixels in a piece that starts here.
    #[inline(always)]
    pub fn longest_piece(&self, divider: Divider) -> usize {
        let place = (self.flatness - divider.zeros as i32).clamp(0, LENGTHS.len() as i32 - 1);
        u32::from(LENGTHS[place as usize]).min(self.longest) as usize
    }

    /// A slot's value, from what its plane holds at the divider's pixel.
    #[inline(always)]
    pub fn value(&self, slot: usize, on_plane: i32, divider: Divider) -> i32 {
        self.base[slot].wrapping_add(divider.divide(on_plane).wrapping_shr(self.boost[slot]))
    }

    /// How far each texture coordinate moves from one pixel to the next, across or down.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn footprint(&self, planes: &[Plane; SLOTS], x: i32, y: i32, divider: Divider) -> [u32; 2] {
        [
            self.fastest(planes, UV, (x, y), divider),
            self.fastest(planes, UV + 1, (x, y), divider),
        ]
    }

    #[inline(always)]
    fn fastest(
        &self,
        planes: &[Plane; SLOTS],
        slot: usize,
        (x, y): (i32, i32),
        divider: Divider,
    ) -> u32 {
        let plane = &planes[slot];
        let value = divider.divide(plane.at(x, y));
        // The quotient rule, before the division by q.
        let rate = |own: i32, of_q| {
            own.wrapping_sub((wide::product(value, of_q) >> 30) as i32)
                .saturating_abs()
        };
        let fastest = rate(plane.dx, self.q.dx).max(rate(plane.dy, self.q.dy));
        let shift = (32 + self.boost[slot]).saturating_sub(divider.zeros);
        wide::saturate(wide::product(fastest, divider.mantissa).wrapping_shr(shift)) as u32
    }
}
