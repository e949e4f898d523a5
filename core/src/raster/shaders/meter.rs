//! Adds up what triangles would cost a Cortex-M0+, so that the packer can fit a model to a board.

use crate::raster::{Fill, Needs, Triangle};

/// Stands before a kernel and counts for it.
pub struct Meter<'a> {
    pub kernel: &'a mut dyn Fill,
    pub cycles: &'a mut u32,
}

impl Meter<'_> {
    /// Kernels differ in how many slots they read. The figures were fitted to an emulated RP2040.
    fn count(&mut self, triangle: &Triangle, is_small: bool) {
        let slots = self.kernel.needs().slots.len() as u32;
        let per_pixel = match slots {
            ..=3 => 40,
            4 => 100,
            5 => 80,
            6 => 150,
            7..=9 => 480,
            _ => 1900,
        };
        let (set_up, per_row) = match (is_small, triangle.corrected > 0) {
            (true, false) => (850 + 100 * slots, 45 + 15 * slots),
            (false, false) => (3500 + 450 * slots, 150 + 30 * slots),
            (_, true) => (4000 + 700 * slots, 600 + 120 * slots),
        };
        let rows = triangle.coverage.extents().len() as u32;
        let cycles = set_up + rows * per_row + triangle.pixels() * per_pixel;
        *self.cycles = self.cycles.saturating_add(cycles);
    }
}

impl Fill for Meter<'_> {
    fn needs(&self) -> Needs {
        self.kernel.needs()
    }

    fn fill(&mut self, triangle: &Triangle) {
        self.count(triangle, true);
        self.kernel.fill(triangle);
    }

    fn fill_tiny(&mut self, triangle: &Triangle) {
        self.count(triangle, true);
        self.kernel.fill_tiny(triangle);
    }

    fn fill_large(&mut self, triangle: &Triangle) {
        self.count(triangle, false);
        self.kernel.fill_large(triangle);
    }
}
