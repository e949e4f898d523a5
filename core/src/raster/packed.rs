//! Both texture coordinates in one word, for triangles of a few pixels at the fast precision.
//!
//! A Cortex-M4 then has the registers for a lit texel. Each coordinate keeps 8 bits of fraction,
//! so the pixel farthest from the top corner may be out by 1/8 texel.

use core::ops::Range;

use super::Shader;
use super::plane::Plane;
use super::vertex::{SLOTS, SUBPIXEL_BITS, UV};
use crate::image::Format;
use crate::lanes::Lanes;

/// Triangles that reach less far than this many subpixels are packed.
pub const LONGEST_EXTENT: u32 = 32 << SUBPIXEL_BITS;
/// The slot that holds the word.
pub const BOTH: usize = UV + 1;

/// A shader that [packs](Shader::PACKS), doing so.
pub struct Packed<'a, S>(pub &'a S);

impl<S: Shader> Shader for Packed<'_, S> {
    const SLOTS: Range<usize> = BOTH..S::SLOTS.end;
    const IS_SIMPLE: bool = S::IS_SIMPLE;
    const BIAS: i32 = S::BIAS;
    type Detail = S::Detail;

    #[inline(always)]
    fn detail(&self) -> S::Detail {
        self.0.detail()
    }

    #[inline(always)]
    fn plane(detail: &S::Detail, planes: &[Plane; SLOTS], slot: usize) -> Plane {
        let (u, v) = (&planes[UV], &planes[UV + 1]);
        match slot {
            BOTH => Plane {
                origin: S::pack(detail, [u.origin, v.origin]),
                dx: S::pack(detail, [u.dx, v.dx]),
                dy: S::pack(detail, [u.dy, v.dy]),
            },
            _ => planes[slot],
        }
    }

    #[inline(always)]
    fn writes_depth(&self) -> bool {
        self.0.writes_depth()
    }

    #[inline(always)]
    fn shade<F: Format, L: Lanes>(
        &self,
        detail: &S::Detail,
        slots: &[L; SLOTS],
        old: L,
        passed: L::Mask,
    ) -> (L, L::Mask) {
        self.0.shade_packed::<F, L>(detail, slots, old, passed)
    }
}
