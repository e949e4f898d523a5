//! The one test binary of this package: each more would cost a link.

mod algebra;
mod coverage;
mod extremes;
mod frames;
mod functions;
mod inputs;
mod invariance;
mod post;
mod projection;
mod surfaces;
mod worked;
