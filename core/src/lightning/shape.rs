//! What decides a bolt's path.

use super::bolt::{Head, Node};
use crate::math::Fx;

/// Where a branch's search cone points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The way that it set out, so that the bolt spreads.
    Tree,
    /// At the bolt's end, so that the bolt stays narrow.
    Straight,
}

/// Which of the cells in the cone a leader steps toward.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// The most probable, as in the paper.
    Highest,
    /// Any, by its probability, as in Niemeyer's dielectric breakdown.
    Random,
}

/// How a bolt grows. Values past their limits count as the limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Where branches go.
    pub form: Form,
    /// How a step is chosen.
    pub choice: Choice,
    /// The search cone's height over the distance between the ends, from 1/16 to 1/2. A step is
    /// half of that height on average, with a deviation of an eighth.
    pub cone_height: Fx,
    /// The cone's radius over its height, up to 2.
    pub cone_radius: Fx,
    /// How far above the end the cone aims, over the level distance left to it, up to 2. The ground
    /// pulls a slanting bolt down short of its end, and about 0.7 makes up for that.
    pub arch: Fx,
    /// How many cells of the cone are compared, up to 12.
    pub candidates: u8,
    /// The power of the potential in a cell's probability. More gives fewer branches.
    pub gamma: Fx,
    /// The runner-up starts a branch if it falls short of the best by at most this fraction.
    pub tie: Fx,
    /// How far a branch is turned from the runner-up, away from its parent, up to 2. At 1 that is
    /// about 45 degrees.
    pub spread: Fx,
    /// The most branches, up to 32.
    pub branches: u8,
    /// How many steps a branch takes, up to 32. Its own branches take half as many.
    pub branch_steps: u8,
    /// How many segments the trunk has, from 2 to 512. Those of branches are about as long.
    pub resolution: u16,
    /// How many cells of the coarsest noise lie along the trunk, up to 32.
    pub frequency: Fx,
    /// How many layers of noise there are, up to 8. Each has twice the frequency of the last.
    pub octaves: u8,
    /// Each layer's amplitude over the last one's, up to 1.
    pub roughness: Fx,
    /// The first layer's amplitude over the cone's height, up to 2.
    pub jitter: Fx,
    /// How far the joints are rounded off, up to 1.
    pub softness: Fx,
}

impl Shape {
    /// The paper's parameters, where it gives them.
    pub const PAPER: Self = Self {
        form: Form::Tree,
        choice: Choice::Highest,
        cone_height: Fx::lit("0.142857"),
        cone_radius: Fx::lit("0.75"),
        arch: Fx::ZERO,
        candidates: 6,
        gamma: Fx::ONE,
        tie: Fx::lit("0.0625"),
        spread: Fx::ZERO,
        branches: 12,
        branch_steps: 6,
        resolution: 50,
        frequency: Fx::lit("2.02"),
        octaves: 4,
        roughness: Fx::lit("0.5"),
        jitter: Fx::lit("0.5"),
        softness: Fx::ZERO,
    };

    /// The same parameters, with what the paper leaves open chosen for a jagged, forked bolt that
    /// lands where it is aimed.
    pub const FORKED: Self = Self {
        arch: Fx::lit("0.7"),
        tie: Fx::lit("0.25"),
        spread: Fx::lit("0.8"),
        branches: 20,
        roughness: Fx::lit("0.8"),
        ..Self::PAPER
    };

    pub(super) const MAX_BRANCHES: usize = 32;
    /// What a trunk usually takes, which sets a branch's share of the segments.
    const TRUNK_STEPS: usize = 14;

    /// How many words of memory a [`Bolt`](super::Bolt) of this shape needs.
    pub const fn words(&self) -> usize {
        (size_of::<Head>() + self.nodes() * size_of::<Node>()) / 4
    }

    pub(super) const fn nodes(&self) -> usize {
        let branches = within(self.branches as usize, 0, Self::MAX_BRANCHES);
        1 + self.trunk_segments() + branches * self.branch_segments()
    }

    pub(super) const fn trunk_segments(&self) -> usize {
        within(self.resolution as usize, 2, 512)
    }

    pub(super) const fn steps_of_branch(&self) -> usize {
        within(self.branch_steps as usize, 1, 32)
    }

    pub(super) const fn branch_segments(&self) -> usize {
        (self.trunk_segments() * self.steps_of_branch()).div_ceil(Self::TRUNK_STEPS)
    }
}

impl Default for Shape {
    fn default() -> Self {
        Self::FORKED
    }
}

const fn within(value: usize, least: usize, most: usize) -> usize {
    match value {
        _ if value < least => least,
        _ if value > most => most,
        _ => value,
    }
}
