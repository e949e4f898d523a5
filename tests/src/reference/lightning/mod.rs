//! References for lightning.
