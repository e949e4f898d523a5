//! The ground at tick 0. The engine's own wind forms it, so that it goes on as it began.

use halation_core::math::{Angle, Factor, Random};
use halation_core::sand::{Bedform, Field, Wind};

/// Dunes take their places on a grid of this side, and each finer one only sharpens them.
const FIRST_SIDE: u16 = 64;
/// A box's first heights are stored on at most this side.
const BED_SIDE: u16 = 256;

/// `heading` is in degrees from -z toward +x.
fn blow(heights: &mut [i16], form: Bedform, heading: f64, steps: u32) {
    let wind = Wind::new(
        form,
        Angle::from_turns(Factor::from_num((heading - 90.0) / 360.0)),
    );
    let mut scratch = heights.to_vec();
    for _ in 0..steps {
        wind.blow(heights, 0..Field::MAX_SIDE, &mut scratch);
    }
}

fn cells(side: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..side * side).map(move |index| [index % side, index / side])
}

/// The same shape on twice the side, and so at twice the height in cells.
fn doubled(heights: &[i16]) -> Vec<i16> {
    let side = heights.len().isqrt();
    let pair = |it: usize| [(it / 2, 3), ((it / 2 + side - 1 + it % 2 * 2) % side, 1)];
    let height = |[x, z]: [usize; 2]| {
        let row = |(z, down): (usize, i32)| {
            pair(x).map(|(x, across)| i32::from(heights[z * side + x]) * across * down)
        };
        (pair(z).map(row).as_flattened().iter().sum::<i32>() / 8).min(28_000) as i16
    };
    cells(2 * side).map(height).collect()
}

/// Smooth, from -1 to 1, with a hill every 8 cells or so.
fn hills(side: u16, seed: u32) -> Vec<f64> {
    let mut dice = Random::new(seed);
    let mut heights: Vec<_> = cells(usize::from(side) / 8)
        .map(|_| dice.below(2001) as i16 - 1000)
        .collect();
    (0..3).for_each(|_| heights = doubled(&heights));
    heights.iter().map(|&it| f64::from(it) / 8000.0).collect()
}

/// `depth` is the sand's mean depth over the field's width. The first cell is high on a dune.
pub fn dunes(side: u16, depth: f64, heading: f64, seed: u32) -> Vec<i16> {
    // Beyond 256 cells there are more dunes, and not finer ones.
    let first = side.min(FIRST_SIDE.max(side / 4));
    let mean = depth * f64::from(u32::from(FIRST_SIDE) << Bedform::DUNE_BITS);
    let mut heights: Vec<_> = hills(first, seed)
        .iter()
        .map(|it| (mean * (1.0 + it)) as i16)
        .collect();
    blow(&mut heights, Bedform::DUNES, heading, 150);
    for steps in [80, 40].into_iter().take((side / first).ilog2() as usize) {
        heights = doubled(&heights);
        blow(&mut heights, Bedform::DUNES, heading, steps);
    }
    let side = usize::from(side);
    let summit = (0..heights.len())
        .max_by_key(|&it| heights[it])
        .unwrap_or(0);
    let shifted =
        |[x, z]: [usize; 2]| heights[(z + summit / side) % side * side + (x + summit) % side];
    cells(side).map(shifted).collect()
}

pub fn ripples(side: u16, heading: f64, seed: u32) -> Vec<i16> {
    let mut dice = Random::new(seed);
    let mut heights: Vec<_> = cells(side.into())
        .map(|_| dice.below(129) as i16 - 64)
        .collect();
    blow(&mut heights, Bedform::WIDE_RIPPLES, heading, 160);
    heights
}

/// What a box's ground is like before anything touches it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Surface {
    Rippled,
    /// For what the wind cannot move.
    Lumpy,
}

/// Noise that has slumped into round lumps.
fn lumps(side: u16, seed: u32) -> Vec<i16> {
    let mut dice = Random::new(seed);
    let mut heights: Vec<_> = cells(side.into())
        .map(|_| dice.below(28_001) as i16 - 14_000)
        .collect();
    let form = Bedform {
        lift: 0,
        ..Bedform::WIDE_RIPPLES
    };
    blow(&mut heights, form, 0.0, 12);
    heights
}

/// A box's ground, `level` cells deep, with a surface of some height that dies out at the walls.
pub fn bed(side: u16, level: f64, (surface, relief): (Surface, f64), seed: u32) -> Vec<i16> {
    let stored = if relief > 0.0 {
        side.min(BED_SIDE)
    } else {
        Field::MIN_SIDE
    };
    let half = (stored / 2).max(Field::MIN_SIDE);
    let pattern = match surface {
        _ if relief == 0.0 => vec![0; usize::from(half).pow(2)],
        Surface::Rippled => ripples(half, 60.0, seed),
        Surface::Lumpy => lumps(stored, seed),
    };
    let (hills, stored) = (hills(half, seed), usize::from(stored));
    let scale = relief * f64::from(side) / stored as f64 / 16.0;
    let height = |[x, z]: [usize; 2]| {
        let index = |side: usize| z % side * side + x % side;
        let inside = x.min(z).min(stored - 1 - x.max(z)) as f64;
        let strength =
            (inside * 24.0 / stored as f64).min(1.0) * (1.0 + hills[index(half.into())] / 2.0);
        (level * 256.0 + f64::from(pattern[index(pattern.len().isqrt())]) * scale * strength) as i16
    };
    cells(stored).map(height).collect()
}
