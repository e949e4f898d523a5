//! What `cargo xtask` and the lab share: running programs, installing them, and building firmware.

pub mod command;
pub mod espflash;
pub mod firmware;
pub mod node;
pub mod packages;
mod toolchain;
