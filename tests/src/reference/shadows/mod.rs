//! References for shadows.
