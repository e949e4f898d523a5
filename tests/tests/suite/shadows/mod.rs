//! Checks of shadows.
