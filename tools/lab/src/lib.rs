//! Puts firmware on boards, runs it in emulators, and measures it.
//!
//! `cargo xtask bench`, `flash` and `emulate` hand over to this package, which keeps xtask itself
//! quick to build.

pub mod bench;
pub mod emulate;
mod emulator;
pub mod flash;
mod picture;
pub mod qemu;
pub mod rp2040;
