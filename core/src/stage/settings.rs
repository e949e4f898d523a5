//! How a stage draws.

use super::flags::flags;
use super::{ArenaSize, StageError};
use crate::cartridge::{Cartridge, Preset, Quality};
use crate::image::Size;
use crate::lanes::Simd;
use crate::post::Pyramid;

flags! {
    /// The effects that a scene may use. Turning off one that it does not have changes nothing.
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
    /// Those that a cartridge starts with.
    pub fn of(cartridge: &Cartridge<'_>) -> Self {
        let off = cartridge.single().map_or(0, |it: &Quality| it.off);
        Self::ALL.without(Self::from_bits(off))
    }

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
    /// Whether a desktop counts [`Statistics::cycles`](super::Statistics::cycles).
    pub meter: bool,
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
            meter: false,
        }
    }

    /// What a cartridge asks for on a board's panel. The size is the panel's over
    /// [`Cartridge::scale`], rounded up, and the panel shows each pixel that many times each way.
    pub fn panel(cartridge: &Cartridge<'_>, panel: Size) -> Self {
        let [width, height] =
            [panel.width(), panel.height()].map(|it| it.div_ceil(cartridge.scale()));
        Self {
            preset: cartridge.preset(),
            effects: Effects::of(cartridge),
            ..Self::board(Size::new(width, height).unwrap_or(panel))
        }
    }

    /// The same picture in the bands that are fastest for a panel, in an arena of so many bytes.
    ///
    /// # Errors
    /// If even the thinnest bands need more.
    pub fn within(self, cartridge: &Cartridge<'_>, bytes: usize) -> Result<Self, StageError> {
        let height = self.size.height();
        // A player queues a quarter of a panel's pixels, and would stand idle after a taller band.
        let most = height.div_ceil(Pyramid::BAND_ROWS);
        let counts = most.min(if cartridge.scale() == 1 { 4 } else { 1 })..=most;
        let choices = counts.map(|bands| Self {
            band_rows: height.div_ceil(bands),
            ..self
        });
        let size = |it: &Self| ArenaSize::of(cartridge, it);
        // Drawing once in thin bands beats drawing twice, down to about this many rows.
        let mut once = choices
            .clone()
            .take_while(|it| it.band_rows >= (height / 4).min(8));
        (once.find(|it| size(it).fastest <= bytes))
            .or_else(|| { choices }.find(|it| size(it).least <= bytes))
            .ok_or(StageError::Arena)
    }

    /// Whether an effect is on, given `plain` too.
    pub const fn allows(&self, effect: Effects) -> bool {
        !self.plain && self.effects.contains(effect)
    }
}
