//! Division as multiplication, in 32-bit arithmetic.

use super::wide;

/// 2²⁴ / (256.5 + i): first guesses for a processor that cannot divide.
static GUESSES: [u16; 256] = {
    let mut table = [0; 256];
    let mut i = 0;
    while i < table.len() {
        table[i] = ((1 << 25) / (513 + 2 * i as u32)) as u16;
        i += 1;
    }
    table
};

/// 2³⁰ / i, rounded down, for the small counts of rows and pixels that kernels divide by.
pub static INVERSES: [i32; 256] = {
    let mut table = [0; 256];
    let mut i = 1;
    while i < table.len() {
        table[i] = (1 << 30) / i as i32;
        i += 1;
    }
    table
};

/// `1 / divisor = mantissa / 2^shift`.
#[derive(Clone, Copy)]
pub struct Reciprocal {
    pub mantissa: i32,
    pub shift: u32,
}

impl Reciprocal {
    /// Good to 15 bits, with a mantissa from 2¹⁵ to 2¹⁶. Zero counts as one.
    #[inline(always)]
    pub fn coarse(divisor: u32) -> Self {
        let (top, zeros) = normalise(divisor);
        Self {
            mantissa: invert(top) as i32,
            shift: 47 - zeros,
        }
    }

    /// Good to 27 bits, with a mantissa below 2³¹. Zero counts as one.
    #[inline(always)]
    pub fn fine(divisor: u32) -> Self {
        let (top, zeros) = normalise(divisor);
        let guess = invert(top);
        let nearly_one = (top >> 16) * guess + (((top & 0xffff) * guess) >> 16);
        let error = (1_u32 << 31).wrapping_sub(nearly_one) as i32;
        // One Newton step. The 2 keeps the reciprocal of a power of two inside an i32.
        let correction = ((guess >> 2) as i32 * error) >> 14;
        let mantissa = ((guess << 15) as i32).wrapping_add(correction - 2);
        Self {
            mantissa,
            shift: 62 - zeros,
        }
    }

    /// `numerator * 2^fraction_bits / divisor`, rounded and saturated.
    pub fn times(self, numerator: i32, fraction_bits: i32) -> i32 {
        let scaled = wide::product(numerator, self.mantissa);
        wide::descale(scaled, self.shift as i32 - fraction_bits)
    }
}

/// Shifts the highest set bit to the top, and says how far it went. Zero counts as one.
#[inline(always)]
pub(super) fn normalise(value: u32) -> (u32, u32) {
    let zeros = wide::leading_zeros(value | 1);
    (value << zeros | 1 << 31, zeros)
}

/// About 2⁴⁷ / top, where top's highest bit is set.
#[inline(always)]
fn invert(top: u32) -> u32 {
    match wide::IS_ARMV6M {
        true => invert_by_products(top),
        false => u32::MAX.checked_div(top >> 15).unwrap_or(0),
    }
}

/// A step of Newton's method leaves the guess at most 1 short, and the remainder says if it is.
#[inline(always)]
fn invert_by_products(top: u32) -> u32 {
    let (divisor, guess) = (top >> 15, u32::from(GUESSES[(top << 1 >> 24) as usize]));
    let remainder = |quotient: u32| !quotient.wrapping_mul(divisor);
    let better = guess.wrapping_add_signed(((remainder(guess) as i32 >> 9) * guess as i32) >> 23);
    better + u32::from(remainder(better) >= divisor)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_give_what_division_does() {
        for top in (1 << 31..=u32::MAX).step_by(1 << 15) {
            assert_eq!(invert_by_products(top), invert(top));
        }
    }

    #[test]
    fn reciprocals_keep_their_stated_bits() {
        for divisor in (1..70_000).chain((70_000..=u32::MAX).step_by(9973)) {
            for (r, bits) in [
                (Reciprocal::coarse(divisor), 15),
                (Reciprocal::fine(divisor), 27),
            ] {
                let error = i128::from(r.mantissa) * i128::from(divisor) - (1 << r.shift);
                assert!(
                    error.abs() <= 1 << (r.shift - bits),
                    "1/{divisor}, {bits} bits"
                );
            }
        }
    }
}
