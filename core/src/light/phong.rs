//! The lighting equation at every pixel.

use core::ops::Range;

use super::Surface;
use super::unit::{UNIT_BITS, renormalize};
use crate::image::Format;
use crate::lanes::{Lanes, three};
use crate::raster::Shader;
use crate::raster::shaders::General;
use crate::raster::vertex::{DEPTH, LIGHT, NORMAL, NORMAL_BITS, POSITION, SLOTS, SMALL_BITS};

/// The `LIGHT` slots hold the vertex colour.
pub struct Phong<'a>(pub &'a Surface<'a>);

impl<'a> Shader for Phong<'a> {
    const SLOTS: Range<usize> = POSITION..DEPTH;
    type Detail = <General<'a> as Shader>::Detail;

    #[inline(always)]
    fn has_mips(&self) -> bool {
        self.0.general.has_mips()
    }

    #[inline(always)]
    fn detail(&self) -> Self::Detail {
        self.0.general.detail()
    }

    #[inline(always)]
    fn refine(&self, levels: &mut Self::Detail, footprint: [u32; 2]) {
        self.0.general.refine(levels, footprint);
    }

    #[inline(always)]
    fn writes_depth(&self) -> bool {
        self.0.general.writes_depth()
    }

    #[inline(always)]
    fn shade<F: Format, L: Lanes>(
        &self,
        levels: &Self::Detail,
        slots: &[L; SLOTS],
        old: L,
        passed: L::Mask,
    ) -> (L, L::Mask) {
        let surface = self.0;
        let normal = renormalize(three!(
            |i| slots[NORMAL + i] >> (NORMAL_BITS + SMALL_BITS - UNIT_BITS)
        ));
        let position = three!(|i| slots[POSITION + i]);
        let received = surface
            .lighting
            .receive(normal, Some((position, surface.shininess)));
        let light = surface.reflect(received.diffuse);
        let tinted =
            three!(|i| (light[i] * General::fraction(slots[LIGHT + i])) >> General::LIGHT_BITS);
        let gloss = surface.gloss(received.highlight);
        surface
            .general
            .combine::<F, L>(levels, slots, tinted, gloss, (old, passed))
    }
}
