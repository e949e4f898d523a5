//! The pointer: on a character it pushes, and beside one it blows.

use super::actor::{Actor, Body};
use crate::geometry::Ray;
use crate::math::{Affine, Fx, Vec3};
use crate::motion::{along, split};
use crate::stage::Grip;
use crate::stage::acts::Moment;

// Lengths are in a character's sizes, and speeds in sizes a second.
/// How near a joint the pointer must be to touch.
const TOUCH: Fx = Fx::lit("0.11");
/// How far a push is felt.
const SPREAD: Fx = Fx::lit("0.2");
/// The speed that a press gives.
const POKE: Fx = Fx::lit("2");
const STRONGEST_GUST: Fx = Fx::lit("4");
/// The speed that a drag of 1 gives to what it touches, and to the air.
const SHOVE: Fx = Fx::lit("30");
const BLOW: Fx = Fx::lit("8");

/// `turn` takes directions from the world to the meshes' space, whose origin is at `origin`.
pub fn follow(
    actor: &Actor<'_>,
    body: &mut Body<'_>,
    (turn, origin): (&Affine, Vec3),
    moment: &mut Moment<'_>,
) {
    let sizes = |count: Fx| actor.record.size.saturating_mul(count);
    for touch in &moment.gestures.touches {
        if touch.to.grip != Grip::Primary {
            continue;
        }
        let [earlier, ray] = [touch.from, touch.to].map(|pointer| {
            let ray = moment.world().ray(pointer.place());
            Ray {
                origin: *turn * actor.inward(ray.origin - origin),
                direction: turn.transform_direction(ray.direction).normalized(),
            }
        });
        let passes = body.joints.iter().map(|joint| {
            let distance = along(joint.position() - ray.origin, ray.direction).max(Fx::ZERO);
            (split(joint.position() - ray.at(distance)).1, distance)
        });
        let Some((miss, distance)) = passes.min() else {
            return;
        };
        let (point, dragged) = (ray.at(distance), ray.at(distance) - earlier.at(distance));
        if miss < sizes(TOUCH) {
            let velocity = match touch.is_press() {
                true => ray.direction.times(sizes(POKE)),
                false => at_most(dragged * SHOVE, sizes(POKE)),
            };
            (body.joints.iter_mut()).for_each(|it| it.push(point, sizes(SPREAD), velocity));
            moment.rumble[usize::from(touch.to.player)] |= velocity != Vec3::ZERO;
        } else if !touch.is_press() {
            body.mind.gust = at_most(body.mind.gust + dragged * BLOW, sizes(STRONGEST_GUST));
        }
    }
}

fn at_most(vector: Vec3, most: Fx) -> Vec3 {
    match split(vector) {
        (direction, length) if length > most => direction.times(most),
        _ => vector,
    }
}
