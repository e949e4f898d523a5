//! References for wiimote.
