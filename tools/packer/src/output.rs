//! Files that appear whole or not at all, and never in place of an input.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

/// A place that a file may be written to.
#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
}

impl Output {
    /// Checks `path` before any work is done for it.
    pub fn new(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let name = path.display();
        match fs::metadata(path) {
            Ok(existing) => {
                ensure!(!existing.is_dir(), "{name} is a folder; name a file");
                ensure!(
                    !existing.permissions().readonly(),
                    "{name} is read-only; choose another name"
                );
                let is_output = |input| same_file::is_same_file(input, path).unwrap_or(false);
                if existing.is_file() && inputs.iter().any(is_output) {
                    bail!("{name} is one of this command's inputs; choose another name");
                }
            }
            Err(_) => ensure!(
                folder_of(path).is_dir(),
                "cannot write {name}: there is no folder {}; create it first",
                folder_of(path).display()
            ),
        }
        Ok(Self { path: path.into() })
    }

    /// The name that the user gave.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Runs `write` on a hidden draft, which takes the file's name only if all went well.
    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        self.start(write).map(drop)
    }

    /// The same as [`Self::write`], for a file that will grow: returns it, open at its end.
    pub fn start(&self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<File> {
        self.replace(write)
            .with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn replace(&self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<File> {
        let fill = |file: &File| {
            let mut buffer = BufWriter::with_capacity(1 << 16, file);
            write(&mut buffer)?;
            anyhow::Ok(buffer.flush()?)
        };
        let existing = fs::metadata(&self.path).ok();
        if existing.as_ref().is_some_and(|found| !found.is_file()) {
            // A pipe or a device must be written to; renaming would remove it.
            let file = File::create(&self.path)?;
            fill(&file)?;
            return Ok(file);
        }
        // A symbolic link stays, and what it points to is replaced.
        let target = fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
        let draft = draft_in(folder_of(&target))?;
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        fill(draft.as_file())?;
        // Some file systems report a full disk only now.
        draft.as_file().sync_data()?;
        Ok(draft.persist(&target).map_err(|failure| failure.error)?)
    }
}

/// Writes the first of `STEM.EXTENSION`, `STEM-2.EXTENSION` and so on that does not exist, and
/// names it.
pub fn write_new(stem: &Path, extension: &str, bytes: &[u8]) -> Result<PathBuf> {
    let mut draft = draft_in(folder_of(stem))?;
    draft.write_all(bytes)?;
    draft.as_file().sync_data()?;
    let ending_in = |ending: String| {
        let mut name = stem.as_os_str().to_owned();
        name.push(ending);
        PathBuf::from(name)
    };
    let mut path = ending_in(format!(".{extension}"));
    let mut copy = 1;
    loop {
        match draft.persist_noclobber(&path) {
            Ok(_) => return Ok(path),
            Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => {
                draft = taken.file;
                copy += 1;
                path = ending_in(format!("-{copy}.{extension}"));
            }
            Err(failure) => return Err(failure.error.into()),
        }
    }
}

/// Whether a file name ends in `.extension`, in either case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// `File::create_new` gives ordinary permissions, where tempfile's own are for the owner only.
fn draft_in(folder: &Path) -> io::Result<tempfile::NamedTempFile> {
    tempfile::Builder::new()
        .prefix(".halation-")
        .make_in(folder, |path| File::create_new(path))
}
