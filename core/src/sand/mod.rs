//! Sand, mud and snow, after Onoue's thesis on granular material. docs/sand.md has the method.
//!
//! [`Wind`] grows ripples and dunes on a [`Field`]. In a [`Sandbox`], any mesh leaves traces,
//! carries sand on its height spans, or falls as a [`Body`] and splashes. Mass is conserved
//! exactly. [`draw`] shows either, and neither needs it.

mod bins;
mod body;
mod collapse;
mod contacts;
pub mod draw;
mod elements;
mod field;
mod grains;
mod ground;
mod loads;
mod physics;
mod press;
mod sandbox;
mod solver;
mod spans;
mod splash;
mod survey;
mod threads;
mod tool;
mod triple;
mod walls;
mod wind;

pub use body::Body;
pub use elements::Clod;
pub use field::{Field, Region};
pub use grains::Grain;
pub use physics::{Contact, Physics, Soil};
pub use sandbox::{Capacity, Mass, Sandbox};
pub use tool::{Shape, Span};
pub use wind::{Bedform, Wind};
