//! The Wii Remote and its Nunchuk.

pub mod nunchuk;
