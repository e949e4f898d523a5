//! Wind, contacts and shadows on sand, in floating point.

mod light;

use std::f64::consts::TAU;

pub use self::light::Dunes;

/// A square of heights that repeats.
#[derive(Clone)]
pub struct Heights {
    /// Cells along a side.
    pub side: i32,
    /// Row after row.
    pub values: Vec<f64>,
}

/// Nishimori and Ouchi's model, with avalanches. Lengths are in cells, and heights in any unit.
#[derive(Clone, Copy, Default)]
pub struct Model {
    /// A hop is `hop[0] + hop[1] h - hop[2] t`, where `t` is the tanh of `gain` times the slope.
    pub hop: [f64; 3],
    /// It carries `lift[0] + lift[1] t`.
    pub lift: [f64; 2],
    /// See `hop`.
    pub gain: f64,
    /// The creep's D.
    pub creep: f64,
    /// The slope above which D is 1. Where there is one, there is also rock at height 0.
    pub repose: Option<f64>,
}

impl Heights {
    /// The core's heights, of which `unit` make 1.
    pub fn new(heights: &[i16], unit: f64) -> Self {
        Self {
            side: heights.len().isqrt() as i32,
            values: heights.iter().map(|&it| f64::from(it) / unit).collect(),
        }
    }

    fn index(&self, x: i32, z: i32) -> usize {
        (z.rem_euclid(self.side) * self.side + x.rem_euclid(self.side)) as usize
    }

    /// A cell's height.
    pub fn at(&self, x: i32, z: i32) -> f64 {
        self.values[self.index(x, z)]
    }

    fn cells(&self) -> impl Iterator<Item = (i32, i32)> + use<> {
        let side = self.side;
        (0..side * side).map(move |it| (it % side, it / side))
    }

    /// The four cells around a place, with their weights.
    fn around(&self, x: f64, z: f64) -> [(usize, f64); 4] {
        [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)].map(|(right, down)| {
            let (i, j) = (x.floor() + right, z.floor() + down);
            (
                self.index(i as i32, j as i32),
                (1.0 - (x - i).abs()) * (1.0 - (z - j).abs()),
            )
        })
    }

    /// The height between cells.
    fn between(&self, x: f64, z: f64) -> f64 {
        let cells = self.around(x, z);
        cells
            .iter()
            .map(|&(index, weight)| self.values[index] * weight)
            .sum()
    }

    /// A square of the same size, with a value for each cell.
    fn map(&self, value: impl Fn(i32, i32) -> f64) -> Self {
        Self {
            side: self.side,
            values: self.cells().map(|(x, z)| value(x, z)).collect(),
        }
    }

    /// One step of a wind that blows `angle` radians from +x toward +z.
    pub fn blow(&mut self, model: &Model, angle: f64) {
        let ((sin, cos), old) = (angle.sin_cos(), self.clone());
        for (x, z) in old.cells() {
            let height = old.at(x, z);
            let slope = (height - old.at(x - cos.signum() as i32, z)) * cos.abs()
                + (height - old.at(x, z - sin.signum() as i32)) * sin.abs();
            let steepness = (model.gain * slope).tanh();
            let hop = (model.hop[0] + model.hop[1] * height - model.hop[2] * steepness).max(0.0);
            let held = model.repose.map_or(f64::INFINITY, |_| height);
            let lift = (model.lift[0] + model.lift[1] * steepness)
                .min(held)
                .max(0.0);
            self.values[old.index(x, z)] -= lift;
            for (index, weight) in old.around(f64::from(x) + hop * cos, f64::from(z) + hop * sin) {
                self.values[index] += lift * weight;
            }
        }
        let old = self.clone();
        for ((x, z), step) in old
            .cells()
            .flat_map(|cell| [0, 1, 2, 3, 5, 6, 7, 8].map(|it| (cell, it)))
        {
            let (across, down) = (step % 3 - 1, step / 3 - 1);
            let squared = f64::from(across * across + down * down);
            let rise = old.at(x + across, z + down) - old.at(x, z);
            let excess = model
                .repose
                .map_or(0.0, |it| (rise.abs() - it * squared.sqrt()).max(0.0));
            let flow = model.creep * rise + (1.0 - model.creep) * excess.copysign(rise);
            self.values[old.index(x, z)] += flow / (6.0 * squared);
        }
    }

    /// The power-weighted mean of its waves that run within a quarter turn of `angle`: their
    /// wavelength, and their direction in radians.
    pub fn waves(&self, angle: f64) -> [f64; 2] {
        let (side, most) = (f64::from(self.side), self.side / 4);
        let mut sums = [0.0; 3];
        for (i, j) in
            (-most..=most).flat_map(|i| (-most..=most).map(move |j| (f64::from(i), f64::from(j))))
        {
            let (along, across) = (
                i * angle.cos() + j * angle.sin(),
                j * angle.cos() - i * angle.sin(),
            );
            if along > 0.0 {
                let turns: Vec<_> = (0..self.side)
                    .map(|it| (TAU * f64::from(it) / side).sin_cos())
                    .collect();
                let (sin, cos) = self.cells().fold((0.0, 0.0), |sum, (x, z)| {
                    let turn = turns[(i as i32 * x + j as i32 * z).rem_euclid(self.side) as usize];
                    (
                        sum.0 + turn.0 * self.at(x, z),
                        sum.1 + turn.1 * self.at(x, z),
                    )
                });
                // Squared again, so that the peak outweighs its harmonics.
                let power = (sin * sin + cos * cos).powi(2);
                sums = [
                    sums[0] + power,
                    sums[1] + power * i.hypot(j),
                    sums[2] + power * across.atan2(along),
                ];
            }
        }
        [side * sums[0] / sums[1], angle + sums[2] / sums[0]]
    }

    /// Where its sand is on average, which must be clear of the edges.
    pub fn centroid(&self) -> [f64; 2] {
        let mean = |of: fn((i32, i32)) -> i32| {
            let moments = self
                .cells()
                .map(|it| f64::from(of(it)) * self.at(it.0, it.1));
            moments.sum::<f64>() / self.values.iter().sum::<f64>()
        };
        [mean(|it| it.0), mean(|it| it.1)]
    }

    /// How far a ray from the ground toward the sun passes under it, at most. Heights are in cells.
    pub fn shadow_depth(&self, [x, z]: [f64; 2], [east, up, south]: [f64; 3]) -> f64 {
        let height = |t: f64| self.between(x + east * t, z + south * t);
        let depths = (4..120)
            .map(|it| f64::from(it) / 4.0)
            .map(|t| height(t) - height(0.0) - up * t);
        depths.fold(f64::NEG_INFINITY, f64::max)
    }
}

/// The share of its speed with which a ball leaves a wall: a spring and a damper that cannot pull.
pub fn restitution(damping: f64) -> f64 {
    let (step, mut depth, mut speed) = (1e-4, 0.0, 1.0);
    while depth >= 0.0 {
        speed -= f64::max(0.0, depth + 2.0 * damping * speed) * step;
        depth += speed * step;
    }
    -speed
}

/// The speed, after some time, of a ball that rolls against a torque of `arm` radii times its weight.
pub fn rolling_speed(first: f64, gravity: f64, arm: f64, time: f64) -> f64 {
    (first - arm * gravity * time * 5.0 / 7.0).max(0.0)
}
