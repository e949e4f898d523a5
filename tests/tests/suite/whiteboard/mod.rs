//! Stamps, ink, undo and saved drawings.

mod keeping;
mod lines;

use halation_tests::accuracy::whiteboard::{blank, sample, stroke, texels};
