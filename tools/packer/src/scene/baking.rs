//! Works still light and shade into vertex colours.

use std::f32::consts::PI;
use std::sync::Mutex;
use std::thread;

use anyhow::Result;
use glam::{DAffine3, Vec3, Vec3A};
use toml::Spanned;

use super::Builder;
use super::bodies::Piece;
use super::daylight::Daylight;
use super::materials::Finish;
use super::objects::Carrier;
use super::rays::Obstacles;
use super::schema::{Bake, File, Light};
use super::values::Rgb;
use crate::model::{Alpha, Material, Primitive, normal_matrix};

/// The most by which lamps brighten a surface that is lit in each frame too.
const MOST_GAIN: f32 = 4.0;
/// The part of the light that a card of leaves stops.
const LEAF_OPACITY: f32 = 0.3;
/// The sine of the angle over which a light's shadow rays spread.
const SOFTNESS: f32 = 0.08;

/// A light in the world.
#[derive(Clone, Copy)]
pub struct Lamp {
    /// The direction to it, or its position if it has a range.
    vector: Vec3A,
    range: Option<f32>,
    color: Vec3,
    /// How much of it an obstacle takes away.
    shadow: f32,
    is_baked: bool,
}

/// The lights and all that stands in their way.
pub struct Oven {
    obstacles: Obstacles,
    lamps: Vec<Lamp>,
    daylight: Daylight,
    /// From above and from below, beside the daylight.
    ambient: Option<[Vec3; 2]>,
    occlusion: f32,
    reach: f32,
    /// For solid surfaces, and for cards of leaves, where noise does not show.
    rays: [Rays; 2],
}

struct Rays {
    /// Directions around +z, spread as a matt surface gathers light.
    around: Vec<Vec3A>,
    /// Directions close to +z.
    toward: Vec<Vec3A>,
}

impl Rays {
    fn new(around: u32, toward: u32) -> Self {
        let raised = |spot: Vec3A| spot.with_z((1.0 - spot.length_squared()).sqrt());
        Self {
            around: spiral(around).map(raised).collect(),
            toward: spiral(toward).map(|spot| raised(spot * SOFTNESS)).collect(),
        }
    }
}

impl Lamp {
    fn new(light: &Light, to_world: DAffine3, file: &File) -> Option<Self> {
        let vector = match (light.toward, light.position, light.range, light.with_camera) {
            (Some(toward), None, None, None | Some(false)) => {
                to_world.transform_vector3(toward.0).normalize_or_zero()
            }
            (None, Some(position), Some(_), None) => to_world.transform_point3(position.0),
            _ => return None,
        };
        let strength = light
            .strength
            .as_ref()
            .map_or(1.0, |it| it.first().0 as f32);
        Some(Self {
            vector: vector.as_vec3a(),
            range: light.range.map(|it| it.0 as f32),
            color: light.color.map_or(Vec3::ONE, |it| it.0) * strength,
            shadow: light.shadow.map_or(shadow(file), |it| it.0 as f32),
            is_baked: light.baked == Some(true),
        })
    }

    /// The direction and the distance to it, and how much of it gets so far.
    fn seen_from(&self, point: Vec3A) -> (Vec3A, f32, f32) {
        let Some(range) = self.range else {
            return (self.vector, f32::MAX, 1.0);
        };
        let (toward, distance) = (self.vector - point).normalize_and_length();
        (
            toward,
            distance,
            (1.0 - (distance / range).powi(2)).max(0.0).powi(2),
        )
    }
}

impl Builder<'_> {
    pub(super) fn add_baked_light(&mut self, at: &Spanned<Light>, carrier: &Carrier) -> Result<()> {
        let is_steady = at
            .get_ref()
            .strength
            .as_ref()
            .is_none_or(|it| it.keys.len() == 1);
        let message = "a baked light cannot move, and its `strength` cannot have `keys`";
        self.source
            .require(is_steady && !carrier.moves(), at, message)?;
        let message = "a baked light has `toward`, or `position` and `range`";
        let lamp = Lamp::new(at.get_ref(), carrier.to_world(), self.file);
        self.store
            .lamps
            .push(lamp.ok_or_else(|| self.source.error(at.span(), message))?);
        self.admit(1, at)
    }

    /// `None` if there is nothing to bake.
    pub(super) fn oven(&self, pieces: &[Piece]) -> Option<Oven> {
        let (file, default) = (self.file, Bake::default());
        (file.bakes() || self.store.finishes.iter().any(Finish::is_baked)).then_some(())?;
        let table = file.bake.as_ref().map_or(&default, Spanned::get_ref);
        let mut daylight = Daylight::of(&self.writer);
        let pair = |sky: Option<Rgb>, ground| Some([sky.or(ground)?.0, ground.or(sky)?.0]);
        let ambient = pair(table.sky, table.ground).inspect(|_| daylight.harmonics = None);
        let ambient = ambient.or(file.ambient.as_ref().and_then(|it| pair(it.sky, it.ground)));
        let live = file
            .light
            .iter()
            .map(Spanned::get_ref)
            .filter(|it| it.parent.is_none());
        let live = live.filter_map(|light| Lamp::new(light, DAffine3::IDENTITY, file));
        let sun = daylight.key.map(|(vector, color)| Lamp {
            vector,
            range: None,
            color,
            shadow: shadow(file),
            is_baked: false,
        });
        let opacity = |material: &Material| match material.alpha {
            _ if material.unlit || material.emission.max_element() >= 1.0 => 0.0,
            Alpha::Opaque => 1.0,
            Alpha::Mask(_) => LEAF_OPACITY,
            Alpha::Blend | Alpha::Add => 0.0,
        };
        let rays = table.rays.map_or(16, |it| it.0);
        Some(Oven {
            obstacles: self.obstacles(
                pieces.iter().filter(|it| it.merges && !it.carrier.moves()),
                opacity,
            ),
            lamps: self
                .store
                .lamps
                .iter()
                .copied()
                .chain(live)
                .chain(sun)
                .collect(),
            daylight,
            ambient,
            occlusion: table.occlusion.map_or(0.8, |it| it.0 as f32),
            reach: table.reach.map_or(1.5, |it| it.0 as f32),
            rays: [
                Rays::new(rays, rays.div_ceil(6)),
                Rays::new(rays.div_ceil(6), 1),
            ],
        })
    }
}

/// How much an obstacle takes away of a light that does not say.
fn shadow(file: &File) -> f32 {
    (file.bake.as_ref().and_then(|it| it.get_ref().shadow)).map_or(1.0, |it| it.0 as f32)
}

/// Points spread evenly over the disc of radius 1 in x and y.
fn spiral(count: u32) -> impl Iterator<Item = Vec3A> {
    (0..count).map(move |index| {
        let (sine, cosine) = (index as f32 * PI * (3.0 - 5f32.sqrt())).sin_cos();
        Vec3A::new(cosine, sine, 0.0) * ((index as f32 + 0.5) / count as f32).sqrt()
    })
}

impl Oven {
    /// Multiplies the colours of meshes that are in the space of a carrier's node.
    pub fn light(&self, meshes: Vec<&mut Primitive>, finishes: &[Finish], carrier: &Carrier) {
        let (pose, moves) = (carrier.poses[0], carrier.moves());
        let turn = normal_matrix(pose.matrix3).as_mat3();
        let mut jobs = Vec::new();
        for mesh in meshes {
            let finish = &finishes[mesh.material];
            if finish.is_baked() || !(moves || finish.material.unlit) {
                let colors = mesh.colors.as_deref_mut().unwrap_or_default();
                let runs = colors
                    .chunks_mut(256)
                    .zip(mesh.positions.chunks(256).zip(mesh.normals.chunks(256)));
                jobs.extend(runs.map(|run| (run, finish)));
            }
        }
        let helpers = thread::available_parallelism()
            .map_or(1, usize::from)
            .min(jobs.len());
        let jobs = Mutex::new(jobs);
        let work = || {
            while let Some(((colors, (positions, normals)), finish)) =
                jobs.lock().ok().and_then(|mut it| it.pop())
            {
                for (index, color) in colors.iter_mut().enumerate() {
                    let point = pose.transform_point3(positions[index]).as_vec3a();
                    let normal = (turn * normals[index]).normalize_or(Vec3::Y);
                    *color *= self.gain(point, normal.into(), finish).extend(1.0);
                }
            }
        };
        thread::scope(|scope| {
            (1..helpers).for_each(|_| drop(scope.spawn(work)));
            work();
        });
    }

    /// What a vertex's colour is multiplied by: all its light if it is baked, and otherwise that
    /// light over what it will get in each frame.
    fn gain(&self, point: Vec3A, normal: Vec3A, finish: &Finish) -> Vec3 {
        let point = point + normal * (0.01 * self.reach);
        let translucency = finish
            .table
            .and_then(|it| it.translucency)
            .map_or(0.0, |it| it.0 as f32);
        let hemisphere = self
            .ambient
            .map(|[sky, ground]| ground.lerp(sky, 0.5 + 0.5 * normal.y));
        let around = hemisphere.into_iter().chain(self.daylight.on(normal));
        let ambient = around.reduce(|a, b| a + b).unwrap_or(Vec3::splat(0.5));
        let rays = &self.rays[usize::from(matches!(finish.material.alpha, Alpha::Mask(_)))];
        let (mut added, mut live) = (Vec3::ZERO, ambient);
        for lamp in &self.lamps {
            let (toward, distance, strength) = lamp.seen_from(point);
            let facing = normal.dot(toward);
            let lit = strength * facing.max(0.0).max(translucency * (0.6 - 0.4 * facing));
            if !finish.is_baked() && !lamp.is_baked {
                live += lamp.color * strength * facing.max(0.0);
            } else if lit > 0.0 && (finish.is_baked() || lamp.range.is_some()) {
                let hidden = || self.hidden(point, toward, &rays.toward, distance, |_| 1.0);
                added += lamp.color * lit * unshaded(lamp.shadow, hidden);
            }
        }
        let nearness = |distance: f32| 1.0 - (distance / self.reach).powi(2);
        let hidden = || self.hidden(point, normal, &rays.around, self.reach, nearness);
        let openness = unshaded(self.occlusion, hidden);
        if finish.is_baked() {
            return ambient * openness + added * (0.5 + 0.5 * openness);
        }
        (openness + added / live.max(Vec3::splat(0.02))).min(Vec3::splat(MOST_GAIN))
    }

    /// The part of some rays around an axis that obstacles stop.
    fn hidden(
        &self,
        point: Vec3A,
        axis: Vec3A,
        rays: &[Vec3A],
        length: f32,
        weight: impl Fn(f32) -> f32,
    ) -> f32 {
        let (across, along) = axis.any_orthonormal_pair();
        let clarity = |ray: &Vec3A| {
            let direction = across * ray.x + along * ray.y + axis * ray.z;
            self.obstacles.clarity(point, direction, length, &weight)
        };
        1.0 - rays.iter().map(clarity).sum::<f32>() / rays.len() as f32
    }
}

/// What is left of some light. No rays are cast for a shade of no depth.
fn unshaded(depth: f32, hidden: impl Fn() -> f32) -> f32 {
    if depth > 0.0 {
        1.0 - depth * hidden()
    } else {
        1.0
    }
}
