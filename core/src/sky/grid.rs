//! Colours on a coarse grid, and the loop that takes them to every pixel.
//!
//! A row of nodes is spread to the frame's width once. Each pixel then mixes the rows above and
//! below it. Two channels share a word, so both steps are exact sums that any band repeats.

use super::haze::{Haze, Ruler};
use crate::image::{BAYER, Size};
use crate::lanes::{Kernel, Lanes, One, Word, keep_rolled};
use crate::raster::Depth;

/// Weights between nodes add up to 2 to this power, which no cell's side exceeds.
const WEIGHT_BITS: u32 = 5;
/// A node's channels are bytes with three fraction bits.
pub const BRIGHTEST: i32 = 255 << 3;
const RUN: usize = 8;
const PAIR: i32 = 0x0001_0001;

/// Red over blue, and clearness over green.
pub type Node = [u32; 2];

/// `clear` is how much of what lies beyond the air shows, up to [`BRIGHTEST`].
#[inline(always)]
pub const fn node([r, g, b]: [i32; 3], clear: i32) -> Node {
    [(r << 16 | b) as u32, (clear << 16 | g) as u32]
}

/// A node's two words for each of 8 pixels, in the even row of nodes and in the odd one.
pub type Run = [[[u32; RUN]; 2]; 2];

/// A cell's width and height, as powers of two.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub across: u32,
    pub down: u32,
}

impl Cell {
    pub const fn new(size: Size, has_clouds: bool) -> Self {
        let (across, down) = match (size.height(), has_clouds) {
            (..720, true) => (2, 2),
            (..1600, true) => (3, 3),
            (_, true) => (4, 4),
            (..320, false) => (3, 2),
            (..900, false) => (4, 3),
            (_, false) => (5, 4),
        };
        Self { across, down }
    }

    /// The weights, at a row of pixels, of the even and the odd row of nodes.
    pub const fn weights(self, y: i32) -> [i32; 2] {
        let below = (y << (WEIGHT_BITS - self.down)) & ((1 << WEIGHT_BITS) - 1);
        let above = (1 << WEIGHT_BITS) - below;
        if (y >> self.down) & 1 == 0 {
            [above, below]
        } else {
            [below, above]
        }
    }

    /// Fills the pixels from `x` to the next node, in one of the two rows.
    #[inline(always)]
    pub fn spread(self, runs: &mut [Run], row: usize, x: usize, [left, right]: [&Node; 2]) {
        for word in 0..2 {
            let step = right[word].wrapping_sub(left[word]) << (WEIGHT_BITS - self.across);
            let mut sum = (left[word] << WEIGHT_BITS) + ((PAIR as u32) << (WEIGHT_BITS - 1));
            for quad in x / 4..(x + (1 << self.across)) / 4 {
                let Some(run) = runs.get_mut(quad / 2) else {
                    break;
                };
                for level in &mut run[row % 2][word].as_chunks_mut::<4>().0[quad % 2] {
                    *level = (sum >> WEIGHT_BITS) & 0x07ff_07ff;
                    sum = sum.wrapping_add(step);
                }
            }
        }
    }
}

pub const fn runs(size: Size) -> usize {
    (size.width() as usize).div_ceil(RUN)
}

/// A node's two words at some pixels of a run, with five more fraction bits.
#[inline(always)]
fn between<L: Lanes>(zero: L, run: &Run, at: usize, [even, odd]: [i32; 2]) -> [L; 2] {
    [
        zero.load_u32(&run[0][0][at..]) * even + zero.load_u32(&run[1][0][at..]) * odd,
        zero.load_u32(&run[0][1][at..]) * even + zero.load_u32(&run[1][1][at..]) * odd,
    ]
}

/// How much shows of what lies beyond the air, with 16 fraction bits.
pub fn clearness(runs: &[Run], x: usize, weights: [i32; 2]) -> i32 {
    let at = |run| between(One(0), run, x % RUN, weights)[1].shr_unsigned(16).0;
    runs.get(x / RUN).map_or(0, at)
}

/// Each row's thresholds, in both halves of a word. The last row rounds, and does not dither.
static THRESHOLDS: [[u32; RUN]; 5] = {
    let (mut rows, mut i) = ([[128 * PAIR as u32; RUN]; 5], 0);
    while i < 4 * RUN {
        rows[i / RUN][i % RUN] = (BAYER[i / RUN][i % 4] as u32 * 16 + 8) * PAIR as u32;
        i += 1;
    }
    rows
};

pub fn thresholds(y: i32, dither: bool) -> &'static [u32; RUN] {
    &THRESHOLDS[if dither { y as usize % 4 } else { 4 }]
}

/// One row of pixels: the sky where nothing is drawn, and haze over the rest.
pub struct Row<'a, D> {
    pub pixels: &'a mut [u32],
    pub depths: &'a [D],
    pub paint: Paint<'a>,
}

pub struct Paint<'a> {
    pub air: &'a [Run],
    /// The same, but for clouds.
    pub sky: &'a [Run],
    pub weights: [i32; 2],
    pub thresholds: &'a [u32; RUN],
    pub ruler: Ruler,
    pub haze: &'a Haze,
}

impl<D: Depth> Kernel for Row<'_, D> {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let paint = &self.paint;
        let (pixels, last_pixels) = self.pixels.as_chunks_mut::<RUN>();
        let (depths, last_depths) = self.depths.as_chunks::<RUN>();
        let mut layers = paint.air.iter().zip(paint.sky);
        for ((pixels, depths), layers) in pixels.iter_mut().zip(depths).zip(&mut layers) {
            paint.run(zero, pixels, depths, layers);
        }
        if let Some(layers) = layers.next() {
            paint.short_run(last_pixels, last_depths, layers);
        }
    }
}

impl Paint<'_> {
    #[inline(never)]
    fn short_run<D: Depth>(&self, pixels: &mut [u32], depths: &[D], layers: (&Run, &Run)) {
        let mut whole = ([0; RUN], [D::default(); RUN]);
        whole.0[..pixels.len()].copy_from_slice(pixels);
        whole.1[..depths.len()].copy_from_slice(depths);
        self.run(One(0), &mut whole.0, &whole.1, layers);
        pixels.copy_from_slice(&whole.0[..pixels.len()]);
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn run<L: Lanes, D: Depth>(
        &self,
        zero: L,
        pixels: &mut [u32; RUN],
        depths: &[D; RUN],
        (air, sky): (&Run, &Run),
    ) {
        for step in 0..RUN / L::COUNT {
            keep_rolled();
            let at = step * L::COUNT;
            let depth = Word::load(zero, &depths[at..]);
            let threshold = zero.load_u32(&self.thresholds[at..]);
            let is_solid = zero.less(depth);
            let mut pixel = zero;
            if L::any(depth.less(zero.splat(1))) {
                let [outer, middle] = between(zero, sky, at, self.weights);
                pixel = pack(outer + threshold, middle + threshold);
            }
            if L::any(is_solid) {
                let place = self.ruler.place(depth << D::DROPPED_BITS);
                let index = (place + threshold.shr_unsigned(20)) >> 4;
                let hidden = index.look_up(&self.haze.opacities, |it| it);
                let [outer, middle] = between(zero, air, at, self.weights);
                let air = [outer + threshold, middle + threshold];
                let hazed = veil(zero.load_u32(&pixels[at..]), air, hidden, threshold);
                pixel = L::select(is_solid, hazed, pixel);
            }
            pixel.store_u32(&mut pixels[at..]);
        }
    }
}

/// A pixel from red over blue and from green, each with 8 fraction bits.
#[inline(always)]
fn pack<L: Lanes>(outer: L, middle: L) -> L {
    ((outer >> 8) & 0x00ff_00ff) | (middle & 0xff00)
}

/// Moves each channel of a pixel toward the air's, by its own part of `hidden`.
#[inline(always)]
fn veil<L: Lanes>(pixel: L, [outer, middle]: [L; 2], hidden: L, threshold: L) -> L {
    let own = pixel & 0x00ff_00ff;
    let red = (outer.shr_unsigned(24) - (own >> 16)) * (hidden >> 16);
    let green = (((middle >> 8) & 0xff) - ((pixel >> 8) & 0xff)) * ((hidden >> 8) & 0xff);
    let blue = (((outer >> 8) & 0xff) - (pixel & 0xff)) * (hidden & 0xff);
    pack(
        (own << 8) + (red << 16) + blue + threshold,
        (pixel & 0xff00) + green + threshold,
    )
}
