//! Text for the terminal. Unlike `println!`, none of it panics when the reader has gone.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result};

/// Writes a command's answer to standard output. A reader such as `head` may stop early.
pub fn answer(text: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Writes a line to standard error.
pub fn note(text: impl Display) {
    // There is nowhere left to report that this failed.
    let _ = writeln!(io::stderr(), "{text}");
}

/// Reports something that the user may not have meant, and that does not stop the command.
pub fn warn(text: impl Display) {
    note(format_args!("warning: {text}"));
}
