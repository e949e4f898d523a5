//! The way that one column of pixels takes over the ground.

use crate::math::wide;
use crate::sand::draw::Land;
use crate::sand::draw::land::Swell;
use crate::sand::draw::sight::Stance;
use crate::sand::triple::Triple;

/// Farther from the origin than this, in cells, lengths would not fit.
const FARTHEST: u32 = 4096;

/// A length in the column's plane, in 2¹⁸ths of a cell.
#[derive(Clone, Copy)]
pub struct Linear {
    start: i32,
    per_slice: i32,
    per_height: i32,
}

impl Linear {
    /// `height` is in 1024ths of a cell.
    #[inline(always)]
    pub const fn at(&self, slice: i32, height: i32) -> i32 {
        let level = self.start.wrapping_add(self.per_slice.wrapping_mul(slice));
        level.wrapping_add(self.per_height.wrapping_mul(height) >> 4)
    }
}

/// A column goes along whichever of the grid's axes is nearer to its way. A slice is a place on
/// that axis in 16ths of a cell, with its sign turned so that slices grow up the screen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Heading {
    /// 0 for x, or 2 for z.
    pub axis: usize,
    /// 1 or -1: from a slice to a place on the axis.
    pub way: i32,
    pub eye: i32,
    pub first: i32,
    pub last: i32,
}

/// The ray through a column's middle, and the screen's way up, in 2¹⁴ths.
struct Plane {
    ray: [i32; 3],
    up: [i32; 3],
}

impl Plane {
    /// `across` is in half pixels from the frame's middle.
    fn new(stance: &Stance, across: i32) -> Self {
        let ray = (stance.center + stance.half_pixel.times(across, 4)) >> 6;
        Self {
            ray: ray.within(1 << 15).0,
            up: stance.up,
        }
    }

    /// What the two span, seen along the third axis.
    const fn area(&self, i: usize, j: usize) -> i32 {
        (self.ray[i] * self.up[j] - self.ray[j] * self.up[i]) >> 14
    }
}

impl Heading {
    #[inline(never)]
    pub fn new(land: &Land<'_>, stance: &Stance, across: i32) -> Self {
        let (plane, Triple(eye)) = (Plane::new(stance, across), stance.eye);
        let axis = 2 * usize::from(plane.area(2, 1).abs() >= plane.area(0, 1).abs());
        let way = plane.area(axis, 1).signum();
        let [low, high] = land.extent().map(|it| it << 4);
        let [start, last] = if way > 0 { [low, high] } else { [-high, -low] };
        // Seen steeply, the frame's bottom shows ground that is behind the eye.
        let bottom =
            |i: usize| plane.ray[i] - ((plane.up[i] >> 4).wrapping_mul(stance.opening) >> 10);
        let behind = match (bottom(axis) * way, -bottom(1)) {
            (0.., _) => 0,
            (back, down) => {
                let drop = (eye[1] + 128).clamp(0, 1 << 15);
                // Rounded, so that neighbours agree.
                2 << (drop * -back.max(-1 << 14) / down.max(256)).max(1).ilog2()
            }
        };
        Self {
            axis,
            way,
            eye: eye[axis] * way,
            first: start.max(eye[axis] * way - behind),
            last,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Course {
    pub heading: Heading,
    /// From a cell's index to the next along the heading's axis, and along the other.
    pub strides: [i32; 2],
    /// The bits of an index that each of them has.
    masks: [i32; 2],
    /// The place on the other axis.
    pub aside: Linear,
    /// Where the land ends on that, having started at 0. Endless land has the greatest.
    edge: u32,
    /// Over the heading's axis and the other.
    pub swell: Swell,
    /// From the eye along the view axis, and up from it.
    pub depth: Linear,
    pub rise: Linear,
}

impl Course {
    /// `None` if the plane is nearly level, or the land very far.
    #[inline(never)]
    pub fn new(land: &Land<'_>, stance: &Stance, heading: Heading, across: i32) -> Option<Self> {
        let (plane, Triple(eye)) = (Plane::new(stance, across), stance.origin);
        let (Plane { ray, up }, Heading { axis, way, .. }) = (&plane, heading);
        let whole = plane.area(axis, 1) * way;
        if whole <= 1 << 12 || eye.iter().any(|it| it.unsigned_abs() >> 16 >= FARTHEST) {
            return None;
        }
        let inverse = (1 << 28) / whole;
        let linear = |start: i32, per_slice: i32, per_height: i32| {
            let per_slice = per_slice.wrapping_mul(inverse) >> 14;
            let per_height = (per_height * way).wrapping_mul(inverse) >> 16;
            let at_eye = wide::dot(&[eye[axis] * way, eye[1]], &[per_slice, per_height << 2]);
            Linear {
                start: start.wrapping_sub((at_eye >> 12) as i32),
                per_slice,
                per_height,
            }
        };
        let (side, other) = (land.ground.grid.side(), 2 - axis);
        let strides = if axis == 0 { [1, side] } else { [side, 1] };
        Some(Self {
            heading,
            strides,
            masks: strides.map(|it| it * (side - 1)),
            aside: linear(
                eye[other] << 2,
                plane.area(other, 1),
                plane.area(axis, other),
            ),
            edge: if land.is_endless() {
                u32::MAX
            } else {
                (side as u32) << 18
            },
            swell: if axis == 0 {
                land.swell
            } else {
                land.swell.transposed()
            },
            depth: linear(0, up[1], -up[axis]),
            rise: linear(0, -ray[1], ray[axis]),
        })
    }

    /// The nearest place on the other axis that is on the land.
    #[inline(always)]
    pub fn inside(&self, aside: i32) -> i32 {
        if aside as u32 <= self.edge {
            return aside;
        }
        aside.clamp(0, self.edge as i32)
    }

    /// The indices of the two cells around a place on one of the grid's lines.
    #[inline(always)]
    pub const fn cells(&self, line: i32, aside: i32) -> [usize; 2] {
        let start = (line * self.strides[0]) & self.masks[0];
        let near = (aside >> 18) * self.strides[1];
        [
            (start | near & self.masks[1]) as usize,
            (start | (near + self.strides[1]) & self.masks[1]) as usize,
        ]
    }

    /// x and z, in 65,536ths of a cell.
    #[inline(always)]
    pub const fn place(&self, slice: i32, aside: i32) -> [i32; 2] {
        let (ahead, aside) = ((slice * self.heading.way) << 12, aside >> 2);
        if self.heading.axis == 0 {
            [ahead, aside]
        } else {
            [aside, ahead]
        }
    }
}
