//! A triangle's set-up: the same for every surface and canvas.
//!
//! The steps are functions of their own, and each reads the vertices again. Joined, they would
//! need three times a board's registers, and spend more on the stack than the calls cost.

use super::bend::{BOOST, Bend};
use super::coverage::{self, LargeEdge, Outline, SMALL_EXTENT, SPAN_ROWS, SmallEdge, Span};
use super::plane::Weights;
use super::vertex::{DEPTH, LIGHT, SMALL_BITS, UV, Vertex, Zone};
use super::{Fill, Style, Triangle, Window, speck};
use crate::lanes::{One, hidden, keep_rolled, three};

/// Takes triangles to one kernel, in one band.
pub struct Setup<'a> {
    pub window: Window,
    pub style: Style,
    pub triangle: &'a mut Triangle,
    pub fill: &'a mut dyn Fill,
}

impl Setup<'_> {
    /// The vertices may be in any order. None may need clipping.
    #[inline(always)]
    pub fn draw<'v>(&mut self, mut a: &'v Vertex, mut b: &'v Vertex, mut c: &'v Vertex) {
        if a.screen[1] > b.screen[1] {
            (a, b) = (b, a);
        }
        if b.screen[1] > c.screen[1] {
            (b, c) = (c, b);
            if a.screen[1] > b.screen[1] {
                (a, b) = (b, a);
            }
        }
        let outline = outline_of([a, b, c]);
        let (reach, height, area) = (outline.reach(), outline.to_bottom[1], outline.small_area());
        if height | (reach << 1) >= SMALL_EXTENT || area.unsigned_abs() < Weights::MIN_COARSE_AREA {
            self.draw_large(a, b, c);
        } else if speck::size(reach, height) < self.style.largest_speck
            && Zone::any([a.zone, b.zone, c.zone]) == 0
        {
            if area < 0 {
                (b, c) = (c, b);
            }
            if self.cover_speck(a, b, c) {
                self.draw_speck(a, b, c);
            }
        } else {
            match area < 0 {
                true => self.cover::<true>(a, b, c),
                false => self.cover::<false>(a, b, c),
            }
            self.draw_small(a, b, c);
        }
    }

    /// Whether it covers any pixel.
    #[inline(never)]
    fn cover_speck(&mut self, a: &Vertex, b: &Vertex, c: &Vertex) -> bool {
        let dots = bytemuck::cast_slice_mut(&mut self.triangle.spans).first_chunk_mut();
        let count = dots.map_or(0, |dots| speck::cover([a, b, c], &self.window, dots));
        self.triangle.count = count as u32;
        count > 0
    }

    #[inline(never)]
    fn draw_speck(&mut self, a: &Vertex, b: &Vertex, c: &Vertex) {
        let area = outline_of([a, b, c]).small_area() as u32;
        speck::weigh(
            [a, b, c],
            area,
            self.style.slots.end,
            &mut self.triangle.planes,
        );
        self.fill.fill_speck(self.triangle);
    }

    #[inline(never)]
    fn cover<const BENDS_LEFT: bool>(&mut self, a: &Vertex, b: &Vertex, c: &Vertex) {
        let (triangle, top) = (&mut *self.triangle, a.zone.row());
        triangle.count = (c.zone.row() - top) as u32;
        let spans = &mut triangle.spans[..triangle.count as usize % SPAN_ROWS];
        let rows = (top, (b.zone.row() - top) as usize);
        outline_of([a, b, c]).cover::<SmallEdge>(&self.window, rows, BENDS_LEFT, spans);
    }

    #[inline(never)]
    fn draw_small(&mut self, a: &Vertex, b: &Vertex, c: &Vertex) {
        let outline = outline_of([a, b, c]);
        let values = |slot: usize| [a.slots[slot], b.slots[slot], c.slots[slot]];
        let (triangle, style) = (&mut *self.triangle, &self.style);
        let is_plain = style.is_plainly_linear(values(DEPTH), &outline)
            && Zone::any([a.zone, b.zone, c.zone]) == 0;
        triangle.corrected = 0;
        let weights = Weights::coarse(&outline);
        let planes = &mut triangle.planes;
        planes[LIGHT] = weights.small_plane(values(LIGHT));
        planes[DEPTH] = match style.has_short_depth {
            true => weights.short_plane(values(DEPTH)),
            false => weights.wide_plane(values(DEPTH)),
        };
        let mut slot = LIGHT + 1;
        while slot < style.slots.end && slot < DEPTH {
            planes[slot] = weights.small_plane(values(slot));
            slot = hidden(slot + 1);
        }
        if style.slots.start < LIGHT {
            let uvs = [values(UV), values(UV + 1)];
            if style.may_repeat(uvs) {
                planes[UV] = weights.repeating_plane(uvs[0]);
                planes[UV + 1] = weights.repeating_plane(uvs[1]);
            } else {
                let mut slot = style.slots.start;
                while slot < LIGHT {
                    planes[slot] = weights.wide_plane(values(slot));
                    slot = hidden(slot + 1);
                }
            }
        }
        match is_plain {
            true => self.fill.fill(self.triangle),
            false => self.finish_small(a, b, c),
        }
    }

    /// For a small triangle that leaves the window's side, or whose perspective may show.
    #[inline(never)]
    fn finish_small(&mut self, a: &Vertex, b: &Vertex, c: &Vertex) {
        let (vertices, outline) = ([a, b, c], outline_of([a, b, c]));
        self.trim(&vertices);
        let corrected = self.style.slots_to_correct(&vertices);
        if corrected > 0 {
            self.find_planes(&vertices, &Weights::coarse(&outline), corrected, corrected);
        }
        self.paint(false);
    }

    #[inline(never)]
    fn draw_large(&mut self, a: &Vertex, b: &Vertex, c: &Vertex) {
        let (vertices, outline) = ([a, b, c], outline_of([a, b, c]));
        let area = coverage::area([a.screen, b.screen, c.screen]);
        let [mut top, middle, bottom] = three!(|i| vertices[i].zone.row());
        if area == 0 || top >= bottom {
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
        while top < bottom {
            let count = ((bottom - top) as usize).min(SPAN_ROWS - 1);
            self.triangle.count = count as u32;
            let (rows, spans) = (
                (top, (middle - top).max(0) as usize),
                &mut self.triangle.spans[..count],
            );
            outline.cover::<LargeEdge>(&self.window, rows, area < 0, spans);
            self.trim(&vertices);
            self.paint(true);
            top += count as i32;
        }
    }

    #[inline(never)]
    fn trim(&mut self, vertices: &[&Vertex; 3]) {
        if Zone::any(three!(|i| vertices[i].zone)) != 0 {
            let spans = &mut self.triangle.spans[..self.triangle.count as usize % SPAN_ROWS];
            coverage::trim(vertices[0].screen[0], &self.window, spans);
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
        let is_bent = corrected > 0 && style.may_bend(vertices);
        (triangle.corrected, triangle.is_bent) = (corrected as u32, is_bent.into());
        if corrected > 0 {
            q = match is_bent {
                true => triangle.bend.start(weights, style.q(vertices)),
                false => (triangle.perspective).start(weights, style.q(vertices), style),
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
        let (planes, first, corrected) = (triangle.planes, triangle.spans[0], triangle.corrected);
        for plane in triangle.planes.iter_mut().take(LIGHT) {
            (plane.dx, plane.dy) = (plane.dx >> BOOST, plane.dy >> BOOST);
            keep_rolled();
        }
        let count = triangle.spans().len();
        (triangle.count, triangle.corrected) = (1, 0);
        for row in 0..count {
            let span = if row == 0 { first } else { triangle.spans[row] };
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
                triangle.spans[0] = Span {
                    start,
                    end: start + 1,
                    x: 0,
                    y: 0,
                };
                fill.fill(triangle);
            }
        }
        (triangle.planes, triangle.corrected) = (planes, corrected);
    }
}

#[inline(always)]
fn outline_of([a, b, c]: [&Vertex; 3]) -> Outline {
    Outline::new([a.screen, b.screen, c.screen])
}
