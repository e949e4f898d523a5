//! Billboards: rectangles that always face the camera.

use super::clip::Polygon;
use super::pen::Pen;
use super::projector::{Corner, Projector};
use super::{Mesh, View};
use crate::light::Surface;
use crate::math::{Angle, Direction, Factor, Fx, Vec3};
use crate::raster::Window;
use crate::raster::vertex::UV;

/// A rectangle that faces the camera, with the whole texture on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Billboard {
    /// In world space.
    pub center: Vec3,
    /// Width and height, in world units.
    pub size: [Fx; 2],
    /// Anticlockwise on the screen.
    pub roll: Angle,
}

/// Four corners in order round a convex shape, drawn as two triangles.
pub struct Quad {
    projector: Projector,
    corners: [Corner; 4],
    /// Whether the corners' places on the screen are final.
    is_projected: bool,
}

impl Quad {
    pub fn of_billboard(billboard: &Billboard, view: &View, window: &Window) -> Option<Self> {
        let center = view.to_view * billboard.center;
        let (sin, cos) = billboard.roll.sin_cos();
        let right = Direction::new(cos, sin, Factor::ZERO).times(billboard.size[0] >> 1);
        let up = Direction::new(-sin, cos, Factor::ZERO).times(billboard.size[1] >> 1);
        let points = [
            center - right + up,
            center - right - up,
            center + right - up,
            center + right + up,
        ];
        let (projector, mut corners) = Projector::around(view, points, window);
        for (corner, [u, v]) in corners.iter_mut().zip([[0, 0], [0, 1], [1, 1], [1, 0]]) {
            (corner.vertex.slots[UV], corner.vertex.slots[UV + 1]) =
                (u * Mesh::UV_ONE, v * Mesh::UV_ONE);
        }
        let is_visible = corners
            .iter()
            .fold(u16::MAX, |all, corner| all & corner.vertex.zone.beyond())
            == 0;
        let is_projected = !corners.iter().any(Corner::needs_clipping);
        is_visible.then_some(Self {
            projector,
            corners,
            is_projected,
        })
    }

    pub fn draw(&mut self, surface: &Surface<'_>, pen: &mut Pen<'_>, polygon: &mut Polygon) {
        for corner in &mut self.corners {
            surface.shade_unlit(&mut corner.vertex.slots);
        }
        pen.count(2);
        let [a, b, c, d] = &self.corners;
        for triangle in [[a, b, c], [a, c, d]] {
            if self.is_projected {
                pen.draw_wound(triangle.map(|corner| &corner.vertex), 0);
            } else {
                polygon
                    .corners
                    .iter_mut()
                    .zip(triangle)
                    .for_each(|(slot, corner)| *slot = *corner);
                pen.draw_clipped(polygon, &self.projector, 0);
            }
        }
    }
}
