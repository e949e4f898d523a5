//! Moves the elements: finds what each touches, and applies what those contacts do.

use bytemuck::Zeroable;

use super::Sandbox;
use super::body::Body;
use super::contacts::{BATCH, Batch, Overlap, Push};
use super::elements::{DIAMETER, Element, FASTEST, Motion, NEAR, PARTNERS};
use super::field::upright;
use super::triple::Triple;
use crate::lanes::Simd;

/// An element's springs with the ground and the body.
const GROUND: usize = PARTNERS;
const BODY: usize = PARTNERS + 1;

/// A substep's contacts on their way.
struct Queue {
    simd: Simd,
    batch: Batch,
    /// Each one's element, and which of its springs it has.
    owners: [(u16, u8); BATCH],
    /// The body's centre, and what the elements do to it. The torque's arm is in cells.
    center: Triple,
    force: Triple,
    torque: Triple,
}

impl Sandbox<'_> {
    /// Moves the elements on by a step. Unlike [`Self::step`] it never splits or retires one.
    pub fn move_elements(&mut self) {
        self.move_elements_with(None);
    }

    pub(super) fn move_elements_with(&mut self, mut body: Option<&mut Body>) {
        let count = (self.state.elements as usize).min(self.elements.len());
        self.elements[..count]
            .iter_mut()
            .for_each(|it| it.touched = 0);
        let queue = &mut Queue {
            simd: Simd::best(),
            batch: Batch::zeroed(),
            owners: [(0, 0); BATCH],
            center: Triple::ZERO,
            force: Triple::ZERO,
            torque: Triple::ZERO,
        };
        for substep in 0..1 << self.laws.substep_bits {
            if substep % 2 == 0 {
                self.bins.introduce(&mut self.elements[..count]);
            }
            queue.center = body
                .as_ref()
                .map_or(Triple::ZERO, |it| Triple::of(it.position));
            (queue.force, queue.torque) = (Triple::ZERO, Triple::ZERO);
            for first in (0..count).step_by(BATCH) {
                let block = first..count.min(first + BATCH);
                // In this order, an element seldom has two contacts in a batch.
                for slot in 0..PARTNERS {
                    block
                        .clone()
                        .for_each(|it| self.meet_partner(it, slot, queue));
                }
                block.for_each(|it| self.meet_walls(it, body.as_deref(), queue));
            }
            self.apply(queue);
            (0..count).for_each(|it| self.integrate(it));
            if let Some(body) = &mut body {
                self.push_back(body, queue.force, queue.torque);
            }
        }
    }

    #[inline(always)]
    fn meet_partner(&mut self, index: usize, slot: usize, queue: &mut Queue) {
        let own = &self.elements[index];
        let other = self.elements.get(usize::from(own.partners[slot]));
        let Some(other) = other.filter(|_| own.partners[slot] != 0) else {
            return;
        };
        let offset = (own.position - other.position).within(NEAR + DIAMETER / 8) >> 2;
        let (short, is_gone) = (
            (1 << 14) - offset.dot(offset, 14),
            own.mass.min(other.mass) == 0,
        );
        if short <= 0 || is_gone {
            let own = &mut self.elements[index];
            own.springs[slot] = [0; 3];
            if is_gone || (1 << 14) - short > (NEAR >> 9).pow(2) {
                own.partners[slot] = 0;
            }
            return;
        }
        // Series stand in for the root, and soften a deep overlap.
        let square = (short * short) >> 14;
        let overlap = Overlap {
            normal: offset.times((1 << 14) + short / 2 + square * 3 / 8, 16),
            depth: 2 * short + square / 2 + ((square * short) >> 16),
        };
        // 2ζ√(k m), where each of a pair acts with half its mass.
        let damping = (self.laws.damping * 1159) >> 12;
        let motions = [&own.motion, &other.motion];
        let at = queue
            .batch
            .add(&overlap, motions, own.springs[slot], damping);
        self.note(queue, at, (index, slot));
    }

    /// Against the ground and the body, which are too heavy to give way.
    #[inline(always)]
    fn meet_walls(&mut self, index: usize, body: Option<&Body>, queue: &mut Queue) {
        let Element { position, mass, .. } = self.elements[index];
        if mass == 0 {
            return;
        }
        match self.on_ground(position) {
            Some(overlap) => self.meet_wall((index, GROUND), &overlap, Triple::ZERO, queue),
            None => self.elements[index].springs[GROUND] = [0; 3],
        }
        let Some(body) = body else { return };
        let arm = self.arm(position, queue);
        match self.on_body(arm) {
            Some(overlap) => {
                let velocity = (body.velocity_at(arm) >> self.speed_bits()).within(FASTEST);
                self.meet_wall((index, BODY), &overlap, velocity, queue);
            }
            None => self.elements[index].springs[BODY] = [0; 3],
        }
    }

    fn meet_wall(
        &mut self,
        owner: (usize, usize),
        overlap: &Overlap,
        velocity: Triple,
        queue: &mut Queue,
    ) {
        let (own, spin) = (&self.elements[owner.0], Triple::ZERO);
        let motions = [&own.motion, &Motion { velocity, spin }];
        let damping = (self.laws.damping * 1638) >> 12;
        let at = queue
            .batch
            .add(overlap, motions, own.springs[owner.1], damping);
        self.note(queue, at, owner);
    }

    #[inline(always)]
    fn arm(&self, position: Triple, queue: &Queue) -> Triple {
        ((position << self.laws.element_bits) - queue.center) >> 8
    }

    #[inline(always)]
    fn note(&mut self, queue: &mut Queue, at: usize, (index, slot): (usize, usize)) {
        queue.owners[at] = (index as u16, slot as u8);
        if at + 1 == BATCH {
            self.apply(queue);
        }
    }

    /// Empties the queue.
    #[inline(never)]
    fn apply(&mut self, queue: &mut Queue) {
        queue.batch.solve(&self.laws, queue.simd);
        for at in 0..core::mem::take(&mut queue.batch.count).min(BATCH) {
            let Push {
                force,
                twist,
                brake,
                spring,
            } = queue.batch.push(at);
            let (index, slot) = queue.owners[at];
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
                let other = &mut self.elements[usize::from(partner)];
                other.motion.velocity = other.motion.velocity - force;
                other.motion.spin = other.motion.spin + twist - brake;
                other.touched |= Element::OTHER;
            } else if slot == BODY {
                let position = own.position;
                queue.force = queue.force - force;
                queue.torque = queue.torque - (self.arm(position, queue) >> 4).cross(force, 4);
            }
        }
    }

    #[inline(always)]
    fn on_ground(&self, position: Triple) -> Option<Overlap> {
        let (bits, field) = (self.laws.element_bits, self.ground.field());
        let Triple([x, y, z]) = position;
        let place = [x >> (8 - bits), z >> (8 - bits)];
        let above = (y - (field.between(place) << (8 - bits))).max(-DIAMETER);
        let overlap = (above < DIAMETER).then(|| {
            let rise = field.rise(place.map(|it| (it + 128) >> 8), 1 << (bits - 1));
            let [along_x, along_z] = rise.map(|it| (it >> bits).clamp(-700, 700));
            let up = upright((along_x * along_x + along_z * along_z) as u32);
            Overlap {
                normal: Triple([-along_x, 256, -along_z]).times(up, 8),
                depth: DIAMETER / 2 - ((above * up) >> 12),
            }
        });
        overlap.filter(|it| it.depth > 0)
    }

    /// Finds the nearest span among the columns under an element. `arm` is from the body's
    /// centre, in 256ths of a cell.
    #[inline(always)]
    fn on_body(&self, arm: Triple) -> Option<Overlap> {
        let (bits, half) = (self.laws.element_bits, self.tool.pose.side / 2);
        let (Triple([x, y, z]), radius) = (arm, 1 << (bits - 1));
        let middle = [x, z].map(|it| half + ((it + 128) >> 8));
        // A column reaches half a cell from its centre.
        let (filled, reach) = (self.tool.spanned(), (radius << 8) + 128);
        let mut nearest = (reach * reach, Triple::ZERO);
        if y > self.tool.pose.lowest - reach && filled.grown(radius).holds(middle) {
            for down in [-radius, 0, radius] {
                for across in [-radius, 0, radius] {
                    let column = [middle[0] + across, middle[1] + down];
                    if !filled.holds(column) {
                        continue;
                    }
                    let Some((_, span)) = self.tool.below(self.tool.index(column), y + reach)
                    else {
                        continue;
                    };
                    // Its faces are exact, so they move in by what the reach adds.
                    let (bottom, top) = (i32::from(span.bottom) + 128, i32::from(span.top) - 128);
                    let closest = Triple([
                        (column[0] - half) << 8,
                        y.min(top).max(bottom),
                        (column[1] - half) << 8,
                    ]);
                    let offset = (arm - closest).within(reach);
                    if offset.dot(offset, 0) < nearest.0 {
                        nearest = (offset.dot(offset, 0), offset);
                    }
                }
            }
        }
        (nearest.0 < reach * reach).then(|| {
            let distance = (nearest.0 as u32).isqrt() as i32;
            // One that has got inside leaves by the shortest way from the pivot.
            let away = if distance > 160 { nearest.1 } else { arm };
            Overlap {
                normal: away.times((1 << 28) / away.size().max(1), 16),
                depth: (reach - distance) << (8 - bits),
            }
        })
    }

    #[inline(always)]
    fn integrate(&mut self, index: usize) {
        let bits = self.laws.element_bits;
        let Element {
            position,
            motion,
            mass: 1..,
            ..
        } = &mut self.elements[index]
        else {
            return;
        };
        motion.velocity.0[1] = motion.velocity.0[1]
            .wrapping_sub(self.laws.gravity >> (bits + 2 * self.laws.substep_bits));
        (motion.velocity, motion.spin) =
            (motion.velocity.within(FASTEST), motion.spin.within(FASTEST));
        *position = *position + motion.velocity;
        let walls = [
            DIAMETER,
            ((self.ground.grid.side() - 1) << (16 - bits)) - DIAMETER,
        ];
        for axis in [0, 2] {
            if !(walls[0]..=walls[1]).contains(&position.0[axis]) {
                position.0[axis] = position.0[axis].clamp(walls[0], walls[1]);
                motion.velocity.0[axis] = 0;
            }
        }
    }
}
