//! Roots, reciprocals, powers and logarithms.

use fixed::types::I2F30;

use super::{Fx, wide};

/// The square root, within 1 unit in the last place. Zero for negative numbers.
pub fn sqrt(x: Fx) -> Fx {
    let quadrupled = (x.to_bits().max(0) as u64) << 18;
    Fx::from_bits(quadrupled.isqrt().div_ceil(2) as i32)
}

/// `1 / x`, within 1 unit in the last place. Zero gives [`Fx::MAX`].
pub fn recip(x: Fx) -> Fx {
    let divisor = x.to_bits().unsigned_abs().max(1);
    // 2³² does not fit, so take one divisor out before dividing and rounding.
    let quotient = i64::from((divisor / 2).wrapping_sub(divisor) / divisor) + 1;
    let quotient = if divisor == 1 { i64::MAX } else { quotient };
    Fx::from_bits(wide::saturate(if x < 0 { -quotient } else { quotient }))
}

/// `2^x`, within 1 unit in the last place, or one part in 2²⁶ where that is more.
pub fn exp2(x: Fx) -> Fx {
    const SERIES: [i32; 8] = inverses([5040, 720, 120, 24, 6, 2, 1, 1]);
    let whole = ((x.to_bits() >> 15) + 1) >> 1;
    let fraction = i32::from(x.to_bits() as i16) << 14;
    let power = polynomial(&SERIES, mul_q30(fraction, I2F30::LN_2.to_bits()));
    Fx::from_bits(wide::descale(power.into(), 14 - whole))
}

/// The base-2 logarithm, within 1 unit in the last place. [`Fx::MIN`] at and below zero.
pub fn log2(x: Fx) -> Fx {
    const GUARD_BITS: i32 = 2;
    if x <= 0 {
        return Fx::MIN;
    }
    let zeros = x.to_bits().leading_zeros();
    let mut mantissa = x.to_bits() << (zeros - 1);
    let mut log = 15 - zeros as i32;
    // Squaring doubles the logarithm, which brings its next bit above the point.
    for _ in 0..16 + GUARD_BITS {
        let square = (wide::product(mantissa, mantissa) >> 30) as u32;
        let bit = square >> 31;
        mantissa = (square >> bit) as i32;
        log = log * 2 + bit as i32;
    }
    Fx::from_bits(wide::descale(log.into(), GUARD_BITS))
}

pub(super) fn mul_q30(a: i32, b: i32) -> i32 {
    (wide::product(a, b) >> 30) as i32
}

/// The coefficients of a Taylor series in Q30, from their denominators.
pub(super) const fn inverses<const N: usize>(mut denominators: [i32; N]) -> [i32; N] {
    let mut i = 0;
    while i < N {
        denominators[i] = (1 << 30) / denominators[i];
        i += 1;
    }
    denominators
}

/// Horner's rule in Q30, highest power first.
pub(super) fn polynomial(coefficients: &[i32], x: i32) -> i32 {
    let terms = coefficients.iter().copied();
    terms
        .reduce(|sum, term| mul_q30(sum, x) + term)
        .unwrap_or(0)
}
