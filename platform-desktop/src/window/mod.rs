//! The window: its controls, its pacing and what is drawn over the scene.

mod controls;
mod dials;
mod keeper;
mod keys;
mod monitor;
mod overlay;
mod pacing;
mod party;
mod player;
mod screen;
mod surface;
mod tour;
mod watch;

pub use monitor::Monitor;
pub use player::{Exit, Player, Theatre};
pub use screen::Screen;
pub use tour::Tour;
pub use watch::Watcher;
