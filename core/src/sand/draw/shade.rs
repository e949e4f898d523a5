//! The pass that lights every pixel of ground, from its depth.

use super::relief::{EDGE, GRAZING, LEVEL_RIPPLE, Sun};
use super::sight::{Rays, Sight};
use super::sketch::{self, Ramp};
use super::{Land, Look};
use crate::image::{Format, Ratio, Xrgb8888};
use crate::lanes::{Kernel, Lanes, One, Word, keep_rolled, three};
use crate::math::Fx;
use crate::raster::vertex::DEPTH_FLOOR;
use crate::raster::{Canvas, Depth};

/// Set in every pixel before the ground is drawn, which clears it in its own.
pub const NOT_GROUND: u32 = 1 << 31;

/// The sand's colours, in 16ths of the buffer's bytes.
#[derive(Clone, Copy)]
pub struct Palette {
    shaded: [i32; 3],
    sunlit: [i32; 3],
}

impl Palette {
    pub fn new(look: &Look, sun: &Sun, ratio: Ratio) -> Self {
        let bytes = |color| ratio.fractions(color, 12).map(|it| it.min(1 << 14));
        Self {
            shaded: bytes(look.shaded),
            sunlit: bytes(look.sunlit.scaled(sun.fullest)),
        }
    }

    /// `facing` is a relief map's low byte less [`GRAZING`], and `direct` the same where the sun
    /// gets through, both in 256ths. So is `grain`, which multiplies the result.
    #[inline(always)]
    pub fn color<L: Lanes>(&self, facing: L, direct: L, grain: L) -> L {
        // Rough ground brightens faster than a cosine as it turns to the light.
        let direct = direct.clamp(0, (256 - GRAZING) << 8) >> 6;
        let direct = (direct * (direct.splat(6 * 256) - direct) * 57) >> 17;
        // The sky is brightest around the sun.
        let ambient = (facing >> 9) + 232;
        Xrgb8888::pack(three!(|i| {
            let level = (ambient * self.shaded[i] + direct * self.sunlit[i]) >> 8;
            ((level * grain) >> 4).saturate(8)
        }))
    }

    /// The same for sand that nothing shades, with `facing` in whole bytes.
    pub fn plain(&self, facing: i32, grain: i32) -> u32 {
        let facing = One(facing.clamp(-255, 255) << 8);
        self.color(facing, facing, One(grain)).0 as u32
    }
}

#[derive(Clone, Copy)]
pub struct Maps<'a> {
    pub relief: &'a [u16],
    pub ripples: &'a [u16],
    pub slides: &'a [[u8; 2]],
    /// With this, the pass is a sketch.
    pub ramp: Option<&'a Ramp>,
}

impl Maps<'_> {
    /// The place in the grain's texture that has slid to a place on the ground.
    #[inline(always)]
    pub fn slid<L: Lanes>(&self, grid_bits: u32, x: L, z: L) -> [L; 2] {
        if self.slides.is_empty() {
            return [x, z];
        }
        let index = (z >> 17) << (grid_bits - 1) | (x >> 17) & ((1 << (grid_bits - 1)) - 1);
        let slide = index.look_up(self.slides, |it| u16::from_le_bytes(it).into());
        [x + ((slide & 0xff) << 11), z + ((slide >> 8) << 11)]
    }
}

/// The grain's texture. Its top byte is poor.
#[inline(always)]
pub fn noise<L: Lanes>(x: L, z: L) -> L {
    let seed = x * 0x2c1b_3c6d + z * 0x297a_2d39;
    seed.shr_unsigned(16) * seed.shr_unsigned(7)
}

#[derive(Clone, Copy)]
pub struct Shading {
    pub palette: Palette,
    pub rays: Rays,
    pub grid_bits: u32,
    pub ripple_grid_bits: u32,
    pub ripple_bits: u32,
    pub grain_bits: i32,
    /// In 256ths, like the next.
    pub grain: i32,
    glitter: i32,
}

pub fn mark<D: Depth>(canvas: &mut Canvas<'_, Xrgb8888, D>) {
    for pixel in canvas.color().pixels_mut() {
        *pixel |= NOT_GROUND;
    }
}

impl Shading {
    pub fn new(land: &Land<'_>, look: &Look, sight: &Sight, palette: Palette) -> Self {
        Self {
            palette,
            rays: sight.rays,
            grid_bits: land.ground.grid.bits,
            ripple_grid_bits: land.ripples.map_or(0, |it| it.field.grid.bits),
            ripple_bits: land.ripples.map_or(0, |it| it.bits.min(8).into()),
            grain_bits: sight.pixel_bits,
            grain: look.grain.clamp(Fx::ZERO, Fx::ONE).to_bits() >> 8,
            glitter: look.glitter.clamp(Fx::ZERO, Fx::ONE * 4).to_bits() >> 8,
        }
    }

    pub fn apply<D: Depth>(&self, maps: &Maps<'_>, canvas: &mut Canvas<'_, Xrgb8888, D>) {
        let simd = canvas.simd();
        let (rows, depth) = canvas.color_and_depth();
        let width = usize::from(rows.frame_size().width());
        for ((y, pixels), depth) in rows.iter_mut().zip(depth.chunks(width)) {
            let y = y.into();
            match maps.ramp {
                Some(ramp) => sketch::row(self, maps, ramp, y, pixels, depth),
                None => simd.run(Row {
                    shading: self,
                    maps,
                    y,
                    pixels,
                    depth,
                }),
            }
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
        // 2³⁰ over the top 16 bits, from a line and two of Newton's steps.
        let power = nearness.highest_bit();
        let top = nearness.shift_by(zero + 15 - power);
        let mut inverse = zero + 46_261 - ((top * 30_840) >> 16);
        for _ in 0..2 {
            inverse = inverse + ((inverse * ((zero + (1 << 30) - top * inverse) >> 15)) >> 15);
        }
        let scale = (zero + exponent - power).clamp(-31, 31);
        let x = ((ramps[0] >> 15) * inverse).shift_by(scale) + fixed[0];
        let z = ((ramps[1] >> 15) * inverse).shift_by(scale) + fixed[1];
        ([x, z], power)
    }

    #[inline(always)]
    fn light<L: Lanes>(&self, maps: &Maps<'_>, ramps: [L; 2], nearness: L, ripple: L) -> L {
        let zero = nearness.splat(0);
        let ([x, z], power) = self.locate(ramps, nearness);
        let [facing, shadow] = sample(maps.relief, self.grid_bits, x, z);
        let mut facing = facing - (GRAZING << 8);
        let mut direct = facing;
        let mut roughness = zero + self.grain;
        if !maps.ripples.is_empty() {
            roughness = (roughness * (ripple * 3 + 256)) >> 10;
            if L::any(zero.less(ripple)) {
                let [u, v] = [x << self.ripple_bits, z << self.ripple_bits];
                let [slope, horizon] = sample(
                    maps.ripples,
                    self.ripple_grid_bits,
                    u + bend(v),
                    v + bend(u),
                );
                let clear = (facing - ((horizon * ripple) >> 8)) << 2;
                facing = facing + (((slope - (LEVEL_RIPPLE << 8)) * ripple) >> 8);
                direct = L::select(zero.less(ripple), facing.min(clear), direct);
            }
        }
        let lit = ((zero + ((EDGE + 3) << 8) - shadow) >> 2).clamp(0, 256);
        let direct = (direct * lit) >> 8;
        let [x, z] = maps.slid(self.grid_bits, x, z);
        // Grains are about a pixel wide at any distance.
        let size = (power - self.grain_bits).clamp(-31, 0);
        let noise = noise(x.shift_by(size), z.shift_by(size));
        let grain = ((((noise << 8) >> 24) * roughness) >> 7) + 256;
        let glint = L::select(
            (noise & 0xffff).less(zero + 160),
            ((direct.max(zero) >> 8) * self.glitter * roughness.min(zero + 16)) >> 11,
            zero,
        );
        // Little of the sky reaches the bottom of a shadow.
        let gloom = (shadow - (EDGE << 8)).max(zero) >> 1;
        self.palette.color(facing - gloom, direct, grain + glint)
    }
}

/// A slow wave, which keeps the ripples' repeats from lining up.
#[inline(always)]
pub fn bend<L: Lanes>(place: L) -> L {
    let phase = (place * 379) >> 16;
    (phase * (phase.splat(0x8000) - phase.abs())) >> 9
}

/// A map's low and high bytes between its texels, in 256ths.
#[inline(always)]
pub fn sample<L: Lanes>(map: &[u16], bits: u32, x: L, z: L) -> [L; 2] {
    let last = (1 << bits) - 1;
    let (left, right, row) = ((x >> 16) & last, ((x >> 16) + 1) & last, (z >> 16) << bits);
    let (across, down) = ((x >> 8) & 0xff, (z >> 8) & 0xff);
    let near = mix(texel(map, row + left), texel(map, row + right), across);
    let row = row + (1 << bits);
    let far = mix(texel(map, row + left), texel(map, row + right), across);
    [
        mix(near & 0xffff, far & 0xffff, down) >> 8,
        mix(near.shr_unsigned(16), far.shr_unsigned(16), down) >> 8,
    ]
}

/// With its bytes moved apart, so that one product serves both.
#[inline(always)]
fn texel<L: Lanes>(map: &[u16], index: L) -> L {
    let both = index.look_up(map, u32::from);
    (both | both << 8) & 0x00ff_00ff
}

#[inline(always)]
fn mix<L: Lanes>(from: L, to: L, share: L) -> L {
    (from << 8) + (to - from) * share
}

struct Row<'a, D> {
    shading: &'a Shading,
    maps: &'a Maps<'a>,
    y: i32,
    pixels: &'a mut [u32],
    depth: &'a [D],
}

impl<D: Depth> Row<'_, D> {
    /// From a column on, in as many whole runs of lanes as there are.
    #[inline(always)]
    fn shade<L: Lanes>(&mut self, zero: L, first: usize) {
        let [across, down] = self.shading.rays.ramps;
        let starts =
            [across, down].map(|[start, _, row]| start.wrapping_add(row.wrapping_mul(self.y)));
        let runs = self.pixels[first..].chunks_exact_mut(L::COUNT);
        let mut columns = zero.indices() + first as i32;
        for (pixels, depth) in runs.zip(self.depth[first..].chunks_exact(L::COUNT)) {
            let old = zero.load_u32(pixels);
            let (is_ground, mut new) = (old.at_least(zero), old & 0x00ff_ffff);
            if L::any(is_ground) {
                let nearness =
                    ((D::load(zero, depth) << D::DROPPED_BITS) - DEPTH_FLOOR).max(zero + 1);
                let ramps = [
                    columns * across[1] + starts[0],
                    columns * down[1] + starts[1],
                ];
                new = L::select(
                    is_ground,
                    self.shading.light(self.maps, ramps, nearness, new >> 16),
                    new,
                );
            }
            Word::store(new, pixels);
            columns = columns + L::COUNT as i32;
            keep_rolled();
        }
    }
}

impl<D: Depth> Kernel for Row<'_, D> {
    #[inline(always)]
    fn run<L: Lanes>(mut self, zero: L) {
        self.shade(zero, 0);
        if L::COUNT > 1 {
            self.shade(One(0), self.pixels.len() / L::COUNT * L::COUNT);
        }
    }
}
