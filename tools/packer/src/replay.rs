//! A recording that is read to be played.

use std::path::Path;

use anyhow::{Context, Result};
use halation_core::stage::Recording;

use crate::Packed;
use crate::import::files;

/// The checked bytes of a recording.
#[derive(Clone, Debug)]
pub struct Replay(Vec<u8>);

impl Replay {
    /// Reads a file. It may be of another scene, since a camera move is worth keeping while a model
    /// is edited; `warn` is then told so.
    pub fn read(path: &Path, scene: Option<&Packed>, warn: impl FnOnce(String)) -> Result<Self> {
        let name = path.display();
        let failure = || format!("cannot replay {name}");
        let bytes = files::read(path).with_context(failure)?;
        let checksum = Recording::new(&bytes).with_context(failure)?.checksum();
        if scene.is_some_and(|it| it.cartridge().checksum() != checksum) {
            warn(format!(
                "{name} was recorded with another scene, preset or board; \
                 its input is played, but the frames will differ"
            ));
        }
        Ok(Self(bytes))
    }

    /// The view that gives each tick's input.
    pub fn recording(&self) -> Recording<'_> {
        Recording::new(&self.0).expect("the bytes were checked and cannot change")
    }

    /// The file's bytes.
    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }
}
