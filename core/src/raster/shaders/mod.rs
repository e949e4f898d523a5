//! The surfaces whose light comes from their vertices.
//!
//! [`General`] can draw any of them. The others are the common cases, cut down to what a
//! board's registers can hold. White lights need only one channel.

mod general;
mod meter;
mod palette;
mod solid;
mod tile;
mod tiled;

pub use general::General;
pub use meter::Meter;
pub use palette::{Palettes, with_palette};
pub use solid::{Smooth, Solid, Veil};
pub use tile::can_tile;
pub use tiled::{Lit, Sheer, Tiled};

use super::sampler::ALTERNATE_BYTES;
use crate::image::Format;
use crate::lanes::Lanes;

/// Rounding the ninth bit is not worth an instruction to a format that keeps five.
#[inline(always)]
fn half<F: Format>() -> i32 {
    if F::BITS[0] == 8 { 0x80 } else { 0 }
}

/// A texel times light from 0 to `FULL`, in two products.
#[inline(always)]
fn modulate_evenly<F: Format, L: Lanes>(texel: L, light: L) -> L {
    let red_blue = (texel & ALTERNATE_BYTES) * light + half::<F>() * 0x1_0001;
    let green = (texel.shr_unsigned(8) & 0xff) * light + half::<F>();
    F::pack([red_blue.shr_unsigned(16), green, red_blue])
}
