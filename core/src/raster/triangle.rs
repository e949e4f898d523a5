//! A triangle as kernels read it.

use bytemuck::{Pod, Zeroable};

use super::Shader;
use super::bend::Bend;
use super::coverage::{SPAN_ROWS, Span};
use super::perspective::Perspective;
use super::plane::Plane;
use super::speck::{Dot, MOST_DOTS};
use super::vertex::{DEPTH, LIGHT, SLOTS, SMALL_BITS};
use crate::lanes::{keep_rolled, three};

/// It is large, so it is kept and refilled.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Triangle {
    /// Of spans, or of a speck's dots.
    pub(super) count: u32,
    /// Slots before this one are perspective-correct: 0, `LIGHT` or `DEPTH`.
    pub(super) corrected: u32,
    pub(super) planes: [Plane; SLOTS],
    /// Whether `bend` corrects them, and not `perspective`.
    pub(super) is_bent: u32,
    pub(super) perspective: Perspective,
    pub(super) bend: Bend,
    pub(super) spans: [Span; SPAN_ROWS],
}

impl Triangle {
    #[inline(always)]
    pub(super) fn spans(&self) -> &[Span] {
        &self.spans[..self.count as usize % SPAN_ROWS]
    }

    #[inline(always)]
    pub(super) fn dots(&self) -> &[Dot] {
        &bytemuck::cast_slice(&self.spans)[..self.count as usize % MOST_DOTS]
    }

    /// For a triangle that has some corrected slots. A board's kernels never meet a bent one.
    #[inline(always)]
    pub(super) fn is_bent(&self) -> bool {
        cfg!(not(target_os = "none")) && self.is_bent != 0
    }

    /// Whether one of a shader's slots is corrected, given that some are.
    #[inline(always)]
    pub(super) fn corrects<S: Shader>(&self, slot: usize) -> bool {
        slot < LIGHT
            || slot < DEPTH && (S::SLOTS.start >= LIGHT || self.corrected as usize == DEPTH)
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
}
