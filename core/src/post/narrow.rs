//! The last pass's pixels in RGB565 output, which is what boards run.
//!
//! A pixel is one word of [`Light`]. Two tables expose it, one addition each lays on the glow and
//! the dither, and the spare bits clamp all three channels at once.

use core::marker::PhantomData;
use core::ops::Range;

use super::enlarge::{Band, FourLaid, Laid, Picture, Rule};
use super::exposure::{Exposure, bend};
use super::rgb565::{self, Masks, NOISE};
use super::texel::Light;
use crate::image::Format;
use crate::lanes::{Kernel, Lanes, MOST, One, Packed, Simd, afresh, three};

/// Finishes a band, with any glow.
pub fn resolve<F: Format>(
    mut band: Band<'_, u16>,
    exposure: &Exposure,
    glow: Option<Picture<'_, 1>>,
    simd: Simd,
) {
    let width = band.width;
    match glow {
        None => map::<F>(&mut band, exposure, 0..width, simd),
        Some(glow) if exposure.is_halved() => {
            band.lay(Exposed::<F, true>(exposure, PhantomData), glow, simd);
        }
        Some(glow) => band.lay(Exposed::<F, false>(exposure, PhantomData), glow, simd),
    }
}

/// Finishes some columns of a frame that has no glow.
pub fn map<F: Format>(
    band: &mut Band<'_, u16>,
    exposure: &Exposure,
    columns: Range<usize>,
    simd: Simd,
) {
    match (One::HAS_BYTES || MOST > 1) && exposure.only_doubles() {
        true => band.finish(Doubled::<F>(PhantomData), columns, simd),
        false => band.finish(Exposed::<F, false>(exposure, PhantomData), columns, simd),
    }
}

/// Any exposure. If it is `BENT`, that is to half scale, and the three-band curve follows the glow.
#[derive(Clone, Copy)]
struct Exposed<'a, F, const BENT: bool>(&'a Exposure, PhantomData<F>);

impl<F: Format, const BENT: bool> Rule<1> for Exposed<'_, F, BENT> {
    type Word = u16;
    const EIGHTHS: u32 = Light::below(3);
    const IN_PLACE: bool = false;

    #[inline(always)]
    fn words(self, _: usize, texels: [u32; 2]) -> [u32; 2] {
        texels.map(|texel| (texel >> u32::from(BENT)) & Light::below(BENT.into()))
    }

    #[inline(always)]
    fn noise(self, y: usize) -> [i32; 4] {
        match self.0.dithers() {
            true => NOISE[y % 4],
            false => [Light::each([2, 2, 1]) as i32; 4],
        }
    }

    #[inline(always)]
    fn pixel<L: Lanes>(self, input: &[u32], output: &mut [u16], glow: Laid<L, 1>, noise: L) {
        let mut light = from_bytes(self.0.apply(noise, input));
        if let Some([glow]) = glow {
            light = light + glow;
        }
        if BENT {
            light = from_bytes(three!(|i| {
                let doubled = light.shr_unsigned(Light::STARTS[i] + Light::FRACTIONS[i] - 1);
                bend(doubled & 0x3ff, i, self.0.dithers())
            }));
        }
        light = light + noise;
        if glow.is_some() && !BENT {
            light = Light::saturate_rarely(light);
        }
        let spread = Masks::PLAIN.spread(light);
        rgb565::in_order::<L, F>(spread | (spread >> 16)).store_u16(output);
    }

    #[inline(always)]
    fn four(self, input: &[u32; 4], output: &mut [u16; 4], glow: FourLaid<1>, noise: &[i32; 4]) {
        if glow.is_none() && input[0] == 0 && input[1] | input[2] | input[3] == 0 {
            *output = [0; 4];
            return;
        }
        self.each_of_four(
            if glow.is_none() { afresh(input) } else { input },
            output,
            glow,
            noise,
        );
    }

    #[inline(always)]
    fn run(simd: Simd, kernel: impl Kernel) {
        shade_rows(simd, kernel);
    }
}

/// A name that firmware knows these kernels by, to run them from RAM.
#[inline(never)]
fn shade_rows(simd: Simd, kernel: impl Kernel) {
    simd.run(kernel);
}

/// The default tone needs no tables: it adds each byte to itself, in two pixels at a time.
#[derive(Clone, Copy)]
struct Doubled<F>(PhantomData<F>);

impl<F: Format> Doubled<F> {
    #[inline(always)]
    fn pair<L: Lanes>(first: L, second: L) -> L {
        let (lows, reds) = (first.lows(second), first.highs(second));
        let (lows, reds) = (lows.bytes_plus(lows), reds.bytes_plus(reds));
        let green_blue =
            (lows.shr_unsigned(5) & rgb565::GREENS) | (lows.shr_unsigned(3) & 0x001f_001f);
        rgb565::in_order::<L, F>(((reds << 8) & 0xf800_f800_u32 as i32) | green_blue)
    }
}

impl<F: Format> Rule<1> for Doubled<F> {
    type Word = u16;
    const EIGHTHS: u32 = 0;
    const IN_PLACE: bool = false;

    #[inline(always)]
    fn noise(self, _: usize) -> [i32; 4] {
        [0; 4]
    }

    #[inline(always)]
    fn pixel<L: Lanes>(self, input: &[u32], output: &mut [u16], _: Laid<L, 1>, zero: L) {
        Self::pair(zero.load_u32(input), zero).store_u16(output);
    }

    #[inline(always)]
    fn four(self, input: &[u32; 4], output: &mut [u16; 4], _: FourLaid<1>, _: &[i32; 4]) {
        let inputs = input.as_chunks().0;
        for (output, &[first, second]) in output.as_chunks_mut().0.iter_mut().zip(inputs) {
            rgb565::store(Self::pair(One(first as i32), One(second as i32)), output);
        }
    }
}

#[inline(always)]
fn from_bytes<L: Lanes>(bytes: [L; 3]) -> L {
    Light::pack(three!(|i| bytes[i] << Light::FRACTIONS[i]))
}
