//! One module for each command.

pub mod boards;
pub mod info;
pub mod new;
pub mod pack;
pub mod play;
pub mod render;
pub mod scenes;
pub mod wiimote;
