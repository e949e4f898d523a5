//! Checks of wiimote.
