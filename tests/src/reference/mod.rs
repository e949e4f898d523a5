//! What the engine computes, done again in `f64` with no shared code.

pub mod post;
