//! Packs a scene again when one of its files is saved.
//!
//! It looks at the files by name, so it also follows editors that save by renaming.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use halation_packer::{Packed, Target};

use crate::scene::Scene;

/// Between looks. A change is taken up once it has stayed the same for one.
const PERIOD: Duration = Duration::from_millis(100);

type Stamps = Vec<Option<(SystemTime, u64)>>;

/// A thread that watches and packs, so that the window plays on meanwhile.
pub struct Watcher {
    packed: Receiver<Result<Packed>>,
    /// Dropping this ends the thread.
    _alive: Sender<()>,
}

impl Watcher {
    /// Watches every file that a scene was read from.
    pub fn new(scene: &Scene, target: Target) -> Self {
        let (argument, mut files) = (scene.argument.clone(), scene.packed.sources.clone());
        let ((results, packed), (_alive, alive)) = (mpsc::channel(), mpsc::channel());
        let mut current = stamps(&files);
        thread::spawn(move || {
            let mut before = current.clone();
            while alive.recv_timeout(PERIOD) == Err(RecvTimeoutError::Timeout) {
                let mut now = stamps(&files);
                // A busy folder never comes to rest, so only files are waited for.
                let is_settled = (0..files.len()).all(|i| now[i] == before[i] || files[i].is_dir());
                if before != current && is_settled {
                    let result = halation_packer::load(&argument, target);
                    let next = next_files(&files, &argument, &result);
                    // A file that was saved again during the packing must still look changed.
                    let known = |file| files.iter().position(|it| it == file).map(|i| now[i]);
                    let stamp = |file| known(file).unwrap_or_else(|| stamp(file));
                    current = next.iter().map(stamp).collect();
                    (files, now) = (next, current.clone());
                    drop(results.send(result));
                }
                before = now;
            }
        });
        Self { packed, _alive }
    }

    /// The outcome of the latest save, once.
    pub fn poll(&self) -> Option<Result<Packed>> {
        self.packed.try_iter().last()
    }
}

/// After a failure the scene's folder is watched too, since the cure may be a new file in it.
fn next_files(files: &[PathBuf], scene: &Path, result: &Result<Packed>) -> Vec<PathBuf> {
    let folder = Path::new(".").join(scene.parent().unwrap_or(scene));
    match result {
        Ok(packed) => packed.sources.clone(),
        Err(_) if files.contains(&folder) => files.into(),
        Err(_) => [files, &[folder]].concat(),
    }
}

fn stamp(file: impl AsRef<Path>) -> Option<(SystemTime, u64)> {
    let found = fs::metadata(file).ok()?;
    Some((found.modified().ok()?, found.len()))
}

fn stamps(files: &[PathBuf]) -> Stamps {
    files.iter().map(stamp).collect()
}
