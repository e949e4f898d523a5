//! What the ground is made of, and how its pieces move.

use bytemuck::{Pod, Zeroable};

use crate::math::Fx;

/// A kind of ground (after Sumner, O'Brien and Hodgins). Slopes are tangents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Soil {
    /// A cell collapses while it is steeper than this toward some neighbour.
    pub stop_slope: Fx,
    /// It then sheds toward every neighbour to which it is steeper than this.
    pub outside_slope: Fx,
    /// The same for a neighbour that the tool hangs over.
    pub inside_slope: Fx,
    /// The share of the mean drop that one collapse moves, from 0 to 1.
    pub roughness: Fx,
    /// The share that a pressed cell passes outward, from 0 to 1. The rest is compacted.
    pub spread: Fx,
}

impl Soil {
    /// The slope that nothing reaches.
    pub const NEVER: Fx = Fx::lit("127");

    /// Low rims that slump.
    pub const SAND: Self = Self {
        stop_slope: Fx::lit("1.03125"),
        outside_slope: Fx::lit("0.466"),
        inside_slope: Fx::lit("1.03125"),
        roughness: Fx::lit("0.2"),
        spread: Fx::lit("0.3"),
    };
    /// High rims that stand.
    pub const MUD: Self = Self {
        stop_slope: Fx::lit("1.965"),
        outside_slope: Fx::lit("1.965"),
        inside_slope: Self::NEVER,
        spread: Fx::lit("0.41"),
        ..Self::SAND
    };
    /// Sheer walls and no rims.
    pub const SNOW: Self = Self {
        stop_slope: Self::NEVER,
        outside_slope: Self::NEVER,
        spread: Fx::ZERO,
        ..Self::MUD
    };
}

/// How discrete elements meet each other, the ground and a body (after Cundall and Strack).
/// After two elements bounce, or one rolls, speeds are right to 5% of the first speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Contact {
    /// The share of critical damping, from 0.05 to 1. At 0.3, 46% of an impact's speed comes back.
    pub damping: Fx,
    /// Coulomb's coefficient, from 0 to 2.
    pub friction: Fx,
    /// The arm of the torque against rolling, in radii, from 0 to 1.
    pub rolling: Fx,
}

impl Contact {
    /// Dry sand's.
    pub const SAND: Self = Self {
        damping: Fx::lit("0.3"),
        friction: Fx::lit("0.5"),
        rolling: Fx::lit("0.2"),
    };
}

/// The laws of a [`Sandbox`](super::Sandbox). A value out of its range counts as the nearest in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Physics {
    /// May change between steps.
    pub soil: Soil,
    /// May change between steps.
    pub contact: Contact,
    /// In cells a step a step, from 1/256 to 1.
    pub gravity: Fx,
    /// An element is 2 to this power cells across, from 1 to 3.
    pub element_bits: u8,
    /// About the most cells that collapse in a step. The others wait their turn.
    pub budget: u32,
    /// Whether a step may use several threads, with the `threads` feature. It ends the same.
    pub threads: bool,
}

impl Default for Physics {
    fn default() -> Self {
        Self {
            soil: Soil::SAND,
            contact: Contact::SAND,
            gravity: const { Fx::lit("0.125") },
            element_bits: 1,
            budget: u32::MAX,
            threads: false,
        }
    }
}

/// [`Physics`] within its ranges, as plain integers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Laws {
    /// In height units a cell, like the next two.
    pub stop: i32,
    pub outside: i32,
    pub inside: i32,
    /// In 4096ths, like the next four.
    pub roughness: i32,
    pub spread: i32,
    pub damping: i32,
    pub friction: i32,
    pub rolling: i32,
    /// As [`Fx`] bits.
    pub gravity: i32,
    pub element_bits: u32,
    /// A step has 2 to this power substeps.
    pub substep_bits: u32,
    pub budget: u32,
    pub threads: bool,
}

impl Laws {
    pub fn new(physics: &Physics) -> Self {
        let Physics { soil, contact, .. } = physics;
        let slope = |it: Fx| it.clamp(Fx::ONE / 16, Soil::NEVER).to_bits() >> 8;
        let share = |it: Fx, most: i32| it.to_bits().clamp(0, most << 16) >> 4;
        let gravity = physics.gravity.to_bits().clamp(1 << 8, 1 << 16);
        let element_bits = physics.element_bits.clamp(1, 3).into();
        // Its own weight may squeeze an element by about a twentieth.
        let is_soft = |bits: &u32| gravity >> (element_bits + 2 * bits) > 144;
        Self {
            stop: slope(soil.stop_slope),
            outside: slope(soil.outside_slope.min(soil.stop_slope)),
            inside: slope(soil.inside_slope),
            roughness: share(soil.roughness, 1),
            spread: share(soil.spread, 1),
            damping: share(contact.damping.max(Fx::ONE / 20), 1),
            friction: share(contact.friction, 2),
            rolling: share(contact.rolling, 1),
            gravity,
            element_bits,
            substep_bits: (0..4).take_while(is_soft).count() as u32,
            budget: physics.budget,
            threads: physics.threads,
        }
    }

    /// From diameters a substep to cells a step.
    pub const fn speed_bits(&self) -> u32 {
        self.element_bits + self.substep_bits
    }
}
