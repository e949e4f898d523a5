//! Choosing among the kernels for opaque tiles, and preparing their palettes.

use bytemuck::{Pod, Zeroable};

use super::tiled::{Ink, Lit, Spread, Tiled};
use crate::image::{Format, Texture};
use crate::lanes::{One, Word, keep_rolled};
use crate::raster::vertex::{LIGHT, SLOTS, SMALL_BITS};
use crate::raster::{Brush, Canvas, Depth, Fill, Needs, Triangle};

/// Lighting the palette costs as much as it saves on about this many pixels.
const BREAK_EVEN: u32 = 300;

/// Working memory: a lit palette of 32-bit words, or a spread one and a lit one of 16-bit words.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Palettes([u32; 256], [u16; 256]);

/// Lends `draw` the kernel for a paletted texture that [`can_tile`](super::can_tile).
pub fn with_palette<F: Format, D: Depth, const CHANNELS: usize>(
    (texture, indices, palette): (&Texture<'_>, &[u8], &[u32; 256]),
    canvas: &mut Canvas<'_, F, D>,
    Palettes(long, short): &mut Palettes,
    draw: &mut dyn FnMut(&mut dyn Fill),
) {
    if const { CHANNELS == 1 && size_of::<F::Word>() == 2 } {
        for (entry, &color) in long.iter_mut().zip(palette) {
            *entry = Spread::entry(color);
            keep_rolled();
        }
        let brush = Brush::new(canvas, Tiled::new(texture, indices, Spread::new(long)));
        PaletteBrush::lend(brush, bytemuck::cast_slice_mut(short), draw);
    } else {
        let brush = Brush::new(
            canvas,
            Tiled::new(texture, indices, Lit::<CHANNELS, _>(palette)),
        );
        PaletteBrush::lend(brush, bytemuck::cast_slice_mut(long), draw);
    }
}

/// Where a large triangle has even light, as walls and floors do, this lights the palette instead
/// of the pixels, with the same result.
#[repr(C)] // The brush comes first, so that a call to it needs no offset.
struct PaletteBrush<'a, 'b, F: Format, D, I: Ink> {
    brush: Brush<'b, F, D, Tiled<'a, I>>,
    lit: &'b mut [F::Word; 256],
    /// The light that `lit` is under.
    light: Option<[i32; 3]>,
}

impl<'a, 'b, F: Format, D: Depth, I: Ink<Texel = u8>> PaletteBrush<'a, 'b, F, D, I> {
    fn lend(
        brush: Brush<'b, F, D, Tiled<'a, I>>,
        lit: &'b mut [F::Word],
        draw: &mut dyn FnMut(&mut dyn Fill),
    ) {
        if let Some(lit) = lit.first_chunk_mut() {
            draw(&mut Self {
                brush,
                lit,
                light: None,
            });
        }
    }
}

impl<F: Format, D: Depth, I: Ink<Texel = u8>> Fill for PaletteBrush<'_, '_, F, D, I> {
    fn needs(&self) -> Needs {
        self.brush.needs()
    }

    fn fill(&mut self, triangle: &Triangle) {
        self.brush.fill(triangle);
    }

    fn fill_linear(&mut self, triangle: &Triangle) {
        self.brush.fill_linear(triangle);
    }

    fn fill_tiny(&mut self, triangle: &Triangle) {
        self.brush.fill_tiny(triangle);
    }

    fn fill_large(&mut self, triangle: &Triangle) {
        let even = triangle.even_light(I::END - LIGHT);
        let is_ready = even
            .zip(self.light)
            .is_some_and(|(a, b)| (0..3).all(|i| a[i] == b[i]));
        let Some(light) = even.filter(|_| is_ready || triangle.pixels() > BREAK_EVEN) else {
            return self.brush.fill(triangle);
        };
        if !is_ready {
            self.light = even;
            let (ink, mut slots) = (&self.brush.shader.ink, [One(0); SLOTS]);
            for (slot, light) in slots[LIGHT..].iter_mut().zip(light) {
                *slot = One(light << SMALL_BITS) + I::BIAS;
            }
            for (lit, index) in self.lit.chunks_exact_mut(1).zip(0..=u8::MAX) {
                let color = One(ink.color(index) as i32);
                Word::store(ink.shade::<F, One>(color, &slots, color, true).0, lit);
                keep_rolled();
            }
        }
        let shader = self.brush.shader.with(Lit::<0, _>(&*self.lit));
        self.brush.with(shader).fill(triangle);
    }
}
