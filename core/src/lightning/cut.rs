//! Cutting a bolt, and sparks.
//!
//! A spark's flight is a function of its seed and its age, so sparks take no memory.

use super::bolt::{Head, Node};
use super::point::{self, BITS, Point, WHOLE, advance, between, narrow, part, widen};
use super::{Bolt, Timing};
use crate::geometry::Ray;
use crate::light::UNIT_BITS;
use crate::math::{Direction, Factor, Random, wide};

/// How long the bursting takes to run a trunk's length from the cut.
pub const BURST_TICKS: u16 = 12;
/// The longest that a spark lives.
pub const SPARK_TICKS: u16 = 56;
/// A spark is drawn as its path over so many ticks.
const STREAK_TICKS: i32 = 2;

impl<M: AsRef<[u32]> + AsMut<[u32]>> Bolt<M> {
    /// Swings a blade from one line of sight to another. If it meets the bolt, that bursts into
    /// sparks from there outward, and this returns true.
    pub fn cut(&mut self, from: &Ray, to: &Ray, timing: &Timing) -> bool {
        let (head, nodes) = (self.head(), self.nodes());
        let Some(phase) = self.phase(timing).filter(|_| head.since_cut == 0) else {
            return false;
        };
        let distance = (head.ends[0] - from.origin).length();
        let swing = (to.at(distance) - from.at(distance)).normalized();
        let normal = from.direction.cross(swing).normalized();
        let level = wide::dot(normal.bits(), (from.origin - head.ends[0]).bits());
        let level = wide::descale(level, head.shift.saturating_add(Factor::FRAC_NBITS as i32));
        let (coarse, level) = (shortened(normal), level.clamp(-(1 << 17), 1 << 17));
        let height = |node: &Node| part(widen(node.place), coarse) - level;
        let is_swept = |place: Point| {
            let point = self.in_world(narrow(place));
            let sights = [from, to].map(|ray| (point - ray.origin).normalized());
            let [first, last] =
                [0, 1].map(|i| normal.dot([from, to][i].direction.cross(sights[i])));
            first >= 0 && last <= 0 && sights[0].dot(from.direction) > 0
        };
        let is_met = |node: &&Node| {
            nodes.get(usize::from(node.parent)).is_some_and(|parent| {
                let (near, far) = (height(parent), height(node));
                let crossing = || {
                    between(
                        widen(parent.place),
                        widen(node.place),
                        (near << BITS) / (near - far),
                    )
                };
                (near < 0) != (far < 0) && is_swept(crossing())
            })
        };
        let grown = nodes
            .iter()
            .filter(|it| i32::from(it.arrival) <= Self::front(phase));
        let Some(arrival) = { grown }.find(is_met).map(|it| it.arrival) else {
            return false;
        };
        let (head, _) = self.parts_mut();
        (head.since_cut, head.cut_at, head.swipe) = (1, arrival.into(), shortened(swing));
        true
    }
}

fn shortened(direction: Direction) -> Point {
    (direction.bits()).map(|it| it >> (Factor::FRAC_NBITS - UNIT_BITS))
}

/// A spark at one tick.
pub struct Spark {
    pub streak: [[i16; 3]; 2],
    /// A fraction that falls from 1 to 0.
    pub heat: i32,
}

impl Head {
    /// How many ticks ago a node burst, if it has.
    pub fn burst(&self, node: &Node) -> Option<i32> {
        let delay = (self.apart(node) * i32::from(BURST_TICKS)) >> BITS;
        Some(i32::from(self.since_cut) - 1 - delay).filter(|&ticks| ticks >= 0)
    }

    fn apart(&self, node: &Node) -> i32 {
        self.cut_at.abs_diff(node.arrival.into()).min(WHOLE as u32) as i32
    }

    /// What a node has become, so many ticks after it burst. The blade flings those near it.
    pub fn debris(&self, node: &Node, index: usize, ticks: i32) -> Option<Spark> {
        let near = (WHOLE - 3 * self.apart(node)).max(0);
        let push = advance([0; 3], self.swipe, (near * near) >> (BITS - 1));
        self.spark(node.place, index as u32, push, WHOLE / 3 + near, ticks)
    }

    /// One of those that the return stroke throws up from where it landed.
    pub fn splash(&self, place: [i16; 3], index: u8, ticks: i32) -> Option<Spark> {
        self.spark(
            place,
            !u32::from(index),
            [0, WHOLE, 0],
            WHOLE,
            ticks * 3 / 2,
        )
    }

    /// `push` and `scatter` are fractions of an eighth of the bolt's length.
    fn spark(
        &self,
        place: [i16; 3],
        index: u32,
        push: Point,
        scatter: i32,
        ticks: i32,
    ) -> Option<Spark> {
        let mut random = Random::new(self.seed ^ index);
        let life = i32::from(SPARK_TICKS / 2 + random.below(SPARK_TICKS / 2));
        if !(0..life).contains(&ticks) {
            return None;
        }
        let (per_tick, size) = (WHOLE / life, self.length.clamp(0, 1 << 16) / 8);
        let direction = [0; 3].map(|_| random.word() as i32 >> (31 - UNIT_BITS));
        let speed = (scatter * i32::from(random.below(256))) >> 8;
        let push = point::between(
            [0; 3],
            push,
            WHOLE / 2 + i32::from(random.below(WHOLE as u16 / 2)),
        );
        let flight = advance(push, point::unit(direction), speed);
        let at = |ticks: i32| {
            // The air slows it to a stop, while it falls ever faster.
            let age = ticks.max(0) * per_tick;
            let (flown, fallen) = ((age * (2 * WHOLE - age)) >> BITS, (age * age) >> BITS);
            let [x, y, z] = advance(
                widen(place),
                flight,
                (size * flown) >> (2 * BITS - UNIT_BITS),
            );
            narrow([x, y - ((size * fallen) >> BITS), z])
        };
        Some(Spark {
            streak: [at(ticks - STREAK_TICKS), at(ticks)],
            heat: WHOLE - ticks * per_tick,
        })
    }
}
