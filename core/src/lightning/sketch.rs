//! Bolts as strokes on the screen: worked out once a frame, and drawn by any band.

use super::bolt::{Head, Node, TICKS_A_SECOND};
use super::cut::Spark;
use super::point::{BITS, WHOLE, fraction, plotter};
use super::stroke::{self, Kind};
use super::{Bolt, Phase, Shape, Stroke, Timing};
use crate::geometry::{Plot, Plotter, View};
use crate::image::{Color, Format, Ratio};
use crate::lanes::three;
use crate::math::{Fx, Vec3};
use crate::raster::vertex::SUBPIXEL_BITS;
use crate::raster::{Canvas, Depth};

/// The least radius of a core, in subpixels. A thinner one would break up, so it fades instead.
const THINNEST: i32 = 20;
/// How many glows lie along a trunk, beside the one where it lands.
const GLOWS: usize = 24;
/// The length of a leader's bright tip, and of the part that is still inside its cloud.
const TIP: i32 = WHOLE / 8;

/// How bolts are drawn. Lengths are in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look {
    /// Of the sheath and the halo. The core is white.
    pub color: Color,
    /// Of sparks as they cool.
    pub ember: Color,
    /// Of the core at the return stroke's peak, up to 16. What is over 1 blooms. The leader and the
    /// afterglow are at most 1.
    pub brightness: Fx,
    /// Of the trunk's core. Branches are thinner.
    pub width: Fx,
    /// The sheath's radius at the peak.
    pub glow: Fx,
    /// The radius of the lit air around the trunk. 0 leaves that to bloom.
    pub halo: Fx,
    /// How many sparks fly from where it lands.
    pub sparks: u8,
}

impl Look {
    /// White in violet, for a frame 448 pixels high.
    pub const DEFAULT: Self = Self {
        color: Color::lit("0.55", "0.42", "1"),
        ember: Color::lit("1", "0.55", "0.2"),
        brightness: Fx::lit("4"),
        width: Fx::lit("1.8"),
        glow: Fx::lit("7"),
        halo: Fx::lit("44"),
        sparks: 24,
    };

    /// The most strokes that one bolt takes.
    pub const fn strokes(&self, shape: &Shape) -> usize {
        let glows = if self.halo.is_positive() { GLOWS } else { 0 };
        2 * shape.nodes() + self.sparks as usize + glows + 2
    }
}

impl Default for Look {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// One frame's strokes, in the caller's memory. Those that do not fit are left out. The
/// [module](super) has an example.
#[derive(Debug)]
pub struct Sketch<'a> {
    strokes: &'a mut [Stroke],
    count: usize,
    ratio: Ratio,
}

/// A colour as a fraction of the buffer's range.
type Tint = [i32; 3];

/// A [`Look`] in subpixels and fractions.
struct Pen {
    plotter: Plotter,
    white: Tint,
    color: Tint,
    ember: Tint,
    brightness: i32,
    radius: i32,
    glow: i32,
    halo: i32,
}

impl<'a> Sketch<'a> {
    /// An empty sketch, for a canvas at `ratio`. [`Look::strokes`] says how much room a bolt takes.
    pub const fn new(strokes: &'a mut [Stroke], ratio: Ratio) -> Self {
        Self {
            strokes,
            count: 0,
            ratio,
        }
    }

    /// Adds a bolt as it is now, with its sparks.
    pub fn bolt<M: AsRef<[u32]>>(
        &mut self,
        bolt: &Bolt<M>,
        timing: &Timing,
        look: &Look,
        view: &View,
    ) {
        let Some(phase) = bolt.phase(timing) else {
            return;
        };
        let (head, nodes) = (bolt.head(), bolt.nodes());
        let pen = Pen {
            plotter: plotter(view, head.ends[0], head.shift),
            white: self.tint(Color::WHITE),
            color: self.tint(look.color),
            ember: self.tint(look.ember),
            brightness: fraction(look.brightness, 16),
            // The core's profile is half as bright at 0.54 of its radius.
            radius: subpixels(look.width).min(1 << 10),
            glow: subpixels(look.glow),
            halo: subpixels(look.halo),
        };
        self.channels(&pen, head, nodes, phase, Bolt::<M>::front(phase));
        let trunk = nodes.get(..head.trunk as usize).unwrap_or_default();
        if let Phase::ReturnStroke(intensity) = phase {
            self.halo(&pen, head, trunk, fraction(intensity, 2));
        }
        let landed = timing
            .leader
            .saturating_mul_int(TICKS_A_SECOND)
            .saturating_ceil()
            .to_num::<i32>();
        let ticks = i32::from(bolt.age().unwrap_or(0)) - landed;
        if let Some(end) = trunk
            .last()
            .filter(|_| head.has_landed != 0 && i32::from(head.age) >= landed)
        {
            for spark in (0..look.sparks).filter_map(|it| head.splash(end.place, it, ticks)) {
                self.spark(&pen, &spark, WHOLE);
            }
        }
    }

    /// Adds a soft ball of light at a point. Its radius is in pixels, and it takes two strokes.
    pub fn glow(&mut self, center: Vec3, radius: Fx, color: Color, view: &View) {
        if let Some(plot) = plotter(view, center, 0).plot([0; 3]) {
            self.ball(plot, subpixels(radius), self.tint(color), [WHOLE; 2]);
        }
    }

    /// The same at so many pixels from the frame's top left corner, in front of everything.
    pub fn mark(&mut self, pixel: [Fx; 2], radius: Fx, color: Color) {
        let plot = Plot {
            screen: pixel.map(|it| it.to_bits() >> (Fx::FRAC_NBITS - SUBPIXEL_BITS)),
            nearness: i32::MAX,
        };
        self.ball(plot, subpixels(radius), self.tint(color), [WHOLE; 2]);
    }

    /// Draws into one band, after all that writes depth.
    pub fn draw<F: Format, D: Depth>(&self, canvas: &mut Canvas<'_, F, D>) {
        stroke::draw(&self.strokes[..self.count], canvas);
    }

    fn channels(&mut self, pen: &Pen, head: &Head, nodes: &[Node], phase: Phase, front: i32) {
        let (opacity, intensity) = match phase {
            Phase::Leader(_) => (WHOLE * 3 / 4, 0),
            Phase::ReturnStroke(it) => (WHOLE, fraction(it, 2)),
            Phase::Afterglow(it) => (fraction(it, 1), 0),
        };
        let (mut last, mut sheathed) = ((usize::MAX, None), None);
        for (index, node) in nodes.iter().enumerate().skip(1) {
            let (arrival, weight) = (i32::from(node.arrival), i32::from(node.weight).min(WHOLE));
            let Some(parent) = nodes
                .get(usize::from(node.parent))
                .filter(|_| arrival <= front)
            else {
                continue;
            };
            if let Some(ticks) = head.burst(node) {
                if let Some(spark) = head.debris(node, index, ticks) {
                    self.spark(pen, &spark, WHOLE / 3 + weight * 2 / 3);
                }
                continue;
            }
            let from = if last.0 == usize::from(node.parent) {
                last.1
            } else {
                sheathed = None;
                pen.plotter.plot(parent.place)
            };
            last = (index, pen.plotter.plot(node.place));
            let (Some(from), Some(to)) = (from, last.1) else {
                sheathed = None;
                continue;
            };
            let emerged = if head.is_earthed == 0 {
                (arrival * (WHOLE / TIP)).min(WHOLE)
            } else {
                WHOLE
            };
            let tip = (TIP - (front - arrival)).max(0) * (WHOLE / TIP) / 4;
            // A leader's branches all carry alike, until one of them lands.
            let share = if front <= WHOLE {
                (WHOLE + weight) / 2
            } else {
                (WHOLE + 3 * weight) / 4
            };
            let (dull, heat) = (
                times(opacity + tip, times(share, emerged)),
                times(intensity, times(weight, emerged)),
            );
            let radius = times(
                pen.radius,
                times(WHOLE / 3 + weight * 2 / 3, WHOLE * 2 / 3 + intensity / 3),
            );
            let hot = times(heat, (pen.brightness - WHOLE).max(0));
            let sheath = three!(|i| times(pen.color[i], times(heat, pen.brightness / 4)));
            let core = three!(|i| times(dull, (pen.white[i] + 3 * pen.color[i]) / 4)
                + times(hot / 2, pen.white[i] + pen.color[i])
                + sheath[i]);
            let glow = times(pen.glow, times(intensity, (WHOLE + weight) / 2));
            // A core keeps the brighter of itself and its sheath, so a thin one swells for both.
            let swell = times((glow - THINNEST).clamp(0, THINNEST * 2 / 5), heat);
            self.core([from, to], [radius, THINNEST + swell], core);

            // A sheath is too soft to show the joints, so one spans as many as fit in its radius.
            let start = *sheathed.get_or_insert(from);
            let goes_on = (nodes.get(index + 1)).is_some_and(|it| usize::from(it.parent) == index);
            if apart(start, to) >= glow || !goes_on {
                sheathed = None;
                if 2 * glow > 3 * radius.max(THINNEST) {
                    self.push(Kind::Sheath, [start, to], glow, scaled(sheath, WHOLE));
                }
            }
        }
    }

    /// Glows along the trunk, as far apart as their radius allows, and a flare where it lands.
    fn halo(&mut self, pen: &Pen, head: &Head, trunk: &[Node], intensity: i32) {
        let radius = times(pen.halo, (WHOLE + intensity) / 2);
        let spread = trunk.iter().step_by(trunk.len().div_ceil(GLOWS).max(1));
        let mut last: Option<Plot> = None;
        for node in spread.filter(|it| radius > 0 && head.burst(it).is_none()) {
            let Some(plot) = pen.plotter.plot(node.place) else {
                continue;
            };
            let gap = last.map_or(radius / 3, |from| apart(from, plot).min(radius));
            if gap >= radius / 3 {
                let strength = times(intensity, (gap << (BITS - 2)) / radius);
                self.push(Kind::Glow, [plot; 2], radius, scaled(pen.color, strength));
                last = Some(plot);
            }
        }
        let end = trunk.last().filter(|_| head.has_landed != 0);
        if let Some(plot) = end.and_then(|it| pen.plotter.plot(it.place)) {
            let radius = times(pen.glow, 3 * intensity);
            let strengths = [intensity, times(intensity, pen.brightness)];
            self.ball(plot, radius, pen.color, strengths);
        }
    }

    fn spark(&mut self, pen: &Pen, spark: &Spark, size: i32) {
        let [Some(from), Some(to)] = spark.streak.map(|it| pen.plotter.plot(it)) else {
            return;
        };
        let (hot, strength) = (times(spark.heat, spark.heat), times(size, pen.brightness));
        let core = [0, 1, 2].map(|i| {
            let color =
                times(pen.ember[i], spark.heat - hot / 2) + times(pen.color[i], times(hot, hot));
            times(color, strength)
        });
        self.core([from, to], [pen.radius * 5 / 8, THINNEST], core);
    }

    /// One that is thinner than `least` is drawn so wide, and fainter.
    fn core(&mut self, ends: [Plot; 2], [radius, least]: [i32; 2], tint: Tint) {
        let left = (WHOLE + radius.min(THINNEST) * (WHOLE / THINNEST)) / 2;
        self.push(Kind::Core, ends, radius.max(least), scaled(tint, left));
    }

    /// The strengths are those of the whole ball and of its middle.
    fn ball(&mut self, plot: Plot, radius: i32, tint: Tint, [whole, middle]: [i32; 2]) {
        self.push(Kind::Glow, [plot; 2], radius, scaled(tint, whole));
        self.push(Kind::Glow, [plot; 2], radius * 7 / 16, scaled(tint, middle));
    }

    fn push(&mut self, kind: Kind, [from, to]: [Plot; 2], radius: i32, light: Tint) {
        // What is white past the buffer's range is white for more of its width.
        let gain = light[0]
            .min(light[1])
            .min(light[2])
            .clamp(WHOLE, WHOLE * 3 / 2);
        let extent = |i: usize| (to.screen[i] - from.screen[i]).clamp(-0x7fff, 0x7fff) as i16;
        if let Some(slot) = self.strokes.get_mut(self.count) {
            *slot = Stroke {
                start: from.screen,
                extent: [extent(0), extent(1)],
                nearness: from.nearness.max(to.nearness),
                radius: radius.clamp(THINNEST, u16::MAX.into()) as u16,
                gain: gain as u16,
                color: light.map(|it| ((it.min(WHOLE) * 255 + WHOLE / 2) >> BITS) as u8),
                kind: kind as u8,
            };
            self.count += 1;
        }
    }

    fn tint(&self, color: Color) -> Tint {
        (self.ratio.fractions(color, BITS as i32)).map(|it| it.min(2 * WHOLE))
    }
}

/// Roughly, in subpixels.
fn apart(from: Plot, to: Plot) -> i32 {
    let [x, y] = [0, 1].map(|i| from.screen[i].abs_diff(to.screen[i]) as i32);
    x.max(y) + x.min(y) / 2
}

fn subpixels(pixels: Fx) -> i32 {
    (pixels.to_bits() >> (Fx::FRAC_NBITS - SUBPIXEL_BITS)).clamp(0, 1 << 15)
}

/// The product of a number and a fraction. It wraps only for looks that are far past white.
fn times(value: i32, fraction: i32) -> i32 {
    (value.cast_unsigned().wrapping_mul(fraction.cast_unsigned()) >> BITS) as i32
}

fn scaled(tint: Tint, strength: i32) -> Tint {
    tint.map(|it| times(it.min(4 * WHOLE), strength))
}
