//! Arithmetic on the bytes and halves of each lane, which SIMD has instructions for.

use super::One;

/// Lanes as four unsigned bytes, or as two unsigned halves. Nothing carries from one to the next.
pub trait Packed: Copy {
    /// Subtracts bytes, down to 0.
    fn bytes_minus(self, other: Self) -> Self;
    /// Adds halves, up to 65,535.
    fn halves_plus(self, other: Self) -> Self;
    /// The lesser of each half.
    fn halves_min(self, other: Self) -> Self;
    /// Multiplies halves, up to 65,535. `limit` is the largest that does not pass that.
    fn halves_times(self, factor: u16, limit: u16) -> Self;
    /// Whole lanes from this and `other` in turn, from their first on.
    fn alternate(self, other: Self) -> Self;
}

impl One {
    #[inline(always)]
    fn each_half(self, other: Self, f: impl Fn(u16, u16) -> u16) -> Self {
        let half = |bits: u32| i32::from(f((self.0 >> bits) as u16, (other.0 >> bits) as u16));
        Self(half(16) << 16 | half(0))
    }
}

impl Packed for One {
    #[inline(always)]
    fn bytes_minus(self, other: Self) -> Self {
        let (a, b) = (self.0.to_le_bytes(), other.0.to_le_bytes());
        let bytes = core::array::from_fn(|i| a[i].saturating_sub(b[i]));
        Self(i32::from_le_bytes(bytes))
    }

    #[inline(always)]
    fn halves_plus(self, other: Self) -> Self {
        self.each_half(other, u16::saturating_add)
    }

    #[inline(always)]
    fn halves_min(self, other: Self) -> Self {
        self.each_half(other, u16::min)
    }

    #[inline(always)]
    fn halves_times(self, factor: u16, _: u16) -> Self {
        self.each_half(self, |half, _| half.saturating_mul(factor))
    }

    #[inline(always)]
    fn alternate(self, _: Self) -> Self {
        self
    }
}

#[cfg(feature = "simd")]
mod vector {
    use fearless_simd::prelude::*;

    use super::Packed;

    /// Takes the lanes' type, and the vectors of its size in bytes and in halves.
    macro_rules! packed {
        ($lanes:ident, $bytes:ident, $halves:ident) => {
            use fearless_simd::{$bytes, $halves};

            use crate::lanes::vector::$lanes;

            impl<S: Simd> Packed for $lanes<S> {
                #[inline(always)]
                fn bytes_minus(self, other: Self) -> Self {
                    let (a, b): ($bytes<S>, $bytes<S>) = (self.0.bitcast(), other.0.bitcast());
                    Self(a.saturating_sub(b).bitcast())
                }

                #[inline(always)]
                fn halves_plus(self, other: Self) -> Self {
                    let (a, b): ($halves<S>, $halves<S>) = (self.0.bitcast(), other.0.bitcast());
                    Self(a.saturating_add(b).bitcast())
                }

                #[inline(always)]
                fn halves_min(self, other: Self) -> Self {
                    let (a, b): ($halves<S>, $halves<S>) = (self.0.bitcast(), other.0.bitcast());
                    Self(a.min(b).bitcast())
                }

                #[inline(always)]
                fn halves_times(self, factor: u16, limit: u16) -> Self {
                    let halves: $halves<S> = self.0.bitcast();
                    let full = $halves::splat(halves.simd, u16::MAX);
                    Self(
                        halves
                            .simd_gt(limit)
                            .select(full, halves * factor)
                            .bitcast(),
                    )
                }

                #[inline(always)]
                fn alternate(self, other: Self) -> Self {
                    Self(self.0.zip_low(other.0))
                }
            }
        };
    }

    packed!(Eight, u8x32, u16x16);
    #[cfg(target_arch = "x86_64")]
    packed!(Sixteen, u8x64, u16x32);
}
