//! `halation pack`.

use anyhow::{Result, ensure};
use indicatif::HumanBytes;

use crate::cli::{Pack, UsageError};
use crate::output::{Output, has_extension};
use crate::scene::Scene;
use crate::{console, interrupt};

/// Saves a scene's cartridge.
pub fn run(arguments: &Pack) -> Result<()> {
    let name = arguments.output.display();
    ensure!(
        has_extension(&arguments.output, "cart"),
        UsageError(format!("cannot pack to {name}; end the name with .cart"))
    );
    let source = &arguments.scene;
    let scene = match arguments.preset {
        Some(preset) => Scene::new(source, halation_packer::pack(source, preset)?),
        None => Scene::load(source, None)?,
    };
    let output = Output::new(&arguments.output, &scene.inputs)?;
    let bytes = scene.packed.bytes();
    interrupt::watch()?;
    output.write(|file| Ok(file.write_all(bytes)?))?;
    let size = HumanBytes(bytes.len() as u64);
    console::note(format_args!("Saved {name} ({size})"));
    Ok(())
}
