//! One character's tick: its clips, and then each group of joints in the pose that the last left.

use super::actor::{Actor, Body, locate};
use super::pointer;
use crate::cartridge::characters::{Cue, Group, JointRecord};
use crate::math::{self, Affine, Angle, Factor, Fx, Vec3};
use crate::memory::Arena;
use crate::motion::{Capsule, Conditions, Joint, Link, Mixer, Skeleton, Solver, split, transform};
use crate::stage::acts::Moment;
use crate::stage::{Buttons, State};

/// What is left of the pointer's wind after a tick.
const GUST_FADE: Factor = Factor::lit("0.975");
/// How far the wind's swells go round in a tick.
const FLUTTER: Angle = Angle::from_degrees(5);

/// With `is_first`, the joints start where the motion has them.
pub fn tick(
    actor: &Actor<'_>,
    body: &mut Body<'_>,
    moment: &mut Moment<'_>,
    is_first: bool,
) -> Option<()> {
    direct(actor, &mut body.mind.mixer, moment, is_first);
    let placement = actor.placement(moment.world());
    let conditions = match actor.groups {
        [] => Conditions::default(),
        _ => surroundings(actor, body, &placement, moment),
    };
    body.mind.placement = placement;

    let mut scratch = Arena(moment.scratch);
    let mut skeleton = Skeleton {
        bones: actor.bones,
        locals: scratch.take(actor.bones.len())?,
        matrices: body.matrices,
    };
    actor.animate(&body.mind.mixer, &mut skeleton, scratch.0);
    let mut joints = &mut *body.joints;
    for group in actor.groups {
        let records = actor.joints(group);
        let mut step = Step {
            actor,
            state: moment.state,
            group,
            records,
            joints: joints.split_off_mut(..records.len())?,
        };
        if is_first {
            step.place(skeleton.matrices);
        } else {
            step.solve(skeleton.matrices, body.ends, &conditions, Arena(scratch.0));
            step.bend(&mut skeleton);
        }
    }
    for (ends, collider) in body.ends.iter_mut().zip(actor.colliders) {
        *ends = collider.ends.map(|site| locate(body.matrices, &site));
    }
    actor.drive(&placement, body.matrices, moment.driven);
    Some(())
}

/// Starts the clip whose cue has come, or that the user asks for.
fn direct(actor: &Actor<'_>, mixer: &mut Mixer, moment: &Moment<'_>, is_first: bool) {
    let (record, ticks) = (actor.record, moment.state.ticks);
    if !is_first {
        mixer.tick(moment.state.dial(record.speed));
    }
    let (cues, clips) = (actor.array::<Cue>(record.cues), actor.clips().len() as u32);
    let now = ticks.checked_rem(record.period).unwrap_or(ticks);
    let next = match cues.iter().find(|cue| cue.tick == now) {
        Some(cue) => Some(cue.clip),
        None if cues.is_empty() && clips > 1 && moment.gestures.presses(Buttons::KIND) => {
            Some(mixer.clip().wrapping_add(1) % clips)
        }
        None => None,
    };
    if let Some(clip) = next {
        mixer.play(clip, if is_first { 0 } else { record.fade as u16 });
    }
}

/// Brings the world's gravity, wind and pointer into the skeleton's space, and lets the joints feel
/// that space move.
#[inline(never)]
fn surroundings(
    actor: &Actor<'_>,
    body: &mut Body<'_>,
    placement: &Affine,
    moment: &mut Moment<'_>,
) -> Conditions {
    let (state, record) = (moment.state, actor.record);
    let turn = Affine::linear(placement.rows).inverse().unwrap_or_default();
    let earlier = &body.mind.placement;
    if placement != earlier {
        let change = Affine {
            translation: turn * actor.inward(earlier.translation - placement.translation),
            ..match earlier.rows == placement.rows {
                true => Affine::IDENTITY,
                false => turn * Affine::linear(earlier.rows),
            }
        };
        body.joints.iter_mut().for_each(|it| it.carry(&change));
        (body.ends.as_flattened_mut().iter_mut()).for_each(|end| *end = transform(&change, end));
        body.mind.gust = Affine::linear(change.rows) * body.mind.gust;
    }
    let faded = body.mind.gust * GUST_FADE;
    // Rounding would leave a breath for ever.
    body.mind.gust = if faded == body.mind.gust {
        Vec3::ZERO
    } else {
        faded
    };
    if record.takes_pointer != 0 {
        pointer::follow(actor, body, (&turn, placement.translation), moment);
    }
    Conditions {
        gravity: turn * actor.inward(-Vec3::Y * state.dial(record.gravity)),
        wind: turn * actor.inward(state.dials(record.wind)) + body.mind.gust,
        flutter: FLUTTER * state.ticks as i32,
        leap: record.size / 2,
        ..Conditions::default()
    }
}

/// One group in one tick.
struct Step<'s> {
    actor: &'s Actor<'s>,
    state: &'s State<'s>,
    group: &'s Group,
    records: &'s [JointRecord],
    joints: &'s mut [Joint],
}

impl Step<'_> {
    fn place(&mut self, matrices: &[Affine]) {
        for (joint, JointRecord { site, .. }) in self.joints.iter_mut().zip(self.records) {
            *joint = match locate(matrices, site) {
                position if site.offset == Vec3::ZERO => Joint::pinned(position),
                position => Joint::free(position),
            };
        }
    }

    #[inline(never)]
    fn solve(
        &mut self,
        matrices: &[Affine],
        earlier: &[[Vec3; 2]],
        conditions: &Conditions,
        mut scratch: Arena<'_>,
    ) -> Option<()> {
        let (state, group) = (self.state, self.group);
        let motion: &mut [Vec3] = scratch.take(self.records.len())?;
        // Most joints share their group's dial.
        let mut last: Option<(_, Fx)> = None;
        for ((joint, record), motion) in self.joints.iter_mut().zip(self.records).zip(&mut *motion)
        {
            let known = last.filter(|it| it.0 == record.influence);
            let influence = known.map_or_else(|| state.dial(record.influence), |it| it.1);
            last = Some((record.influence, influence));
            joint.influence = math::mul(influence, record.share);
            *motion = locate(matrices, &record.site);
        }
        let stored: &[Link] = self.actor.array(group.links);
        let links = scratch.take(stored.len())?;
        for (link, stored) in links.iter_mut().zip(stored) {
            let [a, b] = stored.ends.map(|end| motion.get(usize::from(end)));
            let length = split(*b? - *a?).1;
            *link = Link { length, ..*stored };
        }
        let capsules = scratch.take(self.actor.colliders.len())?;
        let colliders = (0..).zip(self.actor.colliders.iter().zip(earlier));
        let mut count = 0;
        for (_, (collider, earlier)) in colliders.filter(|it| group.colliders >> it.0 & 1 != 0) {
            let ends = collider.ends.map(|site| locate(matrices, &site));
            let radius = collider.radius.saturating_add(group.thickness);
            capsules[count] = Capsule::moving(*earlier, ends, radius);
            count += 1;
        }
        let conditions = Conditions {
            drag: state.dial(group.drag),
            friction: state.dial(group.friction),
            ..*conditions
        };
        let mut solver = Solver {
            joints: self.joints,
            links,
            capsules: &capsules[..count],
        };
        solver.step(motion, &conditions);
        Some(())
    }

    fn bend(&self, skeleton: &mut Skeleton<'_>) {
        let sites = self.records.iter().map(|it| it.site).zip(&*self.joints);
        let tips = sites.filter(|(site, _)| site.offset != Vec3::ZERO);
        skeleton.bend(&mut tips.map(|(site, joint)| (site.bone, site.offset, joint.position())));
    }
}
