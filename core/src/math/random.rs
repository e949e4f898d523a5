//! Random numbers that repeat on every processor.

use bytemuck::{Pod, Zeroable};

use super::Fx;

/// A counter passed through a hash: 32-bit products only, and any bits are a valid state, so it
/// can live in lent memory.
///
/// ```
/// use halation_core::math::Random;
///
/// let mut dice = Random::new(7);
/// assert!(dice.below(6) < 6);
/// assert_ne!(dice.word(), Random::new(7).word());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Random(u32);

impl Random {
    /// Each seed gives its own numbers.
    pub const fn new(seed: u32) -> Self {
        Self(Self::hash(seed))
    }

    /// Scrambles a word, one to one.
    pub const fn hash(mut word: u32) -> u32 {
        word = (word ^ (word >> 16)).wrapping_mul(0x21f0_aaad);
        word = (word ^ (word >> 15)).wrapping_mul(0x735a_2d97);
        word ^ (word >> 15)
    }

    /// Any 32 bits.
    pub const fn word(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9);
        Self::hash(self.0)
    }

    /// From 0 to `limit - 1`, or 0 if the limit is.
    pub const fn below(&mut self, limit: u16) -> u16 {
        (((self.word() >> 16) * limit as u32) >> 16) as u16
    }

    /// From 0 up to 1.
    pub const fn fraction(&mut self) -> Fx {
        Fx::from_bits((self.word() >> 16) as i32)
    }

    /// From -1 up to 1.
    pub const fn signed(&mut self) -> Fx {
        Fx::from_bits(self.word() as i32 >> 15)
    }
}
