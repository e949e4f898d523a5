//! Boards, and the images that go into their flash.
//!
//! ```
//! use halation_packer::board::Board;
//!
//! let board = Board::find("pico-display-2")?;
//! let packed = halation_packer::pack("affine", board.budget())?;
//! let uf2 = board.cartridge_image(&packed)?.file();
//! assert!(uf2.starts_with(b"UF2\n"));
//! # anyhow::Ok(())
//! ```

mod checks;
mod file;
mod image;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
pub use halation_board::{Chip, Wiring};
use halation_core::image::Size;
use serde::Deserialize;

pub use self::image::Image;
use crate::import::files;
use crate::{Budget, Packed};

macro_rules! board_files {
    ($($name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!("../../boards/", $name, ".toml")))),+]
    };
}

const BUILT_IN: &[(&str, &str)] = board_files![
    "pico-display-2",
    "pico-lcd-1.3",
    "pico-lcd-2",
    "picosystem",
    "pico2-display-2",
    "pico2-lcd-1.3",
    "pico2-lcd-2",
    "esp32c6",
    "qemu-m0",
    "qemu-m4",
    "qemu-riscv",
];

/// A chip, a panel, and the wires between them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    /// What [`Self::find`] was given.
    pub name: String,
    /// What it is, in a line.
    pub description: String,
    /// How far it has been verified, in a line.
    pub verified: String,
    /// The chip that content is packed for.
    pub chip: Chip,
    /// The processor that QEMU stands in for, if this is no physical board.
    pub qemu: Option<Qemu>,
    /// The panel and the pins.
    pub wiring: Wiring,
    /// The board file that was read, if one was.
    pub source: Option<PathBuf>,
}

/// A processor that QEMU emulates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Qemu {
    /// Cortex-M0+.
    M0,
    /// Cortex-M4F.
    M4,
    /// 32-bit RISC-V.
    RiscV,
}

impl Board {
    /// Every built-in board.
    pub fn all() -> impl Iterator<Item = Self> {
        BUILT_IN.iter().filter_map(|(name, _)| Self::named(name))
    }

    /// A built-in board by its name, or the board that a `.toml` file describes.
    pub fn find(board: impl AsRef<Path>) -> Result<Self> {
        let path = board.as_ref();
        let name = path.display().to_string();
        if let Some(board) = Self::named(&name) {
            return Ok(board);
        }
        let extension = path.extension().unwrap_or_default();
        if !extension.eq_ignore_ascii_case("toml") {
            bail!(
                "there is no board named \"{name}\"; give a .toml board file or one of {}",
                names()
            );
        }
        let read = files::read(path).and_then(|bytes| file::parse(&name, &files::text(&bytes)));
        Ok(Self {
            source: Some(path.to_owned()),
            ..read.with_context(|| format!("cannot load the board file {name}"))?
        })
    }

    fn named(name: &str) -> Option<Self> {
        let (name, text) = BUILT_IN.iter().find(|it| it.0.eq_ignore_ascii_case(name))?;
        Some(file::parse(name, text).expect("the built-in board files are tested"))
    }

    /// The screen's size.
    pub fn panel(&self) -> Size {
        let [width, height] = self.wiring.size;
        Size::new(width, height).expect("a board file's size is checked")
    }

    /// What its player leaves for a cartridge.
    pub fn budget(&self) -> Budget {
        let memory = self.chip.memory();
        Budget {
            chip: Some(self.chip.name()),
            panel: self.panel(),
            arena_bytes: memory.arena_bytes(self.wiring.size),
            flash_bytes: memory.cartridge_bytes,
            // The newer chips have slower clocks, but need about half as many cycles.
            frame_cycles: match self.chip {
                Chip::Rp2040 => 6_600_000,
                Chip::Rp2350 => 9_000_000,
                Chip::Esp32c6 => 8_000_000,
            },
        }
    }

    /// Blank flash.
    ///
    /// # Errors
    /// If this is no physical board.
    pub fn image(&self) -> Result<Image> {
        ensure!(
            self.qemu.is_none(),
            "{0} has no flash to write: run it with `cargo xtask emulate --board {0}`",
            self.name
        );
        Ok(Image::new(self.chip))
    }

    /// An image that replaces the user's cartridge, and leaves the player as it is.
    ///
    /// # Errors
    /// If the cartridge is larger than its region, or this is no physical board.
    pub fn cartridge_image(&self, packed: &Packed) -> Result<Image> {
        let (memory, bytes) = (self.chip.memory(), packed.bytes());
        ensure!(
            bytes.len() <= memory.cartridge_bytes,
            "the cartridge takes {} bytes, and {} has {} for it",
            bytes.len(),
            self.name,
            memory.cartridge_bytes
        );
        let mut image = self.image()?;
        image.write(memory.cartridge_offset, bytes);
        Ok(image)
    }
}

fn names() -> String {
    let names: Vec<_> = BUILT_IN.iter().map(|it| it.0).collect();
    names.join(", ")
}
