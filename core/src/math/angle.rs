//! Angles and trigonometry.

use core::ops::{Add, Mul, Neg, Sub};

use bytemuck::{Pod, Zeroable};

use super::curve::{ARCTANGENT, SINE};
use super::reciprocal::Reciprocal;
use super::{Factor, Fx, wide};

const QUARTER_TURN: i32 = 1 << 22;

/// An angle, counted in turns so that it can wrap for ever without drifting.
///
/// ```
/// use halation_core::math::Angle;
///
/// assert_eq!(Angle::from_degrees(450).sin(), 1);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Angle {
    /// 1 is a full turn.
    pub turns: Factor,
}

impl Angle {
    /// No rotation.
    pub const ZERO: Self = Self::from_bits(0);

    const fn from_bits(bits: i32) -> Self {
        Self::from_turns(Factor::from_bits(bits))
    }

    /// An angle of so many turns.
    pub const fn from_turns(turns: Factor) -> Self {
        Self { turns }
    }

    /// An angle of so many whole degrees, rounded to nearest.
    pub const fn from_degrees(degrees: i32) -> Self {
        let (turns, rest) = (degrees.div_euclid(360), degrees.rem_euclid(360));
        Self::from_bits((turns << 24).wrapping_add(((rest << 21) + 22) / 45))
    }

    /// The angle from the x axis to (x, y), from -½ to ½ turn, within 1 unit in the last place.
    pub fn atan2(y: Fx, x: Fx) -> Self {
        let (across, up) = (x.to_bits().unsigned_abs(), y.to_bits().unsigned_abs());
        let (short, long) = (across.min(up), across.max(up));
        let octant = if short == long {
            QUARTER_TURN / 2 * i32::from(long > 0)
        } else {
            let slope = Reciprocal::fine(long).times(short as i32, 31);
            (ARCTANGENT.at((slope as u32) << 1) + 32) >> 6
        };
        let quadrant = if up > across {
            QUARTER_TURN - octant
        } else {
            octant
        };
        let half = if x < 0 {
            2 * QUARTER_TURN - quadrant
        } else {
            quadrant
        };
        Self::from_bits(if y < 0 { -half } else { half })
    }

    /// The sine and the cosine, each within 1 unit in the last place.
    pub fn sin_cos(self) -> (Factor, Factor) {
        (self.sin(), self.cos())
    }

    /// The sine, within 1 unit in the last place.
    pub fn sin(self) -> Factor {
        let bits = self.turns.to_bits();
        let within = (bits as u32) << 10;
        let is_falling = bits & QUARTER_TURN != 0;
        let size = (SINE.at(if is_falling { !within } else { within }) + 32) >> 6;
        let is_negative = bits & (2 * QUARTER_TURN) != 0;
        Factor::from_bits(if is_negative { -size } else { size })
    }

    /// The cosine, within 1 unit in the last place.
    pub fn cos(self) -> Factor {
        (self + Self::from_bits(QUARTER_TURN)).sin()
    }

    /// Half of this angle.
    pub const fn half(self) -> Self {
        Self::from_bits(self.turns.to_bits() / 2)
    }
}

impl Add for Angle {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::from_turns(self.turns.wrapping_add(other.turns))
    }
}

impl Sub for Angle {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::from_turns(self.turns.wrapping_sub(other.turns))
    }
}

impl Neg for Angle {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl Mul<i32> for Angle {
    type Output = Self;

    fn mul(self, times: i32) -> Self {
        Self::from_turns(self.turns.wrapping_mul_int(times))
    }
}

impl Mul<Fx> for Angle {
    type Output = Self;

    fn mul(self, factor: Fx) -> Self {
        let scaled = wide::product(self.turns.to_bits(), factor.to_bits());
        Self::from_bits(((scaled + (1 << 15)) >> 16) as i32)
    }
}
