//! Ctrl-C as an ordinary error, so that unfinished files are removed on the way out.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, ensure};
use halation_packer::output::Output;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

static REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on, Ctrl-C and `kill` only ask the program to stop. Every long loop must look.
pub fn watch() -> Result<()> {
    for signal in [SIGINT, SIGTERM] {
        flag::register(signal, Arc::clone(&REQUESTED)).context("cannot watch for Ctrl-C")?;
    }
    // With this caught, passing a limit on file size fails the write, as a full disk does.
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    Ok(())
}

/// Whether the user has asked to stop.
pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// Fails once the user has asked to stop.
pub fn check() -> Result<()> {
    ensure!(!requested(), "interrupted; no unfinished file was kept");
    Ok(())
}

/// Writes a file, unless the user asks to stop before it is whole.
pub fn write(output: &Output, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    output.write(|file| write(file).and_then(|()| check()))
}
