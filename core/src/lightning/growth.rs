//! From the leader's coarse paths to a bolt's nodes: resampling, Perlin jitter and rounded joints.

use super::bolt::{Head, Node};
use super::leader::{Leader, Path};
use super::point::{self, BITS, Point, WHOLE, advance, between, fraction, minus, narrow, widen};
use super::{Field, Shape};
use crate::math::Random;

/// Branches have branches, and those have none.
const MAX_DEPTH: u8 = 2;
/// A branch starts with about this much of its parent's weight, out of 256.
const INHERITED: i32 = 112;

/// A trunk or a branch that is yet to grow.
#[derive(Clone, Copy, Default)]
struct Channel {
    parent: u16,
    heading: [i16; 3],
    depth: u8,
}

struct Growth<'a> {
    leader: Leader<'a>,
    shape: &'a Shape,
    nodes: &'a mut [Node],
    count: usize,
    /// Of the trunk's coarse path.
    length: i32,
    waiting: heapless::Vec<Channel, { Shape::MAX_BRANCHES }>,
}

/// Fills `nodes` with the trunk and then the branches that fit.
pub fn grow(field: &Field<'_>, shape: &Shape, seed: u32, nodes: &mut [Node]) -> Head {
    let ([start, target], mut path) = (field.ends(), Path::new());
    let (true, [root, _, ..]) = (start != target, &mut *nodes) else {
        return Head::default();
    };
    *root = Node {
        weight: WHOLE as u16,
        ..Node::default()
    };
    let mut leader = Leader::new(field, shape, seed);
    let end = leader.trunk(&mut path);
    let mut growth = Growth {
        leader,
        shape,
        nodes,
        count: 1,
        length: path.last().map_or(1, |it| it.arc),
        waiting: heapless::Vec::new(),
    };
    growth.refine(&path, Channel::default());
    let (trunk, mut next) = (growth.count, 0);
    while let Some(&channel) = growth.waiting.get(next) {
        let from = widen(growth.nodes[usize::from(channel.parent)].place);
        let steps = shape.steps_of_branch().div_ceil(channel.depth.into());
        (growth.leader).branch(&mut path, from, widen(channel.heading), steps);
        growth.refine(&path, channel);
        next += 1;
    }
    Head {
        ends: [start, end],
        shift: growth.leader.shift,
        length: growth.length,
        trunk: trunk as u32,
        count: growth.count as u32,
        is_earthed: field.is_earthed().into(),
        has_landed: (end != target || field.conducts(field.grid().cell_at(end))).into(),
        seed,
        ..Head::default()
    }
}

impl Growth<'_> {
    /// Adds a channel's nodes, evenly spaced along its path, and notes its branches.
    fn refine(&mut self, path: &Path, channel: Channel) {
        let [first, .., last] = path[..] else { return };
        let (shape, is_trunk) = (self.shape, channel.depth == 0);
        let wanted = (shape.trunk_segments() * last.arc as usize).div_ceil(self.length as usize);
        let most = if is_trunk {
            wanted
        } else {
            shape.branch_segments()
        };
        let count = wanted.min(most).min(self.nodes.len() - self.count) as i32;
        if count == 0 {
            return;
        }
        let parent = self.nodes[usize::from(channel.parent)];
        let across = point::across(point::unit(minus(widen(last.place), widen(first.place))));
        let seeds = [self.leader.random.word(), self.leader.random.word()];
        let amplitude = (self.leader.height * fraction(shape.jitter, 2)) >> BITS;
        let inherited =
            INHERITED * 3 / 4 + i32::from(self.leader.random.below(INHERITED as u16 / 2));
        // Its length over the trunk's.
        let share = ((last.arc << 8) / self.length).min(4 << 8) << (BITS - 8);

        let (base, mut leg) = (self.count, 0);
        for index in 1..=count {
            let (arc, done) = (
                last.arc / count * index + last.arc % count * index / count,
                (index << BITS) / count,
            );
            while path[leg + 1].arc < arc {
                leg += 1;
            }
            let (from, to) = (path[leg], path[leg + 1]);
            let within = ((arc - from.arc) << BITS) / (to.arc - from.arc);
            let mut place = between(widen(from.place), widen(to.place), within);
            // A trunk is pinned at both ends, and a branch at its root.
            let freedom = if is_trunk {
                (done * (WHOLE - done)) >> (BITS - 2)
            } else {
                (4 * done).min(WHOLE)
            };
            let (along, reach) = ((share * done) >> BITS, (amplitude * freedom) >> BITS);
            for (axis, seed) in across.into_iter().zip(seeds) {
                place = advance(place, axis, (reach * noise(shape, along, seed)) >> BITS);
            }
            let fading = (inherited * (WHOLE - done * 7 / 8)) >> 8;
            self.nodes[self.count] = Node {
                place: narrow(place),
                parent: if index == 1 {
                    channel.parent
                } else {
                    self.count as u16 - 1
                },
                arrival: parent.arrival.saturating_add(along as u16),
                weight: if is_trunk {
                    parent.weight
                } else {
                    ((i32::from(parent.weight) * fading) >> BITS) as u16
                },
            };
            self.count += 1;
        }
        soften(
            widen(parent.place),
            &mut self.nodes[base..self.count],
            shape,
        );

        let forks = path
            .iter()
            .filter(|it| it.fork != [0; 3] && channel.depth < MAX_DEPTH);
        let room = usize::from(shape.branches).min(Shape::MAX_BRANCHES) - self.waiting.len();
        // Those that there is room for are spread along it.
        let all = forks.clone().count();
        let kept = forks
            .enumerate()
            .filter(|(index, _)| index * room % all < room);
        self.waiting.extend(kept.map(|(_, joint)| Channel {
            parent: (base + (joint.arc / (last.arc / count + 1)) as usize) as u16,
            heading: joint.fork,
            depth: channel.depth + 1,
        }));
    }
}

/// Draws each joint toward its neighbours, which shortens the segments and opens their angle.
fn soften(root: Point, nodes: &mut [Node], shape: &Shape) {
    let pull = fraction(shape.softness, 1) / 2;
    let passes = if pull == 0 {
        0
    } else {
        shape.trunk_segments().div_ceil(8)
    };
    for _ in 0..passes {
        let mut before = root;
        for index in 1..nodes.len() {
            let (own, after) = (widen(nodes[index - 1].place), widen(nodes[index].place));
            nodes[index - 1].place = narrow(between(own, between(before, after, WHOLE / 2), pull));
            before = own;
        }
    }
}

/// The octaves' sum at a fraction of the trunk's length.
fn noise(shape: &Shape, along: i32, seed: u32) -> i32 {
    let place = (along as u32 * fraction(shape.frequency, 32) as u32) >> BITS;
    let (mut sum, mut amplitude, roughness) = (0, WHOLE, fraction(shape.roughness, 1));
    for octave in 0..shape.octaves.min(8) {
        let offset = seed.rotate_left(4 * u32::from(octave));
        sum += (perlin((place << octave).wrapping_add(offset)) * amplitude) >> BITS;
        amplitude = (amplitude * roughness) >> BITS;
    }
    sum
}

/// Gradient noise along a line, from -1 to 1.
fn perlin(place: u32) -> i32 {
    let (cell, t) = (place >> BITS, place as i32 & (WHOLE - 1));
    let gradient = |cell| Random::hash(cell) as i32 >> (31 - BITS);
    let [left, right] =
        [gradient(cell) * t, gradient(cell + 1) * (t - WHOLE)].map(|it| it >> (BITS - 1));
    let fade = (((t * t) >> BITS) * (3 * WHOLE - 2 * t)) >> BITS;
    left + (((right - left) * fade) >> BITS)
}
