//! Square roots of 64-bit sums.

use super::curve::{INVERSE_ROOTS, share};
use super::reciprocal::{Reciprocal, normalise};
use super::wide;

/// `square = top × 2^(exponent - 31)`, where top's highest bit is set. Zero counts as one.
#[inline(always)]
fn split(square: u64) -> (u32, u32) {
    let (high, low) = ((square >> 32) as u32, square as u32);
    if high == 0 {
        let (top, zeros) = normalise(low);
        return (top, 31 - zeros);
    }
    let (top, zeros) = normalise(high);
    (top | (low >> 1) >> (31 - zeros), 63 - zeros)
}

#[inline(always)]
fn inverse_of(top: u32, exponent: u32) -> Reciprocal {
    Reciprocal {
        mantissa: INVERSE_ROOTS[exponent as usize & 1].at(top << 1),
        shift: 30 + exponent / 2,
    }
}

/// One over the square root, good to 27 bits. Zero counts as one.
#[cfg_attr(target_os = "none", inline(never))]
pub fn inverse(square: u64) -> Reciprocal {
    let (top, exponent) = split(square);
    inverse_of(top, exponent)
}

/// The word that is nearest to the square root.
#[cfg_attr(target_os = "none", inline(never))]
pub fn nearest(square: u64) -> i32 {
    if square == 0 {
        return 0;
    }
    if square >> 54 != 0 {
        return nearest_by_division(square);
    }
    let (top, exponent) = split(square);
    // This is the root over 2^(⌈exponent / 2⌉ - 29), since √x = x / √x.
    let scaled = share(inverse_of(top, exponent).mantissa, top);
    let mut root = scaled >> (29 - exponent.div_ceil(2));
    // The guess is at most two out, so what it leaves of the square fits in a word.
    let mut rest = (square as i32).wrapping_sub(root.wrapping_mul(root));
    while rest > root {
        rest -= 2 * root + 1;
        root += 1;
    }
    while rest <= -root {
        root -= 1;
        rest += 2 * root + 1;
    }
    root
}

#[cold]
fn nearest_by_division(square: u64) -> i32 {
    let root = square.isqrt();
    wide::saturate((root + u64::from(square - root * root > root)) as i64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roots_are_the_nearest_on_both_sides_of_every_step() {
        let roots = (0..70_000).chain((70_000..=i32::MAX).step_by(9973));
        for root in roots.chain([i32::MAX - 1]) {
            let last = (root as u64).pow(2) + root as u64;
            assert_eq!([last, last + 1].map(nearest), [root, root + 1]);
        }
        assert_eq!(nearest(u64::MAX), i32::MAX);
    }
}
