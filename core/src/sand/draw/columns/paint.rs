//! The colours of the ground between two slices.

use super::Columns;
use super::course::Course;
use super::strip::{Patch, Strip, is_thin, pace};
use super::tones::{BRIGHTEST, DAWN, Ramp, tone};
use super::trace::Knot;
use crate::lanes::One;
use crate::raster::Depth;
use crate::sand::draw::lamps::Glow;
use crate::sand::draw::map::{Combed, mix};
use crate::sand::draw::ripples;

/// Ripples are gone where a pixel crosses so many 256ths of their texels: at two to a wave.
pub const FINEST: i32 = ripples::WAVELENGTH * 128;

#[inline(always)]
const fn look_up(ramp: &Ramp, tone: i32) -> u32 {
    ramp[(tone >> 8) as usize % ramp.len()]
}

impl Columns<'_> {
    #[inline(always)]
    pub(super) fn paint<D: Depth>(
        &self,
        course: &Course,
        strip: &mut Strip<'_, D>,
        patch: &mut Patch<'_>,
    ) {
        if !strip.cover(patch) {
            return;
        }
        if self.land.has_small_cells() {
            self.paint_cells(course, strip, patch);
        } else {
            self.light(course, patch);
            if patch[0][1].slice - course.heading.eye < self.ripple_reach
                && let Some(ripples) = &self.ripples
                && let strength @ 1.. = self.ripple_strength(course, patch, ripples.1)
            {
                self.paint_ripples(ripples, strength, course, strip, patch);
            } else if is_thin(patch) {
                strip.fill_thin(patch, |tone| look_up(self.ramp, tone >> 8));
            } else {
                self.paint_smoothly(strip, patch);
            }
        }
        if let Some(glow) = &self.glow {
            add_glow(glow, course, strip, patch);
        }
    }

    /// Each pixel takes its tone from the nearest of the grid's lines.
    #[inline(always)]
    fn paint_cells<D: Depth>(&self, course: &Course, strip: &mut Strip<'_, D>, patch: &Patch<'_>) {
        let ([line_stride, stride], last) = (course.strides, self.land.ground.grid.side() - 1);
        let line = |it: &Knot| (it.slice * course.heading.way + 8) << 8;
        let values = |it: &Knot| [it.nearness, it.aside, line(it)];
        let is_ground =
            |[_, aside, line]: [i32; 3]| ((aside >> 18) as u32) < last as u32 && line >> 12 <= last;
        let beside = self.tones.get(stride as usize..).unwrap_or_default();
        strip.fill(patch, values, is_ground, |[_, aside, line], _| {
            let index = ((line >> 12) * line_stride + (aside >> 18) * stride) as usize;
            let Some(&other) = beside.get(index) else {
                return self.ramp[0];
            };
            let tone = mix(
                One(self.tones[..beside.len()][index].into()),
                One(other.into()),
                One((aside >> 10) & 0xff),
            );
            look_up(self.ramp, tone.0 >> 1)
        });
    }

    /// Gives its knots their tones.
    #[inline(always)]
    fn light(&self, course: &Course, [[a, b], [c, d]]: &mut Patch<'_>) {
        let light = |knot: &mut Knot| {
            if knot.tone == Knot::UNLIT {
                knot.tone = self.tone(course, knot) << 8;
            }
        };
        // Written out, since a board would keep a loop's state on the stack.
        light(a);
        light(b);
        light(c);
        light(d);
    }

    #[inline(never)]
    fn tone(&self, course: &Course, &Knot { slice, aside, .. }: &Knot) -> i32 {
        tone(if slice & 15 == 0 {
            let line = (slice * course.heading.way) << 12;
            Combed::new(&self.relief, course.heading.axis != 0).sample(aside >> 2, line)
        } else {
            self.relief.sample(course.place(slice, aside))
        })
    }

    #[inline(never)]
    fn paint_smoothly<D: Depth>(&self, strip: &mut Strip<'_, D>, patch: &Patch<'_>) {
        let color = |[_, tone]: [i32; 2], _| look_up(self.ramp, tone >> 8);
        strip.fill(patch, |it| [it.nearness, it.tone], |_| true, color);
    }

    /// From 255 down to nothing as a pixel crosses more of a wave, sideways and up. There are none
    /// where the sun does not reach.
    #[inline(never)]
    fn ripple_strength(&self, course: &Course, [left, right]: &Patch<'_>, bits: u32) -> i32 {
        let ([near, far], is_dark) = (&**left, |it: &Knot| it.tone <= DAWN << 16);
        if left.iter().all(is_dark) && right.iter().all(is_dark) {
            return 0;
        }
        let distance = self.distance(&course.heading, far.slice).min(1 << 14);
        let sideways = (distance * self.ripple_spread) >> 8;
        if sideways >= FINEST || far.row <= near.row {
            return 0;
        }
        let start = course.place(near.slice, near.aside);
        let end = course.place(far.slice, far.aside);
        let downwind =
            |i: usize| (end[i].wrapping_sub(start[i]) >> 8).wrapping_mul(self.stance.wind[i]);
        let crossed = downwind(0).wrapping_add(downwind(1)).unsigned_abs() >> 8;
        let crossed = (crossed << bits).min(1 << 15) as i32;
        let upward = (crossed * (pace(far.row - near.row) >> 8).min(1 << 15)) >> 12;
        (((FINEST - sideways - upward) * 85) >> 8).min(255)
    }

    #[inline(never)]
    fn paint_ripples<D: Depth>(
        &self,
        &(map, bits): &(Combed<'_>, u32),
        strength: i32,
        course: &Course,
        strip: &mut Strip<'_, D>,
        patch: &Patch<'_>,
    ) {
        let values = |it: &Knot| {
            let [x, z] = course.place(it.slice, it.aside);
            let place = if map.is_along_x() { [x, z] } else { [z, x] };
            let [One(u), One(v)] = ripples::place([One(place[0]), One(place[1])], bits);
            [it.nearness, it.tone - (DAWN << 16), u, v]
        };
        strip.fill(
            patch,
            values,
            |_| true,
            #[inline(always)]
            |[_, tone, u, v], _| {
                let mut tone = tone >> 8;
                if tone > 0 {
                    let [slope, horizon] = map.sample(u, v);
                    let [_, One(lit)] =
                        ripples::apply(One(2 * tone), [One(slope), One(horizon)], One(strength));
                    tone = match lit {
                        0.. => (lit >> 1).min(BRIGHTEST - (DAWN << 8)),
                        _ => (lit >> 3).max(-DAWN << 6),
                    };
                }
                look_up(self.ramp, tone + (DAWN << 8))
            },
        );
    }
}

/// Goes over the same pixels again.
#[inline(never)]
fn add_glow<D: Depth>(
    glow: &Glow<'_>,
    course: &Course,
    strip: &mut Strip<'_, D>,
    patch: &Patch<'_>,
) {
    let values = |it: &Knot| {
        let light = glow.at(course.place(it.slice, course.inside(it.aside))) as i32;
        // With a half added, rounding takes none below zero.
        let channel = |shift: u32| (light << shift) & 0x00ff_0000 | 0x8000;
        [it.nearness, it.aside, channel(0), channel(8), channel(16)]
    };
    let is_ground = |it: [i32; 5]| course.inside(it[1]) == it[1];
    strip.fill(patch, values, is_ground, |[.., red, green, blue], old| {
        let light = red & 0x00fe_0000 | (green >> 8) & 0xfe00 | (blue >> 16) & 0xfe;
        // A carry out of a byte fills it.
        let sum = (old & 0x00fe_fefe) + light as u32;
        let carries = sum & 0x0101_0100;
        (sum | (carries - (carries >> 8))) & 0x00ff_ffff
    });
}
