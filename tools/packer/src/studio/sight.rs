//! What a model's camera sees, found with a grid of rays.

use std::ops::Range;

use glam::{DVec2, DVec3, DVec4, Vec4Swizzles};

use super::triangles;
use crate::model::{Camera, Model, Projection};

/// Rays along a side of the square in the picture's middle. One passes through its very centre.
const RAYS: usize = 21;
/// The shape of the widest frame that a camera is expected to fill, unless it states a wider one.
const WIDE: f64 = 16.0 / 9.0;

pub struct Sight {
    /// Whether it is certain that nothing shows. Rays alone could miss something small.
    pub is_empty: bool,
    /// How far along the view axis each ray first meets a face.
    depths: [[f64; RAYS]; RAYS],
}

impl Sight {
    pub fn new(camera: &Camera, model: &Model) -> Self {
        let mut sight = Self {
            is_empty: true,
            depths: [[f64::INFINITY; RAYS]; RAYS],
        };
        let shown = camera.near..camera.far.unwrap_or(f64::INFINITY);
        let aspect = camera.aspect.unwrap_or(WIDE).max(WIDE);
        let beyond_planes = |p: DVec4| {
            let (right, top) = (aspect * p.w, p.w);
            let sides = [p.x - right, -p.x - right, p.y - top, -p.y - top];
            let ends = [shown.start - p.z, p.z - shown.end];
            (sides.iter().chain(&ends)).fold(0, |planes, &by| planes << 1 | u8::from(by > 0.0))
        };
        for (corners, material) in triangles(model) {
            let [a, b, c] = corners.map(|corner| project(camera, corner));
            let is_front = a.xyw().cross(b.xyw()).dot(c.xyw()) > 0.0;
            let is_outside = beyond_planes(a) & beyond_planes(b) & beyond_planes(c) != 0;
            if !is_outside && (is_front || model.materials[material].double_sided) {
                sight.is_empty = false;
                sight.cast([a, b, c], &shown);
            }
        }
        sight
    }

    /// The depth that a quarter of the hits are nearer than: past a stray thing by the lens, and
    /// well short of a horizon.
    pub fn subject_depth(&self) -> Option<f64> {
        let mut hits = self.depths.as_flattened().to_vec();
        hits.retain(|depth| depth.is_finite());
        hits.sort_by(f64::total_cmp);
        hits.get(hits.len() / 4).copied()
    }

    fn cast(&mut self, corners: [DVec4; 3], shown: &Range<f64>) {
        let middle = (RAYS / 2) as f64;
        let [columns, rows] = [0, 1].map(|axis| {
            if corners.iter().any(|p| p.w <= 0.0) {
                return 0..RAYS;
            }
            let places = DVec3::from(corners.map(|p| (p[axis] / p.w + 1.0) * middle));
            let end = (places.max_element() + 1.0) as usize;
            places.min_element().ceil() as usize..end.min(RAYS)
        });
        for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
            let ray = DVec2::new(x as f64, y as f64) / middle - 1.0;
            let [a, b, c] = corners.map(|p| p.xy() - ray * p.w);
            let areas = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            let weights = areas / areas.element_sum();
            let depth = weights.dot(corners.map(|p| p.z).into());
            if weights.min_element() >= 0.0 && shown.contains(&depth) {
                self.depths[y][x] = self.depths[y][x].min(depth);
            }
        }
    }
}

/// A point's offset right and up, its depth, and half the picture's height at that depth.
fn project(camera: &Camera, point: DVec3) -> DVec4 {
    let DVec3 { x, y, z } = camera.rotation.conjugate() * (point - camera.position);
    let half_height = match camera.projection {
        Projection::Perspective { vertical_fov } => -z * (vertical_fov / 2.0).tan(),
        Projection::Orthographic { half_height } => half_height,
    };
    DVec4::new(x, y, -z, half_height)
}
