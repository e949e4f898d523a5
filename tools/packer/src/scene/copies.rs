//! Where an object and its copies go: at points, in a row or a ring, scattered, and on the ground.

use std::iter::successors;
use std::rc::Rc;

use anyhow::Result;
use glam::{DQuat, DVec2, DVec3, Vec3, Vec3Swizzles};
use toml::Spanned;

use super::Builder;
use super::objects::Carrier;
use super::rays::Obstacles;
use super::schema::{Name, Object, Scatter};
use crate::shapes::noise::Dice;

/// How many different rocks or plants a scatter makes.
const VARIANTS: u32 = 4;
/// How many places are tried for each scattered copy.
const TRIES: u32 = 60;

/// What sets one copy apart.
#[derive(Clone, Copy)]
pub struct Spot {
    /// In the parent's space.
    pub position: DVec3,
    /// Axes and degrees, after the object's own rotation.
    pub turns: [(DVec3, f64); 2],
    pub scale: f64,
    pub tint: Vec3,
    pub variant: u32,
    pub phase: f64,
}

impl Spot {
    fn at(position: DVec3, heading: f64) -> Self {
        Self {
            position,
            turns: [(DVec3::Y, heading), (DVec3::X, 0.0)],
            scale: 1.0,
            tint: Vec3::ONE,
            variant: 0,
            phase: 0.0,
        }
    }
}

impl Object {
    fn arrangements(&self) -> usize {
        let given = [
            self.at.is_some(),
            self.row.is_some(),
            self.ring.is_some(),
            self.scatter.is_some(),
        ];
        given.into_iter().filter(|&it| it).count()
    }

    pub fn is_repeated(&self) -> bool {
        self.arrangements() > 0
    }
}

impl<'a> Builder<'a> {
    pub(super) fn spots(&mut self, at: &'a Spanned<Object>, parent: &Carrier) -> Result<Vec<Spot>> {
        let object = at.get_ref();
        let message = "an object has at most one of `at`, `row`, `ring` and `scatter`";
        self.source
            .require(object.arrangements() <= 1, at, message)?;
        let origin = object.position.unwrap_or_default().0;
        let ground = object
            .on
            .as_ref()
            .map(|name| self.ground(name))
            .transpose()?;
        let to_world = parent.to_world();
        // A height counts from the ground, if there is any.
        let stand = |position: DVec3| {
            let Some(ground) = &ground else {
                return Some(position);
            };
            let above = to_world.transform_point3(position.with_y(0.0));
            let foot = above.with_y(ground.top(above)?);
            Some(to_world.inverse().transform_point3(foot) + DVec3::Y * position.y)
        };
        if let Some(scatter) = &object.scatter {
            return self.scatter(scatter, origin, stand);
        }
        let mut spots = self.arrange(object)?;
        for spot in &mut spots {
            let DVec3 { x, z, .. } = origin + spot.position;
            let message =
                || format!("the object that `on` names is not under x = {x:.2}, z = {z:.2}");
            spot.position = stand(origin + spot.position)
                .ok_or_else(|| self.source.error(at.span(), message()))?;
        }
        Ok(spots)
    }

    fn arrange(&self, object: &Object) -> Result<Vec<Spot>> {
        let lacks = |span, message| Err(self.source.error(span, message));
        if let Some(row) = &object.row {
            let (Some(count), Some(step)) = (row.get_ref().count, row.get_ref().step) else {
                return lacks(row.span(), "a `row` needs `count` and `step`");
            };
            return Ok((0..count.0)
                .map(|index| Spot::at(step.0 * f64::from(index), 0.0))
                .collect());
        }
        if let Some(ring) = &object.ring {
            let (Some(count), Some(radius)) = (ring.get_ref().count, ring.get_ref().radius) else {
                return lacks(ring.span(), "a `ring` needs `count` and `radius`");
            };
            let spot = |index| {
                let degrees = 360.0 * f64::from(index) / f64::from(count.0);
                Spot::at(
                    DQuat::from_rotation_y(degrees.to_radians()) * DVec3::Z * radius.0,
                    degrees,
                )
            };
            return Ok((0..count.0).map(spot).collect());
        }
        Ok(match &object.at {
            Some(points) => points.iter().map(|point| Spot::at(point.0, 0.0)).collect(),
            None => vec![Spot::at(DVec3::ZERO, 0.0)],
        })
    }

    /// A smaller `count` gives the first of the same copies, so a board can show a thinner wood.
    fn scatter(
        &self,
        at: &Spanned<Scatter>,
        origin: DVec3,
        stand: impl Fn(DVec3) -> Option<DVec3>,
    ) -> Result<Vec<Spot>> {
        let scatter = at.get_ref();
        let (Some(count), Some(area)) = (scatter.count, scatter.area) else {
            return Err(self
                .source
                .error(at.span(), "a `scatter` needs `count` and `area`"));
        };
        let mut dice = Dice::new(scatter.seed.map_or(0, |it| it.0));
        let [least, most] = scatter.scale.map_or([0.8, 1.2], |it| it.0.map(|it| it.0));
        let spacing = scatter.spacing.unwrap_or_default().0;
        let mut spots: Vec<Spot> = Vec::new();
        let mut misses = 0;
        while spots.len() < count.0 as usize {
            let offset = dice.in_cube().xz() * DVec2::from(area.0) / 2.0;
            let height = dice.between(0.0, scatter.height.unwrap_or_default().0);
            let position = origin + DVec3::new(offset.x, height, offset.y);
            let is_within = |centre: DVec2, radius: f64| {
                position.xz().distance_squared(centre) < radius * radius
            };
            let is_taken = scatter
                .clear
                .is_some_and(|it| (2.0 * offset.abs()).cmplt(it.0.into()).all())
                || (scatter.avoid.iter().flatten())
                    .any(|circle| is_within(circle.0.xy(), circle.0.z))
                || (spacing > 0.0 && spots.iter().any(|it| is_within(it.position.xz(), spacing)));
            let Some(position) = (!is_taken).then(|| stand(position)).flatten() else {
                misses += 1;
                let message = format_args!(
                    "there is room for only {} copies; lower `count` or `spacing`, or widen `area`",
                    spots.len()
                );
                self.source
                    .require(misses < TRIES * count.0.clamp(20, 400), at, message)?;
                continue;
            };
            let lean = dice.between(0.0, scatter.lean.unwrap_or_default().0);
            let toward = DVec2::from_angle(dice.between(0.0, std::f64::consts::TAU));
            spots.push(Spot {
                position,
                turns: [
                    (DVec3::Y, dice.between(0.0, 360.0)),
                    (DVec3::new(toward.x, 0.0, toward.y), lean),
                ],
                scale: dice.between(least, most),
                tint: Vec3::ONE.lerp(
                    scatter.tint.map_or(Vec3::ONE, |it| it.0),
                    dice.fraction() as f32,
                ),
                variant: spots.len() as u32 % VARIANTS,
                phase: dice.fraction(),
            });
        }
        Ok(spots)
    }

    /// The surfaces of a named object and its children, to stand things on.
    fn ground(&mut self, name: &'a Name) -> Result<Rc<Obstacles>> {
        if let Some(ground) = self.store.grounds.get(name) {
            return Ok(ground.clone());
        }
        let parent = |it: &&Object| Some(self.named(it.parent.as_ref()?).ok()?.get_ref());
        let is_within =
            |object| successors(Some(object), parent).any(|it| it.name.as_ref() == Some(name));
        let pieces: Vec<_> = self
            .store
            .pieces
            .iter()
            .filter(|it| is_within(it.object))
            .collect();
        let message = "`on` names an object that has or carries a `model` or a `shape`, placed before this one";
        self.source.require(!pieces.is_empty(), name, message)?;
        let ground = Rc::new(self.obstacles(pieces.into_iter(), |_| 1.0));
        self.store.grounds.insert(name, ground.clone());
        Ok(ground)
    }
}
