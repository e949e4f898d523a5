//! A triangle's set-up: the same for every surface and canvas.
//!
//! Each step reads the vertices again. To keep what it read before would take three times a board's
//! registers, and the stack costs more.

mod careful;

use super::coverage::Outline;
use super::edge::SmallEdge;
use super::plane::Weights;
use super::vertex::{DEPTH, LIGHT, UV, Vertex, Zone};
use super::{Fill, Style, Triangle, Window};
use crate::lanes::{afresh, hidden, keep_rolled};

/// Takes triangles to one kernel, in one band.
pub struct Setup<'a> {
    pub window: Window,
    pub style: Style,
    triangle: &'a mut Triangle,
    fill: &'a mut dyn Fill,
}

impl<'a> Setup<'a> {
    pub fn new(
        window: Window,
        style: Style,
        triangle: &'a mut Triangle,
        fill: &'a mut dyn Fill,
    ) -> Self {
        (triangle.coverage.width, triangle.coverage.top) = (window.width as u32, window.top);
        triangle.weights = Weights::COARSE;
        Self {
            window,
            style,
            triangle,
            fill,
        }
    }

    /// The vertices run clockwise. None may need clipping.
    #[inline(never)]
    pub fn draw<'v>(&mut self, mut a: &'v Vertex, mut b: &'v Vertex, mut c: &'v Vertex) {
        if b.screen[1] < a.screen[1] && b.screen[1] <= c.screen[1] {
            (a, b, c) = (b, c, a);
        } else if c.screen[1] < a.screen[1] {
            (a, b, c) = (c, a, b);
        }
        let outline = outline_of([a, b, c]);
        let is_small = outline.is_plainly_small() || {
            core::hint::cold_path();
            outline_of([a, b, c].map(afresh)).is_small()
        };
        if !is_small || outline.small_area() < Weights::MIN_COARSE_AREA {
            return self.draw_large(a, b, c);
        }
        let (triangle, top) = (&mut *self.triangle, a.zone.row());
        triangle.extent = outline.extent();
        let beyond = hidden(Zone::any([a.zone, b.zone, c.zone]).into());
        let above = [b.zone.row() - top, c.zone.row() - top];
        triangle.coverage.find::<SmallEdge>([a, b, c], top, above);
        if beyond != 0 {
            self.trim(a);
        }
        if !self.triangle.coverage.is_plainly_empty() {
            self.draw_small(afresh(a), afresh(b), afresh(c));
        }
    }

    #[inline(always)]
    fn draw_small(&mut self, a: &Vertex, b: &Vertex, c: &Vertex) {
        let (triangle, style) = (&mut *self.triangle, &self.style);
        triangle.weights.set(&outline_of([a, b, c]));
        triangle.corrected = 0;
        keep_rolled();
        let (planes, weights) = (&mut triangle.planes, &triangle.weights);
        let values = |slot: usize| [a.slots[slot], b.slots[slot], c.slots[slot]];
        planes[LIGHT] = weights.small_plane(values(LIGHT));
        keep_rolled();
        let depths = values(DEPTH);
        planes[DEPTH] = match style.has_short_depth {
            true => weights.short_plane(depths),
            false => weights.wide_plane(depths),
        };
        if style.has_more_slots {
            keep_rolled();
            let mut slot = LIGHT + 1;
            while slot < style.slots.end && slot < DEPTH {
                planes[slot] = weights.small_plane(values(slot));
                slot = hidden(slot + 1);
                keep_rolled();
            }
            if style.slots.start < LIGHT {
                return self.draw_textured(a, b, c);
            }
        }
        match style.is_level(depths, 0) {
            true => self.fill.fill_linear(self.triangle),
            false => self.finish_small(a, b, c),
        }
    }

    #[inline(always)]
    fn draw_textured(&mut self, a: &Vertex, b: &Vertex, c: &Vertex) {
        let (
            Triangle {
                planes,
                weights,
                extent,
                ..
            },
            style,
        ) = (&mut *self.triangle, &self.style);
        let values = |slot: usize| [a, b, c].map(|it| it.slots[slot]);
        if style.may_repeat([values(UV), values(UV + 1)]) {
            planes[UV] = weights.repeating_plane(values(UV));
            keep_rolled();
            planes[UV + 1] = weights.repeating_plane(values(UV + 1));
        } else if style.divides {
            return self.finish_small(a, b, c);
        } else {
            let mut slot = style.slots.start;
            while slot < LIGHT {
                planes[slot] = weights.wide_plane(values(slot));
                slot = hidden(slot + 1);
                keep_rolled();
            }
        }
        match style.is_level([a, b, c].map(|it| it.slots[DEPTH]), *extent) {
            true => self.paint_linear(),
            false => self.finish_small(a, b, c),
        }
    }

    #[inline(always)]
    fn paint_linear(&mut self) {
        match self.triangle.extent < self.style.packed_extent {
            true => self.fill.fill_tiny(self.triangle),
            false => self.fill.fill_linear(self.triangle),
        }
    }

    #[cold]
    #[inline(never)]
    fn trim(&mut self, top: &Vertex) {
        self.triangle.coverage.trim(top.screen[0]);
    }
}

#[inline(always)]
fn outline_of([a, b, c]: [&Vertex; 3]) -> Outline {
    Outline::new([a.screen, b.screen, c.screen])
}
