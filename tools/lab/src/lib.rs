//! Puts firmware on boards, runs it in emulators, measures it, and illustrates the manual.
//!
//! `cargo xtask bench`, `flash`, `emulate` and `pictures` hand over to this package, which keeps xtask itself
//! quick to build.

pub mod bench;
pub mod emulate;
mod emulator;
pub mod flash;
pub mod manual;
mod picture;
pub mod pictures;
pub mod qemu;
pub mod rp2040;
