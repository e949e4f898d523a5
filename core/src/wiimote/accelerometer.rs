//! From the accelerometer's counts to g.

use crate::math::{Fx, Vec3};

/// The counts for 0 g and for 1 g on each axis. The default is a typical remote's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Accelerometer {
    zero: [u16; 3],
    one: [u16; 3],
}

impl Default for Accelerometer {
    fn default() -> Self {
        Self {
            zero: [512; 3],
            one: [616; 3],
        }
    }
}

impl Accelerometer {
    /// Reads the block in a remote's EEPROM, unless it is damaged or makes no sense.
    pub fn new(block: &[u8; 10]) -> Option<Self> {
        let [body @ .., checksum] = *block;
        let counts =
            |at: usize| [0, 1, 2].map(|i| ten_bits(body[at + i], body[at + 3] >> (4 - 2 * i)));
        let (zero, one) = (counts(0), counts(4));
        let is_intact = body.into_iter().fold(0x55, u8::wrapping_add) == checksum;
        (is_intact && (0..3).all(|i| one[i] > zero[i])).then_some(Self { zero, one })
    }

    /// What some counts stand for.
    pub fn in_g(&self, counts: [u16; 3]) -> Vec3 {
        let above_zero =
            |counts: [u16; 3], i: usize| i32::from(counts[i]) - i32::from(self.zero[i]);
        let axis = |i| Fx::saturating_from_num(above_zero(counts, i)) / above_zero(self.one, i);
        [0, 1, 2].map(axis).into()
    }
}

/// A count from its high byte, and a byte whose two lowest bits are its own.
pub(super) fn ten_bits(high: u8, low: u8) -> u16 {
    u16::from(high) << 2 | u16::from(low & 3)
}
