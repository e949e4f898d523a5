//! Elements as grainy discs, and grains as puffs of dots with shadows.

use bytemuck::{Pod, Zeroable};

use super::relief::Sun;
use super::shade::Palette;
use super::sight::Sight;
use super::{Eye, Land};
use crate::geometry::Plotter;
use crate::image::Xrgb8888;
use crate::lanes::One;
use crate::math::Random;
use crate::math::reciprocal::Reciprocal;
use crate::raster::vertex::SUBPIXEL_BITS;
use crate::raster::{Canvas, Depth};
use crate::sand::sandbox::Contents;
use crate::sand::triple::Triple;

/// How many shades of sand they come in. Level ground has the middle one.
const SHADES: usize = 16;
/// The most dots in a puff.
const DOTS: i32 = 20;

const DISC: u8 = 0;
const PUFF: u8 = 1;
const SHADOW: u8 = 2;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Speck {
    pixel: [i16; 2],
    nearness: i32,
    kind: u8,
    /// The same in every frame, so that it keeps its pattern.
    seed: u8,
    /// In pixels.
    radius: u8,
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
        sun: &Sun,
        room: &'a mut [Speck],
    ) -> Self {
        let busy = land
            .sandbox
            .filter(|it| it.grains.len() + it.elements.len() > 0);
        let count = busy.map_or(0, |sandbox| plot(&sandbox, land, eye, sight, sun, room));
        Self {
            all: &room[..count],
            level: sun.level(),
        }
    }

    pub fn draw<D: Depth>(&self, palette: &Palette, canvas: &mut Canvas<'_, Xrgb8888, D>) {
        if self.all.is_empty() {
            return;
        }
        let shades: [u32; SHADES] = core::array::from_fn(|shade| {
            palette.plain(self.level * shade as i32 / 8, 216 + 5 * shade as i32)
        });
        let (rows, depths) = canvas.color_and_depth();
        let (range, width) = (rows.range(), i32::from(rows.frame_size().width()));
        let (top, bottom, pixels) = (
            i32::from(range.start),
            i32::from(range.end),
            rows.pixels_mut(),
        );
        for speck in self.all {
            let ([x, y], reach) = (speck.pixel.map(i32::from), 2 * i32::from(speck.radius) + 2);
            if y + reach < top || y - reach >= bottom {
                continue;
            }
            speck.paint(&mut |[across, down], shade| {
                let [x, y] = [x + across, y + down];
                if (0..width).contains(&x) && (top..bottom).contains(&y) {
                    let index = ((y - top) * width + x) as usize;
                    if depths[index].nearness() < speck.nearness {
                        pixels[index] = shades[shade as usize % SHADES];
                        D::store(One(speck.nearness >> D::DROPPED_BITS), &mut depths[index..]);
                    }
                }
            });
        }
    }
}

impl Speck {
    /// Gives each of its pixels, from its middle, with a shade.
    #[inline(always)]
    fn paint(&self, put: &mut impl FnMut([i32; 2], i32)) {
        let (radius, mut dice) = (i32::from(self.radius), Random::new(self.seed.into()));
        for _ in 0..self.dots {
            let word = dice.word() as i32;
            let offset = |bits: u32| {
                (((word << bits >> 26) + (word << (bits + 6) >> 26)) * radius + 24) >> 5
            };
            let [x, y] = [offset(0), offset(12)];
            // Against the ground, only a lit side and a dark one make a grain show.
            match self.kind {
                SHADOW => put([x, y], 1),
                _ if radius > 1 => [0, 1]
                    .into_iter()
                    .for_each(|it| put([x, y + it], 11 - 8 * it + (word & 3))),
                _ => put([x, y], if word & 3 == 0 { 2 } else { 15 }),
            }
        }
        for down in (-radius..radius + 1).filter(|_| self.kind == DISC) {
            // Lighter above, as a ball is.
            let base = 6 - 3 * i32::from(2 * down > radius) + 2 * i32::from(2 * down < -radius);
            for across in -radius..radius + 1 {
                let word = dice.word() as i32;
                if (across * across + down * down) << 9 <= radius * radius * (512 - (word & 0xff)) {
                    put([across, down], base + (word >> 8 & 3) + (word >> 10 & 1));
                }
            }
        }
    }
}

/// Fills the start of `room`, and says how much of it.
fn plot(
    sandbox: &Contents<'_>,
    land: &Land<'_>,
    eye: &Eye<'_>,
    sight: &Sight,
    sun: &Sun,
    room: &mut [Speck],
) -> usize {
    let step_bits = 14 - land.ground.grid.bits;
    let (exponent, transform) = land.mesh_grid([step_bits; 2]);
    let (plotter, mut count) = (Plotter::new(eye.view, exponent, &transform), 0);
    let mut add = |kind: u8, position: Triple, seed: u32, mass: i32| {
        let Triple(steps) = (position >> (16 - step_bits)).within(i16::MAX.into());
        let (plot, slot) = (
            plotter.plot(steps.map(|it| it as i16))?,
            room.get_mut(count)?,
        );
        let distance = match sight.rays.is_perspective {
            true => ((position >> 12) - sight.eye).size(),
            false => 16,
        };
        // In 16ths of a pixel.
        let cell = Reciprocal::coarse(distance as u32)
            .times(sight.focal, 4)
            .min(1 << 10);
        let dots = ((((cell * cell) >> 8) * mass) >> 9).clamp(1, DOTS);
        let radius = (cell << sandbox.element_bits) * if kind == DISC { 12 } else { 9 };
        *slot = Speck {
            pixel: plot.screen.map(|it| (it >> SUBPIXEL_BITS) as i16),
            nearness: plot.nearness,
            kind,
            seed: Random::hash(seed) as u8,
            radius: ((radius + 128) >> 8).min(64) as u8,
            dots: if kind == DISC { 0 } else { dots as u8 },
        };
        count += 1;
        Some(())
    };
    for (index, element) in (0..).zip(sandbox.elements).filter(|(_, it)| it.mass > 0) {
        add(DISC, element.position << sandbox.element_bits, index, 0);
    }
    let slant = sun.slant();
    for grain in sandbox.grains {
        let (Triple([x, _, z]), mass) = (Triple::of(grain.velocity()), grain.mass.into());
        let seed = (x ^ z << 12) as u32;
        add(PUFF, grain.position, seed, mass);
        let Triple([x, y, z]) = grain.position >> 8;
        let above = (y - land.ground.at([x >> 8, z >> 8])).clamp(0, 1 << 16);
        let [x, z] = [x + ((slant[0] * above) >> 8), z + ((slant[1] * above) >> 8)];
        if sun.casts() && land.ground.grid.all().holds([x >> 8, z >> 8]) {
            // A cell up, to clear the mesh.
            let place = Triple([x, land.ground.at([x >> 8, z >> 8]) + 256, z]);
            add(SHADOW, place << 8, seed, mass / 2);
        }
    }
    count
}
