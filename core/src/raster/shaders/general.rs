//! The shader that can draw any surface.

use core::ops::Range;

use crate::image::{Format, Texture, Xrgb8888};
use crate::lanes::{Lanes, three};
use crate::raster::sampler::{Level, choose_level};
use crate::raster::vertex::{ALPHA, DEPTH, FULL, GLOSS, LIGHT, SLOTS, SMALL_BITS, UV};
use crate::raster::{Blend, Shader};

/// Any textures, emission, highlights and blending.
#[derive(Clone, Copy)]
pub struct General<'a> {
    pub texture: Option<&'a Texture<'a>>,
    pub emission_texture: Option<&'a Texture<'a>>,
    /// With [`Self::LIGHT_BITS`] fraction bits, at most 8.
    pub emission: [i32; 3],
    pub blend: Blend,
}

impl General<'_> {
    /// Light is a fraction of the buffer's range with this many bits.
    pub const LIGHT_BITS: u32 = 12;

    /// A small slot that runs from 0 to `FULL`, with [`Self::LIGHT_BITS`] fraction bits.
    #[inline(always)]
    pub fn fraction<L: Lanes>(slot: L) -> L {
        let shift = SMALL_BITS + 8 - Self::LIGHT_BITS;
        (slot + (1 << (shift - 1))) >> shift
    }

    /// The texel times `light`, plus emission and `gloss`, which is in 256ths of a byte.
    #[inline(always)]
    pub fn combine<F: Format, L: Lanes>(
        &self,
        levels: &[Option<Level<'_>>; 2],
        slots: &[L; SLOTS],
        light: [L; 3],
        gloss: [L; 3],
        (old, passed): (L, L::Mask),
    ) -> (L, L::Mask) {
        let (u, v) = (slots[UV], slots[UV + 1]);
        let texel = match &levels[0] {
            Some(level) => level.sample(u, v),
            None => old.splat(-1),
        };
        // Much of a cut-out or blended texture is clear. A mask with no cut-off draws even that.
        if !matches!(self.blend, Blend::Opaque | Blend::Mask { cutoff: 0 }) {
            let shows = passed & old.splat(0).less(texel.shr_unsigned(24));
            if !L::any(shows) {
                return (old, shows);
            }
        }
        let (albedo, mut glow) = (Xrgb8888::unpack(texel), [old.splat(255); 3]);
        if let Some(level) = &levels[1] {
            glow = Xrgb8888::unpack(level.sample(u, v));
        }
        let color = three!(|i| {
            let sum = (albedo[i] * light[i] + glow[i] * self.emission[i]) >> (Self::LIGHT_BITS - 8);
            (sum + gloss[i] + 0x80).clamp(0, 0xffff)
        });
        if self.blend == Blend::Opaque {
            return (F::pack(color), passed);
        }
        // 257 / 65536 is 1 / 255.
        let alpha = texel.shr_unsigned(24) * 257 * Self::fraction(slots[ALPHA]);
        self.blend.apply::<F, L>(
            color,
            ((alpha + (1 << 19)) >> 20).clamp(0, FULL),
            old,
            passed,
        )
    }
}

impl<'a> Shader for General<'a> {
    const SLOTS: Range<usize> = UV..DEPTH;
    type Detail = [Option<Level<'a>>; 2];

    #[inline(always)]
    fn has_mips(&self) -> bool {
        [self.texture, self.emission_texture]
            .iter()
            .flatten()
            .any(|texture| texture.levels() > 1)
    }

    #[inline(always)]
    fn detail(&self) -> Self::Detail {
        let largest = |texture: &Texture<'a>| Level::new(texture, texture.side_bits(0));
        [
            self.texture.map(largest),
            self.emission_texture.map(largest),
        ]
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn refine(&self, levels: &mut Self::Detail, footprint: [u32; 2]) {
        if let Some(texture) = self.texture {
            levels[0] = Some(Level::new(texture, choose_level(texture, footprint)));
        }
        if let Some(texture) = self.emission_texture {
            levels[1] = Some(Level::new(texture, choose_level(texture, footprint)));
        }
    }

    #[inline(always)]
    fn writes_depth(&self) -> bool {
        self.blend.writes_depth()
    }

    #[inline(always)]
    fn shade<F: Format, L: Lanes>(
        &self,
        levels: &Self::Detail,
        slots: &[L; SLOTS],
        old: L,
        passed: L::Mask,
    ) -> (L, L::Mask) {
        let light = three!(|i| Self::fraction(slots[LIGHT + i]));
        let gloss = three!(|i| slots[GLOSS + i] >> (SMALL_BITS - 8));
        self.combine::<F, L>(levels, slots, light, gloss, (old, passed))
    }
}
