//! The one test binary of this package: each more would cost a link.

mod frames;
mod invariance;
mod post;
