//! Elements as grainy discs, and grains as puffs of dots.

use bytemuck::{Pod, Zeroable};

use super::shade::Palette;
use super::sight::Sight;
use super::{Eye, Land};
use crate::geometry::Plotter;
use crate::image::Xrgb8888;
use crate::math::Random;
use crate::math::reciprocal::Reciprocal;
use crate::raster::vertex::SUBPIXEL_BITS;
use crate::raster::{Canvas, Depth};
use crate::sand::triple::Triple;

/// How many shades of sand they come in.
const SHADES: usize = 16;
/// The most dots in a puff.
const DOTS: i32 = 28;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Speck {
    pixel: [i16; 2],
    nearness: i32,
    /// The same in every frame, so that it keeps its pattern.
    seed: u16,
    /// In pixels.
    radius: u8,
    /// 0 for a disc.
    dots: u8,
}

pub struct Specks<'a> {
    all: &'a [Speck],
    /// How level ground faces the sun.
    level: i32,
}

impl<'a> Specks<'a> {
    pub fn new(
        land: &Land<'_>,
        eye: &Eye<'_>,
        sight: &Sight,
        level: i32,
        room: &'a mut [Speck],
    ) -> Self {
        let mut count = 0;
        if let Some(sandbox) = land
            .sandbox
            .filter(|it| it.grains.len() + it.elements.len() > 0)
        {
            let step_bits = 14 - land.ground.grid.bits;
            let (exponent, transform) = land.mesh_grid([step_bits; 2]);
            let plotter = Plotter::new(eye.view, exponent, &transform);
            let mut add = |position: Triple, radius: i32, seed: u32, mass: Option<i32>| {
                let Triple(steps) = (position >> (16 - step_bits)).within(i16::MAX.into());
                let (plot, slot) = (
                    plotter.plot(steps.map(|it| it as i16))?,
                    room.get_mut(count)?,
                );
                let distance = if sight.rays.is_perspective {
                    ((position >> 12) - sight.eye).size()
                } else {
                    16
                };
                // In 16ths of a pixel.
                let cell = Reciprocal::coarse(distance as u32)
                    .times(sight.focal, 4)
                    .min(1 << 10);
                let dots = mass.map_or(0, |mass| {
                    ((((cell * cell) >> 8) * mass) >> 9).clamp(1, DOTS)
                });
                *slot = Speck {
                    pixel: plot.screen.map(|it| (it >> SUBPIXEL_BITS) as i16),
                    nearness: plot.nearness,
                    seed: Random::hash(seed) as u16,
                    radius: ((cell * radius + 128) >> 8).min(64) as u8,
                    dots: dots as u8,
                };
                count += 1;
                Some(())
            };
            let bits = sandbox.element_bits;
            for (index, element) in (0..).zip(sandbox.elements).filter(|(_, it)| it.mass > 0) {
                add(element.position << bits, 12 << bits, index, None);
            }
            for grain in sandbox.grains {
                let Triple([x, _, z]) = Triple::of(grain.velocity());
                add(
                    grain.position,
                    10 << bits,
                    (x ^ z << 12) as u32,
                    Some(grain.mass.into()),
                );
            }
        }
        Self {
            all: &room[..count],
            level,
        }
    }

    pub fn draw<D: Depth>(&self, palette: &Palette, canvas: &mut Canvas<'_, Xrgb8888, D>) {
        if self.all.is_empty() {
            return;
        }
        let shades: [u32; SHADES] = core::array::from_fn(|shade| {
            let shade = shade as i32;
            palette.plain(self.level * (shade + 3) / 10, 228 + 5 * shade)
        });
        let (rows, depths) = canvas.color_and_depth();
        let (range, width) = (rows.range(), i32::from(rows.frame_size().width()));
        let (top, bottom, pixels) = (
            i32::from(range.start),
            i32::from(range.end),
            rows.pixels_mut(),
        );
        for speck in self.all {
            let ([x, y], radius) = (speck.pixel.map(i32::from), i32::from(speck.radius));
            if y + 2 * radius + 2 < top || y - 2 * radius >= bottom {
                continue;
            }
            let mut depth = [D::default()];
            D::store(
                crate::lanes::One(speck.nearness >> D::DROPPED_BITS),
                &mut depth,
            );
            let mut put = |x: i32, y: i32, shade: i32| {
                if (0..width).contains(&x) && (top..bottom).contains(&y) {
                    let index = ((y - top) * width + x) as usize;
                    if depths[index].nearness() < speck.nearness {
                        (pixels[index], depths[index]) =
                            (shades[shade as usize % SHADES], depth[0]);
                    }
                }
            };
            let mut dice = Random::new(speck.seed.into());
            for _ in 0..speck.dots {
                let word = dice.word() as i32;
                let offset = |bits: u32| {
                    (((word << bits >> 26) + (word << (bits + 6) >> 26)) * radius + 24) >> 5
                };
                let ([x, y], shade) = (
                    [x + offset(0), y + offset(12)],
                    3 + (word & 7) + (word >> 3 & 3),
                );
                put(x, y, shade + 2);
                if radius > 3 {
                    put(x, y + 1, shade - 2);
                }
            }
            for down in (-radius..=radius).filter(|_| speck.dots == 0) {
                // Lighter above, as a ball is.
                let base = 5 - 2 * (2 * down > radius) as i32 + i32::from(2 * down < -radius);
                for across in -radius..=radius {
                    let word = dice.word() as i32;
                    let ragged = radius * radius - ((radius * radius * (word & 0xff)) >> 9);
                    if across * across + down * down <= ragged {
                        put(
                            x + across,
                            y + down,
                            base + (word >> 8 & 3) + (word >> 10 & 1),
                        );
                    }
                }
            }
        }
    }
}
