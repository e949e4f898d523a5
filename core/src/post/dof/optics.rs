//! The thin lens: how wide a point is spread, by its distance and by its depth word.

use super::layers::{Side, WIDEST};
use crate::lanes::Lanes;
use crate::math::{Fx, wide};
use crate::raster::DepthScale;
use crate::raster::vertex::{DEPTH_FLOOR, DEPTH_RANGE};

/// A 35 mm camera's lens.
///
/// ```
/// use halation_core::{math::Fx, post::Optics};
///
/// let lens = Optics { focus: Fx::lit("2"), ..Optics::default() }; // 50 mm at f/2.
/// assert!(lens.blur(Fx::lit("4")).dist(Fx::lit("0.3205")) < 0.0001);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Optics {
    /// In millimetres, from 1 to 4,096.
    pub focal_length: Fx,
    /// The focal length over the aperture's diameter, from 1/4 up.
    pub f_number: Fx,
    /// The distance along the view axis that is sharp, in the scene's units. The lens focuses no
    /// nearer than twice its focal length.
    pub focus: Fx,
    /// How many metres one of those units is.
    pub unit: Fx,
    /// The millimetres of film that the frame covers from top to bottom.
    pub film_height: Fx,
}

impl Optics {
    /// The diameter on the film, in millimetres, of a point at some distance.
    pub fn blur(self, distance: Fx) -> Fx {
        let distance = distance.max(Fx::DELTA);
        let off = i64::from(distance.saturating_dist(self.focus).to_bits());
        let share = (off << 16) / i64::from(distance.to_bits());
        Fx::from_bits(wide::descale(self.at_infinity().saturating_mul(share), 24))
    }

    /// `f² / (N (S - f))`, in millimetres with 24 fraction bits.
    fn at_infinity(self) -> i64 {
        let bits = |value: Fx, least: Fx| i64::from(value.max(least).to_bits());
        let focal = bits(self.focal_length.min(Fx::ONE * 4096), Fx::ONE) >> 8;
        let metres = (bits(self.focus, Fx::ZERO) * bits(self.unit, Fx::ZERO)) >> 14;
        let beyond = (((metres * 1000) >> 10) - focal).max(focal);
        ((((focal * focal) << 16) / beyond) << 16) / bits(self.f_number, Fx::ONE / 4)
    }
}

impl Default for Optics {
    fn default() -> Self {
        const {
            Self {
                focal_length: Fx::lit("50"),
                f_number: Fx::lit("2"),
                focus: Fx::lit("3"),
                unit: Fx::ONE,
                film_height: Fx::lit("24"),
            }
        }
    }
}

/// How many fraction bits a [share](Ramp::share) has.
pub const SHARE_BITS: u32 = 25;
const SLOPE_BITS: u32 = 19;

/// Blur on one side of the focus. Depth words are `1 / distance`, so it is a straight line in them.
#[derive(Clone, Copy, Debug)]
pub struct Ramp {
    /// 1 in front of the focus, and -1 behind it.
    toward: i32,
    /// The focus's nearness, times that.
    focus: i32,
    /// A step is 2 to this power of nearness.
    shift: u32,
    /// For the blur and for the share: the step at which it stops, and what each adds.
    blur: [i32; 2],
    share: [i32; 2],
}

impl Ramp {
    pub fn new(optics: Optics, scale: DepthScale, side: Side) -> Self {
        let distance = optics.focus.max(scale.near).max(Fx::DELTA);
        let focus = scale.nearness(distance);
        // How far nearness moves from the focus before the blur is as wide as at infinity.
        let span = if scale.is_perspective {
            i64::from(focus - DEPTH_FLOOR)
        } else {
            let depth = scale.far.saturating_sub(scale.near).max(Fx::DELTA);
            let span = i64::from(DEPTH_RANGE) * i64::from(distance.to_bits());
            (span / i64::from(depth.to_bits())).min(1 << 38)
        };
        // And before it is twice the widest layer's, where it stops.
        let film = i64::from(optics.film_height.clamp(Fx::ONE, Fx::ONE * 512).to_bits()) >> 8;
        let twice_widest = (film * i64::from(side.widest)) >> 15;
        let reach = ((span * twice_widest) << 8) / (optics.at_infinity() >> 8).max(1);
        let reach = reach.max(1);
        let (toward, room) = match side.is_front {
            true => (1, i32::MAX - focus),
            false => (-1, focus - DEPTH_FLOOR),
        };
        let shift = reach.min(i32::MAX.into()).ilog2().saturating_sub(14);
        let last = (reach.min(room.into()) >> shift) as i32;
        let slope = ((i64::from(2 * WIDEST) << (SLOPE_BITS + shift)) / reach) as i32;
        // Steepness is in eighths of 256ths, which is 11 fraction bits.
        let rise = (slope >> (SLOPE_BITS + 11 - SHARE_BITS)) * side.steepness(side.first_layer());
        let rise = rise.clamp(1, 1 << (SHARE_BITS - 7));
        Self {
            toward,
            focus: toward * focus,
            shift,
            blur: [last, slope],
            share: [last.min((1 << SHARE_BITS) / rise), rise],
        }
    }

    /// How far something is from the focus. It is negative on the other side.
    #[inline(always)]
    pub fn steps<L: Lanes>(&self, nearness: L) -> L {
        (nearness * self.toward - self.focus) >> self.shift
    }

    /// As many of some steps as make a difference to the blur.
    #[inline(always)]
    pub fn limit<L: Lanes>(&self, steps: L) -> L {
        steps.clamp(0, self.blur[0])
    }

    /// The diameter of the blur at so many limited steps, where the widest layer's is [`WIDEST`].
    #[inline(always)]
    pub fn blur<L: Lanes>(&self, steps: L) -> L {
        (steps * self.blur[1] + (1 << (SLOPE_BITS - 1))) >> SLOPE_BITS
    }

    /// How much of a pixel the first layer takes. The most is within 1/128 of all.
    #[inline(always)]
    pub fn share<L: Lanes>(&self, steps: L) -> L {
        steps.clamp(0, self.share[0]) * self.share[1]
    }
}
