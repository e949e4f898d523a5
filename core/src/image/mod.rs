//! Pixels and where they live: formats, bands of a frame, the HDR ratio, and textures.

mod color;
mod dither;
mod format;
mod graphics;
mod rows;
mod texture;

pub use color::{Color, Ratio};
pub use dither::BAYER;
pub use format::{Format, Rgb565, Rgb565Swapped, Xrgb8888};
pub use rows::{BufferError, Rows, Size};
pub use texture::{Filter, Texels, Texture, TextureError, Wrap};
