//! Writes each tick's input as it happens.
//!
//! The file is a valid recording after every tick, so nothing is lost however the program ends.
//! That matters: when the display goes away, Xlib exits without returning to us.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use halation_core::stage::{Input, Recording};

use crate::output::Output;

/// A recording being written.
pub struct Recorder {
    path: PathBuf,
    file: File,
    length: u64,
}

impl Recorder {
    /// Starts a recording of a stage with this seed and cartridge checksum.
    pub fn new(output: &Output, seed: u32, checksum: u32) -> Result<Self> {
        let header = Recording::header(seed, checksum);
        Ok(Self {
            path: output.path().into(),
            file: output.start(|file| Ok(file.write_all(&header)?))?,
            length: header.len() as u64,
        })
    }

    /// Adds a tick.
    pub fn add(&mut self, input: &Input) -> Result<()> {
        let bytes = Recording::encode(input);
        self.file
            .write_all(&bytes)
            // Half a tick would spoil the rest. The first error is the one to report.
            .inspect_err(|_| drop(self.file.set_len(self.length)))
            .with_context(|| {
                let name = self.path.display();
                format!("cannot add to {name}, which keeps the ticks so far")
            })?;
        self.length += bytes.len() as u64;
        Ok(())
    }
}
