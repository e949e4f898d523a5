//! Unit vectors in lanes.

use crate::lanes::{Lanes, three};

/// Unit vectors are `1 << UNIT_BITS` long.
pub const UNIT_BITS: u32 = 14;
pub const ONE: i32 = 1 << UNIT_BITS;

#[inline(always)]
pub fn dot<L: Lanes>(a: [L; 3], b: [L; 3]) -> L {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// A vector of any length as a unit vector, within 1 part in 3000.
#[inline(always)]
pub fn normalize<L: Lanes>(vector: [L; 3]) -> [L; 3] {
    measured(vector).unit
}

/// [`measure`], which a board keeps one copy of.
#[cfg_attr(not(target_os = "none"), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
pub fn measured<L: Lanes>(vector: [L; 3]) -> Measured<L> {
    measure(vector)
}

/// A vector's direction, and one over its length as `inverse × 2^(power - 29)`.
pub struct Measured<L> {
    pub unit: [L; 3],
    /// From 2¹³ to 2¹⁵.
    pub inverse: L,
    pub power: L,
}

#[inline(always)]
pub fn measure<L: Lanes>(vector: [L; 3]) -> Measured<L> {
    let one = vector[0].splat(1 << 15);
    let largest = (vector[0].abs() | vector[1].abs() | vector[2].abs()) & i32::MAX;
    let power = one.splat(14) - largest.highest_bit();
    let vector = three!(|i| vector[i].shift_by(power));
    // From a quarter to 3, and then to 1, with 15 fraction bits.
    let square = dot(vector, vector).shr_unsigned(15);
    let is_long = square.at_least(one);
    let square = L::select(is_long, square >> 2, square);
    // A parabola through 1/sqrt, then two Newton steps, with 14 fraction bits.
    let mut inverse = (((((square * 26_837) >> 15) - 53_821) * square) >> 15) + 43_745;
    for _ in 0..2 {
        let nearly_one = (((inverse * inverse) >> 14) * square) >> 15;
        inverse = (inverse * (one.splat(3 << 14) - nearly_one)) >> 15;
    }
    let inverse = L::select(is_long, inverse >> 1, inverse);
    Measured {
        unit: three!(|i| (vector[i] * inverse + (1 << 14)) >> 15),
        inverse,
        power,
    }
}

/// [`normalize`] for a blend of unit vectors, which is seldom much shorter than they are.
#[inline(always)]
pub fn renormalize<L: Lanes>(vector: [L; 3]) -> [L; 3] {
    let lack = vector[0].splat(ONE) - (dot(vector, vector) >> UNIT_BITS);
    // 1/sqrt(1 - e) = 1 + e/2 + 3e²/8 + ..., with 15 fraction bits.
    let inverse = ((lack * lack * 3) >> 16) + lack + 2 * ONE;
    let nearly = three!(|i| (vector[i] * inverse + ONE) >> 15);
    let is_far = lack.splat(ONE / 12).less(lack.abs());
    if !L::any(is_far) {
        return nearly;
    }
    let exact = normalize(vector);
    three!(|i| L::select(is_far, exact[i], nearly[i]))
}
