//! A line on the screen, stepped along its longer axis.
//!
//! At each step it covers a run of the other axis. A blended line gives the pixels at the run's
//! ends their share of it, which smooths its edges. One that writes depth cannot be mixed with what
//! is drawn later, and takes the pixels whose centres it covers.

use bytemuck::{Pod, Zeroable};

use super::vertex::{FULL, SUBPIXEL_BITS};
use super::{Blend, Canvas, Depth, first_pixel};
use crate::image::Format;
use crate::lanes::{One, Word, keep_rolled};
use crate::math::reciprocal::Reciprocal;

/// Places along the shorter axis are in pixels with so many fraction bits.
const BITS: u32 = 16;
const PIXEL: i32 = 1 << BITS;
/// What a pixel of a line costs a Cortex-M0+.
const PIXEL_CYCLES: u32 = 80;

/// A value at the first step, and what each step adds.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Ramp([i32; 2]);

impl Ramp {
    #[inline(always)]
    fn at(self, steps: i32) -> i32 {
        (One(self.0[1]) * steps + self.0[0]).0
    }
}

/// A line that is ready for any band.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Segment {
    /// The first pixel along its longer axis, and the one after its last.
    steps: [i32; 2],
    /// Its lesser edge along the other axis.
    edge: Ramp,
    depth: Ramp,
    width: i32,
    /// Out of [`FULL`].
    alpha: i32,
    /// Bytes in bits 8 to 15, and the half that rounds them.
    color: [i32; 3],
    is_upright: u16,
    /// 0 if it is opaque, 1 if it mixes and 2 if it adds.
    blend: u16,
}

impl Segment {
    /// Each end is a place within ±2¹⁸ subpixels and a depth. `width` is in subpixels too, up to
    /// 256 pixels. `None` if it would draw nothing.
    pub fn new(
        mut ends: [([i32; 2], i32); 2],
        width: i32,
        (color, alpha, blend): ([u8; 3], i32, Blend),
    ) -> Option<Self> {
        let length = |axis: usize| ends[0].0[axis].abs_diff(ends[1].0[axis]);
        let along = usize::from(length(0) < length(1));
        let per_subpixel = Reciprocal::fine(length(along));
        if ends[0].0[along] > ends[1].0[along] {
            ends.reverse();
        }
        let [(from, near), (to, far)] = ends;
        let steps = [first_pixel(from[along]), first_pixel(to[along])];
        let lead = (steps[0] << SUBPIXEL_BITS) + (1 << (SUBPIXEL_BITS - 1)) - from[along];
        let ramp = |start: i32, change: i32, bits: u32| {
            let slope = per_subpixel.times(change, (bits + SUBPIXEL_BITS) as i32);
            let to_first = per_subpixel.times(change, bits as i32).wrapping_mul(lead);
            Ramp([(start << bits).wrapping_add(to_first), slope])
        };
        let (start, finer) = (from[1 - along], BITS - SUBPIXEL_BITS);
        let blend = match blend {
            Blend::Mask { cutoff } if alpha * 255 < i32::from(cutoff) * FULL => return None,
            Blend::Opaque | Blend::Mask { .. } => 0,
            Blend::Alpha => 1,
            Blend::Add => 2,
        };
        let Ramp([middle, slope]) = ramp(start, to[1 - along] - start, finer);
        (steps[0] < steps[1]).then(|| Self {
            steps,
            edge: Ramp([middle - (width << (finer - 1)), slope]),
            depth: ramp(near, far.saturating_sub(near), 0),
            width: width << finer,
            alpha,
            color: color.map(|it| i32::from(it) << 8 | 0x80),
            is_upright: along as u16,
            blend,
        })
    }

    /// The first row that it may touch, and the one after its last.
    pub fn rows(&self) -> [i32; 2] {
        if self.is_upright != 0 {
            return self.steps;
        }
        let [a, b] = [0, self.steps[1] - self.steps[0] - 1].map(|it| self.edge.at(it));
        [a.min(b) >> BITS, ((a.max(b) + self.width) >> BITS) + 1]
    }

    pub fn draw<F: Format, D: Depth>(&self, canvas: &mut Canvas<'_, F, D>) {
        let window = canvas.window();
        let mut limits = [[0, window.width], [window.top, window.bottom]];
        let mut strides = [1, window.width];
        if self.is_upright != 0 {
            limits.reverse();
            strides.reverse();
        }
        let [[start, end], [least, most]] = limits;
        let (colors, origin) = (canvas.color.pixels_mut(), window.top * window.width);
        let mut count = 0;
        for step in self.steps[0].max(start)..self.steps[1].min(end) {
            let done = step - self.steps[0];
            let (mut from, mut to) = (self.edge.at(done), self.edge.at(done) + self.width);
            if self.blend == 0 {
                [from, to] = [from, to].map(|it| (it + PIXEL / 2 - 1) & -PIXEL);
            }
            (from, to) = (from.max(least << BITS), to.min(most << BITS));
            let depth = self.depth.at(done) >> D::DROPPED_BITS;
            let mut index = (step * strides[0] + (from >> BITS) * strides[1] - origin) as usize;
            while from < to {
                keep_rolled();
                let next = ((from | (PIXEL - 1)) + 1).min(to);
                let words = colors.get_mut(index).zip(canvas.depth.get_mut(index));
                if let Some((color, old)) = words.filter(|it| depth >= (*it.1).into() as i32) {
                    match self.blend {
                        0 => {
                            let word = F::pack(self.color.map(One));
                            F::Word::store(word, core::slice::from_mut(color));
                            D::store(One(depth), core::slice::from_mut(old));
                        }
                        _ => self.mix::<F>(next - from, color),
                    }
                }
                (from, index, count) = (next, index + strides[1] as usize, count + 1);
            }
        }
        if let Some(cycles) = &mut canvas.cycles {
            *cycles = cycles.saturating_add(PIXEL_CYCLES.saturating_mul(count));
        }
    }

    #[inline(never)]
    fn mix<F: Format>(&self, cover: i32, word: &mut F::Word) {
        let alpha = One((self.alpha * cover + PIXEL / 2) >> BITS);
        let color = self.color.map(One);
        let old = One((*word).into() as i32);
        let (new, _) = match self.blend {
            1 => Blend::Alpha.apply::<F, One>(color, alpha, old, true),
            _ => Blend::Add.apply::<F, One>(color, alpha, old, true),
        };
        F::Word::store(new, core::slice::from_mut(word));
    }
}
