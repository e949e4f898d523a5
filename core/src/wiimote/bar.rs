//! Follows the sensor bar's two lights among whatever else the camera sees.
//!
//! Points are in the camera's pixels from its centre, with z unused.

use super::{CAMERA, Dots, Millis};
use crate::math::{Angle, Fx, Vec3};

/// The bar's ends are this far apart from about 6 m. Closer dots are one light seen twice.
const LEAST_SPAN: Fx = Fx::lit("45");
/// The sine of the most that a new pair may lean from what gravity calls level.
const MOST_LEAN: Fx = Fx::lit("0.57");
/// A light is looked for so far from where it was expected, and half a pixel further each
/// millisecond that it has been missing.
const REACH: Fx = Fx::lit("48");
/// How much further than a single dot a pair may be, and still be preferred.
const PAIR_BONUS: Fx = Fx::lit("16");
/// With neither light for so long, the bar is lost, and any pair may be it.
const PATIENCE: Millis = 250;
/// Below this many pixels a sample, the hand is calm and the accelerometer feels only gravity.
const CALM_SPEED: Fx = Fx::lit("3");
/// How much of the way gravity pulls the roll in each calm sample.
const PULL: Fx = Fx::lit("0.06");

const HALF: Fx = Fx::lit("0.5");

type Points = heapless::Vec<Vec3, 4>;

/// Where the bar is in the camera's picture.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub middle: Vec3,
    /// From its left end to its right end, as the user sees it.
    pub span: Vec3,
}

impl Pair {
    fn ends(&self) -> [Vec3; 2] {
        let half = self.span * HALF;
        [self.middle - half, self.middle + half]
    }

    pub fn roll(&self) -> Angle {
        Angle::atan2(self.span.y, self.span.x)
    }
}

/// A point as it is with the remote rolled back by `roll`.
pub fn level(point: Vec3, roll: Angle) -> Vec3 {
    let (sin, cos) = roll.sin_cos();
    point * cos + Vec3::new(point.y, point.x.saturating_neg(), Fx::ZERO) * sin
}

#[derive(Clone, Copy, Debug)]
struct Track {
    pair: Pair,
    /// Of the middle, in a sample.
    velocity: Vec3,
    /// When a light was last seen, and when both were.
    seen: Millis,
    both_seen: Millis,
    /// What the pair's roll is above gravity's: the bar's own slope, and the accelerometer's error.
    bias: Angle,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Tracker(Option<Track>);

impl Tracker {
    /// The bar and how many of its lights are in sight, if one is. `roll` is gravity's.
    pub fn update(&mut self, dots: &Dots, roll: Angle, now: Millis) -> Option<(Pair, u8)> {
        let points = without_reflection(dots.iter().flatten().map(centred).collect(), roll);
        self.0.take_if(|it| now.wrapping_sub(it.seen) > PATIENCE);
        if let Some(track) = &mut self.0 {
            return track
                .follow(&points, roll, now)
                .map(|lights| (track.pair, lights));
        }
        let pair = find(&points, roll)?;
        self.0 = Some(Track {
            pair,
            velocity: Vec3::ZERO,
            seen: now,
            both_seen: now,
            bias: Angle::ZERO,
        });
        Some((pair, 2))
    }
}

impl Track {
    fn follow(&mut self, points: &[Vec3], gravity: Angle, now: Millis) -> Option<u8> {
        let expected = self.pair.middle + core::mem::take(&mut self.velocity);
        let miss = |pair: &Pair| (pair.middle - expected).length();
        let reach = REACH + Fx::saturating_from_num(now.wrapping_sub(self.seen)) / 2;

        let (span, half) = (self.pair.span, self.pair.span * HALF);
        let rebuilt =
            |light: Vec3| [light + half, light - half].map(|middle| (light, Pair { middle, span }));
        let (light, one) =
            (points.iter().copied().flat_map(rebuilt)).min_by_key(|it| miss(&it.1))?;
        if miss(&one) > reach {
            return None;
        }
        let since_both = now.wrapping_sub(self.both_seen);
        let is_near =
            |it: &Pair| miss(it) <= miss(&one) + PAIR_BONUS && self.resembles(it, since_both);
        // After a dropout, the nearest light may be the bar's other end.
        let is_its_own = |it: &Pair| it.ends().contains(&light) && self.resembles(it, 0);
        let both = pairs(points)
            .filter(|it| is_near(it) || is_its_own(it))
            .min_by_key(miss);

        let pair = both.unwrap_or(one);
        self.velocity = pair.middle - self.pair.middle;
        (self.pair, self.seen) = (pair, now);
        let pull = match self.velocity.length() < CALM_SPEED {
            true => shortest(pair.roll() - gravity - self.bias) * PULL,
            false => Angle::ZERO,
        };
        if both.is_some() {
            (self.bias, self.both_seen) = (self.bias + pull, now);
            return Some(2);
        }
        // One light says nothing of roll, so gravity turns the bar about it.
        self.pair = Pair {
            middle: light + level(pair.middle - light, pull),
            span: level(span, pull),
        };
        Some(1)
    }

    /// Whether a pair has the bar's slope, and a length that the user could have walked to in `time`.
    fn resembles(&self, pair: &Pair, time: Millis) -> bool {
        let length = self.pair.span.length();
        let change = level(pair.span - self.pair.span, self.pair.roll());
        let eighths = 1 + time.min(2000) / 250;
        change.y.saturating_abs() <= length / 5
            && change.x.saturating_abs() <= length / 8 * eighths as i32
            && pair.span.length() >= LEAST_SPAN / 2
    }
}

fn centred(dot: &[u16; 2]) -> Vec3 {
    let [x, y] = [0, 1].map(|i| i32::from(dot[i].min(CAMERA[i])) - i32::from(CAMERA[i] / 2));
    Vec3::from_ints(x, y, 0)
}

/// The same angle, within half a turn of zero.
fn shortest(angle: Angle) -> Angle {
    Angle::from_turns(angle.turns.wrapping_sub(angle.turns.wrapping_round()))
}

/// Every two points, both ways round.
fn pairs(points: &[Vec3]) -> impl Iterator<Item = Pair> {
    let from = |&left: &Vec3| {
        let others = points.iter().filter(move |&&right| right != left);
        others.map(move |&right| Pair {
            middle: left.lerp(right, HALF),
            span: right - left,
        })
    };
    points.iter().flat_map(from)
}

/// A glossy table or floor shows a second bar straight below the real one.
fn without_reflection(mut points: Points, roll: Angle) -> Points {
    points.sort_unstable_by_key(|&it| (level(it, roll).y.saturating_neg(), it.x, it.y));
    if let [a, b, c, d] = points[..] {
        let mirrors = |[left, right]: [Vec3; 2]| {
            let (drop, width) = (level(a - left, roll), (b - a).length());
            (a - left - (b - right)).length() < width / 6 && drop.x.abs() < drop.y
        };
        if mirrors([c, d]) || mirrors([d, c]) {
            points.truncate(2);
        }
    }
    points
}

/// The most level pair that has nothing between its ends.
fn find(points: &[Vec3], roll: Angle) -> Option<Pair> {
    let lean = |pair: &Pair| {
        let span = level(pair.span, roll);
        let is_plausible = span.x > 0 && span.length() >= LEAST_SPAN;
        is_plausible.then(|| span.y.abs() / span.length())
    };
    let is_clear = |pair: &Pair| {
        let width = pair.span.length();
        points.iter().all(|&point| {
            let offset = level(point - pair.middle, pair.roll());
            offset.x.abs() > width / 5 * 2 || offset.y.abs() > width / 8
        })
    };
    let candidates = pairs(points).filter(|it| lean(it).is_some_and(|lean| lean < MOST_LEAN));
    candidates.filter(is_clear).min_by_key(lean)
}
