//! What is drawn, where, and how it moves.
//!
//! Sizes on the screen are in points: 448ths of the height of the camera's picture.

use super::container::{Span, record};
use super::{Key, Track};
use crate::image::Color;
use crate::math::{Affine, Angle, Direction, Factor, Fx, Quaternion, Vec3};

record! {
    /// Something that repeats. It is a function of the tick, so it needs no state and never drifts.
    Cycle {
        /// In ticks. 0 stands still.
        period: u32,
        /// How far it has come at tick 0.
        phase: Angle,
    }
}

impl Cycle {
    /// How far round it is, from 0 up to one turn.
    pub fn at(&self, tick: u32) -> Angle {
        let within = tick.checked_rem(self.period).unwrap_or(0);
        let turns = (u64::from(within) << Factor::FRAC_NBITS) / u64::from(self.period.max(1));
        let angle = self.phase + Angle::from_turns(Factor::from_bits(turns as i32));
        Angle::from_turns(angle.turns.frac())
    }
}

record! {
    /// One rotation, scale, shear or translation, which may be in motion.
    Step in b"STEP" {
        /// One of [`Self::ROTATE`], [`Self::SCALE`], [`Self::SHEAR`] and [`Self::TRANSLATE`].
        kind: u16,
        /// [`Self::LOOP`] or [`Self::SWING`].
        motion: u16,
        /// A rotation's axis, of length 1.
        axis: Direction,
        /// The value at the start of the cycle.
        from: Vec3,
        /// The value that it moves toward.
        to: Vec3,
        /// When it is where.
        cycle: Cycle,
        /// Keyframes for the value's x, which y's and z's follow. They replace `from` and `to`.
        track: Track,
    }
}

impl Step {
    /// The value's x is an angle in turns.
    pub const ROTATE: u16 = 0;
    /// The value is a factor for each axis.
    pub const SCALE: u16 = 1;
    /// The value is as in [`Affine::shear`].
    pub const SHEAR: u16 = 2;
    /// The value is an offset.
    pub const TRANSLATE: u16 = 3;

    /// Goes from `from` to `to` at a steady speed, then starts again.
    pub const LOOP: u16 = 0;
    /// Goes there and back like a pendulum.
    pub const SWING: u16 = 1;

    /// Its matrix at a tick.
    pub fn matrix(&self, keys: &[Key], tick: u32) -> Affine {
        let angle = self.cycle.at(tick);
        let progress = match self.motion {
            Self::SWING => (Factor::ONE - angle.cos()) / 2,
            _ => angle.turns,
        };
        let value = (self.from + (self.to - self.from) * progress).to_array();
        let keyed = |i: u32| self.track.sibling(i).at(keys, tick);
        let value = Vec3::from([0, 1, 2].map(|i| keyed(i).unwrap_or(value[i as usize])));
        let [x, y, z] = value.to_array().map(Fx::saturating_to_num);
        match self.kind {
            Self::ROTATE => Affine::rotation(Quaternion::about(self.axis, Angle::from_turns(x))),
            Self::SCALE => Affine::scale(Direction::new(x, y, z)),
            Self::SHEAR => Affine::shear(x, y, z),
            _ => Affine::translation(value),
        }
    }
}

record! {
    /// A moving frame of reference. Where a record names [`NONE`](super::NONE), it is the world.
    Node in b"NODE" {
        /// An earlier node that carries this one.
        parent: u32,
        /// Its first step. They are stored in the order in which they act.
        first_step: u32,
        /// How many it has, at most [`Self::MAX_STEPS`].
        step_count: u32,
        /// If a simulation moves it, its place among the nodes that are so moved. That matrix
        /// acts after its steps.
        driver: u32,
    }
}

impl Node {
    /// The most steps in a node.
    pub const MAX_STEPS: u32 = 32;

    /// From its space to its parent's at a tick: its part of `steps`, multiplied together.
    pub fn matrix(&self, steps: &[Step], keys: &[Key], tick: u32) -> Affine {
        let steps = self.steps(steps).unwrap_or_default().iter();
        let matrices = steps.map(|step| step.matrix(keys, tick));
        matrices
            .reduce(|first, next| next * first)
            .unwrap_or_default()
    }

    /// Its own part of all the steps, if it has a valid one.
    pub(super) fn steps<'a>(&self, all: &'a [Step]) -> Option<&'a [Step]> {
        let steps = all.get(self.first_step as usize..)?;
        steps
            .get(..self.step_count as usize)
            .filter(|_| self.step_count <= Self::MAX_STEPS)
    }
}

record! {
    /// When something is drawn.
    Role {
        /// 0 to 2, as in the constants.
        code: u32,
    }
}

impl Role {
    /// Always.
    pub const SUBJECT: Self = Self { code: 0 };
    /// Unless the settings are plain, and before anything else that is blended.
    pub const FLOOR: Self = Self { code: 1 };
    /// Just after the floor, while shadows are allowed.
    pub const SHADOW: Self = Self { code: 2 };
}

record! {
    /// A mesh in its place.
    Instance in b"INST" {
        /// The node that carries it.
        node: u32,
        /// Its shape.
        mesh: u32,
        /// Its surface.
        material: u32,
        /// When it is drawn.
        role: Role,
        /// From the mesh's space to the node's.
        transform: Affine,
    }
}

record! {
    /// A straight line.
    LineRecord in b"LINE" {
        /// The node that carries it.
        node: u32,
        /// In the node's space.
        ends: [Vec3; 2],
        /// In points.
        width: Fx,
        /// Above 1 it glows.
        color: Color,
        /// From 0 to 1.
        alpha: Fx,
        /// 1 if it adds its light to what lies behind.
        additive: u32,
    }
}

record! {
    /// A picture that always faces the camera.
    BillboardRecord in b"BILL" {
        /// The node that carries it.
        node: u32,
        /// Its surface, drawn unlit.
        material: u32,
        /// In the node's space.
        center: Vec3,
        /// The width and the height, in the world's units.
        size: [Fx; 2],
        /// Its turn about the line of sight.
        roll: Angle,
    }
}

record! {
    /// Text over the finished picture.
    Label in b"LABL" {
        /// [`Self::ON_SCREEN`], [`Self::IN_SCENE`] or [`Self::MATRIX`].
        kind: u32,
        /// The node that it follows, or whose matrix it shows.
        node: u32,
        /// UTF-8, in lines, at most [`Self::MAX_BYTES`] long.
        text: Span,
        /// On the screen, x and y from -1 to 1 across the picture. In the scene, a point.
        position: Vec3,
        /// The height of a line, in points.
        size: Fx,
        /// Red, green and blue.
        color: [u8; 3],
        /// Left, centre or right, counted from 0.
        align: u8,
    }
}

impl Label {
    /// Text at a fixed place.
    pub const ON_SCREEN: u32 = 0;
    /// Text that follows a point.
    pub const IN_SCENE: u32 = 1;
    /// The matrix from the node's space to its parent's, at a fixed place.
    pub const MATRIX: u32 = 2;

    /// The longest text.
    pub const MAX_BYTES: usize = 1024;
}

record! {
    /// What the cartridge was packed from.
    Source in b"FROM" {
        /// The triangles in the models and primitives, once for each instance.
        triangles: u32,
    }
}
