//! The first step: what lies on one side of the focus, weighted by its mask, averaged over blocks.
//!
//! What is sharp has no weight, so it cannot bleed into the blur. Each pixel keeps its own mask
//! behind the focus in its spare top byte, so that depth is not needed again.

use super::layers::{COVERED, Planes};
use super::optics::Ramp;
use crate::lanes::{Kernel, Lanes, One, Word, three};
use crate::post::columns::{across, each_column};
use crate::post::level::Level;
use crate::post::texel::{ALTERNATE_BYTES, BOTH_HALVES, Elevens};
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
                let starts = starts.map(|start| start + i * run);
                let texels = block::<L, D, N>(zero, &sieve, self.pixels, self.depth, starts);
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
    let at = |i: usize| (spans[i / N % N].start + i % N).min(spans[i / N % N].end - 1);
    let mut whole: [u32; 16] = core::array::from_fn(|i| pixels[at(i)]);
    let depth: [D; 16] = core::array::from_fn(|i| depth[at(i)]);
    let starts = core::array::from_fn(|row| row * N);
    let texels = block::<One, D, N>(One(0), sieve, &mut whole, &depth, starts);
    for (span, row) in spans.into_iter().zip(whole.chunks(N)) {
        pixels[span.clone()].copy_from_slice(&row[..span.len()]);
    }
    texels
}

/// One texel in each lane, from the `N` rows at some `starts`. It marks their pixels if it is to.
#[inline(always)]
fn block<L: Lanes, D: Depth, const N: usize>(
    zero: L,
    &(ref ramp, marks): &(Ramp, bool),
    pixels: &mut [u32],
    depth: &[D],
    starts: [usize; N],
) -> [L; 3] {
    let (mut sums, mut is_reached) = ([[zero; 3]; 4], false);
    for (column, sums) in sums[..N].iter_mut().enumerate() {
        let at =
            |row: usize| starts[row] + column * L::COUNT..starts[row] + (column + 1) * L::COUNT;
        let mut nearness = [zero; 4];
        each_column!(N, |row| nearness[row] =
            D::load(zero, &depth[at(row)]) << D::DROPPED_BITS);
        if !ramp.reaches::<L, N>(nearness) {
            each_column!(N, |row| if marks {
                let pixels = &mut pixels[at(row)];
                (zero.load_u32(pixels) & 0xff_ffff).store_u32(pixels);
            });
            continue;
        }
        let mut terms = [zero; 3];
        each_column!(N, |row| {
            let (pixels, blur) = (&mut pixels[at(row)], ramp.blur(nearness[row]));
            let (pixel, mask) = (zero.load_u32(pixels), ramp.mask(blur));
            if marks {
                marked(pixel, mask).store_u32(pixels);
            }
            let green = ((pixel >> 8) & 0xff) | ((COVERED / 8) << 16);
            terms[0] = terms[0] + ((((pixel & ALTERNATE_BYTES) * mask) >> 5) & Elevens::MASK);
            terms[1] = terms[1] + (((green * mask) >> 5) & Elevens::MASK);
            terms[2] = terms[2] + blur;
        });
        (*sums, is_reached) = (terms, true);
    }
    let [a, b, c, d] = sums;
    match is_reached {
        true => mean::<L, N>(three!(|i| across::<L, N>([a[i], b[i], c[i], d[i]]))),
        false => [zero; 3],
    }
}

#[inline(always)]
fn mean<L: Lanes, const N: usize>(sums: [L; 3]) -> [L; 3] {
    let (half, bits) = ((N * N / 2) as i32, (N * N).ilog2());
    let color = |sum: L| ((sum + BOTH_HALVES * half) >> bits) & Elevens::MASK;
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
