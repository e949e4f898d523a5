//! Adds up what triangles would cost a Cortex-M0+, so that the packer can fit a model to a board.

use core::ops::Range;

use crate::raster::vertex::Vertex;
use crate::raster::{Fill, Style, Triangle};

/// Stands before a kernel and counts for it.
pub struct Meter<'a> {
    pub kernel: &'a mut dyn Fill,
    pub cycles: &'a mut u32,
}

impl Meter<'_> {
    /// Kernels differ in how many slots they read. The figures were fitted to an emulated RP2040.
    fn count(&mut self, triangle: &Triangle, is_small: bool) {
        let slots = self.kernel.needs().0.len() as u32;
        let (per_row, per_pixel) = match slots {
            ..=3 => (75, 36),
            4 => (100, 95),
            5 => (260, 85),
            6 => (300, 135),
            7..=9 => (520, 480),
            _ => (700, 1700),
        };
        let set_up = if is_small {
            450 + 190 * slots
        } else {
            4000 + 900 * slots
        };
        let rows = triangle.spans().len() as u32;
        let cycles = set_up + rows * per_row + triangle.pixels() * per_pixel;
        *self.cycles = self.cycles.saturating_add(cycles);
    }
}

impl Fill for Meter<'_> {
    fn needs(&self) -> (Range<usize>, bool) {
        self.kernel.needs()
    }

    fn fill(&mut self, triangle: &Triangle) {
        self.count(triangle, false);
        self.kernel.fill(triangle);
    }

    fn fill_small(&mut self, triangle: &mut Triangle, vertices: &[&Vertex; 3], style: &Style) {
        self.count(triangle, true);
        self.kernel.fill_small(triangle, vertices, style);
    }
}
