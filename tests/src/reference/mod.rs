//! What the core's documentation promises, in plain `f64`.
//!
//! Nothing here calls the core's arithmetic. It only reads the fields of its descriptive types.

pub mod camera;
pub mod caster;
pub mod characters;
pub mod lens;
pub mod light;
pub mod lightning;
pub mod numbers;
pub mod post;
pub mod sand;
pub mod shadows;
pub mod sky;
pub mod texture;
pub mod whiteboard;
pub mod wiimote;
