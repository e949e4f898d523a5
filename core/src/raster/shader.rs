//! What a kind of surface gives the pixel loop.

use core::ops::Range;

use super::plane::Plane;
use super::vertex::{DEPTH, LIGHT, SLOTS, SMALL_BITS};
use crate::image::Format;
use crate::lanes::Lanes;

/// Runs `body` for each slot that the shader reads, unrolled so that slots can live in registers.
macro_rules! for_each_slot {
    ($shader:ty, |$slot:ident| $body:expr) => {
        for_each_slot!($shader, $slot, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12)
    };
    ($shader:ty, $slot:ident, $body:expr, $($index:literal)*) => {
        $(if const { $index == DEPTH || <$shader>::SLOTS.start <= $index && <$shader>::SLOTS.end > $index } {
            let $slot: usize = $index;
            $body;
        })*
    };
}

pub(super) use for_each_slot;

/// A kind of surface.
pub trait Shader {
    /// The slots that it reads, besides depth.
    const SLOTS: Range<usize>;
    /// A simple shader keeps every pixel, and is cheap.
    const IS_SIMPLE: bool = false;
    /// Whether it deserves a loop of its own for triangles that need no perspective. It must, if it
    /// has a bias or prescales: each loop rounds those in its own way.
    const HAS_LINEAR_LOOP: bool = Self::IS_SIMPLE || Self::REPEATS;
    /// Added to small slots. Half a step rounds them, and keeps set-up's errors from taking them
    /// out of range in a shader that does not clamp.
    const BIAS: i32 = (Self::IS_SIMPLE as i32) << (SMALL_BITS - 1);
    /// Whether whole repeats of its texture coordinates make no difference.
    const REPEATS: bool = false;
    /// Whether it has [`Self::pack`] and [`Self::shade_packed`].
    const PACKS: bool = false;
    /// The mip levels in use.
    type Detail: Copy;

    #[inline(always)]
    fn has_mips(&self) -> bool {
        false
    }

    /// Its largest levels.
    fn detail(&self) -> Self::Detail;

    /// Chooses levels for texture coordinates that move by `footprint` a pixel.
    #[inline(always)]
    fn refine(&self, _detail: &mut Self::Detail, _footprint: [u32; 2]) {}

    /// Whether its texture is small enough to [pack](Self::PACKS).
    #[inline(always)]
    fn can_pack(&self) -> bool {
        false
    }

    /// Makes one word of both texture coordinates, or of their steps.
    #[inline(always)]
    fn pack(_detail: &Self::Detail, _coordinates: [i32; 2]) -> i32 {
        0
    }

    /// The plane of a slot, for the loop for linear triangles.
    #[inline(always)]
    fn plane(_detail: &Self::Detail, planes: &[Plane; SLOTS], slot: usize) -> Plane {
        planes[slot]
    }

    /// Scales a slot's start or step, to save doing so at each pixel.
    #[inline(always)]
    fn prescale<L: Lanes>(_detail: &Self::Detail, _slot: usize, value: L) -> L {
        value
    }

    /// A slot's value as it wants it.
    #[inline(always)]
    fn prepare<L: Lanes>(detail: &Self::Detail, slot: usize, value: L) -> L {
        let is_small = (LIGHT..DEPTH).contains(&slot);
        Self::prescale(detail, slot, value + if is_small { Self::BIAS } else { 0 })
    }

    #[inline(always)]
    fn writes_depth(&self) -> bool {
        true
    }

    /// The word that replaces `old`, and where it does, given where the depth test `passed`.
    fn shade<F: Format, L: Lanes>(
        &self,
        detail: &Self::Detail,
        slots: &[L; SLOTS],
        old: L,
        passed: L::Mask,
    ) -> (L, L::Mask);

    /// The same, given a packed word in place of the second texture coordinate.
    #[inline(always)]
    fn shade_packed<F: Format, L: Lanes>(
        &self,
        detail: &Self::Detail,
        slots: &[L; SLOTS],
        old: L,
        passed: L::Mask,
    ) -> (L, L::Mask) {
        self.shade::<F, L>(detail, slots, old, passed)
    }
}
