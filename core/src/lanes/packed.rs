//! Arithmetic on the bytes and halves of each lane, which SIMD and a Cortex-M4 have instructions for.

use super::{Lanes, One};

/// Lanes as four unsigned bytes, or as two unsigned halves. Nothing carries from one to the next.
pub trait Packed: Copy {
    /// Whether the sums and differences here are an instruction each.
    const HAS_BYTES: bool;

    /// Adds bytes, up to 255.
    fn bytes_plus(self, other: Self) -> Self;
    /// Subtracts bytes, down to 0.
    fn bytes_minus(self, other: Self) -> Self;
    /// Adds halves, up to 65,535.
    fn halves_plus(self, other: Self) -> Self;
    /// Subtracts halves, down to 0.
    fn halves_minus(self, other: Self) -> Self;
    /// Adds the low byte of each of `other`'s halves. The sums must fit.
    fn halves_plus_bytes(self, other: Self) -> Self;
    /// The low half of this, and above it the low half of `other`.
    fn lows(self, other: Self) -> Self;
    /// The high half of this, and above it the high half of `other`.
    fn highs(self, other: Self) -> Self;
    /// The same lanes, [hidden](super::hidden) from a board's compiler. It then keeps a constant in
    /// a register, and works a sum out as it is written.
    fn opaque(self) -> Self;
    /// The lesser of each half.
    fn halves_min(self, other: Self) -> Self;
    /// Multiplies halves, up to 65,535. `limit` is the largest that does not pass that.
    fn halves_times(self, factor: u16, limit: u16) -> Self;
    /// Multiplies halves by so many 65,536ths, rounding down.
    fn halves_part(self, part: u16) -> Self;
    /// Whole lanes from this and `other` in turn, from their first on.
    fn alternate(self, other: Self) -> Self;
}

/// Returns what a DSP instruction makes of two words, where there is one. Elsewhere the code that
/// follows gives the same bits.
macro_rules! try_dsp {
    ($instruction:literal, $a:expr, $b:expr $(, $shift:literal)?) => {
        #[cfg(dsp)]
        #[expect(unsafe_code, reason = "stable Rust has no intrinsics for these")]
        if Self::HAS_BYTES {
            let result;
            // SAFETY: each of them reads two registers and writes one, and sets no flag.
            unsafe {
                core::arch::asm!(
                    concat!($instruction, " {}, {}, {}" $(, ", ", $shift)?),
                    lateout(reg) result,
                    in(reg) $a.0,
                    in(reg) $b.0,
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
            return Self(result);
        }
    };
}

impl One {
    #[inline(always)]
    fn each_half(self, other: Self, f: impl Fn(u16, u16) -> u16) -> Self {
        let half = |bits: u32| i32::from(f((self.0 >> bits) as u16, (other.0 >> bits) as u16));
        Self(half(16) << 16 | half(0))
    }
}

impl Packed for One {
    const HAS_BYTES: bool = cfg!(dsp);

    #[inline(always)]
    fn bytes_plus(self, other: Self) -> Self {
        try_dsp!("uqadd8", self, other);
        let (sum, carries) = add_fields(self, other, 0x8080_8080);
        sum | (carries - carries.shr_unsigned(7))
    }

    #[inline(always)]
    fn bytes_minus(self, other: Self) -> Self {
        try_dsp!("uqsub8", self, other);
        Self(!Self(!self.0).bytes_plus(other).0)
    }

    #[inline(always)]
    fn halves_plus(self, other: Self) -> Self {
        try_dsp!("uqadd16", self, other);
        let (a, b, sum) = (self.0, other.0, (self + other).0);
        if ((a & b) | ((a | b) & !sum)) as u32 & 0x8000_8000 == 0 {
            return Self(sum);
        }
        core::hint::cold_path();
        self.each_half(other, u16::saturating_add)
    }

    #[inline(always)]
    fn halves_minus(self, other: Self) -> Self {
        try_dsp!("uqsub16", self, other);
        self.each_half(other, u16::saturating_sub)
    }

    #[inline(always)]
    fn halves_plus_bytes(self, other: Self) -> Self {
        try_dsp!("uxtab16", self, other);
        plain::halves_plus_bytes(self, other)
    }

    #[inline(always)]
    fn lows(self, other: Self) -> Self {
        try_dsp!("pkhbt", self, other, "lsl #16");
        plain::lows(self, other)
    }

    #[inline(always)]
    fn highs(self, other: Self) -> Self {
        try_dsp!("pkhtb", other, self, "asr #16");
        plain::highs(self, other)
    }

    #[inline(always)]
    fn opaque(self) -> Self {
        Self(super::hidden(self.0 as usize) as i32)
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
    fn halves_part(self, part: u16) -> Self {
        self.each_half(self, |half, _| part_of(half, part))
    }

    #[inline(always)]
    fn alternate(self, _: Self) -> Self {
        self
    }
}

/// For lanes of any width that have no instruction for these.
mod plain {
    use super::Lanes;

    #[inline(always)]
    pub fn halves_plus_bytes<L: Lanes>(own: L, other: L) -> L {
        own + (other & 0x00ff_00ff)
    }

    #[inline(always)]
    pub fn lows<L: Lanes>(own: L, other: L) -> L {
        (own & 0xffff) | (other << 16)
    }

    #[inline(always)]
    pub fn highs<L: Lanes>(own: L, other: L) -> L {
        own.shr_unsigned(16) | (other & !0xffff)
    }
}

#[inline(always)]
const fn part_of(half: u16, part: u16) -> u16 {
    ((half as u32 * part as u32) >> 16) as u16
}

/// Adds the fields that end at some `tops`. It returns the sums, whose top bits stay set if they
/// overflow, and the top bits of those that did.
#[inline(always)]
pub(crate) fn add_fields<L: Lanes>(a: L, b: L, tops: u32) -> (L, L) {
    let (tops, either) = (tops as i32, a | b);
    let below = (a & !tops) + (b & !tops);
    let carries = ((a & b) | (either & below)) & tops;
    (below | (either & tops), carries)
}

#[cfg(feature = "simd")]
mod vector {
    use fearless_simd::prelude::*;

    use super::{Packed, part_of, plain};

    /// Takes the lanes' type, and the vectors of its size in bytes and in halves.
    macro_rules! packed {
        ($lanes:ident, $bytes:ident, $halves:ident) => {
            use fearless_simd::{$bytes, $halves};

            use crate::lanes::vector::$lanes;

            impl<S: Simd> Packed for $lanes<S> {
                const HAS_BYTES: bool = true;

                #[inline(always)]
                fn bytes_plus(self, other: Self) -> Self {
                    let (a, b): ($bytes<S>, $bytes<S>) = (self.0.bitcast(), other.0.bitcast());
                    Self(a.saturating_add(b).bitcast())
                }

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
                fn halves_minus(self, other: Self) -> Self {
                    let (a, b): ($halves<S>, $halves<S>) = (self.0.bitcast(), other.0.bitcast());
                    Self(a.saturating_sub(b).bitcast())
                }

                #[inline(always)]
                fn halves_plus_bytes(self, other: Self) -> Self {
                    plain::halves_plus_bytes(self, other)
                }

                #[inline(always)]
                fn lows(self, other: Self) -> Self {
                    plain::lows(self, other)
                }

                #[inline(always)]
                fn highs(self, other: Self) -> Self {
                    plain::highs(self, other)
                }

                #[inline(always)]
                fn opaque(self) -> Self {
                    self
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
                fn halves_part(self, part: u16) -> Self {
                    // The compiler knows this as one instruction.
                    let halves: $halves<S> = self.0.bitcast();
                    let mut parts = halves.to_array();
                    for half in &mut parts {
                        *half = part_of(*half, part);
                    }
                    Self($halves::load_array(halves.simd, parts).bitcast())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_saturate_each_by_itself() {
        for (a, b) in (0..=255_u8).flat_map(|a| (0..=255_u8).map(move |b| (a, b))) {
            let (x, y) = ([a, b, !a, a], [b, !a, b, !b]);
            let [first, second] = [x, y].map(|it| One(i32::from_le_bytes(it)));
            let each = |f: fn(u8, u8) -> u8| [0, 1, 2, 3].map(|i| f(x[i], y[i]));
            let (sum, difference) = (first.bytes_plus(second), first.bytes_minus(second));
            assert_eq!(sum.0.to_le_bytes(), each(u8::saturating_add));
            assert_eq!(difference.0.to_le_bytes(), each(u8::saturating_sub));
            let halves = first.each_half(second, u16::saturating_add);
            assert_eq!(first.halves_plus(second).0, halves.0);
        }
    }
}
