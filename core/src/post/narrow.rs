//! The last pass's pixels in RGB565 output, which is what boards run.
//!
//! A pixel is one word of [`Light`]. Two tables expose it, one addition each lays on the glow and
//! the dither, and the spare bits clamp all three channels at once.

use core::marker::PhantomData;
use core::ops::Range;

use super::columns::each_column;
use super::enlarge::{Band, Laid, Picture, Rule};
use super::exposure::{Exposure, bend};
use super::rgb565::{self, Masks, NOISE};
use super::texel::Light;
use crate::image::Format;
use crate::lanes::{Kernel, Lanes, MOST, One, Packed, Simd, three};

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
    const SKIPS_BLACK: bool = true;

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
        let [under] = glow.unwrap_or([noise.splat(0)]);
        let light = if BENT {
            let light = plus_bytes(under, self.0.apply(noise, input));
            let bent = three!(|i| {
                let doubled = light.shr_unsigned(Light::STARTS[i] + Light::FRACTIONS[i] - 1);
                bend(doubled & 0x3ff, i, self.0.dithers())
            });
            plus_bytes(noise, bent)
        } else {
            plus_bytes(under + noise, self.0.apply(noise, input))
        };
        let light = match glow.is_some() && !BENT {
            true => Light::saturate_rarely(light),
            false => light,
        };
        let spread = Masks::PLAIN.spread(light);
        rgb565::in_order::<L, F>(spread | (spread >> 16)).store_u16(output);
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
    fn two(self, input: &[u32; 2], output: &mut [u16; 2], _: [Laid<One, 1>; 2], _: [One; 2]) {
        let [first, second] = input.map(|pixel| One(pixel as i32));
        rgb565::store(Self::pair(first, second), output);
    }
}

/// Adds display bytes one by one, which keeps the fewest registers busy.
#[inline(always)]
fn plus_bytes<L: Lanes>(mut light: L, bytes: [L; 3]) -> L {
    each_column!(3, |i| light = (light
        + (bytes[i] << (Light::STARTS[i] + Light::FRACTIONS[i])))
        .opaque());
    light
}
