//! A computed sky, haze by depth, and the light that they give, after Hoffman and Preetham.
//!
//! Sky and haze are one equation: a pixel keeps what the air lets through of its own colour, and
//! gets the rest from the sky behind it. So whatever is far enough away melts into that sky.
//! The sky's colour is worked out on a coarse grid and interpolated, and what the air lets
//! through comes from a table by depth.

mod air;
mod atmosphere;
mod bodies;
mod cell;
mod clouds;
mod curves;
mod daylight;
mod dome;
mod frame;
mod grid;
mod haze;
mod lighting;
mod run;
mod sight;

pub use air::Air;
pub use atmosphere::{Atmosphere, Body};
pub use dome::Dome;
pub use frame::{Flash, Shot, Sky};
