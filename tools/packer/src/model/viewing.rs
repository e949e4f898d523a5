//! The camera and lights that a model brings with it.

use glam::{DQuat, DVec3, Vec3};

/// A camera in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where it stands.
    pub position: DVec3,
    /// Turns a camera that looks down -Z, with +Y up.
    pub rotation: DQuat,
    /// Its lens.
    pub projection: Projection,
    /// The picture's width over its height, if the file gives one. Otherwise it is the frame's.
    pub aspect: Option<f64>,
    /// The distance to the near plane. An orthographic camera's may be zero.
    pub near: f64,
    /// The distance to the far plane, if there is one.
    pub far: Option<f64>,
}

/// A camera's lens, given by the picture's height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Far things look smaller.
    Perspective {
        /// The angle from the picture's bottom to its top, in radians.
        vertical_fov: f64,
    },
    /// Size does not depend on distance.
    Orthographic {
        /// The distance from the picture's centre to its top.
        half_height: f64,
    },
}

/// A light in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Where its light comes from.
    pub kind: LightKind,
    /// Display-referred colour, from 0 to 1.
    pub color: Vec3,
    /// Lux for a directional light; for a point light, lux at a distance of one unit.
    pub intensity: f64,
}

/// Where a light's light comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    /// From infinitely far away.
    Directional {
        /// The unit vector from a surface to the light.
        toward: DVec3,
    },
    /// From a point, weakening with the square of the distance.
    Point {
        /// Where it is.
        position: DVec3,
        /// The distance beyond which it gives no light, if there is one.
        range: Option<f64>,
    },
}
