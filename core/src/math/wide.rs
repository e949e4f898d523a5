//! 64-bit products, and the way back to 32 bits.

/// The exact product of two words.
#[inline(always)]
pub fn product(a: i32, b: i32) -> i64 {
    if IS_ARMV6M {
        product_by_halves(a, b)
    } else {
        i64::from(a) * i64::from(b)
    }
}

/// Cortex-M0+ has no long multiply, divide or count of leading zeros. Code that asks may pick a
/// different method, never a different result.
pub const IS_ARMV6M: bool = cfg!(all(target_arch = "arm", not(target_has_atomic = "32")));

/// A third of the cost of the general 64x64 routine that the compiler would call.
#[inline(always)]
fn product_by_halves(a: i32, b: i32) -> i64 {
    let (a_high, a_low) = (a >> 16, a & 0xffff);
    let (b_high, b_low) = (b >> 16, b & 0xffff);
    let first = a_high * b_low + ((a_low as u32 * b_low as u32) >> 16) as i32;
    let second = a_low * b_high + (first & 0xffff);
    let high = a_high * b_high + (first >> 16) + (second >> 16);
    i64::from(high) << 32 | i64::from(a.wrapping_mul(b) as u32)
}

/// The sum of products, saturating.
#[cfg_attr(target_os = "none", inline(never))]
pub fn dot<const N: usize>(a: &[i32; N], b: &[i32; N]) -> i64 {
    let products = a.iter().zip(b).map(|(&a, &b)| product(a, b));
    products.fold(0, i64::saturating_add)
}

/// The exact cross product.
#[cfg_attr(target_os = "none", inline(never))]
pub fn cross(a: &[i32; 3], b: &[i32; 3]) -> [i64; 3] {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| product(a[i], b[j]).saturating_sub(product(a[j], b[i])))
}

/// The nearest word.
#[inline]
pub fn saturate(value: i64) -> i32 {
    value.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

/// `value / 2^shift`, rounded and saturated. A negative shift multiplies.
#[cfg_attr(target_os = "none", inline(never))]
pub fn descale(value: i64, shift: i32) -> i32 {
    match shift {
        1..=31 if IS_ARMV6M => descale_by_halves(value, shift as u32),
        _ => descale_plainly(value, shift),
    }
}

/// A 64-bit shift by a variable is a call on a Cortex-M0+.
#[inline(always)]
fn descale_by_halves(value: i64, shift: u32) -> i32 {
    let (high, low) = ((value >> 32) as i32, value as u32);
    let whole = (high << (32 - shift)) | (low >> shift) as i32;
    let round = (low >> (shift - 1)) as i32 & 1;
    match (high >> (shift - 1), whole >> 31) {
        (top, sign) if top == sign => whole.saturating_add(round),
        _ => (high >> 31) ^ i32::MAX,
    }
}

#[inline]
fn descale_plainly(value: i64, shift: i32) -> i32 {
    saturate(if shift > 0 {
        (value >> (shift - 1).min(63)).saturating_add(1) >> 1
    } else {
        i64::from(saturate(value)) << shift.unsigned_abs().min(31)
    })
}

/// `value / 2^bits`, rounded down. Negative `bits` multiply, and the result must fit.
pub fn shift(value: i64, bits: i32) -> i64 {
    if bits < 0 {
        value.unbounded_shl(bits.unsigned_abs())
    } else {
        value.unbounded_shr(bits as u32)
    }
}

/// How many bits the largest magnitude needs.
pub fn magnitude_bits(values: &[i64]) -> i32 {
    let all = values.iter().fold(0, |all, v| all | v.unsigned_abs());
    64 - all.leading_zeros() as i32
}

/// Scales all values by one power of two so that the largest has `bits` bits. Also returns the
/// shift that it gave to [`descale`].
pub fn fit<const N: usize>(values: [i64; N], bits: i32) -> ([i32; N], i32) {
    let shift = magnitude_bits(&values) - bits;
    (values.map(|value| descale(value, shift)), shift)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn working_by_halves_is_exact() {
        let edges = [
            0,
            1,
            -1,
            0xffff,
            0x8000,
            -0x8000,
            0x1_0000,
            i32::MIN,
            i32::MAX,
        ];
        let scattered = (1..300).map(|i: i32| i.wrapping_mul(0x61c8_8647) >> (i % 20));
        let values = edges.into_iter().chain(scattered);
        for a in values.clone() {
            for b in values.clone() {
                let product = i64::from(a) * i64::from(b);
                assert_eq!(product_by_halves(a, b), product);
                for shift in [1, 2, 16, 24, 30, 31] {
                    assert_eq!(
                        descale_by_halves(product, shift),
                        descale_plainly(product, shift as i32)
                    );
                }
            }
        }
    }

    #[test]
    fn descaling_rounds_and_saturates() {
        assert_eq!([5, 6, -5, -7].map(|v| descale(v, 2)), [1, 2, -1, -2]);
        assert_eq!([3, -3, 0].map(|v| descale(v, -40)), [i32::MAX, i32::MIN, 0]);
        assert_eq!([i64::MAX, i64::MIN].map(|v| descale(v, 200)), [0, 0]);
    }
}
