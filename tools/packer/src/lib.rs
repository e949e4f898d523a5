//! Packs models and scene files into cartridges.

pub mod model;
pub mod shapes;
