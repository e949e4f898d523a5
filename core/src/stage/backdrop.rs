//! The gradient behind a scene.
//!
//! Its colour is worked out once for each run of 8 pixels and dithered as it is written, because
//! a dark gradient has too few bytes to spare, above all in an HDR buffer.

use crate::cartridge::Backdrop;
use crate::image::{BAYER, Color, Format, Ratio, Rows, Size};
use crate::lanes::{One, Word, three};
use crate::math::Fx;

const RUN: usize = 8;
/// 1 in the Q12 numbers that place a pixel.
const ONE: i32 = 1 << 12;
/// The frame's edge, as a Q12 fraction of the radius of the pool of light.
const EDGE: i32 = ONE * 3 / 4;

/// A backdrop for one frame. Colours are bytes in Q8.
pub(super) struct Gradient {
    colors: [[i32; 3]; 3],
    glow: [i32; 3],
    glow_height: i32,
    /// [`EDGE`] across and down, for a pool of any size.
    edges: [i32; 2],
    dither: bool,
    /// What a pixel adds to a Q28 coordinate that goes from -1 to 1, across and down.
    steps: [i32; 2],
}

impl Gradient {
    pub fn new(backdrop: &Backdrop, size: Size, ratio: Ratio, dither: bool) -> Self {
        let levels = |color: Color, most: i32| {
            let fractions = ratio.fractions(color, 16);
            fractions.map(|fraction| (fraction.min(most << 16) * 255) >> 8)
        };
        Self {
            colors: backdrop.colors.map(|it| levels(it, 1)),
            // A pool past the range still widens its own white middle.
            glow: levels(backdrop.glow, 4),
            edges: (backdrop.glow_size).map(|it| (EDGE << 16) / it.to_bits().max(1 << 12)),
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
        // What a channel may be, so that noise does not carry it out of its bits.
        let most = F::BITS.map(|bits| (1 << 16) - (1 << (16 - bits)));
        let square = |offset: i32, edge: i32| ((offset * edge) >> 12).abs().min(ONE).pow(2) >> 12;
        let room = ONE - square(down + self.glow_height, self.edges[1]);
        let weight_at = |across: i32| {
            let fade = (room - square((across >> 16) - ONE, self.edges[0])).max(0);
            (((fade * fade) >> 12) * fade) >> 12
        };
        let pattern = |weight: i32| {
            let color = three!(|i| (base[i] + ((self.glow[i] * weight) >> 12)).min(most[i]));
            let mut words = [F::Word::default(); 4];
            for x in 0..4 {
                let levels = three!(|i| One(color[i] + noise[i][x]));
                Word::store(F::pack(levels), &mut words[x..=x]);
            }
            words
        };
        let mut last = (weight_at(0), pattern(weight_at(0)));
        if room == 0 || self.glow == [0; 3] {
            let (fours, rest) = row.as_chunks_mut::<4>();
            fours.iter_mut().for_each(|it| lay(it, last.1));
            return rest.copy_from_slice(&last.1[..rest.len()]);
        }
        let edge = last.1;
        // Runs lie like bricks, so that their steps do not line up into stripes.
        let (head, row) = row.split_at_mut((stagger * RUN / 2).min(row.len()));
        // The pool is in the middle, so each run serves both sides.
        let (runs, rest) = row.as_chunks_mut::<RUN>();
        let (left, right) = runs.split_at_mut(runs.len().div_ceil(2));
        let mut mirrored = right.iter_mut().rev();
        let half_run = self.steps[0].saturating_mul(RUN as i32 / 2).min(1 << 28);
        for (run, halves) in left.iter_mut().zip((1 + stagger as i32..).step_by(2)) {
            let weight = weight_at(halves * half_run);
            if weight != last.0 {
                last = (weight, pattern(weight));
            }
            lay(run, last.1);
            if let Some(twin) = mirrored.next() {
                lay(twin, last.1);
            }
        }
        for part in [head, rest] {
            part.iter_mut()
                .zip(edge.into_iter().cycle())
                .for_each(|(pixel, word)| *pixel = word);
        }
    }
}

/// Word by word: a board would call a routine to copy arrays that may not be aligned.
#[inline(always)]
fn lay<W: Copy, const N: usize>(run: &mut [W; N], pattern: [W; 4]) {
    for (x, word) in run.iter_mut().enumerate() {
        *word = pattern[x % 4];
    }
}
