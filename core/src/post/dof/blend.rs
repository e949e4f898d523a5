//! The last step: one side's picture is enlarged over a row of the HDR buffer.

use super::layers::{COVERED, Side};
use super::split::FULL_MARK;
use crate::image::{Format, Xrgb8888};
use crate::lanes::{Lanes, Simd, three};
use crate::post::columns::{self, PixelRule};
use crate::post::strip::{self, Strip, halves};
use crate::post::texel::{ALTERNATE_BYTES, BOTH_HALVES, Elevens};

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
        let reach = strip::reach(planes[1], u32::MAX, pixels.len());
        for part in strip::parts(reach) {
            for (strip, plane) in self.strips.iter_mut().zip(planes) {
                strip.fill(halves(plane, |texel| texel << 3), part.clone(), self.simd);
            }
            // Nothing is sharp through what is in front.
            let least_mark = if side.is_front { FULL_MARK } else { 0 };
            let (pixels, noise) = (&mut pixels[part], columns::noise(y, self.dither));
            match shift {
                1 => columns::apply(
                    Blend::<2>(&self.strips, least_mark),
                    pixels,
                    noise,
                    self.simd,
                ),
                _ => columns::apply(
                    Blend::<4>(&self.strips, least_mark),
                    pixels,
                    noise,
                    self.simd,
                ),
            }
        }
    }
}

/// For pixels under texels that are `N` wide, with the least mark that they count as having.
struct Blend<'a, const N: usize>(&'a [Strip; 2], i32);

impl<const N: usize> PixelRule for Blend<'_, N> {
    #[inline(always)]
    fn pixel<L: Lanes>(&self, pixel: L, x: usize, noise: L) -> L {
        let &Self([red_blue, green], least_mark) = self;
        if !L::any(pixel.splat(0).less(pixel.shr_unsigned(24) | least_mark)) {
            return pixel;
        }
        let blurred = [
            red_blue.sample::<L, N>(pixel, x),
            green.sample::<L, N>(pixel, x),
        ];
        blend(pixel, least_mark, blurred, noise)
    }
}

/// `blurred` is eight times a texel. The mark is kept, so that no lane can tell what the others did.
#[inline(always)]
fn blend<L: Lanes>(pixel: L, least_mark: i32, blurred: [L; 2], noise: L) -> L {
    let (zero, mark) = (pixel.splat(0), pixel.shr_unsigned(24) | least_mark);
    // Rounding can leave a trace of red or blue where there is no cover, and some lanes skip that.
    let mark = L::select(zero.less(blurred[1]), mark.min(zero.splat(FULL_MARK)), zero);
    let (cover, kept_mark) = (blurred[1] >> 16, pixel & !0xff_ffff);
    let red_blue = (((blurred[0] + 4 * BOTH_HALVES) >> 3) & Elevens::MASK) * mark;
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
