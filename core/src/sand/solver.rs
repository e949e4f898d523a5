//! Moves the elements: finds what each touches, and applies what those contacts do.
//!
//! Elements that are near in the list are near in the bed. So a long list is halved, each half's own
//! contacts are worked out at once with the other's, and the few between the halves come after.

use core::num::NonZero;
use core::ops::Range;

use bytemuck::Zeroable;

use super::Sandbox;
use super::body::Body;
use super::contacts::{BATCH, Batch, Push};
use super::elements::{Element, FASTEST, Motion, PARTNERS};
use super::survey::{Findings, Survey};
use super::threads::both;
use super::triple::Triple;
use super::walls::{Overlap, Walls};
use crate::lanes::Simd;

/// An element's springs with the ground and the body.
const GROUND: usize = PARTNERS;
const BODY: usize = PARTNERS + 1;
/// The list is halved so many times, while its parts keep so many elements.
const HALVINGS: u32 = 3;
const SMALLEST_PART: usize = 600;

impl Sandbox<'_> {
    /// Moves the elements on by a step. Unlike [`Self::step`] it never splits or retires one.
    pub fn move_elements(&mut self) {
        self.move_elements_with(None);
    }

    pub(super) fn move_elements_with(&mut self, mut body: Option<&mut Body>) {
        let count = (self.state.elements as usize).min(self.elements.len());
        let halvings = (count / SMALLEST_PART).max(1).ilog2().min(HALVINGS);
        for element in &mut self.elements[..count] {
            element.touched = 0;
        }
        for substep in 0..1 << self.laws.substep_bits {
            let elements = &mut self.elements[..count];
            if substep % 2 == 0 {
                self.bins.introduce(elements, halvings, self.laws.threads);
            }
            let walls = &Walls {
                laws: &self.laws,
                ground: self.ground.field(),
                tool: &self.tool,
                body: body.as_deref(),
            };
            let Outcome { force, torque, .. } = meet(walls, elements, 0, halvings);
            advance(walls, elements, halvings);
            if let Some(body) = &mut body {
                self.push_back(body, force, torque);
            }
        }
    }
}

/// What is left when some elements have met each other and the walls.
#[derive(Clone, Copy)]
struct Outcome {
    /// What they do to the body. The torque's arm is in cells.
    force: Triple,
    torque: Triple,
    /// None of them before this one has a partner after them all.
    first_unmet: usize,
}

/// The first of `elements` is number `first` in the whole list.
fn meet(walls: &Walls<'_>, elements: &mut [Element], first: usize, halvings: u32) -> Outcome {
    let (half, count) = (elements.len() / 2, elements.len());
    let Some(halvings) = halvings.checked_sub(1) else {
        return Part::meet(walls, elements, first, [0..count, 0..count]);
    };
    let (low, high) = elements.split_at_mut(half);
    let (low, high) = both(
        walls.laws.threads,
        || meet(walls, low, first, halvings),
        || meet(walls, high, first + half, halvings),
    );
    let across = Part::meet(walls, elements, first, [low.first_unmet..half, half..count]);
    Outcome {
        force: low.force + high.force,
        torque: low.torque + high.torque,
        first_unmet: across.first_unmet.min(half + high.first_unmet),
    }
}

fn advance(walls: &Walls<'_>, elements: &mut [Element], halvings: u32) {
    if let Some(halvings) = halvings.checked_sub(1) {
        let (low, high) = elements.split_at_mut(elements.len() / 2);
        let half = |elements| move || advance(walls, elements, halvings);
        both(walls.laws.threads, half(low), half(high));
    } else {
        let alive = elements.iter_mut().filter(|it| it.mass > 0);
        alive.for_each(|it| walls.integrate(it));
    }
}

/// Their places, counted from `first`.
#[inline(always)]
fn set_bits(mut bits: u32, first: usize) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lowest = NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(first + lowest as usize)
    })
}

/// Some of the list, with its contacts on their way.
struct Part<'a> {
    walls: &'a Walls<'a>,
    elements: &'a mut [Element],
    first: usize,
    simd: Simd,
    batch: Batch,
    /// Each contact's element, and which of its springs it has.
    owners: [(u16, u8); BATCH],
    outcome: Outcome,
}

impl<'a> Part<'a> {
    /// Has `owners` meet those of their partners that are among `others`, and if these are the
    /// same then the walls too.
    #[inline(never)]
    fn meet(
        walls: &'a Walls<'a>,
        elements: &'a mut [Element],
        first: usize,
        [owners, others]: [Range<usize>; 2],
    ) -> Outcome {
        let mut part = Self {
            outcome: Outcome {
                force: Triple::ZERO,
                torque: Triple::ZERO,
                first_unmet: elements.len(),
            },
            walls,
            elements,
            first,
            simd: Simd::best(),
            batch: Batch::zeroed(),
            owners: [(0, 0); BATCH],
        };
        for start in owners.clone().step_by(BATCH) {
            part.meet_partners(start..owners.end.min(start + BATCH), others.start);
        }
        part.apply();
        if owners == others {
            owners.for_each(|it| part.meet_walls(it));
            part.apply();
        }
        part.outcome
    }

    /// Only partners from `least` on are met. A spring that does not touch is let go.
    #[inline(always)]
    fn meet_partners(&mut self, block: Range<usize>, least: usize) {
        // The list's very first is nobody's partner, since its number stands for none.
        let least = least.max(1);
        // In this order, an element seldom has two contacts in a batch.
        for slot in 0..PARTNERS {
            let (owners, findings) = (&self.elements[block.clone()], &mut Findings::default());
            if owners.iter().all(|it| it.partners[slot] == 0) {
                continue;
            }
            self.simd.run(Survey {
                owners,
                slot,
                others: &self.elements[least..],
                first: self.first + least,
                findings,
            });
            if findings.has_later {
                self.outcome.first_unmet = self.outcome.first_unmet.min(block.start);
            }
            for index in set_bits(findings.apart, block.start) {
                self.elements[index].springs[slot] = [0; 3];
            }
            for index in set_bits(findings.parted, block.start) {
                self.elements[index].partners[slot] = 0;
            }
            for index in set_bits(findings.touching, block.start) {
                let own = &self.elements[index];
                let other = &self.elements[usize::from(own.partners[slot]) - self.first];
                let (offset, motions) =
                    (own.position - other.position, [&own.motion, &other.motion]);
                let at = self.batch.add(offset, 0, motions, own.springs[slot]);
                self.note(at, (index, slot));
            }
        }
    }

    #[inline(always)]
    fn meet_walls(&mut self, index: usize) {
        let (walls, Element { position, mass, .. }) = (self.walls, self.elements[index]);
        if mass == 0 {
            return;
        }
        match walls.on_ground(position) {
            Some(overlap) => self.meet_wall((index, GROUND), &overlap, Triple::ZERO),
            None => self.elements[index].springs[GROUND] = [0; 3],
        }
        let Some(body) = walls.body else { return };
        let arm = walls.arm(position);
        match walls.on_body(arm) {
            Some(overlap) => {
                let velocity = (body.velocity_at(arm) >> walls.laws.speed_bits()).within(FASTEST);
                self.meet_wall((index, BODY), &overlap, velocity);
            }
            None => self.elements[index].springs[BODY] = [0; 3],
        }
    }

    fn meet_wall(&mut self, owner: (usize, usize), overlap: &Overlap, velocity: Triple) {
        let (own, spin) = (&self.elements[owner.0], Triple::ZERO);
        let motions = [&own.motion, &Motion { velocity, spin }];
        let at = (self.batch).add(overlap.normal, overlap.depth, motions, own.springs[owner.1]);
        self.note(at, owner);
    }

    #[inline(always)]
    fn note(&mut self, at: usize, (index, slot): (usize, usize)) {
        self.owners[at] = (index as u16, slot as u8);
        if at + 1 == BATCH {
            self.apply();
        }
    }

    /// Empties the batch, which holds either pairs or contacts with walls.
    #[inline(never)]
    fn apply(&mut self) {
        let are_pairs = usize::from(self.owners[0].1) < PARTNERS;
        self.batch.solve(self.walls.laws, are_pairs, self.simd);
        for at in 0..core::mem::take(&mut self.batch.count).min(BATCH) {
            let Push {
                force,
                twist,
                brake,
                spring,
            } = self.batch.push(at);
            let (index, slot) = self.owners[at];
            let (own, slot) = (&mut self.elements[usize::from(index)], usize::from(slot));
            own.motion.velocity = own.motion.velocity + force;
            own.motion.spin = own.motion.spin + twist + brake;
            own.springs[slot] = spring;
            own.touched |= if slot == GROUND {
                Element::GROUND
            } else {
                Element::OTHER
            };
            if let Some(&partner) = own.partners.get(slot) {
                let other = &mut self.elements[usize::from(partner) - self.first];
                other.motion.velocity = other.motion.velocity - force;
                other.motion.spin = other.motion.spin + twist - brake;
                other.touched |= Element::OTHER;
            } else if slot == BODY {
                let (arm, outcome) = (self.walls.arm(own.position), &mut self.outcome);
                outcome.force = outcome.force - force;
                outcome.torque = outcome.torque - (arm >> 4).cross(force, 4);
            }
        }
    }
}
