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

/// `a * b / 2¹⁶`, rounded and saturated.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline)]
pub fn mul_q16(a: i32, b: i32) -> i32 {
    match IS_ARMV6M.then(|| mul_q16_by_halves(a, b)).flatten() {
        Some(result) => result,
        None => descale(product(a, b), 16),
    }
}

/// Three short products, unless the result may not fit.
#[inline(always)]
fn mul_q16_by_halves(a: i32, b: i32) -> Option<i32> {
    let (a_high, a_low, b_high, b_low) = (a >> 16, a & 0xffff, b >> 16, b & 0xffff);
    // The whole result is at most twice the product of the whole parts, and 2 more.
    ((a_high * b_high + (1 << 13)) >> 14 == 0).then(|| {
        let low = (a_low as u32 * b_low as u32 + 0x8000) >> 16;
        (a.wrapping_mul(b_high).wrapping_add(a_high * b_low)).wrapping_add(low as i32)
    })
}

/// `start` plus the sum of up to three products, wrapping. A sum that has wrapped still needs 62
/// bits, so a smaller one is right.
#[inline(always)]
fn wrapping_dot<const N: usize>(a: &[i32; N], b: &[i32; N], start: i64) -> i64 {
    // Matrices are full of zeros. Written out, the terms keep their sum in registers.
    let add = |sum: i64, i: usize| match i < N && !(IS_ARMV6M && b[i] == 0) {
        true => sum.wrapping_add(product(a[i], b[i])),
        false => sum,
    };
    add(add(add(start, 0), 1), 2)
}

#[cfg_attr(target_os = "none", inline(never))]
fn saturating_dot(a: &[i32], b: &[i32], start: i64) -> i64 {
    let products = a.iter().zip(b).map(|(&a, &b)| product(a, b));
    products.fold(0, i64::saturating_add).saturating_add(start)
}

/// The sum of products, saturating.
#[cfg_attr(target_os = "none", inline(never))]
pub fn dot<const N: usize>(a: &[i32; N], b: &[i32; N]) -> i64 {
    let sum = wrapping_dot(a, b, 0);
    if N <= 3 && sum >> 61 == sum >> 63 {
        return sum;
    }
    saturating_dot(a, b, 0)
}

/// `offset` plus the sum of products over `2^SHIFT`, rounded and saturated once.
#[cfg_attr(target_os = "none", inline(never))]
pub fn scaled_dot<const SHIFT: u32, const N: usize>(
    a: &[i32; N],
    b: &[i32; N],
    offset: i32,
) -> i32 {
    const { assert!(N <= 3 && SHIFT < 29) };
    let rounded = narrow::<SHIFT>(wrapping_dot(a, b, 1 << (SHIFT - 1)));
    rounded
        .and_then(|it| it.checked_add(offset))
        .unwrap_or_else(|| {
            descale(
                saturating_dot(a, b, i64::from(offset) << SHIFT),
                SHIFT as i32,
            )
        })
}

/// `value / 2^SHIFT`, rounded down, if that is a word.
#[inline(always)]
fn narrow<const SHIFT: u32>(value: i64) -> Option<i32> {
    let whole = (value >> SHIFT) as i32;
    ((value >> 32) as i32 >> (SHIFT - 1) == whole >> 31).then_some(whole)
}

/// The sum of squares, saturating.
#[cfg_attr(target_os = "none", inline(never))]
pub fn squares<const N: usize>(values: &[i32; N]) -> u64 {
    let square = |value: &i32| {
        let size = value.unsigned_abs();
        let (high, low) = (size >> 16, size & 0xffff);
        (u64::from(high * high) << 32 | u64::from(low * low)) + (u64::from(high * low) << 17)
    };
    // Three of them cannot overflow.
    let (first, rest) = values.split_at(N.min(3));
    let sum = first.iter().map(square).sum();
    rest.iter().map(square).fold(sum, u64::saturating_add)
}

/// The exact cross product.
#[cfg_attr(target_os = "none", inline(never))]
pub fn cross(a: &[i32; 3], b: &[i32; 3]) -> [i64; 3] {
    let part = |i: usize, j: usize| product(a[i], b[j]) - product(a[j], b[i]);
    [part(1, 2), part(2, 0), part(0, 1)]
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
        1..=31 if cfg!(target_os = "none") => descale_by_halves(value, shift as u32),
        _ => descale_plainly(value, shift),
    }
}

/// A 64-bit shift by a variable is slow on a board, and a call on a Cortex-M0+.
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
#[inline]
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
    match (all >> 32) as u32 {
        0 => 32 - leading_zeros(all as u32) as i32,
        high => 64 - leading_zeros(high) as i32,
    }
}

/// [`u32::leading_zeros`], in a third of the instructions on a Cortex-M0+.
#[inline(always)]
pub fn leading_zeros(value: u32) -> u32 {
    if IS_ARMV6M {
        leading_zeros_by_bytes(value)
    } else {
        value.leading_zeros()
    }
}

#[inline(always)]
fn leading_zeros_by_bytes(value: u32) -> u32 {
    static ZEROS: [u8; 256] = {
        let (mut table, mut byte) = ([0; 256], 0);
        while byte < table.len() {
            table[byte] = (byte as u8).leading_zeros() as u8;
            byte += 1;
        }
        table
    };
    let from = |shift: u32| u32::from(ZEROS[usize::from((value >> shift) as u8)]) + (24 - shift);
    match (value >> 16, value >> 24, value >> 8) {
        (0, _, 0) => from(0),
        (0, ..) => from(8),
        (_, 0, _) => from(16),
        _ => from(24),
    }
}

/// Scales all values by one power of two so that the largest has `bits` bits. Also returns the
/// shift that it gave to [`descale`].
pub fn fit<const N: usize>(values: [i64; N], bits: i32) -> ([i32; N], i32) {
    let shift = magnitude_bits(&values) - bits;
    let mut fitted = [0; N];
    for (word, &value) in fitted.iter_mut().zip(&values) {
        *word = descale(value, shift);
    }
    (fitted, shift)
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
            assert_eq!(leading_zeros_by_bytes(a as u32), a.leading_zeros());
            for b in values.clone() {
                let product = i64::from(a) * i64::from(b);
                assert_eq!(product_by_halves(a, b), product);
                let rounded = mul_q16_by_halves(a, b);
                assert!(rounded.is_none_or(|it| it == descale_plainly(product, 16)));
                assert!(rounded.is_some() || (a.unsigned_abs() | b.unsigned_abs()) > 1 << 22);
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
