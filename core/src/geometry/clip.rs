//! Cutting edges and polygons at the clip planes.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::projector::{CLIP_PLANES, Corner, Projected, Projector};
use crate::lanes::{keep_rolled, three};
use crate::math::reciprocal::Reciprocal;
use crate::math::wide;
use crate::raster::Window;
use crate::raster::vertex::{DEPTH, SLIP, Zone};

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
    pub fn clip(
        &mut self,
        projector: &Projector,
        window: &Window,
        slots: &Range<usize>,
    ) -> Option<Order> {
        let (mut order, mut used) = (Order::from_array([0, 1, 2]), 3);
        let crossed = Zone::any(three!(|i| self.corners[i].vertex.zone)) / Zone::CLIPPED;
        for plane in (0..CLIP_PLANES).filter(|plane| crossed >> plane & 1 != 0) {
            let mut kept = Order::new();
            let Some(&(mut from)) = order.last() else {
                break;
            };
            let mut before = projector.inside_by(plane, self.corners.get(usize::from(from))?.clip);
            for &to in &order {
                let (old, new) = self.corners.split_at_mut_checked(used.into())?;
                let ends = [old.get(usize::from(from))?, old.get(usize::from(to))?];
                let after = projector.inside_by(plane, ends[1].clip);
                if (before < 0) != (after < 0) {
                    cross(ends, [before, after], slots, new.first_mut()?);
                    kept.push(used).ok()?;
                    used += 1;
                }
                if after >= 0 {
                    kept.push(to).ok()?;
                }
                (from, before) = (to, after);
            }
            order = kept;
        }
        for &index in &order {
            let Corner { vertex, clip } = self.corners.get_mut(usize::from(index))?;
            if index > 2 || vertex.zone.beyond() >= Zone::CLIPPED {
                let projected = projector.project(*clip);
                projected.set(vertex, window);
                if slots.start > SLIP {
                    projected.set_slip(vertex);
                }
            }
        }
        Some(order)
    }
}

/// Clips a line and projects what is left, if anything is.
pub fn clip_line(projector: &Projector, mut ends: [Corner; 2]) -> Option<[Corner; 2]> {
    for plane in 0..CLIP_PLANES {
        let inside_by = ends
            .each_ref()
            .map(|end| projector.inside_by(plane, end.clip));
        match inside_by.map(|by| by < 0) {
            [true, true] => return None,
            [false, false] => {}
            [_, is_second] => {
                let mut corner = ends[usize::from(!is_second)];
                cross(ends.each_ref(), inside_by, &(0..0), &mut corner);
                ends[usize::from(is_second)] = corner;
            }
        }
    }
    for end in &mut ends {
        Projected {
            screen: end.vertex.screen,
            depth: end.vertex.slots[DEPTH],
            ..
        } = projector.project(end.clip);
    }
    Some(ends)
}

/// Finds where an edge crosses a plane. It is always measured from the inner end, so the
/// triangles on both sides of the edge get the same point.
#[inline(never)]
fn cross(ends: [&Corner; 2], inside_by: [i64; 2], slots: &Range<usize>, corner: &mut Corner) {
    let outer = usize::from(inside_by[1] < 0);
    let (inner, other) = (ends[1 - outer], ends[outer]);
    let part = inside_by[1 - outer];
    let ([part, whole], _) = wide::fit([part, part - inside_by[outer]], 30);
    let t = Reciprocal::fine(whole as u32).times(part, 30).min(1 << 30);
    let mix = |mixed: &mut [i32], from: &[i32], to: &[i32], range: Range<usize>| {
        for i in range.start..range.end.min(mixed.len()) {
            mixed[i] = between(from[i], to[i], t);
            keep_rolled();
        }
    };
    mix(&mut corner.clip, &inner.clip, &other.clip, 0..3);
    mix(
        &mut corner.vertex.slots,
        &inner.vertex.slots,
        &other.vertex.slots,
        slots.clone(),
    );
}

/// `t` has 30 fraction bits.
#[cfg_attr(all(target_arch = "arm", not(target_has_atomic = "32")), inline(never))]
fn between(from: i32, to: i32, t: i32) -> i32 {
    let sum = wide::product(from, (1 << 30) - t) + wide::product(to, t);
    ((sum + (1 << 29)) >> 30) as i32
}
