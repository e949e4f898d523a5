//! Values that change linearly across the screen.
//!
//! The triangle's barycentric weights are found once, with the only division. Each value's
//! plane is then a weighted sum of its differences along two edges.

use bytemuck::{Pod, Zeroable};

use super::vertex::{DEPTH, LIGHT, SMALL_BITS, SUBPIXEL_BITS, Vertex};
use crate::lanes::three;
use crate::math::reciprocal::Reciprocal;
use crate::math::wide::{self, IS_ARMV6M};

/// Sums wrap: a sliver's plane is steep and its origin far away, but the values at covered
/// pixels fit, and so come out right.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Plane {
    /// The value at the frame's first pixel.
    pub origin: i32,
    pub dx: i32,
    pub dy: i32,
}

impl Plane {
    #[inline(always)]
    pub fn at(&self, x: i32, y: i32) -> i32 {
        self.origin
            .wrapping_add(self.dx.wrapping_mul(x))
            .wrapping_add(self.dy.wrapping_mul(y))
    }
}

/// The weights of the second and third corners.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Weights {
    /// At `pixel`, per column and per row.
    terms: [[i32; 2]; 3],
    fraction_bits: u32,
    /// The pixel that holds the first corner.
    pixel: [i32; 2],
}

impl Weights {
    /// [`Self::coarse`] needs twice the area to be at least this many square subpixels.
    pub const MIN_COARSE_AREA: u32 = 4;

    /// For small triangles, in 32-bit products. Values land within 1/30 pixel of their place.
    #[inline(always)]
    pub fn coarse(corners: [[i32; 2]; 3], area: i32) -> Self {
        let Reciprocal { mantissa, shift } = Reciprocal::coarse(area.unsigned_abs());
        let mantissa = if area < 0 { -mantissa } else { mantissa };
        let shift = shift - SMALL_BITS;
        let half = (1 << shift) >> 1;
        Self::new(corners, SMALL_BITS, |term| {
            (term * mantissa + half) >> shift
        })
    }

    /// For any triangle.
    #[inline(never)]
    pub fn fine(corners: [[i32; 2]; 3], area: i64) -> Self {
        let mut weights = Self::new(corners, 0, |term| term);
        let ([area], area_shift) = wide::fit([area], 30);
        let Reciprocal { mantissa, shift } = Reciprocal::fine(area.unsigned_abs());
        let terms: [i32; 6] = bytemuck::cast(weights.terms);
        let (terms, term_shift) = wide::fit(
            terms.map(|term| wide::product(term, mantissa * area.signum())),
            30,
        );
        weights.terms = bytemuck::cast(terms);
        weights.fraction_bits = (shift as i32 + area_shift - term_shift).clamp(1, 62) as u32;
        weights
    }

    #[inline(always)]
    fn new([a, b, c]: [[i32; 2]; 3], fraction_bits: u32, over_area: impl Fn(i32) -> i32) -> Self {
        let step = 1 << SUBPIXEL_BITS;
        let [bx, by, cx, cy] = [b[0] - a[0], b[1] - a[1], c[0] - a[0], c[1] - a[1]];
        let [x, y] = [
            step / 2 - (a[0] & (step - 1)),
            step / 2 - (a[1] & (step - 1)),
        ];
        let terms = [
            [over_area(x * cy - y * cx), over_area(y * bx - x * by)],
            [over_area(step * cy), over_area(-step * by)],
            [over_area(-step * cx), over_area(step * bx)],
        ];
        Self {
            terms,
            fraction_bits,
            pixel: [a[0] >> SUBPIXEL_BITS, a[1] >> SUBPIXEL_BITS],
        }
    }

    /// These weights, which the caller knows to be coarse, so that the compiler knows too.
    #[inline(always)]
    pub fn as_coarse(&self) -> Self {
        Self {
            fraction_bits: SMALL_BITS,
            ..*self
        }
    }

    /// The plane of one of the vertices' slots.
    #[inline(always)]
    pub fn of_slot(&self, vertices: &[&Vertex; 3], slot: usize) -> Plane {
        let values = three!(|i| vertices[i].slots[slot]);
        match (LIGHT..DEPTH).contains(&slot) {
            true if self.fraction_bits == SMALL_BITS => self.small_plane(values),
            true => self.plane(three!(|i| values[i] << SMALL_BITS)),
            false if self.fraction_bits == SMALL_BITS && !IS_ARMV6M => {
                self.as_coarse().plane_inline(values)
            }
            false => self.plane(values),
        }
    }

    /// The plane through three values that differ by less than 2³¹.
    #[inline(never)]
    pub fn plane(&self, values: [i32; 3]) -> Plane {
        // A constant shift spares a Cortex-M0+ a call.
        if IS_ARMV6M && self.fraction_bits == SMALL_BITS {
            self.as_coarse().plane_inline(values)
        } else {
            self.plane_inline(values)
        }
    }

    #[inline(always)]
    fn plane_inline(&self, [a, b, c]: [i32; 3]) -> Plane {
        let (to_b, to_c) = (b.wrapping_sub(a), c.wrapping_sub(a));
        self.assemble(a, |[of_b, of_c]| {
            let half = 1 << (self.fraction_bits - 1);
            let sum = wide::product(to_b, of_b) + wide::product(to_c, of_c);
            ((sum + half) >> self.fraction_bits) as i32
        })
    }

    /// The plane through three small values, with `SMALL_BITS` more fraction bits.
    #[inline(always)]
    fn small_plane(&self, [a, b, c]: [i32; 3]) -> Plane {
        let (to_b, to_c) = (b.wrapping_sub(a), c.wrapping_sub(a));
        self.assemble(a << SMALL_BITS, |[of_b, of_c]| {
            to_b.wrapping_mul(of_b)
                .wrapping_add(to_c.wrapping_mul(of_c))
        })
    }

    #[inline(always)]
    fn assemble(&self, first: i32, weigh: impl Fn([i32; 2]) -> i32) -> Plane {
        let [here, across, down] = self.terms;
        let local = Plane {
            origin: first.wrapping_add(weigh(here)),
            dx: weigh(across),
            dy: weigh(down),
        };
        Plane {
            origin: local.at(-self.pixel[0], -self.pixel[1]),
            ..local
        }
    }
}
