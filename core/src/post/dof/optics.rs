//! The thin lens: how wide a point is spread, by its distance and by its depth word.

use super::layers::{Side, WIDEST};
use crate::lanes::Lanes;
use crate::math::{Fx, wide};
use crate::post::columns::each_column;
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

/// Blur on one side of the focus. Depth words are `1 / distance`, so it is a straight line in them.
#[derive(Clone, Copy, Debug)]
pub struct Ramp {
    focus: i32,
    /// The least and the greatest nearness that make a difference.
    limits: [i32; 2],
    shift: u32,
    slope: i32,
    /// From blur to the first layer's mask, in eighths.
    to_mask: i32,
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
        let limit = |toward: i64| {
            let nearness = i64::from(focus) + toward * reach;
            nearness.clamp(DEPTH_FLOOR.into(), i32::MAX.into()) as i32
        };
        let shift = reach.min(i32::MAX.into()).ilog2().saturating_sub(14);
        Self {
            focus,
            limits: match side.is_front {
                true => [focus, limit(1)],
                false => [limit(-1), focus],
            },
            shift,
            slope: ((i64::from(2 * WIDEST) << (19 + shift)) / reach) as i32,
            to_mask: side.steepness(side.first_layer()),
        }
    }

    /// The diameter of the blur, where the widest layer's is [`WIDEST`]. It is 0 on the other side.
    #[inline(always)]
    pub fn blur<L: Lanes>(&self, nearness: L) -> L {
        let off = (nearness.clamp(self.limits[0], self.limits[1]) - self.focus).abs();
        ((off >> self.shift) * self.slope + (1 << 18)) >> 19
    }

    /// Whether some lane of a run lies on this side of the focus.
    #[inline(always)]
    pub fn reaches<L: Lanes, const N: usize>(&self, nearness: [L; 4]) -> bool {
        let (focus, mut extreme) = (nearness[0].splat(self.focus), nearness[0]);
        if self.limits[1] > self.focus {
            each_column!(N, |i| extreme = extreme.max(nearness[i]));
            L::any(focus.less(extreme))
        } else {
            each_column!(N, |i| extreme = extreme.min(nearness[i]));
            L::any(extreme.less(focus))
        }
    }

    /// How much of a pixel the first layer takes, out of 256.
    #[inline(always)]
    pub fn mask<L: Lanes>(&self, blur: L) -> L {
        ((blur * self.to_mask) >> 3).min(blur.splat(256))
    }
}
