//! Where figures are measured.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use halation_core::image::Size;

use super::desktop::build_stopwatch;
use crate::qemu::{Image, Processor};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Target {
    M0,
    M4,
    Rp2040,
    #[value(name = Self::Desktop640.name())]
    Desktop640,
    #[value(name = Self::Desktop1920.name())]
    Desktop1920,
    /// Packing, start-up, GIF export and the window, in the release build of `halation`
    Commands,
    /// The same program on inputs of a usual size, of ten times that, and past the limits
    Limits,
}

impl Target {
    pub const USUAL: [Self; 6] = [
        Self::M0,
        Self::M4,
        Self::Rp2040,
        Self::Desktop640,
        Self::Desktop1920,
        Self::Commands,
    ];

    pub const fn name(self) -> &'static str {
        match self {
            Self::M0 => "m0",
            Self::M4 => "m4",
            Self::Rp2040 => "rp2040",
            Self::Desktop640 => "desktop-640x448",
            Self::Desktop1920 => "desktop-1920x1080",
            Self::Commands => "commands",
            Self::Limits => "limits",
        }
    }

    pub const fn processor(self) -> Option<Processor> {
        match self {
            Self::M0 => Some(Processor::M0),
            Self::M4 => Some(Processor::M4),
            _ => None,
        }
    }

    pub const fn size(self) -> Size {
        match self {
            Self::M0 | Self::M4 | Self::Rp2040 => const { Size::new(320, 240).unwrap() },
            Self::Desktop640 | Self::Commands | Self::Limits => {
                const { Size::new(640, 448).unwrap() }
            }
            Self::Desktop1920 => const { Size::new(1920, 1080).unwrap() },
        }
    }
}

/// What draws the workloads on a target.
pub(super) enum Program {
    Firmware(Image),
    Stopwatch(PathBuf),
}

impl Program {
    pub fn build(target: Target, image: &str) -> Result<Self> {
        Ok(match target.processor() {
            Some(processor) => Self::Firmware(Image::build(processor, image)?),
            None => Self::Stopwatch(build_stopwatch()?),
        })
    }
}
