//! Products, roots, reciprocals, powers and logarithms.

use super::curve::{LOGARITHM, POWER};
use super::reciprocal::normalise;
use super::{Factor, Fx, root, wide};

/// `a * b`, rounded to nearest and saturated. On a Cortex-M0+ it takes about 30 instructions,
/// where `saturating_mul` takes over 200.
#[inline]
pub fn mul(a: Fx, b: Fx) -> Fx {
    Fx::from_bits(wide::mul_q16(a.to_bits(), b.to_bits()))
}

/// The square root, within ½ unit in the last place. Zero for negative numbers.
pub fn sqrt(x: Fx) -> Fx {
    Fx::from_bits(root::nearest((x.to_bits().max(0) as u64) << 16))
}

/// `1 / x`, within ½ unit in the last place. Zero gives [`Fx::MAX`].
pub fn recip(x: Fx) -> Fx {
    let divisor = x.to_bits().unsigned_abs().max(1);
    // 2³² does not fit, so take one divisor out before dividing and rounding.
    let quotient = i64::from((divisor / 2).wrapping_sub(divisor) / divisor) + 1;
    let quotient = if divisor == 1 { i64::MAX } else { quotient };
    Fx::from_bits(wide::saturate(if x < 0 { -quotient } else { quotient }))
}

/// `2^x`, within 1 unit in the last place, or one part in 2²⁶ where that is more. Whole powers are
/// exact.
pub fn exp2(x: Fx) -> Fx {
    let power = POWER.at((x.to_bits() as u32) << 16);
    Fx::from_bits(match x.to_bits() >> 16 {
        15.. => i32::MAX,
        14 => power,
        whole @ -17..=13 => ((power >> (13 - whole)) >> 1) + ((power >> (13 - whole)) & 1),
        _ => 0,
    })
}

/// The base-2 logarithm, within 1 unit in the last place. [`Fx::MIN`] at and below zero.
pub fn log2(x: Fx) -> Fx {
    if x <= 0 {
        return Fx::MIN;
    }
    Fx::from_bits((fine_log2(x).to_bits() + 128) >> 8)
}

/// [`log2`] with eight more bits, within 1 unit in the last place. [`Factor::MIN`] at and below
/// zero.
pub fn fine_log2(x: Fx) -> Factor {
    if x <= 0 {
        return Factor::MIN;
    }
    let (top, zeros) = normalise(x.to_bits() as u32);
    let fraction = (LOGARITHM.at(top << 1) + 32) >> 6;
    Factor::from_bits(((15 - zeros as i32) << 24) + fraction)
}
