//! Frames a model, or looks through its own camera.

use std::f64::consts::TAU;

use anyhow::Result;
use glam::{DQuat, DVec3, EulerRot};
use halation_core::cartridge::CameraRecord;
use halation_core::math::{Angle, Factor, Fx};

use super::sight::Sight;
use super::{fixed, gap, triangles};
use crate::bake;
use crate::model::{Bounds, Camera, Model, Projection};

/// A portrait lens, in degrees: it keeps a model's proportions.
pub const FOV: f64 = 32.0;
const SKY_FOV: f64 = 50.0;
/// Degrees a second.
const TURN: f64 = 15.0;
/// How much of the picture's height or width a model may fill.
const FILL: f64 = 0.88;
/// Enough to find the limits of a turning model's outline to within a percent.
const OUTLINE_STEPS: usize = 64;

/// A camera in floating point. The fields are those of [`CameraRecord`].
pub struct Shot {
    pub projection: u32,
    pub target: DVec3,
    pub distance: f64,
    /// Yaw, pitch and roll, in radians.
    pub angles: [f64; 3],
    pub height: f64,
    pub aspect: f64,
    /// What the author asked for, if anything.
    pub near: Option<f64>,
    pub far: Option<f64>,
    /// Degrees a second.
    pub turn: f64,
    pub sway: [f64; 2],
}

impl Shot {
    /// Turns around a model, as close as it can come without ever cutting it off.
    /// Under a sky it is nearly level and has a wider lens, to see more than the horizon.
    pub fn turntable(model: &Model, has_sky: bool) -> Self {
        let bounds = model.bounds();
        let size = bounds.max - bounds.min;
        let is_flat = size.y < 0.15 * size.x.min(size.z);
        let (yaw, pitch) = match front(model) {
            _ if is_flat => (35.0, 35.0),
            Some(front) => (front.to_degrees(), 6.0),
            None if has_sky => (35.0, 3.0),
            None => (35.0, 16.0),
        };
        let [yaw, pitch] = [yaw, pitch].map(f64::to_radians);
        let slope = (if has_sky { SKY_FOV } else { FOV }.to_radians() / 2.0).tan();

        let to_view = DQuat::from_rotation_x(pitch);
        let outline: Vec<_> = swept(model, &bounds).map(|point| to_view * point).collect();
        // Where planes that graze the outline, above and below, cross the model's middle.
        let graze = |side: f64| {
            let heights = outline.iter().map(|p| side * p.y + p.z * slope * FILL);
            heights.fold(0.0, f64::max)
        };
        let (above, below) = (graze(1.0), graze(-1.0));
        let nearest = outline.iter().map(|p| p.z).fold(0.0, f64::max);
        // The whole way would fit tightest, but the model would wobble as the user orbits it.
        let lift = (above - below) / 4.0;
        let distance = ((above - lift).max(below + lift) / (slope * FILL))
            .max(2.5 * nearest)
            .max(0.01);
        let widest = outline
            .iter()
            .map(|p| p.x.abs() / (distance - p.z))
            .fold(0.0, f64::max);
        Self {
            projection: CameraRecord::PERSPECTIVE,
            target: bounds.centre() + DVec3::Y * lift / pitch.cos(),
            distance,
            angles: [yaw, pitch, 0.0],
            height: 2.0 * distance * slope,
            aspect: (widest / (slope * FILL)).clamp(0.25, 8.0),
            near: None,
            far: None,
            turn: TURN,
            sway: [0.0; 2],
        }
    }

    /// Starts exactly at a model's camera, and orbits what that looks at.
    pub fn through(camera: &Camera, model: &Model, warnings: &mut Vec<String>) -> Self {
        let camera = &within_limits(*camera, warnings);
        let forward = camera.rotation * DVec3::NEG_Z;
        let sight = Sight::new(camera, model);
        if sight.is_empty {
            warnings.push(
                "the camera sees nothing: the model is out of its view, outside its znear and \
                 zfar, or turned away; aim it at the model, or export without cameras"
                    .into(),
            );
        }
        let bounds = model.bounds();
        let middle = (bounds.centre() - camera.position).dot(forward);
        let distance = match sight.subject_depth() {
            // Rays find a lone object's front, and it turns best about its middle.
            Some(depth) if (depth..1.5 * depth).contains(&middle) => middle,
            Some(depth) => depth,
            None => middle.max(bounds.radius / 4.0),
        };
        let distance = stored(distance.max(0.01));
        let (yaw, tilt, roll) = camera.rotation.to_euler(EulerRot::YXZ);
        let (projection, half_height) = match camera.projection {
            Projection::Perspective { vertical_fov } => (
                CameraRecord::PERSPECTIVE,
                distance * (vertical_fov / 2.0).tan(),
            ),
            Projection::Orthographic { half_height } => (CameraRecord::ORTHOGRAPHIC, half_height),
        };
        Self {
            projection,
            target: camera.position + forward * distance,
            distance,
            angles: [yaw, -tilt, roll],
            height: 2.0 * half_height,
            // Rounding up would widen the lens a little in a frame of just this shape.
            aspect: stored(camera.aspect.unwrap_or(0.25)),
            near: Some(camera.near),
            far: camera.far,
            turn: 0.0,
            sway: [0.0; 2],
        }
    }

    /// The stored form, with depth planes that suit `model`.
    pub fn record(&self, model: &Model) -> Result<CameraRecord> {
        let bounds = model.bounds();
        let [yaw, pitch, roll] = self.angles;
        let back = DQuat::from_euler(EulerRot::YXZ, yaw, -pitch, 0.0) * DVec3::Z;
        let eye = self.target + back * self.distance;
        let gaps = triangles(model).map(|(corners, _)| gap(eye, corners));
        let clearance = gaps.fold(f64::INFINITY, f64::min);
        // 16-bit depth needs the near plane as far out as the first picture allows.
        let coarse = (clearance / 2.0).clamp(self.distance / 1024.0, self.distance / 8.0);
        let near = match self.near {
            Some(near) => [near, near.max(coarse)],
            None => [coarse / 16.0, coarse],
        };
        let angle = |radians: f64| Angle::from_turns(Factor::from_num(radians / TAU));
        Ok(CameraRecord {
            projection: self.projection,
            target: bake::point(self.target)?,
            distance: fixed(self.distance),
            yaw: angle(yaw),
            pitch: angle(pitch),
            roll: angle(roll),
            height: fixed(self.height),
            aspect: fixed(self.aspect),
            near: near.map(fixed),
            far: self.far.map_or(Fx::MAX, fixed),
            // The floor reaches well past the model.
            reach: fixed(self.target.distance(bounds.centre()) + 4.0 * bounds.radius),
            turn: angle(self.turn.to_radians() / 60.0),
            sway: self.sway.map(fixed),
        })
    }
}

/// The camera with a lens that the core can draw through.
fn within_limits(mut camera: Camera, warnings: &mut Vec<String>) -> Camera {
    if let Projection::Perspective { vertical_fov } = &mut camera.projection {
        let asked = vertical_fov.to_degrees();
        let drawn = asked.clamp(1.0, 179.0);
        if (asked - drawn).abs() > 1e-4 {
            warnings.push(format!(
                "the camera's field of view of {asked:.3} degrees is drawn as {drawn}; \
                 keep it from 1 to 179, or use an orthographic camera"
            ));
        }
        *vertical_fov = drawn.to_radians();
    }
    camera
}

/// A number rounded down to what fixed point holds.
fn stored(number: f64) -> f64 {
    number - number % f64::from(Fx::DELTA)
}

/// The yaw toward which one-sided faces clearly look, if they do, as a sign's or an open room's
/// do. From behind, they would not be drawn.
fn front(model: &Model) -> Option<f64> {
    let (mut facing, mut area) = (DVec3::ZERO, 0.0);
    for ([a, b, c], material) in triangles(model) {
        let normal = (b - a).cross(c - a);
        area += normal.length();
        if !model.materials[material].double_sided {
            facing += normal;
        }
    }
    (facing.x.hypot(facing.z) > 0.08 * area).then(|| facing.x.atan2(facing.z))
}

/// Points around the solid that a model sweeps out as it turns, relative to its centre.
fn swept(model: &Model, bounds: &Bounds) -> impl Iterator<Item = DVec3> {
    let height = bounds.max.y - bounds.min.y;
    let mut widest = [DVec3::ZERO; OUTLINE_STEPS + 1];
    for point in model.world_positions() {
        let slice = (point.y - bounds.min.y) / height * OUTLINE_STEPS as f64;
        let offset = point - bounds.centre();
        let (slot, radius) = (
            &mut widest[slice.round() as usize],
            offset.x.hypot(offset.z),
        );
        if radius >= slot.x {
            *slot = DVec3::new(radius, offset.y, 0.0);
        }
    }
    (0..OUTLINE_STEPS).flat_map(move |step| {
        let turn = DQuat::from_rotation_y(TAU * step as f64 / OUTLINE_STEPS as f64);
        widest.map(|point| turn * point)
    })
}
