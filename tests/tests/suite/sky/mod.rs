//! Checks of sky.
