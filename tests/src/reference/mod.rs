//! What the core's documentation promises, in plain `f64`.
//!
//! Nothing here calls the core's arithmetic. It only reads the fields of its descriptive types.

pub mod camera;
pub mod caster;
pub mod light;
pub mod numbers;
pub mod post;
pub mod texture;
