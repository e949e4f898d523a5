//! Discrete elements: equal spheres that push, rub and roll on each other, the ground and a body.
//!
//! Lengths are in 65,536ths of a diameter, time is in substeps and mass in elements. A contact's
//! stiffness is then 0.04 at every scale, and a force is the velocity that it adds.

use bytemuck::{Pod, Zeroable};

use super::Sandbox;
use super::body::Body;
use super::field::upright;
use super::physics::Laws;
use super::triple::Triple;
use crate::lanes::three;
use crate::math::Vec3;

pub(super) const DIAMETER: i32 = 1 << 16;
pub(super) const NOBODY: u16 = u16::MAX;
/// 0.04, in 4096ths.
const STIFFNESS: i32 = 164;
/// 2/7, which gives sliding the same period as bouncing. In 4096ths.
const TANGENTIAL: i32 = 1170;
/// A spring keeps so many more bits than a force.
const SPRING_BITS: u32 = 4;
/// Any faster, and elements would pass through each other.
const FASTEST: i32 = DIAMETER / 2;
/// Elements within 1.25 diameters may touch before partners are next sought.
const NEAR: i32 = DIAMETER / 4 * 5;

/// The force that a contact has stored by sticking.
type Spring = [i16; 3];

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Partner {
    other: u16,
    spring: Spring,
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Motion {
    pub velocity: Triple,
    /// The angular velocity times the radius.
    pub spin: Triple,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Element {
    pub position: Triple,
    pub motion: Motion,
    /// The sand that it stands for; 0 once it is gone.
    pub mass: u32,
    /// The next in its bucket of the grid.
    pub next: u16,
    /// What it has touched in this step, as [`Self::GROUND`] and [`Self::OTHER`].
    pub touched: u8,
    partner_count: u8,
    /// Later elements.
    partners: [Partner; 8],
    /// With the ground and with the body.
    springs: [Spring; 2],
}

impl Element {
    pub const GROUND: u8 = 1;
    pub const OTHER: u8 = 2;
}

/// A discrete element, as [`Sandbox::elements`] shows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clod {
    /// Its centre, in cells.
    pub position: Vec3,
    /// In cells a step.
    pub velocity: Vec3,
    /// Its angular velocity times its radius, in cells a step.
    pub spin: Vec3,
    /// The sand that it stands for.
    pub mass: u32,
}

/// Two things that overlap.
struct Overlap {
    /// Toward the element, 4096 long.
    normal: Triple,
    depth: i32,
}

impl Overlap {
    /// Of two spheres a diameter across. Series stand in for the root, and soften a deep overlap.
    #[inline(always)]
    fn of(offset: Triple) -> Option<Self> {
        let offset = offset.within(DIAMETER) >> 2;
        let short = (1 << 14) - offset.dot(offset, 14);
        let square = (short * short) >> 14;
        (short > 0).then(|| Self {
            normal: offset.times((1 << 14) + short / 2 + square * 3 / 8, 16),
            depth: 2 * short + square / 2 + ((square * short) >> 16),
        })
    }

    /// Pushes an element away from what moves as `other` does. Returns the force on it, and what
    /// rubbing and the resistance to rolling have each added to its spin.
    fn push(
        &self,
        own: &mut Motion,
        other: &Motion,
        spring: &mut Spring,
        damping: i32,
        laws: &Laws,
    ) -> [Triple; 3] {
        let normal = self.normal;
        let slip = own.velocity - other.velocity - (own.spin + other.spin).cross(normal, 12);
        let parting = slip.dot(normal, 12);
        let pressure = (self.depth * STIFFNESS).wrapping_sub(parting.wrapping_mul(damping));
        let pressure = (pressure.wrapping_add(1 << 11) >> 12).clamp(0, FASTEST);
        let sliding = (slip - normal.times(parting, 12)).times(TANGENTIAL, 12);
        let stored = Triple(three!(|i| spring[i].into()));
        let mut stored = stored - normal.times(stored.dot(normal, 12), 12)
            + sliding.times(STIFFNESS, 12 - SPRING_BITS);
        let mut drag = (stored >> SPRING_BITS) + sliding.times(damping, 12);
        if let Some(most) = drag.shortened((pressure * laws.friction) >> 12) {
            (drag, stored) = (most, most << SPRING_BITS);
        }
        let stored = stored.within(i16::MAX.into());
        *spring = three!(|i| stored.0[i] as i16);
        // A sphere's moment of inertia is 2/5 of m r².
        let twist = normal.cross(drag, 12).times(5, 1);
        let brake = (other.spin - own.spin) >> 3;
        let brake = brake
            .shortened((pressure * laws.rolling * 5) >> 13)
            .unwrap_or(brake);
        let force = normal.times(pressure, 12) - drag;
        own.velocity = own.velocity + force;
        own.spin = own.spin + twist + brake;
        [force, twist, brake]
    }
}

impl Sandbox<'_> {
    /// The elements that are alive.
    pub fn elements(&self) -> impl Iterator<Item = Clod> {
        let (bits, speed_bits) = (self.laws.element_bits, self.speed_bits());
        let all = self.elements.iter().take(self.state.elements as usize);
        all.filter(|it| it.mass > 0).map(move |it| Clod {
            position: (it.position << bits).to_vec3(),
            velocity: (it.motion.velocity << speed_bits).to_vec3(),
            spin: (it.motion.spin << speed_bits).to_vec3(),
            mass: it.mass,
        })
    }

    /// Adds an element, and with it up to 2²⁰ of mass, if there is room. Says whether there was.
    pub fn add_element(&mut self, clod: &Clod) -> bool {
        let speed = |it: Vec3| (Triple::of(it) >> self.speed_bits()).within(FASTEST);
        let element = Element {
            position: Triple::of(clod.position).within(1 << 27) >> self.laws.element_bits,
            motion: Motion {
                velocity: speed(clod.velocity),
                spin: speed(clod.spin),
            },
            mass: clod.mass.min(1 << 20),
            ..Element::zeroed()
        };
        let Some(slot) = self.elements.get_mut(self.state.elements as usize) else {
            return false;
        };
        *slot = element;
        self.state.elements += 1;
        true
    }

    /// From diameters a substep to cells a step.
    pub(super) const fn speed_bits(&self) -> u32 {
        self.laws.element_bits + self.laws.substep_bits
    }

    /// Moves the elements on by a step. Unlike [`Self::step`] it never splits or retires one.
    pub fn move_elements(&mut self) {
        self.move_elements_with(None);
    }

    pub(super) fn move_elements_with(&mut self, mut body: Option<&mut Body>) {
        let count = (self.state.elements as usize).min(self.elements.len());
        self.elements[..count]
            .iter_mut()
            .for_each(|it| it.touched = 0);
        for substep in 0..1 << self.laws.substep_bits {
            if substep % 2 == 0 {
                self.find_partners(count);
            }
            let mut reaction = Reaction::default();
            for index in 0..count {
                if self.elements[index].mass > 0 {
                    self.meet_partners(index);
                    self.meet_ground(index);
                    if let Some(body) = &body {
                        self.meet_body(index, body, &mut reaction);
                    }
                    // Every contact that it has is behind it now.
                    self.integrate(index);
                }
            }
            if let Some(body) = &mut body {
                self.push_back(body, reaction.force, reaction.torque);
            }
        }
    }

    /// The bucket that holds a column of the grid, which wraps.
    pub(super) fn bucket(&self, Triple([x, _, z]): Triple, [across, down]: [i32; 2]) -> usize {
        let bits = self.buckets.len().ilog2() / 2;
        let column = |it: i32, by: i32| ((((it >> 10) * 51) >> 12) + by) & ((1 << bits) - 1);
        (column(z, down) << bits | column(x, across)) as usize
    }

    fn find_partners(&mut self, count: usize) {
        self.buckets.fill(NOBODY);
        // From the last, so that the grid holds just the later ones.
        for index in (0..count).rev() {
            let Element {
                position,
                mass,
                partners,
                partner_count,
                ..
            } = self.elements[index];
            if mass == 0 {
                continue;
            }
            let (old, mut count) = (
                &partners[..usize::from(partner_count).min(partners.len())],
                0,
            );
            for column in 0..9 {
                let down = (column * 11) >> 5;
                let mut other =
                    self.buckets[self.bucket(position, [column - 3 * down - 1, down - 1])];
                while let Some(found) = self.elements.get(usize::from(other)) {
                    let (offset, next) = (found.position - position, found.next);
                    if offset.0[1].abs() < NEAR && count < partners.len() {
                        let offset = offset.within(NEAR) >> 4;
                        if offset.dot(offset, 0) < (NEAR >> 4).pow(2) {
                            let known = old.iter().find(|it| it.other == other);
                            let spring = known.map_or([0; 3], |it| it.spring);
                            self.elements[index].partners[count] = Partner { other, spring };
                            count += 1;
                        }
                    }
                    other = next;
                }
            }
            let bucket = self.bucket(position, [0; 2]);
            let element = &mut self.elements[index];
            element.partner_count = count as u8;
            element.next = core::mem::replace(&mut self.buckets[bucket], index as u16);
        }
    }

    fn meet_partners(&mut self, index: usize) {
        let (own, later) = self.elements.split_at_mut(index + 1);
        let own = &mut own[index];
        // 2ζ√(k m), where each of a pair acts with half its mass.
        let damping = (self.laws.damping * 1159) >> 12;
        for partner in own.partners.iter_mut().take(own.partner_count.into()) {
            let Some(other) = later.get_mut(usize::from(partner.other).wrapping_sub(index + 1))
            else {
                continue;
            };
            let Some(overlap) = Overlap::of(own.position - other.position) else {
                partner.spring = [0; 3];
                continue;
            };
            let [force, twist, brake] = overlap.push(
                &mut own.motion,
                &other.motion,
                &mut partner.spring,
                damping,
                &self.laws,
            );
            other.motion.velocity = other.motion.velocity - force;
            other.motion.spin = other.motion.spin + twist - brake;
            own.touched |= Element::OTHER;
            other.touched |= Element::OTHER;
        }
    }

    /// Against the ground or the body, which are too heavy to give way.
    fn meet_wall(
        &mut self,
        index: usize,
        wall: usize,
        overlap: Option<Overlap>,
        velocity: Triple,
    ) -> Triple {
        let element = &mut self.elements[index];
        let Some(overlap) = overlap else {
            element.springs[wall] = [0; 3];
            return Triple::ZERO;
        };
        element.touched |= [Element::GROUND, Element::OTHER][wall];
        let (wall_motion, damping) = (
            Motion {
                velocity,
                spin: Triple::ZERO,
            },
            (self.laws.damping * 1638) >> 12,
        );
        overlap.push(
            &mut element.motion,
            &wall_motion,
            &mut element.springs[wall],
            damping,
            &self.laws,
        )[0]
    }

    fn meet_ground(&mut self, index: usize) {
        let (bits, field) = (self.laws.element_bits, self.ground.field());
        let Triple([x, y, z]) = self.elements[index].position;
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
        self.meet_wall(index, 0, overlap.filter(|it| it.depth > 0), Triple::ZERO);
    }

    /// Finds the nearest span among the columns under the element.
    fn meet_body(&mut self, index: usize, body: &Body, reaction: &mut Reaction) {
        let (bits, half) = (self.laws.element_bits, self.tool.pose.side / 2);
        let arm = ((self.elements[index].position << bits) - Triple::of(body.position)) >> 8;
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
        let overlap = (nearest.0 < reach * reach).then(|| {
            let distance = (nearest.0 as u32).isqrt() as i32;
            // One that has got inside leaves by the shortest way from the pivot.
            let away = if distance > 160 { nearest.1 } else { arm };
            Overlap {
                normal: away.times((1 << 28) / away.size().max(1), 16),
                depth: (reach - distance) << (8 - bits),
            }
        });
        let velocity = match overlap {
            Some(_) => (body.velocity_at(arm) >> self.speed_bits()).within(FASTEST),
            None => Triple::ZERO,
        };
        let force = self.meet_wall(index, 1, overlap, velocity);
        if force != Triple::ZERO {
            reaction.force = reaction.force - force;
            reaction.torque = reaction.torque - (arm >> 4).cross(force, 4);
        }
    }

    fn integrate(&mut self, index: usize) {
        let bits = self.laws.element_bits;
        let Element {
            position, motion, ..
        } = &mut self.elements[index];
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

/// What the elements do to the body in a substep. The torque's arm is in cells.
#[derive(Default)]
struct Reaction {
    force: Triple,
    torque: Triple,
}
