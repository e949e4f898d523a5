//! The last step: one side's picture is enlarged over a row of the HDR buffer.

use super::layers::{COVERED, Side};
use super::split::FULL_MARK;
use crate::lanes::Lanes;
use crate::post::columns::{self, each_column};
use crate::post::course::HALVES;
use crate::post::enlarge::{Laid, Rule};
use crate::post::texel::{ALTERNATE_BYTES, BOTH_HALVES, Elevens};

/// Lays a side's two planes over pixels: red with blue, and cover with green.
#[derive(Clone, Copy)]
pub struct Blend {
    /// The least mark that a pixel counts as having.
    least_mark: i32,
    dither: bool,
}

impl Blend {
    pub const fn new(side: Side, dither: bool) -> Self {
        // Nothing is sharp through what is in front.
        let least_mark = if side.is_front { FULL_MARK } else { 0 };
        Self { least_mark, dither }
    }
}

impl Rule<2> for Blend {
    type Word = u32;
    const EIGHTHS: u32 = HALVES;
    const IN_PLACE: bool = true;

    #[inline(always)]
    fn words(self, _: usize, [above, below]: [u32; 2]) -> [u32; 2] {
        [above << 3, below << 3]
    }

    #[inline(always)]
    fn noise(self, y: usize) -> [i32; 4] {
        columns::noise(y, self.dither).map(|it| it * BOTH_HALVES)
    }

    #[inline(always)]
    fn pixel<L: Lanes>(self, _: &[u32], output: &mut [u32], blurred: Laid<L, 2>, noise: L) {
        let (zero, pixel) = (noise.splat(0), noise.load_u32(output));
        let Some([red_blue, green]) = blurred else {
            return;
        };
        // Rounding can leave a trace of red or blue where there is no cover.
        let mark = pixel.shr_unsigned(24) | self.least_mark;
        let is_blurred = zero.less(mark) & zero.less(green);
        if !L::any(is_blurred) {
            return;
        }
        let mark = L::select(is_blurred, mark.min(zero.splat(FULL_MARK)), zero);
        let cover = green >> 16;
        let blurred = [red_blue, green & 0xffff];
        let sharp = [pixel & ALTERNATE_BYTES, (pixel >> 8) & 0xff];
        let kept = (zero.splat(8 * COVERED * FULL_MARK + (1 << 9)) - cover * mark).max(zero) >> 10;
        let mut words = [zero; 2];
        each_column!(2, |i| {
            let blurred = ((blurred[i] + 4 * BOTH_HALVES) >> 3) & Elevens::MASK;
            words[i] = (sharp[i] * kept).halves_plus(blurred * mark + noise);
        });
        // The mark is kept, so that no lane can tell what the others did.
        let color = ((words[0] >> 8) & ALTERNATE_BYTES) | (words[1] & 0xff00);
        (color | (pixel & !0xff_ffff)).store_u32(output);
    }
}
