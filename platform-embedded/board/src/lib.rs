//! What the packer and the firmware agree on: each chip's memory, and the record in flash that
//! tells the player how its board is wired.
//!
//! ```
//! use halation_board::Chip;
//!
//! let memory = Chip::Rp2040.memory();
//! assert_eq!(memory.cartridge_offset, 1 << 20);
//! assert!(memory.arena_bytes([320, 240]) > 180 << 10);
//! ```
#![no_std]

mod chip;
mod setup;

pub use chip::{Chip, Memory, SECTOR_BYTES, ring_bytes};
pub use setup::{Controller, Key, Pin, Region, Setup, Shelved, Start, Wiring};
