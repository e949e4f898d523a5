//! The kernels that draw surfaces, from the cheapest to the one that can draw anything.

use super::Surface;
use super::phong::Phong;
use crate::image::{Format, Texels};
use crate::raster::shaders::{
    Lit, Meter, Palettes, Sheer, Smooth, Solid, Tiled, Veil, with_palette,
};
use crate::raster::{Blend, Brush, Canvas, Depth, Fill, Filtered};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kernel {
    /// One colour under white light.
    Solid,
    /// Finished colours at the vertices.
    Smooth,
    /// The same, blended.
    Veil,
    /// An unfiltered, repeating texture.
    Tile,
    /// The same with a palette, under white light.
    GreyTile,
    /// The same with a palette, blended or cut out.
    Sheer,
    General,
    Phong,
}

impl Surface<'_> {
    /// Lends `draw` the kernel for this surface.
    pub fn with_kernel<F: Format, D: Depth>(
        &self,
        canvas: &mut Canvas<'_, F, D>,
        palettes: &mut Palettes,
        draw: &mut dyn FnMut(&mut dyn Fill),
    ) {
        // Only a host, which packs for boards, has a use for the meter.
        let Some(mut cycles) = canvas.cycles.filter(|_| cfg!(not(target_os = "none"))) else {
            return self.lend(canvas, palettes, draw);
        };
        self.lend(canvas, palettes, &mut |kernel| {
            draw(&mut Meter {
                kernel,
                cycles: &mut cycles,
            })
        });
        canvas.cycles = Some(cycles);
    }

    /// The same, from only two kernels. Returns whether one of them suits.
    pub fn with_basic_kernel<F: Format, D: Depth>(
        &self,
        canvas: &mut Canvas<'_, F, D>,
        draw: &mut dyn FnMut(&mut dyn Fill),
    ) -> bool {
        match (
            self.kernel,
            self.general.texture.map(|it| (it, it.texels())),
        ) {
            (Kernel::Smooth, _) => draw(&mut Brush::new(canvas, Smooth)),
            (Kernel::Tile, Some((texture, Texels::Paletted { indices, palette }))) => draw(
                &mut Brush::new(canvas, Tiled::new(texture, indices, Lit::<3, _>(palette))),
            ),
            _ => return false,
        }
        true
    }

    fn lend<F: Format, D: Depth>(
        &self,
        canvas: &mut Canvas<'_, F, D>,
        palettes: &mut Palettes,
        draw: &mut dyn FnMut(&mut dyn Fill),
    ) {
        let (general, blend) = (self.general, self.general.blend);
        match (self.kernel, general.texture.map(|it| (it, it.texels()))) {
            (Kernel::Solid, _) => draw(&mut Brush::new(canvas, Solid::new::<F>(self.solid))),
            (Kernel::Smooth, _) => draw(&mut Brush::new(canvas, Smooth)),
            (Kernel::Veil, _) => draw(&mut Brush::new(
                canvas,
                Veil {
                    adds: blend == Blend::Add,
                },
            )),
            (Kernel::GreyTile, Some((texture, Texels::Paletted { indices, palette }))) => {
                with_palette::<F, D, 1>((texture, indices, palette), canvas, palettes, draw)
            }
            (Kernel::Tile, Some((texture, Texels::Paletted { indices, palette }))) => {
                with_palette::<F, D, 3>((texture, indices, palette), canvas, palettes, draw)
            }
            (Kernel::Tile, Some((texture, Texels::Direct(colors)))) => draw(&mut Brush::new(
                canvas,
                Tiled::new(texture, colors, Lit::<3, _>(())),
            )),
            (Kernel::Sheer, Some((texture, Texels::Paletted { indices, palette }))) => draw(
                &mut Brush::new(canvas, Tiled::new(texture, indices, Sheer(palette, blend))),
            ),
            (Kernel::Phong, _) => draw(&mut Brush::new(canvas, Phong(self))),
            _ if Filtered::lend((&general, self.shininess.is_some()), canvas, draw) => {}
            _ => draw(&mut Brush::new(canvas, general)),
        }
    }
}
