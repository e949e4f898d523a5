//! The last pass's pixels in RGB565 output, which is what boards run.
//!
//! A pixel is one word of [`Light`]. Two tables expose it, one addition each lays on the glow and
//! the dither, and the spare bits clamp all three channels at once.

use core::marker::PhantomData;

use super::columns::{self, each_column, run};
use super::exposure::{Exposure, bend};
use super::level::Between;
use super::resolve::{Finish, Shader, Stretch};
use super::strip::{self, Line, Strip, Walk};
use super::texel::Light;
use crate::image::{BAYER, Format, Rgb565};
use crate::lanes::{Kernel, Lanes, One, Simd, keep_rolled, three};

/// One step of RGB565 in each channel.
const STEPS: [u32; 3] = [32, 16, 16];
/// How far a word is shifted down to put red and blue in their places, and green 16 bits above its.
const TO_OUTPUT: u32 = 4;
const OUTPUT_BITS: i32 = 0x07e0_f81f;
const EIGHTHS: u32 = Light::below(3);

/// Each place's dither, by row and then column.
const NOISE: [[i32; 4]; 4] = {
    let (mut noise, mut i) = ([[0; 4]; 4], 0);
    while i < 16 {
        let order = BAYER[i / 4][i % 4] as u32;
        noise[i / 4][i % 4] = Light::each([2 * order + 1, order, order]) as i32;
        i += 1;
    }
    noise
};

/// Finishes pixels in a format. Without an [`Exposure`] they are finished already, and only take
/// their glow, in place.
pub struct Narrow<F, E> {
    exposure: E,
    dither: bool,
    simd: Simd,
    format: PhantomData<F>,
}

impl<F: Format, E> Narrow<F, E> {
    pub fn new(finish: &Finish<'_>, exposure: E) -> Self {
        Self {
            exposure,
            dither: finish.tone.dither,
            simd: finish.simd,
            format: PhantomData,
        }
    }

    #[inline(always)]
    fn shade<S: Source, const N: usize>(
        &self,
        source: S,
        stretch: Stretch<'_, u16>,
        glow: Between<'_>,
    ) {
        let job = Job {
            source,
            stretch,
            glow,
            simd: self.simd,
        };
        match self.dither {
            true => shade_row(self.simd, Shade::<F, S, N, true>(job, PhantomData)),
            false => run(self.simd, Shade::<F, S, N, false>(job, PhantomData)),
        }
    }
}

impl<F: Format> Narrow<F, &Exposure> {
    #[inline(always)]
    fn expose<const N: usize>(&self, stretch: Stretch<'_, u16>, glow: Between<'_>) {
        match self.exposure.is_halved() {
            true => self.shade::<_, N>(Hdr::<true>(self.exposure), stretch, glow),
            false => self.shade::<_, N>(Hdr::<false>(self.exposure), stretch, glow),
        }
    }
}

impl<F: Format> Shader for Narrow<F, &Exposure> {
    type Word = u16;

    fn dark(&self, stretch: Stretch<'_, u16>) {
        self.expose::<0>(stretch, Between::default());
    }

    fn glowing(&mut self, stretch: Stretch<'_, u16>, glow: Between<'_>) {
        match glow.shift {
            1 => self.expose::<2>(stretch, glow),
            _ => self.expose::<4>(stretch, glow),
        }
    }
}

impl<F: Format> Shader for Narrow<F, ()> {
    type Word = u16;

    fn visible_bits(&self) -> u32 {
        let unseen = Held::ROUNDING - Light::each([1; 3]);
        !if self.dither { 0 } else { unseen }
    }

    fn dark(&self, _: Stretch<'_, u16>) {}

    fn glowing(&mut self, stretch: Stretch<'_, u16>, glow: Between<'_>) {
        match glow.shift {
            1 => self.shade::<_, 2>(Held, stretch, glow),
            _ => self.shade::<_, 4>(Held, stretch, glow),
        }
    }
}

/// What lies under the glow.
trait Source: Copy {
    /// Whether it is read from the output.
    const IN_PLACE: bool;
    /// Whether it is at half scale, to go through the three-band curve with its glow.
    const IS_BENT: bool;
    /// Half of its step, which stands in for the dither if there is none.
    const ROUNDING: u32;

    fn light<L: Lanes, F: Format>(self, zero: L, input: &[u32], output: &[u16]) -> L;
}

#[derive(Clone, Copy)]
struct Hdr<'a, const BENT: bool>(&'a Exposure);

impl<const BENT: bool> Source for Hdr<'_, BENT> {
    const IN_PLACE: bool = false;
    const IS_BENT: bool = BENT;
    const ROUNDING: u32 = if BENT { 0 } else { Light::each([2, 2, 1]) };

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
    const ROUNDING: u32 = Light::each(STEPS) / 2;

    #[inline(always)]
    fn light<L: Lanes, F: Format>(self, zero: L, _: &[u32], output: &[u16]) -> L {
        let word = in_order::<L, F>(zero.load_u16(output));
        ((word | (word << 16)) & OUTPUT_BITS) << TO_OUTPUT
    }
}

struct Job<'a, S> {
    source: S,
    stretch: Stretch<'a, u16>,
    glow: Between<'a>,
    simd: Simd,
}

/// [`run`] by another name, which firmware knows, and runs from RAM.
#[inline(never)]
fn shade_row(simd: Simd, kernel: impl Kernel) {
    simd.run(kernel);
}

/// A stretch under texels that are `N` pixels wide, or under no glow if that is 0.
struct Shade<'a, F, S, const N: usize, const DITHER: bool>(Job<'a, S>, PhantomData<F>);

impl<F: Format, S: Source, const N: usize, const DITHER: bool> Kernel
    for Shade<'_, F, S, N, DITHER>
{
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Job {
            source,
            mut stretch,
            glow,
            simd,
        } = self.0;
        let line = Line {
            between: glow,
            word: |texel| {
                if S::IS_BENT {
                    (texel >> 1) & Light::below(1)
                } else {
                    texel
                }
            },
            offset: if DITHER { 0 } else { S::ROUNDING },
        };
        let count = stretch.output.len();
        let whole = columns::in_vectors::<L>(count);
        if whole > 0 {
            let mut strip = Strip::new();
            for pixels in strip::parts(0..whole) {
                let part = stretch.part(pixels);
                if N > 0 {
                    strip.fill(line, part.columns(), simd);
                }
                Self::by_vectors(zero, source, part, &strip);
            }
            stretch = stretch.into_part(whole..count);
        }
        if whole < count {
            Self::by_fours(source, stretch, line);
        }
    }
}

impl<F: Format, S: Source, const N: usize, const DITHER: bool> Shade<'_, F, S, N, DITHER> {
    #[inline(always)]
    fn by_vectors<L: Lanes>(zero: L, source: S, stretch: Stretch<'_, u16>, strip: &Strip) {
        let noise = columns::laid_out(zero, &NOISE[stretch.y % 4]);
        for (index, output) in stretch.output.chunks_exact_mut(L::COUNT).enumerate() {
            let input = stretch.input.get(index * L::COUNT..).unwrap_or_default();
            let mut light = source.light::<L, F>(zero, input, output);
            if N > 0 {
                light = light + strip.sample::<L, N>(zero, index * L::COUNT);
            }
            Self::shade(light, noise).store_u16(output);
        }
    }

    #[inline(always)]
    fn by_fours<W: Fn(u32) -> u32 + Copy>(
        source: S,
        stretch: Stretch<'_, u16>,
        line: Line<'_, W, EIGHTHS>,
    ) {
        let (input, output, noise) = (stretch.input, stretch.output, &{ NOISE[stretch.y % 4] });
        let mut walk = stretch.left.checked_div(N).map(|texel| line.walk(texel));
        let mut next_glow = || walk.as_mut().map_or([One(0); 4], Walk::four::<N>);
        let ((runs, rest), (inputs, input_rest)) = (output.as_chunks_mut(), input.as_chunks::<4>());
        if S::IN_PLACE {
            for output in runs {
                keep_rolled();
                Self::four(source, &[0; 4], output, next_glow(), noise);
            }
        } else {
            for (output, input) in runs.iter_mut().zip(inputs) {
                keep_rolled();
                Self::four(source, input, output, next_glow(), noise);
            }
        }
        if !rest.is_empty() {
            for (x, glow) in (0..rest.len()).zip(next_glow()) {
                keep_rolled();
                let (input, output) = (input_rest.get(x..).unwrap_or_default(), &mut rest[x..]);
                let light = source.light::<_, F>(One(0), input, output);
                Self::shade(light + glow, One(noise[x])).store_u16(output);
            }
        }
    }

    /// One lane's run. Over black, most of the work falls away.
    #[inline(always)]
    fn four(source: S, input: &[u32; 4], output: &mut [u16; 4], glow: [One; 4], noise: &[i32; 4]) {
        if S::IN_PLACE && output[0] == 0 && output[1] | output[2] | output[3] == 0 {
            let mut lights = glow;
            each_column!(4, |i| lights[i] = Self::dithered(glow[i], One(noise[i])));
            if (lights[0] | lights[1] | lights[2] | lights[3]).0 as u32 & Light::SPARE_BITS == 0 {
                each_column!(4, |i| Self::packed(lights[i]).store_u16(&mut output[i..]));
                return keep_rolled();
            }
        }
        if N == 0 && input[0] == 0 && input[1] | input[2] | input[3] == 0 {
            *output = [0; 4];
            return;
        }
        // Reading the pixels again is cheaper than having kept them.
        keep_rolled();
        each_column!(4, |i| {
            let light = source.light::<One, F>(One(0), &input[i..], &output[i..]);
            Self::shade(light + glow[i], One(noise[i])).store_u16(&mut output[i..]);
        });
    }

    #[inline(always)]
    fn shade<L: Lanes>(mut light: L, noise: L) -> L {
        if S::IS_BENT {
            let doubled = three!(|i| {
                light.shr_unsigned(Light::STARTS[i] + Light::FRACTIONS[i] - 1) & 0x3ff
            });
            light = from_bytes(three!(|i| bend(doubled[i], i, DITHER)));
        }
        let light = Self::dithered(light, noise);
        Self::packed(if N > 0 && !S::IS_BENT {
            Light::saturate(light)
        } else {
            light
        })
    }

    #[inline(always)]
    fn dithered<L: Lanes>(light: L, noise: L) -> L {
        if DITHER { light + noise } else { light }
    }

    #[inline(always)]
    fn packed<L: Lanes>(light: L) -> L {
        let spread = light.shr_unsigned(TO_OUTPUT) & OUTPUT_BITS;
        in_order::<L, F>(spread | (spread >> 16))
    }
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
