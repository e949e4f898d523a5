//! Cutting edges and polygons at the clip planes.

use bytemuck::{Pod, Zeroable};

use super::projector::{CLIP_PLANES, Corner, Projector};
use crate::lanes::keep_rolled;
use crate::math::reciprocal::Reciprocal;
use crate::math::wide;

/// Each plane adds at most two corners to a triangle, and takes one away.
const CAPACITY: usize = 3 + 2 * CLIP_PLANES as usize;

/// A convex polygon, as places in [`Polygon::corners`].
pub type Order = heapless::Vec<u8, CAPACITY>;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Polygon {
    /// A triangle, then the corners that clipping makes.
    pub corners: [Corner; CAPACITY],
}

impl Polygon {
    /// Clips the triangle in the first three corners, and projects what is left. `None` if
    /// rounding has bent it so that it needs more room.
    pub fn clip(&mut self, projector: &Projector) -> Option<Order> {
        let mut order = Order::from_array([0, 1, 2]);
        let mut used = 3;
        let crossed = self.corners[..3]
            .iter()
            .fold(0, |all, corner| all | corner.outside);
        for plane in (0..CLIP_PLANES).filter(|_| crossed & Corner::CLIP_MASK != 0) {
            let mut kept = Order::new();
            for (&from, &to) in order.iter().zip(order.iter().cycle().skip(1)) {
                let ends = [
                    self.corners.get(usize::from(from))?,
                    self.corners.get(usize::from(to))?,
                ];
                if projector.inside_by(plane, ends[0].clip) >= 0 {
                    kept.push(from).ok()?;
                }
                if let Some((corner, _)) = crossing(projector, plane, ends) {
                    *self.corners.get_mut(usize::from(used))? = corner;
                    kept.push(used).ok()?;
                    used += 1;
                }
            }
            order = kept;
        }
        for &index in &order {
            project(projector, self.corners.get_mut(usize::from(index))?);
        }
        Some(order)
    }
}

/// Clips a line and projects what is left, if anything is.
pub fn clip_line(projector: &Projector, mut ends: [Corner; 2]) -> Option<[Corner; 2]> {
    for plane in 0..CLIP_PLANES {
        match crossing(projector, plane, ends.each_ref()) {
            Some((corner, outer)) => ends[outer] = corner,
            None if projector.inside_by(plane, ends[0].clip) < 0 => return None,
            None => {}
        }
    }
    ends.iter_mut().for_each(|end| project(projector, end));
    Some(ends)
}

#[inline(never)]
fn project(projector: &Projector, corner: &mut Corner) {
    projector.project(corner.clip, &mut corner.vertex);
}

/// Where an edge crosses a plane, and which end is beyond it. It is always measured from the
/// inner end, so the triangles on both sides of the edge get the same point.
#[inline(never)]
fn crossing(projector: &Projector, plane: u32, ends: [&Corner; 2]) -> Option<(Corner, usize)> {
    let inside_by = ends.map(|end| projector.inside_by(plane, end.clip));
    if (inside_by[0] < 0) == (inside_by[1] < 0) {
        return None;
    }
    let outer = usize::from(inside_by[1] < 0);
    let inner = 1 - outer;
    let ([part, whole], _) = wide::fit([inside_by[inner], inside_by[inner] - inside_by[outer]], 30);
    let t = Reciprocal::fine(whole as u32).times(part, 30).min(1 << 30);
    let mut corner = *ends[inner];
    let own = corner.clip.iter_mut().chain(&mut corner.vertex.slots);
    for (value, &other) in own.zip(ends[outer].clip.iter().chain(&ends[outer].vertex.slots)) {
        let sum = wide::product(*value, (1 << 30) - t) + wide::product(other, t);
        *value = ((sum + (1 << 29)) >> 30) as i32;
        keep_rolled();
    }
    Some((corner, outer))
}
