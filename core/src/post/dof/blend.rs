//! The last step: one side's picture is enlarged over a row of the HDR buffer.

use super::layers::{COVERED, Side};
use super::split::FULL_MARK;
use crate::image::{Format, Xrgb8888};
use crate::lanes::{Kernel, Lanes, One, Simd, three};
use crate::post::columns::{self, each_column, run};
use crate::post::strip::{self, EIGHTHS_OF_HALVES, Strip};
use crate::post::texel::{ALTERNATE_BYTES, Elevens};

/// Lays pictures over rows.
pub struct Blender {
    /// Red with blue, and cover with green.
    strips: [Strip; 2],
    dither: bool,
    simd: Simd,
}

impl Blender {
    pub const fn new(dither: bool, simd: Simd) -> Self {
        let strips = [Strip::new(), Strip::new()];
        Self {
            strips,
            dither,
            simd,
        }
    }

    pub fn row(&mut self, side: Side, picture: [&[u32]; 2], y: usize, pixels: &mut [u32]) {
        let (level, shift) = (side.level(side.finest), side.finest);
        let planes = picture.map(|it| level.around(it, shift, y));
        let reach = strip::reach(planes[1], u32::MAX, shift, pixels.len());
        for (part, texels) in strip::parts(reach, shift) {
            for (strip, plane) in self.strips.iter_mut().zip(planes) {
                let glow = (plane, texels.clone());
                strip.fill::<EIGHTHS_OF_HALVES>(glow, |texel| texel << 3, 0, self.simd);
            }
            let stretch = Stretch {
                strips: &self.strips,
                // Nothing is sharp through what is in front.
                least_mark: if side.is_front { FULL_MARK } else { 0 },
                noise: columns::noise(y, self.dither),
                pixels: &mut pixels[part],
            };
            match shift {
                1 => run(self.simd, Blend::<2>(stretch)),
                _ => run(self.simd, Blend::<4>(stretch)),
            }
        }
    }
}

struct Stretch<'a> {
    strips: &'a [Strip; 2],
    least_mark: i32,
    noise: [i32; 4],
    pixels: &'a mut [u32],
}

/// A stretch under texels that are `N` wide.
struct Blend<'a, const N: usize>(Stretch<'a>);

impl<const N: usize> Kernel for Blend<'_, N> {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Stretch {
            strips: [red_blue, green],
            least_mark,
            noise,
            pixels,
        } = self.0;
        let (run, noises) = (columns::run_of::<L>(), columns::laid_out(zero, &noise));
        for (index, pixels) in (0..strip::TEXELS * N / run).zip(pixels.chunks_exact_mut(run)) {
            let texel = index * run / N;
            each_column!(run / L::COUNT, |i| {
                let sharp = zero.load_u32(&pixels[i..]);
                if L::any(zero.less(sharp.shr_unsigned(24) | least_mark)) {
                    let blurred = [
                        red_blue.sample::<L, N>(zero, texel, i),
                        green.sample::<L, N>(zero, texel, i),
                    ];
                    blend(sharp, least_mark, blurred, noises[i]).store_u32(&mut pixels[i..]);
                }
            });
        }
        for x in pixels.len() / run * run..pixels.len() {
            let blurred = [red_blue, green].map(|it| it.sample::<One, N>(One(0), 0, x));
            pixels[x] = blend(
                One(pixels[x] as i32),
                least_mark,
                blurred,
                One(noise[x % 4]),
            )
            .0 as u32;
        }
    }
}

/// `blurred` is eight times a texel. The mark is kept, so that no lane can tell what the others did.
#[inline(always)]
fn blend<L: Lanes>(pixel: L, least_mark: i32, blurred: [L; 2], noise: L) -> L {
    let (zero, mark) = (pixel.splat(0), pixel.shr_unsigned(24) | least_mark);
    // Rounding can leave a trace of red or blue where there is no cover, and some lanes skip that.
    let mark = L::select(zero.less(blurred[1]), mark.min(zero.splat(FULL_MARK)), zero);
    let (cover, kept_mark) = (blurred[1] >> 16, pixel & !0xff_ffff);
    let red_blue = (((blurred[0] + 4 * Elevens::ONES) >> 3) & Elevens::MASK) * mark;
    let green = (((blurred[1] & 0xffff) + 4) >> 3) * mark + noise;
    if !L::any(cover.less(zero.splat(8 * COVERED))) {
        // Where the cover is whole no channel can overflow, so red and blue stay in one word.
        let kept = (zero.splat(FULL_MARK) - mark) << 3;
        let red_blue = (pixel & ALTERNATE_BYTES) * kept + red_blue + (noise | (noise << 16));
        let green = ((pixel >> 8) & 0xff) * kept + green;
        return ((red_blue >> 8) & ALTERNATE_BYTES) | (green & 0xff00) | kept_mark;
    }
    let kept = (zero.splat(8 * COVERED * FULL_MARK) - cover * mark) >> 7;
    let blurred = [
        red_blue.shr_unsigned(16) + noise,
        green,
        (red_blue & 0xffff) + noise,
    ];
    let sharp = Xrgb8888::unpack(pixel);
    let levels = three!(|i| (((sharp[i] * kept) >> 3) + blurred[i]).min(zero.splat(0xffff)));
    Xrgb8888::pack(levels) | kept_mark
}
