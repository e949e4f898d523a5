//! The window: its controls, its pacing and what is drawn over the scene.

mod controls;
mod glass;
mod overlay;
mod pacing;
mod panels;
mod player;
mod screen;

pub use player::{Exit, Player};
pub use screen::Screen;
