//! Runs the engine on emulated processors and measures it.
//!
//! `cargo xtask bench` and `cargo xtask emulate` hand over to this package, which keeps xtask
//! itself quick to build.

pub mod bench;
pub mod emulate;
mod picture;
pub mod qemu;
