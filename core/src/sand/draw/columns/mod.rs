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
mod strip;
mod tones;
mod trace;

use self::course::{Course, Heading};
use self::strip::Strip;
pub use self::tones::{Ramp, fill_ramp, update_tones};
use self::trace::{Knot, Lens, trace};
use super::lamps::Glow;
use super::map::{Combed, Map};
use super::sight::{Sight, Stance};
use super::{Land, Look};
use crate::geometry::Scratch;
use crate::image::Xrgb8888;
use crate::raster::{Canvas, Depth};

/// The distance between samples may change after so many.
const RUN: i32 = 4;
/// So many are taken at a time, before it is asked whether the band needs more.
const BATCH: usize = 16;

pub struct Columns<'a> {
    land: Land<'a>,
    stance: Stance,
    lens: Lens,
    relief: Map<'a>,
    /// With [`Ripples::bits`](super::Ripples::bits).
    ripples: Option<(Combed<'a>, u32)>,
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
    /// The distance at which that leaves nothing of them.
    ripple_reach: i32,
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
        let ripple_spread = ((1 << (16 + land.ripple_bits())) / sight.focal).clamp(1, 1 << 16);
        // Little changes along the ripples' crests.
        let is_along_x = sight.stance.wind[0].abs() > sight.stance.wind[1].abs();
        let comb = |(map, bits)| (Combed::new(&map, is_along_x), bits);
        Self {
            land: *land,
            stance: sight.stance,
            lens: Lens::new(sight),
            relief: land.map(relief),
            ripples: land.ripple_map(ripples).map(comb),
            tones,
            ramp,
            glow,
            strip_bits: (tolerance >> 16).clamp(1, strip::WIDEST as i32).ilog2(),
            coarseness: (tolerance / sight.focal).clamp(0, 1024),
            ripple_spread,
            ripple_reach: (paint::FINEST << 8) / ripple_spread,
        }
    }

    #[inline(never)]
    pub fn draw<D: Depth>(&self, canvas: &mut Canvas<'_, Xrgb8888, D>, scratch: &mut Scratch) {
        let (rows, depth) = canvas.color_and_depth();
        let (size, range) = (rows.frame_size(), rows.range());
        let band = size.height() - range.end..size.height() - range.start;
        let (_, knots, _) = bytemuck::pod_align_to_mut(bytemuck::bytes_of_mut(scratch));
        let half = knots.len() / 2;
        let mut sides = Sides {
            knots: knots.split_at_mut(half).into(),
            planned: 0,
            known: 0,
            next: [0; 2],
        };
        let mut before: Option<Course> = None;
        for x in (0..size.width()).step_by(1 << self.strip_bits) {
            let across = 2 * i32::from(x) + 1 - i32::from(size.width());
            let heading = Heading::new(&self.land, &self.stance, across);
            let course = |across| Course::new(&self.land, &self.stance, heading, across);
            // One strip's right side is the next one's left.
            let mut left = before.filter(|it| it.heading == heading);
            if left.is_none() {
                (left, sides.known) = (course(across), 0);
            }
            before = course(across + (2 << self.strip_bits));
            if let (Some(left), Some(right)) = (&left, &before) {
                let buffers = (rows.pixels_mut(), &mut *depth);
                let mut strip =
                    Strip::new(buffers, size.width(), (x, self.strip_bits), band.clone());
                self.march([left, right], &mut strip, &mut sides);
                sides.knots.swap(0, 1);
            } else {
                before = None;
            }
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

    /// Gives both sides their next slices, as many as fit after the knot that they start from.
    #[inline(never)]
    fn plan(&self, heading: &Heading, sides: &mut Sides<'_>) {
        let ([left, right], [mut slice, mut step]) = (&mut sides.knots, sides.next);
        sides.planned = 1;
        for (left, right) in left.iter_mut().zip(&mut **right).skip(1) {
            if slice > heading.last {
                break;
            }
            (left.slice, right.slice) = (slice, slice);
            (sides.planned, slice) = (sides.planned + 1, slice + step);
            if slice & (RUN * step - 1) == 0 {
                step = self.step(heading, slice).min(RUN * step);
            }
        }
        sides.next = [slice, step];
    }

    /// Fills a strip, and leaves `sides` to say what is known of its right side.
    #[inline(never)]
    fn march<D: Depth>(
        &self,
        courses: [&Course; 2],
        strip: &mut Strip<'_, D>,
        sides: &mut Sides<'_>,
    ) {
        let heading = &courses[0].heading;
        if sides.known == 0 {
            let step = self.step(heading, heading.first);
            sides.next = [heading.first & -step, step];
            for knots in &mut sides.knots {
                knots[0] = Knot::start(&self.stance);
            }
            self.plan(heading, sides);
        }
        sides.known = self.follow(courses, strip, sides);
        while sides.next[0] <= heading.last && !strip.is_done() {
            for knots in &mut sides.knots {
                knots[0] = knots[sides.planned - 1];
            }
            self.plan(heading, sides);
            sides.known = 0;
            self.follow(courses, strip, sides);
        }
    }

    /// Goes as far as is planned or the strip needs, and says how many knots that is.
    #[inline(never)]
    fn follow<D: Depth>(
        &self,
        courses: [&Course; 2],
        strip: &mut Strip<'_, D>,
        sides: &mut Sides<'_>,
    ) -> usize {
        let ([left, right], mut lens, mut done) = (&mut sides.knots, self.lens, 1);
        while done < sides.planned && !strip.is_done() {
            let end = sides.planned.min(done + BATCH);
            if let Some(unknown) = left.get_mut(sides.known.max(done) - 1..end) {
                trace(&self.land, &mut lens, courses[0], unknown);
            }
            let (mut left, mut right) = (&mut left[done - 1..end], &mut right[done - 1..end]);
            trace(&self.land, &mut lens, courses[1], right);
            while let (Some(one), Some(other)) = (left.first_chunk_mut(), right.first_chunk_mut()) {
                if (strip.lowest - one[1].row) | (strip.lowest - other[1].row) < 0 {
                    self.paint(courses[0], strip, &mut [one, other]);
                }
                (left, right) = (&mut left[1..], &mut right[1..]);
            }
            done = end;
        }
        done
    }
}

/// The samples along a strip's left side and its right. A long course goes through them in parts.
struct Sides<'a> {
    knots: [&'a mut [Knot]; 2],
    /// How many have their slices.
    planned: usize,
    /// How many of the left side's are traced, or 0 unless these are the course's first part.
    known: usize,
    /// The slice after those that are planned, and the step from it.
    next: [i32; 2],
}
