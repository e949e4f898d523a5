//! What follows from the way faces meet: missing normals, and whether back faces can show.

use std::cell::OnceCell;
use std::collections::HashMap;

use glam::{DVec3, Vec3};

use super::geometry::{Geometry, Smoothing, Triangle};
use crate::model::Bounds;

/// The cosine of the crease angle, 50 degrees, for faces that name no smoothing group.
const CREASE_COSINE: f32 = 0.643;
/// Within a smoothing group only a fold, past 120 degrees, stays sharp: its faces would cancel.
const FOLD_COSINE: f32 = -0.5;
/// A normal is the mean of at most this many faces, so that a huge fan takes linear time.
const MAX_NEIGHBOURS: usize = 128;
/// An open surface is a room if it faces inward around this share of its bounding box.
const ROOM_SHARE: f64 = 0.4;

/// The faces around each point. Equal positions are one point, so a UV seam is no edge.
pub struct Surface<'a> {
    geometry: &'a Geometry,
    /// By position: its point.
    points: Vec<u32>,
    /// By point: each triangle that touches it, with its angle there. Only made normals need it.
    fans: OnceCell<Vec<Vec<(u32, f32)>>>,
}

impl<'a> Surface<'a> {
    pub fn new(geometry: &'a Geometry) -> Self {
        let mut seen = HashMap::with_capacity(geometry.positions.len());
        let points = geometry.positions.iter().map(|position| {
            let next = seen.len() as u32;
            // Adding zero turns -0 into 0.
            *seen
                .entry((*position + 0.0).to_array().map(f64::to_bits))
                .or_insert(next)
        });
        Self {
            geometry,
            points: points.collect(),
            fans: OnceCell::new(),
        }
    }

    fn gather_fans(&self) -> Vec<Vec<(u32, f32)>> {
        let Self {
            geometry, points, ..
        } = self;
        let mut fans = vec![Vec::new(); points.len()];
        for (triangle, index) in geometry.triangles.iter().zip(0..) {
            let at = positions(geometry, triangle);
            for (n, corner) in triangle.corners.iter().enumerate() {
                let [next, previous] =
                    [1, 2].map(|step| (at[(n + step) % 3] - at[n]).normalize_or_zero());
                let angle = next.dot(previous).clamp(-1.0, 1.0).acos();
                fans[points[corner.position as usize] as usize].push((index, angle as f32));
            }
        }
        fans
    }

    /// The normal at one of a triangle's positions: the mean, by angle, of the faces that join it
    /// smoothly there.
    pub fn normal(&self, triangle: &Triangle, position: u32) -> Vec3 {
        let own = triangle.facing.normalize_or(Vec3::Y);
        let least = match triangle.smoothing {
            Smoothing::Off => return own,
            Smoothing::Unstated => CREASE_COSINE,
            Smoothing::Group(_) => FOLD_COSINE,
        };
        let fan =
            &self.fans.get_or_init(|| self.gather_fans())[self.points[position as usize] as usize];
        let neighbours = fan.iter().step_by(fan.len().div_ceil(MAX_NEIGHBOURS));
        let smooth = neighbours.filter_map(|&(index, angle)| {
            let other = &self.geometry.triangles[index as usize];
            let joins = other.smoothing == triangle.smoothing && other.facing.dot(own) >= least;
            joins.then(|| other.facing * angle)
        });
        smooth.sum::<Vec3>().normalize_or(own)
    }

    /// Whether back faces should be drawn, which OBJ does not say. A solid hides its own, and a
    /// room is best seen through its near walls; on anything else they would be missed.
    pub fn needs_back_faces(&self) -> bool {
        let Geometry { triangles, .. } = self.geometry;
        let bounds = Bounds::around(triangles.iter().flat_map(|it| positions(self.geometry, it)));
        let tetrahedron = |triangle| {
            let [a, b, c] = positions(self.geometry, triangle).map(|point| point - bounds.centre());
            a.dot(b.cross(c)) / 6.0
        };
        let volume: f64 = triangles.iter().map(tetrahedron).sum();
        if self.is_closed() {
            volume <= 0.0
        } else {
            volume >= -ROOM_SHARE * (bounds.max - bounds.min).element_product()
        }
    }

    /// Whether every edge is walked as often one way as the other.
    fn is_closed(&self) -> bool {
        let (mut forward, mut backward) = (Vec::new(), Vec::new());
        for triangle in &self.geometry.triangles {
            let [a, b, c] = triangle
                .corners
                .map(|corner| self.points[corner.position as usize]);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                match from.cmp(&to) {
                    std::cmp::Ordering::Less => forward.push((from, to)),
                    std::cmp::Ordering::Greater => backward.push((to, from)),
                    std::cmp::Ordering::Equal => {}
                }
            }
        }
        forward.sort_unstable();
        backward.sort_unstable();
        forward == backward
    }
}

fn positions(geometry: &Geometry, triangle: &Triangle) -> [DVec3; 3] {
    triangle
        .corners
        .map(|corner| geometry.positions[corner.position as usize])
}
