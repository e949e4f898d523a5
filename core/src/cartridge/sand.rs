//! Sand: endless dunes under the wind, or a box with tools.

use super::Dial;
use super::container::{Span, record};
use crate::image::Color;
use crate::math::{Affine, Fx, Vec3};
use crate::sand::draw::Room;
use crate::sand::{Capacity, Contact, Soil};

record! {
    /// The ground. A cartridge that has it also has a [`DunesRecord`] or a [`BoxRecord`], and at
    /// least one [`SoilRecord`].
    SandRecord in b"SAND" {
        /// Where its first cell would be at height 0.
        origin: Vec3,
        /// A cell's width.
        cell: Fx,
        /// What drawing may take.
        room: Room,
        /// See [`Look`](crate::sand::draw::Look). It is in points.
        tolerance: Fx,
    }
}

record! {
    /// A material that the ground may be made of.
    SoilRecord in b"SOIL" {
        /// For the caption, in UTF-8.
        name: Span,
        /// A box's [`Field`](crate::sand::Field) when it is smooth. A smaller one is stretched.
        bed: Span,
        /// How it behaves in a box.
        soil: Soil,
        /// What it shows under white light.
        color: Color,
        /// See [`Look`](crate::sand::draw::Look).
        grain: Fx,
        /// See [`Look`](crate::sand::draw::Look).
        glitter: Fx,
        /// See [`Look`](crate::sand::draw::Look).
        damp: Fx,
    }
}

record! {
    /// Dunes and ripples.
    DunesRecord in b"DUNE" {
        /// The dunes' [`Field`](crate::sand::Field) at tick 0.
        heights: Span,
        /// The same for the ripples, or nothing.
        ripples: Span,
        /// See [`Ripples`](crate::sand::draw::Ripples).
        ripple_depth: Fx,
        /// The same.
        ripple_bits: u8,
        /// The wind takes so many ticks to pass over the dunes, a few rows at a time.
        slices: u8,
        /// How far they are drawn, in cells.
        reach: u16,
        /// The height of the long waves under them, in cells.
        swell: Fx,
        /// From 0 to 1.
        wind: Dial,
        /// Where it blows to, in degrees from -z toward +x.
        heading: Dial,
    }
}

record! {
    /// A sandbox.
    BoxRecord in b"SBOX" {
        /// What it holds.
        capacity: Capacity,
        /// How its elements meet.
        contact: Contact,
        /// In cells a step a step. A step is a tick, or two on a board.
        gravity: Fx,
        /// The height of its untouched surface, in cells.
        level: Fx,
        /// From this far from the eye, and from each doubling of that, traces are half as fine.
        coarse_from: Fx,
        /// See [`Physics`](crate::sand::Physics).
        budget: u32,
        /// The same.
        element_bits: u16,
        /// 1 if it plays by itself until it is touched.
        demonstrates: u16,
    }
}

record! {
    /// An object that works the sand. Its front is +x.
    ToolRecord in b"TOOL" {
        /// For the caption, in UTF-8.
        name: Span,
        /// [`Self::SCOOP`], [`Self::STAMP`], [`Self::ROLL`] or [`Self::DROP`].
        kind: u16,
        /// See [`Shape`](crate::sand::Shape).
        radius: u16,
        /// Its node's driver.
        driver: u32,
        /// Its [`ToolPart`]s.
        parts: Span,
        /// The middle of its box, where the scene has put it.
        pivot: Vec3,
        /// Half of each side of that box, in cells.
        extent: Vec3,
        /// How deep it presses, in cells.
        depth: Fx,
        /// Over the sand's, when it is dropped.
        density: Fx,
    }
}

impl ToolRecord {
    /// Digs, carries and pours. Its mouth is up.
    pub const SCOOP: u16 = 0;
    /// Walks, as a left and a right foot in turn.
    pub const STAMP: u16 = 1;
    /// Rolls on an axle along z.
    pub const ROLL: u16 = 2;
    /// Falls and topples.
    pub const DROP: u16 = 3;
}

record! {
    /// One mesh of a tool.
    ToolPart {
        /// Which.
        mesh: u32,
        /// Replaces the mesh's own, since cells may be too small for `transform` to scale to.
        exponent: i32,
        /// To cells from the tool's pivot.
        transform: Affine,
    }
}
