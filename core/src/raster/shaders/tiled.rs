//! Surfaces with an unfiltered, repeating texture.

use core::ops::Range;

use super::{half, modulate_evenly};
use crate::image::{Filter, Format, Texels, Texture, Wrap, Xrgb8888};
use crate::lanes::{Lanes, One, keep_rolled, three};
use crate::raster::sampler::Level;
use crate::raster::vertex::{ALPHA, LIGHT, SLOTS, SMALL_BITS, UV, UV_BITS, Vertex};
use crate::raster::{Blend, Brush, Canvas, Depth, Fill, Shader, Style, Triangle};

/// Whether [`with_tiles`] draws this texture rightly.
pub fn can_tile(texture: &Texture<'_>) -> bool {
    // Prescaled coordinates have only so many bits left for the texel.
    let [across, down] = texture.side_bits(0);
    let fits = across <= 32 - UV_BITS && across + down <= 32 - ROW_SHIFT;
    fits && texture.filter == Filter::Nearest && texture.wrap == [Wrap::Repeat; 2]
}

/// Lends `draw` the kernel for this texture. `lit` is working memory.
pub fn with_tiles<F: Format, D: Depth, const CHANNELS: usize>(
    texture: &Texture<'_>,
    canvas: &mut Canvas<'_, F, D>,
    lit: &mut [u32; 256],
    draw: &mut dyn FnMut(&mut dyn Fill),
) {
    match texture.texels() {
        Texels::Direct(texels) => draw(&mut Brush {
            canvas,
            shader: Tiled::<CHANNELS, u32> {
                texture,
                texels,
                palette: (),
            },
        }),
        Texels::Paletted { indices, palette } => {
            let shader = Tiled::<CHANNELS, u8> {
                texture,
                texels: indices,
                palette,
            };
            draw(&mut PaletteBrush {
                brush: Brush { canvas, shader },
                lit,
                light: None,
            });
        }
    }
}

/// The texture times the light. With no channels of light, its colours are finished words.
struct Tiled<'a, const CHANNELS: usize, T: Texel> {
    texture: &'a Texture<'a>,
    texels: &'a [T],
    palette: T::Palette<'a>,
}

/// What a texture stores: a colour, or a place in a palette.
pub trait Texel: Copy {
    type Palette<'a>: Copy;

    fn color(self, palette: Self::Palette<'_>) -> u32;
}

impl Texel for u32 {
    type Palette<'a> = ();

    #[inline(always)]
    fn color(self, (): ()) -> u32 {
        self
    }
}

impl Texel for u8 {
    type Palette<'a> = &'a [u32; 256];

    #[inline(always)]
    fn color(self, palette: &[u32; 256]) -> u32 {
        palette[usize::from(self)]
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

impl<T: Texel> Tile<'_, T> {
    #[inline(always)]
    fn texel<L: Lanes>(&self, slots: &[L; SLOTS]) -> L {
        let index = ((slots[UV] >> UV_BITS) & self.last_column)
            | ((slots[UV + 1] >> ROW_SHIFT) & !self.last_column);
        let palette = self.palette;
        index.look_up(self.texels, |texel| texel.color(palette))
    }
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
        let level = Level::of(self.texture, footprint);
        let [column_bits, row_bits] = level.side_bits;
        let (index_bits, unshifted_bits) = (column_bits + row_bits, UV_BITS - ROW_SHIFT);
        Some(Tile {
            texels: Some(level.part_of(self.texels)).filter(|texels| !texels.is_empty())?,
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
        let texel = tile.texel(slots);
        (
            modulate::<F, L, CHANNELS>(texel, three!(|i| slots[LIGHT + i] >> SMALL_BITS)),
            passed,
        )
    }
}

/// A paletted tile that is blended or cut out: leaves, glows and soft shadows.
pub struct Sheer<'a>(Tiled<'a, 3, u8>, Blend);

impl<'a> Sheer<'a> {
    /// `None` for a texture that it cannot draw.
    pub fn new(texture: &'a Texture<'a>, blend: Blend) -> Option<Self> {
        let Texels::Paletted {
            indices: texels,
            palette,
        } = texture.texels()
        else {
            return None;
        };
        can_tile(texture).then_some(Self(
            Tiled {
                texture,
                texels,
                palette,
            },
            blend,
        ))
    }
}

impl<'a> Shader for Sheer<'a> {
    const SLOTS: Range<usize> = UV..ALPHA + 1;
    const IS_SIMPLE: bool = false;
    type Detail = Tile<'a, u8>;

    #[inline(always)]
    fn has_mips(&self) -> bool {
        self.0.has_mips()
    }

    #[inline(always)]
    fn detail(&self, footprint: [u32; 2]) -> Option<Self::Detail> {
        self.0.detail(footprint)
    }

    #[inline(always)]
    fn prescale(tile: &Self::Detail, slot: usize, value: i32) -> i32 {
        Tiled::<3, u8>::prescale(tile, slot, value)
    }

    #[inline(always)]
    fn writes_depth(&self) -> bool {
        self.1.writes_depth()
    }

    #[inline(always)]
    fn shade<F: Format, L: Lanes>(
        &self,
        tile: &Self::Detail,
        slots: &[L; SLOTS],
        old: L,
        passed: L::Mask,
    ) -> (L, L::Mask) {
        let (texel, zero) = (tile.texel(slots), old.splat(0));
        let cover = texel.shr_unsigned(24);
        // Much of such a texture is clear. A mask with no cut-off draws even that.
        let shows = passed & cover.at_least(zero + i32::from(self.1 != Blend::Mask { cutoff: 0 }));
        if !L::any(shows) {
            return (old, shows);
        }
        let bytes = Xrgb8888::unpack(texel);
        let color = three!(|i| bytes[i] * rounded(slots[LIGHT + i]) + 0x80);
        // 257 / 65536 is 1 / 255.
        let alpha = (cover * 257 * rounded(slots[ALPHA]) + (1 << 15)) >> 16;
        self.1.apply::<F, L>(color, alpha, old, shows)
    }
}

/// A small slot, from 0 to `FULL`. Set-up's errors are less than the half that rounds it.
#[inline(always)]
fn rounded<L: Lanes>(slot: L) -> L {
    (slot + (1 << (SMALL_BITS - 1))) >> SMALL_BITS
}

/// The texel's word under `CHANNELS` channels of light.
#[inline(always)]
fn modulate<F: Format, L: Lanes, const CHANNELS: usize>(texel: L, light: [L; 3]) -> L {
    match CHANNELS {
        0 => texel,
        1 => modulate_evenly::<F, L>(texel, light[0]),
        _ => {
            let bytes = Xrgb8888::unpack(texel);
            F::pack(three!(|i| bytes[i] * light[i] + half::<F>()))
        }
    }
}

/// Draws a paletted texture. Where a large triangle has even light, as walls and floors do, it
/// lights the palette instead of the pixels, with the same result.
struct PaletteBrush<'a, 'b, 'c, F: Format, D, const CHANNELS: usize> {
    brush: Brush<'b, 'c, F, D, Tiled<'a, CHANNELS, u8>>,
    lit: &'b mut [u32; 256],
    /// The light that `lit` is under.
    light: Option<[i32; 3]>,
}

/// Lighting the palette costs as much as it saves on about this many pixels.
const BREAK_EVEN: u32 = 300;

impl<F: Format, D: Depth, const CHANNELS: usize> Fill for PaletteBrush<'_, '_, '_, F, D, CHANNELS> {
    fn needs(&self) -> (Range<usize>, bool) {
        self.brush.needs()
    }

    fn fill(&mut self, triangle: &Triangle) {
        let Tiled {
            texture,
            texels,
            palette,
        } = self.brush.shader;
        let even = triangle.even_light(CHANNELS);
        let Some(light) = even.filter(|_| even == self.light || triangle.pixels() > BREAK_EVEN)
        else {
            return self.brush.fill(triangle);
        };
        if self.light.replace(light) != even {
            for (lit, &color) in self.lit.iter_mut().zip(palette) {
                *lit = modulate::<F, One, CHANNELS>(One(color as i32), light.map(One)).0 as u32;
                keep_rolled();
            }
        }
        let shader = Tiled::<0, u8> {
            texture,
            texels,
            palette: self.lit,
        };
        Brush {
            canvas: self.brush.canvas,
            shader,
        }
        .fill(triangle);
    }

    fn fill_small(&mut self, triangle: &mut Triangle, vertices: &[&Vertex; 3], style: &Style) {
        self.brush.fill_small(triangle, vertices, style);
    }
}
