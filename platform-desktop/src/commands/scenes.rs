//! `halation scenes`.

use anyhow::Result;
use halation_packer::BUILT_IN;

use crate::console;

/// Lists the built-in scenes, name first.
pub fn run() -> Result<()> {
    BUILT_IN.iter().try_for_each(|scene| {
        console::answer(format_args!("{:12}{}", scene.name, scene.description))
    })
}
