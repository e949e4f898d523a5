//! `halation pack`.

use std::path::Path;

use anyhow::{Result, ensure};
use halation_core::stage::{Preset, Settings};
use halation_packer::board::Board;
use halation_packer::output::{Output, has_extension};
use halation_packer::{Packed, load, pack};
use indicatif::HumanBytes;

use crate::cli::{Pack, UsageError};
use crate::needs::Needs;
use crate::scene::Scene;
use crate::{console, interrupt};

/// Saves a scene's cartridge, or an image that puts it in a board's flash.
pub fn run(arguments: &Pack) -> Result<()> {
    let (source, path) = (&arguments.scene, &arguments.output);
    let board = arguments.board.as_ref().map(Board::find).transpose()?;
    let is_image = is_image(path, board.as_ref())?;
    let packed = match (&board, arguments.preset) {
        (Some(board), _) => pack(source, board.budget()),
        (_, Some(preset)) => pack(source, preset),
        _ => load(source, Preset::default()),
    };
    let Scene {
        packed, mut inputs, ..
    } = Scene::new(source, packed?);
    inputs.extend(board.as_ref().and_then(|board| board.source.clone()));
    let output = Output::new(path, &inputs)?;
    match board {
        Some(board) => save_for(&board, &packed, &output, is_image),
        None => save(&output, packed.bytes()),
    }
}

fn is_image(path: &Path, board: Option<&Board>) -> Result<bool> {
    if has_extension(path, "cart") {
        return Ok(false);
    }
    let image = board.map(Board::image).transpose()?;
    let extension = image.map(|image| image.extension());
    let other = extension.map_or(", or add --board NAME for a .uf2".into(), |it| {
        format!(" or .{it}")
    });
    let name = path.display();
    ensure!(
        extension.is_some_and(|it| has_extension(path, it)),
        UsageError(format!(
            "cannot pack to {name}; end the name with .cart{other}"
        ))
    );
    Ok(true)
}

fn save_for(board: &Board, packed: &Packed, output: &Output, is_image: bool) -> Result<()> {
    let cartridge = packed.cartridge();
    let needs = Needs::new(cartridge, Settings::panel(&cartridge, board.panel()), board);
    needs.check()?;
    packed.changes.iter().for_each(console::note);
    console::note(format_args!("Flash {}, RAM {}", needs.flash, needs.ram));
    if !is_image {
        return save(output, packed.bytes());
    }
    let image = board.cartridge_image(packed)?;
    save(output, &image.file())?;
    console::note(image.advice(&output.path().display().to_string()));
    console::note(format_args!(
        "It holds the cartridge alone. The board needs the player first, once: in a checkout of \
         Halation's source, run `cargo xtask flash --board {}`.",
        shlex::try_quote(&board.name)?
    ));
    Ok(())
}

fn save(output: &Output, bytes: &[u8]) -> Result<()> {
    interrupt::watch()?;
    interrupt::write(output, |file| Ok(file.write_all(bytes)?))?;
    let (name, size) = (output.path().display(), HumanBytes(bytes.len() as u64));
    console::note(format_args!("Saved {name} ({size})"));
    Ok(())
}
