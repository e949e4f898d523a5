//! What a cartridge takes of a board's memory.

use anyhow::{Result, ensure};
use halation_core::cartridge::Cartridge;
use halation_core::stage::{ArenaSize, Settings};
use halation_packer::board::Board;
use indicatif::HumanBytes;

/// Bytes that are needed, and bytes that there are.
pub struct Share {
    pub used: usize,
    pub room: usize,
}

impl std::fmt::Display for Share {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [used, room] = [self.used, self.room].map(|bytes| HumanBytes(bytes as u64));
        write!(f, "{used} of {room}")
    }
}

/// A cartridge on a board.
pub struct Needs<'a> {
    board: &'a Board,
    pub flash: Share,
    /// In the bands that the board's player would choose, or else in the thinnest.
    pub ram: Share,
}

impl<'a> Needs<'a> {
    /// What playing with these settings takes.
    pub fn new(cartridge: Cartridge, settings: Settings, board: &'a Board) -> Self {
        let budget = board.budget();
        let room = budget.arena_bytes;
        let thinnest = Settings {
            band_rows: 1,
            ..settings
        };
        let chosen = settings.within(&cartridge, room).unwrap_or(thinnest);
        let ArenaSize { least, fastest } = ArenaSize::of(&cartridge, &chosen);
        Self {
            board,
            flash: Share {
                used: cartridge.bytes().len(),
                room: budget.flash_bytes,
            },
            ram: Share {
                used: if fastest <= room { fastest } else { least },
                room,
            },
        }
    }

    /// Fails with the figures if it does not fit.
    pub fn check(&self) -> Result<()> {
        for (kind, share) in [("flash", &self.flash), ("RAM", &self.ram)] {
            let name = &self.board.name;
            ensure!(
                share.used <= share.room,
                "this does not fit {name}: it needs {share} of {kind}"
            );
        }
        Ok(())
    }
}
