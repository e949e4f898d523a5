//! Triangles to spans to pixels.

mod blend;

pub use blend::Blend;
