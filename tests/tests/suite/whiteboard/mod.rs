//! Stamps, ink, undo and saved drawings.

mod halo;
mod keeping;
mod lines;

use halation_tests::accuracy::whiteboard::{blank, sample, stroke, texels};
