//! Espressif's tool, which makes an ESP32's boot image and writes it over USB.

use std::process::Command;

use anyhow::Result;

use crate::command::{build_folder, cargo, install};
use crate::packages::is_on_path;

/// The user's own espflash, or else one that is built into the target folder.
pub fn command() -> Result<Command> {
    if is_on_path("espflash") {
        return Ok(Command::new("espflash"));
    }
    let folder = build_folder("espflash");
    let program = folder.join(format!("bin/espflash{}", std::env::consts::EXE_SUFFIX));
    if !program.is_file() {
        let mut command = cargo();
        command.args(["install", "espflash@^4", "--locked", "--debug", "--root"]);
        install("espflash", command.arg(&folder))?;
    }
    Ok(Command::new(program))
}
