//! References for sand.
