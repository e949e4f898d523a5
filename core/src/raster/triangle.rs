//! A triangle's set-up: the same for every surface and canvas.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::coverage::{SPAN_ROWS, Span};
use super::perspective::Perspective;
use super::plane::{Plane, Weights};
use super::vertex::{DEPTH, DEPTH_FLOOR, LIGHT, SLOTS, SUBPIXEL_BITS, UV, Vertex};
use super::{Fill, Outline};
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
    /// or changes light by `2^(4 - tolerance_bits)` steps. From 2 to 4.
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
    pub(super) planes: [Plane; SLOTS],
    pub(super) perspective: Perspective,
    spans: [Span; SPAN_ROWS],
}

impl Triangle {
    #[inline(always)]
    pub(super) fn spans(&self) -> &[Span] {
        &self.spans[..(self.span_count as usize).min(SPAN_ROWS)]
    }

    /// `area` is [`Outline::area`] of the vertices, and not zero.
    #[inline(always)]
    pub fn draw(
        &mut self,
        outline: &Outline,
        area: i64,
        vertices: [&Vertex; 3],
        style: &Style,
        fill: &mut dyn Fill,
    ) {
        let corners = [vertices[0].screen, vertices[1].screen, vertices[2].screen];
        if outline.is_small() && area.unsigned_abs() >= Weights::MIN_COARSE_AREA {
            self.set_up(
                &Weights::coarse(corners, area as i32),
                outline.extent,
                vertices,
                style,
            );
        } else {
            self.set_up_large(
                &Weights::fine(corners, area),
                outline.extent,
                vertices,
                style,
            );
        }
        self.top = outline.rows.start;
        while self.top < outline.rows.end {
            let count = ((outline.rows.end - self.top) as usize).min(SPAN_ROWS);
            self.span_count = count as u32;
            outline.cover(self.top, &mut self.spans[..count]);
            fill.fill(self);
            self.top += count as i32;
        }
    }

    #[inline(never)]
    fn set_up_large(
        &mut self,
        weights: &Weights,
        extent: i32,
        vertices: [&Vertex; 3],
        style: &Style,
    ) {
        self.set_up(weights, extent, vertices, style);
    }

    #[inline(always)]
    fn set_up(&mut self, weights: &Weights, extent: i32, vertices: [&Vertex; 3], style: &Style) {
        let [a, b, c] = vertices;
        let values = |slot: usize| [a.slots[slot], b.slots[slot], c.slots[slot]];
        let depths = values(DEPTH);
        self.planes[DEPTH] = weights.plane(depths);
        let end = style.slots.end.min(DEPTH);
        let q = if style.is_perspective {
            depths.map(|depth| depth.wrapping_sub(DEPTH_FLOOR))
        } else {
            [1; 3]
        };
        let corrected = slots_to_correct(q, extent, vertices, style);
        self.corrected = corrected as u32;
        if corrected > 0 {
            let (slots, quality) = (
                style.slots.start..end.min(corrected),
                (style.tolerance_bits, style.has_mips),
            );
            self.perspective
                .set_up(&mut self.planes, slots, (weights, vertices, q), quality);
        } else {
            for slot in style.slots.start..LIGHT {
                self.planes[slot] = weights.plane(values(slot));
            }
        }
        for slot in corrected.max(LIGHT)..end {
            self.planes[slot] = weights.small_plane(values(slot));
        }
    }

    /// See [`Perspective::footprint`]; this is for linear texture coordinates.
    #[inline(always)]
    pub(super) fn footprint(&self) -> [u32; 2] {
        let fastest = |plane: &Plane| plane.dx.unsigned_abs().max(plane.dy.unsigned_abs());
        [fastest(&self.planes[UV]), fastest(&self.planes[UV + 1])]
    }
}

/// Linear stepping errs by at most a quarter of a value's range, times q's relative spread.
#[inline(always)]
fn slots_to_correct(q: [i32; 3], extent: i32, vertices: [&Vertex; 3], style: &Style) -> usize {
    let least = q[0].min(q[1]).min(q[2]);
    let spread = q[0].max(q[1]).max(q[2]).wrapping_sub(least);
    let allowed = least >> (style.tolerance_bits - 2);
    let shows = |range: i32| wide::product(range, spread) > i64::from(allowed) << SUBPIXEL_BITS;
    let has_large_slots = style.slots.start < LIGHT;
    if !has_large_slots && spread <= allowed >> 4 {
        return 0;
    }
    if !shows(extent) {
        return if has_large_slots && extent > LONGEST_LINEAR_EXTENT {
            LIGHT
        } else {
            0
        };
    }
    let mut widest = 0;
    for slot in LIGHT..style.slots.end.min(DEPTH) {
        let [a, b, c] = vertices.map(|vertex| vertex.slots[slot]);
        widest = widest.max(a.max(b).max(c).wrapping_sub(a.min(b).min(c)));
    }
    match (shows(widest), has_large_slots) {
        (true, _) => DEPTH,
        (false, true) => LIGHT,
        (false, false) => 0,
    }
}
