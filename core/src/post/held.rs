//! A frame that waits for its glow in RGB565: putting a band there, and adding the glow in place.

use core::marker::PhantomData;
use core::ops::Range;

use super::columns::{each_column, vectorised};
use super::enlarge::{Band, Laid, Picture, Rule};
use super::exposure::Exposure;
use super::extract::Extractor;
use super::level::either;
use super::rgb565::{self, Masks, NOISE, STEP};
use super::texel::{Light, Packing};
use super::{Tone, narrow};
use crate::image::{BufferError, Format, Rows, Xrgb8888};
use crate::lanes::{Lanes, One, Simd, afresh, settle};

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
        let (reducer, mut texels) = self.reducer(hdr)?;
        let (exposure, mut band) = (Exposure::new(tone, false), Band::new(hdr, held)?);
        while let Some(mut blocks) = band.take(1 << reducer.shift) {
            let (mut rows, mut lit) = (blocks.reborrow(), 0..0);
            let found = &mut lit;
            vectorised!(reducer.simd, {
                while let Some(row) = rows.take(1) {
                    *found = either(found.clone(), clear_black_ends(row.input, row.output));
                }
            });
            reducer.row(blocks.input, lit.clone(), &mut texels);
            narrow::map::<F>(&mut blocks, &exposure, lit, reducer.simd);
        }
        Ok(())
    }
}

/// Blackens the output where a row of the input starts and ends with black, and returns the rest.
#[inline(always)]
fn clear_black_ends(input: &[u32], output: &mut [u16]) -> Range<usize> {
    let is_lit = |(input, output): (&[u32; RUN], &mut [u16; RUN])| {
        // Eight pixels fit the registers, and their zeros are too few to become a call.
        let (input, mut all) = (afresh(input), 0);
        each_column!(RUN / 8, |i| {
            each_column!(4, |x| all |=
                input[8 * i + 2 * x] | input[8 * i + 2 * x + 1]);
            settle(One(all as i32));
            output.as_chunks_mut().0[i] = [0; 8];
        });
        all != 0
    };
    let ((inputs, last), (outputs, rest)) =
        (input.as_chunks::<RUN>(), output.as_chunks_mut::<RUN>());
    let mut runs = inputs.iter().zip(outputs);
    let start = RUN * runs.position(is_lit).unwrap_or(inputs.len());
    for (&pixel, output) in last.iter().zip(rest) {
        if pixel != 0 {
            return start..input.len();
        }
        *output = 0;
    }
    // The runs that are left start after the first that is lit.
    let count = runs.rposition(is_lit).map_or(1, |it| it + 2);
    start..(start + RUN * count).min(RUN * inputs.len())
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
    fn two(self, _: &[u32; 2], output: &mut [u16; 2], glow: [Laid<One, 1>; 2], noise: [One; 2]) {
        if let [Some([first]), Some([second])] = glow {
            let glow = self.rounded([first, second], noise);
            let pair = match rgb565::load(output) {
                One(0) => rgb565::in_order::<One, F>(glow[0] | glow[1]),
                held => self.added(held, glow),
            };
            rgb565::store(pair, output);
        }
    }

    fn visible_bits(self) -> u32 {
        let unseen = STEP / 2 - Light::each([1; 3]);
        !if DITHER { 0 } else { unseen }
    }
}
