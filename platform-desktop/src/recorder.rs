//! Writes each tick's input as it happens.
//!
//! The file is a valid recording after every tick, so nothing is lost however the program ends.
//! That matters: when the display goes away, Xlib exits without returning to us.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use halation_core::stage::{Input, Recording, RecordingError};
use halation_packer::output::Output;

/// Enough of a file to tell whether it is a recording.
const START_BYTES: u64 = 64;

/// Checks the place for a recording. It may have any name, and `--record ship.glb` is an easy
/// slip, so it replaces nothing but an older recording or an empty file.
pub fn output(path: &Path, inputs: &[PathBuf]) -> Result<Output> {
    let output = Output::new(path, inputs)?;
    if path.is_file() {
        let (name, mut start) = (path.display(), Vec::new());
        File::open(path)
            .and_then(|file| file.take(START_BYTES).read_to_end(&mut start))
            .with_context(|| format!("cannot tell whether {name} is a recording"))?;
        ensure!(
            start.is_empty() || Recording::new(&start).err() != Some(RecordingError::Foreign),
            "{name} is not a recording, and --record would replace it; \
             give the recording a name of its own, as in `SCENE --record take.rec`"
        );
    }
    Ok(output)
}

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
