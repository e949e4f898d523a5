//! Eight lanes and sixteen, and the choice of instruction set. No other file names a SIMD type.

use core::ops::{Add, BitAnd, BitOr, Mul, Shl, Shr, Sub};

use fearless_simd::prelude::*;

use super::{Kernel, Lanes, Operators};

/// Each level is a full copy of every kernel, and doubles the time to compile, so an x86 processor
/// without AVX2 runs one lane.
#[derive(Clone, Copy, Debug)]
pub enum Level {
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
}

impl Level {
    pub fn available() -> impl Iterator<Item = Self> {
        let detected = fearless_simd::Level::new();
        let levels: [Option<Self>; _] = [
            #[cfg(target_arch = "x86_64")]
            detected.as_avx512().map(Self::Avx512),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            detected.as_avx2().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            detected.as_neon().map(Self::Neon),
        ];
        levels.into_iter().flatten()
    }

    #[inline(always)]
    pub fn run(self, kernel: impl Kernel) {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(simd) => Sixteen::run(simd, kernel),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2(simd) => Eight::run(simd, kernel),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(simd) => Eight::run(simd, kernel),
        }
    }
}

const fn counting<const N: usize>() -> [i32; N] {
    let (mut numbers, mut i) = ([0; N], 0);
    while i < N {
        numbers[i] = i as i32;
        i += 1;
    }
    numbers
}

macro_rules! operator {
    ($lanes:ident, $name:ident, $method:ident, $right:ty $(, $field:tt)?) => {
        impl<S: Simd> $name<$right> for $lanes<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: $right) -> Self {
                Self(self.0.$method(other$(.$field)?))
            }
        }
    };
    ($lanes:ident, $name:ident, $method:ident) => {
        operator!($lanes, $name, $method, i32);
        operator!($lanes, $name, $method, $lanes<S>, 0);
    };
}

macro_rules! lanes {
    ($lanes:ident, $count:literal, $words:ident, $unsigned:ident, $halves:ident, $mask:ident) => {
        #[derive(Clone, Copy)]
        pub(super) struct $lanes<S: Simd>(pub(super) fearless_simd::$words<S>);

        impl<S: Simd> $lanes<S> {
            #[inline(always)]
            pub(super) fn run(simd: S, kernel: impl Kernel) {
                simd.vectorize(
                    #[inline(always)]
                    || kernel.run(Self(fearless_simd::$words::splat(simd, 0))),
                );
            }
        }

        operator!($lanes, Add, add);
        operator!($lanes, Sub, sub);
        operator!($lanes, Mul, mul);
        operator!($lanes, BitAnd, bitand);
        operator!($lanes, BitOr, bitor);
        operator!($lanes, Shl, shl, u32);
        operator!($lanes, Shr, shr, u32);

        impl<S: Simd> Operators<Self> for $lanes<S> {}
        impl<S: Simd> Operators<i32> for $lanes<S> {}

        impl<S: Simd> Lanes for $lanes<S> {
            const COUNT: usize = $count;
            type Mask = fearless_simd::$mask<S>;

            #[inline(always)]
            fn splat(self, value: i32) -> Self {
                Self(fearless_simd::$words::splat(self.0.simd, value))
            }

            #[inline(always)]
            fn indices(self) -> Self {
                Self(fearless_simd::$words::load_array(
                    self.0.simd,
                    const { counting() },
                ))
            }

            #[inline(always)]
            fn shr_unsigned(self, bits: u32) -> Self {
                Self((self.0.cast_unsigned() >> bits).cast_signed())
            }

            #[inline(always)]
            fn shift_by(self, powers: Self) -> Self {
                let zero = self.splat(0);
                Self((self.0 << powers.max(zero).0) >> (zero - powers).max(zero).0)
            }

            #[inline(always)]
            fn highest_bit(self) -> Self {
                // Neighbouring pixels usually agree.
                let first = (self.0[0] as u32 | 1).ilog2();
                if (self >> first).0.simd_eq(1).all_true() {
                    return self.splat(first as i32);
                }
                let mut position = self.splat(0);
                for step in [16, 8, 4, 2, 1] {
                    let higher = position + step;
                    position = Self::select((self.0 >> higher.0).simd_gt(0), higher, position);
                }
                position
            }

            #[inline(always)]
            fn abs(self) -> Self {
                Self(self.0.abs())
            }

            #[inline(always)]
            fn min(self, other: Self) -> Self {
                Self(self.0.min(other.0))
            }

            #[inline(always)]
            fn max(self, other: Self) -> Self {
                Self(self.0.max(other.0))
            }

            #[inline(always)]
            fn less(self, other: Self) -> Self::Mask {
                self.0.simd_lt(other.0)
            }

            #[inline(always)]
            fn at_least(self, other: Self) -> Self::Mask {
                self.0.simd_ge(other.0)
            }

            #[inline(always)]
            fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
                Self(mask.select(yes.0, no.0))
            }

            #[inline(always)]
            fn any(mask: Self::Mask) -> bool {
                mask.any_true()
            }

            #[inline(always)]
            fn shl_each(self, bits: Self) -> Self {
                Self(self.0 << bits.0)
            }

            #[inline(always)]
            fn shr_each(self, bits: Self) -> Self {
                Self(self.0 >> bits.0)
            }

            #[inline(always)]
            fn bits(mask: Self::Mask) -> u32 {
                mask.to_bitmask() as u32
            }

            #[inline(always)]
            fn mask(self, bits: u32) -> Self::Mask {
                fearless_simd::$mask::from_bitmask(self.0.simd, bits.into())
            }

            #[inline(always)]
            fn compress(self, mask: Self::Mask) -> Self {
                Self(self.0.compress(mask))
            }

            #[inline(always)]
            fn expand(self, mask: Self::Mask) -> Self {
                Self(self.0.expand(mask))
            }

            #[inline(always)]
            fn deal(self, next: Self) -> [Self; 2] {
                let (even, odd) = self.0.deinterleave(next.0);
                [Self(even), Self(odd)]
            }

            #[inline(always)]
            fn map(self, f: impl Fn(i32) -> i32) -> Self {
                let mut lanes = self.0.to_array();
                for lane in &mut lanes {
                    *lane = f(*lane);
                }
                Self(fearless_simd::$words::load_array(self.0.simd, lanes))
            }

            #[inline(always)]
            fn load_u16(self, words: &[u16]) -> Self {
                let (low, high) = fearless_simd::$halves::load_array_ref(
                    self.0.simd,
                    words.first_chunk().unwrap_or(&[0; $count]),
                )
                .widen();
                Self(low.combine(high).cast_signed())
            }

            #[inline(always)]
            fn load_u32(self, words: &[u32]) -> Self {
                Self(
                    fearless_simd::$unsigned::load_array_ref(
                        self.0.simd,
                        words.first_chunk().unwrap_or(&[0; $count]),
                    )
                    .cast_signed(),
                )
            }

            #[inline(always)]
            fn store_u16(self, words: &mut [u16]) {
                if let Some(words) = words.first_chunk_mut() {
                    let (low, high) = (self.0.cast_unsigned() & 0xffff).split();
                    low.relaxed_narrow(high).store_array(words);
                }
            }

            #[inline(always)]
            fn store_u32(self, words: &mut [u32]) {
                if let Some(words) = words.first_chunk_mut() {
                    self.0.cast_unsigned().store_array(words);
                }
            }
        }
    };
}

lanes!(Eight, 8, i32x8, u32x8, u16x8, mask32x8);
#[cfg(target_arch = "x86_64")]
lanes!(Sixteen, 16, i32x16, u32x16, u16x16, mask32x16);
