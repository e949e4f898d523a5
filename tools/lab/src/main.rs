//! The command line behind `cargo xtask bench`, `flash`, `emulate` and `pictures`.

use std::process::ExitCode;

use clap::Parser;
use halation_lab::{bench, emulate, flash, pictures};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Measure the benchmark workloads on QEMU, and on the desktop beside llvmpipe
    Bench(bench::Options),
    /// Put the player and a scene on a board, or in an image file
    Flash(flash::Options),
    /// Run a board's firmware in an emulator, save what its panel shows, and print what it cost
    Emulate(emulate::Options),
    /// Make the manual's pictures again, from the commands that it gives for them
    Pictures(pictures::Options),
    #[command(hide = true)]
    Llvmpipe(bench::llvmpipe::Options),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Bench(options) => options.run(),
        Command::Flash(options) => options.run(),
        Command::Emulate(options) => options.run(),
        Command::Pictures(options) => options.run(),
        Command::Llvmpipe(options) => options.run(),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
