//! Saves what the user draws, so that no way of leaving loses it.
//!
//! When the display goes away Xlib exits without returning to us, so saving on the way out is not
//! enough. Unsaved work also goes to its file as it is made.

use std::env;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use halation_core::image::Size;
use halation_core::stage::Artwork;
use halation_packer::output::{Output, write_new};

use crate::export::{png, strokes};
use crate::picture::Picture;

const STEM: &str = "drawing";
/// The longest that a change waits to be written.
const AUTOSAVE: Duration = Duration::from_millis(500);

/// Looks after one scene's whiteboard.
#[derive(Default)]
pub struct Keeper {
    /// The counts of changes at the last save, and at the last autosave.
    saved: u32,
    drafted: u32,
    changed_since: Option<Instant>,
    /// The latest autosave, which gives the file that it wrote.
    draft: Option<JoinHandle<Option<PathBuf>>>,
}

impl Keeper {
    /// Takes what is on the board as kept already: it came from a recording or was just saved.
    pub fn accept(&mut self, artwork: &Artwork) {
        (self.saved, self.drafted) = (artwork.changes(), artwork.changes());
    }

    /// Writes recent changes, on another thread, when that is due.
    pub fn autosave(&mut self, artwork: &Artwork) {
        if artwork.changes() == self.drafted {
            return;
        }
        let since = *self.changed_since.get_or_insert_with(Instant::now);
        if since.elapsed() < AUTOSAVE || self.draft.as_ref().is_some_and(|it| !it.is_finished()) {
            return;
        }
        (self.drafted, self.changed_since) = (artwork.changes(), None);
        let (bytes, own) = (strokes(artwork), self.take_draft());
        // A failure is reported by the save at the end.
        self.draft = Some(thread::spawn(move || store(&bytes, own).ok()));
    }

    fn take_draft(&mut self) -> Option<PathBuf> {
        self.draft.take()?.join().ok()?
    }

    /// Saves the strokes and a picture, if anything is unsaved, and says where. Later changes
    /// will go to new files.
    pub fn save(&mut self, mut artwork: Artwork) -> Result<Option<String>> {
        if artwork.changes() == self.saved {
            return Ok(None);
        }
        let path = store(&strokes(&artwork), self.take_draft());
        let path =
            path.context("cannot save the drawing in this, the home or the temporary folder")?;
        self.accept(&artwork);

        let [width, height] = artwork.size();
        let size = Size::new(width, height).context("the drawing is too large for a picture")?;
        let (mut pixels, mut bytes) = (Vec::new(), Vec::new());
        artwork.paint(|pixel| pixels.push(pixel));
        png::write_still(&mut bytes, &Picture { size, pixels }, png::QUICK)?;
        let name = path.display();
        let picture = write_new(&path.with_extension(""), "png", &bytes)
            .with_context(|| format!("{name} is saved, but its picture cannot be"))?;
        Ok(Some(format!("Saved {name} and {}", picture.display())))
    }
}

/// Replaces `own`, which holds an earlier state of the same drawing, or else takes a free name in
/// the first folder that can be written to.
fn store(bytes: &[u8], own: Option<PathBuf>) -> Result<PathBuf> {
    let replace = |path: &Path| Output::new(path, &[])?.write(|file| Ok(file.write_all(bytes)?));
    if let Some(path) = own.filter(|path| replace(path).is_ok()) {
        return Ok(path);
    }
    let write_in = |folder: &Path| write_new(&folder.join(STEM), "strokes", bytes);
    let others = env::home_dir().into_iter().chain([env::temp_dir()]);
    others.fold(write_in(Path::new("")), |outcome, folder| {
        outcome.or_else(|_| write_in(&folder))
    })
}
