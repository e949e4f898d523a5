//! The surfaces whose light comes from their vertices.
//!
//! [`General`] can draw any of them. The others are the common opaque cases, cut down to what a
//! board's registers can hold. White lights need only one channel.

use core::ops::Range;

use super::sampler::{ALTERNATE_BYTES, Level};
use super::vertex::{ALPHA, DEPTH, FULL, GLOSS, LIGHT, SLOTS, SMALL_BITS, UV, UV_BITS};
use super::{Blend, Shader};
use crate::image::{Filter, Format, Texels, Texture, Wrap, Xrgb8888};
use crate::lanes::{Lanes, One, keep_rolled, three};

/// Light that is already the colour.
pub struct Smooth;

impl Shader for Smooth {
    const SLOTS: Range<usize> = LIGHT..LIGHT + 3;
    const IS_SIMPLE: bool = true;
    type Detail = ();

    #[inline(always)]
    fn detail(&self, _: [u32; 2]) -> Option<()> {
        Some(())
    }

    #[inline(always)]
    fn shade<F: Format, L: Lanes>(
        &self,
        (): &(),
        slots: &[L; SLOTS],
        _: L,
        passed: L::Mask,
    ) -> (L, L::Mask) {
        (
            F::pack(three!(|i| slots[LIGHT + i] >> (SMALL_BITS - 8))),
            passed,
        )
    }
}

/// One colour times one channel of light.
pub struct Solid {
    /// `0x00RRGGBB`.
    color: i32,
    /// A 16-bit format shows only 64 levels, which one lane looks up faster than it works out.
    ramp: [u16; 128],
}

impl Solid {
    pub fn new<F: Format>(color: u32) -> Self {
        let mut solid = Self {
            color: color as i32,
            ramp: [0; 128],
        };
        for level in (0..=FULL / 4).filter(|_| F::BITS[0] < 8) {
            solid.ramp[level as usize] = solid.at_level::<F, One>(One(level)).0 as u16;
            keep_rolled();
        }
        solid
    }

    #[inline(always)]
    fn at_level<F: Format, L: Lanes>(&self, level: L) -> L {
        modulate_evenly::<F, L>(
            level.splat(self.color),
            ((level << 2) + 2).min(level.splat(FULL)),
        )
    }
}

impl Shader for Solid {
    const SLOTS: Range<usize> = LIGHT..LIGHT + 1;
    const IS_SIMPLE: bool = true;
    type Detail = ();

    #[inline(always)]
    fn detail(&self, _: [u32; 2]) -> Option<()> {
        Some(())
    }

    #[inline(always)]
    fn shade<F: Format, L: Lanes>(
        &self,
        (): &(),
        slots: &[L; SLOTS],
        _: L,
        passed: L::Mask,
    ) -> (L, L::Mask) {
        let light = slots[LIGHT] >> SMALL_BITS;
        let word = match (F::BITS[0], L::COUNT) {
            (8, _) => modulate_evenly::<F, L>(light.splat(self.color), light),
            (_, 1) => (light >> 2).look_up_wrapping(&self.ramp, u32::from),
            _ => self.at_level::<F, L>(light >> 2),
        };
        (word, passed)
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
        // Prescaled coordinates have only so many bits left for the texel.
        let [across, down] = texture.side_bits(0);
        let fits = across <= 32 - UV_BITS && across + down <= 32 - ROW_SHIFT;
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

/// Coordinates are prescaled so that constant shifts turn them into an index. This is v's.
const ROW_SHIFT: u32 = 12;

/// A mip level, as [`Tiled`] addresses it.
#[derive(Clone, Copy)]
pub struct Tile<'a, T: Texel> {
    texels: &'a [T],
    palette: T::Palette<'a>,
    column_bits: u32,
    last_column: i32,
    /// Left and then right, to bring the row's place in the index to `ROW_SHIFT`.
    row_shifts: [u32; 2],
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
        let Level {
            start,
            side_bits: [column_bits, row_bits],
        } = Level::of(self.texture, footprint);
        let (index_bits, unshifted_bits) = (column_bits + row_bits, UV_BITS - ROW_SHIFT);
        Some(Tile {
            texels: self.texels.get(start..)?.get(..=(1 << index_bits) - 1)?,
            palette: self.palette,
            column_bits,
            last_column: (1 << column_bits) - 1,
            row_shifts: [
                index_bits.saturating_sub(unshifted_bits),
                unshifted_bits.saturating_sub(index_bits),
            ],
        })
    }

    #[inline(always)]
    fn prescale(tile: &Tile<'a, T>, slot: usize, value: i32) -> i32 {
        match slot {
            UV => value.wrapping_shl(tile.column_bits),
            _ if slot == UV + 1 => value
                .wrapping_shl(tile.row_shifts[0])
                .wrapping_shr(tile.row_shifts[1]),
            _ => value,
        }
    }

    #[inline(always)]
    fn shade<F: Format, L: Lanes>(
        &self,
        tile: &Tile<'a, T>,
        slots: &[L; SLOTS],
        _: L,
        passed: L::Mask,
    ) -> (L, L::Mask) {
        let index = ((slots[UV] >> UV_BITS) & tile.last_column)
            | ((slots[UV + 1] >> ROW_SHIFT) & !tile.last_column);
        let palette = tile.palette;
        let texel = index.look_up_wrapping(tile.texels, |texel| texel.color(palette));
        if CHANNELS == 1 {
            return (
                modulate_evenly::<F, L>(texel, slots[LIGHT] >> SMALL_BITS),
                passed,
            );
        }
        let bytes = Xrgb8888::unpack(texel);
        (
            F::pack(three!(
                |i| bytes[i] * (slots[LIGHT + i] >> SMALL_BITS) + half::<F>()
            )),
            passed,
        )
    }
}

/// Rounding the ninth bit is not worth an instruction to a format that keeps five.
#[inline(always)]
fn half<F: Format>() -> i32 {
    if F::BITS[0] == 8 { 0x80 } else { 0 }
}

/// A texel times light from 0 to `FULL`, in two products.
#[inline(always)]
fn modulate_evenly<F: Format, L: Lanes>(texel: L, light: L) -> L {
    let red_blue = (texel & ALTERNATE_BYTES) * light + half::<F>() * 0x1_0001;
    let green = (texel & 0xff00) * light + (half::<F>() << 8);
    F::pack([red_blue.shr_unsigned(16), green.shr_unsigned(8), red_blue])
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
    pub fn combine<F: Format, L: Lanes>(
        &self,
        levels: &[Option<Level>; 2],
        slots: &[L; SLOTS],
        light: [L; 3],
        gloss: [L; 3],
        (old, passed): (L, L::Mask),
    ) -> (L, L::Mask) {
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
        self.blend.apply::<F, L>(
            color,
            ((alpha + (1 << 19)) >> 20).clamp(0, FULL),
            old,
            passed,
        )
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
