//! How a stage draws.

use super::flags::flags;
use crate::cartridge::Preset;
use crate::image::Size;
use crate::lanes::Simd;

flags! {
    /// The effects that a scene may use. Scenes have bloom and a floor's shadow; turning off
    /// one that a scene does not have changes nothing.
    Effects {
        /// The glow around whatever is brighter than white.
        BLOOM = 0,
        /// Star glare.
        STAR = 1,
        /// Depth of field.
        DOF = 2,
        /// Haze and sky.
        SCATTERING = 3,
        /// Shadows, among them the one on a model's floor.
        SHADOWS = 4,
        /// Simulated hair and cloth.
        PHYSICS = 5,
    }
}

impl Effects {
    /// Each effect with its name on the command line.
    pub const NAMED: [(&'static str, Self); 6] = [
        ("bloom", Self::BLOOM),
        ("star", Self::STAR),
        ("dof", Self::DOF),
        ("scattering", Self::SCATTERING),
        ("shadows", Self::SHADOWS),
        ("physics", Self::PHYSICS),
    ];
}

/// How a stage draws. `simd`, `band_rows` and `threads` change the speed and never a pixel.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The frame's size.
    pub size: Size,
    /// The level of quality.
    pub preset: Preset,
    /// A black background, no floor, no effects, no dither and an exposure of 1.
    pub plain: bool,
    /// The effects that are allowed.
    pub effects: Effects,
    /// Whether gradients are dithered.
    pub dither: bool,
    /// Starts whatever is random in a scene.
    pub seed: u32,
    /// The instruction set of the pixel loops.
    pub simd: Simd,
    /// How many rows are drawn at once: fewer need less memory, more are faster. It is rounded
    /// up to a whole number of bloom's cells.
    pub band_rows: u16,
    /// How many bands are drawn at once. Without the `threads` feature it counts as 1.
    pub threads: u16,
}

impl Settings {
    /// The best picture, on one thread.
    pub fn desktop(size: Size) -> Self {
        Self {
            preset: Preset::Desktop,
            simd: Simd::best(),
            band_rows: 64,
            ..Self::board(size)
        }
    }

    /// A microcontroller's picture, in little memory.
    pub const fn board(size: Size) -> Self {
        Self {
            size,
            preset: Preset::Board,
            plain: false,
            effects: Effects::ALL,
            dither: true,
            seed: 0,
            simd: Simd::SCALAR,
            band_rows: 16,
            threads: 1,
        }
    }

    /// Whether an effect is on, given `plain` too.
    pub const fn allows(&self, effect: Effects) -> bool {
        !self.plain && self.effects.contains(effect)
    }
}
