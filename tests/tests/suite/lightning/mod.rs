//! Checks of lightning.
