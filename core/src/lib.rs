//! A fixed-point 3D engine with HDR and bloom, for microcontrollers and desktops alike.
//!
//! It uses no heap and no floats at run time, draws into memory that the caller lends, and
//! gives the same bytes on every processor. Public maths saturates and kernels wrap, so no
//! input panics and debug builds agree with release builds.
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
