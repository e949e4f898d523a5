//! `cargo xtask`: the project's own commands.

mod checks;

use std::ffi::OsString;
use std::process::{Command, ExitCode};

use anyhow::Result;
use xtask::command::build_program;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

Commands:
  test [--long]  Install what is missing, then run every lint and test; --long adds the slow ones
  accuracy       Compare the engine, or one frame of a scene, with f64 references
  bench          Measure the benchmark workloads on QEMU, and on the desktop beside llvmpipe
  flash          Put the player and a scene on a board, or in an image file
  emulate        Run a board's firmware in an emulator, and save what its panel shows
  pictures       Regenerate the pictures in docs/images

Every command takes --help.";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let words: Vec<_> = arguments.iter().map(|word| word.to_str()).collect();
    let outcome = match words[..] {
        [Some("test")] => checks::run(false).map(|()| ExitCode::SUCCESS),
        [Some("test"), Some("--long")] => checks::run(true).map(|()| ExitCode::SUCCESS),
        [Some("bench" | "flash" | "emulate" | "pictures"), ..] => {
            hand_over("halation-lab", &arguments)
        }
        [Some("accuracy"), ..] => hand_over("halation-accuracy", &arguments[1..]),
        [Some("help" | "--help" | "-h")] | [Some("test"), Some("--help" | "-h")] => {
            println!("{USAGE}");
            Ok(ExitCode::SUCCESS)
        }
        _ => {
            eprintln!("{USAGE}");
            Ok(ExitCode::from(2))
        }
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

/// Runs one of the workspace's programs, in the user's own folder so that relative paths keep their meaning.
fn hand_over(program: &str, arguments: &[OsString]) -> Result<ExitCode> {
    let path = build_program(program)?.join(program);
    let status = Command::new(path).args(arguments).status()?;
    Ok(match status.code() {
        Some(0) => ExitCode::SUCCESS,
        Some(2) => ExitCode::from(2),
        _ => ExitCode::FAILURE,
    })
}
