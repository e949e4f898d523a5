//! A triangle's set-up: the same for every surface and canvas.

use bytemuck::{Pod, Zeroable};

use super::coverage::{self, LargeEdge, Outline, SMALL_EXTENT, SPAN_ROWS, SmallEdge, Span};
use super::perspective::Perspective;
use super::plane::{Plane, Weights};
use super::style::Style;
use super::vertex::{DEPTH, DEPTH_FLOOR, LIGHT, SLOTS, SMALL_BITS, UV, Vertex, Zone};
use super::{Fill, Window};
use crate::lanes::{keep_rolled, three};

/// What kernels read. It is large, so it is kept and refilled.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Triangle {
    span_count: u32,
    /// Slots before this one are perspective-correct: 0, `LIGHT` or `DEPTH`.
    pub(super) corrected: u32,
    pub(super) planes: [Plane; SLOTS],
    pub(super) perspective: Perspective,
    spans: [Span; SPAN_ROWS],
}

impl Triangle {
    #[inline(always)]
    pub(super) fn spans(&self) -> &[Span] {
        &self.spans[..self.span_count as usize % SPAN_ROWS]
    }

    /// How many pixels its spans hold.
    pub(super) fn pixels(&self) -> u32 {
        let lengths = self
            .spans()
            .iter()
            .map(|it| it.end.saturating_sub(it.start));
        lengths.inspect(|_| keep_rolled()).sum()
    }

    /// The first `channels` of its light, if they are the same all over it.
    #[inline(always)]
    pub(super) fn even_light(&self, channels: usize) -> Option<[i32; 3]> {
        let planes = three!(|i| self.planes[LIGHT + i % channels.max(1)]);
        let is_even =
            planes.iter().all(|plane| plane.dx | plane.dy == 0) && self.corrected as usize != DEPTH;
        is_even.then_some(three!(|i| planes[i].origin >> SMALL_BITS))
    }

    /// The vertices may be in any order. None may need clipping.
    #[inline(always)]
    pub fn draw(
        &mut self,
        [mut a, mut b, mut c]: [&Vertex; 3],
        window: &Window,
        style: &Style,
        fill: &mut dyn Fill,
    ) {
        if a.screen[1] > b.screen[1] {
            (a, b) = (b, a);
        }
        if b.screen[1] > c.screen[1] {
            (b, c) = (c, b);
            if a.screen[1] > b.screen[1] {
                (a, b) = (b, a);
            }
        }
        let outline = Outline::new([a.screen, b.screen, c.screen]);
        let ([bx, by], [cx, cy]) = (outline.to_middle, outline.to_bottom);
        let area = bx.wrapping_mul(cy).wrapping_sub(cx.wrapping_mul(by));
        // Within 1 of the greater magnitude, or above it.
        let reach = (bx ^ (bx >> 31)) | (cx ^ (cx >> 31));
        if cy | (reach << 1) >= SMALL_EXTENT || area.unsigned_abs() < Weights::MIN_COARSE_AREA {
            return self.draw_large(&[a, b, c], window, style, fill);
        }

        let (top, zones) = (a.zone.row(), [a.zone, b.zone, c.zone]);
        self.span_count = (c.zone.row() - top) as u32;
        let spans = &mut self.spans[..self.span_count as usize % SPAN_ROWS];
        let rows = (top, (b.zone.row() - top) as usize);
        outline.cover::<SmallEdge>(window, rows, area < 0, spans);
        if Zone::any(zones) != 0 {
            Outline::trim(outline.top[0], window, spans);
        }

        let (weights, values) = (Weights::coarse(&outline, area), |slot: usize| {
            [a.slots[slot], b.slots[slot], c.slots[slot]]
        });
        self.planes[DEPTH] = match style.has_short_depth {
            true => weights.short_plane(values(DEPTH)),
            false => weights.wide_plane(values(DEPTH)),
        };
        let corrected = match style.is_plainly_linear(values(DEPTH), cy | reach) {
            true => 0,
            false => style.slots_to_correct(&[a, b, c]),
        };
        if corrected > 0 {
            // A copy, so that the weights need an address only here.
            self.set_up(&[a, b, c], &{ weights }, style, corrected);
        } else {
            self.corrected = 0;
            for slot in LIGHT..style.small_end() {
                self.planes[slot] = weights.small_plane(values(slot));
                keep_rolled();
            }
            if style.slots.start < LIGHT {
                let uvs = [values(UV), values(UV + 1)];
                if style.may_repeat(uvs) {
                    self.planes[UV] = weights.repeating_plane(uvs[0]);
                    self.planes[UV + 1] = weights.repeating_plane(uvs[1]);
                } else {
                    for slot in style.slots.start..LIGHT {
                        self.planes[slot] = weights.wide_plane(values(slot));
                        keep_rolled();
                    }
                }
            }
        }
        fill.fill(self);
    }

    #[inline(never)]
    fn draw_large(
        &mut self,
        vertices: &[&Vertex; 3],
        window: &Window,
        style: &Style,
        fill: &mut dyn Fill,
    ) {
        let (outline, zones) = (outline_of(vertices), three!(|i| vertices[i].zone));
        let area = coverage::area(three!(|i| vertices[i].screen));
        let [mut top, middle, bottom] = three!(|i| zones[i].row());
        if area == 0 || top >= bottom {
            return;
        }
        let (weights, corrected) = (
            Weights::fine(&outline, area),
            style.slots_to_correct(vertices),
        );
        self.set_up(vertices, &weights, style, corrected);
        self.planes[DEPTH] = weights.plane(three!(|i| vertices[i].slots[DEPTH]));
        while top < bottom {
            let count = ((bottom - top) as usize).min(SPAN_ROWS - 1);
            self.span_count = count as u32;
            let (rows, spans) = (
                (top, (middle - top).max(0) as usize),
                &mut self.spans[..count],
            );
            outline.cover::<LargeEdge>(window, rows, area < 0, spans);
            if Zone::any(zones) != 0 {
                Outline::trim(outline.top[0], window, spans);
            }
            fill.fill_large(self);
            top += count as i32;
        }
    }

    /// Finds the planes of all that the kernel reads but depth.
    #[inline(never)]
    fn set_up(
        &mut self,
        vertices: &[&Vertex; 3],
        weights: &Weights,
        style: &Style,
        corrected: usize,
    ) {
        self.corrected = corrected as u32;
        let mut q = [0; 3];
        if corrected > 0 {
            let nearness = three!(|i| vertices[i].slots[DEPTH].wrapping_sub(DEPTH_FLOOR));
            q = self.perspective.start(weights, style.q(nearness), style);
        }
        for slot in style.slots.start..style.small_end() {
            let widen = if slot < LIGHT { 0 } else { SMALL_BITS };
            let mut values = three!(|i| vertices[i].slots[slot] << widen);
            if slot < corrected {
                values = self.perspective.times_q(slot, values, q);
            }
            self.planes[slot] = weights.plane(values);
            keep_rolled();
        }
    }
}

#[inline(always)]
fn outline_of(vertices: &[&Vertex; 3]) -> Outline {
    Outline::new(three!(|i| vertices[i].screen))
}
