//! Lights, materials, and what the one does to the other.
//!
//! The lighting equation is written once, over lanes. Flat, Gouraud and Phong shading differ only
//! in where it is evaluated.

mod equation;
mod harmonics;
mod kernel;
mod lights;
mod line;
mod material;
mod phong;
mod surface;
mod unit;
mod white;

pub(crate) use equation::Lighting;
pub use harmonics::Harmonics;
pub use lights::{Light, Lights};
pub use material::{Blend, Material, Shading};
pub(crate) use surface::{Sample, Slots, Surface};
pub(crate) use unit::{UNIT_BITS, dot, measured, normalize, renormalize};
pub(crate) use white::White;
