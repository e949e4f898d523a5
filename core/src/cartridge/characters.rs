//! Skeletons, their clips, and their hair and cloth.
//!
//! Lengths here are in the skeleton's own units, of which its meshes' grid reaches 128, so that a
//! character of any size has the same precision.

use super::Dial;
use super::container::{Span, record};
use crate::math::{Affine, Fx, Vec3};

record! {
    /// One animated model.
    CharacterRecord in b"CHAR" {
        /// The node that carries it.
        node: u32,
        /// From its meshes' space to the node's.
        transform: Affine,
        /// The [`Mesh::exponent`](crate::geometry::Mesh::exponent) of its posed meshes.
        exponent: i32,
        /// Its longest side.
        size: Fx,
        /// [`Bone`](crate::motion::Bone)s.
        bones: Span,
        /// [`ClipRecord`]s.
        clips: Span,
        /// [`Cue`]s. Without any, the first clip plays until the user takes the next.
        cues: Span,
        /// The cues start again after so many ticks, unless this is 0.
        period: u32,
        /// The ticks that a cross-fade takes.
        fade: u32,
        /// How fast its clips run.
        speed: Dial,
        /// [`Group`]s, each after those that carry it.
        groups: Span,
        /// [`Collider`]s.
        colliders: Span,
        /// [`Mount`]s.
        mounts: Span,
        /// In the world's units a second squared, downward.
        gravity: Dial,
        /// In the world's units a second.
        wind: [Dial; 3],
        /// 1 if the pointer pushes it and blows on it.
        takes_pointer: u32,
    }
}

impl CharacterRecord {
    /// The grid reaches two to this power of a skeleton's units.
    pub const GRID: i8 = 7;
    /// The most in a cartridge.
    pub const MAX: usize = 64;
    /// The most groups, and the most colliders, in one.
    pub const MAX_PARTS: usize = 32;
}

record! {
    /// A mesh that a character bends. They are in the order of their meshes.
    SkinRecord in b"SKIN" {
        /// Whatever draws this mesh, or casts a shadow with it, gets it posed.
        mesh: u32,
        /// Whose it is.
        character: u32,
        /// [`Weights`](crate::motion::Weights) for each vertex.
        weights: Span,
    }
}

record! {
    /// A stored [`Clip`](crate::motion::Clip).
    ClipRecord {
        /// How long it is.
        seconds: Fx,
        /// 1 if it starts again at its end.
        loops: u32,
        /// [`Channel`](crate::motion::Channel)s.
        channels: Span,
        /// Their times and values.
        keys: Span,
    }
}

record! {
    /// A clip starts.
    Cue {
        /// When.
        tick: u32,
        /// Which, or [`NONE`](super::NONE) for the rest pose.
        clip: u32,
    }
}

record! {
    /// Chains or a sheet: joints that are solved together.
    Group {
        /// [`JointRecord`]s, in the order of their bones.
        joints: Span,
        /// [`Link`](crate::motion::Link)s. Their lengths are taken from the motion in each tick.
        links: Span,
        /// A bit for each collider that it meets.
        colliders: u32,
        /// How far it stays from them.
        thickness: Fx,
        /// See [`Conditions::friction`](crate::motion::Conditions::friction).
        friction: Dial,
        /// See [`Conditions::drag`](crate::motion::Conditions::drag).
        drag: Dial,
    }
}

record! {
    /// A point that a bone carries.
    Site {
        /// Which.
        bone: u32,
        /// In its space.
        offset: Vec3,
    }
}

record! {
    /// A stored [`Joint`](crate::motion::Joint).
    JointRecord {
        /// Where the motion has it. At a bone's origin it is pinned; elsewhere it aims that bone.
        site: Site,
        /// See [`Joint::influence`](crate::motion::Joint::influence).
        influence: Dial,
        /// What multiplies that.
        share: Fx,
    }
}

record! {
    /// A [`Capsule`](crate::motion::Capsule) on one bone or between two.
    Collider {
        /// Its axis.
        ends: [Site; 2],
        /// Its radius.
        radius: Fx,
    }
}

record! {
    /// A node that follows a bone.
    Mount {
        /// Which bone.
        bone: u32,
        /// The node's [`driver`](super::Node::driver).
        driver: u32,
    }
}
