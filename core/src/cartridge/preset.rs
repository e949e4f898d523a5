//! The level of quality that a cartridge is packed for and played at.

use super::container::record;

/// A level of quality. Each gives the same pixels on every processor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Preset {
    /// 32-bit depth and fine vertices.
    #[default]
    Desktop = 0,
    /// 16-bit depth and fast vertices.
    Board = 1,
}

impl Preset {
    /// Every preset.
    pub const ALL: [Self; 2] = [Self::Desktop, Self::Board];

    /// Its name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Desktop => "desktop",
            Self::Board => "board",
        }
    }
}

record! {
    /// The [`Preset`] that the assets were packed for. Without this record it is the desktop's.
    PresetRecord in b"PSET" {
        /// Desktop or board, counted from 0.
        code: u32,
    }
}

impl PresetRecord {
    /// The record of a preset.
    pub const fn new(preset: Preset) -> Self {
        Self {
            code: preset as u32,
        }
    }

    pub(super) fn view(&self) -> Option<Preset> {
        Preset::ALL.into_iter().find(|&it| Self::new(it) == *self)
    }
}

record! {
    /// How a scene asks to be played. Without this record it is at full size with every effect.
    Quality in b"QUAL" {
        /// A panel shows each pixel this many times across and down: 1 or 2.
        scale: u16,
        /// The [bits](crate::stage::Effects::bits) of the effects that start switched off.
        off: u16,
    }
}
