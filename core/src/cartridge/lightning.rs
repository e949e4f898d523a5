//! Lightning: its settings, conductors, charges and scheduled strikes.

use super::container::record;
use super::{Dial, Span};
use crate::image::Color;
use crate::math::{Fx, Vec3};

record! {
    /// How bolts grow. The fields are those of [`Shape`](crate::lightning::Shape).
    ShapeRecord {
        /// 1 for the straight form, 0 for the tree.
        straight: u8,
        /// 1 if steps are drawn by their probability.
        random: u8,
        /// How many cells are compared.
        candidates: u8,
        /// The most branches.
        branches: u8,
        /// The steps in each.
        branch_steps: u8,
        /// The layers of noise.
        octaves: u8,
        /// The trunk's segments.
        resolution: u16,
        /// Over the distance between the ends.
        cone_height: Fx,
        /// Over the cone's height.
        cone_radius: Fx,
        /// How far above the end the cone aims.
        arch: Fx,
        /// How near a tie must be to branch.
        tie: Fx,
        /// How far branches turn away.
        spread: Dial,
        /// The power of the potential.
        gamma: Dial,
        /// Of the coarsest noise.
        frequency: Dial,
        /// Each layer's amplitude over the last one's.
        roughness: Dial,
        /// The first layer's amplitude.
        jitter: Dial,
        /// How far joints are rounded.
        softness: Dial,
    }
}

record! {
    /// How bolts are drawn. The fields are those of [`Look`](crate::lightning::Look), in points.
    LookRecord {
        /// Of the sheath and the halo.
        color: Color,
        /// Of sparks.
        ember: Color,
        /// Of the core at its peak.
        brightness: Dial,
        /// Of the trunk's core.
        width: Dial,
        /// The sheath's radius.
        glow: Dial,
        /// The halo's radius.
        halo: Fx,
        /// How many fly from where a bolt lands.
        sparks: u32,
    }
}

record! {
    /// How bolts light the scene at their peak.
    FlashRecord {
        /// Of all their light.
        color: Color,
        /// Multiplies it for the line lights.
        strength: Dial,
        /// Multiplies it for ambient light from above.
        ambient: Dial,
        /// Multiplies it for the point that casts shadows and lights the clouds.
        casting: Dial,
        /// See [`Light::Line`](crate::light::Light::Line).
        reach: Fx,
        /// How many line lights the bolts share.
        lines: u16,
        /// 1 if they are rows of dipoles.
        dipole: u16,
    }
}

record! {
    /// Lightning. Without this record there is none.
    LightningRecord in b"BOLT" {
        /// The middle of the potential's grid.
        center: Vec3,
        /// The length of its side.
        size: Fx,
        /// How many cells lie along that.
        cells: u8,
        /// How many sweeps a solve takes.
        sweeps: u8,
        /// How many of them one tick does.
        sweeps_per_tick: u8,
        /// How many bolts can be alive at once, up to [`Self::MAX_BOLTS`].
        bolts: u8,
        /// The seconds of the leader, the return stroke and the afterglow.
        times: [Fx; 3],
        /// 1 for the envelopes as the paper prints them.
        printed: u32,
        /// How bolts grow.
        shape: ShapeRecord,
        /// How they are drawn.
        look: LookRecord,
        /// How they light the scene.
        flash: FlashRecord,
    }
}

impl LightningRecord {
    /// The most bolts that are alive at once.
    pub const MAX_BOLTS: u8 = 8;
}

record! {
    /// Surfaces that attract bolts.
    ConductorRecord in b"COND" {
        /// The node that carries them.
        node: u32,
        /// A [`Vec3`] on the surface for each cell that they fill, in the node's space.
        points: Span,
    }
}

record! {
    /// A charge that is there from the start.
    ChargeRecord in b"CHRG" {
        /// Where it is.
        position: Vec3,
        /// From -1, which repels, to 1, which attracts.
        potential: Fx,
    }
}

impl ChargeRecord {
    /// The most charges, the user's included.
    pub const MAX: usize = 8;
}

record! {
    /// A strike that happens by itself.
    StrikeRecord in b"STRK" {
        /// When its leader sets out.
        tick: u32,
        /// It comes again after so many ticks, unless this is 0.
        period: u32,
        /// Where it starts and where it aims.
        ends: [Vec3; 2],
        /// How far each end may stray along x and z.
        scatter: [Fx; 2],
    }
}
