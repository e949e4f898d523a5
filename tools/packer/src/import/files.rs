//! Finds and reads the files that a model names.

use std::borrow::Cow;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Result, ensure};

use super::MAX_FILE_BYTES;

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(
        metadata.len() <= MAX_FILE_BYTES,
        "the file is larger than the limit of {} MB",
        MAX_FILE_BYTES / 1_000_000
    );
    Ok(fs::read(path)?)
}

/// A file that another names, and that is not there.
#[derive(Debug)]
pub(super) struct Missing {
    path: PathBuf,
    /// The extension of the file that names it.
    named_in: &'static str,
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (path, named_in) = (self.path.display(), self.named_in);
        let name = self.path.to_str().unwrap_or_default();
        if name.contains(char::REPLACEMENT_CHARACTER) {
            write!(
                f,
                "the name {path} is garbled, because the {named_in} file is not UTF-8; \
                 save it as UTF-8"
            )
        } else {
            write!(f, "{path} is missing; keep it beside the {named_in} file")
        }
    }
}

impl Error for Missing {}

/// Checks that a file is there, which one with the extension `named_in` needs.
pub(super) fn require(path: &Path, named_in: &'static str) -> Result<(), Missing> {
    match path.try_exists() {
        Ok(false) => Err(Missing {
            path: path.to_owned(),
            named_in,
        }),
        // Reading it will tell of any other trouble.
        _ => Ok(()),
    }
}

pub(crate) fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Where the file is that a model in `folder` calls `name`.
///
/// Models move between machines, so backslashes count as slashes, case need not match, and a file
/// that is not at its full path is looked for under ever shorter ends of that path. If nothing
/// is found, the result is the path as written.
pub(crate) fn locate(folder: &Path, name: &str) -> PathBuf {
    let name = name.replace('\\', "/");
    let written = folder.join(&name);
    if written.exists() {
        return written;
    }
    let parts: Vec<_> = name.split('/').filter(|part| !part.is_empty()).collect();
    (0..parts.len())
        .find_map(|skip| {
            parts[skip..]
                .iter()
                .try_fold(folder.to_owned(), |path, part| entry(&path, part))
        })
        .unwrap_or(written)
}

/// The entry of `folder` called `name`, in any case.
fn entry(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    let wanted = name.to_lowercase();
    let names = fs::read_dir(folder.join("."))
        .ok()?
        .flatten()
        .map(|entry| entry.file_name());
    let found = names
        .filter(|name| name.to_string_lossy().to_lowercase() == wanted)
        .min()?;
    Some(folder.join(found))
}
