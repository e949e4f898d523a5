//! From a pen's samples to stamps.

use bytemuck::{Pod, Zeroable};
use fixed::types::I12F4;

use crate::lanes::One;
use crate::light::{UNIT_BITS, normalize};
use crate::math::{Fx, root, wide};

/// The length of a unit vector, and 1 in the fractions that go with them.
const UNIT: i32 = 1 << UNIT_BITS;
/// A line that turns by more than about a right angle at a sample has a corner there.
const CORNER_COSINE: i32 = UNIT / 10;
/// A curve's terms are in points with so many fraction bits.
const TERM_BITS: u32 = 14;
/// And the way along it has so many.
const WAY_BITS: u32 = 30;
/// Farther places are brought in to this, so that any two are less than an [`Fx`]'s range apart.
const REACH: I12F4 = I12F4::lit("2000");

/// Along x and y.
type Pair = [i32; 2];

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

    /// Its x, y and diameter.
    pub(super) fn sixteenths(self) -> [i32; 3] {
        [self.place[0], self.place[1], self.diameter].map(|it| it.to_bits().into())
    }

    /// In sixteenths.
    fn offset_to(self, other: Self) -> Pair {
        [0, 1].map(|i| i32::from(other.place[i].to_bits()) - i32::from(self.place[i].to_bits()))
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
    let [from, to] = ends.map(Sample::stamp);
    let diameters = [from.diameter, to.diameter];
    let chord = ends[0].offset_to(ends[1]).map(|it| it << (TERM_BITS - 4));
    let bends = match spacing {
        Spacing::Adaptive => handles(ends, neighbours),
        _ => None,
    };
    let (fastest, terms) = match bends {
        Some([out, into]) => {
            // The curve is never faster than three times its longest leg.
            let legs = [out, [0, 1].map(|i| chord[i] - out[i] - into[i]), into];
            let longest = legs.into_iter().max_by_key(|leg| wide::dot(leg, leg));
            let terms = [0, 1].map(|i| {
                let (first, last) = (3 * out[i], 3 * into[i]);
                let middle = 3 * chord[i] - 2 * first - last;
                [first, middle, first + last - 2 * chord[i]]
            });
            (longest.unwrap_or(chord).map(|it| 3 * it), terms)
        }
        None => (chord, chord.map(|it| [it, 0, 0])),
    };
    let count = match spacing {
        Spacing::Adaptive => adaptive_count(fastest, diameters),
        fixed => 5 * fixed as u32,
    };
    let stride = (1 << WAY_BITS) / count.max(1);
    let longer_strides = (1 << WAY_BITS) - stride * count;
    (1..count + 1).map(move |step| {
        let way = (step * stride + step.min(longer_strides)) as i32;
        let part = |it: i32| (wide::product(it, way) >> WAY_BITS) as i32;
        let place = |axis: usize| {
            let [first, second, third] = terms[axis];
            let offset = part(first + part(second + part(third)));
            from.center[axis] + Fx::from_bits(offset << (Fx::FRAC_NBITS - TERM_BITS))
        };
        Stamp {
            center: [place(0), place(1)],
            diameter: from.diameter + Fx::from_bits(part((to.diameter - from.diameter).to_bits())),
        }
    })
}

/// The source's count, `ceil(10 length / (d0 + d1))`. That leaves gaps at the thin end of a line
/// that swells quickly, so stamps are also at most half the thinner width apart.
fn adaptive_count(offset: Pair, diameters: [Fx; 2]) -> u32 {
    let tens = offset.map(|it| 10 * it.unsigned_abs().div_ceil(1 << (TERM_BITS - 4)) as i32);
    let Some(less) = (wide::dot(&tens, &tens) as u64).checked_sub(1) else {
        return 0;
    };
    let root = root::nearest(less) as u32;
    let root = root - u32::from(wide::product(root as i32, root as i32) as u64 > less);
    let [a, b] = diameters.map(|it| it.to_bits() as u32 >> 12);
    (root + 1).div_ceil((a + b).min(5 * a.min(b)))
}

/// A cubic Bézier curve's first and last legs, unless the line is straight. They are those of a
/// circle's arc wherever the samples lie evenly on one.
fn handles([from, to]: [Sample; 2], [before, after]: [Option<Sample>; 2]) -> Option<[Pair; 2]> {
    let unit = |[x, y]: Pair| {
        let [x, y, _] = normalize([One(x), One(y), One(0)]);
        [x.0, y.0]
    };
    let chord = from.offset_to(to);
    let own = unit(chord);
    let along = |[x, y]: Pair| x * own[0] + y * own[1];
    let between = |other: Pair| {
        let other = unit(other);
        let is_smooth = along(other) >> UNIT_BITS > CORNER_COSINE;
        is_smooth.then(|| unit([other[0] + own[0], other[1] + own[1]]))
    };
    let mirrored = |tangent: Pair| {
        let twice = along(tangent) >> (UNIT_BITS - 1);
        [0, 1].map(|i| ((own[i] * twice) >> UNIT_BITS) - tangent[i])
    };
    let tangents = match (
        before.and_then(|it| between(it.offset_to(from))),
        after.and_then(|it| between(to.offset_to(it))),
    ) {
        (Some(out), Some(into)) => [out, into],
        (Some(out), None) => [out, mirrored(out)],
        (None, Some(into)) => [mirrored(into), into],
        (None, None) => return None,
    };
    let length = along(chord) >> (UNIT_BITS + 4 - TERM_BITS);
    Some(tangents.map(|tangent| {
        let share = 2 * UNIT * UNIT / (3 * (UNIT + (along(tangent) >> UNIT_BITS).max(0)));
        tangent.map(|it| (wide::product(length, it * share) >> (2 * UNIT_BITS)) as i32)
    }))
}
