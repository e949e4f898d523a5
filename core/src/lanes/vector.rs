//! Eight lanes, and the choice of instruction set. No other file names a SIMD type.

use core::ops::{Add, BitAnd, BitOr, Mul, Shl, Shr, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, mask32x8, u16x8, u32x8};

use super::{Kernel, Lanes, Operators};

/// Each level is a full copy of every kernel, and doubles the time to compile, so an x86 processor
/// without AVX2 runs one lane.
#[derive(Clone, Copy, Debug)]
pub enum Level {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
}

impl Level {
    pub fn available() -> impl Iterator<Item = Self> {
        let detected = fearless_simd::Level::new();
        let levels: [Option<Self>; _] = [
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
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2(simd) => run_on(simd, kernel),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(simd) => run_on(simd, kernel),
        }
    }
}

#[inline(always)]
fn run_on<S: Simd>(simd: S, kernel: impl Kernel) {
    simd.vectorize(
        #[inline(always)]
        || kernel.run(Eight(i32x8::splat(simd, 0))),
    );
}

#[derive(Clone, Copy)]
pub(super) struct Eight<S: Simd>(pub(super) i32x8<S>);

macro_rules! operator {
    ($name:ident, $method:ident, $right:ty $(, $field:tt)?) => {
        impl<S: Simd> $name<$right> for Eight<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: $right) -> Self {
                Self(self.0.$method(other$(.$field)?))
            }
        }
    };
    ($name:ident, $method:ident) => {
        operator!($name, $method, i32);
        operator!($name, $method, Eight<S>, 0);
    };
}

operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);
operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(Shl, shl, u32);
operator!(Shr, shr, u32);

impl<S: Simd> Operators<Self> for Eight<S> {}
impl<S: Simd> Operators<i32> for Eight<S> {}

impl<S: Simd> Lanes for Eight<S> {
    const COUNT: usize = 8;
    type Mask = mask32x8<S>;

    #[inline(always)]
    fn splat(self, value: i32) -> Self {
        Self(i32x8::splat(self.0.simd, value))
    }

    #[inline(always)]
    fn indices(self) -> Self {
        Self(i32x8::load_array(self.0.simd, [0, 1, 2, 3, 4, 5, 6, 7]))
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
        Self(i32x8::load_array(self.0.simd, lanes))
    }

    #[inline(always)]
    fn load_u16(self, words: &[u16]) -> Self {
        let (low, high) =
            u16x8::load_array_ref(self.0.simd, words.first_chunk().unwrap_or(&[0; 8])).widen();
        Self(low.combine(high).cast_signed())
    }

    #[inline(always)]
    fn load_u32(self, words: &[u32]) -> Self {
        Self(
            u32x8::load_array_ref(self.0.simd, words.first_chunk().unwrap_or(&[0; 8]))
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
