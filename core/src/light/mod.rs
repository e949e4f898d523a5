//! Lights, materials, and what the one does to the other.

mod lights;
mod material;

pub use lights::{Light, Lights};
pub use material::{Blend, Material, Shading};
