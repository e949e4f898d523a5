//! The words of small pictures, which are filtered without taking their channels apart.

use crate::lanes::{Lanes, One, three};

/// The low bytes of both halves of a word: a pixel's red and blue.
pub const ALTERNATE_BYTES: i32 = 0x00ff_00ff;
/// 1 in both halves of a word.
pub const BOTH_HALVES: i32 = 0x0001_0001;
/// What the weights of a mix add up to.
pub const WHOLE: u32 = 1 << WEIGHT_BITS;
const WEIGHT_BITS: u32 = 5;

/// How channels lie in a word.
pub trait Packing {
    /// The mean of four.
    fn mean(texels: [u32; 4]) -> u32;
    /// A quarter of the way from `near` to `far`. Rounding may lean up, or else down.
    fn quarter<const UP: bool>(near: u32, far: u32) -> u32;
    /// The sum, as far as it fits.
    fn add(a: u32, b: u32) -> u32;
    /// Two such sums.
    #[inline(always)]
    fn add_both([a, b]: [u32; 2], [c, d]: [u32; 2]) -> [u32; 2] {
        [Self::add(a, c), Self::add(b, d)]
    }
    /// The weighted sum over [`WHOLE`], rounded to nearest. The weights add up to no more than that.
    fn mix<const N: usize>(texels: [u32; N], weights: [u32; N]) -> u32;
}

/// Light in one word: green and red in quarters of a display byte, then blue in halves.
///
/// Each has a spare bit above it, so two can be added or averaged at once. In this order the top
/// bits fold into RGB565 with one shift.
pub struct Light;

impl Light {
    /// Where red, green and blue start.
    pub const STARTS: [u32; 3] = [10, 21, 0];
    /// How many fraction bits they have.
    pub const FRACTIONS: [u32; 3] = [2, 2, 1];
    /// The most that they can be.
    pub const FULL: [i32; 3] = [1023, 1023, 511];
    pub const SPARE_BITS: u32 = !Self::below(0);
    const ONES: u32 = Self::each([1; 3]);

    pub const fn each([r, g, b]: [u32; 3]) -> u32 {
        r << Self::STARTS[0] | g << Self::STARTS[1] | b
    }

    /// The bits that hold a word that has been shifted down by so many.
    pub const fn below(shift: u32) -> u32 {
        Self::each([1023 >> shift, 1023 >> shift, 511 >> shift])
    }

    #[inline(always)]
    pub fn pack<L: Lanes>([r, g, b]: [L; 3]) -> L {
        (r << Self::STARTS[0]) + (g << Self::STARTS[1]) + b
    }

    #[inline(always)]
    pub fn unpack(texel: u32) -> [One; 3] {
        three!(|i| One((texel >> Self::STARTS[i]) as i32 & Self::FULL[i]))
    }

    /// Fills each channel of a sum that has reached its spare bit. That bit stays set.
    #[inline(always)]
    pub fn saturate<L: Lanes>(sum: L) -> L {
        let over = sum & Self::SPARE_BITS as i32;
        sum | (over - over.shr_unsigned(9))
    }

    /// [`Self::saturate`], for sums that mostly fit.
    #[inline(always)]
    pub fn saturate_rarely<L: Lanes>(sum: L) -> L {
        let over = (sum & Self::SPARE_BITS as i32).shr_unsigned(1);
        if L::COUNT > 1 {
            return Self::saturate(sum);
        } else if !L::any(sum.splat(0).less(over)) {
            return sum;
        }
        core::hint::cold_path();
        Self::saturate(sum.opaque())
    }

    /// A texel times so many 256ths.
    #[inline(always)]
    pub fn scaled(texel: u32, gain: i32) -> u32 {
        let channels = Self::unpack(texel);
        let scaled = three!(|i| ((channels[i] * gain + 128) >> 8).min(One(Self::FULL[i])));
        Self::pack(scaled).0 as u32
    }

    /// The filter [1 4 6 4 1] / 16, as a tree of means whose roundings cancel.
    #[inline(always)]
    pub fn binomial([a, b, c, d, e]: [u32; 5]) -> u32 {
        let middle = Self::half::<false>(c, Self::half::<false>(c, Self::half::<true>(a, e)));
        Self::half::<true>(middle, Self::half::<false>(b, d))
    }

    #[inline(always)]
    fn half<const UP: bool>(a: u32, b: u32) -> u32 {
        let sum = a
            .wrapping_add(b)
            .wrapping_add(if UP { Self::ONES } else { 0 });
        (sum >> 1) & Self::below(0)
    }
}

impl Packing for Light {
    #[inline(always)]
    fn mean([a, b, c, d]: [u32; 4]) -> u32 {
        Self::half::<true>(Self::half::<false>(a, b), Self::half::<false>(c, d))
    }

    #[inline(always)]
    fn quarter<const UP: bool>(near: u32, far: u32) -> u32 {
        match UP {
            true => Self::half::<true>(near, Self::half::<false>(near, far)),
            false => Self::half::<false>(near, Self::half::<true>(near, far)),
        }
    }

    #[inline(always)]
    fn add(a: u32, b: u32) -> u32 {
        Self::saturate(One(a.wrapping_add(b) as i32)).0 as u32 & Self::below(0)
    }

    /// They mostly fit, and one test shows it.
    #[inline(always)]
    fn add_both([a, b]: [u32; 2], [c, d]: [u32; 2]) -> [u32; 2] {
        let sums = [a.wrapping_add(c), b.wrapping_add(d)];
        if (sums[0] | sums[1]) & Self::SPARE_BITS == 0 {
            return sums;
        }
        core::hint::cold_path();
        [Self::add(sums[0], 0), Self::add(sums[1], 0)]
    }

    /// The high and the low bits of the channels are summed apart, which leaves each sum room to
    /// grow without reaching its neighbour.
    #[inline(always)]
    fn mix<const N: usize>(texels: [u32; N], weights: [u32; N]) -> u32 {
        const LOW: u32 = Light::ONES * (WHOLE - 1);
        let (mut high, mut low) = (0u32, Self::ONES * (WHOLE / 2));
        for (texel, weight) in texels.into_iter().zip(weights) {
            high = high.wrapping_add(((texel >> WEIGHT_BITS) & LOW).wrapping_mul(weight));
            low = low.wrapping_add((texel & LOW).wrapping_mul(weight));
        }
        high.wrapping_add((low >> WEIGHT_BITS) & LOW)
    }
}

/// Two channels of 11 bits, one in each half.
pub struct Elevens;

impl Elevens {
    pub const MASK: i32 = 0x07ff_07ff;
}

impl Packing for Elevens {
    #[inline(always)]
    fn mean(texels: [u32; 4]) -> u32 {
        Self::mix(texels, [WHOLE / 4; 4])
    }

    #[inline(always)]
    fn quarter<const UP: bool>(near: u32, far: u32) -> u32 {
        Self::mix([near, far], [WHOLE * 3 / 4, WHOLE / 4])
    }

    #[inline(always)]
    fn add(a: u32, b: u32) -> u32 {
        a.wrapping_add(b)
    }

    #[inline(always)]
    fn mix<const N: usize>(texels: [u32; N], weights: [u32; N]) -> u32 {
        let mut sum = BOTH_HALVES as u32 * WHOLE / 2;
        for (texel, weight) in texels.into_iter().zip(weights) {
            sum = sum.wrapping_add(texel.wrapping_mul(weight));
        }
        (sum >> WEIGHT_BITS) & Self::MASK as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texel(rgb: [i32; 3]) -> u32 {
        Light::pack(rgb.map(One)).0 as u32
    }

    #[test]
    fn mixing_is_exact_in_every_channel() {
        for a in 0..1024 {
            for weight in 0..=WHOLE {
                let (first, second) = ([a, 1023, 511 - a / 2], [1023, a, a / 3]);
                let w = weight as i32;
                let mean = three!(|i| (first[i] * w + second[i] * (32 - w) + 16) / 32);
                let mixed = Light::mix([texel(first), texel(second)], [weight, WHOLE - weight]);
                assert_eq!(mixed, texel(mean));
            }
        }
    }

    #[test]
    fn a_sum_fills_only_the_channels_that_overflow() {
        let sum = |a, b| Light::add(texel(a), texel(b));
        assert_eq!(sum([1000, 5, 500], [101, 6, 11]), texel([1023, 11, 511]));
        assert_eq!(sum([1, 1023, 400], [2, 1022, 400]), texel([3, 1023, 511]));
    }
}
