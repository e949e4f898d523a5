//! Set-up for the triangles that are large, or whose perspective shows.

use super::{Setup, outline_of};
use crate::lanes::{One, keep_rolled, three};
use crate::raster::bend::{BOOST, Bend};
use crate::raster::coverage::{self, SPAN_ROWS};
use crate::raster::edge::LargeEdge;
use crate::raster::plane::Weights;
use crate::raster::vertex::{DEPTH, LIGHT, SMALL_BITS, Vertex, Zone};

impl Setup<'_> {
    /// For a small triangle with linear planes, whose perspective may show.
    #[inline(never)]
    pub(super) fn finish_small(&mut self, a: &Vertex, b: &Vertex, c: &Vertex) {
        let corrected = self.style.slots_to_correct(&[a, b, c]);
        if corrected == 0 {
            return self.paint_linear();
        }
        let weights = self.triangle.weights;
        self.find_planes(&[a, b, c], &weights, corrected, corrected);
        self.paint(false);
    }

    #[inline(never)]
    pub(super) fn draw_large(&mut self, a: &Vertex, b: &Vertex, c: &Vertex) {
        let (vertices, outline) = ([a, b, c], outline_of([a, b, c]));
        let area = coverage::area([a.screen, b.screen, c.screen]);
        let [mut top, right, left] = three!(|i| vertices[i].zone.row());
        if area <= 0 || top >= right.max(left) {
            return;
        }
        let weights = Weights::fine(&outline, area);
        self.find_planes(
            &vertices,
            &weights,
            self.style.slots_to_correct(&vertices),
            DEPTH,
        );
        self.triangle.planes[DEPTH] = weights.plane(three!(|i| vertices[i].slots[DEPTH]));
        let most = SPAN_ROWS as i32 - 1;
        while top < right.max(left) {
            let above = [right, left].map(|row| (row - top).clamp(0, most));
            (self.triangle.coverage).find::<LargeEdge>([a, b, c], top, above);
            if Zone::any([a.zone, b.zone, c.zone]) != 0 {
                self.trim(a);
            }
            self.paint(true);
            top += most;
        }
    }

    /// Finds the planes that the kernel reads, up to slot `end`.
    #[inline(never)]
    fn find_planes(
        &mut self,
        vertices: &[&Vertex; 3],
        weights: &Weights,
        corrected: usize,
        end: usize,
    ) {
        let (triangle, style, mut q) = (&mut *self.triangle, &self.style, [0; 3]);
        let unrounded = style
            .is_unrounded
            .then(|| Weights::unrounded(vertices))
            .flatten();
        let weights = unrounded.as_ref().unwrap_or(weights);
        let is_bent = corrected > 0 && style.may_bend(vertices);
        (triangle.corrected, triangle.is_bent) = (corrected as u32, is_bent.into());
        if corrected > 0 {
            q = match is_bent {
                true => triangle.bend.start(weights, style.q(vertices)),
                false => (triangle.perspective).start(weights, vertices, style),
            };
        }
        for slot in style.slots.start..style.slots.end.min(end).min(DEPTH) {
            let widen = if slot < LIGHT { 0 } else { SMALL_BITS };
            let values = three!(|i| vertices[i].slots[slot] << widen);
            triangle.planes[slot] = weights.plane(match slot < corrected {
                true if is_bent => triangle.bend.numerators(slot, values, q),
                true => triangle.perspective.times_q(slot, values, q),
                false => values,
            });
            keep_rolled();
        }
    }

    #[inline(always)]
    fn paint(&mut self, is_large: bool) {
        if cfg!(target_os = "none") && self.triangle.corrected > 0 && self.triangle.is_bent != 0 {
            self.paint_singly();
        } else if is_large {
            self.fill.fill_large(self.triangle);
        } else {
            self.fill.fill(self.triangle);
        }
    }

    /// Gives each pixel of a bent triangle to the kernel as a linear one. That is slow, but spares
    /// a board another copy of every kernel for a precision that it seldom asks for.
    #[cold]
    #[inline(never)]
    fn paint_singly(&mut self) {
        let Self {
            triangle,
            style,
            fill,
            ..
        } = self;
        let (planes, coverage, corrected) =
            (triangle.planes, triangle.coverage, triangle.corrected);
        for plane in triangle.planes.iter_mut().take(LIGHT) {
            (plane.dx, plane.dy) = (plane.dx >> BOOST, plane.dy >> BOOST);
            keep_rolled();
        }
        (
            triangle.coverage.count,
            triangle.coverage.y,
            triangle.corrected,
        ) = (1, 0, 0);
        for span in coverage.spans() {
            for (start, x) in (span.start..span.end).zip(span.x..) {
                let shortfall = Bend::shortfall(One(triangle.bend.slant.at(x, span.y)));
                for (slot, plane) in planes.iter().enumerate().skip(style.slots.start) {
                    let mut value = One(plane.at(x, span.y));
                    if slot < (corrected as usize).min(DEPTH) {
                        value = triangle.bend.value(slot, value, shortfall);
                    }
                    triangle.planes[slot].origin = value.0;
                    keep_rolled();
                }
                (triangle.coverage.corner, triangle.coverage.extents[0]) =
                    (start, [start, start + 1]);
                fill.fill(triangle);
            }
        }
        (triangle.planes, triangle.corrected) = (planes, corrected);
    }
}
