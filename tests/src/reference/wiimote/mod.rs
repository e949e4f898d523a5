//! A Wii Remote's side of the protocol, in a room with a sensor bar.

mod device;
mod room;

pub use device::{Accessory, FakeRemote, Make};
pub use room::Room;
