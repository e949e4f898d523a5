//! Filling a strip's pixels from one slice to the next.

use core::ops::Range;

use super::Columns;
use super::course::Course;
use super::tones::{BRIGHTEST, DAWN, Ramp, tone};
use super::trace::Knot;
use crate::lanes::{One, keep_rolled};
use crate::math::reciprocal::INVERSES;
use crate::raster::Depth;
use crate::sand::draw::lamps::Glow;
use crate::sand::draw::map::{Combed, Map, mix};
use crate::sand::draw::ripples;

/// The most columns in a strip.
pub const WIDEST: usize = 4;
/// Ripples are gone where a pixel crosses so many 256ths of their texels: at two to a wave.
const FINEST: i32 = ripples::WAVELENGTH * 128;

/// The ground between two slices, and a strip's two sides.
pub struct Patch {
    pub slices: [i32; 2],
    /// The near left and right, and then the far.
    pub knots: [[Knot; 2]; 2],
}

/// Some columns of a band, which are filled upward.
pub struct Strip<'a, D> {
    pixels: &'a mut [u32],
    depth: &'a mut [D],
    width: usize,
    /// Each column's next pixel: its centre as a [`Knot::row`], and its index.
    horizons: heapless::Vec<(i32, usize), WIDEST>,
    /// The least of those rows.
    pub lowest: i32,
    top: i32,
}

/// One column's part of a patch. Each pair is at its near end and at its far one.
struct Segment {
    column: usize,
    rows: [i32; 2],
    nearness: [i32; 2],
    asides: [i32; 2],
}

impl<'a, D: Depth> Strip<'a, D> {
    /// The band starts `bottom` rows up from the frame's bottom.
    pub fn new(
        pixels: &'a mut [u32],
        depth: &'a mut [D],
        width: u16,
        columns: Range<u16>,
        bottom: u16,
    ) -> Self {
        let (width, lowest) = (usize::from(width), i32::from(bottom) * 16 + 8);
        let first = |x: u16| (lowest, (pixels.len() + usize::from(x)).wrapping_sub(width));
        Self {
            horizons: columns.take(WIDEST).map(first).collect(),
            top: lowest + (pixels.len() / width) as i32 * 16,
            pixels,
            depth,
            width,
            lowest,
        }
    }

    pub const fn is_done(&self) -> bool {
        self.lowest >= self.top
    }

    /// Has `paint` fill each column in which a patch shows, and moves on past it.
    #[inline(always)]
    fn cover(&mut self, patch: &Patch, bits: u32, paint: impl Fn(&mut Self, &Segment)) {
        let mut lowest = i32::MAX;
        for column in 0..self.horizons.len() {
            let (mut horizon, index) = self.horizons[column];
            let rows = patch.at(column, bits, |it| it.row);
            if rows[1] > horizon {
                if !Knot::is_nowhere(rows[0]) {
                    let segment = Segment {
                        column,
                        rows,
                        nearness: patch.at(column, bits, |it| it.nearness),
                        asides: patch.at(column, bits, |it| it.aside),
                    };
                    paint(self, &segment);
                }
                let count = (rows[1] - horizon + 15) >> 4;
                horizon += 16 * count;
                self.horizons[column] = (horizon, index.wrapping_sub(count as usize * self.width));
            }
            lowest = lowest.min(horizon);
            keep_rolled();
        }
        self.lowest = lowest;
    }

    /// `color` is given how far along the segment a pixel is, in 256ths, and what it holds.
    #[inline(always)]
    fn fill(&mut self, segment: &Segment, color: impl Fn(i32, u32) -> Option<u32>) {
        let ([low, high], [near, far]) = (segment.rows, segment.nearness);
        let (horizon, mut index) = self.horizons[segment.column];
        let (pace, nearer) = (pace(high - low), (far - near) >> 8);
        let (mut along, end) = ((horizon - low) * pace, (high - low) * pace);
        let depths = &mut self.depth[..self.pixels.len()];
        // The index wraps above the band.
        while let Some(pixel) = self.pixels.get_mut(index) {
            let nearness = (near + nearer * (along >> 16)) >> D::DROPPED_BITS;
            if depths[index].into() as i32 <= nearness
                && let Some(color) = color(along >> 16, *pixel)
            {
                D::store(One(nearness), core::slice::from_mut(&mut depths[index]));
                *pixel = color;
            }
            (index, along) = (index.wrapping_sub(self.width), along + 16 * pace);
            if along >= end {
                break;
            }
            keep_rolled();
        }
    }
}

/// 2²⁴ over some rows.
#[inline(always)]
fn pace(rows: i32) -> i32 {
    match INVERSES.get(rows as usize) {
        Some(inverse) => inverse >> 6,
        None => (1 << 24) / rows.max(1),
    }
}

/// So many 256ths of the way from the one to the other.
#[inline(always)]
const fn between([from, to]: [i32; 2], share: i32) -> i32 {
    from.wrapping_add((to.wrapping_sub(from) >> 8).wrapping_mul(share))
}

#[inline(always)]
const fn look_up(ramp: &Ramp, tone: i32) -> u32 {
    ramp[(tone >> 8) as usize % ramp.len()]
}

impl Patch {
    /// Something of its knots at both ends of a column, in a strip of `2^bits`.
    #[inline(always)]
    fn at(&self, column: usize, bits: u32, of: impl Fn(&Knot) -> i32) -> [i32; 2] {
        let end = |[left, right]: &[Knot; 2]| {
            let step = of(right).wrapping_sub(of(left)) >> bits;
            of(left).wrapping_add(step.wrapping_mul(column as i32))
        };
        [end(&self.knots[0]), end(&self.knots[1])]
    }
}

impl Columns<'_> {
    #[inline(always)]
    pub(super) fn paint<D: Depth>(
        &self,
        course: &Course,
        strip: &mut Strip<'_, D>,
        patch: &mut Patch,
    ) {
        let before = self.glow.as_ref().map(|it| (it, strip.horizons.clone()));
        if self.land.has_small_cells() {
            self.paint_cells(course, strip, patch);
        } else {
            let is_lit = self.light(course, patch);
            match &self.ripples {
                Some(ripples) if is_lit => self.paint_ripples(ripples, course, strip, patch),
                _ => self.paint_smoothly(strip, patch),
            }
        }
        if let Some((glow, horizons)) = before {
            strip.horizons = horizons;
            self.add_glow(glow, course, strip, patch);
        }
    }

    /// Each pixel takes its tone from the nearest of the grid's lines.
    #[inline(never)]
    fn paint_cells<D: Depth>(&self, course: &Course, strip: &mut Strip<'_, D>, patch: &Patch) {
        let [near, far] = patch.slices.map(|it| it * course.heading.way);
        // Hidden from the optimiser, which would move their arithmetic into the pixel loop.
        let (first, lines) = core::hint::black_box(((near + 8) << 8, far - near));
        let ([line_stride, stride], last) = (course.strides, self.land.ground.grid.side() - 1);
        strip.cover(patch, self.strip_bits, |strip, segment| {
            strip.fill(segment, |share, _| {
                let aside = between(segment.asides, share);
                if (aside >> 18) as u32 >= last as u32 {
                    return None;
                }
                let index = ((first + lines * share) >> 12) * line_stride + (aside >> 18) * stride;
                let tone = |index: i32| Some(One((*self.tones.get(index as usize)?).into()));
                let tone = mix(
                    tone(index)?,
                    tone(index + stride)?,
                    One((aside >> 10) & 0xff),
                );
                Some(look_up(self.ramp, tone.0 >> 1))
            });
        });
    }

    /// Gives its knots their tones, and says whether the sun reaches any.
    #[inline(always)]
    fn light(&self, course: &Course, patch: &mut Patch) -> bool {
        let mut is_lit = false;
        for (knots, slice) in patch.knots.iter_mut().zip(patch.slices) {
            for knot in knots {
                if knot.tone == Knot::UNLIT {
                    knot.tone = self.tone(course, slice, knot.aside);
                }
                is_lit |= knot.tone > DAWN << 8;
            }
        }
        is_lit
    }

    #[inline(never)]
    fn tone(&self, course: &Course, slice: i32, aside: i32) -> i32 {
        tone(if slice & 15 == 0 {
            let line = (slice * course.heading.way) << 12;
            Combed::new(&self.relief, course.heading.axis != 0).sample(aside >> 2, line)
        } else {
            self.relief.sample(course.place(slice, aside))
        })
    }

    #[inline(never)]
    fn paint_smoothly<D: Depth>(&self, strip: &mut Strip<'_, D>, patch: &Patch) {
        strip.cover(patch, self.strip_bits, |strip, segment| {
            let [near, far] = patch.at(segment.column, self.strip_bits, |it| it.tone);
            let tone = |share: i32| mix(One(near), One(far), One(share)).0 >> 8;
            strip.fill(segment, |share, _| Some(look_up(self.ramp, tone(share))));
        });
    }

    /// From 255 down to nothing as a pixel crosses more of a wave, sideways and up.
    fn ripple_strength(&self, course: &Course, patch: &Patch, bits: u32) -> i32 {
        let distance = self.distance(&course.heading, patch.slices[1]).min(1 << 14);
        let sideways = (distance * self.ripple_spread) >> 8;
        let [[near, _], [far, _]] = &patch.knots;
        if sideways >= FINEST || far.row <= near.row {
            return 0;
        }
        let start = course.place(patch.slices[0], near.aside);
        let end = course.place(patch.slices[1], far.aside);
        let downwind =
            |i: usize| (end[i].wrapping_sub(start[i]) >> 8).wrapping_mul(self.stance.wind[i]);
        let crossed = downwind(0).wrapping_add(downwind(1)).unsigned_abs() >> 8;
        let crossed = (crossed << bits).min(1 << 15) as i32;
        let upward = (crossed * (pace(far.row - near.row) >> 8).min(1 << 15)) >> 12;
        ((FINEST - sideways - upward) / 3).min(255)
    }

    #[inline(never)]
    fn paint_ripples<D: Depth>(
        &self,
        &(map, bits): &(Map<'_>, u32),
        course: &Course,
        strip: &mut Strip<'_, D>,
        patch: &Patch,
    ) {
        let strength = One(self.ripple_strength(course, patch, bits));
        if strength.0 <= 0 {
            return self.paint_smoothly(strip, patch);
        }
        // Little changes along their crests.
        let is_across_x = self.stance.wind[0].abs() > self.stance.wind[1].abs();
        let map = Combed::new(&map, is_across_x);
        strip.cover(patch, self.strip_bits, |strip, segment| {
            let [near, far] = patch.at(segment.column, self.strip_bits, |it| it.tone);
            let place = |end: usize| {
                let [x, z] = course.place(patch.slices[end], segment.asides[end]);
                let [u, v] = ripples::place([One(x), One(z)], bits);
                if is_across_x { [u, v] } else { [v, u] }
            };
            let ([One(u), One(v)], [One(last_u), One(last_v)]) = (place(0), place(1));
            strip.fill(segment, |share, _| {
                let mut tone = (mix(One(near), One(far), One(share)).0 >> 8) - (DAWN << 8);
                if tone > 0 {
                    let [slope, horizon] =
                        map.sample(between([u, last_u], share), between([v, last_v], share));
                    let [_, One(lit)] =
                        ripples::apply(One(2 * tone), [One(slope), One(horizon)], strength);
                    tone = match lit {
                        0.. => (lit >> 1).min(BRIGHTEST - (DAWN << 8)),
                        _ => (lit >> 3).max(-DAWN << 6),
                    };
                }
                Some(look_up(self.ramp, tone + (DAWN << 8)))
            });
        });
    }

    /// Goes over the same pixels again.
    #[inline(never)]
    fn add_glow<D: Depth>(
        &self,
        glow: &Glow<'_>,
        course: &Course,
        strip: &mut Strip<'_, D>,
        patch: &Patch,
    ) {
        strip.cover(patch, self.strip_bits, |strip, segment| {
            let aside = between(segment.asides, 128);
            let place = course.place(patch.slices[0].midpoint(patch.slices[1]), aside);
            let light = glow.at(place) & 0x00fe_fefe;
            strip.fill(segment, |share, old| {
                let aside = between(segment.asides, share);
                // A carry out of a byte fills it.
                let sum = (old & 0x00fe_fefe) + light;
                let carries = sum & 0x0101_0100;
                (course.inside(aside) == aside)
                    .then_some((sum | (carries - (carries >> 8))) & 0x00ff_ffff)
            });
        });
    }
}
