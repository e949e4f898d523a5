//! The words of small pictures, which are filtered without taking their channels apart.
//!
//! The glow's texel has three 10-bit channels. A step is a quarter of a display byte, so that faint glow does not band.

use crate::lanes::{Lanes, One, three};

const BITS: u32 = 10;
const FULL: i32 = (1 << BITS) - 1;
/// The brightest that a channel may be.
pub const WHITE: i32 = 4 * 255;

/// What the weights of a mix add up to.
pub const WHOLE: u32 = 1 << HALF_BITS;
const HALF_BITS: u32 = BITS / 2;
/// 1 in each channel.
const ONES: u32 = 1 | 1 << BITS | 1 << (2 * BITS);
const LOW_HALVES: u32 = ONES * (WHOLE - 1);

/// How channels lie in a word.
pub trait Packing {
    /// The weighted sum of some texels over [`WHOLE`], rounded to nearest. The weights add up to
    /// no more than that.
    fn mix<const N: usize>(texels: [u32; N], weights: [u32; N]) -> u32;
}

/// The glow's three channels of 10 bits.
pub struct Tens;

impl Packing for Tens {
    /// The high and the low five bits of the channels are summed apart, which leaves each sum
    /// room to grow without reaching its neighbour.
    #[inline(always)]
    fn mix<const N: usize>(texels: [u32; N], weights: [u32; N]) -> u32 {
        let (mut high, mut low) = (0u32, ONES * WHOLE / 2);
        for (texel, weight) in texels.into_iter().zip(weights) {
            high = high.wrapping_add(((texel >> HALF_BITS) & LOW_HALVES).wrapping_mul(weight));
            low = low.wrapping_add((texel & LOW_HALVES).wrapping_mul(weight));
        }
        high.wrapping_add((low >> HALF_BITS) & LOW_HALVES)
    }
}

/// Two channels of 11 bits, one in each half.
pub struct Elevens;

impl Elevens {
    pub const MASK: i32 = 0x07ff_07ff;
    /// 1 in each channel.
    pub const ONES: i32 = 0x0001_0001;
}

impl Packing for Elevens {
    #[inline(always)]
    fn mix<const N: usize>(texels: [u32; N], weights: [u32; N]) -> u32 {
        let mut sum = Self::ONES as u32 * WHOLE / 2;
        for (texel, weight) in texels.into_iter().zip(weights) {
            sum = sum.wrapping_add(texel.wrapping_mul(weight));
        }
        (sum >> HALF_BITS) & Self::MASK as u32
    }
}

/// The sum of two of the glow's texels, up to white.
#[inline(always)]
pub fn add(a: u32, b: u32) -> u32 {
    let sum = a.wrapping_add(b);
    if (a | b | sum) & (ONES << (BITS - 1)) == 0 {
        return sum;
    }
    let (a, b) = (unpack(One(a as i32)), unpack(One(b as i32)));
    pack(three!(|i| (a[i] + b[i]).min(One(WHITE)))).0 as u32
}

#[inline(always)]
pub fn pack<L: Lanes>([r, g, b]: [L; 3]) -> L {
    (r << (2 * BITS)) | (g << BITS) | b
}

#[inline(always)]
pub fn unpack<L: Lanes>(texel: L) -> [L; 3] {
    three!(|i| texel.shr_unsigned((2 - i) * BITS) & FULL)
}

/// Red and blue in the halves of one word, and green in another.
#[inline(always)]
pub fn halves(texel: u32) -> [One; 2] {
    let [red, green, blue] = unpack(One(texel as i32));
    [(red << 16) | blue, green]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mixing_is_exact_in_every_channel() {
        let texel = |rgb: [i32; 3]| pack(rgb.map(One)).0 as u32;
        for a in 0..=FULL {
            for weight in 0..=WHOLE {
                let (first, second) = ([a, FULL, FULL - a], [FULL, a, a / 3]);
                let w = weight as i32;
                let mean = three!(|i| (first[i] * w + second[i] * (32 - w) + 16) / 32);
                let mixed = Tens::mix([texel(first), texel(second)], [weight, WHOLE - weight]);
                assert_eq!(mixed, texel(mean));
            }
        }
    }
}
