//! The surfaces whose light comes from their vertices.
//!
//! [`General`] can draw any of them. The others are the common opaque cases, cut down to what a
//! board's registers can hold. Each comes with one channel of light, for white lights, or three.

use core::ops::Range;

use super::sampler::{ALTERNATE_BYTES, Level};
use super::vertex::{ALPHA, DEPTH, FULL, GLOSS, LIGHT, SLOTS, SMALL_BITS, UV, UV_BITS};
use super::{Blend, Fragment, Shader};
use crate::image::{Filter, Format, Texels, Texture, Wrap, Xrgb8888};
use crate::lanes::{Lanes, three};

/// One colour times the light; or, with three channels, light that is already the colour.
pub struct Solid<const CHANNELS: usize> {
    /// `0x00RRGGBB`.
    pub color: u32,
}

impl<const CHANNELS: usize> Shader for Solid<CHANNELS> {
    const SLOTS: Range<usize> = LIGHT..LIGHT + CHANNELS;
    const IS_SIMPLE: bool = true;
    type Detail = i32;

    #[inline(always)]
    fn has_mips(&self) -> bool {
        false
    }

    #[inline(always)]
    fn detail(&self, _: [u32; 2]) -> Option<i32> {
        Some(self.color as i32)
    }

    #[inline(always)]
    fn shade<F: Format, L: Lanes>(&self, &color: &i32, slots: &[L; SLOTS]) -> Fragment<L> {
        let alpha = slots[LIGHT].splat(FULL);
        if CHANNELS == 1 {
            return modulate::<F, L, 1>(alpha.splat(color), slots);
        }
        Fragment {
            color: three!(|i| slots[LIGHT + i] >> (SMALL_BITS - 8)),
            alpha,
        }
    }
}

/// An unfiltered, repeating texture times the light.
pub struct Tiled<'a, const CHANNELS: usize, T: Texel> {
    texture: &'a Texture<'a>,
    texels: &'a [T],
    palette: T::Palette<'a>,
}

/// What a texture stores: a colour, or a place in a palette.
pub trait Texel: Copy {
    type Palette<'a>: Copy;

    fn split(texels: Texels<'_>) -> Option<(&[Self], Self::Palette<'_>)>;
    fn color(self, palette: Self::Palette<'_>) -> u32;
}

impl Texel for u32 {
    type Palette<'a> = ();

    fn split(texels: Texels<'_>) -> Option<(&[Self], ())> {
        if let Texels::Direct(colors) = texels {
            Some((colors, ()))
        } else {
            None
        }
    }

    #[inline(always)]
    fn color(self, (): ()) -> u32 {
        self
    }
}

impl Texel for u8 {
    type Palette<'a> = &'a [u32; 256];

    fn split(texels: Texels<'_>) -> Option<(&[Self], &[u32; 256])> {
        if let Texels::Paletted { indices, palette } = texels {
            Some((indices, palette))
        } else {
            None
        }
    }

    #[inline(always)]
    fn color(self, palette: &[u32; 256]) -> u32 {
        palette[usize::from(self)]
    }
}

impl<'a, const CHANNELS: usize, T: Texel> Tiled<'a, CHANNELS, T> {
    /// Whether this kernel or its twin for the other kind of texel can draw the texture.
    pub fn suits(texture: &Texture<'_>) -> bool {
        // Prescaled coordinates have this many bits left for the texel.
        let fits = texture
            .side_bits(0)
            .iter()
            .all(|&bits| bits <= 32 - UV_BITS);
        fits && texture.filter == Filter::Nearest && texture.wrap == [Wrap::Repeat; 2]
    }

    /// If this kernel can draw the texture.
    pub fn new(texture: &'a Texture<'a>) -> Option<Self> {
        let (texels, palette) = T::split(texture.texels())?;
        Self::suits(texture).then_some(Self {
            texture,
            texels,
            palette,
        })
    }
}

/// A mip level, as [`Tiled`] addresses it.
#[derive(Clone, Copy)]
pub struct Tile<'a, T: Texel> {
    texels: &'a [T],
    palette: T::Palette<'a>,
    side_bits: [u32; 2],
}

impl<'a, const CHANNELS: usize, T: Texel> Shader for Tiled<'a, CHANNELS, T> {
    const SLOTS: Range<usize> = UV..LIGHT + CHANNELS;
    const IS_SIMPLE: bool = true;
    type Detail = Tile<'a, T>;

    #[inline(always)]
    fn has_mips(&self) -> bool {
        self.texture.levels() > 1
    }

    #[inline(always)]
    fn detail(&self, footprint: [u32; 2]) -> Option<Tile<'a, T>> {
        let Level { start, side_bits } = Level::of(self.texture, footprint);
        let last = (1_usize << (side_bits[0] + side_bits[1])) - 1;
        Some(Tile {
            texels: self.texels.get(start..)?.get(..=last)?,
            side_bits,
            palette: self.palette,
        })
    }

    #[inline(always)]
    fn prescale(tile: &Tile<'a, T>, slot: usize) -> u32 {
        tile.side_bits
            .get(slot.wrapping_sub(UV))
            .map_or(0, |&bits| bits)
    }

    #[inline(always)]
    fn shade<F: Format, L: Lanes>(&self, tile: &Tile<'a, T>, slots: &[L; SLOTS]) -> Fragment<L> {
        let column = slots[UV].shr_unsigned(UV_BITS) & ((1 << tile.side_bits[0]) - 1);
        let index = (slots[UV + 1].shr_unsigned(UV_BITS) << tile.side_bits[0]) | column;
        let palette = tile.palette;
        modulate::<F, L, CHANNELS>(
            index.look_up_wrapping(tile.texels, |texel| texel.color(palette)),
            slots,
        )
    }
}

#[inline(always)]
fn modulate<F: Format, L: Lanes, const CHANNELS: usize>(
    texel: L,
    slots: &[L; SLOTS],
) -> Fragment<L> {
    // Rounding the ninth bit is not worth an instruction to a format that keeps five.
    let half = if F::BITS[0] == 8 { 0x80 } else { 0 };
    let color = if CHANNELS == 1 {
        let light = slots[LIGHT] >> SMALL_BITS;
        let red_blue = (texel & ALTERNATE_BYTES) * light + (half << 16 | half);
        let green = (texel & 0xff00) * light + (half << 8);
        [red_blue.shr_unsigned(16), green.shr_unsigned(8), red_blue]
    } else {
        let bytes = Xrgb8888::unpack(texel);
        three!(|i| bytes[i] * (slots[LIGHT + i] >> SMALL_BITS) + half)
    };
    Fragment {
        color,
        alpha: texel.splat(FULL),
    }
}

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
    pub fn combine<L: Lanes>(
        &self,
        levels: &[Option<Level>; 2],
        slots: &[L; SLOTS],
        light: [L; 3],
        gloss: [L; 3],
    ) -> Fragment<L> {
        let mut texels = [slots[UV].splat(-1); 2];
        for (i, texture) in [self.texture, self.emission_texture]
            .into_iter()
            .enumerate()
        {
            if let (Some(texture), Some(level)) = (texture, &levels[i]) {
                texels[i] = level.sample(texture, slots[UV], slots[UV + 1]);
            }
        }
        let (albedo, glow) = (Xrgb8888::unpack(texels[0]), Xrgb8888::unpack(texels[1]));
        let color = three!(|i| {
            let sum = (albedo[i] * light[i] + glow[i] * self.emission[i]) >> (Self::LIGHT_BITS - 8);
            (sum + gloss[i] + 0x80).clamp(0, 0xffff)
        });
        // 257 / 65536 is 1 / 255.
        let alpha = texels[0].shr_unsigned(24) * 257 * Self::fraction(slots[ALPHA]);
        Fragment {
            color,
            alpha: ((alpha + (1 << 19)) >> 20).clamp(0, FULL),
        }
    }
}

impl Shader for General<'_> {
    const SLOTS: Range<usize> = UV..DEPTH;
    const IS_SIMPLE: bool = false;
    type Detail = [Option<Level>; 2];

    #[inline(always)]
    fn has_mips(&self) -> bool {
        [self.texture, self.emission_texture]
            .iter()
            .flatten()
            .any(|texture| texture.levels() > 1)
    }

    #[inline]
    fn detail(&self, footprint: [u32; 2]) -> Option<Self::Detail> {
        let level = |texture: Option<&Texture<'_>>| Some(Level::of(texture?, footprint));
        Some([level(self.texture), level(self.emission_texture)])
    }

    #[inline(always)]
    fn blend(&self) -> Blend {
        self.blend
    }

    #[inline(always)]
    fn shade<F: Format, L: Lanes>(&self, levels: &Self::Detail, slots: &[L; SLOTS]) -> Fragment<L> {
        let light = three!(|i| Self::fraction(slots[LIGHT + i]));
        self.combine(
            levels,
            slots,
            light,
            three!(|i| slots[GLOSS + i] >> (SMALL_BITS - 8)),
        )
    }
}
