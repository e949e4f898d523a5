//! `cargo xtask flash`: the player, the built-in scenes and the user's own, on a board.

mod content;
mod drive;
mod firmware;

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use halation_packer::board::{Chip, Image};
use halation_packer::output::Output;
use xtask::command::Run;
use xtask::espflash;

pub use self::content::{Choice, Content};
pub use self::drive::Drive;
pub use self::firmware::{Firmware, Program};

/// What to flash, and where to.
#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    choice: Choice,
    /// Write the image to this .uf2 file (.bin for an ESP32), and not to a connected board
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

enum Destination {
    File(Output),
    Drive(Drive),
    SerialPort,
}

impl Options {
    /// Checks all that it can before it builds anything.
    pub fn run(&self) -> Result<()> {
        let board = self.choice.board()?;
        let extension = board.image()?.extension();
        let content = self.choice.load(&board, board.budget())?;
        let destination = match &self.output {
            Some(path) => Destination::File(content.output(path, extension)?),
            None if board.chip == Chip::Esp32c6 => Destination::SerialPort,
            None => Destination::Drive(Drive::find(board.chip, Drive::mounted())?),
        };

        let firmware = Firmware::build(&board)?;
        let image = firmware.image(&content)?;
        println!("{}", firmware.sizes(&content));
        destination.write(&image)
    }
}

impl Destination {
    fn write(&self, image: &Image) -> Result<()> {
        let bytes = image.file();
        match self {
            Self::File(output) => {
                output.write(|file| Ok(file.write_all(&bytes)?))?;
                let name = output.path().display().to_string();
                println!("Saved {name}. {}", image.advice(&name));
            }
            Self::Drive(drive) => {
                drive.write(&bytes)?;
                println!("Copied to {}; the board restarts.", drive.0.display());
            }
            Self::SerialPort => {
                let folder = tempfile::tempdir()?;
                let path = folder.path().join("halation.bin");
                std::fs::write(&path, bytes)?;
                let mut command = espflash::command()?;
                command.args(["write-bin", "--chip", "esp32c6", "0"]);
                command.arg(path).run()?;
            }
        }
        Ok(())
    }
}
