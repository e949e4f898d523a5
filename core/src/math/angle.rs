//! Angles and trigonometry.

use core::ops::{Add, Mul, Neg, Sub};

use bytemuck::{Pod, Zeroable};
use fixed::types::I2F30;

use super::functions::{inverses, mul_q30, polynomial};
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

    /// An angle of so many whole degrees.
    pub const fn from_degrees(degrees: i32) -> Self {
        let (turns, rest) = (degrees.div_euclid(360), degrees.rem_euclid(360));
        Self::from_bits((turns << 24).wrapping_add(((rest << 21) + 22) / 45))
    }

    /// The angle from the x axis to (x, y), from -½ to ½ turn, within 1 unit in the last place.
    pub fn atan2(y: Fx, x: Fx) -> Self {
        const SERIES: [i32; 9] = inverses([17, -15, 13, -11, 9, -7, 5, -3, 1]);
        let ([across, up], _) = wide::fit([x, y].map(|v| i64::from(v.to_bits()).abs()), 29);
        let (short, long) = (across.min(up), across.max(up));
        // Past 22.5 degrees, measure from the diagonal, so that the series converges quickly.
        let (rise, run, base) = if short > long / 128 * 53 {
            (short - long, short + long, QUARTER_TURN / 2)
        } else {
            (short, long, 0)
        };
        let slope = Reciprocal::fine(run as u32).times(rise, 30);
        let radians = mul_q30(slope, polynomial(&SERIES, mul_q30(slope, slope)));
        let octant = base + wide::descale(wide::product(radians, I2F30::FRAC_1_TAU.to_bits()), 36);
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
        const SINE: [i32; 5] = inverses([362_880, -5040, 120, -6, 1]);
        const COSINE: [i32; 6] = inverses([-3_628_800, 40_320, -720, 24, -2, 1]);
        let bits = self.turns.to_bits();
        let quarters = bits.wrapping_add(QUARTER_TURN / 2) >> 22;
        let rest = (bits << 10) >> 2;
        let radians = mul_q30(rest, I2F30::FRAC_PI_2.to_bits());
        let square = mul_q30(radians, radians);
        let value = if quarters & 1 == 0 {
            mul_q30(radians, polynomial(&SINE, square))
        } else {
            polynomial(&COSINE, square)
        };
        let rounded = (value + 32) >> 6;
        Factor::from_bits(if quarters & 2 == 0 { rounded } else { -rounded })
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
