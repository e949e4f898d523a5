//! Lines in the world, to segments on the screen.

use super::View;
use super::clip::clip_line;
use super::projector::Projector;
use crate::image::Color;
use crate::math::{Fx, Vec3};
use crate::raster::vertex::{DEPTH, FULL, SUBPIXEL_BITS};
use crate::raster::{Blend, Segment, Window};

/// A straight, unlit line of even width on the screen, tested against depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    /// In world space.
    pub ends: [Vec3; 2],
    /// In pixels, up to 256, measured along a row or a column. At 1 it has no gaps or doubles.
    pub width: Fx,
    /// Above 1 it glows.
    pub color: Color,
    /// Used unless `blend` is opaque.
    pub alpha: Fx,
    /// How it covers what is behind it. Alpha and additive lines have smooth edges.
    pub blend: Blend,
}

impl Line {
    /// What all bands share. `None` if none of it is in view.
    #[inline(never)]
    pub(crate) fn project(&self, view: &View) -> Option<Segment> {
        let window = Window {
            width: view.size.width().into(),
            top: 0,
            bottom: view.size.height().into(),
        };
        let (projector, ends) =
            Projector::around(view, self.ends.map(|end| view.to_view * end), &window);
        let ends = match ends.iter().any(|it| it.needs_clipping()) {
            true => clip_line(&projector, ends)?,
            false => ends,
        };
        let scaled = |it: Fx, most: i32, unit: i32| {
            let it = it.clamp(Fx::ZERO, Fx::ONE * most) * unit;
            it.round().to_num::<i32>()
        };
        let color = view.lighting.ratio.encode(self.color);
        Segment::new(
            ends.map(|end| (end.vertex.screen, end.vertex.slots[DEPTH])),
            scaled(self.width, 256, 1 << SUBPIXEL_BITS),
            (color, scaled(self.alpha, 1, FULL), self.blend),
        )
    }
}
