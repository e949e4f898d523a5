//! The benchmark workloads, written once for the desktop and the emulated processors, and the
//! jobs that the host sends them. docs/performance.md describes each workload.
#![no_std]

#[cfg(feature = "stopwatch")]
extern crate std;

#[cfg(feature = "stopwatch")]
mod engine;
mod frame;
pub mod job;
#[cfg(feature = "stopwatch")]
pub mod timing;

#[cfg(feature = "stopwatch")]
pub use engine::Engine;
pub use frame::{Frame, Scene, Worker, bands};

/// How many frames a workload has. A figure is their mean.
pub const FRAMES: i32 = 8;

/// Something to draw and time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workload {
    /// A torus of 2,304 triangles in one colour.
    TorusGouraud,
    /// The same torus with a texture.
    TorusTextured,
    /// A torus of 16,384 triangles in one colour.
    TorusDense,
    /// A textured cube, seen from inside.
    RoomFill,
    /// The textured torus in twice the light, with HDR and bloom.
    TorusBloom,
}

impl Workload {
    /// Every workload, in the order of their numbers.
    pub const ALL: [Self; 5] = [
        Self::TorusGouraud,
        Self::TorusTextured,
        Self::TorusDense,
        Self::RoomFill,
        Self::TorusBloom,
    ];

    /// Its name in tables and on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::TorusGouraud => "torus-gouraud",
            Self::TorusTextured => "torus-textured",
            Self::TorusDense => "torus-dense",
            Self::RoomFill => "room-fill",
            Self::TorusBloom => "torus-bloom",
        }
    }
}
