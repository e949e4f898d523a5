//! Triangles to spans to pixels.
//!
//! Most triangles cover a few pixels, so set-up costs as much as filling. The work is in two
//! halves. The first is the same for every surface and is compiled once: it finds each row's span
//! exactly, and a plane for each value that varies. The second is a kernel per kind of surface and
//! canvas. They meet at one call a triangle.
//!
//! A value at a pixel depends only on the triangle and the pixel's place in the frame, in
//! arithmetic that wraps. That is why bands, threads and SIMD cannot change the picture.

mod bend;
mod blend;
mod brush;
mod canvas;
mod coverage;
mod depth;
mod edge;
mod filtered;
mod line;
mod packed;
mod perspective;
mod pieces;
mod pixels;
mod plane;
pub(crate) mod sampler;
mod setup;
mod shader;
pub(crate) mod shaders;
mod stencil;
mod style;
mod tray;
mod triangle;
pub(crate) mod vertex;

pub use blend::Blend;
pub(crate) use brush::{Brush, Fill};
pub use canvas::Canvas;
pub(crate) use coverage::{Window, area, first_pixel};
pub use depth::{Depth, DepthScale};
pub(crate) use filtered::Filtered;
pub(crate) use line::Segment;
pub(crate) use setup::Setup;
pub(crate) use shader::Shader;
pub(crate) use stencil::Tagger;
pub(crate) use style::{Needs, Style};
pub(crate) use triangle::Triangle;
