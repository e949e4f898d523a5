//! Samples of the ground along a column's course, and where they are on the screen.

use bytemuck::{Pod, Zeroable};

use super::course::Course;
use crate::lanes::One;
use crate::math::reciprocal::INVERSES;
use crate::raster::vertex::DEPTH_FLOOR;
use crate::sand::draw::Land;
use crate::sand::draw::map::mix;
use crate::sand::draw::sight::{Sight, Stance};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Knot {
    /// Up from the frame's bottom, in 16ths of a pixel.
    pub row: i32,
    pub nearness: i32,
    /// See [`Course::aside`].
    pub aside: i32,
    /// In 1024ths of a cell.
    pub height: i32,
    /// See [`Heading`](super::course::Heading).
    pub slice: i32,
    /// Its place in the ramp, in 65,536ths, or [`Self::UNLIT`] until that is needed.
    pub tone: i32,
}

impl Knot {
    pub const UNLIT: i32 = -1;
    /// The row of one that is nearer than the near plane. A part of it is still below any other.
    pub const NOWHERE: i32 = -1 << 21;

    /// What comes before a course's first.
    pub const fn start(stance: &Stance) -> Self {
        Self {
            row: Self::NOWHERE,
            nearness: 0,
            aside: 0,
            height: stance.under << 6,
            slice: 0,
            tone: 0,
        }
    }

    pub const fn is_nowhere(row: i32) -> bool {
        row < Self::NOWHERE / 16
    }
}

/// Works out each knot after the first, from its slice and the height of the one before.
#[inline(never)]
pub fn trace(land: &Land<'_>, lens: &mut Lens, course: &Course, knots: &mut [Knot]) {
    let Some((&mut Knot { mut height, .. }, knots)) = knots.split_first_mut() else {
        return;
    };
    for knot in &mut *knots {
        let aside = course.aside.at(knot.slice, height);
        let (ahead, inside) = (knot.slice * course.heading.way, course.inside(aside));
        let on_line = |line: i32| {
            let [near, far] = course.cells(line, inside);
            let height = |index: usize| One(land.ground.heights[index].into());
            mix(height(near), height(far), One((inside >> 10) & 0xff)).0 >> (land.height_bits - 2)
        };
        height = on_line(ahead >> 4);
        if ahead & 15 != 0 {
            height += ((on_line((ahead >> 4) + 1) - height) * (ahead & 15)) >> 4;
        }
        height += course.swell.at([ahead, aside >> 14]);
        (knot.aside, knot.height) = (aside, height);
    }
    for knot in knots {
        [knot.row, knot.nearness] = lens.project([
            course.depth.at(knot.slice, knot.height),
            course.rise.at(knot.slice, knot.height),
        ]);
        knot.tone = Knot::UNLIT;
    }
}

/// From depth and rise to a row and a nearness, with one reciprocal.
#[derive(Clone, Copy)]
pub struct Lens {
    /// In the units of [`Course::depth`].
    near: i32,
    /// Nearness at the near plane is `gain × 2^gain_bits` times the near plane's reciprocal.
    gain: i32,
    gain_bits: i32,
    /// In 16ths of a pixel, like the next.
    focal: i32,
    middle: i32,
    /// The most rise whose products fit.
    steepest: i32,
    /// What leaves 15 bits of a depth. Neighbours are about as deep, so it seldom changes.
    shift: u32,
}

impl Lens {
    pub fn new(sight: &Sight) -> Self {
        let near = sight.near.clamp(4, 1 << 28) << 2;
        let gain = near - near / 64;
        let gain_bits = gain.ilog2() as i32 - 14;
        Self {
            near: near.max(1 << 14),
            gain: (gain << (-gain_bits).max(0)) >> gain_bits.max(0),
            gain_bits,
            focal: sight.focal,
            middle: sight.middle,
            steepest: ((1 << 30) / sight.focal).min(0xffff),
            shift: 0,
        }
    }

    #[inline(always)]
    fn project(&mut self, [depth, rise]: [i32; 2]) -> [i32; 2] {
        if depth < self.near {
            return [Knot::NOWHERE, 0];
        }
        if depth >> self.shift >> 14 != 1 {
            self.shift = depth.ilog2() - 14;
        }
        let (top, mut rise) = (depth >> self.shift, rise >> self.shift);
        // 2²⁹ over it, from a table and one of Newton's steps.
        let guess = INVERSES[(top >> 7) as usize & 0xff] >> 8;
        let inverse = guess + ((guess * (((1 << 29) - top * guess) >> 14)) >> 15);
        if rise.unsigned_abs() > self.steepest as u32 {
            rise = self.steepest * rise.signum();
        }
        let nearness = (self.gain * inverse) >> (self.shift as i32 - self.gain_bits);
        [
            self.middle + ((((rise * inverse) >> 15) * self.focal) >> 14),
            DEPTH_FLOOR + (nearness << 2),
        ]
    }
}
