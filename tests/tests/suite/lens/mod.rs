//! Checks of lens.
