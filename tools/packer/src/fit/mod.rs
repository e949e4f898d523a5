//! Fits content to a board.

use std::path::Path;

use anyhow::Result;
use halation_core::stage::Preset;

use crate::model::Model;
use crate::studio::bake_options;
use crate::{bake, import};

/// How far models are reduced.
#[derive(Default)]
pub struct Fit {}

impl Fit {
    /// Reads a model file, reduced.
    pub fn load(&self, path: &Path) -> Result<Model> {
        import::load(path)
    }

    /// How many times a panel shows each pixel, unless a scene file says.
    pub fn scale(&self) -> u16 {
        1
    }

    pub fn options(&self, preset: Preset) -> bake::Options {
        bake_options(preset)
    }
}
