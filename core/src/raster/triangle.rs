//! A triangle's set-up: the same for every surface and canvas.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::coverage::{LargeEdge, SPAN_ROWS, SmallEdge, Span};
use super::perspective::Perspective;
use super::plane::{Plane, Weights};
use super::vertex::{DEPTH, DEPTH_FLOOR, FULL, LIGHT, SLOTS, SMALL_BITS, SUBPIXEL_BITS, Vertex};
use super::{Fill, Outline, Window};
use crate::lanes::three;
use crate::math::wide;

/// Across more subpixels than this, a texture coordinate's rounded step would drift visibly.
const LONGEST_LINEAR_EXTENT: i32 = 128 << SUBPIXEL_BITS;

/// What a surface needs of set-up.
#[derive(Clone)]
pub struct Style {
    /// Those that it reads, besides depth. They start at or before `LIGHT`.
    pub slots: Range<usize>,
    pub has_mips: bool,
    /// Otherwise depth is not 1/distance, and everything is linear on the screen.
    pub is_perspective: bool,
    /// Perspective may be ignored where that moves a texel by about `2^-tolerance_bits` pixel,
    /// or changes light by `2^(4 - tolerance_bits)` steps. At least 2.
    pub tolerance_bits: i32,
}

/// What kernels read. It is large, so it is kept and refilled.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Triangle {
    /// The row of the first span.
    pub(super) top: i32,
    span_count: u32,
    /// Slots before this one are perspective-correct: 0, `LIGHT` or `DEPTH`.
    pub(super) corrected: u32,
    pub(super) weights: Weights,
    pub(super) planes: [Plane; SLOTS],
    pub(super) perspective: Perspective,
    spans: [Span; SPAN_ROWS],
}

impl Triangle {
    #[inline(always)]
    pub(super) fn spans(&self) -> &[Span] {
        &self.spans[..(self.span_count as usize).min(SPAN_ROWS)]
    }

    /// How many pixels its spans hold.
    pub(super) fn pixels(&self) -> u32 {
        self.spans()
            .iter()
            .map(|&[left, right]| u32::from(right.saturating_sub(left)))
            .sum()
    }

    /// The first `channels` of its light, if they are the same all over it.
    pub(super) fn even_light(&self, channels: usize) -> Option<[i32; 3]> {
        let planes = three!(|i| self.planes[LIGHT + i % channels.max(1)]);
        let is_even =
            self.corrected as usize != DEPTH && planes.iter().all(|plane| plane.dx | plane.dy == 0);
        is_even.then(|| planes.map(|plane| plane.origin >> SMALL_BITS))
    }

    /// Whether it crossed any row of the window. The vertices may be in any order.
    #[inline(always)]
    pub fn draw(
        &mut self,
        [mut a, mut b, mut c]: [&Vertex; 3],
        window: &Window,
        style: &Style,
        fill: &mut dyn Fill,
    ) -> bool {
        if a.screen[1] > b.screen[1] {
            (a, b) = (b, a);
        }
        if b.screen[1] > c.screen[1] {
            (b, c) = (c, b);
            if a.screen[1] > b.screen[1] {
                (a, b) = (b, a);
            }
        }
        let outline = Outline([a.screen, b.screen, c.screen]);
        let rows = outline.rows(window);
        if rows.is_empty() {
            return false;
        }
        self.top = rows.start;
        let vertices = [a, b, c];
        match outline.small_area(window) {
            Some(area) if area.unsigned_abs() >= Weights::MIN_COARSE_AREA => {
                let count = (rows.end - rows.start) as usize % SPAN_ROWS;
                self.span_count = count as u32;
                self.weights = Weights::coarse(outline.0, area);
                outline.cover::<SmallEdge>(area < 0, rows.start, 0, &mut self.spans[..count]);
                fill.fill_small(self, &vertices, style);
            }
            _ => self.draw_large(&vertices, window, style, fill),
        }
        true
    }

    #[inline(never)]
    fn draw_large(
        &mut self,
        vertices: &[&Vertex; 3],
        window: &Window,
        style: &Style,
        fill: &mut dyn Fill,
    ) {
        let outline = outline_of(vertices);
        let (area, bottom) = (Outline::area(outline.0), outline.rows(window).end);
        if area == 0 {
            return;
        }
        self.weights = Weights::fine(outline.0, area);
        self.set_up(vertices, style);
        while self.top < bottom {
            let count = ((bottom - self.top) as usize).min(SPAN_ROWS);
            self.span_count = count as u32;
            outline.cover::<LargeEdge>(area < 0, self.top, window.width, &mut self.spans[..count]);
            fill.fill(self);
            self.top += count as i32;
        }
    }

    /// Finds the planes for [`Fill::fill`].
    #[inline(never)]
    pub(super) fn set_up(&mut self, vertices: &[&Vertex; 3], style: &Style) {
        let (weights, end) = (&self.weights, style.slots.end.min(DEPTH));
        let corrected = slots_to_correct(vertices, style.slots.clone(), style);
        self.corrected = corrected as u32;
        if corrected > 0 {
            let q = self
                .perspective
                .start(weights, nearness(vertices, style), style);
            for slot in style.slots.start..end.min(corrected) {
                self.planes[slot] = self.perspective.plane(weights, q, vertices, slot);
            }
        }
        for slot in (corrected.max(style.slots.start)..end).chain([DEPTH]) {
            self.planes[slot] = weights.of_slot(vertices, slot);
        }
    }
}

#[inline(always)]
fn outline_of(vertices: &[&Vertex; 3]) -> Outline {
    Outline(three!(|i| vertices[i].screen))
}

/// In proportion to 1/distance.
#[inline(always)]
fn nearness(vertices: &[&Vertex; 3], style: &Style) -> [i32; 3] {
    if style.is_perspective {
        three!(|i| vertices[i].slots[DEPTH].wrapping_sub(DEPTH_FLOOR))
    } else {
        [1; 3]
    }
}

/// A quick test that most small triangles pass, and that implies [`slots_to_correct`] is 0.
#[inline(always)]
pub(super) fn is_plainly_linear(vertices: &[&Vertex; 3], is_textured: bool, style: &Style) -> bool {
    let [a, b, c] = three!(|i| vertices[i].slots[DEPTH]);
    let spread = a.max(b).max(c).wrapping_sub(a.min(b).min(c));
    let allowed = a.min(b).min(c).wrapping_sub(DEPTH_FLOOR) >> (style.tolerance_bits + 2);
    // That allows for a range of 256: all of light's, or 16 pixels.
    spread <= allowed && (!is_textured || outline_of(vertices).extent() <= FULL)
}

/// Where the slots that need perspective end: at 0, `LIGHT` or `DEPTH`.
///
/// Linear stepping errs by at most a quarter of a value's range, times q's relative spread.
#[inline(never)]
pub(super) fn slots_to_correct(
    vertices: &[&Vertex; 3],
    slots: Range<usize>,
    style: &Style,
) -> usize {
    let range = |[a, b, c]: [i32; 3]| a.max(b).max(c).wrapping_sub(a.min(b).min(c));
    let q = nearness(vertices, style);
    let allowed =
        i64::from(q[0].min(q[1]).min(q[2]) >> (style.tolerance_bits - 2)) << SUBPIXEL_BITS;
    let shows = |of_value: i32| wide::product(of_value, range(q)) > allowed;
    let (extent, is_textured) = (outline_of(vertices).extent(), slots.start < LIGHT);
    if !shows(extent) {
        return if is_textured && extent > LONGEST_LINEAR_EXTENT {
            LIGHT
        } else {
            0
        };
    }
    let small_slots = LIGHT..slots.end.min(DEPTH);
    let widest = small_slots
        .map(|slot| range(three!(|i| vertices[i].slots[slot])))
        .fold(0, i32::max);
    match (shows(widest), is_textured) {
        (true, _) => DEPTH,
        (false, true) => LIGHT,
        (false, false) => 0,
    }
}
