//! What a stage tells its caller.

use core::fmt;
use core::ops::Add;

use crate::geometry;
use crate::image::BufferError;
use crate::math::Fx;

/// Why a stage refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum StageError {
    /// The arena is smaller than [`ArenaSize::least`](super::ArenaSize::least).
    Arena,
    /// The buffer is smaller than the frame.
    Frame,
    /// The cartridge holds assets, but no scene to play.
    NoCamera,
    /// The desktop's preset was asked for, without the `desktop-preset` feature.
    Preset,
}

impl fmt::Display for StageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Arena => "the arena is too small for this scene at these settings",
            Self::Frame => "the buffer is smaller than the frame",
            Self::Preset => "the cartridge is for a desktop; pack it with --board",
            Self::NoCamera => "the cartridge has no camera, so it cannot be played",
        })
    }
}

impl core::error::Error for StageError {}

/// Every buffer but the caller's frame, which is checked first, comes from the arena.
impl From<BufferError> for StageError {
    fn from(_: BufferError) -> Self {
        Self::Arena
    }
}

/// The work that a frame took. Whatever reaches several bands or passes counts in each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Statistics {
    /// Bands that the scene was drawn into.
    pub bands: u32,
    /// Meshes, lines and billboards that were drawn.
    pub objects: u32,
    /// Their clusters and triangles.
    pub painted: geometry::Statistics,
    /// Under [`Settings::meter`](super::Settings::meter), about what a Cortex-M0+ would spend on
    /// filling those triangles.
    pub cycles: u32,
}

impl Add for Statistics {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.painted += other.painted;
        Self {
            bands: self.bands.saturating_add(other.bands),
            objects: self.objects.saturating_add(other.objects),
            painted: self.painted,
            cycles: self.cycles.saturating_add(other.cycles),
        }
    }
}

/// A number of the scene's that the user may set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter<'a> {
    /// What a [`Turn`](super::Turn) knows it by.
    pub dial: u16,
    /// Its key in the scene file, such as `dof.focus`.
    pub name: &'a str,
    /// What it is now.
    pub value: Fx,
    /// The least and the most that it can be.
    pub range: [Fx; 2],
    /// What it is a multiple of, or 0 if it may be anything in the range.
    pub step: Fx,
    /// What a scene file calls the values 0, 1 and so on, with spaces between. Empty for a number.
    pub words: &'a str,
}
