//! The README and the pages under docs/, and the links in them.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use xtask::command::root;

/// A Markdown file.
pub struct Page {
    /// Where it is.
    pub path: PathBuf,
    /// What it says.
    pub text: String,
}

/// A link or a picture that leads to a file of the project's.
pub struct Link {
    /// Its words, or a picture's alternative text, without backticks.
    pub label: String,
    /// The file, which may not exist.
    pub file: PathBuf,
    /// A heading in that file.
    pub anchor: Option<String>,
}

impl Page {
    /// Reads one.
    pub fn read(path: PathBuf) -> Result<Self> {
        let text = fs::read_to_string(&path)?;
        Ok(Self { path, text })
    }

    /// Reads them all.
    pub fn all() -> Result<Vec<Self>> {
        let mut paths = vec![root().join("README.md")];
        for entry in fs::read_dir(root().join("docs"))? {
            paths.push(entry?.path());
        }
        paths.retain(|it| it.extension() == Some("md".as_ref()));
        paths.into_iter().map(Self::read).collect()
    }

    /// The lines outside blocks of code.
    pub fn prose(&self) -> impl Iterator<Item = &str> {
        self.text.split("```").step_by(2).flat_map(str::lines)
    }

    /// Its links, less those to the web.
    pub fn links(&self) -> impl Iterator<Item = Link> {
        self.prose().flat_map(|line| {
            line.match_indices("](").filter_map(|(at, _)| {
                let label = line[..at].rsplit('[').next()?.replace('`', "");
                let (target, _) = line[at + 2..].split_once(')')?;
                let mut parts = target.split('#');
                let file = match parts.next().filter(|it| !it.contains("://"))? {
                    "" => self.path.clone(),
                    name => self.path.with_file_name(name),
                };
                let anchor = parts.next().map(String::from);
                Some(Link {
                    label,
                    file,
                    anchor,
                })
            })
        })
    }
}
