//! The debug view: bones, colliders and links, as lines in front of the character.

use super::actor::{Actor, Sight, locate};
use crate::geometry::{Line, Projection};
use crate::image::Color;
use crate::light::Blend;
use crate::math::{Affine, Angle, Direction, Fx, Vec3};
use crate::motion::{Link, split};
use crate::stage::band::Paint;
use crate::stage::scenery::Scenery;

const BONE: Color = Color::lit("0.8", "0.8", "0.8");
const COLLIDER: Color = Color::lit("0.1", "0.9", "0.3");
const ABSOLUTE: Color = Color::lit("1", "0.8", "0.1");
const SPRING: Color = Color::lit("0.1", "0.6", "1");
/// The straight pieces in a capsule's cap.
const PIECES: i32 = 6;

/// Draws in the skeleton's space.
struct Pencil<'p> {
    painter: &'p mut dyn Paint,
    actor: &'p Actor<'p>,
    placement: &'p Affine,
    /// The eye, unless the view is parallel.
    eye: Option<Vec3>,
    back: Direction,
    /// How far toward the eye lines move, to come out of the body.
    lift: Fx,
    width: Fx,
}

impl Pencil<'_> {
    fn line(&mut self, ends: [Vec3; 2], color: Color) {
        let ends = ends.map(|end| {
            let point = *self.placement * self.actor.outward(end);
            let (toward, room) = (self.eye).map_or((self.back, Fx::MAX), |eye| split(eye - point));
            point + toward.times(self.lift.min(room / 2))
        });
        self.painter.line(&Line {
            ends,
            width: self.width,
            color,
            alpha: Fx::ONE,
            blend: Blend::Opaque,
        });
    }

    /// Its outline, as it is seen from `back`.
    fn capsule(&mut self, ends: [Vec3; 2], radius: Fx, back: Direction) {
        let axis = split(ends[1] - ends[0]).0;
        let sides = [axis, Direction::Y, Direction::X].map(|it| it.cross(back).normalized());
        let side = sides.into_iter().find(|&it| it != Direction::ZERO);
        let side = side.unwrap_or_default();
        let point = |index: i32| {
            let cap = index / (PIECES + 1) % 2;
            let (sin, cos) = Angle::from_degrees(180 / PIECES * (index - cap)).sin_cos();
            ends[cap as usize] + (side * cos + side.cross(back) * sin).times(radius)
        };
        let count = 2 * (PIECES + 1);
        (0..count).for_each(|it| self.line([point(it), point((it + 1) % count)], COLLIDER));
    }
}

pub fn draw(actor: &Actor<'_>, sight: &Sight<'_>, scenery: &Scenery<'_>, painter: &mut dyn Paint) {
    let (camera, placement, matrices) = (&scenery.camera, &sight.mind.placement, sight.matrices);
    let is_parallel = matches!(camera.projection, Projection::Orthographic { .. });
    let size = Affine::linear(placement.rows) * actor.outward(Vec3::Y * actor.record.size);
    let mut pencil = Pencil {
        painter,
        actor,
        placement,
        eye: (!is_parallel).then(|| camera.ray([Fx::ZERO; 2]).origin),
        back: camera.view.rows[2],
        lift: split(size).1 / 2,
        width: scenery.picture.pixels(Fx::ONE).max(Fx::ONE),
    };
    // The first bone only stands for the whole model.
    for (bone, matrix) in actor.bones.iter().zip(matrices) {
        if let Some(parent) = matrices
            .get(bone.parent as usize)
            .filter(|_| bone.parent > 0)
        {
            pencil.line([parent.translation, matrix.translation], BONE);
        }
    }
    let back = Affine::linear(placement.columns()).transform_direction(pencil.back);
    for collider in actor.colliders {
        let ends = collider.ends.map(|site| locate(matrices, &site));
        pencil.capsule(ends, collider.radius, back.normalized());
    }
    pencil.lift = pencil.lift.saturating_add(pencil.lift / 8);
    let mut joints = sight.joints;
    for group in actor.groups {
        let own = joints.split_off(..actor.joints(group).len());
        for link in actor.array::<Link>(group.links) {
            if let [Some(a), Some(b)] = link.ends.map(|end| own?.get(usize::from(end))) {
                let color = if link.is_absolute() { ABSOLUTE } else { SPRING };
                pencil.line([a.position(), b.position()], color);
            }
        }
    }
}
