//! Float references and fixtures for the tests and benchmarks.
//!
//! A [`scene::Scene`] is described once, in floating point. [`reference`](mod@reference) casts
//! rays through it, [`engine`] bakes it and draws it with the core, and [`picture`] measures the
//! difference. [`accuracy`] holds each kernel and effect to its bound.

pub mod accuracy;
pub mod engine;
pub mod gallery;
pub mod inputs;
pub mod monkey;
pub mod picture;
pub mod reference;
pub mod scene;
pub mod scratch;
