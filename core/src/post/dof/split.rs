//! The first step: what lies on one side of the focus, weighted by how blurred it is, averaged over blocks.
//!
//! What is sharp has no weight, so it cannot bleed into the blur. Each pixel keeps its own weight
//! behind the focus in its spare top byte, so that depth is not needed again.

use super::layers::{COVERED, Planes};
use super::optics::{Ramp, SHARE_BITS};
use crate::lanes::{Kernel, Lanes, One, keep_rolled, three};
use crate::post::columns::{across, each_column};
use crate::post::level::Level;
use crate::post::texel::{ALTERNATE_BYTES, BOTH_HALVES, Elevens};
use crate::raster::Depth;

/// The mark of a pixel that the layers replace altogether.
pub const FULL_MARK: i32 = 32;
/// Its weight in a block's sums.
const FULL_WEIGHT: i32 = 64;

/// A band, and where one side of it goes.
pub struct Split<'a, D> {
    pub ramp: Ramp,
    pub marks: bool,
    pub band: Level,
    pub pixels: &'a mut [u32],
    pub depth: &'a [D],
    pub planes: Planes<'a>,
}

/// Reduces blocks of `N` by `N` pixels.
pub struct Blocks<'a, D, const N: usize>(pub Split<'a, D>);

impl<D: Depth, const N: usize> Kernel for Blocks<'_, D, N> {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        self.0.blocks::<L, N>(zero);
    }
}

impl<D: Depth> Split<'_, D> {
    #[inline(always)]
    fn blocks<L: Lanes, const N: usize>(self, zero: L) {
        let ([red_blue, green], blur) = (self.planes.colors, self.planes.blur);
        let sieve = Sieve {
            ramp: self.ramp,
            marks: self.marks,
            has_blur: !blur.is_empty(),
        };
        let (band, pixels) = (self.band, self.pixels);
        let depth = &self.depth[..pixels.len()];
        let (width, run) = (band.width.div_ceil(N), N * L::COUNT);
        let (whole, mut blur) = (band.width / run, blur.chunks_mut(width));
        let rows = red_blue.chunks_mut(width).zip(green.chunks_mut(width));
        for (y, (red_blue, green)) in rows.enumerate() {
            let blur = blur.next().unwrap_or_default();
            // Rows beyond the frame's last repeat it, and so do columns.
            let mut starts = [0; N];
            each_column!(N, |i| starts[i] =
                (y * N + i).min(band.height - 1) * band.width);
            let runs = (red_blue.chunks_exact_mut(L::COUNT)).zip(green.chunks_exact_mut(L::COUNT));
            for (i, (red_blue, green)) in runs.take(whole).enumerate() {
                let texels = sieve.block::<L, D, N>(zero, pixels, depth, &starts, i * run);
                texels[0].store_u32(red_blue);
                texels[1].store_u32(green);
                texels[2].store_u32(blur.get_mut(i * L::COUNT..).unwrap_or_default());
            }
            for x in whole * L::COUNT..width {
                let spans = starts.map(|start| start + x * N..start + band.width.min(x * N + N));
                let texels = edge::<D, N>(&sieve, pixels, depth, spans);
                (red_blue[x], green[x]) = (texels[0].0 as u32, texels[1].0 as u32);
                texels[2].store_u32(blur.get_mut(x..).unwrap_or_default());
            }
        }
    }
}

/// A block that does not fill the lanes.
#[inline(never)]
fn edge<D: Depth, const N: usize>(
    sieve: &Sieve,
    pixels: &mut [u32],
    depth: &[D],
    spans: [core::ops::Range<usize>; N],
) -> [One; 3] {
    let at = |i: usize| (spans[i / N % N].start + i % N).min(spans[i / N % N].end - 1);
    let mut whole: [u32; 16] = core::array::from_fn(|i| pixels[at(i)]);
    let depth: [D; 16] = core::array::from_fn(|i| depth[at(i)]);
    let starts = core::array::from_fn(|row| row * N);
    let texels = sieve.block::<One, D, N>(One(0), &mut whole, &depth, &starts, 0);
    for (span, row) in spans.into_iter().zip(whole.chunks(N)) {
        pixels[span.clone()].copy_from_slice(&row[..span.len()]);
    }
    texels
}

struct Sieve {
    ramp: Ramp,
    marks: bool,
    has_blur: bool,
}

impl Sieve {
    /// One texel in each lane, from pixel `left` on in the `N` rows at some `starts`.
    #[inline(always)]
    fn block<L: Lanes, D: Depth, const N: usize>(
        &self,
        zero: L,
        pixels: &mut [u32],
        depth: &[D],
        starts: &[usize; N],
        left: usize,
    ) -> [L; 3] {
        // A word's halves hold the sum of four weighted bytes. More than that are made smaller.
        let term = |word: L| match N {
            2 => word,
            _ => word.shr_unsigned(2) & (0x3fff * BOTH_HALVES),
        };
        let (mut sums, mut is_reached) = ([[zero; 4]; 3], false);
        for &start in starts {
            keep_rolled();
            let run = start + left..start + left + N * L::COUNT;
            let (pixels, depth) = (&mut pixels[run.clone()], &depth[run]);
            each_column!(N, |x| {
                let (pixels, depth) = (&mut pixels[x * L::COUNT..], &depth[x * L::COUNT..]);
                let steps = self.ramp.steps(D::load(zero, depth) << D::DROPPED_BITS);
                let (mut share, i) = (zero, x % L::COUNT);
                if L::any(zero.less(steps)) {
                    let pixel = zero.load_u32(pixels);
                    let green = ((pixel >> 8) & 0xff) | ((COVERED / 8) << 16);
                    (share, is_reached) = (self.ramp.share(steps), true);
                    let weight = out_of(FULL_WEIGHT, share);
                    sums[0][i] = sums[0][i] + term((pixel & ALTERNATE_BYTES) * weight);
                    sums[1][i] = sums[1][i] + term(green * weight);
                    if self.has_blur {
                        sums[2][i] = sums[2][i] + self.ramp.limit(steps);
                    }
                }
                if self.marks {
                    mark(pixels, share);
                }
            });
        }
        if !is_reached {
            return [zero; 3];
        }
        let sums = three!(|i| across::<L, N>(sums[i]));
        let color = |sum: L| (sum + 16 * BOTH_HALVES).shr_unsigned(5) & Elevens::MASK;
        let blur = self.ramp.blur(sums[2] >> (N * N).ilog2());
        [color(sums[0]), color(sums[1]), blur.min(zero.splat(0x7ff))]
    }
}

#[inline(always)]
fn out_of<L: Lanes>(whole: i32, share: L) -> L {
    let bits = SHARE_BITS - whole.ilog2();
    (share + (1 << (bits - 1))) >> bits
}

/// Keeps a share in the top byte of the first pixel in each lane.
#[inline(always)]
fn mark<L: Lanes>(pixels: &mut [u32], share: L) {
    let color = share.load_u32(pixels) & 0xff_ffff;
    (color | (out_of(FULL_MARK, share) << 24)).store_u32(pixels);
}

/// Only marks the pixels.
pub struct Mark<'a, D> {
    pub ramp: Ramp,
    pub pixels: &'a mut [u32],
    pub depth: &'a [D],
}

impl<D: Depth> Kernel for Mark<'_, D> {
    #[inline(always)]
    fn run<L: Lanes>(self, _: L) {
        for (pixel, depth) in self.pixels.iter_mut().zip(self.depth) {
            let share = self.ramp.share(self.ramp.steps(One(depth.nearness())));
            mark(core::slice::from_mut(pixel), share);
        }
    }
}
