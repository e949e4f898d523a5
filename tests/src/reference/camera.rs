//! Rays through pixels, and pixels of points.

use glam::{DMat3, DVec2, DVec3};
use halation_core::geometry::Projection;
use halation_core::image::Size;

use super::numbers::Real;
use crate::scene::Viewpoint;

/// A camera in front of a frame.
#[derive(Clone, Copy, Debug)]
pub struct Optics {
    /// Right, up and back, in the world.
    pub axes: DMat3,
    eye: DVec3,
    /// The middle of the frame, across and up from the view axis, at distance 1.
    middle: DVec2,
    /// A pixel's side at distance 1.
    pitch: f64,
    is_parallel: bool,
    half_frame: DVec2,
}

/// The points `origin + direction × distance`, with distance measured along the view axis.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    /// Where it starts.
    pub origin: DVec3,
    /// Where it goes.
    pub direction: DVec3,
}

/// Rows count downward.
const FLIP: DVec2 = DVec2::new(1.0, -1.0);

impl Optics {
    /// The optics of a viewpoint at one frame size.
    pub fn new(viewpoint: &Viewpoint, size: Size) -> Self {
        let back = (viewpoint.position - viewpoint.target).normalize();
        let right = viewpoint.up.cross(back).normalize();
        let axes = DMat3::from_cols(right, back.cross(right), back);
        let frame = DVec2::new(size.width().into(), size.height().into());
        let (offset, middle, height) = match viewpoint.projection {
            Projection::Perspective { fov } => {
                (DVec3::ZERO, DVec2::ZERO, 2.0 * (fov.real() / 2.0).tan())
            }
            Projection::Orthographic { height } => (DVec3::ZERO, DVec2::ZERO, height.real()),
            Projection::OffAxis { eye, height } => {
                let eye = eye.real();
                (eye, -eye.truncate() / eye.z, height.real() / eye.z)
            }
        };
        Self {
            axes,
            eye: viewpoint.position + axes * offset,
            middle,
            pitch: height / frame.y,
            is_parallel: matches!(viewpoint.projection, Projection::Orthographic { .. }),
            half_frame: frame / 2.0,
        }
    }

    /// The ray through a place in the frame, in pixels from its top left corner.
    pub fn ray(&self, pixel: DVec2) -> Ray {
        let aside = self.middle + (pixel - self.half_frame) * FLIP * self.pitch;
        let (aside, forward) = (self.axes * aside.extend(0.0), -self.axes.z_axis);
        if self.is_parallel {
            Ray {
                origin: self.eye + aside,
                direction: forward,
            }
        } else {
            Ray {
                origin: self.eye,
                direction: forward + aside,
            }
        }
    }

    /// How far in front of the eye a point is.
    pub fn distance(&self, point: DVec3) -> f64 {
        (self.eye - point).dot(self.axes.z_axis)
    }

    /// Where a point in front of the eye lands in the frame.
    pub fn project(&self, point: DVec3) -> DVec2 {
        let seen = self.axes.transpose() * (point - self.eye);
        let aside = seen.truncate() / if self.is_parallel { 1.0 } else { -seen.z };
        self.half_frame + (aside - self.middle) / self.pitch * FLIP
    }

    /// The direction in which the eye looks at a point.
    pub fn sight(&self, point: DVec3) -> DVec3 {
        if self.is_parallel {
            -self.axes.z_axis
        } else {
            (point - self.eye).normalize()
        }
    }

    /// The distance of what shows `t` of the way, on the screen, between two distances.
    pub fn distance_between(&self, [from, to]: [f64; 2], t: f64) -> f64 {
        if self.is_parallel {
            from + (to - from) * t
        } else {
            1.0 / ((1.0 - t) / from + t / to)
        }
    }
}

impl Ray {
    /// Where it meets a triangle's plane: the distance, and the weights of the three corners.
    pub fn meet(&self, [a, b, c]: [DVec3; 3]) -> (f64, DVec3) {
        let (to_b, to_c) = (b - a, c - a);
        let normal = to_b.cross(to_c);
        let distance = (a - self.origin).dot(normal) / self.direction.dot(normal);
        let offset = self.origin + self.direction * distance - a;
        let [of_b, of_c] = [offset.cross(to_c), to_b.cross(offset)]
            .map(|part| part.dot(normal) / normal.length_squared());
        (distance, DVec3::new(1.0 - of_b - of_c, of_b, of_c))
    }
}
