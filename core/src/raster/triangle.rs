//! A triangle as kernels read it.

use bytemuck::{Pod, Zeroable};

use super::Shader;
use super::bend::Bend;
use super::coverage::{Coverage, Span};
use super::perspective::Perspective;
use super::plane::{Plane, Weights};
use super::vertex::{DEPTH, LIGHT, SLOTS, SMALL_BITS};
use crate::lanes::{keep_rolled, three};

/// It is large, so it is kept and refilled.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Triangle {
    pub(super) planes: [Plane; SLOTS],
    /// Slots before this one are perspective-correct: 0, `LIGHT` or `DEPTH`.
    pub(super) corrected: u32,
    /// A small triangle's reach from its top corner in subpixels, or up to twice that.
    pub(super) extent: u32,
    /// Whether `bend` corrects them, and not `perspective`.
    pub(super) is_bent: u32,
    /// A small triangle's. They are read again for each plane, as no board has the registers.
    pub(super) weights: Weights,
    pub(super) perspective: Perspective,
    pub(super) bend: Bend,
    pub(super) coverage: Coverage,
}

impl Triangle {
    #[inline(always)]
    pub(super) fn spans(&self) -> impl Iterator<Item = Span> {
        self.coverage.spans()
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
        let extents = self.coverage.extents().iter();
        let lengths = extents.map(|&[start, end]| end.saturating_sub(start));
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
