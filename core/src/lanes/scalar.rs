//! One lane: what boards run.

use core::ops::{Add, BitAnd, BitOr, Mul, Shl, Shr, Sub};

use super::{Lanes, Operators};
use crate::math::wide;

/// A single wrapping `i32`.
#[derive(Clone, Copy)]
pub struct One(pub i32);

macro_rules! operator {
    ($name:ident, $method:ident, $right:ty, |$a:ident, $b:ident| $result:expr) => {
        impl $name<$right> for One {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $b: $right) -> Self {
                let $a = self.0;
                Self($result)
            }
        }
    };
    ($name:ident, $method:ident, $exact:ident) => {
        operator!($name, $method, i32, |a, b| a.$exact(b));
        operator!($name, $method, One, |a, b| a.$exact(b.0));
    };
}

operator!(Add, add, wrapping_add);
operator!(Sub, sub, wrapping_sub);
operator!(Mul, mul, wrapping_mul);
operator!(BitAnd, bitand, bitand);
operator!(BitOr, bitor, bitor);
operator!(Shl, shl, u32, |a, bits| a.wrapping_shl(bits));
operator!(Shr, shr, u32, |a, bits| a.wrapping_shr(bits));

impl Operators<One> for One {}
impl Operators<i32> for One {}

impl Lanes for One {
    const COUNT: usize = 1;
    type Mask = bool;

    #[inline(always)]
    fn splat(self, value: i32) -> Self {
        Self(value)
    }

    #[inline(always)]
    fn indices(self) -> Self {
        Self(0)
    }

    #[inline(always)]
    fn shr_unsigned(self, bits: u32) -> Self {
        Self((self.0 as u32).wrapping_shr(bits) as i32)
    }

    #[inline(always)]
    fn shift_by(self, powers: Self) -> Self {
        if powers.0 < 0 {
            self >> powers.0.unsigned_abs()
        } else {
            self << powers.0 as u32
        }
    }

    #[inline(always)]
    fn highest_bit(self) -> Self {
        Self(31 - wide::leading_zeros(self.0 as u32 | 1) as i32)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.wrapping_abs())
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
        self.0 < other.0
    }

    #[inline(always)]
    fn at_least(self, other: Self) -> Self::Mask {
        self.0 >= other.0
    }

    #[inline(always)]
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }

    #[inline(always)]
    fn any(mask: Self::Mask) -> bool {
        mask
    }

    #[inline(always)]
    fn shl_each(self, bits: Self) -> Self {
        self << bits.0 as u32
    }

    #[inline(always)]
    fn shr_each(self, bits: Self) -> Self {
        self >> bits.0 as u32
    }

    #[inline(always)]
    fn bits(mask: Self::Mask) -> u32 {
        mask.into()
    }

    #[inline(always)]
    fn mask(self, bits: u32) -> Self::Mask {
        bits & 1 != 0
    }

    #[inline(always)]
    fn compress(self, _: Self::Mask) -> Self {
        self
    }

    #[inline(always)]
    fn expand(self, _: Self::Mask) -> Self {
        self
    }

    #[inline(always)]
    fn deal(self, next: Self) -> [Self; 2] {
        [self, next]
    }

    #[inline(always)]
    fn map(self, f: impl Fn(i32) -> i32) -> Self {
        Self(f(self.0))
    }

    #[inline(always)]
    fn load_u16(self, words: &[u16]) -> Self {
        Self(words.first().map_or(0, |&word| word.into()))
    }

    #[inline(always)]
    fn load_u32(self, words: &[u32]) -> Self {
        Self(words.first().map_or(0, |&word| word as i32))
    }

    #[inline(always)]
    fn store_u16(self, words: &mut [u16]) {
        if let Some(word) = words.first_mut() {
            *word = self.0 as u16;
        }
    }

    #[inline(always)]
    fn store_u32(self, words: &mut [u32]) {
        if let Some(word) = words.first_mut() {
            *word = self.0 as u32;
        }
    }
}
