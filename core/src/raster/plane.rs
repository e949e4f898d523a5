//! Values that change linearly across the screen.
//!
//! The triangle's barycentric weights are found once, with the only division. Each value's
//! plane is then a weighted sum of its differences along two edges.

use bytemuck::{Pod, Zeroable};

use super::coverage::{HALF_PIXEL, Outline};
use super::vertex::{SLIP, SLIP_BITS, SMALL_BITS, SUBPIXEL_BITS, UV_BITS, Vertex};
use crate::lanes::keep_rolled;
use crate::math::reciprocal::Reciprocal;
use crate::math::wide::{self, IS_ARMV6M};

/// Sums wrap: a sliver's plane is steep, but the values at covered pixels fit, and so come out
/// right.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Plane {
    /// The value at the pixel that holds the top corner.
    pub origin: i32,
    pub dx: i32,
    pub dy: i32,
}

impl Plane {
    #[inline(always)]
    pub fn at(&self, x: i32, y: i32) -> i32 {
        self.origin
            .wrapping_add(self.dy.wrapping_mul(y))
            .wrapping_add(self.dx.wrapping_mul(x))
    }
}

/// The weights of the right and left corners.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Weights {
    /// At the top corner's pixel, per column and per row.
    terms: [[i32; 2]; 3],
    fraction_bits: u32,
}

impl Weights {
    /// [`Self::set`] needs twice the area to be at least this many square subpixels.
    pub const MIN_COARSE_AREA: i32 = 4;

    /// Coarse weights, which need [`Self::set`].
    pub const COARSE: Self = Self {
        terms: [[0; 2]; 3],
        fraction_bits: SMALL_BITS,
    };

    /// For small triangles, in 32-bit products. Values land within 1/30 pixel of their place.
    #[inline(always)]
    pub fn set(&mut self, outline: &Outline) {
        let Reciprocal { mantissa, shift } = Reciprocal::coarse(outline.small_area() as u32);
        self.terms = Self::terms(outline, mantissa, (shift - SMALL_BITS) % 32);
    }

    /// For any triangle.
    #[inline(never)]
    pub fn fine(outline: &Outline, area: i64) -> Self {
        Self::over(Self::terms(outline, 1, 0), area)
    }

    /// From where the corners were before rounding. That moves a texture by only 1/32 pixel, but
    /// flips pixels all along a cut-out's edge. `None` for a huge triangle, or for one so thin
    /// that the pixels it covers may lie far outside it.
    pub fn unrounded(vertices: &[&Vertex; 3]) -> Option<Self> {
        const BITS: u32 = SUBPIXEL_BITS + SLIP_BITS;
        let corners =
            vertices.map(|it| [0, 1].map(|i| (it.screen[i] << SLIP_BITS) + it.slots[SLIP + i]));
        let Outline {
            top,
            to_right: [bx, by],
            to_left: [cx, cy],
        } = Outline::new(corners);
        let reach = bx.abs().max(by.abs()).max(cx.abs()).max(cy.abs());
        let area = wide::product(bx, cy) - wide::product(cx, by);
        (reach < 1 << 22 && area > i64::from(reach) << BITS).then(|| {
            let centre =
                |i: usize| (vertices[0].screen[i] >> SUBPIXEL_BITS << BITS) + (1 << (BITS - 1));
            let [x, y] = [centre(0) - top[0], centre(1) - top[1]];
            let terms = [
                [x * cy - y * cx, y * bx - x * by],
                [cy << BITS, -by << BITS],
                [-cx << BITS, bx << BITS],
            ];
            Self::over(terms, area)
        })
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn over(mut terms: [[i32; 2]; 3], area: i64) -> Self {
        let ([area], area_shift) = wide::fit([area], 30);
        let Reciprocal { mantissa, shift } = Reciprocal::fine(area as u32);
        let all = terms.as_flattened_mut();
        let largest = all.iter().fold(1, |all, term| all | term.unsigned_abs());
        let boost = largest.leading_zeros() - 1;
        for term in all {
            let product = wide::product(*term << boost, mantissa);
            *term = ((product + (1 << 31)) >> 32) as i32;
            keep_rolled();
        }
        Self {
            terms,
            fraction_bits: ((shift + boost) as i32 + area_shift - 32).clamp(1, 62) as u32,
        }
    }

    #[inline(always)]
    fn terms(outline: &Outline, factor: i32, shift: u32) -> [[i32; 2]; 3] {
        let ([bx, by], [cx, cy], [x, y]) = (outline.to_right, outline.to_left, outline.offset());
        let [x, y, less_by, less_cx] = [HALF_PIXEL - x, HALF_PIXEL - y, -by, -cx];
        let here = |term: i32| (term * factor) >> shift;
        let step = |term: i32| (term * (factor << SUBPIXEL_BITS)) >> shift;
        [
            [here(x * cy + y * less_cx), here(x * less_by + y * bx)],
            [step(cy), step(less_by)],
            [step(less_cx), step(bx)],
        ]
    }

    /// The plane through three values that differ by less than 2³¹.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn plane(&self, values: [i32; 3]) -> Plane {
        let half = 1 << (self.fraction_bits - 1);
        self.assemble(values, |[to_b, to_c], [of_b, of_c]| {
            let sum = wide::product(to_b, of_b) + wide::product(to_c, of_c) + half;
            wide_shift(sum, self.fraction_bits)
        })
    }

    /// The rest are for coarse weights only. This is [`Self::plane`], rounded down.
    #[inline(always)]
    pub fn wide_plane(&self, values: [i32; 3]) -> Plane {
        // Six long products are too much code to repeat on a Cortex-M0+.
        if IS_ARMV6M {
            self.wide_plane_apart(values)
        } else {
            self.wide_plane_here(values)
        }
    }

    #[inline(never)]
    fn wide_plane_apart(&self, values: [i32; 3]) -> Plane {
        self.wide_plane_here(values)
    }

    #[inline(always)]
    fn wide_plane_here(&self, values: [i32; 3]) -> Plane {
        self.assemble(values, |[to_b, to_c], [of_b, of_c]| {
            ((wide::product(to_b, of_b) + wide::product(to_c, of_c)) >> SMALL_BITS) as i32
        })
    }

    /// The plane through three small values, with `SMALL_BITS` more fraction bits.
    #[inline(always)]
    pub fn small_plane(&self, values: [i32; 3]) -> Plane {
        let mut plane = self.assemble(values, narrow_sum);
        plane.origin = (plane.origin.wrapping_sub(values[0])).wrapping_add(values[0] << SMALL_BITS);
        plane
    }

    /// Depth's plane in 32-bit products: within half a step of 16-bit depth, and 1/4 pixel.
    #[inline(always)]
    pub fn short_plane(&self, values: [i32; 3]) -> Plane {
        const DROPPED: u32 = 14;
        const REST: u32 = SMALL_BITS - DROPPED;
        self.assemble(values, |[to_b, to_c], [of_b, of_c]| {
            narrow_sum(
                [to_b >> DROPPED, to_c >> DROPPED],
                [of_b >> REST, of_c >> REST],
            )
        })
    }

    /// A texture coordinate's plane in 32-bit products, which may be out by whole repeats.
    #[inline(always)]
    pub fn repeating_plane(&self, values: [i32; 3]) -> Plane {
        const SPARE: u32 = 32 - UV_BITS;
        const DROPPED: u32 = SMALL_BITS - SPARE;
        self.assemble(values, |[to_b, to_c], weights| {
            narrow_sum([to_b >> DROPPED, to_c >> DROPPED], weights) >> SPARE
        })
    }

    #[inline(always)]
    fn assemble(&self, [a, b, c]: [i32; 3], weigh: impl Fn([i32; 2], [i32; 2]) -> i32) -> Plane {
        let (rises, [here, across, down]) = ([b.wrapping_sub(a), c.wrapping_sub(a)], self.terms);
        Plane {
            origin: a.wrapping_add(weigh(rises, here)),
            dx: weigh(rises, across),
            dy: weigh(rises, down),
        }
    }
}

#[inline(always)]
fn narrow_sum([to_b, to_c]: [i32; 2], [of_b, of_c]: [i32; 2]) -> i32 {
    (to_b.wrapping_mul(of_b)).wrapping_add(to_c.wrapping_mul(of_c))
}

/// The low word of a shift, for which a Cortex-M0+ would otherwise make a call.
#[inline(always)]
fn wide_shift(value: i64, bits: u32) -> i32 {
    let (high, low) = ((value >> 32) as i32, value as u32);
    match bits {
        _ if !IS_ARMV6M => (value >> (bits % 64)) as i32,
        1..32 => (high << (32 - bits)) | (low >> bits) as i32,
        _ => high >> (bits % 32),
    }
}
