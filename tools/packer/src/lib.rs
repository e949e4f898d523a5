//! Packs models and scene files into cartridges.

pub mod bake;
pub mod import;
pub mod model;
pub mod shapes;
