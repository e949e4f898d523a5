//! The depth buffer's words, and the distances that they stand for.

use super::vertex::{DEPTH_FLOOR, DEPTH_RANGE};
use crate::lanes::Word;
use crate::math::{Fx, wide};

/// A depth buffer's word. `u16` halves the memory; `u32` keeps distant surfaces apart.
///
/// It holds `near / distance`, so nearer is greater and zero is empty.
pub trait Depth: Word {
    /// How many of depth's 31 bits it drops.
    #[doc(hidden)]
    const DROPPED_BITS: u32;

    /// Depth with all 31 bits, as [`DepthScale`] counts it.
    fn nearness(self) -> i32 {
        (self.into() << Self::DROPPED_BITS) as i32
    }
}

impl Depth for u16 {
    const DROPPED_BITS: u32 = 15;
}

impl Depth for u32 {
    const DROPPED_BITS: u32 = 0;
}

/// Converts between distance along the view axis and [`Depth::nearness`]. Both ways divide, so
/// effects use them to fill tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DepthScale {
    /// The camera's near plane.
    pub near: Fx,
    /// The camera's far plane.
    pub far: Fx,
    /// Otherwise nearness falls evenly from the one to the other.
    pub is_perspective: bool,
}

impl DepthScale {
    /// What is drawn at a distance.
    pub fn nearness(&self, distance: Fx) -> i32 {
        let [near, far, distance] = [self.near, self.far, distance].map(|it| it.to_bits().into());
        let (part, whole): (i64, i64) = if self.is_perspective {
            (near, distance)
        } else {
            (far - distance, far - near)
        };
        let whole = whole.max(1);
        DEPTH_FLOOR + (part.clamp(0, whole) * i64::from(DEPTH_RANGE) / whole) as i32
    }

    /// How far away something is. Where nothing was drawn, that is [`Fx::MAX`].
    pub fn distance(&self, nearness: i32) -> Fx {
        let [near, far] = [self.near, self.far].map(|it| i64::from(it.to_bits()));
        let range = i64::from(DEPTH_RANGE);
        let above = (i64::from(nearness) - i64::from(DEPTH_FLOOR)).min(range);
        Fx::from_bits(wide::saturate(match above {
            ..=0 => i64::MAX,
            _ if self.is_perspective => near * range / above,
            _ => far - (far - near) * above / range,
        }))
    }
}
