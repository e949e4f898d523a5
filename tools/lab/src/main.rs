//! The command line behind `cargo xtask bench` and `cargo xtask emulate`.

use std::process::ExitCode;

use clap::Parser;
use halation_lab::{bench, emulate};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Measure the benchmark workloads on QEMU, and on the desktop beside llvmpipe
    Bench(bench::Options),
    /// Draw a scene's frame on an emulated processor, and print what it cost
    Emulate(emulate::Options),
    #[command(hide = true)]
    Llvmpipe(bench::llvmpipe::Options),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Bench(options) => options.run(),
        Command::Emulate(options) => options.run(),
        Command::Llvmpipe(options) => options.run(),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
