//! A frame that waits for its glow in RGB565: putting a band there, and adding the glow in place.

use core::marker::PhantomData;
use core::ops::Range;

use super::columns::vectorised;
use super::enlarge::{Band, FourLaid, Laid, Picture, Rule};
use super::exposure::Exposure;
use super::extract::Extractor;
use super::level::either;
use super::resolve::match_rows;
use super::rgb565::{self, Masks, NOISE, STEP};
use super::texel::{Light, Packing};
use super::{Tone, narrow};
use crate::image::{BufferError, Format, Rows, Xrgb8888};
use crate::lanes::{Lanes, One, Simd, settle};

/// How many pixels at a time are found to be black.
const RUN: usize = 16;

impl Extractor<'_> {
    /// Does [`Self::extract`], and [`Tone::map`] into `held`, sooner than one after the other: black
    /// at the ends of rows is read only once. [`Glow::add`](super::Glow::add) finishes the frame.
    ///
    /// # Errors
    /// As those.
    pub fn hold<F: Format<Word = u16>>(
        &mut self,
        hdr: &Rows<Xrgb8888>,
        tone: Tone,
        held: &mut Rows<F>,
    ) -> Result<(), BufferError> {
        match_rows(hdr, held)?;
        let (reducer, mut texels) = self.reducer(hdr)?;
        let (exposure, mut band) = (Exposure::new(tone, false), Band::new(hdr.pixels(), held));
        while let Some(mut blocks) = band.take(1 << reducer.shift) {
            let (mut rows, mut lit) = (blocks.reborrow(), 0..0);
            while let Some(row) = rows.take(1) {
                let lit = &mut lit;
                vectorised!(reducer.simd, {
                    *lit = either(lit.clone(), clear_black_ends(row.input, row.output));
                });
            }
            reducer.row(blocks.input, lit.clone(), &mut texels);
            narrow::map::<F>(&mut blocks, &exposure, lit, reducer.simd);
        }
        Ok(())
    }
}

/// Blackens the output where a row of the input starts and ends with black, and returns the rest.
#[inline(always)]
fn clear_black_ends(input: &[u32], output: &mut [u16]) -> Range<usize> {
    let is_lit = |input: &[u32], output: &mut [u16]| {
        // Eight pixels fit the registers, and their zeros are too few to become a call.
        let mut all = 0;
        for (input, output) in input.chunks(8).zip(output.chunks_mut(8)) {
            all = input.iter().fold(all, |all, pixel| all | pixel);
            settle(One(all as i32));
            output.fill(0);
        }
        all != 0
    };
    let ((inputs, last), (outputs, rest)) =
        (input.as_chunks::<RUN>(), output.as_chunks_mut::<RUN>());
    let (mut runs, ends_lit) = (inputs.iter().zip(outputs), is_lit(last, rest));
    let first = runs.position(|(input, output)| is_lit(input, output));
    let start = RUN * first.unwrap_or(inputs.len());
    if ends_lit || first.is_none() {
        return start..if ends_lit { input.len() } else { start };
    }
    let last = runs.rposition(|(input, output)| is_lit(input, output));
    start..start + RUN * last.map_or(1, |it| it + 2)
}

pub fn add<F: Format>(band: Band<'_, u16>, glow: Picture<'_, 1>, dither: bool, simd: Simd) {
    let masks = Masks::opaque();
    match dither {
        true => band.lay(Added::<F, true>(masks, PhantomData), glow, simd),
        false => band.lay(Added::<F, false>(masks, PhantomData), glow, simd),
    }
}

/// The glow is rounded to RGB565 by itself, and added to two pixels at a time.
#[derive(Clone, Copy)]
struct Added<F, const DITHER: bool>(Masks, PhantomData<F>);

impl<F: Format, const DITHER: bool> Added<F, DITHER> {
    /// A pair's reds and blues, and its greens.
    #[inline(always)]
    fn rounded<L: Lanes>(self, glow: [L; 2], noise: [L; 2]) -> [L; 2] {
        let [first, second] = match DITHER {
            true => [glow[0] + noise[0], glow[1] + noise[1]],
            false => glow,
        };
        let (first, second) = (self.0.spread(first), self.0.spread(second));
        [first.lows(second), first.highs(second)]
    }

    #[inline(always)]
    fn added<L: Lanes>(self, held: L, [red_blue, green]: [L; 2]) -> L {
        let sum = self.0.add(rgb565::in_order::<L, F>(held), red_blue, green);
        rgb565::in_order::<L, F>(sum)
    }
}

impl<F: Format, const DITHER: bool> Rule<1> for Added<F, DITHER> {
    type Word = u16;
    const EIGHTHS: u32 = Light::below(3);
    const IN_PLACE: bool = true;

    /// They round to nearest, or else leave room for the dither, so no pixel's glow overflows.
    #[inline(always)]
    fn words(self, _: usize, texels: [u32; 2]) -> [u32; 2] {
        let (up, down) = if DITHER { (STEP, STEP) } else { (STEP / 2, 0) };
        let sums = Light::add_both(texels, [up; 2]);
        [sums[0].wrapping_sub(down), sums[1].wrapping_sub(down)]
    }

    #[inline(always)]
    fn noise(self, y: usize) -> [i32; 4] {
        NOISE[y % 4]
    }

    #[inline(always)]
    fn pixel<L: Lanes>(self, _: &[u32], output: &mut [u16], glow: Laid<L, 1>, noise: L) {
        if let Some([glow]) = glow {
            let zero = glow.splat(0);
            let glow = self.rounded([glow, zero], [noise, zero]);
            self.added(zero.load_u16(output), glow).store_u16(output);
        }
    }

    #[inline(always)]
    fn four(self, _: &[u32; 4], output: &mut [u16; 4], glow: FourLaid<1>, noise: &[i32; 4]) {
        let (Some([[a], [b], [c], [d]]), noise) = (glow, noise.map(One)) else {
            return;
        };
        let glow = [
            self.rounded([a, b], [noise[0], noise[1]]),
            self.rounded([c, d], [noise[2], noise[3]]),
        ];
        for (pixels, glow) in output.as_chunks_mut().0.iter_mut().zip(glow) {
            let pair = match rgb565::load(pixels) {
                One(0) => rgb565::in_order::<One, F>(glow[0] | glow[1]),
                held => self.added(held, glow),
            };
            rgb565::store(pair, pixels);
        }
    }

    fn visible_bits(self) -> u32 {
        let unseen = STEP / 2 - Light::each([1; 3]);
        !if DITHER { 0 } else { unseen }
    }
}
