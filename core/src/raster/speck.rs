//! Triangles of a few pixels, for which edges and planes cost more than testing each centre.
//!
//! The test is exact and breaks ties as [`coverage`](super::coverage) does, so specks and larger
//! triangles meet without gaps. The edge functions that it needs are also the corners' weights.

use bytemuck::{Pod, Zeroable};

use super::coverage::{HALF_PIXEL, Window, first_pixel};
use super::plane::Plane;
use super::vertex::{DEPTH, LIGHT, SLOTS, SMALL_BITS, SUBPIXEL_BITS, Vertex};
use crate::lanes::hidden;
use crate::math::reciprocal::Reciprocal;

/// More than a speck can cover.
pub const MOST_DOTS: usize = 64;

/// A covered pixel.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Dot {
    /// In the band's buffers.
    pub index: u32,
    /// Two corners' weights times the area, a half each.
    weights: i32,
}

impl Dot {
    #[inline(always)]
    pub fn value(&self, plane: &Plane) -> i32 {
        plane.at(self.weights >> 16, self.weights & 0xffff)
    }
}

/// A triangle of less [`size`] is cheaper as a speck.
pub const LARGEST: i32 = 6400;

/// At least 128 times the centres in the box of a triangle that reaches so far from its top corner.
#[inline(always)]
pub fn size(to_a_side: i32, down: i32) -> i32 {
    (to_a_side + HALF_PIXEL) * (down + 2 * HALF_PIXEL)
}

/// Lists the covered pixels of a triangle that runs clockwise from its top, and counts them.
#[inline(always)]
pub fn cover([a, b, c]: [&Vertex; 3], window: &Window, dots: &mut [Dot; MOST_DOTS]) -> usize {
    let (top, bottom) = (a.zone.row(), b.zone.row().max(c.zone.row()));
    let [ax, ay] = a.screen;
    let (bx, by) = (b.screen[0] - ax, b.screen[1] - ay);
    let (cx, cy) = (c.screen[0] - ax, c.screen[1] - ay);
    let left = first_pixel(ax + cx.min(bx).min(0));
    let columns = first_pixel(ax + bx.max(cx).max(0)) - left;
    let x = (left << SUBPIXEL_BITS) + HALF_PIXEL - ax;
    let y = ((top + window.top) << SUBPIXEL_BITS) + HALF_PIXEL - ay;
    let (of_b, of_c) = (x * cy - y * cx, y * bx - x * by);
    // A weight that falls to the right leaves out its own zero. A negative low half spoils the
    // high one, but only where the pixel is out anyway.
    let mut first = bx * cy - cx * by - of_b - of_c + ((by - cy) >> 31);
    let mut others = ((of_b + (cy >> 31)) << 16) + of_c + (-by >> 31);
    let across = [
        (by - cy) << SUBPIXEL_BITS,
        ((cy << 16) - by) << SUBPIXEL_BITS,
    ];
    let down = [
        (cx - bx) << SUBPIXEL_BITS,
        (bx - (cx << 16)) << SUBPIXEL_BITS,
    ];
    let back = [0, 1].map(|i| down[i].wrapping_sub(across[i].wrapping_mul(columns)));

    let (mut index, mut count) = ((top * window.width + left) as usize, 0);
    let (last, skip) = (
        index + ((bottom - top) * window.width) as usize,
        (window.width - columns) as usize,
    );
    while index < last {
        let end = index + columns as usize;
        while index < end {
            if first | others | (others << 16) >= 0 {
                dots[count % MOST_DOTS] = Dot {
                    index: index as u32,
                    weights: others,
                };
                count += 1;
            }
            (first, others) = (first + across[0], others.wrapping_add(across[1]));
            index = hidden(index + 1);
        }
        (first, others) = (first + back[0], others.wrapping_add(back[1]));
        index = hidden(index + skip);
    }
    count
}

/// Finds planes over a [`Dot`]'s weights: depth's, and those of `LIGHT..end`.
#[inline(always)]
pub fn weigh([a, b, c]: [&Vertex; 3], area: u32, end: usize, planes: &mut [Plane; SLOTS]) {
    let Reciprocal { mantissa, shift } = Reciprocal::coarse(area);
    let shift = shift.wrapping_sub(SMALL_BITS) % 32;
    let rise = |to: &Vertex, slot: usize| to.slots[slot].wrapping_sub(a.slots[slot]);
    // Two short products suit every processor. Depth's lowest bits would not reach a 16-bit buffer.
    let deep = |to| {
        let (high, low) = (rise(to, DEPTH) >> 18, (rise(to, DEPTH) >> 3) & 0x7fff);
        (high * mantissa + ((low * mantissa) >> 15)) >> shift
    };
    planes[DEPTH] = Plane {
        origin: a.slots[DEPTH],
        dx: deep(b),
        dy: deep(c),
    };
    let mut slot = LIGHT;
    while slot < end.min(DEPTH) {
        let small = |to| rise(to, slot).wrapping_mul(mantissa) >> shift;
        planes[slot] = Plane {
            origin: a.slots[slot] << SMALL_BITS,
            dx: small(b),
            dy: small(c),
        };
        slot = hidden(slot + 1);
    }
}
