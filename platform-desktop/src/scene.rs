//! A SCENE argument, packed and ready to play.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use halation_core::stage::Recording;
use halation_packer::output::Output;
use halation_packer::{Packed, Replay};

use crate::console;
use crate::needs::Needs;
use crate::options::{Look, Playback};
use crate::recorder;

/// A cartridge, where it came from, and the recordings that it plays and makes.
pub struct Scene {
    /// The argument as the user gave it.
    pub argument: PathBuf,
    /// The cartridge.
    pub packed: Packed,
    /// Every file that was read, which no output may replace.
    pub inputs: Vec<PathBuf>,
    /// Where to record the input.
    pub record: Option<Output>,
    replay: Option<Replay>,
}

impl Scene {
    /// Packs a scene to be played. A cartridge is taken as it is.
    pub fn load(argument: &Path, look: &Look) -> Result<Self> {
        let packed = halation_packer::load(argument, look.target())?;
        Ok(Self::with_look(argument, packed, look))
    }

    /// The same scene and replay, after its files were saved.
    pub fn repacked(&self, packed: Packed, look: &Look) -> Self {
        Self {
            replay: self.replay.clone(),
            ..Self::with_look(&self.argument, packed, look)
        }
    }

    fn with_look(argument: &Path, packed: Packed, look: &Look) -> Self {
        let mut scene = Self::new(argument, packed);
        if let Some(board) = &look.board {
            scene.inputs.extend(board.source.clone());
            let cartridge = scene.packed.cartridge();
            // It can still be looked at, which helps in deciding what to leave out.
            if let Err(excess) = Needs::new(cartridge, look.settings(cartridge), board).check() {
                console::warn(excess);
            }
        }
        scene
    }

    /// Takes what `argument` was packed to, and reports the packer's warnings.
    pub fn new(argument: &Path, packed: Packed) -> Self {
        packed.warnings.iter().for_each(console::warn);
        Self {
            argument: argument.into(),
            inputs: packed.sources.clone(),
            packed,
            record: None,
            replay: None,
        }
    }

    /// Reads what `--replay` names and checks what `--record` names, before any work is done.
    pub fn with_recordings(self, playback: &Playback) -> Result<Self> {
        let mut scene = self.with_replay(playback)?;
        if let Some(path) = &playback.record {
            scene.record = Some(recorder::output(path, &scene.inputs)?);
        }
        Ok(scene)
    }

    fn with_replay(mut self, playback: &Playback) -> Result<Self> {
        let Some(path) = &playback.replay else {
            return Ok(self);
        };
        let replay = Replay::read(path, Some(&self.packed), console::warn)?;
        let (name, seed) = (path.display(), replay.recording().seed());
        ensure!(
            playback.seed.is_none_or(|given| given == seed),
            "{name} was recorded with seed {seed}; leave --seed out"
        );
        self.inputs.push(path.clone());
        self.replay = Some(replay);
        Ok(self)
    }

    /// The recording to replay.
    pub fn replay(&self) -> Option<Recording<'_>> {
        self.replay.as_ref().map(Replay::recording)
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
