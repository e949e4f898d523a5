//! What a cartridge is packed for.

use halation_core::image::Size;
use halation_core::stage::Preset;

/// A level of quality, and perhaps a board that the content must fit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Target {
    /// The level of quality.
    pub preset: Preset,
    /// With one, models are simplified until they fit, and what cannot fit is refused.
    pub budget: Option<Budget>,
    /// Whether to fill [`Packed::originals`](crate::Packed::originals), which copies each model.
    pub keeps_originals: bool,
}

/// What a board's player leaves for a cartridge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// One of [`Self::CHIPS`], for a scene file's `board.CHIP` tables.
    pub chip: Option<&'static str>,
    /// The screen.
    pub panel: Size,
    /// The stage's arena.
    pub arena_bytes: usize,
    /// The cartridge's flash region.
    pub flash_bytes: usize,
    /// The work that fits a frame at 30 frames a second, in a Cortex-M0+'s cycles.
    pub frame_cycles: u32,
}

impl Budget {
    /// The chips that a scene file can name.
    pub const CHIPS: [&'static str; 3] = ["rp2040", "rp2350", "esp32c6"];
}

impl From<Preset> for Target {
    fn from(preset: Preset) -> Self {
        Self {
            preset,
            budget: None,
            keeps_originals: false,
        }
    }
}

impl From<Budget> for Target {
    fn from(budget: Budget) -> Self {
        Self {
            preset: Preset::Board,
            budget: Some(budget),
            keeps_originals: false,
        }
    }
}
