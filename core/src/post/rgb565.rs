//! RGB565 pixels from [`Light`], and two of them in one word. The first is in its low half.

use super::texel::Light;
use crate::image::{BAYER, Format, Rgb565};
use crate::lanes::{Lanes, One, Packed, add_fields};

/// One step of each channel.
pub const STEP: u32 = Light::each([32, 16, 16]);
/// The greens of a pair.
pub const GREENS: i32 = 0x07e0_07e0;

/// From the order of a pair in memory to its order in a word.
const TURN: u32 = if cfg!(target_endian = "little") {
    0
} else {
    16
};

/// Each place's dither, by row and then column.
pub const NOISE: [[i32; 4]; 4] = {
    let (mut noise, mut i) = ([[0; 4]; 4], 0);
    while i < 16 {
        let order = BAYER[i / 4][i % 4] as u32;
        noise[i / 4][i % 4] = Light::each([2 * order + 1, order, order]) as i32;
        i += 1;
    }
    noise
};

/// What picks channels out of a word.
#[derive(Clone, Copy)]
pub struct Masks {
    spread: i32,
    greens: i32,
}

impl Masks {
    pub const PLAIN: Self = Self {
        spread: 0x07e0_f81f,
        greens: GREENS,
    };

    /// For a loop that is short of registers: a Cortex-M4 loads a variable in one instruction, and
    /// makes a constant in two.
    pub fn opaque() -> Self {
        let [spread, greens] = [Self::PLAIN.spread, GREENS].map(|it| One(it).opaque().0);
        Self { spread, greens }
    }

    /// Rounds light down, with red and blue in their places, and green 16 bits above its.
    #[inline(always)]
    pub fn spread<L: Lanes>(self, light: L) -> L {
        light.shr_unsigned(4) & self.spread
    }

    /// Adds one pair's reds and blues, and its greens, to another pair, as far as they fit.
    #[inline(always)]
    pub fn add<L: Lanes>(self, pair: L, red_blue: L, green: L) -> L {
        if L::HAS_BYTES {
            // With green full, red and blue overflow their bytes. Green then loses its spare room.
            let (full, room) = (pair | self.greens, (pair.splat(-1) - pair) & self.greens);
            return full.bytes_plus(red_blue) - room.halves_minus(green);
        }
        let (sum, carries) = add_fields(pair, red_blue | green, 0x8410_8410);
        // Green has one more bit to fill.
        sum | (carries - carries.shr_unsigned(4)) | (carries.shr_unsigned(5) & 0x0020_0020)
    }
}

/// From [`Rgb565`]'s order of bytes to a format's, or back.
#[inline(always)]
pub fn in_order<L: Lanes, F: Format>(pair: L) -> L {
    let blue = [One(0), One(0), One(0xff00)];
    match F::pack(blue).0 == Rgb565::pack(blue).0 {
        true => pair,
        false => pair.map(|it| it.swap_bytes().rotate_left(16)),
    }
}

#[inline(always)]
pub fn load(pixels: &[u16; 2]) -> One {
    One(bytemuck::cast::<_, i32>(*pixels).rotate_left(TURN))
}

#[inline(always)]
pub fn store(pair: One, pixels: &mut [u16; 2]) {
    *pixels = bytemuck::cast(pair.0.rotate_left(TURN));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_fills_only_the_channels_that_overflow() {
        let pixel = |[r, g, b]: [i32; 3]| r.min(31) << 11 | g.min(63) << 5 | b.min(31);
        for (a, b) in (0..64).flat_map(|a| (0..64).map(move |b| (a, b))) {
            let (x, y) = ([a / 2, a, 31 - b / 2], [b / 2, b, a % 32]);
            let (sum, other) = (
                pixel([0, 1, 2].map(|i| x[i] + y[i])),
                pixel(y) << 16 | pixel(x),
            );
            let pair = One(pixel(x) << 16 | pixel(y));
            let added = Masks::PLAIN.add(pair, One(other & !GREENS), One(other & GREENS));
            assert_eq!(added.0, sum << 16 | sum);
        }
    }
}
