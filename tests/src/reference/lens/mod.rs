//! References for lens.
