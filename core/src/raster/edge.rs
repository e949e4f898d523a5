//! Where a triangle's edge crosses each row.
//!
//! Edges are stepped by a rounded slope, yet the result is exact. An edge `dy` subpixels tall
//! crosses a row's centre at a multiple of 1/(16 dy) pixel. Slopes are rounded down, and finely
//! enough that the sum of their errors stays below that step, so rounding up to the next pixel
//! centre gives what exact arithmetic would.

use super::vertex::SUBPIXEL_BITS;
use crate::math::reciprocal::INVERSES;
use crate::math::wide::IS_ARMV6M;

/// Edges narrower and shorter than this many subpixels need only 32-bit arithmetic.
pub const SMALL_EXTENT: i32 = 1000;

pub trait Edge: Copy {
    /// The edge that starts `x` subpixels from the centre of column -1 and goes `way`, so many
    /// subpixels `down`.
    fn new(x: i32, way: [i32; 2], down: i32) -> Self;
    /// The first column whose centre is not left of the edge. Then steps down a row.
    fn next_column(&mut self) -> i32;
}

/// In subpixels with 20 fraction bits.
#[derive(Clone, Copy)]
pub struct SmallEdge {
    x: i32,
    slope: i32,
}

impl SmallEdge {
    /// At most 3 below the truth for short edges, and 1 below for tall ones.
    #[inline(always)]
    fn slope(dx: i32, dy: i32, has_divide: bool) -> i32 {
        match INVERSES.get(dy as usize) {
            Some(inverse) if !has_divide => {
                dx * (inverse >> 10) + ((dx * (inverse & 0x3ff)) >> 10) - 1
            }
            _ => (dx << 20) / dy.max(1) + (dx >> 31),
        }
    }
}

impl Edge for SmallEdge {
    #[inline(always)]
    fn new(x: i32, [dx, dy]: [i32; 2], down: i32) -> Self {
        let slope = Self::slope(dx, dy, !IS_ARMV6M);
        Self {
            x: ((x << 20) - 1).wrapping_add(slope.wrapping_mul(down)),
            slope,
        }
    }

    #[inline(always)]
    fn next_column(&mut self) -> i32 {
        let column = self.x >> (20 + SUBPIXEL_BITS);
        self.x = self.x.wrapping_add(self.slope << SUBPIXEL_BITS);
        column
    }
}

/// In pixels with 40 fraction bits.
#[derive(Clone, Copy)]
pub struct LargeEdge {
    x: i64,
    slope: i64,
}

impl Edge for LargeEdge {
    #[cfg_attr(target_os = "none", inline(never))]
    fn new(x: i32, [dx, dy]: [i32; 2], down: i32) -> Self {
        // Dividing is slow, and needless for an edge that ends above the row.
        let dx = if down < dy { dx } else { 0 };
        let steepness = ((u64::from(dx.unsigned_abs()) << 40) / dy.max(1) as u64) as i64;
        let slope = if dx < 0 { !steepness } else { steepness };
        let start = i64::from(x) << (40 - SUBPIXEL_BITS);
        Self {
            x: start + (slope.wrapping_mul(down.into()) >> SUBPIXEL_BITS) - 1,
            slope,
        }
    }

    #[inline(always)]
    fn next_column(&mut self) -> i32 {
        let column = (self.x >> 40) as i32;
        self.x = self.x.wrapping_add(self.slope);
        column
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_small_slope_errs_downward_by_less_than_its_edge_can_show() {
        for dy in 1..SMALL_EXTENT {
            for (dx, has_divide) in
                (1 - SMALL_EXTENT..SMALL_EXTENT).flat_map(|dx| [(dx, false), (dx, true)])
            {
                let slope = i64::from(SmallEdge::slope(dx, dy, has_divide));
                let error_times_dy = (i64::from(dx) << 20) - slope * i64::from(dy);
                // Over dy / 16 rows, plus 1 for the first row's rounding, against 2¹⁶ / dy.
                let drift = (error_times_dy + 16) * i64::from(dy);
                assert!(error_times_dy >= 0 && drift <= 1 << 20, "{dx}/{dy}");
            }
        }
    }
}
