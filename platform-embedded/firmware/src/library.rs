//! The scenes in flash: the user's own, then the built-in ones.

use core::fmt;

use halation_board::{Memory, Setup};
use halation_core::cartridge::{Cartridge, CartridgeError, Header};
use halation_core::stage::StageError;

/// The user's cartridge, by its place among the scenes.
pub const OWN: usize = 0;

/// Why a scene cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, defmt::Format)]
pub enum Trouble {
    Missing,
    Cartridge(CartridgeError),
    Stage(StageError),
}

impl fmt::Display for Trouble {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => f.write_str("no cartridge; make one with halation pack"),
            Self::Cartridge(CartridgeError::Newer) => {
                f.write_str("the cartridge is newer than this player; run cargo xtask flash")
            }
            Self::Cartridge(error) => error.fmt(f),
            Self::Stage(StageError::Arena) => {
                f.write_str("the scene needs more RAM; pack it for this board")
            }
            Self::Stage(error) => error.fmt(f),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Library<'a> {
    pub flash: &'a [u8],
    pub setup: &'a Setup,
    pub memory: Memory,
}

impl<'a> Library<'a> {
    /// Each scene's name, in the order that [`Self::open`] numbers them.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        let shelf = self.setup.shelf.iter();
        let names = shelf.map_while(|it| str::from_utf8(it.name.of(self.flash)).ok());
        let built_in = names.take_while(|name| !name.is_empty());
        ["Your cartridge"].into_iter().chain(built_in)
    }

    /// Whether a scene's place in flash is erased.
    pub fn is_missing(&self, scene: usize) -> bool {
        let mut start = self.bytes(scene).iter().take(size_of::<Header>());
        start.all(|&byte| byte == 0xff)
    }

    pub fn open(&self, scene: usize) -> Result<Cartridge<'a>, Trouble> {
        if self.is_missing(scene) {
            return Err(Trouble::Missing);
        }
        Cartridge::new(self.bytes(scene)).map_err(Trouble::Cartridge)
    }

    fn bytes(&self, scene: usize) -> &'a [u8] {
        let bytes = match scene.checked_sub(1) {
            None => self.flash.get(self.memory.cartridge_offset..),
            Some(place) => (self.setup.shelf.get(place)).map(|it| it.cartridge.of(self.flash)),
        };
        bytes.unwrap_or_default()
    }
}
