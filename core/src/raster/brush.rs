//! A kernel: one shader on one canvas, and the choice of a pixel loop for each triangle.

use super::bend::BOOST;
use super::packed::Packed;
use super::pixels::Pixels;
use super::plane::Plane;
use super::vertex::UV;
use super::{Canvas, Depth, Needs, Shader, Triangle};
use crate::image::Format;
use crate::lanes::{Kernel, Lanes, MOST, One, Simd};

/// Where set-up ends and a kernel begins.
pub trait Fill {
    fn needs(&self) -> Needs;
    /// Paints the spans of a triangle that is set up.
    fn fill(&mut self, triangle: &Triangle);
    /// The same, for one with no corrected slot.
    fn fill_linear(&mut self, triangle: &Triangle) {
        self.fill(triangle);
    }
    /// The same, for one that is linear and [small enough to pack](super::packed).
    fn fill_tiny(&mut self, triangle: &Triangle) {
        self.fill(triangle);
    }
    /// The same, for some rows of a large one.
    fn fill_large(&mut self, triangle: &Triangle) {
        self.fill(triangle);
    }
}

/// A shader at work on a canvas.
pub struct Brush<'b, F: Format, D, S> {
    color: &'b mut [F::Word],
    depth: &'b mut [D],
    simd: Simd,
    pub shader: S,
}

impl<'b, F: Format, D: Depth, S: Shader> Brush<'b, F, D, S> {
    pub fn new(canvas: &'b mut Canvas<'_, F, D>, shader: S) -> Self {
        // Spare lanes are read and written back unchanged, so they must be inside the band.
        let is_roomy = canvas.depth.len() >= usize::from(canvas.color.frame_size().width()) + MOST;
        Self {
            color: canvas.color.pixels_mut(),
            depth: canvas.depth,
            simd: if is_roomy { canvas.simd } else { Simd::SCALAR },
            shader,
        }
    }

    /// Another shader on the same canvas.
    #[inline(always)]
    pub fn with<T>(&mut self, shader: T) -> Brush<'_, F, D, T> {
        Brush {
            color: self.color,
            depth: self.depth,
            simd: self.simd,
            shader,
        }
    }

    const PACKS: bool = S::PACKS && D::DROPPED_BITS > 0;

    #[inline(never)]
    fn fill_in_perspective(&mut self, triangle: &Triangle) {
        if const { cfg!(not(target_os = "none")) }
            && (triangle.corrected == 0 || triangle.is_bent())
        {
            self.simd.run(Stroke::<_, BENT>(self, triangle));
        } else {
            self.simd.run(Stroke::<_, IN_PIECES>(self, triangle));
        }
    }

    #[inline(always)]
    fn pixels(&mut self) -> Option<Pixels<'_, F, D, S>> {
        Some(Pixels {
            depth: self.depth.get_mut(..self.color.len())?,
            color: self.color,
            shader: &self.shader,
        })
    }
}

impl<F: Format, D: Depth, S: Shader> Fill for Brush<'_, F, D, S> {
    fn needs(&self) -> Needs {
        Needs {
            slots: S::SLOTS,
            has_mips: self.shader.has_mips(),
            repeats: S::REPEATS,
            packs: Self::PACKS && self.shader.can_pack(),
            has_short_depth: D::DROPPED_BITS > 0,
            divides: false,
        }
    }

    fn fill(&mut self, triangle: &Triangle) {
        match triangle.corrected {
            0 => self.fill_linear(triangle),
            _ => self.fill_in_perspective(triangle),
        }
    }

    #[inline(never)]
    fn fill_linear(&mut self, triangle: &Triangle) {
        if const { S::HAS_LINEAR_LOOP } {
            self.simd.run(Stroke::<_, LINEAR>(self, triangle));
        } else {
            self.fill_in_perspective(triangle);
        }
    }

    fn fill_tiny(&mut self, triangle: &Triangle) {
        if const { Self::PACKS } {
            // A desktop comes here only to show a board's pixels, which is not worth more copies.
            Stroke::<_, PACKED>(self, triangle).run(One(0));
        }
    }
}

// The ways to step across a span.
const LINEAR: u8 = 0;
const BENT: u8 = 1;
const IN_PIECES: u8 = 2;
const PACKED: u8 = 3;

struct Stroke<'a, B, const WAY: u8>(&'a mut B, &'a Triangle);

impl<F: Format, D: Depth, S: Shader, const WAY: u8> Kernel for Stroke<'_, Brush<'_, F, D, S>, WAY> {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Self(brush, triangle) = self;
        let Some(mut pixels) = brush.pixels() else {
            return;
        };
        let (shader, mut detail) = (pixels.shader, pixels.shader.detail());
        if shader.has_mips() && (WAY != IN_PIECES || triangle.corrected == 0) {
            let boost = if WAY == BENT && triangle.corrected > 0 {
                BOOST
            } else {
                0
            };
            let fastest = |plane: &Plane| {
                (plane.dx >> boost)
                    .unsigned_abs()
                    .max((plane.dy >> boost).unsigned_abs())
            };
            let planes = &triangle.planes;
            shader.refine(
                &mut detail,
                [fastest(&planes[UV]), fastest(&planes[UV + 1])],
            );
        }
        if const { WAY == LINEAR } {
            pixels.paint_spans(zero, triangle, &detail);
        } else if const { WAY == PACKED } {
            let (Pixels { color, depth, .. }, shader) = (pixels, &Packed(shader));
            Pixels::<F, D, _> {
                color,
                depth,
                shader,
            }
            .paint_spans(zero, triangle, &detail);
        } else if const { WAY == BENT } {
            pixels.paint_bent(zero, triangle, &detail);
        } else {
            let perspective = &triangle.perspective;
            if shader.has_mips()
                && triangle.corrected > 0
                && let Some([x, y]) = perspective.middle()
            {
                let divider = perspective.divider(x, y);
                shader.refine(
                    &mut detail,
                    perspective.footprint(&triangle.planes, x, y, divider),
                );
            }
            for span in triangle.spans() {
                if span.start < span.end {
                    pixels.paint_pieces(zero, triangle, span, &mut detail);
                }
            }
        }
    }
}
