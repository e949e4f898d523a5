//! The UF2 that a user would flash, in rp2040js.

mod cartridges;
mod controls;
mod large_model;
mod pictures;
pub mod rig;
