//! The ground without a mesh, for a processor with one lane.
//!
//! A column of pixels sees a plane. That plane cuts the ground along a line, which is sampled from
//! front to back where it crosses the grid, and more sparsely in the distance. Each sample that
//! rises above those before it fills the pixels in between, so none is drawn twice. Unless the
//! camera is level the plane leans, which is allowed for by the height of the sample before.
//!
//! Only the columns at the sides of a narrow strip are sampled. The others lie evenly between.

mod course;
mod paint;
mod tones;
mod trace;

use self::course::{Course, Heading};
use self::paint::{Patch, Strip};
pub use self::tones::{Ramp, fill_ramp, update_tones};
use self::trace::{Knot, Lens, trace};
use super::lamps::Glow;
use super::map::Map;
use super::sight::{Sight, Stance};
use super::{Land, Look};
use crate::geometry::Scratch;
use crate::image::Xrgb8888;
use crate::raster::{Canvas, Depth};

/// The distance between samples may change after so many.
const RUN: i32 = 4;

pub struct Columns<'a> {
    land: Land<'a>,
    stance: Stance,
    lens: Lens,
    relief: Map<'a>,
    /// With [`Ripples::bits`](super::Ripples::bits).
    ripples: Option<(Map<'a>, u32)>,
    /// Each cell's place in the ramp, if the land has small cells.
    tones: &'a [u8],
    ramp: &'a Ramp,
    glow: Option<Glow<'a>>,
    /// A strip is 2 to this power pixels wide.
    strip_bits: u32,
    /// The most distance between samples, in 4096ths of their distance from the eye.
    coarseness: i32,
    /// How many 65,536ths of a ripple's texel a pixel widens by, for each 16th of a cell away.
    ripple_spread: i32,
}

impl<'a> Columns<'a> {
    #[inline(never)]
    pub fn new(
        land: &Land<'a>,
        look: &Look<'_>,
        sight: &Sight,
        (ramp, glow): (&'a Ramp, Option<Glow<'a>>),
        ([relief, ripples], tones): ([&'a [u16]; 2], &'a [u8]),
    ) -> Self {
        let tolerance = look.tolerance.to_bits();
        Self {
            land: *land,
            stance: sight.stance,
            lens: Lens::new(sight),
            relief: land.map(relief),
            ripples: land.ripple_map(ripples),
            tones,
            ramp,
            glow,
            strip_bits: (tolerance >> 16).clamp(1, paint::WIDEST as i32).ilog2(),
            coarseness: (tolerance / sight.focal).clamp(0, 1024),
            ripple_spread: ((1 << (16 + land.ripple_bits())) / sight.focal).min(1 << 16),
        }
    }

    #[inline(never)]
    pub fn draw<D: Depth>(&self, canvas: &mut Canvas<'_, Xrgb8888, D>, scratch: &mut Scratch) {
        let (rows, depth) = canvas.color_and_depth();
        let (size, range) = (rows.frame_size(), rows.range());
        let (pixels, bottom) = (rows.pixels_mut(), size.height() - range.end);
        // One strip's right side is the next one's left.
        let (_, kept, _) = bytemuck::pod_align_to_mut(bytemuck::bytes_of_mut(scratch));
        let (mut known, mut heading_before) = (0, None);
        for x in (0..size.width()).step_by(1 << self.strip_bits) {
            let across = 2 * i32::from(x) + 1 - i32::from(size.width());
            let heading = Heading::new(&self.land, &self.stance, across);
            if heading_before.replace(heading) != Some(heading) {
                known = 0;
            }
            let course = |across| Course::new(&self.land, &self.stance, heading, across);
            let (Some(left), Some(right)) =
                (course(across), course(across + (2 << self.strip_bits)))
            else {
                known = 0;
                continue;
            };
            let columns = x..size.width().min(x + (1 << self.strip_bits));
            let mut strip = Strip::new(pixels, depth, size.width(), columns, bottom);
            known = self.march([&left, &right], &mut strip, kept, known);
        }
    }

    /// About how far a slice is from the eye, in 16ths of a cell.
    fn distance(&self, heading: &Heading, slice: i32) -> i32 {
        let (ahead, above) = ((slice - heading.eye).abs(), self.stance.altitude);
        ahead.max(above) + ahead.min(above) / 2
    }

    /// From one sample to the next: a power of two, in 16ths of a cell.
    fn step(&self, heading: &Heading, slice: i32) -> i32 {
        let distance = self.distance(heading, slice);
        // Near the eye, cells are cut up so that ripples keep their perspective.
        let wanted = ((distance * self.coarseness) >> 12).max(16);
        1 << wanted.min(distance >> 2).clamp(1, 512).ilog2()
    }

    /// `kept` starts with so many `known` knots of the left side, and ends with as many of the
    /// right as this returns.
    #[inline(never)]
    fn march<D: Depth>(
        &self,
        [left, right]: [&Course; 2],
        strip: &mut Strip<'_, D>,
        kept: &mut [Knot],
        known: usize,
    ) -> usize {
        let (heading, mut lens, mut count) = (&left.heading, self.lens, 0);
        let mut step = self.step(heading, heading.first);
        let mut slice = heading.first & -step;
        let mut patch = Patch {
            slices: [slice; 2],
            knots: [[Knot::start(&self.stance); 2]; 2],
        };
        while slice <= heading.last && !strip.is_done() {
            patch.slices = [patch.slices[1], slice];
            let [near, far] = &mut patch.knots;
            *near = *far;
            far[0] = match kept.get(count) {
                Some(&knot) if count < known => knot,
                _ => trace(&self.land, &mut lens, left, slice, near[0].height),
            };
            far[1] = trace(&self.land, &mut lens, right, slice, near[1].height);
            if far[0].row.max(far[1].row) > strip.lowest {
                self.paint(left, strip, &mut patch);
            }
            if let Some(knot) = kept.get_mut(count) {
                *knot = patch.knots[1][1];
            }
            (count, slice) = (count + 1, slice + step);
            if slice & (RUN * step - 1) == 0 {
                step = self.step(heading, slice).min(RUN * step);
            }
        }
        count
    }
}
