//! Lightning.
