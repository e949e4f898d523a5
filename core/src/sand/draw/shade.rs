//! The pass that lights every pixel of the ground's mesh, from its depth.
//!
//! A row goes in stretches, and a stretch in three loops: where its pixels lie, the texels there,
//! and their light. Look-ups cost several times as much in the midst of vector arithmetic.

use core::ops::Range;

use super::lamps::Tints;
use super::map::{Map, blend};
use super::palette::{Palette, noise, pixel, slid, speckle};
use super::relief::{EDGE, GRAZING};
use super::sight::{Rays, Sight};
use super::{Land, Look, ripples};
use crate::image::Xrgb8888;
use crate::lanes::{Kernel, Lanes, One, keep_rolled, three};
use crate::math::Fx;
use crate::raster::vertex::DEPTH_FLOOR;
use crate::raster::{Canvas, Depth};
use crate::sand::triple::inverse;

/// Set in every pixel before the ground is drawn, which clears it in its own.
const NOT_GROUND: u32 = 1 << 31;
/// In pixels. It changes none of them.
const STRETCH: usize = if cfg!(target_os = "none") { 16 } else { 128 };
/// So many look-ups are written out in a row. It divides a stretch.
const GROUP: usize = 8;

pub struct Shading<'a> {
    palette: Palette,
    rays: Rays,
    relief: Map<'a>,
    /// With [`Ripples::bits`](super::Ripples::bits).
    ripples: Option<(Map<'a>, u32)>,
    slides: &'a [[u8; 2]],
    lamps: Option<Tints>,
    grain_bits: i32,
    /// In 256ths, like the next.
    grain: i32,
    glitter: i32,
}

pub fn mark<D: Depth>(canvas: &mut Canvas<'_, Xrgb8888, D>) {
    for pixel in canvas.color().pixels_mut() {
        *pixel |= NOT_GROUND;
    }
}

impl<'a> Shading<'a> {
    pub fn new(
        land: &Land<'a>,
        look: &Look<'_>,
        sight: &Sight,
        (palette, lamps): (Palette, Option<Tints>),
        [relief, ripples]: [&'a [u16]; 2],
    ) -> Self {
        Self {
            palette,
            rays: sight.rays,
            relief: land.map(relief),
            ripples: land.ripple_map(ripples),
            slides: land.slides(),
            lamps,
            grain_bits: sight.pixel_bits,
            grain: look.roughness(),
            glitter: look.glitter.clamp(Fx::ZERO, Fx::ONE * 4).to_bits() >> 8,
        }
    }

    #[inline(never)]
    pub fn apply<D: Depth>(&self, canvas: &mut Canvas<'_, Xrgb8888, D>) {
        let simd = canvas.simd();
        let (rows, depth) = canvas.color_and_depth();
        let width = usize::from(rows.frame_size().width());
        let stretch = &mut bytemuck::Zeroable::zeroed();
        for ((y, pixels), depth) in rows.iter_mut().zip(depth.chunks(width)) {
            let starts = self.rays.ramps;
            simd.run(Row {
                shading: self,
                starts: starts
                    .map(|[start, _, row]| start.wrapping_add(row.wrapping_mul(y.into()))),
                pixels,
                depth,
                stretch,
            });
        }
    }

    /// Where pixels lie on the ground, and the base-2 logarithm of their nearness.
    #[inline(always)]
    fn locate<L: Lanes>(&self, ramps: [L; 2], nearness: L) -> ([L; 2], L) {
        let Rays {
            fixed, exponent, ..
        } = self.rays;
        let zero = nearness.splat(0);
        if !self.rays.is_perspective {
            let steps = nearness >> 16;
            return (
                [ramps[0] - steps * fixed[0], ramps[1] - steps * fixed[1]],
                zero,
            );
        }
        let power = nearness.highest_bit();
        let inverse = inverse(nearness.shl_each(zero + 30 - power) >> 15, 2);
        let scale = (zero + exponent - power).clamp(-31, 31);
        let x = ((ramps[0] >> 15) * inverse).shift_by(scale) + fixed[0];
        let z = ((ramps[1] >> 15) * inverse).shift_by(scale) + fixed[1];
        ([x, z], power)
    }

    /// The pixels from `at` in a stretch. `old` is what the mesh left in them.
    #[inline(always)]
    fn light<L: Lanes>(&self, stretch: &Stretch, at: usize, old: L) -> L {
        let zero = old.splat(0);
        let (mut place, [facing, shadow]) = stretch.ground.read(zero, at);
        let mut facing = facing - (GRAZING << 8);
        let (mut direct, mut roughness) = (facing, zero + self.grain);
        if self.ripples.is_some() {
            let strength = old >> 16;
            roughness = (roughness * (strength * 3 + 256)) >> 10;
            // Where the strength is 0, whatever texels are there do nothing.
            if L::any(zero.less(strength)) {
                let lit;
                [facing, lit] = ripples::apply(facing, stretch.ripples.read(zero, at).1, strength);
                direct = L::select(zero.less(strength), lit, direct);
            }
        }
        let lit = ((zero + ((EDGE + 3) << 8) - shadow) >> 2).clamp(0, 256);
        let direct = (direct * lit) >> 8;
        if !self.slides.is_empty() {
            place = slid(place, zero.load_u32(&stretch.slides[at..]));
        }
        // Grains are about a pixel wide at any distance.
        let size = (zero + self.grain_bits - zero.load_u32(&stretch.powers[at..])).clamp(0, 31);
        let noise = noise(place[0].shr_each(size), place[1].shr_each(size));
        let mut grain = speckle(noise, roughness) + 256;
        let glints = (noise & 0xffff).less(zero + 160);
        if L::any(glints) {
            let glint = (direct.max(zero) >> 8) * self.glitter * roughness.min(zero + 16);
            grain = grain + L::select(glints, glint >> 11, zero);
        }
        // Little of the sky reaches the bottom of a shadow.
        let gloom = (shadow - (EDGE << 8)).max(zero) >> 1;
        let mut levels = self.palette.levels(facing - gloom, direct);
        if let Some(tints) = &self.lamps {
            let glow = tints.levels(old);
            levels = three!(|i| levels[i] + glow[i]);
        }
        pixel(levels, grain)
    }
}

/// What the loops hand on.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Stretch {
    ground: Samples,
    ripples: Samples,
    powers: [u32; STRETCH],
    /// First where each slide is, and then the slide.
    slides: [u32; STRETCH],
}

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Samples {
    places: [[u32; STRETCH]; 2],
    corners: [u32; STRETCH],
    squares: [[u32; STRETCH]; 2],
}

impl Samples {
    #[inline(always)]
    fn aim<L: Lanes>(&mut self, map: &Map<'_>, at: usize, place: [L; 2]) {
        place[0].store_u32(&mut self.places[0][at..]);
        place[1].store_u32(&mut self.places[1][at..]);
        map.corner(place).store_u32(&mut self.corners[at..]);
    }

    #[inline(always)]
    fn fetch(&mut self, map: Map<'_>, pixels: &Range<usize>) {
        let Some(square) = map.squares() else { return };
        for group in groups(pixels) {
            for at in 0..GROUP {
                let at = group * GROUP + at;
                [self.squares[0][at], self.squares[1][at]] = square(self.corners[at]);
            }
        }
    }

    /// The place, and the map's two bytes there.
    #[inline(always)]
    fn read<L: Lanes>(&self, zero: L, at: usize) -> ([L; 2], [L; 2]) {
        let place = load_both(zero, &self.places, at);
        (place, blend(load_both(zero, &self.squares, at), place))
    }
}

/// Those that hold some pixels of a stretch.
#[inline(always)]
fn groups(pixels: &Range<usize>) -> Range<usize> {
    pixels.start / GROUP..pixels.end.div_ceil(GROUP).min(STRETCH / GROUP)
}

#[inline(always)]
fn load_both<L: Lanes>(zero: L, [a, b]: &[[u32; STRETCH]; 2], at: usize) -> [L; 2] {
    [zero.load_u32(&a[at..]), zero.load_u32(&b[at..])]
}

struct Row<'a, D> {
    shading: &'a Shading<'a>,
    /// The rays' ramps at its first pixel.
    starts: [i32; 2],
    pixels: &'a mut [u32],
    depth: &'a [D],
    stretch: &'a mut Stretch,
}

impl<D: Depth> Row<'_, D> {
    /// So many pixels from a column on: a whole number of runs of lanes, and at most a stretch.
    #[inline(always)]
    fn shade<L: Lanes>(&mut self, zero: L, first: usize, count: usize) {
        let (shading, stretch) = (self.shading, &mut *self.stretch);
        let (pixels, depth) = (
            &mut self.pixels[first..][..count],
            &self.depth[first..][..count],
        );
        let (runs, bits) = (count.min(STRETCH) / L::COUNT, shading.relief.grid.bits - 1);
        // The pixels that need each map.
        let (mut ground, mut rippled) = (count..0, count..0);
        for run in 0..runs {
            let at = run * L::COUNT;
            let old = zero.load_u32(&pixels[at..]);
            if !L::any(old.at_least(zero)) {
                continue;
            }
            ground = ground.start.min(at)..at + L::COUNT;
            let columns = zero.indices() + (first + at) as i32;
            let nearness = (D::load(zero, &depth[at..]) << D::DROPPED_BITS) - DEPTH_FLOOR;
            let ramps = [
                columns * shading.rays.ramps[0][1] + self.starts[0],
                columns * shading.rays.ramps[1][1] + self.starts[1],
            ];
            let (place @ [x, z], power) = shading.locate(ramps, nearness.max(zero + 1));
            stretch.ground.aim(&shading.relief, at, place);
            power.store_u32(&mut stretch.powers[at..]);
            if let Some((map, bits)) = &shading.ripples
                && L::any(zero.less(old >> 16))
            {
                rippled = rippled.start.min(at)..at + L::COUNT;
                stretch.ripples.aim(map, at, ripples::place(place, *bits));
            }
            if !shading.slides.is_empty() {
                ((z >> 17) << bits | (x >> 17) & ((1 << bits) - 1))
                    .store_u32(&mut stretch.slides[at..]);
            }
            keep_rolled();
        }
        stretch.ground.fetch(shading.relief, &ground);
        if let Some((map, _)) = shading.ripples {
            stretch.ripples.fetch(map, &rippled);
        }
        if let slides @ [_, ..] = shading.slides {
            for group in groups(&ground) {
                for slide in &mut stretch.slides[group * GROUP..][..GROUP] {
                    *slide =
                        u16::from_le_bytes(slides[*slide as usize & (slides.len() - 1)]).into();
                }
            }
        }
        for run in 0..runs {
            let at = run * L::COUNT;
            let old = zero.load_u32(&pixels[at..]);
            let (is_ground, mut new) = (old.at_least(zero), old & 0x00ff_ffff);
            if L::any(is_ground) {
                new = L::select(is_ground, shading.light(stretch, at, new), new);
            }
            new.store_u32(&mut pixels[at..]);
            keep_rolled();
        }
    }
}

impl<D: Depth> Kernel for Row<'_, D> {
    #[inline(always)]
    fn run<L: Lanes>(mut self, zero: L) {
        let width = self.pixels.len();
        let whole = width / L::COUNT * L::COUNT;
        for first in (0..whole).step_by(STRETCH) {
            self.shade(zero, first, (whole - first).min(STRETCH));
        }
        if whole < width {
            self.shade(One(0), whole, width - whole);
        }
    }
}
