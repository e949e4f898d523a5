//! Packs models and scene files into cartridges.

pub mod import;
pub mod model;
pub mod shapes;
