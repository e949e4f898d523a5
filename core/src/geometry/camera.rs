//! Where the scene is seen from, and through what lens.

use crate::math::{Affine, Angle, Fx, Vec3};

/// A lens. Each is given by its height; the frame's shape gives the width, with square pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Projection {
    /// Far things look small.
    Perspective {
        /// The vertical field of view, from 1 to 179 degrees.
        fov: Angle,
    },
    /// Parallel rays.
    Orthographic {
        /// How much of the scene fits between the top and the bottom of the frame.
        height: Fx,
    },
    /// Hirano's projection: the frame is a window in view space's plane z = 0, centred on the
    /// origin, and what lies in that plane stays put as the eye moves.
    OffAxis {
        /// The eye in view space, in front of the window: z is positive.
        eye: Vec3,
        /// The window's height.
        height: Fx,
    },
}

/// A camera. In view space it looks down -z, with +y up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Camera {
    /// World space to view space, without scale: see [`Affine::look_at`].
    pub view: Affine,
    /// The lens.
    pub projection: Projection,
    /// Nothing nearer to the eye is drawn. In perspective, depth's steps grow as this shrinks.
    pub near: Fx,
    /// Nothing farther from the eye is drawn.
    pub far: Fx,
}
