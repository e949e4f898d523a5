//! Pixels that wait to be shaded. It takes 19 KiB with SIMD, and about 1 KiB without.

use bytemuck::Zeroable;

use crate::lanes::{Lanes, MOST};
use crate::raster::vertex::{DEPTH, UV};

pub const PIXELS: usize = 16 * MOST;
pub const RUNS: usize = 4 * MOST;

/// A number for each pixel, with room for a whole vector after any of them.
#[derive(Clone, Copy, Zeroable)]
#[cfg_attr(feature = "simd", repr(align(64)))]
pub struct Column(pub [u32; PIXELS + MOST]);

impl Column {
    #[inline(always)]
    pub fn get<L: Lanes>(&self, zero: L, at: usize) -> L {
        zero.load_u32(&self.0[at % PIXELS..])
    }

    #[inline(always)]
    pub fn set<L: Lanes>(&mut self, at: usize, values: L) {
        values.store_u32(&mut self.0[at % PIXELS..]);
    }
}

/// A vector of the band's pixels, some of which are in the batch.
#[derive(Clone, Copy, Zeroable)]
pub struct Run {
    pub index: u32,
    /// A bit for each of those.
    pub lanes: u32,
}

#[derive(Zeroable)]
pub struct Batch {
    /// Each pixel's place in its triangle, with the row in the high half; then its mip level,
    /// and last its colour.
    pub own: Column,
    pub nearness: Column,
    /// From [`UV`] on.
    pub slots: [Column; DEPTH - UV],
    /// The two rows of texels that each pixel blends: where they start, and the two from there.
    /// Until then, the first hold the perspective's divisor and its inverse.
    pub rows: [Column; 2],
    pub pairs: [[[u32; 2]; PIXELS]; 2],
    /// From the left texels to the right ones, which is 1 except at the texture's edge.
    pub steps: Column,
    pub runs: [Run; RUNS],
    pub pixels: usize,
    pub run_count: usize,
}

/// Whether another run might not fit.
#[inline(always)]
pub fn is_full(pixels: usize, runs: usize) -> bool {
    pixels > PIXELS - MOST || runs >= RUNS
}
