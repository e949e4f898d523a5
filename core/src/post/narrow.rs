//! The last pass's pixels in RGB565 output, where a board spends most of its time in this module.
//!
//! A pixel is one word of [`Light`]. Two tables expose it, one addition each lays on the glow and
//! the dither, and the spare bits clamp all three channels at once.

use core::marker::PhantomData;
use core::ops::Range;

use super::columns::{self, each_column};
use super::exposure::{Exposure, bend};
use super::level::Between;
use super::resolve::{Finish, Shader, Stretch};
use super::strip::{self, Strip};
use super::texel::Light;
use super::tone::Curve;
use crate::image::{Format, Rgb565, Size};
use crate::lanes::{Kernel, Lanes, One, Simd, three};

/// One step of RGB565 in each channel.
const STEPS: [u32; 3] = [32, 16, 16];
/// How far a word is shifted down to put red and blue in their places, and green 16 bits above its.
const TO_OUTPUT: u32 = 4;
const OUTPUT_BITS: i32 = 0x07e0_f81f;
const EIGHTHS: u32 = Light::below(3);

/// From Cortex-M3 up it is cheaper to clamp than to ask whether that is needed.
const CLAMPS_FOR_FREE: bool = cfg!(all(target_arch = "arm", target_has_atomic = "32"));

/// Each place's dither, by row and then column.
const NOISE: [[i32; 4]; 4] = {
    let (mut noise, mut i) = ([[0; 4]; 4], 0);
    while i < 16 {
        let order = crate::image::BAYER[i / 4][i % 4] as u32;
        noise[i / 4][i % 4] = Light::each([2 * order + 1, order, order]) as i32;
        i += 1;
    }
    noise
};

/// What the shaders share.
struct Common<F> {
    dither: bool,
    simd: Simd,
    strip: Strip,
    format: PhantomData<F>,
}

impl<F: Format> Common<F> {
    fn new(finish: &Finish<'_>) -> Self {
        Self {
            dither: finish.tone.dither,
            simd: finish.simd,
            strip: Strip::new(),
            format: PhantomData,
        }
    }

    /// `rounding` stands in for the dither, if there is none.
    fn fill(&mut self, glow: (Between<'_>, Range<usize>), rounding: u32) {
        let offset = if self.dither { 0 } else { rounding };
        (self.strip).fill::<EIGHTHS>(glow, |texel| texel, offset, self.simd);
    }

    #[inline(always)]
    fn shade<S: Source, const N: usize>(&self, source: S, stretch: Stretch<'_, u16>) {
        match self.dither {
            true => shade_row(self.simd, Shade::<F, S, N, true>(self, source, stretch)),
            false => shade_row(self.simd, Shade::<F, S, N, false>(self, source, stretch)),
        }
    }
}

/// Firmware knows this by name, and runs it from RAM.
#[inline(never)]
fn shade_row(simd: Simd, kernel: impl Kernel) {
    simd.run(kernel);
}

/// Finishes HDR pixels.
pub struct Exposer<F> {
    common: Common<F>,
    exposure: Exposure,
    /// Whether the curve comes after the glow. With no glow, it is part of the exposure.
    bends_sum: bool,
}

impl<F: Format> Exposer<F> {
    pub fn new(finish: &Finish<'_>) -> Self {
        let bends_sum = finish.tone.curve == Curve::ThreeBand && finish.glow.is_some();
        Self {
            common: Common::new(finish),
            exposure: Exposure::new(finish.tone, bends_sum),
            bends_sum,
        }
    }

    fn shade<const N: usize>(&self, stretch: Stretch<'_, u16>) {
        match self.bends_sum {
            true => (self.common).shade::<_, N>(Hdr::<true>(&self.exposure), stretch),
            false => (self.common).shade::<_, N>(Hdr::<false>(&self.exposure), stretch),
        }
    }
}

impl<F: Format> Shader for Exposer<F> {
    type Word = u16;

    fn dark(&self, stretch: Stretch<'_, u16>) {
        self.shade::<0>(stretch);
    }

    fn glowing<const N: usize>(
        &mut self,
        stretch: Stretch<'_, u16>,
        glow: (Between<'_>, Range<usize>),
    ) {
        let Common { strip, simd, .. } = &mut self.common;
        if self.bends_sum {
            strip.fill::<EIGHTHS>(glow, |texel| (texel >> 1) & Light::below(1), 0, *simd);
        } else {
            self.common.fill(glow, Light::each([2, 2, 1]));
        }
        self.shade::<N>(stretch);
    }
}

/// Adds glow to finished pixels, in place.
pub struct Adder<F>(Common<F>);

impl<F: Format> Adder<F> {
    const HALF_STEP: u32 = Light::each(STEPS) / 2;

    pub fn new(finish: &Finish<'_>) -> Self {
        Self(Common::new(finish))
    }
}

impl<F: Format> Shader for Adder<F> {
    type Word = u16;

    fn visible_bits(&self) -> u32 {
        let unseen = Self::HALF_STEP - Light::each([1; 3]);
        !if self.0.dither { 0 } else { unseen }
    }

    fn dark(&self, _: Stretch<'_, u16>) {}

    fn glowing<const N: usize>(
        &mut self,
        stretch: Stretch<'_, u16>,
        glow: (Between<'_>, Range<usize>),
    ) {
        self.0.fill(glow, Self::HALF_STEP);
        self.0.shade::<_, N>(Held, stretch);
    }
}

/// What lies under the glow.
trait Source: Copy {
    /// Whether it is read from the output.
    const IN_PLACE: bool;
    /// Whether it is at half scale, to go through the three-band curve with its glow.
    const IS_BENT: bool;

    fn light<L: Lanes, F: Format>(self, zero: L, input: &[u32], output: &[u16]) -> L;
}

#[derive(Clone, Copy)]
struct Hdr<'a, const BENT: bool>(&'a Exposure);

impl<const BENT: bool> Source for Hdr<'_, BENT> {
    const IN_PLACE: bool = false;
    const IS_BENT: bool = BENT;

    #[inline(always)]
    fn light<L: Lanes, F: Format>(self, zero: L, input: &[u32], _: &[u16]) -> L {
        from_bytes(self.0.apply(zero, input))
    }
}

#[derive(Clone, Copy)]
struct Held;

impl Source for Held {
    const IN_PLACE: bool = true;
    const IS_BENT: bool = false;

    #[inline(always)]
    fn light<L: Lanes, F: Format>(self, zero: L, _: &[u32], output: &[u16]) -> L {
        let word = in_order::<L, F>(zero.load_u16(output));
        ((word | (word << 16)) & OUTPUT_BITS) << TO_OUTPUT
    }
}

/// A stretch under texels that are `N` pixels wide, or under no glow if that is 0.
struct Shade<'a, F, S, const N: usize, const DITHER: bool>(&'a Common<F>, S, Stretch<'a, u16>);

impl<F: Format, S: Source, const N: usize, const DITHER: bool> Kernel
    for Shade<'_, F, S, N, DITHER>
{
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Self(Common { strip, .. }, source, Stretch { y, input, output }) = self;
        let (run, noise) = (columns::run_of::<L>(), &NOISE[y % 4]);
        let (noises, whole) = (columns::laid_out(zero, noise), output.len() / run * run);
        let most = match N {
            0 => Size::MAX_SIDE.into(),
            _ => strip::TEXELS * N,
        };
        let runs = (0..most / run).zip(output.chunks_exact_mut(run));
        if S::IN_PLACE {
            for (index, output) in runs {
                Self::shade_run(source, strip, index * run, &noises, (&[], output));
            }
        } else {
            for ((index, output), input) in runs.zip(input.chunks_exact(run)) {
                Self::shade_run(source, strip, index * run, &noises, (input, output));
            }
        }
        for x in whole..output.len() {
            let (input, output) = (input.get(x..).unwrap_or_default(), &mut output[x..]);
            let light = source.light::<_, F>(One(0), input, output);
            let glow = Self::glow(One(0), strip, 0, x);
            Self::shade(light + glow, One(noise[x % 4])).store_u16(output);
        }
    }
}

impl<F: Format, S: Source, const N: usize, const DITHER: bool> Shade<'_, F, S, N, DITHER> {
    #[inline(always)]
    fn shade_run<L: Lanes>(
        source: S,
        strip: &Strip,
        left: usize,
        noises: &[L; 4],
        (input, output): (&[u32], &mut [u16]),
    ) {
        let (zero, count) = (noises[0].splat(0), output.len() / L::COUNT);
        let is_black = match S::IN_PLACE {
            true => output.iter().all(|&pixel| pixel == 0),
            false => N == 0 && input.iter().all(|&pixel| pixel == 0),
        };
        if L::COUNT == 1 && is_black && N == 0 {
            output.fill(0);
            return;
        }
        let mut glows = [zero; 4];
        each_column!(count, |i| glows[i] = Self::glow(zero, strip, left, i));
        if L::COUNT == 1 && is_black {
            each_column!(count, |i| Self::shade(glows[3 - i], noises[3 - i])
                .store_u16(&mut output[3 - i..]));
            return;
        }
        each_column!(count, |i| {
            let (input, output) = (input.get(i..).unwrap_or_default(), &mut output[i..]);
            let light = source.light::<L, F>(zero, input, output);
            Self::shade(light + glows[i], noises[i]).store_u16(output);
        });
    }

    /// The glow at `left + x`, where `left` is a multiple of four.
    #[inline(always)]
    fn glow<L: Lanes>(zero: L, strip: &Strip, left: usize, x: usize) -> L {
        match left.checked_div(N) {
            Some(texel) => strip.sample::<L, N>(zero, texel, x),
            None => zero,
        }
    }

    #[inline(always)]
    fn shade<L: Lanes>(mut light: L, noise: L) -> L {
        if S::IS_BENT {
            let doubled = three!(|i| {
                light.shr_unsigned(Light::STARTS[i] + Light::FRACTIONS[i] - 1) & 0x3ff
            });
            light = from_bytes(three!(|i| bend(doubled[i], i, DITHER)));
        }
        if DITHER {
            light = light + noise;
        }
        if N > 0 && !S::IS_BENT {
            light = clamped(light);
        }
        let spread = light.shr_unsigned(TO_OUTPUT) & OUTPUT_BITS;
        in_order::<L, F>(spread | (spread >> 16))
    }
}

#[inline(always)]
fn clamped<L: Lanes>(light: L) -> L {
    if L::COUNT == 1 && !CLAMPS_FOR_FREE {
        let (zero, over) = (light.splat(0), light & Light::SPARE_BITS as i32);
        if !L::any(zero.less(over)) && !L::any(over.less(zero)) {
            return light;
        }
        crate::lanes::keep_rolled();
    }
    Light::saturate(light)
}

#[inline(always)]
fn from_bytes<L: Lanes>(bytes: [L; 3]) -> L {
    Light::pack(three!(|i| bytes[i] << Light::FRACTIONS[i]))
}

/// From [`Rgb565`]'s order of bytes to a format's, or back.
#[inline(always)]
fn in_order<L: Lanes, F: Format>(word: L) -> L {
    let blue = [One(0), One(0), One(0xff00)];
    match F::pack(blue).0 == Rgb565::pack(blue).0 {
        true => word,
        false => ((word & 0xff) << 8) | ((word >> 8) & 0xff),
    }
}
