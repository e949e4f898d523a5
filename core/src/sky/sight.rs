//! From pixels to directions and back. The sky is so far away that the eye's place is nothing.

use super::atmosphere::unit;
use crate::geometry::{Camera, Projection};
use crate::image::Size;
use crate::lanes::{One, three};
use crate::light::{dot, normalize};
use crate::math::reciprocal::Reciprocal;
use crate::math::{Angle, Direction, Fx, wide};

pub const PIXEL_BITS: u32 = 8;
pub const PIXEL: i32 = 1 << PIXEL_BITS;
/// Farther than any frame reaches, and short enough to add.
const FAR: i32 = 1 << 28;
/// Parallel rays would all see one colour, so an orthographic camera sees the sky through this.
const ORTHOGRAPHIC_FOV: Angle = Angle::from_degrees(40);

/// A pinhole. Lengths are in [`PIXEL`]s.
pub struct Sight {
    axes: [[i32; 3]; 3],
    columns: [Direction; 3],
    /// Where the view's axis meets the frame.
    center: [i32; 2],
    pub focal: i32,
    /// From there to beyond the frame's farthest edge.
    reach: i32,
    /// That over the focal length, with 6 fraction bits.
    slope: i32,
}

impl Sight {
    pub fn new(camera: &Camera, size: Size) -> Self {
        let [width, height] = [size.width(), size.height()].map(|it| i32::from(it) * PIXEL);
        let in_pixels = |length: i32, frame: i32| {
            let pixels = wide::product(length, height) / i64::from(frame.max(1));
            wide::saturate(pixels).clamp(-FAR, FAR)
        };
        let lens = |fov: Angle| {
            let fov = fov.clamp(Angle::from_degrees(1), Angle::from_degrees(179));
            let (sin, cos) = fov.half().sin_cos();
            [0, 0, in_pixels(cos.to_bits(), 2 * sin.to_bits())]
        };
        let [right, up, focal] = match camera.projection {
            Projection::Perspective { fov } => lens(fov),
            Projection::Orthographic { .. } => lens(ORTHOGRAPHIC_FOV),
            Projection::OffAxis { eye, height } => {
                eye.bits().map(|it| in_pixels(it, height.to_bits()))
            }
        };
        let reach = (right.abs() + width / 2).max(up.abs() + height / 2) + 32 * PIXEL;
        let focal = focal.max(1);
        Self {
            axes: camera.view.rows.map(unit),
            columns: camera.view.columns(),
            center: [width / 2 + right, height / 2 - up],
            focal,
            reach,
            slope: Reciprocal::fine(focal as u32).times(reach, 6).min(1 << 16) + 1,
        }
    }

    pub fn rays(&self) -> Rays {
        let shift = wide::magnitude_bits(&[self.reach.into(), self.focal.into()]) - 4;
        let in_world = |ray: [i32; 3]| {
            (self.columns).map(|column| wide::descale(wide::dot(column.bits(), &ray), shift))
        };
        let [x, y] = self.center;
        Rays {
            corner: in_world([PIXEL / 2 - x, y - PIXEL / 2, -self.focal]),
            across: in_world([PIXEL, 0, 0]),
            down: in_world([0, -PIXEL, 0]),
        }
    }

    /// Whether a direction, no longer than a unit vector, may be in the frame. It is quick.
    #[inline(always)]
    pub fn may_see(&self, direction: [i32; 3]) -> bool {
        let along = |axis: usize| dot(self.axes[axis].map(One), direction.map(One)).0 >> 16;
        let room = (1 - along(2)) * self.slope;
        room > 0 && along(0).abs() << 6 <= room && along(1).abs() << 6 <= room
    }

    /// Where a direction lands, from the frame's top left corner, unless it is behind the eye.
    pub fn project(&self, direction: [i32; 3]) -> Option<[i32; 2]> {
        let [x, y, z] = three!(|i| dot(self.axes[i].map(One), direction.map(One)).0);
        let inverse = Reciprocal::fine(u32::try_from(-z).ok()?);
        let [x, y] = [x, y].map(|it| {
            let slope = inverse.times(it, 20);
            wide::descale(wide::product(slope, self.focal), 20).clamp(-FAR, FAR)
        });
        Some([self.center[0] + x, self.center[1] - y])
    }

    /// How long so many degrees are, in the middle of the view.
    pub fn length(&self, degrees: Fx) -> i32 {
        wide::saturate(wide::product(degrees.to_bits(), self.focal) / 3_754_936)
    }
}

/// The world's direction through each pixel's centre.
#[derive(Clone, Copy, Debug)]
pub struct Rays {
    corner: [i32; 3],
    across: [i32; 3],
    down: [i32; 3],
}

impl Rays {
    /// A unit vector.
    #[inline(always)]
    pub fn through(&self, x: i32, y: i32) -> [i32; 3] {
        let ray = three!(|i| One(self.across[i]) * x + One(self.down[i]) * y + self.corner[i]);
        // Halved, even a damaged camera's ray has a magnitude.
        let unit = normalize(three!(|i| ray[i] >> 1));
        three!(|i| unit[i].0)
    }
}
