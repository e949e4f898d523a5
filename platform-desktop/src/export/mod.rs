//! Pictures as files.

pub mod gif;
pub mod numbered;
pub mod palette;
pub mod png;
