//! The gradient behind a scene.
//!
//! Its colour is worked out once for each run of 8 pixels and dithered as it is written, because
//! a dark gradient has too few bytes to spare, above all in an HDR buffer.

use crate::cartridge::Backdrop;
use crate::image::{BAYER, Color, Format, Ratio, Rows, Size};
use crate::lanes::{One, Word};
use crate::math::Fx;

const RUN: usize = 8;
/// 1 in the Q12 numbers that place a pixel.
const ONE: i32 = 1 << 12;
/// The frame's edge, as a Q12 fraction of the radius of the pool of light.
const EDGE: i32 = ONE * 3 / 4;
const FULL_SCALE: i32 = 255 << 8;

/// A backdrop for one frame. Colours are bytes in Q8.
pub(super) struct Gradient {
    colors: [[i32; 3]; 3],
    glow: [i32; 3],
    glow_height: i32,
    dither: bool,
    /// What a pixel adds to a Q28 coordinate that goes from -1 to 1, across and down.
    steps: [i32; 2],
}

impl Gradient {
    pub fn new(backdrop: &Backdrop, size: Size, ratio: Ratio, dither: bool) -> Self {
        let levels = |color: Color| {
            let fractions = ratio.fractions(color, 16);
            fractions.map(|fraction| (fraction.min(1 << 16) * 255) >> 8)
        };
        Self {
            colors: backdrop.colors.map(levels),
            glow: levels(backdrop.glow),
            glow_height: backdrop.glow_height.clamp(-Fx::ONE, Fx::ONE).to_bits() >> 4,
            dither,
            steps: [size.width(), size.height()].map(|side| (1 << 29) / i32::from(side)),
        }
    }

    pub fn paint<F: Format>(&self, rows: &mut Rows<'_, F>) {
        for (y, row) in rows.iter_mut() {
            let down = ((i32::from(y) * self.steps[1] + self.steps[1] / 2) >> 16) - ONE;
            self.paint_row::<F>(
                row,
                down,
                usize::from(y % 2),
                BAYER[usize::from(y % 4)].map(i32::from),
            );
        }
    }

    fn paint_row<F: Format>(
        &self,
        row: &mut [F::Word],
        down: i32,
        stagger: usize,
        thresholds: [i32; 4],
    ) {
        // The parabola through the three colours has no crease at the middle one.
        let [top, middle, bottom] = self.colors;
        let base = [0, 1, 2].map(|i| {
            let bend = ((top[i] + bottom[i] - 2 * middle[i]) * down) >> 12;
            (middle[i] + (((bottom[i] - top[i] + bend) * down) >> 13)).max(0)
        });
        let noise = F::BITS.map(|bits| {
            thresholds.map(|t| {
                if self.dither {
                    (2 * t + 1) << (11 - bits)
                } else {
                    128
                }
            })
        });
        let from_pool = ((down + self.glow_height) * EDGE) >> 12;
        let room = ONE - ((from_pool * from_pool) >> 12);
        let run_at = |across: i32| {
            let from_pool = (((across >> 16) - ONE) * EDGE) >> 12;
            let fade = (room - ((from_pool * from_pool) >> 12)).max(0);
            let weight = (((fade * fade) >> 12) * fade) >> 12;
            let color = [0, 1, 2].map(|i| base[i] + ((self.glow[i] * weight) >> 12));
            let mut words = [F::Word::default(); RUN];
            for x in 0..4 {
                let level = |i: usize| One((color[i] + noise[i][x]).min(FULL_SCALE));
                Word::store(F::pack([level(0), level(1), level(2)]), &mut words[x..=x]);
                words[x + 4] = words[x];
            }
            words
        };
        // Runs lie like bricks, so that their steps do not line up into stripes.
        let (head, row) = row.split_at_mut((stagger * RUN / 2).min(row.len()));
        // The pool is in the middle, so each run serves both sides.
        let (runs, rest) = row.as_chunks_mut::<RUN>();
        let (left, right) = runs.split_at_mut(runs.len().div_ceil(2));
        let mut mirrored = right.iter_mut().rev();
        let half_run = self.steps[0].saturating_mul(RUN as i32 / 2).min(1 << 28);
        for (run, halves) in left.iter_mut().zip((1 + stagger as i32..).step_by(2)) {
            let words = run_at(halves * half_run);
            *run = words;
            if let Some(twin) = mirrored.next() {
                *twin = words;
            }
        }
        let edge = run_at(half_run / 2);
        for part in [head, rest] {
            part.iter_mut()
                .zip(edge)
                .for_each(|(pixel, word)| *pixel = word);
        }
    }
}
