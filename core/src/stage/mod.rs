//! Plays a cartridge: input in, one tick, one frame out.

mod flags;
mod input;
mod recording;
mod settings;

pub use input::{Buttons, Grip, Input, Pointer};
pub use recording::{Recording, RecordingError};
pub use settings::{Effects, Preset, Settings};
