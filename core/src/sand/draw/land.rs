//! What is drawn, how it looks, and from where.

use crate::geometry::{Camera, Precision, View};
use crate::image::{Color, Ratio, Size};
use crate::math::{Affine, Angle, Direction, Fx, Vec3, wide};
use crate::sand::field::Cell;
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
    /// In the ground's units.
    swell: i32,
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
            swell: 0,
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
            swell: swell.clamp(Fx::ZERO, Fx::ONE * 8).to_bits() >> (16 - Bedform::DUNE_BITS),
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

    /// With the swell, which is level at the origin.
    #[inline(always)]
    pub(super) fn height(&self, cell: Cell) -> i32 {
        self.ground.at(cell) + self.swell_at(cell)
    }

    #[inline(always)]
    fn swell_at(&self, [x, z]: Cell) -> i32 {
        if self.swell == 0 {
            return 0;
        }
        let wave = |phase: i32| {
            let phase = i32::from((phase >> self.ground.grid.bits) as i16);
            (phase * (0x8000 - phase.abs())) >> 14
        };
        ((wave(x * 39_000 + z * 17_000) - wave(x * 11_000 - z * 47_000)) * self.swell) >> 15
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
            let ground = self.ground.between([x, z]) + self.swell_at([x >> 8, z >> 8]);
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
pub struct Look {
    /// Toward the sun, of length 1.
    pub sun: Direction,
    /// What the sun adds to sand that faces it.
    pub sunlit: Color,
    /// What level sand shows in the shade.
    pub shaded: Color,
    /// How much the brightness differs from grain to grain, from 0 to 1.
    pub grain: Fx,
    /// How bright the few grains are that catch the sun, from 0 to 4.
    pub glitter: Fx,
    /// Whether the ground and its ripples cast shadows.
    pub shadows: bool,
    /// How many pixels the mesh may stray from the field.
    pub tolerance: Fx,
    /// [`Precision::Fast`] is for a small frame: it filters less, and has no glitter.
    pub precision: Precision,
}

impl Look {
    /// A little grain, with shadows.
    pub const fn new(sun: Direction, sunlit: Color, shaded: Color) -> Self {
        Self {
            sun,
            sunlit,
            shaded,
            grain: const { Fx::lit("0.125") },
            glitter: Fx::ZERO,
            shadows: true,
            tolerance: Fx::ONE,
            precision: Precision::Fine,
        }
    }
}

/// A view, with what it was made from.
#[derive(Clone, Copy, Debug)]
pub struct Eye<'a> {
    /// The view's camera.
    pub camera: &'a Camera,
    /// What the picture will be drawn through.
    pub view: &'a View,
    /// The view's frame.
    pub size: Size,
    /// The view's ratio.
    pub ratio: Ratio,
}
