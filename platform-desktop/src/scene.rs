//! A SCENE argument, packed and ready to play.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use halation_core::stage::Recording;
use halation_packer::Packed;

use crate::console;
use crate::options::{Playback, Quality};

/// A cartridge, where it came from, and the recording to play it with.
pub struct Scene {
    /// The argument as the user gave it.
    pub argument: PathBuf,
    /// The cartridge.
    pub packed: Packed,
    /// Every file that was read, which no output may replace.
    pub inputs: Vec<PathBuf>,
    replay: Option<Vec<u8>>,
}

impl Scene {
    /// Packs a scene and reports the packer's warnings.
    pub fn load(argument: &Path, quality: Quality) -> Result<Self> {
        let packed = halation_packer::pack(argument, quality.into())?;
        packed.warnings.iter().for_each(console::warn);
        Ok(Self {
            argument: argument.into(),
            inputs: packed.sources.clone(),
            packed,
            replay: None,
        })
    }

    /// Reads and checks the recording that `--replay` names, if it names one.
    pub fn with_replay(mut self, playback: &Playback) -> Result<Self> {
        let Some(path) = &playback.replay else {
            return Ok(self);
        };
        let name = path.display();
        let failure = || format!("cannot replay {name}");
        let bytes = fs::read(path).with_context(failure)?;
        let recording = Recording::new(&bytes).with_context(failure)?;
        let seed = recording.seed();
        ensure!(
            playback.seed.is_none_or(|given| given == seed),
            "{name} was recorded with seed {seed}; leave --seed out"
        );
        // Not an error: a camera move is worth keeping while a model is edited.
        if recording.checksum() != self.packed.cartridge().checksum() {
            console::warn(format_args!(
                "{name} was recorded with another scene or preset; \
                 its input is played, but the frames will differ"
            ));
        }
        self.inputs.push(path.clone());
        self.replay = Some(bytes);
        Ok(self)
    }

    /// The recording to replay.
    pub fn replay(&self) -> Option<Recording<'_>> {
        Recording::new(self.replay.as_ref()?).ok()
    }

    /// A short name, for titles and file names.
    pub fn name(&self) -> String {
        let stem = self.argument.file_stem().unwrap_or_default();
        stem.to_string_lossy().into_owned()
    }

    /// The name, less its extension, that a picture of a frame gets when the user gives none.
    pub fn picture_stem(&self, frame: u32) -> String {
        format!("{}-{frame:04}", self.name())
    }
}
