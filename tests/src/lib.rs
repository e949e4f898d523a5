//! Float references and fixtures for the tests and benchmarks.

pub mod reference;
