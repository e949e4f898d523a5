//! One pair of rays: rotate, squash, blur, expand, and rotate back.
//!
//! The rotation is a shear, which turns each line at the rays' angle into a row. The picture is
//! never turned whole: its lines are taken one at a time, and only those that cross a light.

use crate::lanes::{One, keep_rolled, three};
use crate::math::{Angle, Fx, exp2};
use crate::post::level::{Level, lit};
use crate::post::texel::{Light, Packing, WHOLE};

/// How many texels along a line make one cell.
const SQUASH: usize = 4;
/// Of the share of a cell that the blur lets in.
const UPTAKE_BITS: u32 = 13;
/// A ray halves so many times along its length.
const HALVINGS: i32 = 4;

/// Red, green and blue in 256ths of a texel's step.
type Cell = [i32; 3];
/// The first step at which a line meets light, and the one after the last.
type Span = [u16; 2];

/// One of a picture's two directions.
#[derive(Clone, Copy)]
struct Axis {
    count: usize,
    stride: usize,
}

/// Lines at one angle, a texel apart. Each takes a texel's step along one axis, and up to as
/// much across it.
pub struct Streak {
    width: usize,
    is_steep: bool,
    along: Axis,
    across: Axis,
    /// In Q16.
    slope: i32,
    /// How many lines start before the picture's first texel.
    lead: i32,
    uptake: i32,
    /// In 256ths.
    gain: i32,
}

impl Streak {
    pub const fn scratch_words(level: Level) -> usize {
        let sides = level.width + level.height;
        Self::lines(level.width, level.height) + 3 * (sides / SQUASH + 2)
    }

    const fn lines(along: usize, across: usize) -> usize {
        along + across + 1
    }

    /// `length` is in texels, and `gain` in 256ths.
    pub fn new(level: Level, angle: Angle, length: Fx, gain: i32) -> Self {
        let (sin, cos) = angle.sin_cos();
        let [right, down] = [cos, -sin].map(|it| it.to_num::<Fx>());
        let is_steep = down.abs() > right.abs();
        let x = Axis {
            count: level.width,
            stride: 1,
        };
        let y = Axis {
            count: level.height,
            stride: level.width,
        };
        let (along, across, run, rise) = match is_steep {
            true => (y, x, down, right),
            false => (x, y, right, down),
        };
        let slope = (rise / run).to_bits();
        let steps = length.saturating_mul(run.abs()).max(Fx::DELTA);
        let kept = exp2(-(Fx::ONE * HALVINGS * SQUASH as i32).saturating_div(steps));
        let uptake = (Fx::ONE - kept).to_bits() >> (16 - UPTAKE_BITS);
        Self {
            width: level.width,
            is_steep,
            along,
            across,
            slope,
            lead: ((slope.max(0) * (along.count as i32 - 1)) >> 16) + 1,
            uptake: uptake.min((1 << UPTAKE_BITS) - 1),
            gain,
        }
    }

    /// Adds the rays of what is `bright` to `rays`.
    pub fn draw(&self, bright: &[u32], rays: &mut [u32], scratch: &mut [u32]) {
        let (spans, cells) = scratch.split_at_mut(Self::lines(self.along.count, self.across.count));
        let count = (self.along.count - 1) / SQUASH + 2;
        let cells: &mut [Cell] = bytemuck::cast_slice_mut(&mut cells[..3 * count]);
        let spans: &mut [Span] = bytemuck::cast_slice_mut(spans);
        self.find_light(bright, spans);
        for (line, &span) in (-self.lead..).zip(&*spans) {
            if span[0] < span[1] {
                self.squash(line, span, bright, cells);
                self.blur(cells);
                self.expand(line, cells, rays);
            }
        }
    }

    fn find_light(&self, bright: &[u32], spans: &mut [Span]) {
        spans.fill([u16::MAX, 0]);
        for (y, row) in bright.chunks(self.width).enumerate() {
            for x in lit(row, u32::MAX).filter(|&x| row[x] != 0) {
                let (step, side) = if self.is_steep { (y, x) } else { (x, y) };
                let line = side as i32 - ((self.slope * step as i32) >> 16) + self.lead;
                for [start, end] in &mut spans[line as usize - 1..][..2] {
                    (*start, *end) = ((step as u16).min(*start), (step as u16 + 1).max(*end));
                }
            }
        }
    }

    /// The texels on both sides of a line at one step, and the second one's weight.
    #[inline(always)]
    fn beside(&self, line: i32, step: usize) -> ([Option<usize>; 2], u32) {
        let drift = self.slope * step as i32;
        let index = |side: i32| {
            let is_inside = (side as u32) < self.across.count as u32;
            is_inside.then(|| step * self.along.stride + side as usize * self.across.stride)
        };
        let side = line + (drift >> 16);
        let weight = (((drift as u32) & 0xffff) * WHOLE + (1 << 15)) >> 16;
        ([index(side), index(side + 1)], weight)
    }

    /// Each step is shared between two cells, so that a ray's centre moves smoothly.
    fn squash(&self, line: i32, [start, end]: Span, bright: &[u32], cells: &mut [Cell]) {
        cells.fill([0; 3]);
        for step in usize::from(start)..usize::from(end) {
            let ([first, second], weight) = self.beside(line, step);
            let at = |index: Option<usize>| index.map_or(0, |index| bright[index]);
            let light = Light::mix([at(first), at(second)], [WHOLE - weight, weight]);
            if light != 0 {
                let (light, later) = (Light::unpack(light), (step % SQUASH) as i32 * 16);
                for (cell, share) in cells[step / SQUASH..].iter_mut().zip([64 - later, later]) {
                    *cell = three!(|i| cell[i] + light[i].0 * share);
                }
            }
        }
    }

    /// Smears forward and then back, which makes a cusp that falls exponentially to both sides.
    fn blur(&self, cells: &mut [Cell]) {
        let smear = |light: &mut Cell, cell: &mut Cell| {
            *light = three!(|i| light[i] + (((cell[i] - light[i]) * self.uptake) >> UPTAKE_BITS));
            *cell = *light;
        };
        let mut light = [0; 3];
        cells.iter_mut().for_each(|cell| smear(&mut light, cell));
        // This much would have come back from beyond the picture's edge.
        let kept = (1 << UPTAKE_BITS) - self.uptake;
        let returning = (kept << UPTAKE_BITS) / (kept + (1 << UPTAKE_BITS));
        light = three!(|i| (light[i] * returning) >> UPTAKE_BITS);
        let backward = cells.iter_mut().rev();
        backward.for_each(|cell| smear(&mut light, cell));
    }

    fn expand(&self, line: i32, cells: &[Cell], rays: &mut [u32]) {
        let level = |value: i32| ((value >> 3) * self.gain + (1 << 12)) >> 13;
        let mut texels = cells
            .iter()
            .map(|cell| Light::pack(three!(|i| One(level(cell[i]).min(Light::FULL[i])))).0 as u32);
        let mut from = texels.next().unwrap_or(0);
        for (to, first) in texels.zip((0..).step_by(SQUASH)) {
            if from | to != 0 {
                let lights = [
                    from,
                    Light::quarter::<true>(from, to),
                    Light::mean([from, from, to, to]),
                    Light::quarter::<false>(to, from),
                ];
                self.lay(
                    line,
                    first,
                    &lights[..SQUASH.min(self.along.count - first)],
                    rays,
                );
            }
            from = to;
        }
    }

    /// Shares the light at each step of a line, from the `first` on, between the texels beside it.
    #[inline(never)]
    fn lay(&self, line: i32, first: usize, lights: &[u32], rays: &mut [u32]) {
        for (&light, step) in lights.iter().zip(first..) {
            keep_rolled();
            let (sides, weight) = self.beside(line, step);
            let second = Light::mix([light], [weight]);
            for (index, part) in sides.into_iter().zip([light - second, second]) {
                if let Some(ray) = index.and_then(|index| rays.get_mut(index)) {
                    *ray = Light::add(*ray, part);
                }
            }
        }
    }
}
