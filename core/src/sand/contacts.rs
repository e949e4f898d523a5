//! The force at a contact: a spring and a damper along its normal, and friction across it.
//!
//! Contacts are worked out in batches, each from the motions that the batches before it left. One
//! at a time, each would wait for the last; all at once, heavy damping would overshoot.

use super::elements::{FASTEST, Motion, NEAR};
use super::physics::Laws;
use super::triple::{Triple, Triples};
use crate::lanes::{Kernel, Lanes, Simd, three};

/// How many make a batch, at any width of lanes.
pub(super) const BATCH: usize = 16;
/// 0.04, in 4096ths.
const STIFFNESS: i32 = 164;
/// 2/7, which gives sliding the same period as bouncing. In 4096ths.
const TANGENTIAL: i32 = 1170;
/// A spring keeps so many more bits than a force.
const SPRING_BITS: u32 = 4;

/// The force that a contact has stored by sticking.
pub(super) type Spring = [i16; 3];

/// What a contact does to the element. The other side gets the opposite force and brake.
pub(super) struct Push {
    pub force: Triple,
    /// What rubbing adds to the spin, and what the resistance to rolling does.
    pub twist: Triple,
    pub brake: Triple,
    pub spring: Spring,
}

type Row = [u32; BATCH];

/// Each vector is replaced by a result.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(super) struct Batch {
    pub count: usize,
    /// A wall's [`Overlap`](super::walls::Overlap), or the way to the element from the other one.
    normal: [Row; 3],
    depth: Row,
    /// The element's velocity less the other's, and then the force.
    velocity: [Row; 3],
    /// The sum of their spins, and then the twist.
    spins: [Row; 3],
    /// The other's spin less the element's, and then the brake.
    lag: [Row; 3],
    spring: [Row; 3],
}

impl Batch {
    /// Adds a contact of an element with what moves as `other` does, and gives its number.
    #[inline(always)]
    pub fn add(
        &mut self,
        normal: Triple,
        depth: i32,
        [own, other]: [&Motion; 2],
        spring: Spring,
    ) -> usize {
        let at = self.count % BATCH;
        let put = |rows: &mut [Row; 3], Triple(it): Triple| {
            (rows[0][at], rows[1][at], rows[2][at]) = (it[0] as u32, it[1] as u32, it[2] as u32);
        };
        put(&mut self.normal, normal);
        put(&mut self.velocity, own.velocity - other.velocity);
        put(&mut self.spins, own.spin + other.spin);
        put(&mut self.lag, other.spin - own.spin);
        put(&mut self.spring, Triple(three!(|i| spring[i].into())));
        self.depth[at] = depth as u32;
        self.count = at + 1;
        at
    }

    #[inline(never)]
    pub fn solve(&mut self, laws: &Laws, are_pairs: bool, simd: Simd) {
        simd.run(Solver {
            batch: self,
            laws,
            are_pairs,
        });
    }

    /// Once it is solved.
    #[inline(always)]
    pub fn push(&self, at: usize) -> Push {
        let get = |rows: &[Row; 3]| Triple(three!(|i| rows[i][at % BATCH] as i32));
        Push {
            force: get(&self.velocity),
            twist: get(&self.spins),
            brake: get(&self.lag),
            spring: three!(|i| self.spring[i][at % BATCH] as i16),
        }
    }
}

struct Solver<'a> {
    batch: &'a mut Batch,
    laws: &'a Laws,
    are_pairs: bool,
}

impl Kernel for Solver<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Self {
            batch,
            laws,
            are_pairs,
        } = self;
        // 2ζ√(k m), where each of a pair acts with half its mass.
        let damping = zero + ((laws.damping * if are_pairs { 1159 } else { 1638 }) >> 12);
        for run in 0..batch.count.min(BATCH).div_ceil(L::COUNT) {
            let at = run * L::COUNT;
            let (normal, depth) = match load(zero, &batch.normal, at) {
                offset if are_pairs => overlap(offset),
                normal => (normal, zero.load_u32(&batch.depth[at..])),
            };
            let slip =
                load(zero, &batch.velocity, at) - load(zero, &batch.spins, at).cross(normal, 12);
            let parting = slip.dot(normal, 12);
            let pressure = depth * STIFFNESS - parting * damping;
            let pressure = ((pressure + (1 << 11)) >> 12).clamp(0, FASTEST);
            let sliding = (slip - normal.times(parting, 12)).times(zero + TANGENTIAL, 12);
            let stored = load(zero, &batch.spring, at);
            let stored = stored - normal.times(stored.dot(normal, 12), 12)
                + sliding.times(zero + STIFFNESS, 12 - SPRING_BITS);
            let drag = stored.times(zero + 1, SPRING_BITS) + sliding.times(damping, 12);
            let (drag, slips) = drag.shortened((pressure * laws.friction) >> 12);
            let stored = drag.times(zero + (1 << SPRING_BITS), 0).or(slips, stored);
            store(stored.within(i16::MAX.into()), &mut batch.spring, at);
            store(normal.times(pressure, 12) - drag, &mut batch.velocity, at);
            // A sphere's moment of inertia is 2/5 of m r².
            store(
                normal.cross(drag, 12).times(zero + 5, 1),
                &mut batch.spins,
                at,
            );
            let brake = load(zero, &batch.lag, at).times(zero + 1, 3);
            let (brake, _) = brake.shortened((pressure * (laws.rolling * 5)) >> 13);
            store(brake, &mut batch.lag, at);
        }
    }
}

/// The normal and the depth of two elements that touch, from the way between their centres.
#[inline(always)]
fn overlap<L: Lanes>(offset: Triples<L>) -> (Triples<L>, L) {
    let one = offset.0[0].splat(1);
    let offset = offset.within(NEAR).times(one, 2);
    let short = (one << 14) - offset.dot(offset, 14);
    // Series stand in for the root, and soften a deep overlap.
    let square = (short * short) >> 14;
    (
        offset.times((short >> 1) + ((square * 3) >> 3) + (1 << 14), 16),
        short * 2 + (square >> 1) + ((square * short) >> 16),
    )
}

#[inline(always)]
fn load<L: Lanes>(zero: L, rows: &[Row; 3], at: usize) -> Triples<L> {
    Triples(three!(|i| zero.load_u32(&rows[i][at..])))
}

#[inline(always)]
fn store<L: Lanes>(Triples(vector): Triples<L>, rows: &mut [Row; 3], at: usize) {
    let _: [(); 3] = three!(|i| vector[i].store_u32(&mut rows[i][at..]));
}
