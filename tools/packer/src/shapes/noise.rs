//! Seeded chance and smooth noise, the same on every run.

use glam::DVec3;
use halation_core::math::Random;

/// A stream of random numbers.
pub struct Dice(Random);

impl Dice {
    pub fn new(seed: u32) -> Self {
        Self(Random::new(seed))
    }

    /// From 0 up to 1.
    pub fn fraction(&mut self) -> f64 {
        fraction(self.0.word())
    }

    pub fn between(&mut self, least: f64, most: f64) -> f64 {
        least + (most - least) * self.fraction()
    }

    /// A point in the cube from -1 to 1.
    pub fn in_cube(&mut self) -> DVec3 {
        DVec3::from([(); 3].map(|()| self.between(-1.0, 1.0)))
    }

    pub fn direction(&mut self) -> DVec3 {
        let (height, around) = (self.between(-1.0, 1.0), super::outward(self.fraction()));
        around * (1.0 - height * height).sqrt() + DVec3::Y * height
    }
}

fn fraction(word: u32) -> f64 {
    f64::from(word) / 2f64.powi(32)
}

/// A number from 0 up to 1 for each point of a lattice.
pub fn lattice([x, y, z]: [i32; 3], seed: u32) -> f64 {
    let mixed = (x as u32).wrapping_mul(0x8da6_b343)
        ^ (y as u32).wrapping_mul(0xd816_3841)
        ^ (z as u32).wrapping_mul(0xcb1a_b31f);
    fraction(Random::hash(
        mixed.wrapping_add(Random::hash(seed ^ 0x5bd1_e995)),
    ))
}

/// Rises from 0 at `from` to 1 at `to`, and is level at both.
pub fn ease(from: f64, to: f64, value: f64) -> f64 {
    let part = ((value - from) / (to - from)).clamp(0.0, 1.0);
    part * part * (3.0 - 2.0 * part)
}

/// From -1 to 1, with bumps about a unit wide.
pub fn smooth(point: DVec3, seed: u32) -> f64 {
    let cell = point.floor();
    let [x, y, z] = cell.to_array().map(|it| it as i32);
    let [across, up, along] = (point - cell).to_array().map(|part| ease(0.0, 1.0, part));
    let mix = |[a, b]: [f64; 2], part: f64| a + (b - a) * part;
    let row = |y, z| {
        mix(
            [x, x.wrapping_add(1)].map(|x| lattice([x, y, z], seed)),
            across,
        )
    };
    let layer = |z| mix([y, y.wrapping_add(1)].map(|y| row(y, z)), up);
    2.0 * mix([z, z.wrapping_add(1)].map(layer), along) - 1.0
}

/// Layers of [`smooth`] noise, each half as wide and as high as the last. From -1 to 1.
pub fn fractal(point: DVec3, layers: u32, seed: u32) -> f64 {
    let layer = |index: u32| {
        let scale = f64::from(1 << index);
        smooth(point * scale + 0.37 * scale, seed.wrapping_add(index << 16)) / scale
    };
    (0..layers).map(layer).sum::<f64>() / (2.0 - 2.0 / f64::from(1 << layers))
}
