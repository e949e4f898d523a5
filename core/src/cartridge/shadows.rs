//! What casts shadows, and under which lights.

use super::container::{Span, record};
use super::{Cycle, Dial};
use crate::math::{Affine, Direction, Fx, Vec3};

record! {
    /// The scene's shadows. Without this record there are none.
    ShadowRecord in b"SHAD" {
        /// How much of the light volumes and blobs stop.
        strength: Dial,
        /// A bit for each of the frame's lights that casts. Blobs and foliage go with the first.
        lights: u32,
        /// How many more lights may cast, such as lightning.
        passing_lights: u32,
        /// Where those are weighed against the others.
        center: Vec3,
    }
}

impl ShadowRecord {
    /// The most lights that cast at once.
    pub const MAX_LIGHTS: usize = 6;
}

record! {
    /// A stored [`Caster`](crate::shadow::Caster).
    CasterRecord in b"SHCA" {
        /// The node that carries it.
        node: u32,
        /// Its proxy, which no instance draws.
        mesh: u32,
        /// Three `u16`s for each triangle.
        neighbours: Span,
        /// From the mesh's space to the node's.
        transform: Affine,
        /// How far behind the proxy its shadow starts.
        bias: Fx,
        /// 0 if it shadows itself.
        owner: u32,
    }
}

record! {
    /// An instance that gets [`Marks`](crate::shadow::Marks).
    MarkRecord in b"SHMK" {
        /// Its place among the instances.
        instance: u32,
        /// That of the casters whose shadows it does not get, or 0.
        owner: u32,
    }
}

record! {
    /// A [`Blob`](crate::shadow::Blob), or a chain of them.
    BlobRecord in b"SHBL" {
        /// The node that it lies under.
        node: u32,
        /// In the node's space. They are the same for one blob.
        ends: [Vec3; 2],
        /// In the world's units.
        radius: Fx,
        /// The height at which it lies.
        ground: Fx,
        /// From 0 to 1.
        strength: Fx,
        /// 1 if it falls along the light, and 0 if straight down.
        along_light: u32,
    }
}

record! {
    /// Stored [`Foliage`](crate::shadow::Foliage).
    FoliageRecord in b"SHLF" {
        /// A square of bytes.
        texels: Span,
        /// Their mean.
        mean: u32,
        /// Zero to follow the light.
        toward: Direction,
        /// The square's side in the world.
        size: Dial,
        /// From 0 to 1.
        strength: Dial,
        /// How far the leaves move.
        sway: Dial,
        /// The wind's.
        cycle: Cycle,
    }
}
