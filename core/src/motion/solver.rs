//! Joints, springs and absolute links, with animation as a force.
//!
//! Springs alone look like rubber or diverge, so a link may be absolute: it is restored by moving
//! its joints. There is no cloth solver. A sheet is chains with springs between them.

use bytemuck::{Pod, Zeroable};

use super::quick::{along, part, product, times, toward, transform};
use super::{Capsule, reach, split};
use crate::math::{self, Affine, Angle, Factor, Fx, Vec3};

/// A step, in seconds, and its square.
const STEP: Factor = Factor::lit("0.01666667");
const STEP_SQUARED: Factor = Factor::lit("0.00027778");
/// What draws a joint back to its motion: a spring of 100 per second squared, critically damped.
const RECALL: [Factor; 2] = [Factor::lit("0.02777778"), Factor::lit("0.33333333")];
/// How often links and capsules are satisfied in turn.
const ROUNDS: usize = 4;
/// So few joints settle in half as many rounds.
const FEW_JOINTS: usize = 16;
/// How much of a pull in the last pass goes back up the chain. All of it would ring.
const REACTION: Factor = Factor::lit("0.8");
/// Joints that all move less than this share of a step's fall are at rest.
const STILL: i32 = 48;

/// A point of hair, cloth or a body. All have the same mass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Joint {
    /// From 0 for pure physics to 1 for pure motion, which a push still disturbs.
    pub influence: Fx,
    position: Vec3,
    /// Its velocity, as the place that it would have come from.
    previous: Vec3,
    /// Both of those as the last step found them.
    start: [Vec3; 2],
    /// Where its motion was in the last step, and in the one before.
    motion: [Vec3; 2],
    is_pinned: u32,
}

impl Joint {
    /// A joint at rest that only physics moves, until it is given an [`Self::influence`].
    pub const fn free(position: Vec3) -> Self {
        Self {
            influence: Fx::ZERO,
            position,
            previous: position,
            start: [position; 2],
            motion: [position; 2],
            is_pinned: 0,
        }
    }

    /// A joint that is always just where its motion is.
    pub const fn pinned(position: Vec3) -> Self {
        Self {
            is_pinned: 1,
            ..Self::free(position)
        }
    }

    /// Where it is.
    pub const fn position(&self) -> Vec3 {
        self.position
    }

    /// A blow at `point`. It adds `velocity`, in units a second, times `1 - distance / radius`.
    pub fn push(&mut self, point: Vec3, radius: Fx, velocity: Vec3) {
        let distance = split(self.position - point).1;
        if distance < radius && radius > 0 {
            let share = Fx::ONE.saturating_sub(distance.saturating_div(radius));
            self.previous = self.previous - velocity * STEP * share;
        }
    }

    /// Restates it in another space. Simulating in a character's own space keeps precision far from
    /// the origin; this then lets it feel that space move.
    pub fn carry(&mut self, change: &Affine) {
        let [a, b] = &mut self.motion;
        let only_moves = change.rows == Affine::IDENTITY.rows;
        for point in [&mut self.position, &mut self.previous, a, b] {
            *point = match only_moves {
                true => *point + change.translation,
                false => transform(change, point),
            };
        }
    }

    fn freedom(&self) -> Fx {
        Fx::ONE - self.influence.clamp(Fx::ZERO, Fx::ONE)
    }

    fn advance(&mut self, next: Vec3, fall: Vec3, air: Vec3, drag: Factor) {
        let ([now, before], velocity) = (self.motion, self.position - self.previous);
        (self.motion, self.previous) = ([next, now], self.position);
        if self.is_pinned != 0 {
            self.position = next;
            return;
        }
        let stride = now - before;
        let recall = times(now - self.position, RECALL[0]) + times(stride - velocity, RECALL[1]);
        let acted = next - now - stride + recall;
        let natural = fall + times(air - velocity, drag);
        self.position = self.position + velocity + acted + part(natural - acted, self.freedom());
    }

    fn collide(&mut self, capsule: &Capsule, friction: Fx) {
        let Some(contact) = capsule.contact(self.position) else {
            return;
        };
        // Pure motion goes where it likes.
        let depth = product(
            contact.depth.to_bits(),
            (self.freedom() * 8).min(Fx::ONE).to_bits() << 8,
        );
        let depth = Fx::from_bits(depth);
        let moved = self.position - self.start[0] - contact.travel;
        let slide = moved - toward(contact.normal, along(moved, contact.normal));
        let ((direction, length), grip) = (split(slide), math::mul(friction, depth));
        let held = if length <= grip {
            slide
        } else {
            toward(direction, grip)
        };
        self.position = self.position + toward(contact.normal, depth) - held;
    }
}

/// What holds two joints together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Link {
    /// The joint nearer the root, and the other.
    pub ends: [u16; 2],
    /// At rest.
    pub length: Fx,
    /// A spring's force over stretch and mass, per second squared, up to about 1,500.
    /// [`Self::ABSOLUTE`] makes a link that cannot stretch.
    pub stiffness: Fx,
}

impl Link {
    /// The stiffness of an absolute link.
    pub const ABSOLUTE: Fx = Fx::MAX;

    /// Whether it cannot stretch.
    pub fn is_absolute(&self) -> bool {
        self.stiffness == Self::ABSOLUTE
    }

    /// Its joints, and how far the second is beyond its place.
    fn stretch<'j>(&self, joints: &'j mut [Joint]) -> Option<([&'j mut Joint; 2], Vec3)> {
        let [a, b] = joints.get_disjoint_mut(self.ends.map(usize::from)).ok()?;
        let (direction, length) = split(b.position - a.position);
        Some((
            [a, b],
            toward(direction, length.saturating_sub(self.length)),
        ))
    }

    fn pull(&self, joints: &mut [Joint]) {
        if let Some(([a, b], excess)) = self.stretch(joints) {
            let force = times(
                excess,
                Factor::from_bits(product(
                    self.stiffness.to_bits(),
                    STEP_SQUARED.to_bits() << 8,
                )),
            );
            a.previous = a.previous - part(force, a.freedom());
            b.previous = b.previous + part(force, b.freedom());
        }
    }

    fn restore(&self, joints: &mut [Joint], is_shared: bool) {
        if let Some(([a, b], excess)) = self.stretch(joints) {
            let first = match (a.is_pinned, b.is_pinned) {
                (0, 0) if is_shared => Vec3::from_bits(excess.bits().map(|c| c / 2)),
                (0, 0) => {
                    // The first stays put, but must feel the pull, or tips would weigh nothing.
                    a.previous = a.previous - times(excess, REACTION);
                    Vec3::ZERO
                }
                (_, 0) => Vec3::ZERO,
                (0, _) => excess,
                _ => return,
            };
            a.position = a.position + first;
            b.position = b.position + first - excess;
        }
    }
}

/// What acts on the joints in a step. The default is still air on Earth, in metres.
#[derive(Clone, Copy, Debug)]
pub struct Conditions {
    /// In units a second squared.
    pub gravity: Vec3,
    /// In units a second. Each joint feels it swell and veer in its own time.
    pub wind: Vec3,
    /// How far round those swells are. About a turn a second looks right.
    pub flutter: Angle,
    /// How fast a joint takes on the air's speed, per second, up to 60.
    pub drag: Fx,
    /// Coulomb's coefficient against capsules.
    pub friction: Fx,
    /// Motion that goes farther in a step is a cut: the joints are put there, at rest.
    pub leap: Fx,
}

impl Default for Conditions {
    fn default() -> Self {
        Self {
            gravity: const { Vec3::lit("0", "-9.8", "0") },
            wind: Vec3::ZERO,
            flutter: Angle::ZERO,
            drag: const { Fx::lit("1.2") },
            friction: Fx::ONE / 2,
            leap: Fx::ONE,
        }
    }
}

/// Joints and what constrains them. It needs no other memory.
///
/// ```
/// use halation_core::math::{Fx, Vec3};
/// use halation_core::motion::{Conditions, Joint, Link, Solver};
///
/// let held_out = [Vec3::ZERO, Vec3::X];
/// let mut joints = [Joint::pinned(held_out[0]), Joint::free(held_out[1])];
/// let links = &[Link { ends: [0, 1], length: Fx::ONE, stiffness: Link::ABSOLUTE }];
/// let mut pendulum = Solver { joints: &mut joints, links, capsules: &[] };
/// for _ in 0..900 {
///     pendulum.step(&held_out, &Conditions::default());
/// }
/// assert!((joints[1].position() + Vec3::Y).length() < 0.05);
/// ```
pub struct Solver<'a> {
    /// The state.
    pub joints: &'a mut [Joint],
    /// The absolute ones run from the roots to the tips, in that order.
    pub links: &'a [Link],
    /// What the joints stay out of.
    pub capsules: &'a [Capsule],
}

impl Solver<'_> {
    /// Moves on by 1/60 s. `motion` is where the animation has each joint by then.
    pub fn step(&mut self, motion: &[Vec3], conditions: &Conditions) {
        let pairs = || self.joints.iter().zip(motion);
        let strides = pairs().map(|(joint, &next)| reach(next - joint.motion[0]));
        let stride = strides.max().unwrap_or_default();
        if stride > conditions.leap {
            for (joint, &next) in self.joints.iter_mut().zip(motion) {
                (joint.position, joint.previous, joint.motion) = (next, next, [next; 2]);
            }
            return;
        }
        let fall = conditions.gravity * STEP_SQUARED;
        let least = (reach(fall) / STILL).max(Fx::DELTA * 3);
        let was_still = stride == 0 && self.is_slower_than(least);
        (self.joints.iter_mut()).for_each(|it| it.start = [it.position, it.previous]);

        for spring in self.links.iter().filter(|it| !it.is_absolute()) {
            spring.pull(self.joints);
        }
        self.advance(motion, fall, conditions);
        for _ in 0..ROUNDS >> usize::from(self.joints.len() <= FEW_JOINTS) {
            self.restore(true);
            for joint in self.joints.iter_mut().filter(|it| it.is_pinned == 0) {
                for capsule in self.capsules {
                    if capsule.is_near(&joint.position) {
                        joint.collide(capsule, conditions.friction);
                    }
                }
            }
        }
        // The rounds leave some stretch in a long chain. This pass leaves none.
        self.restore(false);

        // Taking the step back makes rest an exact fixed point, which rounding cannot stir.
        if was_still && self.is_slower_than(least) {
            (self.joints.iter_mut()).for_each(|it| [it.position, it.previous] = it.start);
        }
    }

    fn is_slower_than(&self, least: Fx) -> bool {
        (self.joints.iter()).all(|it| reach(it.position - it.start[0]) <= least)
    }

    fn restore(&mut self, is_shared: bool) {
        for link in self.links.iter().filter(|it| it.is_absolute()) {
            link.restore(self.joints, is_shared);
        }
    }

    fn advance(&mut self, motion: &[Vec3], fall: Vec3, conditions: &Conditions) {
        let drag = STEP.saturating_mul(conditions.drag.clamp(Fx::ZERO, Fx::ONE * 60).to_num());
        let wind = conditions.wind * STEP;
        let aside = Vec3::new(wind.z, reach(wind) / 2, wind.x.saturating_neg());
        let mut phase = conditions.flutter.turns.to_bits() << 8;
        for (joint, &next) in self.joints.iter_mut().zip(motion) {
            // Each is a little behind the one before, so that waves run down a chain.
            phase = phase.wrapping_sub(0x2400_0000);
            let wave = |phase: i32| Fx::from_bits((phase.unsigned_abs() >> 15) as i32 - (1 << 15));
            let air = if wind == Vec3::ZERO {
                wind
            } else {
                part(wind, Fx::ONE + wave(phase)) + part(aside, wave(phase.wrapping_mul(2)))
            };
            joint.advance(next, fall, air, drag);
        }
    }
}
