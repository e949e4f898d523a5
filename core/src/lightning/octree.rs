//! Finds the cells that a triangle passes through.
//!
//! The triangle is cut down to each octant that it reaches, level by level. What is left in a leaf
//! lies on the surface, so a bolt that enters the cell has a true place to land.

use super::point::{BITS, Point};
use crate::math::wide;

/// Each of a box's faces adds at most one corner to a triangle, and rounding may add more.
type Piece = heapless::Vec<Point, 12>;

/// Calls `visit` with the highest point of the triangle in each cell of a cube with `side` cells.
/// Places are in cells, with [`BITS`] fraction bits.
pub fn subdivide(corners: [Point; 3], side: u8, visit: &mut dyn FnMut(Point)) {
    let whole = clip(&Piece::from_array(corners), [0; 3], i32::from(side) << BITS);
    let root = i32::from(side.next_power_of_two()) << BITS;
    descend(&whole, [0; 3], root, visit);
}

fn descend(piece: &Piece, corner: Point, size: i32, visit: &mut dyn FnMut(Point)) {
    let Some(&highest) = piece.iter().max_by_key(|point| point[1]) else {
        return;
    };
    if size == 1 << BITS {
        return visit(highest);
    }
    let half = size / 2;
    let octant_of = |point: &Point| {
        let is_upper = |axis: usize| usize::from(point[axis] >= corner[axis] + half) << axis;
        is_upper(0) | is_upper(1) | is_upper(2)
    };
    let octants = piece.iter().map(octant_of);
    let (all, any) = octants.fold((7, 0), |(all, any), it| (all & it, any | it));
    for octant in (all..=any).filter(|it| it & all == all && it | any == any) {
        let corner = [0, 1, 2].map(|axis| corner[axis] + (octant >> axis & 1) as i32 * half);
        if all == any {
            descend(piece, corner, half, visit);
        } else {
            descend(&clip(piece, corner, half), corner, half, visit);
        }
    }
}

/// The part inside a cube, which holds its lower faces and not its upper ones.
fn clip(piece: &Piece, corner: Point, size: i32) -> Piece {
    let mut piece = piece.clone();
    for (axis, low) in corner.into_iter().enumerate() {
        for (plane, inward) in [(low, 1), (low + size - 1, -1)] {
            let is_inside = |point: &Point| (point[axis] - plane) * inward >= 0;
            if piece.iter().all(is_inside) {
                continue;
            }
            let mut kept = Piece::new();
            for (from, to) in piece.iter().zip(piece.iter().cycle().skip(1)) {
                let crossing = (is_inside(from) != is_inside(to)).then(|| {
                    let (part, whole) = (plane - from[axis], i64::from(to[axis] - from[axis]));
                    [0, 1, 2]
                        .map(|i| from[i] + (wide::product(to[i] - from[i], part) / whole) as i32)
                });
                let corners = is_inside(from).then_some(*from).into_iter().chain(crossing);
                kept.extend(corners.take(kept.capacity() - kept.len()));
            }
            piece = kept;
        }
    }
    piece
}
