//! The first step: what lies on one side of the focus, weighted by its mask, averaged over blocks.
//!
//! What is sharp has no weight, so it cannot bleed into the blur. Each pixel keeps its own mask
//! behind the focus in its spare top byte, so that depth is not needed again.

use super::layers::{COVERED, Planes};
use super::optics::Ramp;
use crate::lanes::{Kernel, Lanes, One, Word};
use crate::post::columns::{self, across, each_column};
use crate::post::level::Level;
use crate::post::texel::{ALTERNATE_BYTES, Elevens};
use crate::raster::Depth;

/// The mark of a pixel that the layers replace altogether.
pub const FULL_MARK: i32 = 32;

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
        let (band, sieve) = (self.band, (self.ramp, self.marks));
        let ([red_blue, green], blur) = (self.planes.colors, self.planes.blur);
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
                let mut sums = [zero; 3];
                for start in starts {
                    let (pixels, depth) = (
                        &mut self.pixels[start + i * run..],
                        &self.depth[start + i * run..],
                    );
                    sift::<L, D, N>(&sieve, &mut pixels[..run], &depth[..run], &mut sums);
                }
                let texels = mean::<L, N>(sums);
                texels[0].store_u32(red_blue);
                texels[1].store_u32(green);
                texels[2].store_u32(blur.get_mut(i * L::COUNT..).unwrap_or_default());
            }
            for x in whole * L::COUNT..width {
                let spans = starts.map(|start| start + x * N..start + band.width.min(x * N + N));
                let texels = edge::<D, N>(&sieve, self.pixels, self.depth, spans);
                (red_blue[x], green[x]) = (texels[0].0 as u32, texels[1].0 as u32);
                texels[2].store_u32(blur.get_mut(x..).unwrap_or_default());
            }
        }
    }
}

/// A block that does not fill the lanes.
#[inline(never)]
fn edge<D: Depth, const N: usize>(
    sieve: &(Ramp, bool),
    pixels: &mut [u32],
    depth: &[D],
    spans: [core::ops::Range<usize>; N],
) -> [One; 3] {
    let mut sums = [One(0); 3];
    for span in spans {
        let at = |x: usize| (span.start + x).min(span.end - 1);
        let mut run: [u32; N] = core::array::from_fn(|x| pixels[at(x)]);
        let depth: [D; N] = core::array::from_fn(|x| depth[at(x)]);
        sift::<One, D, N>(sieve, &mut run, &depth, &mut sums);
        pixels[span.clone()].copy_from_slice(&run[..span.len()]);
    }
    mean::<One, N>(sums)
}

/// Adds a run of `N` pixels for each lane to its texels' sums, and marks them if it is to.
#[inline(always)]
fn sift<L: Lanes, D: Depth, const N: usize>(
    &(ref ramp, marks): &(Ramp, bool),
    pixels: &mut [u32],
    depth: &[D],
    sums: &mut [L; 3],
) {
    let zero = sums[0].splat(0);
    let mut nearness = columns::load::<L, D, N>(zero, depth);
    each_column!(N, |i| nearness[i] = nearness[i] << D::DROPPED_BITS);
    if !ramp.reaches::<L, N>(nearness) {
        if marks {
            pixels.iter_mut().for_each(|pixel| *pixel &= 0xff_ffff);
        }
        return;
    }
    let (run, mut terms) = (columns::load::<L, u32, N>(zero, pixels), [[zero; 4]; 3]);
    each_column!(N, |i| {
        let blur = ramp.blur(nearness[i]);
        let mask = ramp.mask(blur);
        if marks {
            marked(run[i], mask).store_u32(&mut pixels[i * L::COUNT..]);
        }
        let green = ((run[i] >> 8) & 0xff) | ((COVERED / 8) << 16);
        terms[0][i] = (((run[i] & ALTERNATE_BYTES) * mask) >> 5) & Elevens::MASK;
        terms[1][i] = ((green * mask) >> 5) & Elevens::MASK;
        terms[2][i] = blur;
    });
    each_column!(3, |i| sums[i] = sums[i] + across::<L, N>(terms[i]));
}

#[inline(always)]
fn mean<L: Lanes, const N: usize>(sums: [L; 3]) -> [L; 3] {
    let (half, bits) = ((N * N / 2) as i32, (N * N).ilog2());
    let color = |sum: L| ((sum + Elevens::ONES * half) >> bits) & Elevens::MASK;
    let blur = ((sums[2] + half) >> bits).min(sums[2].splat(0x7ff));
    [color(sums[0]), color(sums[1]), blur]
}

#[inline(always)]
fn marked<L: Lanes>(pixel: L, mask: L) -> L {
    (pixel & 0xff_ffff) | (((mask + 4) >> 3) << 24)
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
            let mask = self.ramp.mask(self.ramp.blur(One(depth.nearness())));
            Word::store(
                marked(One(*pixel as i32), mask),
                core::slice::from_mut(pixel),
            );
        }
    }
}
