//! One band of the HDR buffer, as acts draw into it.
//!
//! Nothing here is generic, so an act is compiled once for every depth width and output format.

use super::scenery::Scenery;
use crate::geometry::{self, Billboard, Line, Mesh, Painter, Scratch};
use crate::image::{Format, Xrgb8888};
use crate::light::Material;
use crate::math::Affine;
use crate::raster::{Canvas, Depth, Segment};

/// A [`Painter`] for any canvas.
pub(super) trait Paint {
    fn mesh(&mut self, mesh: &Mesh<'_>, material: &Material<'_>, transform: &Affine);
    fn line(&mut self, line: &Line);
    fn segment(&mut self, segment: &Segment);
    fn billboard(&mut self, billboard: &Billboard, material: &Material<'_>);
}

impl<F: Format, D: Depth> Paint for Painter<'_, '_, F, D> {
    fn mesh(&mut self, mesh: &Mesh<'_>, material: &Material<'_>, transform: &Affine) {
        self.mesh(mesh, material, transform);
    }

    fn line(&mut self, line: &Line) {
        self.line(line);
    }

    fn segment(&mut self, segment: &Segment) {
        self.segment(segment);
    }

    fn billboard(&mut self, billboard: &Billboard, material: &Material<'_>) {
        self.billboard(billboard, material);
    }
}

pub(super) enum AnyCanvas<'a> {
    Board(Canvas<'a, Xrgb8888, u16>),
    #[cfg(feature = "desktop-preset")]
    Desktop(Canvas<'a, Xrgb8888, u32>),
}

/// Evaluates an expression with an [`AnyCanvas`]'s own canvas.
macro_rules! with_canvas {
    ($any:expr, |$canvas:ident| $body:expr) => {
        match &mut $any {
            $crate::stage::band::AnyCanvas::Board($canvas) => $body,
            #[cfg(feature = "desktop-preset")]
            $crate::stage::band::AnyCanvas::Desktop($canvas) => $body,
        }
    };
}

pub(super) use with_canvas;

pub(super) struct Band<'a> {
    pub scenery: &'a Scenery<'a>,
    pub canvas: AnyCanvas<'a>,
    pub scratch: &'a mut Scratch,
    /// At least [`Needs::spare`](super::acts::Needs::spare) words, holding anything. Every act
    /// gets the same ones.
    pub spare: &'a mut [u32],
    pub statistics: geometry::Statistics,
}

impl Band<'_> {
    /// Lends a painter that draws through the frame's view.
    pub fn paint(&mut self, draw: &mut dyn FnMut(&mut dyn Paint)) {
        self.statistics += with_canvas!(self.canvas, |canvas| {
            let mut painter = Painter::new(&self.scenery.view, canvas, self.scratch);
            draw(&mut painter);
            painter.statistics()
        });
    }
}
