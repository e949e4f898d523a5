//! Orders blended things around a large flat one, such as water or a window.
//!
//! Its centre says little about what it covers, but its plane does: nothing beyond the plane can
//! hide anything on the eye's side.

use core::cmp::Ordering;

use crate::geometry::{Camera, Mesh, Projection};
use crate::math::{Affine, Direction, Fx, Vec3};

/// A sheet is at least this many times as wide as it is thick.
const FLATNESS: i32 = 8;
/// What rounding may add to the height of something that lies in a sheet.
const TOLERANCE: Fx = Fx::from_bits(16);

/// The slab that a flat mesh lies in.
#[derive(Clone, Copy)]
pub(super) struct Sheet {
    center: Vec3,
    /// Points to the eye's side.
    normal: Vec3,
    half_thickness: Fx,
    pub half_width: Fx,
}

impl Sheet {
    /// `None` unless the mesh's box is flat.
    pub fn new(mesh: &Mesh<'_>, transform: &Affine, camera: &Camera) -> Option<Self> {
        let columns = transform.columns();
        let [_, halves] = mesh.measure(&mesh.bounds);
        let mut sides = [0, 1, 2].map(|axis| {
            let half = columns[axis].times(halves.to_array()[axis]);
            (half.length(), columns[axis])
        });
        sides.sort_unstable_by_key(|&(half, _)| half);
        let [(half_thickness, _), (half_width, across), (_, along)] = sides;
        if half_thickness >= half_width / FLATNESS {
            return None;
        }
        let center = center(mesh, transform);
        let normal = across.cross(along).normalized();
        let to_eye = match camera.projection {
            Projection::Perspective { .. } => -(camera.view * center),
            Projection::Orthographic { .. } => Direction::Z.times(Fx::ONE),
            Projection::OffAxis { eye, .. } => eye - camera.view * center,
        };
        let in_view = camera.view.transform_direction(normal).times(Fx::ONE);
        let is_turned = in_view.dot(to_eye) < 0;
        Some(Self {
            center,
            normal: normal.times(if is_turned { -Fx::ONE } else { Fx::ONE }),
            half_thickness,
            half_width,
        })
    }

    /// Less for a point beyond the sheet, equal within it, and greater on the eye's side.
    pub fn side(&self, point: Vec3) -> Ordering {
        let height = self.normal.dot(point - self.center);
        let margin = self.half_thickness.saturating_add(TOLERANCE);
        height.cmp(&height.clamp(-margin, margin))
    }
}

/// The middle of a placed mesh's box.
pub(super) fn center(mesh: &Mesh<'_>, transform: &Affine) -> Vec3 {
    *transform * mesh.measure(&mesh.bounds)[0]
}
