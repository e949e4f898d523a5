//! Opaque patterns that repeat without a seam. Their bumps are lit from the top left.

use std::f64::consts::PI;

use glam::DVec2;

use super::Texel;
use super::cutouts::Sheet;
use super::field::{Cells, Field, places};
use crate::shapes::noise::{Dice, ease, lattice};

/// `texel` gives the tone and the accent.
fn fill(side: usize, texel: impl Fn(usize, DVec2) -> (f64, f64)) -> Vec<Texel> {
    let opaque = |(tone, accent)| Texel {
        tone,
        accent,
        alpha: 1.0,
    };
    places(side)
        .map(|(index, place)| opaque(texel(index, place)))
        .collect()
}

/// How far a coordinate is from the nearest whole number.
fn from_joint(coordinate: f64) -> f64 {
    (coordinate - coordinate.round()).abs()
}

/// A number from -0.5 to 0.5 for each square of a grid.
fn own(place: DVec2, seed: u32) -> f64 {
    lattice([place.x as i32, place.y as i32, 0], seed) - 0.5
}

pub fn checker(side: usize) -> Vec<Texel> {
    fill(side, |_, place| {
        (((4.0 * place).floor().element_sum() + 1.0) % 2.0, 0.0)
    })
}

pub fn noise(side: usize, seed: u32) -> Vec<Texel> {
    let noise = Field::noise(side, [4, 4], 0.65, seed);
    fill(side, |at, _| (0.5 + 0.5 * noise[at], 0.0))
}

pub fn stone(side: usize, seed: u32) -> Vec<Texel> {
    let broad = Field::noise(side, [4, 4], 0.68, seed);
    let lichen = Field::noise(side, [5, 5], 0.78, seed + 1);
    let grain = Field::noise(side, [48, 48], 0.85, seed + 2);
    fill(side, |at, _| {
        let crack = ease(0.035, 0.0, (broad[at] - 0.2).abs()) * ease(0.1, -0.4, lichen[at]);
        let tone =
            0.55 + 0.28 * broad[at] + 0.2 * grain[at] + 1.2 * broad.relief(at) - 0.45 * crack;
        (tone, 0.85 * ease(0.1, 0.55, lichen[at]))
    })
}

pub fn paving(side: usize, seed: u32) -> Vec<Texel> {
    let (cells, wear) = (Cells::new(5, seed), Field::noise(side, [8, 8], 0.66, seed));
    let damp = Field::noise(side, [4, 4], 0.75, seed + 1);
    let stones: Vec<_> = places(side)
        .map(|(at, place)| cells.at(place + 0.009 * DVec2::new(wear[at], damp[at])))
        .collect();
    // A joint narrower than a texel would break up.
    let joint = (4.0 / side as f64).max(0.045);
    let height = Field::new(side, |at, _| {
        ease(0.0, 2.0 * joint, stones[at].0) + 0.75 * wear[at]
    });
    fill(side, |at, _| {
        let (inside, own) = stones[at];
        let face = 0.42 + 0.3 * own + 0.12 * wear[at] + 0.8 * height.relief(at);
        let moss = ease(joint + 0.1 * damp[at].max(-0.2), 0.0, inside - 0.02);
        (
            face * (0.25 + 0.75 * ease(0.1 * joint, joint, inside)),
            moss,
        )
    })
}

pub fn bricks(side: usize, seed: u32) -> Vec<Texel> {
    let wear = Field::noise(side, [8, 8], 0.7, seed);
    let brick = |place: DVec2| {
        DVec2::new(
            (4.0 * place.x + (8.0 * place.y).floor() / 2.0) % 4.0,
            8.0 * place.y,
        )
    };
    let height = Field::new(side, |at, place| {
        let inside = (2.0 * from_joint(brick(place).x)).min(from_joint(brick(place).y));
        ease(0.03, 0.13, inside + 0.04 * wear[at])
    });
    fill(side, |at, place| {
        let face = 0.55 + 0.35 * own(brick(place), seed) + 0.15 * wear[at] + 0.6 * wear.relief(at);
        (
            face * (0.4 + 0.6 * height[at]) + 0.5 * height.relief(at),
            1.0 - height[at],
        )
    })
}

/// Cushions of moss, with bare patches and fallen leaves in the accent.
pub fn moss(side: usize, seed: u32) -> Vec<Texel> {
    let cushions = Field::noise(side, [10, 10], 0.74, seed);
    let patches = Field::noise(side, [4, 4], 0.7, seed + 1);
    let texels = fill(side, |at, _| {
        let bare = ease(0.2, 0.6, patches[at]);
        (
            0.5 + 0.26 * cushions[at] + 0.55 * cushions.relief(at) - 0.3 * bare,
            0.6 * bare,
        )
    });
    let (mut sheet, mut dice) = (Sheet::over(side, texels), Dice::new(seed));
    for _ in 0..170 {
        let stem = DVec2::new(dice.fraction(), dice.fraction());
        let along = DVec2::from_angle(dice.between(0.0, 2.0 * PI)) * dice.between(0.018, 0.04);
        sheet.leaf(
            stem,
            along,
            0.3,
            [dice.between(0.15, 0.8), dice.between(0.5, 1.0)],
        );
    }
    sheet.texels
}

/// The grain runs down.
pub fn wood(side: usize, planks: Option<f64>, seed: u32) -> Vec<Texel> {
    let grain = Field::noise(side, [24, 2], 0.8, seed);
    let rings = Field::noise(side, [5, 2], 0.4, seed + 1);
    let wear = Field::noise(side, [7, 3], 0.78, seed + 2);
    fill(side, |at, place| {
        let tone = 0.58 + 0.24 * grain[at] + 0.09 * (18.0 * rings[at]).sin() + 0.1 * wear[at];
        let tone = planks.map_or(tone, |count| {
            let across = place.x * count;
            (tone + 0.3 * own(DVec2::X * across, seed)) * ease(-0.02, 0.08, from_joint(across))
        });
        (tone, 0.8 * ease(0.3, 0.7, wear[at] - 0.3 * grain[at]))
    })
}

pub fn bark(side: usize, seed: u32) -> Vec<Texel> {
    let furrows = Field::noise(side, [14, 2], 0.55, seed);
    let flakes = Field::noise(side, [24, 12], 0.75, seed + 1);
    let moss = Field::noise(side, [4, 3], 0.75, seed + 2);
    let height = Field::new(side, |at, _| {
        ease(-0.05, 0.4, furrows[at].abs()) + 0.3 * flakes[at]
    });
    fill(side, |at, _| {
        (
            0.2 + 0.45 * height[at] + 0.45 * height.relief(at),
            0.8 * ease(0.1, 0.6, moss[at]),
        )
    })
}

/// Rounded ribs that run down, in overlapping courses.
pub fn tiles(side: usize, seed: u32) -> Vec<Texel> {
    let wear = Field::noise(side, [5, 5], 0.75, seed);
    fill(side, |at, place| {
        let tile = place * DVec2::new(8.0, 6.0);
        let rib = (PI * tile.x).sin().abs();
        let lap = 0.35 + 0.65 * ease(0.0, 0.3, (tile.y - 0.15 * rib).rem_euclid(1.0));
        let tone = (0.12 + 0.65 * rib * rib + 0.2 * own(tile, seed)) * lap + 0.1 * wear[at];
        (tone, ease(0.1, 0.7, wear[at] - 0.3 * rib))
    })
}

/// Fibres behind a lattice in the accent.
pub fn paper(side: usize, seed: u32) -> Vec<Texel> {
    let fibres = Field::noise(side, [6, 10], 0.85, seed);
    fill(side, |at, place| {
        let inside = from_joint(4.0 * place.x).min(from_joint(4.0 * place.y));
        (0.65 + 0.35 * fibres[at], ease(0.09, 0.05, inside))
    })
}
