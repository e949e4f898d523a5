//! Small numbers, whose products fit in 32 bits, and the curves that the sky is made of.

use crate::image::Color;
use crate::lanes::{Lanes, three};
use crate::math::Fx;

pub const BITS: u32 = 12;
/// 1 in colours and weights.
pub const FULL: i32 = 1 << BITS;

/// A colour, in which [`FULL`] is white.
pub type Rgb = [i32; 3];

pub const fn percent(hundredths: i32) -> i32 {
    // A Cortex-M0+ would divide in software.
    (hundredths * (FULL * 256 / 100 + 1) + 128) >> 8
}

/// A parameter as a weight from 0 to `most`.
pub fn weight(value: Fx, most: i32) -> i32 {
    (value.to_bits() >> (16 - BITS)).clamp(0, most * FULL)
}

pub fn rgb(color: Color, most: i32) -> Rgb {
    color.to_array().map(|channel| weight(channel, most))
}

pub fn color(rgb: Rgb) -> Color {
    rgb.map(|it| Fx::from_bits(it << (16 - BITS))).into()
}

#[inline(always)]
pub const fn times(a: i32, b: i32) -> i32 {
    a.wrapping_mul(b) >> BITS
}

#[inline(always)]
pub fn scale(color: Rgb, by: i32) -> Rgb {
    three!(|i| times(color[i], by))
}

#[inline(always)]
pub fn mix(from: Rgb, to: Rgb, part: i32) -> Rgb {
    three!(|i| from[i] + times(to[i] - from[i], part))
}

/// From 0 to 1 as `x` goes from the one end to the other, which may be the lesser.
pub fn ramp(x: i32, from: i32, to: i32) -> i32 {
    ((x - from) * FULL / (to - from)).clamp(0, FULL)
}

/// Smoothstep.
#[inline(always)]
pub fn ease(x: i32) -> i32 {
    let x = x.clamp(0, FULL);
    times(times(x, x), 3 * FULL - 2 * x)
}

/// `e^-x`, both with 16 fraction bits, in a tenth of the time that `exp2` takes.
pub fn decay(x: i32) -> i32 {
    const STEPS: usize = 64;
    /// 2^(-i/64), with 20 fraction bits.
    static HALVING: [i32; STEPS + 1] = {
        const STEP: i64 = 1_062_175_491;
        let (mut table, mut value, mut i) = ([0; STEPS + 1], 1_i64 << 30, 0);
        while i <= STEPS {
            table[i] = (value >> 10) as i32;
            value = (value * STEP) >> 30;
            i += 1;
        }
        table
    };
    let x = x.clamp(0, 12 << 16);
    let halvings = x + ((x * 1813) >> 12);
    let (index, part) = ((halvings >> 10) as usize % STEPS, halvings & 0x3ff);
    let value = HALVING[index] + (((HALVING[index + 1] - HALVING[index]) * part) >> 10);
    ((value >> (3 + (halvings >> 16))) + 1) >> 1
}

/// Spaces a table's entries closely near 0 and widely further on, in three straight pieces. It
/// does a logarithm's job on a processor that cannot count leading zeros.
pub struct Knees {
    /// For the second and third piece, which are `(x >> shift) + offset`. The first is `x`.
    pub pieces: [(u32, i32); 2],
}

impl Knees {
    #[inline(always)]
    pub fn place<L: Lanes>(&self, x: L) -> L {
        let [second, third] = self.pieces;
        x.min((x >> second.0) + second.1)
            .min((x >> third.0) + third.1)
    }

    /// The `x` that has this place.
    pub const fn value(&self, place: i32) -> i32 {
        let [second, third] = self.pieces;
        let (second, third) = ((place - second.1) << second.0, (place - third.1) << third.0);
        let later = if second > third { second } else { third };
        if place > later { place } else { later }
    }
}

/// Takes 0 to 1, with 17 fraction bits, to 0 to 34, with 10.
pub const UNIT_KNEES: Knees = Knees {
    pieces: [(2, 12 << 10), (3, 18 << 10)],
};
