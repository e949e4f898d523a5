//! The last step: one side's picture is enlarged over a row of the HDR buffer.

use super::layers::{COVERED, Side};
use super::split::FULL_MARK;
use crate::image::{Format, Xrgb8888};
use crate::lanes::{Kernel, Lanes, One, three};
use crate::post::columns::{self, each_column};
use crate::post::extract::ALTERNATE_BYTES;
use crate::post::shade::thresholds;
use crate::post::strip::{self, Strip};
use crate::post::texel::Elevens;

/// A row of pixels under texels that are `N` wide.
pub struct Blend<'a, const N: usize> {
    pub side: Side,
    pub picture: [&'a [u32]; 2],
    pub y: usize,
    pub pixels: &'a mut [u32],
    /// What is added before rounding down, in 256ths of a byte.
    pub noise: [i32; 4],
    pub strip: &'a mut Strip,
}

impl<const N: usize> Kernel for Blend<'_, N> {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let (side, strip, noise) = (self.side, self.strip, self.noise);
        let level = side.level(side.finest);
        let [red_blue, green] = self.picture.map(|it| level.around(it, side.finest, self.y));
        // Nothing is sharp through what is in front.
        let least_mark = if side.is_front { FULL_MARK } else { 0 };
        let (run, thresholds) = (4 * L::COUNT, thresholds(zero, &noise));
        let parts = self.pixels.chunks_mut(strip::TEXELS * N);
        for (pixels, left) in parts.zip((0..).step_by(strip::TEXELS)) {
            if !strip.fill(1, green, left) {
                continue;
            }
            strip.fill(0, red_blue, left);
            let texels = (0..strip::TEXELS * N / run).map(|i| i * run / N);
            for (texel, pixels) in texels.zip(pixels.chunks_exact_mut(run)) {
                let sharp @ [a, b, c, d] = columns::load::<L, u32, 4>(zero, pixels);
                if !L::any(zero.less((a | b | c | d).shr_unsigned(24) | least_mark)) {
                    continue;
                }
                each_column!(4, |i| {
                    let blurred = strip.sample::<L, N>(zero, texel, i * L::COUNT);
                    if L::any(zero.less(blurred[1])) {
                        let pixel = blend(sharp[i], least_mark, blurred, thresholds[i]);
                        pixel.store_u32(&mut pixels[i * L::COUNT..]);
                    }
                });
            }
            for x in pixels.len() / run * run..pixels.len() {
                let (pixel, blurred) =
                    (One(pixels[x] as i32), strip.sample::<One, N>(One(0), 0, x));
                pixels[x] = blend(pixel, least_mark, blurred, One(noise[x % 4])).0 as u32;
            }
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
