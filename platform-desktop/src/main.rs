//! The `halation` command: plays a scene in a window, renders it to files, and packs it.
//!
//! It is a thin platform. The packer turns a scene into a cartridge and the stage plays that;
//! this crate supplies memory, input, and a place for the pixels.

mod cli;
mod commands;
mod console;
mod export;
mod interrupt;
mod needs;
mod options;
mod picture;
mod recorder;
mod remotes;
mod scene;
mod session;
mod split;
mod window;

use std::process::ExitCode;

use cli::{Cli, Command};

fn main() -> ExitCode {
    let outcome = match Cli::read() {
        Command::Play(arguments) => commands::play::run(&arguments),
        Command::Render(arguments) => commands::render::run(&arguments),
        Command::Info(arguments) => commands::info::run(&arguments),
        Command::Pack(arguments) => commands::pack::run(&arguments),
        Command::Boards => commands::boards::run(),
        Command::Wiimote(arguments) => commands::wiimote::run(&arguments),
        Command::New(arguments) => commands::new::run(&arguments),
        Command::Scenes => commands::scenes::run(),
    };
    match outcome.map_err(anyhow::Error::downcast::<cli::UsageError>) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Ok(usage)) => {
            console::note(format_args!("error: {usage}"));
            ExitCode::from(2)
        }
        Err(Err(failure)) => {
            // `{:#}` gives every cause and no backtrace.
            console::note(format_args!("error: {failure:#}"));
            ExitCode::FAILURE
        }
    }
}
