//! The Nunchuk.
