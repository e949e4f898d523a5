//! Square grids of numbers that tile.

use std::ops::Index;

use glam::DVec2;

use crate::shapes::noise::{ease, lattice};

pub struct Field {
    side: usize,
    values: Vec<f64>,
}

/// The middle of each texel, from 0 to 1, with its index.
pub fn places(side: usize) -> impl Iterator<Item = (usize, DVec2)> {
    (0..side * side).map(move |index| {
        let texel = DVec2::new((index % side) as f64, (index / side) as f64);
        (index, (texel + 0.5) / side as f64)
    })
}

impl Field {
    pub fn new(side: usize, value: impl Fn(usize, DVec2) -> f64) -> Self {
        let values = places(side)
            .map(|(index, place)| value(index, place))
            .collect();
        Self { side, values }
    }

    /// Noise from about -1 to 1, with so many bumps across and down. Finer layers follow until
    /// they are a texel wide, each `gain` times as strong as the last.
    pub fn noise(side: usize, mut bumps: [usize; 2], gain: f64, seed: u32) -> Self {
        let mut values = vec![0.0; side * side];
        let mut strength = 2.0 * (1.0 - gain * gain).sqrt();
        for layer in 0.. {
            let [across, down] = bumps.map(|count| count.min(side));
            // For each texel along an axis: the lattice lines on both sides, and the second's weight.
            let between = |count: usize, texel: usize| {
                let place = (texel + side / 3 * layer) as f64 * count as f64 / side as f64;
                (
                    place as usize % count,
                    (place as usize + 1) % count,
                    ease(0.0, 1.0, place.fract()),
                )
            };
            let columns: Vec<_> = (0..side).map(|x| between(across, x)).collect();
            let line = |y: usize| -> Vec<_> {
                let knot = |x: usize| lattice([x, y, layer].map(|it| it as i32), seed) - 0.5;
                let knots: Vec<_> = (0..across).map(knot).collect();
                columns
                    .iter()
                    .map(|&(a, b, part)| knots[a] + (knots[b] - knots[a]) * part)
                    .collect()
            };
            let lines: Vec<_> = (0..down).map(line).collect();
            for (y, row) in values.chunks_mut(side).enumerate() {
                let (a, b, part) = between(down, y);
                for (value, (a, b)) in row.iter_mut().zip(lines[a].iter().zip(&lines[b])) {
                    *value += strength * (a + (b - a) * part);
                }
            }
            strength *= gain;
            bumps = bumps.map(|count| 2 * count);
            if bumps[0].max(bumps[1]) > side || strength < 0.03 {
                break;
            }
        }
        Self { side, values }
    }

    /// How much a texel of a height field faces a light at the top left, for each 1/256 of the side.
    pub fn relief(&self, index: usize) -> f64 {
        let (side, x, y) = (self.side, index % self.side, index / self.side);
        let next = (y + 1) % side * side + (x + 1) % side;
        (self.values[next] - self.values[index]) * side as f64 / 256.0
    }
}

impl Index<usize> for Field {
    type Output = f64;

    fn index(&self, index: usize) -> &f64 {
        &self.values[index]
    }
}

/// Irregular cells that tile.
pub struct Cells {
    count: i32,
    /// Each one's middle within its square, and a number from 0 to 1 of its own.
    sites: Vec<(DVec2, f64)>,
}

impl Cells {
    pub fn new(count: i32, seed: u32) -> Self {
        let site = |index| {
            let [x, y, own] = [0, 1, 2].map(|part| lattice([index, part, 0], seed));
            (DVec2::new(x, y) * 0.8 + 0.1, own)
        };
        Self {
            count,
            sites: (0..count * count).map(site).collect(),
        }
    }

    /// How far a place is from the edge of its cell, in cells, and the cell's own number.
    pub fn at(&self, place: DVec2) -> (f64, f64) {
        let place = place * f64::from(self.count);
        let [left, top] = place.floor().to_array().map(|it| it as i32);
        let (mut nearest, mut second, mut own) = (f64::MAX, f64::MAX, 0.0);
        for y in top - 1..top + 2 {
            let row = y.rem_euclid(self.count) * self.count;
            for x in left - 1..left + 2 {
                let (middle, number) = self.sites[(row + x.rem_euclid(self.count)) as usize];
                let distance = place.distance_squared(DVec2::new(x.into(), y.into()) + middle);
                second = second.min(distance.max(nearest));
                if distance < nearest {
                    (nearest, own) = (distance, number);
                }
            }
        }
        ((second.sqrt() - nearest.sqrt()) / 2.0, own)
    }
}
