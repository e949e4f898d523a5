//! A layer of cloud: noise on a shallow dome, lit by how it thins toward the light.

use super::Dome;
use super::curves::{FULL, Rgb, ease, percent, times, weight};
use super::dome::Sample;
use crate::lanes::three;
use crate::math::{Fx, Random};

const SIDE: usize = 64;

/// Four octaves of gradient noise that tile, about 128.
static NOISE: [[u8; SIDE]; SIDE] = {
    const OCTAVES: [(usize, i32); 4] = [(4, 111), (8, 159), (16, 79), (32, 35)];
    let (mut noise, mut texel) = ([[0; SIDE]; SIDE], 0);
    while texel < SIDE * SIDE {
        let (mut sum, mut octave) = (0, 0);
        while octave < OCTAVES.len() {
            let (cells, strength) = OCTAVES[octave];
            sum += gradient_noise(texel % SIDE, texel / SIDE, cells) * strength;
            octave += 1;
        }
        let level = 128 + sum / (1 << 14);
        assert!(0 <= level && level < 256);
        noise[texel / SIDE][texel % SIDE] = level as u8;
        texel += 1;
    }
    noise
};

/// With 14 fraction bits.
const fn gradient_noise(x: usize, y: usize, cells: usize) -> i32 {
    // A cell is 128 long.
    let (x, y) = ((2 * x + 1) * cells, (2 * y + 1) * cells);
    let (mut sum, mut corner) = (0, 0);
    while corner < 4 {
        let (column, row) = (x / 128 + corner % 2, y / 128 + corner / 2);
        let hash = Random::hash((column % cells + (row % cells + cells * SIDE) * SIDE) as u32);
        let (dx, dy) = (x as i32 - column as i32 * 128, y as i32 - row as i32 * 128);
        let slope = dx * (hash as i8 as i32) + dy * ((hash >> 8) as i8 as i32);
        sum += times(times(slope, nearness(dx)), nearness(dy));
        corner += 1;
    }
    sum
}

const fn nearness(offset: i32) -> i32 {
    let x = 128 - offset.abs();
    (x * x * (3 * 128 - 2 * x)) >> 9
}

/// From about -0.4 to 0.4. Coordinates are texels with 12 fraction bits, and wrap.
pub fn noise(u: i32, v: i32) -> i32 {
    let [left, top] = [u, v].map(|it| (it >> 12) as usize % SIDE);
    let (right, across) = ((left + 1) % SIDE, (u >> 4) & 0xff);
    let along = |row: &[u8; SIDE]| {
        let (from, to) = (i32::from(row[left]), i32::from(row[right]));
        (from << 8) + (to - from) * across
    };
    let (above, below) = (along(&NOISE[top]), along(&NOISE[(top + 1) % SIDE]));
    (((above << 8) + (below - above) * ((v >> 4) & 0xff)) >> 12) - FULL / 2
}

/// The layer in one frame.
#[derive(Clone, Copy, Debug)]
pub struct Clouds {
    /// What is added to the noise. There is cloud where the sum is positive.
    cover: i32,
    drift: i32,
    /// A step toward the light.
    sunward: [i32; 2],
    /// The angle between samples, in radians with 14 fraction bits.
    spacing: i32,
    /// How sharply a cloud ends, in quarters. Samples that are far apart need softer edges.
    edge: i32,
}

/// The cloud in one direction.
pub struct Puff {
    pub opacity: i32,
    /// From 0 in its own shade to 1.
    pub light: i32,
}

impl Clouds {
    pub fn new(dome: &Dome, drift: Fx, spacing: i32) -> Option<Self> {
        let amount = weight(dome.atmosphere.clouds, 1);
        // The last clouds dissolve, and do not vanish all at once.
        let cover = times(amount - percent(47), percent(75)).min(4 * amount - percent(70));
        let toward = |i: usize| times(dome.sun[i], dome.day) + times(dome.moon[i], FULL - dome.day);
        let spacing = spacing.min(1 << 11);
        (amount > 0).then(|| Self {
            cover,
            drift: drift.to_bits() >> 4,
            sunward: [toward(0) / 3, toward(2) / 3],
            spacing,
            edge: (17 - spacing / 80).max(9),
        })
    }

    /// `None` where the sky is clear.
    #[inline(always)]
    pub fn at(&self, direction: &[i32; 3], reach: i32) -> Option<Puff> {
        let fade = ease(direction[1] * 2);
        if fade == 0 {
            return None;
        }
        let (u, v) = (times(direction[0], reach), times(direction[2], reach));
        let u = u - self.drift;
        let body = noise(u, v);
        let mut density = body + self.cover;
        // Detail fades out before it is so fine that samples would skip over it and flicker.
        let texels_apart = times((reach >> 4).pow(2) >> 10, self.spacing * 102) >> 2;
        let coarse = (percent(240) - 2 * texels_apart).min(FULL);
        if coarse > 0 && density > -percent(16) {
            // It slides over the rest, so that clouds change their shapes.
            let detail = noise(u.wrapping_mul(4).wrapping_add(v), 4 * v - u - self.drift);
            density += times(detail, coarse * 5 / 16);
            let fine = (percent(250) - 5 * texels_apart).min(FULL);
            if fine > 0 {
                density += times(noise(u.wrapping_mul(11), 11 * v), times(fine, percent(10)));
            }
        }
        if density <= 0 {
            return None;
        }
        let thinning = body - noise(u + self.sunward[0], v + self.sunward[1]);
        let depth = density - self.cover.max(0) / 2;
        Some(Puff {
            opacity: times(ease((density * self.edge) >> 2), fade),
            light: ease(percent(72) - depth * 5 / 4 + thinning * 3 / 2),
        })
    }
}

impl Puff {
    /// Near the sun its thin parts shine.
    #[inline(always)]
    pub fn color(&self, dome: &Dome, sky: &Sample) -> Rgb {
        let gain = percent(85) + times(sky.phase >> 6, dome.day);
        three!(|i| dome.shade[i] + times(times(dome.lit[i], gain) - dome.shade[i], self.light))
    }
}
