//! References for sky.
