//! The Wii Remote and its Nunchuk, with no I/O.
//!
//! A [`Remote`] speaks the protocol: the caller carries its packets and tells it the time. An
//! [`Aimer`] turns the [`Sample`]s that come back into a place on the screen.
//!
//! ```
//! use halation_core::wiimote::{Aimer, Bar, Key, Remote};
//!
//! # let (now, send, received) = (0, |_: &[u8]| (), [[0x30, 0, 0]]);
//! let (mut remote, mut aimer) = (Remote::default(), Aimer::new(Bar::Below));
//! // Every few milliseconds:
//! while let Some(packet) = remote.poll(now) {
//!     send(&packet);
//! }
//! for report in received {
//!     if let Some(sample) = remote.receive(&report, now) {
//!         let [right, up] = aimer.update(&sample, now).position;
//!         remote.set_rumble(sample.keys.holds(Key::A) && right > 0 && up > 0);
//!     }
//! }
//! ```

mod accelerometer;
mod aim;
mod bar;
mod health;
pub mod nunchuk;
mod remote;
mod report;
mod script;

pub use accelerometer::Accelerometer;
pub use aim::{Aim, Aimer, Bar, Source};
pub use health::{Battery, Extension, Fault, Health, Link};
pub use remote::{Packet, Remote, Sample};
pub use report::{Body, CAMERA, Dots, Key, Keys, Report, Status};

/// Milliseconds on any steady clock. It may wrap.
pub type Millis = u32;

/// Nintendo's USB vendor ID.
pub const VENDOR: u16 = 0x057e;
/// The product IDs of the original remote and the DolphinBar's slots, and of the -TR remote.
pub const PRODUCTS: [u16; 2] = [0x0306, 0x0330];
