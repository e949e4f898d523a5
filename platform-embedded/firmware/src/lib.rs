//! The player that every board runs. A chip's crate supplies [`Hardware`] and a [`Wire`], calls
//! [`Sender::pump`] from its DMA interrupt, and hands over to [`run`].
#![no_std]

#[cfg(test)]
extern crate std;

mod controls;
mod hardware;
mod library;
mod menu;
mod nunchuk;
mod pace;
mod panel;
mod player;
mod sender;
mod show;
mod test_card;
mod text;

pub use hardware::{Hardware, I2C_HERTZ, LINE_WORDS, Wire};
pub use player::run;
pub use sender::Sender;
