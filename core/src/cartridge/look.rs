//! The camera, the lights and the effects.

use super::container::record;
use super::{Cycle, Dial};
use crate::image::Color;
use crate::math::{Angle, Fx, Vec3};

record! {
    /// Where the camera starts. It orbits `target`.
    CameraRecord in b"CAMR" {
        /// [`Self::PERSPECTIVE`], [`Self::ORTHOGRAPHIC`] or [`Self::OFF_AXIS`].
        projection: u32,
        /// What it looks at.
        target: Vec3,
        /// How far away it stands.
        distance: Fx,
        /// Its turn about +y. At 0 it stands toward +z.
        yaw: Angle,
        /// How far above the target it stands.
        pitch: Angle,
        /// Its turn about the line of sight.
        roll: Angle,
        /// How much the picture shows from top to bottom, at the target.
        height: Fx,
        /// The picture's width over its height. A frame of another shape shows more, never less.
        aspect: Fx,
        /// The near plane with 32-bit depth, then with 16-bit depth. Zooming scales it.
        near: [Fx; 2],
        /// The far plane, until the user moves the camera. [`Fx::MAX`] cuts nothing off.
        far: Fx,
        /// Nothing in the scene is farther than this from the target.
        reach: Fx,
        /// What the yaw gains each tick, until the user takes over.
        turn: Angle,
        /// How far an off-axis eye moves to each side, and up and down.
        sway: [Fx; 2],
    }
}

impl CameraRecord {
    /// Far things look small.
    pub const PERSPECTIVE: u32 = 0;
    /// Parallel rays.
    pub const ORTHOGRAPHIC: u32 = 1;
    /// The frame is a window through the target, and the eye follows the pointer.
    pub const OFF_AXIS: u32 = 2;
}

record! {
    /// What lies behind everything: a gradient from top to bottom, with a pool of light added.
    /// Without this record it is black.
    Backdrop in b"BACK" {
        /// At the frame's top, middle and bottom.
        colors: [Color; 3],
        /// Added at the pool's centre.
        glow: Color,
        /// The height of that centre, from -1 at the frame's bottom to 1 at its top.
        glow_height: Fx,
        /// Its width and its height, over the usual ones.
        glow_size: [Fx; 2],
    }
}

record! {
    /// The hemisphere light.
    Ambient in b"AMBI" {
        /// On surfaces that face up.
        sky: Color,
        /// On surfaces that face down.
        ground: Color,
    }
}

record! {
    /// A source of light.
    LightRecord in b"LITE" {
        /// [`Self::DIRECTIONAL`], [`Self::WITH_CAMERA`] or [`Self::POINT`].
        kind: u32,
        /// The node that carries it.
        node: u32,
        /// The direction toward it, or a point light's position.
        vector: Vec3,
        /// What a white surface that faces it shows.
        color: Color,
        /// What that is multiplied by.
        strength: Dial,
        /// Where a point light has faded to nothing.
        range: Fx,
    }
}

impl LightRecord {
    /// Parallel rays.
    pub const DIRECTIONAL: u32 = 0;
    /// Parallel rays whose direction is in view space, so that they turn with the camera.
    pub const WITH_CAMERA: u32 = 1;
    /// A lamp.
    pub const POINT: u32 = 2;
}

record! {
    /// A wave of raster scroll. Lengths are in points: 448ths of the picture's height.
    ScrollRecord in b"SCRL" {
        /// Where it begins and where it is at full strength, as a label's y.
        rows: [Fx; 2],
        /// The farthest that a row moves.
        amplitude: Fx,
        /// From crest to crest.
        wavelength: Fx,
        /// The wave's travel.
        cycle: Cycle,
    }
}
