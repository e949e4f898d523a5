//! What is drawn, how it looks, and from where.

use super::map::Map;
use crate::geometry::{Camera, View};
use crate::image::Color;
use crate::light::Light;
use crate::math::{Affine, Angle, Direction, Fx, Vec3, wide};
use crate::sand::field::{Cell, Grid};
use crate::sand::sandbox::Contents;
use crate::sand::{Bedform, Field, Sandbox};

/// A small field that repeats over the ground as a bump map.
#[derive(Clone, Copy, Debug)]
pub struct Ripples<'a> {
    /// As [`Bedform::WIDE_RIPPLES`] makes them.
    pub field: Field<'a>,
    /// A cell of the ground is 2 to this power of theirs across, up to 8.
    pub bits: u8,
    /// Multiplies their height, up to 4. At 1 they slope by about 1 in 4.
    pub depth: Fx,
    /// Where the wind blows to. They fade where pixels are too coarse for them that way.
    pub toward: Angle,
}

/// Two long waves under dunes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Swell {
    /// In the ground's units.
    height: i32,
    /// For each wave, the 2³²nds of a turn in a 16th of a cell along x and along z.
    rates: [[i32; 2]; 2],
}

impl Swell {
    fn new(cells: Fx, grid: Grid) -> Self {
        let rates = [[39_000, 17_000], [11_000, -47_000]];
        Self {
            height: cells.clamp(Fx::ZERO, Fx::ONE * 8).to_bits() >> (16 - Bedform::DUNE_BITS),
            rates: rates.map(|wave| wave.map(|it| it << (12 - grid.bits))),
        }
    }

    /// With x and z swapped.
    pub fn transposed(self) -> Self {
        let rates = self.rates.map(|[x, z]| [z, x]);
        Self { rates, ..self }
    }

    /// At a place in 16ths of a cell.
    #[inline(always)]
    pub fn at(&self, [x, z]: [i32; 2]) -> i32 {
        if self.height == 0 {
            return 0;
        }
        let wave = |[across, down]: [i32; 2]| {
            let phase = x.wrapping_mul(across).wrapping_add(z.wrapping_mul(down)) >> 16;
            (phase * (0x8000 - phase.abs())) >> 14
        };
        ((wave(self.rates[0]) - wave(self.rates[1])) * self.height) >> 15
    }
}

/// A height field in the world.
#[derive(Clone, Copy, Debug)]
pub struct Land<'a> {
    pub(super) ground: Field<'a>,
    pub(super) origin: Vec3,
    pub(super) cell: Fx,
    /// A cell is 2 to this power of the ground's units wide.
    pub(super) height_bits: u32,
    /// It is drawn to 2 to this power cells from the origin.
    pub(super) reach_bits: u32,
    pub(super) swell: Swell,
    pub(super) ripples: Option<Ripples<'a>>,
    pub(super) sandbox: Option<Contents<'a>>,
}

impl<'a> Land<'a> {
    /// The farthest that dunes are drawn, in cells.
    pub const MAX_REACH: u16 = 2048;

    /// One square, whose heights are in 256ths of a cell. `origin` is where its first cell would
    /// be at height 0, and `cell` is a cell's width.
    pub fn new(ground: Field<'a>, origin: Vec3, cell: Fx) -> Self {
        Self {
            ground,
            origin,
            cell: cell.clamp(Fx::DELTA * 16, Fx::ONE * 64),
            height_bits: 8,
            reach_bits: ground.grid.bits,
            swell: Swell::default(),
            ripples: None,
            sandbox: None,
        }
    }

    /// A sandbox's ground with its loads, elements and grains.
    pub fn sandbox(sandbox: Sandbox<'a>, origin: Vec3, cell: Fx) -> Self {
        let contents = sandbox.into_contents();
        Self {
            sandbox: Some(contents),
            ..Self::new(contents.ground, origin, cell)
        }
    }

    /// [`Bedform::DUNES`], repeating on all sides of the origin to at least `reach` cells. They
    /// ride on long waves up to `swell` cells high, at most 8, which hide the repeats. If the eye
    /// would be under them, they sink.
    pub fn dunes(ground: Field<'a>, origin: Vec3, cell: Fx, reach: u16, swell: Fx) -> Self {
        let reach = reach.clamp(ground.side(), Self::MAX_REACH);
        Self {
            height_bits: Bedform::DUNE_BITS,
            reach_bits: reach.next_power_of_two().ilog2(),
            swell: Swell::new(swell, ground.grid),
            ..Self::new(ground, origin, cell)
        }
    }

    /// The same with ripples on it.
    pub const fn rippled(self, ripples: Ripples<'a>) -> Self {
        Self {
            ripples: Some(ripples),
            ..self
        }
    }

    pub(super) const fn is_endless(&self) -> bool {
        self.height_bits == Bedform::DUNE_BITS
    }

    /// Whether its cells are taken to be a few pixels wide at most, with nothing finer on them.
    pub(super) const fn has_small_cells(&self) -> bool {
        !self.is_endless() && self.ripples.is_none()
    }

    /// Where it starts and ends, on both axes.
    pub(super) const fn extent(&self) -> [i32; 2] {
        let reach = 1 << self.reach_bits;
        [if self.is_endless() { -reach } else { 0 }, reach]
    }

    pub(super) fn slides(&self) -> &'a [[u8; 2]] {
        self.sandbox.map_or(&[], |it| it.slides)
    }

    pub(super) fn ripple_bits(&self) -> u32 {
        self.ripples.map_or(0, |it| it.bits.min(8).into())
    }

    pub(super) const fn map(&self, texels: &'a [u16]) -> Map<'a> {
        let grid = self.ground.grid;
        Map { texels, grid }
    }

    pub(super) fn ripple_map(&self, texels: &'a [u16]) -> Option<(Map<'a>, u32)> {
        let grid = self.ripples?.field.grid;
        Some((Map { texels, grid }, self.ripple_bits()))
    }

    /// With the swell, which is level at the origin.
    #[inline(always)]
    pub(super) fn height(&self, cell: Cell) -> i32 {
        self.ground.at(cell) + self.swell.at([cell[0] << 4, cell[1] << 4])
    }

    /// A length in cells, as [`Fx`] bits.
    pub(super) fn in_cells(&self, length: Fx) -> i32 {
        length.saturating_div(self.cell).to_bits()
    }

    /// A point in cells from the origin, as [`Fx`] bits.
    pub(super) fn locate(&self, point: Vec3) -> [i32; 3] {
        (point - self.origin).to_array().map(|it| self.in_cells(it))
    }

    /// Sunk, if it is endless, as far as keeps the ground out of the near plane.
    pub(super) fn below(&self, eye: &Eye<'_>) -> Self {
        let mut land = *self;
        if self.is_endless() {
            let place = eye.camera.ray([Fx::ZERO; 2]).origin;
            let [x, _, z] = self
                .locate(place)
                .map(|it| it.clamp(-1 << 28, 1 << 28) >> 8);
            let ground = self.ground.between([x, z]) + self.swell.at([x >> 4, z >> 4]);
            let ground = self
                .cell
                .saturating_mul(Fx::from_bits(ground << (16 - self.height_bits)));
            let clearance = eye.camera.near.saturating_add(self.cell / 2);
            land.origin.y = land
                .origin
                .y
                .min(place.y.saturating_sub(clearance).saturating_sub(ground));
        }
        land
    }

    /// The exponent and the transform of a mesh with `2^bits` steps to a cell, across and up.
    pub(super) fn mesh_grid(&self, bits: [u32; 2]) -> (i8, Affine) {
        let exponent = self.cell.to_bits().ilog2() as i32 + 1 - bits[0].max(bits[1]) as i32;
        let exponent = exponent.min(15);
        let scale =
            |bits: u32| wide::descale(self.cell.to_bits().into(), bits as i32 + exponent - 23);
        let scale = Direction::from_bits([scale(bits[0]), scale(bits[1]), scale(bits[0])]);
        let transform = Affine {
            translation: self.origin,
            ..Affine::scale(scale)
        };
        (exponent as i8, transform)
    }
}

/// The light on the sand, and its surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look<'a> {
    /// What it shows under white light.
    pub color: Color,
    /// Toward the sun, of length 1.
    pub sun: Direction,
    /// What the sun adds to a white surface that faces it.
    pub sunlight: Color,
    /// What a level white surface shows in the shade.
    pub skylight: Color,
    /// Lamps and lines light the ground too, without shadows. Distant lights here are passed over.
    pub lamps: &'a [Light],
    /// How much the brightness differs from grain to grain, from 0 to 1.
    pub grain: Fx,
    /// How bright the few grains are that catch the sun, from 0 to 4.
    pub glitter: Fx,
    /// How much of the sun a sandbox loses where it is pressed or dug below its first level, as
    /// damp sand does, from 0 to 1.
    pub damp: Fx,
    /// Whether the ground and its ripples cast shadows.
    pub shadows: bool,
    /// In pixels: how far the mesh may stray from the field, or without one how far apart the
    /// field may be sampled.
    pub tolerance: Fx,
    /// Whether a picture may be made on several threads, with the `threads` feature. It is the same.
    pub threads: bool,
}

impl Look<'_> {
    /// Tan sand with a little grain, and shadows.
    pub const fn new(sun: Direction, sunlight: Color, skylight: Color) -> Self {
        Self {
            color: const { Color::lit("0.93", "0.76", "0.54") },
            sun,
            sunlight,
            skylight,
            lamps: &[],
            grain: const { Fx::lit("0.125") },
            glitter: Fx::ZERO,
            damp: Fx::ZERO,
            shadows: true,
            tolerance: Fx::ONE,
            threads: false,
        }
    }

    /// What the sand shows under a light.
    pub(super) fn under(&self, light: Color) -> Color {
        let [own, light] = [self.color, light].map(Color::to_array);
        [0, 1, 2].map(|i| own[i].saturating_mul(light[i])).into()
    }

    /// The grain in 256ths.
    pub(super) fn roughness(&self) -> i32 {
        self.grain.clamp(Fx::ZERO, Fx::ONE).to_bits() >> 8
    }
}

/// A view, with what it was made from.
#[derive(Clone, Copy, Debug)]
pub struct Eye<'a> {
    /// The view's camera.
    pub camera: &'a Camera,
    /// What the picture will be drawn through.
    pub view: &'a View,
}
