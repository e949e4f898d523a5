//! What hair and cloth rest on.

use bytemuck::{Pod, Zeroable};

use super::quick::{along, part, toward};
use super::split;
use crate::math::reciprocal::Reciprocal;
use crate::math::{Direction, Fx, Vec3};

/// All that lies within a radius of a straight line.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Capsule {
    start: Vec3,
    axis: Direction,
    length: Fx,
    radius: Fx,
    /// How far each end has come in this step.
    travel: [Vec3; 2],
    /// The lowest and highest corners of its box.
    corners: [[Fx; 3]; 2],
}

/// Where a point lies inside a capsule.
pub(super) struct Contact {
    pub normal: Direction,
    pub depth: Fx,
    /// How far the capsule has come there.
    pub travel: Vec3,
}

impl Capsule {
    /// One that stands still. With both ends alike it is a ball.
    pub fn new(ends: [Vec3; 2], radius: Fx) -> Self {
        Self::moving(ends, ends, radius)
    }

    /// One whose ends were at `before` a step ago, so that it drags along what clings to it.
    pub fn moving(before: [Vec3; 2], ends: [Vec3; 2], radius: Fx) -> Self {
        let ([a, b], (axis, length)) = (ends.map(Vec3::to_array), split(ends[1] - ends[0]));
        Self {
            start: ends[0],
            axis,
            length,
            radius,
            travel: [ends[0] - before[0], ends[1] - before[1]],
            corners: [
                [0, 1, 2].map(|i| a[i].min(b[i]).saturating_sub(radius)),
                [0, 1, 2].map(|i| a[i].max(b[i]).saturating_add(radius)),
            ],
        }
    }

    /// A quick test that most points fail.
    #[inline(always)]
    pub(super) fn is_near(&self, point: &Vec3) -> bool {
        let ([low, high], point) = (&self.corners, point.to_array());
        (0..3).all(|i| low[i] < point[i] && point[i] < high[i])
    }

    pub(super) fn contact(&self, point: Vec3) -> Option<Contact> {
        let offset = point - self.start;
        let distance = along(offset, self.axis).min(self.length).max(Fx::ZERO);
        let (normal, gap) = split(offset - toward(self.axis, distance));
        (gap < self.radius).then(|| {
            let share = Reciprocal::fine(self.length.to_bits() as u32);
            let share = Fx::from_bits(share.times(distance.to_bits(), 16));
            Contact {
                normal,
                depth: self.radius.saturating_sub(gap),
                travel: self.travel[0] + part(self.travel[1] - self.travel[0], share),
            }
        })
    }
}
