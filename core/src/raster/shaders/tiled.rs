//! Surfaces with an unfiltered, repeating texture.

use core::ops::Range;

use bytemuck::Pod;

use super::tile::{Tile, can_pack};
use super::{half, modulate_evenly};
use crate::image::{Format, Texture, Xrgb8888};
use crate::lanes::{Lanes, three};
use crate::raster::sampler::choose_level;
use crate::raster::vertex::{ALPHA, LIGHT, SLOTS, SMALL_BITS, UV};
use crate::raster::{Blend, Shader};

/// What a [`Tiled`] surface makes of its texels.
pub trait Ink {
    /// What the texture stores.
    type Texel: Pod;
    /// Where the slots that it reads end.
    const END: usize;
    /// As in [`Shader`].
    const IS_SIMPLE: bool = true;
    /// As in [`Shader`].
    const BIAS: i32 = 1 << (SMALL_BITS - 1);

    fn color(&self, texel: Self::Texel) -> u32;

    #[inline(always)]
    fn writes_depth(&self) -> bool {
        true
    }

    /// As in [`Shader`].
    fn shade<F: Format, L: Lanes>(
        &self,
        color: L,
        slots: &[L; SLOTS],
        old: L,
        passed: L::Mask,
    ) -> (L, L::Mask);
}

pub struct Tiled<'a, I: Ink> {
    texture: &'a Texture<'a>,
    texels: &'a [I::Texel],
    largest: Tile<'a, I::Texel>,
    pub ink: I,
}

impl<'a, I: Ink> Tiled<'a, I> {
    /// `texels` are the texture's.
    pub fn new(texture: &'a Texture<'a>, texels: &'a [I::Texel], ink: I) -> Self {
        Self {
            texture,
            texels,
            largest: Tile::new(texels, texture.side_bits(0)),
            ink,
        }
    }

    /// The same texture in another ink.
    #[inline(always)]
    pub fn with<J: Ink<Texel = I::Texel>>(&self, ink: J) -> Tiled<'a, J> {
        Tiled {
            texture: self.texture,
            texels: self.texels,
            largest: self.largest,
            ink,
        }
    }
}

impl<'a, I: Ink> Shader for Tiled<'a, I>
where
    I::Texel: 'a,
{
    const SLOTS: Range<usize> = UV..I::END;
    const IS_SIMPLE: bool = I::IS_SIMPLE;
    const BIAS: i32 = I::BIAS;
    const REPEATS: bool = true;
    const PACKS: bool = I::END > LIGHT;
    type Detail = Tile<'a, I::Texel>;

    #[inline(always)]
    fn has_mips(&self) -> bool {
        self.texture.levels() > 1
    }

    #[inline(always)]
    fn detail(&self) -> Self::Detail {
        self.largest
    }

    #[inline(always)]
    fn refine(&self, tile: &mut Self::Detail, footprint: [u32; 2]) {
        *tile = level(self.texture, self.texels, footprint);
    }

    fn can_pack(&self) -> bool {
        can_pack(self.texture)
    }

    #[inline(always)]
    fn pack(tile: &Self::Detail, coordinates: [i32; 2]) -> i32 {
        tile.pack(coordinates)
    }

    #[inline(always)]
    fn prescale<L: Lanes>(tile: &Self::Detail, slot: usize, value: L) -> L {
        tile.prescale(slot, value)
    }

    #[inline(always)]
    fn writes_depth(&self) -> bool {
        self.ink.writes_depth()
    }

    #[inline(always)]
    fn shade<F: Format, L: Lanes>(
        &self,
        tile: &Self::Detail,
        slots: &[L; SLOTS],
        old: L,
        passed: L::Mask,
    ) -> (L, L::Mask) {
        let color = tile.texel(slots, |texel| self.ink.color(texel));
        self.ink.shade::<F, L>(color, slots, old, passed)
    }

    #[inline(always)]
    fn shade_packed<F: Format, L: Lanes>(
        &self,
        tile: &Self::Detail,
        slots: &[L; SLOTS],
        old: L,
        passed: L::Mask,
    ) -> (L, L::Mask) {
        let color = tile.packed_texel(slots, |texel| self.ink.color(texel));
        self.ink.shade::<F, L>(color, slots, old, passed)
    }
}

#[cfg_attr(not(target_os = "none"), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
fn level<'a, T: Pod>(texture: &Texture<'_>, texels: &'a [T], footprint: [u32; 2]) -> Tile<'a, T> {
    Tile::new(texels, choose_level(texture, footprint))
}

/// Where texels get their colours: from themselves, or from a palette.
pub trait Colors: Copy {
    type Texel: Pod;

    fn of(self, texel: Self::Texel) -> u32;
}

impl Colors for () {
    type Texel = u32;

    #[inline(always)]
    fn of(self, texel: u32) -> u32 {
        texel
    }
}

impl<W: Copy + Into<u32>> Colors for &[W; 256] {
    type Texel = u8;

    #[inline(always)]
    fn of(self, texel: u8) -> u32 {
        self[usize::from(texel)].into()
    }
}

/// Colours times `CHANNELS` channels of light. With none, they are finished words.
pub struct Lit<const CHANNELS: usize, C>(pub C);

impl<const CHANNELS: usize, C: Colors> Ink for Lit<CHANNELS, C> {
    type Texel = C::Texel;
    const END: usize = LIGHT + CHANNELS;

    #[inline(always)]
    fn color(&self, texel: C::Texel) -> u32 {
        self.0.of(texel)
    }

    #[inline(always)]
    fn shade<F: Format, L: Lanes>(
        &self,
        color: L,
        slots: &[L; SLOTS],
        _: L,
        passed: L::Mask,
    ) -> (L, L::Mask) {
        let light = three!(|i| slots[LIGHT + i] >> SMALL_BITS);
        let word = match CHANNELS {
            0 => color,
            1 => modulate_evenly::<F, L>(color, light[0]),
            _ => {
                let bytes = Xrgb8888::unpack(color);
                F::pack(three!(|i| bytes[i] * light[i] + half::<F>()))
            }
        };
        (word, passed)
    }
}

/// A palette times white light in one product, for 16-bit formats. Each entry holds six bits of
/// green, six of red and five of blue, with room above each for five bits of light.
pub struct Spread<'a> {
    entries: &'a [u32; 256],
    /// Where the product's fields are. As a constant, a Cortex-M4 would build it for each pixel.
    fields: i32,
}

impl<'a> Spread<'a> {
    pub fn new(entries: &'a [u32; 256]) -> Self {
        Self {
            entries,
            fields: 0x07e0_f81f,
        }
    }

    pub fn entry(color: u32) -> u32 {
        let [_, red, green, blue] = color.to_be_bytes().map(u32::from);
        let scaled = |byte: u32, most: u32| (byte * (most * 257) + (1 << 15)) >> 16;
        scaled(green, 63) << 21 | scaled(red, 62) << 10 | scaled(blue, 31)
    }
}

impl Ink for Spread<'_> {
    type Texel = u8;
    const END: usize = LIGHT + 1;
    /// Light is rounded up, which makes good the rounding down of the product.
    const BIAS: i32 = 15 << (SMALL_BITS - 1);

    #[inline(always)]
    fn color(&self, texel: u8) -> u32 {
        self.entries.of(texel)
    }

    #[inline(always)]
    fn shade<F: Format, L: Lanes>(
        &self,
        color: L,
        slots: &[L; SLOTS],
        _: L,
        passed: L::Mask,
    ) -> (L, L::Mask) {
        let lit = (color * (slots[LIGHT] >> (SMALL_BITS + 3))).shr_unsigned(5) & self.fields;
        (F::arrange(lit | lit.shr_unsigned(16)), passed)
    }
}

/// A palette that is blended or cut out: leaves, glows and soft shadows.
pub struct Sheer<'a>(pub &'a [u32; 256], pub Blend);

impl Ink for Sheer<'_> {
    type Texel = u8;
    const END: usize = ALPHA + 1;
    const IS_SIMPLE: bool = false;

    #[inline(always)]
    fn color(&self, texel: u8) -> u32 {
        self.0.of(texel)
    }

    #[inline(always)]
    fn writes_depth(&self) -> bool {
        self.1.writes_depth()
    }

    #[inline(always)]
    fn shade<F: Format, L: Lanes>(
        &self,
        color: L,
        slots: &[L; SLOTS],
        old: L,
        passed: L::Mask,
    ) -> (L, L::Mask) {
        let cover = color.shr_unsigned(24);
        // Much of such a texture is clear. A mask with no cut-off draws even that.
        let least = old.splat((self.1 != Blend::Mask { cutoff: 0 }).into());
        let shows = passed & cover.at_least(least);
        if !L::any(shows) {
            return (old, shows);
        }
        let bytes = Xrgb8888::unpack(color);
        let color = three!(|i| bytes[i] * (slots[LIGHT + i] >> SMALL_BITS) + 0x80);
        // 257 / 65536 is 1 / 255.
        let alpha = (cover * 257 * (slots[ALPHA] >> SMALL_BITS) + (1 << 15)) >> 16;
        self.1.apply::<F, L>(color, alpha, old, shows)
    }
}
