//! One source for scalar and SIMD pixel code.
//!
//! A kernel is written once over `Lanes`, a row of 32-bit integers that wrap. Boards run it
//! one lane wide and desktops eight or sixteen. Every operation is exact, so the width cannot change a pixel.

mod packed;
mod scalar;
#[cfg(feature = "simd")]
mod vector;

use core::ops::{Add, BitAnd, BitOr, Mul, Shl, Shr, Sub};

pub(crate) use packed::{Packed, add_fields};
pub(crate) use scalar::One;

/// The most lanes that any level has.
pub(crate) const MOST: usize = if cfg!(feature = "simd") { 16 } else { 1 };

/// The instruction set that kernels run on. It changes the speed and never the result.
#[derive(Clone, Copy, Debug)]
pub struct Simd(#[cfg(feature = "simd")] Option<vector::Level>);

impl Simd {
    /// One pixel at a time, as on a board.
    pub const SCALAR: Self = Self(
        #[cfg(feature = "simd")]
        None,
    );

    /// The fastest that this processor has. Without the `simd` feature that is [`Self::SCALAR`].
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::SCALAR)
    }

    /// Every level that this processor can run, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(feature = "simd")]
        let vectors = vector::Level::available().map(|level| Self(Some(level)));
        #[cfg(not(feature = "simd"))]
        let vectors = core::iter::empty();
        vectors.chain([Self::SCALAR])
    }

    #[inline(always)]
    pub(crate) fn run(self, kernel: impl Kernel) {
        #[cfg(feature = "simd")]
        if let Some(level) = self.0 {
            return level.run(kernel);
        }
        kernel.run(One(0));
    }
}

/// Work that can run at any width. `run`, and all that it calls, must be `#[inline(always)]`,
/// or it is compiled without the instruction set.
pub(crate) trait Kernel {
    /// `zero` is a value to make other lanes from.
    fn run<L: Lanes>(self, zero: L);
}

mod sealed {
    use super::{Add, BitAnd, BitOr, MOST, Mul, Shl, Shr, Sub};

    /// The operators that take lanes, or one number for all lanes, on the right.
    pub trait Operators<R>:
        Sized
        + Add<R, Output = Self>
        + Sub<R, Output = Self>
        + Mul<R, Output = Self>
        + BitAnd<R, Output = Self>
        + BitOr<R, Output = Self>
    {
    }

    /// A row of wrapping `i32`s. `>>` keeps the sign. Shifts must be below 32.
    pub trait Lanes:
        Copy
        + super::packed::Packed
        + Operators<Self>
        + Operators<i32>
        + Shl<u32, Output = Self>
        + Shr<u32, Output = Self>
    {
        /// How many.
        const COUNT: usize;
        /// A truth value for each lane.
        type Mask: Copy + BitAnd<Output = Self::Mask>;

        /// `value` in every lane.
        fn splat(self, value: i32) -> Self;
        /// 0, 1, 2 and so on.
        fn indices(self) -> Self;
        /// Shifts zeros in.
        fn shr_unsigned(self, bits: u32) -> Self;
        /// Scales by 2 to each lane's own power, which may be from -31 to 31.
        fn shift_by(self, powers: Self) -> Self;
        /// Shifts each lane left by its own count, from 0 to 31.
        fn shl_each(self, bits: Self) -> Self;
        /// The same to the right, keeping the sign.
        fn shr_each(self, bits: Self) -> Self;
        /// The position of the highest set bit of a number that is not negative; 0 for 0.
        fn highest_bit(self) -> Self;
        /// The magnitude.
        fn abs(self) -> Self;
        /// The lesser in each lane.
        fn min(self, other: Self) -> Self;
        /// The greater in each lane.
        fn max(self, other: Self) -> Self;
        /// Where this is less.
        fn less(self, other: Self) -> Self::Mask;
        /// Where this is not less.
        fn at_least(self, other: Self) -> Self::Mask;
        /// `yes` where the mask holds and `no` elsewhere.
        fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
        /// Whether the mask holds in some lane.
        fn any(mask: Self::Mask) -> bool;
        /// A bit for each lane where the mask holds, the first lowest.
        fn bits(mask: Self::Mask) -> u32;
        /// The mask with those bits.
        fn mask(self, bits: u32) -> Self::Mask;
        /// Moves the lanes where the mask holds to the front. The rest may hold anything.
        fn compress(self, mask: Self::Mask) -> Self;
        /// Moves them back.
        fn expand(self, mask: Self::Mask) -> Self;
        /// Deals out the lanes of this and then `next`: the even ones, and the odd ones.
        fn deal(self, next: Self) -> [Self; 2];
        /// Applies scalar code to each lane, for table look-ups.
        fn map(self, f: impl Fn(i32) -> i32) -> Self;
        /// Reads the first `COUNT` words, or zeros if there are fewer.
        fn load_u16(self, words: &[u16]) -> Self;
        /// Reads the first `COUNT` words, or zeros if there are fewer.
        fn load_u32(self, words: &[u32]) -> Self;
        /// Writes the low halves to the first `COUNT` words, if there are so many.
        fn store_u16(self, words: &mut [u16]);
        /// Writes the first `COUNT` words, if there are so many.
        fn store_u32(self, words: &mut [u32]);

        /// Each lane's entry in `table`, through `f`.
        ///
        /// # Safety
        /// Every lane must be from 0 to the table's last index.
        #[inline(always)]
        #[expect(unsafe_code, reason = "it saves a test and a branch in every lane")]
        unsafe fn look_up_unchecked<T: Copy>(self, table: &[T], f: impl Fn(T) -> u32) -> Self {
            // SAFETY: `map` passes on the lanes' own values, for which the caller vouches.
            self.map(|index| f(unsafe { *table.get_unchecked(index as u32 as usize) }) as i32)
        }

        /// Each lane's entry in `table`, through `f`. Indices wrap round its length, a power of two.
        #[inline(always)]
        #[expect(unsafe_code, reason = "as above")]
        fn look_up<T: Copy>(self, table: &[T], f: impl Fn(T) -> u32) -> Self {
            let Some(last) = table.len().checked_sub(1) else {
                return self.splat(0);
            };
            // SAFETY: the mask holds only bits of the last index, and is not negative.
            unsafe { (self & (last as i32 & i32::MAX)).look_up_unchecked(table, f) }
        }

        /// Each lane's entry in `table`, and the entry after it, in half the loads of two look-ups.
        #[inline(always)]
        #[expect(unsafe_code, reason = "as above")]
        fn look_up_pairs<T: Copy>(self, table: &[T], f: impl Fn([T; 2]) -> [u32; 2]) -> [Self; 2] {
            let Some(last) = table.len().checked_sub(2) else {
                return [self.splat(0); 2];
            };
            let (mut indices, mut pairs) = ([0; MOST], [0_u64; MOST]);
            self.clamp(0, last.min(i32::MAX as usize) as i32)
                .store_u32(&mut indices);
            for (pair, index) in pairs.iter_mut().zip(indices).take(Self::COUNT) {
                // SAFETY: the index is at most the length less 2.
                let entries = unsafe { table.as_ptr().add(index as usize).cast::<[T; 2]>().read() };
                *pair = bytemuck::cast(f(entries));
            }
            let words: &[u32] = bytemuck::cast_slice(&pairs);
            (self.load_u32(words)).deal(self.load_u32(&words[Self::COUNT..]))
        }

        /// Limits numbers that are not negative to 16 bits, of which only the top `bits` are
        /// promised. That is all that [`Format::pack`](crate::image::Format) reads.
        #[inline(always)]
        fn saturate(self, bits: u32) -> Self {
            // From Cortex-M3 up this form is one instruction. Those are the Arms with atomics.
            if cfg!(all(target_arch = "arm", target_has_atomic = "32")) {
                (self >> (16 - bits)).clamp(0, (1 << bits) - 1) << (16 - bits)
            } else {
                self.min(self.splat(0xffff))
            }
        }

        /// How many bits are above the highest set one.
        #[inline(always)]
        fn leading_zeros(self) -> Self {
            self.map(|it| it.leading_zeros() as i32)
        }

        /// 2²⁹ over a number from 2¹⁴ to 2¹⁵, within 2: a straight line, then two Newton steps.
        #[inline(always)]
        fn reciprocal(self) -> Self {
            let mut inverse = self.splat(46_260) - ((self * 30_840) >> 15);
            for _ in 0..2 {
                let lack = self.splat(1 << 29) - self * inverse;
                inverse = inverse + ((inverse * (lack >> 13)) >> 16);
            }
            inverse
        }

        /// Limits each lane to `low..=high`.
        #[inline(always)]
        fn clamp(self, low: i32, high: i32) -> Self {
            self.max(self.splat(low)).min(self.splat(high))
        }
    }

    /// What buffers are made of: `u16` or `u32`.
    pub trait Word:
        bytemuck::Pod + Default + Eq + Send + Sync + core::fmt::Debug + Into<u32>
    {
        /// See [`Lanes::load_u32`].
        fn load<L: Lanes>(zero: L, words: &[Self]) -> L;
        /// See [`Lanes::store_u32`].
        fn store<L: Lanes>(lanes: L, words: &mut [Self]);
    }
}

pub(crate) use sealed::{Lanes, Operators, Word};

macro_rules! word {
    ($word:ty, $load:ident, $store:ident) => {
        impl Word for $word {
            #[inline(always)]
            fn load<L: Lanes>(zero: L, words: &[Self]) -> L {
                zero.$load(words)
            }

            #[inline(always)]
            fn store<L: Lanes>(lanes: L, words: &mut [Self]) {
                lanes.$store(words);
            }
        }
    };
}

word!(u16, load_u16, store_u16);
word!(u32, load_u32, store_u32);

/// Keeps a board's compiler from unrolling the loop that this is in. Most spans are a few pixels,
/// so unrolling them costs more than it saves.
#[inline(always)]
pub(crate) fn keep_rolled() {
    #[cfg(target_os = "none")]
    core::hint::black_box(());
}

/// Hides a loop's counter from a board's compiler. It would keep a pointer or a running sum for
/// everything that depends on the counter, and has no registers for them. That costs a Cortex-M4
/// two more instructions a pixel.
#[inline(always)]
#[cfg_attr(target_os = "none", expect(unsafe_code))]
pub(crate) fn hidden(counter: usize) -> usize {
    #[cfg(target_os = "none")]
    let mut counter = counter;
    // SAFETY: there is no instruction, so every register and all memory stay as they are.
    #[cfg(target_os = "none")]
    unsafe {
        core::arch::asm!("/* {} */", inout(reg) counter, options(nomem, nostack, preserves_flags));
    }
    counter
}

/// Makes a board's compiler read through a reference again. It would keep what it read before on
/// the stack, which costs more.
#[inline(always)]
#[expect(
    unsafe_code,
    reason = "it saves a tenth of a small triangle's instructions"
)]
pub(crate) fn afresh<T>(value: &T) -> &T {
    let address = hidden(core::ptr::from_ref(value).expose_provenance());
    // SAFETY: it is the reference's own address.
    unsafe { &*core::ptr::with_exposed_provenance(address) }
}

/// Makes a board's compiler work a value out here. It would load all of a run's pixels first, add
/// them up last, and keep them on the stack in between.
#[inline(always)]
#[cfg_attr(target_os = "none", expect(unsafe_code))]
pub(crate) fn settle<L: Lanes>(value: L) {
    let mut word = [0];
    value.store_u32(&mut word);
    // SAFETY: there is no instruction, so every register and all memory stay as they are.
    #[cfg(target_os = "none")]
    unsafe {
        core::arch::asm!("/* {} */", in(reg) word[0], options(nostack, preserves_flags));
    }
}

/// `[f(0), f(1), f(2)]`. Unlike `array::map` it is certain to be inlined, which kernels need.
macro_rules! three {
    (|$i:ident| $value:expr) => {
        [
            {
                let $i = 0;
                $value
            },
            {
                let $i = 1;
                $value
            },
            {
                let $i = 2;
                $value
            },
        ]
    };
}

pub(crate) use three;
