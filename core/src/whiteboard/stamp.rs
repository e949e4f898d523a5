//! From a pen's samples to stamps.

use bytemuck::{Pod, Zeroable};
use fixed::types::I12F4;

use crate::math::{Direction, Factor, Fx, Vec3};

/// A line that turns by more than about a right angle at a sample has a corner there.
const CORNER_COSINE: Factor = Factor::lit("0.1");
/// Farther places are brought in to this, so that any two are less than an [`Fx`]'s range apart.
const REACH: I12F4 = I12F4::lit("2000");

/// Where a pen is and how wide it writes, in sixteenths of a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Sample {
    place: [I12F4; 2],
    diameter: I12F4,
}

impl Sample {
    /// The thinnest and the widest line.
    pub const DIAMETERS: [Fx; 2] = [Fx::ONE, Fx::lit("128")];

    /// A sample, rounded to sixteenths.
    pub fn new(place: [Fx; 2], diameter: Fx) -> Self {
        let rounded = |it: Fx| it.saturating_add(Fx::ONE / 32).saturating_to_num::<I12F4>();
        Self {
            place: place.map(|it| rounded(it).clamp(-REACH, REACH)),
            diameter: rounded(diameter),
        }
    }

    /// The stamp that a pen leaves where it comes down.
    pub fn stamp(self) -> Stamp {
        let [least, most] = Self::DIAMETERS;
        Stamp {
            center: self.place.map(Fx::from),
            diameter: Fx::from(self.diameter).clamp(least, most),
        }
    }

    fn point(self) -> Vec3 {
        Vec3::new(self.place[0].into(), self.place[1].into(), Fx::ZERO)
    }
}

/// A round mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    /// In points.
    pub center: [Fx; 2],
    /// In points.
    pub diameter: Fx,
}

/// How many stamps join two samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Spacing {
    /// As many as the length and the width need, along a curve through the samples.
    #[default]
    Adaptive,
    /// Five in a straight line, as in the source's old low quality.
    Five,
    /// Ten, as in its middle quality.
    Ten,
    /// Fifteen, as in its high quality.
    Fifteen,
}

impl Spacing {
    /// In the order in which they are stored.
    pub const ALL: [Self; 4] = [Self::Adaptive, Self::Five, Self::Ten, Self::Fifteen];
}

/// The stamps after `ends[0]`, up to and with `ends[1]`. `neighbours` are the samples before and
/// after those, where there are any; the line bends to meet them smoothly.
///
/// ```
/// use halation_core::math::Fx;
/// use halation_core::whiteboard::{Sample, Spacing, stamps};
///
/// let at = |x, y| Sample::new([x, y].map(Fx::from_num), Fx::lit("10"));
/// assert_eq!(stamps([at(0, 0), at(30, 40)], [None; 2], Spacing::Adaptive).count(), 25);
/// ```
pub fn stamps(
    ends: [Sample; 2],
    neighbours: [Option<Sample>; 2],
    spacing: Spacing,
) -> impl Iterator<Item = Stamp> {
    let ([from, to], diameters) = (ends.map(Sample::point), ends.map(|it| it.stamp().diameter));
    let chord = to - from;
    let bends = handles(ends, neighbours).filter(|_| spacing == Spacing::Adaptive);
    let (count, terms) = match bends {
        Some([out, into]) => {
            // The curve is never faster than three times its longest leg.
            let legs = [out, chord - out - into, into].map(|leg| leg.length());
            let fastest = legs
                .into_iter()
                .fold(Fx::ZERO, Fx::max)
                .saturating_mul_int(3);
            let three = Fx::ONE * 3;
            let terms = [
                out * three,
                (chord - out - out - into) * three,
                (out + into) * three - chord - chord,
            ];
            (adaptive_count([fastest, Fx::ZERO], diameters), terms)
        }
        None => (
            adaptive_count([chord.x, chord.y], diameters),
            [chord, Vec3::ZERO, Vec3::ZERO],
        ),
    };
    let count = match spacing {
        Spacing::Adaptive => count,
        fixed => 5 * fixed as u32,
    };
    (1..=count).map(move |step| {
        let t = Factor::from_bits(((u64::from(step) << 24) / u64::from(count)) as i32);
        let place = from
            + terms
                .iter()
                .rev()
                .fold(Vec3::ZERO, |sum, &term| (sum + term) * t);
        Stamp {
            center: [place.x, place.y],
            diameter: t.lerp(diameters[0], diameters[1]),
        }
    })
}

/// The source's count, `ceil(10 length / (d0 + d1))`. That leaves gaps at the thin end of a line
/// that swells quickly, so stamps are also at most half the thinner width apart.
fn adaptive_count(offset: [Fx; 2], diameters: [Fx; 2]) -> u32 {
    let sixteenths = |it: Fx| u64::from(it.to_bits().unsigned_abs() >> 12);
    let ([x, y], [a, b]) = (offset.map(sixteenths), diameters.map(sixteenths));
    let square = 100 * (x * x + y * y);
    let ten_lengths = square.checked_sub(1).map_or(0, |it| it.isqrt() + 1);
    ten_lengths.div_ceil((a + b).min(5 * a.min(b)).max(1)) as u32
}

/// A cubic Bézier curve's first and last legs, unless the line is straight. They are those of a
/// circle's arc wherever the samples lie evenly on one.
fn handles([from, to]: [Sample; 2], [before, after]: [Option<Sample>; 2]) -> Option<[Vec3; 2]> {
    let heading = |from: Sample, to: Sample| (to.point() - from.point()).normalized();
    let own = heading(from, to);
    let between =
        |other: Direction| (other.dot(own) > CORNER_COSINE).then(|| (other + own).normalized());
    let mirrored = |tangent: Direction| own * (tangent.dot(own) * 2) - tangent;
    let tangents = match (
        before.and_then(|it| between(heading(it, from))),
        after.and_then(|it| between(heading(to, it))),
    ) {
        (Some(out), Some(into)) => [out, into],
        (Some(out), None) => [out, mirrored(out)],
        (None, Some(into)) => [mirrored(into), into],
        (None, None) => return None,
    };
    let length = (to.point() - from.point()).length();
    Some(tangents.map(|tangent| {
        let share = Fx::ONE * 2 / (Fx::ONE + tangent.dot(own).to_num::<Fx>()).max(Fx::ONE) / 3;
        tangent.times(length.saturating_mul(share))
    }))
}
