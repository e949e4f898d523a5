//! A fixed-point 3D engine with HDR and bloom, for microcontrollers and desktops alike.
//!
//! It uses no heap and no floats at run time, draws into memory that the caller lends, and
//! gives the same bytes on every processor. Public maths saturates and kernels wrap, so no
//! input panics and debug builds agree with release builds.
//!
//! | To | Start at | In `examples/` |
//! |---|---|---|
//! | Draw your own meshes in your own loop | [`geometry`] | `mesh` |
//! | Add bloom, star glare or depth of field to your own pixels | [`post`] | `bloom` |
//! | Mix with embedded-graphics | [`image::Rows`] | `gauge` |
//! | Simulate and draw sand | [`sand`] | `sand` |
//! | Strike with lightning | [`lightning`] | `lightning` |
//! | Play a packed model or scene file | [`stage::Stage`], [`include_cartridge!`] | `cartridge` |
//!
//! [`sky`], [`shadow`], [`motion`], [`whiteboard`] and [`wiimote`] work alone too.
//!
//! | Feature | Effect |
//! |---|---|
//! | `desktop-preset` (default) | A stage can play at the desktop's quality. Firmware is smaller without it |
//! | `simd`, `threads` | AVX2 or NEON, and bands in parallel. Both need `std`, and neither changes a pixel |
//! | `defmt` | `defmt::Format` on errors and statistics |
//! | `micromath` | Conversions from micromath's vectors and quaternions |
#![no_std]

#[cfg(any(test, feature = "threads"))]
extern crate std;

pub mod cartridge;
pub mod geometry;
pub mod image;
pub mod lanes;
pub mod light;
pub mod lightning;
pub mod math;
mod memory;
pub mod motion;
pub mod post;
pub mod raster;
pub mod sand;
pub mod shadow;
pub mod sky;
pub mod stage;
pub mod whiteboard;
pub mod wiimote;

/// Makes a cartridge file part of the program, and gives what
/// [`Cartridge::new`](cartridge::Cartridge::new) returns for it.
///
/// It takes the path that `include_bytes!` would, and adds the alignment that a cartridge needs:
/// `include_cartridge!(concat!(env!("OUT_DIR"), "/ship.cart"))?`.
#[macro_export]
macro_rules! include_cartridge {
    ($path:expr) => {{
        #[repr(C, align(4))]
        struct Aligned<T: ?Sized>(T);
        static FILE: &Aligned<[u8]> = &Aligned(*include_bytes!($path));
        $crate::cartridge::Cartridge::new(&FILE.0)
    }};
}
