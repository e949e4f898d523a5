//! Checks of the whole product: the firmware in emulators, the packages and the manual.
//! `cargo xtask test` installs what they need.

mod bench;
mod commands;
mod flashing;
mod gallery;
mod images;
mod install;
mod library;
mod manual;
mod pico;
mod same_pixels;

use std::sync::OnceLock;

use halation_lab::qemu::{Image, Processor};
use halation_workloads::job::Request;

/// The player for a processor, built once.
fn player(processor: Processor) -> &'static Image {
    static IMAGES: [OnceLock<Image>; 3] = [const { OnceLock::new() }; 3];
    IMAGES[processor as usize].get_or_init(|| Image::build(processor, "player").unwrap())
}

/// The frame after some ticks.
fn request(size: [u16; 2], ticks: u32, flags: u16) -> Request {
    Request {
        size,
        band_rows: 16,
        flags,
        subject: ticks,
        seed: 7,
    }
}
