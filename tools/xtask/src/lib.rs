//! What `cargo xtask` and the lab share: running programs, installing them, and building firmware.

pub mod command;
pub mod firmware;
pub mod packages;
mod toolchain;
