//! Checks of sand.
