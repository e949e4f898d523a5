//! Elements as grainy discs, and grains as puffs of dots with shadows.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::palette::{Palette, noise};
use super::relief::Sun;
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
    shades: [u32; SHADES],
}

impl<'a> Specks<'a> {
    #[inline(never)]
    pub fn new(
        land: &Land<'_>,
        eye: &Eye<'_>,
        sight: &Sight,
        (sun, palette): (&Sun, &Palette),
        room: &'a mut [Speck],
    ) -> Self {
        let busy = land
            .sandbox
            .filter(|it| it.grains.len() + it.elements.len() > 0);
        let count = busy.map_or(0, |sandbox| plot(&sandbox, land, eye, sight, sun, room));
        let shade =
            |shade: usize| palette.plain(sun.level() * shade as i32 / 8, 216 + 5 * shade as i32);
        Self {
            all: &room[..count],
            shades: core::array::from_fn(shade),
        }
    }

    pub fn draw<D: Depth>(&self, canvas: &mut Canvas<'_, Xrgb8888, D>) {
        let (rows, depths) = canvas.color_and_depth();
        let (range, width) = (rows.range(), i32::from(rows.frame_size().width()));
        let mut band = Band {
            rows: range.start.into()..range.end.into(),
            width,
            pixels: rows.pixels_mut(),
            depths,
            shades: &self.shades,
        };
        for speck in self.all {
            let (y, reach) = (i32::from(speck.pixel[1]), 2 * i32::from(speck.radius) + 2);
            match speck.kind {
                _ if y + reach < band.rows.start || y - reach >= band.rows.end => {}
                DISC => band.disc(speck),
                _ => band.puff(speck),
            }
        }
    }
}

struct Band<'a, D> {
    rows: Range<i32>,
    width: i32,
    pixels: &'a mut [u32],
    depths: &'a mut [D],
    shades: &'a [u32; SHADES],
}

impl<D: Depth> Band<'_, D> {
    /// Paints a pixel of the band, if the speck is in front there and `shade` gives one.
    #[inline(always)]
    fn put(&mut self, [x, y]: [i32; 2], nearness: i32, shade: impl FnOnce() -> Option<i32>) {
        let index = ((y - self.rows.start) * self.width + x) as usize;
        if self.depths[index].nearness() < nearness
            && let Some(shade) = shade()
        {
            self.pixels[index] = self.shades[shade as usize % SHADES];
            D::store(One(nearness >> D::DROPPED_BITS), &mut self.depths[index..]);
        }
    }

    fn puff(&mut self, speck: &Speck) {
        let (radius, mut dice) = (i32::from(speck.radius), Random::new(speck.seed.into()));
        for _ in 0..speck.dots {
            let word = dice.word() as i32;
            let [x, y] = [0, 1].map(|i| {
                let spread = (word << (12 * i) >> 26) + (word << (12 * i + 6) >> 26);
                i32::from(speck.pixel[i]) + ((spread * radius + 24) >> 5)
            });
            let mut dot = |y: i32, shade: i32| {
                if (0..self.width).contains(&x) && self.rows.contains(&y) {
                    self.put([x, y], speck.nearness, || Some(shade));
                }
            };
            // Against the ground, only a lit side and a dark one make a grain show.
            match speck.kind {
                SHADOW => dot(y, 1),
                _ if radius > 1 => {
                    dot(y, 11 + (word & 3));
                    dot(y + 1, 3 + (word & 3));
                }
                _ => dot(y, if word & 3 == 0 { 2 } else { 15 }),
            }
        }
    }

    fn disc(&mut self, speck: &Speck) {
        let ([x, y], radius) = (speck.pixel.map(i32::from), i32::from(speck.radius));
        for row in (y - radius).max(self.rows.start)..(y + radius + 1).min(self.rows.end) {
            let down = row - y;
            // Lighter above, as a ball is.
            let base = 6 - 3 * i32::from(2 * down > radius) + 2 * i32::from(2 * down < -radius);
            for column in (x - radius).max(0)..(x + radius + 1).min(self.width) {
                self.put([column, row], speck.nearness, || {
                    let across = column - x;
                    let word = noise(One(across), One(down + (i32::from(speck.seed) << 8))).0 >> 8;
                    let ragged = radius * radius * (512 - (word & 0xff));
                    ((across * across + down * down) << 9 <= ragged)
                        .then_some(base + (word >> 8 & 3) + (word >> 10 & 1))
                });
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
            true => ((position >> 12) - sight.stance.eye).size(),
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
