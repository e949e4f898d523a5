//! `cargo xtask pictures`: makes docs/images again.
//!
//! The manual gives the command that makes each picture as its alternative text.

mod film;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Args;
use xtask::command::{Run, build_program, root};

use crate::manual::Page;

/// Which pictures to make.
#[derive(Args)]
pub struct Options {
    /// Only these, such as storm.png or tour.webp [default: all]
    names: Vec<String>,
    /// The folder to put them in [default: docs/images]
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
}

/// How a picture is made.
#[derive(Debug, PartialEq, Eq)]
pub enum Recipe {
    /// By `halation render` with these arguments.
    Render(Vec<String>),
    /// By `cargo xtask emulate` with these arguments.
    Emulate(Vec<String>),
    /// By the core's example of this name.
    Example(String),
    /// From a stretch of each built-in scene.
    Film,
}

impl Recipe {
    /// Every picture's, by the name of its file.
    pub fn all() -> Result<BTreeMap<String, Self>> {
        let mut all = BTreeMap::from([(film::NAME.to_owned(), Self::Film)]);
        for link in Page::all()?.iter().flat_map(Page::links) {
            let is_picture = link.file.parent() == Some(&folder());
            let recipe = Self::parse(&link.label).filter(|_| is_picture);
            if let Some((recipe, name)) = recipe.zip(link.file.file_name()) {
                let name = name.display().to_string();
                let agrees = all.get(&name).is_none_or(|other| *other == recipe);
                ensure!(agrees, "the manual gives two commands for {name}");
                all.insert(name, recipe);
            }
        }
        Ok(all)
    }

    /// The picture's own name overrules a final `-o`.
    fn parse(command: &str) -> Option<Self> {
        let words = command.split_whitespace().take_while(|&it| it != "-o");
        let owned = |words: &[&str]| words.iter().map(|&it| it.into()).collect();
        match &words.collect::<Vec<_>>()[..] {
            ["halation", "render", rest @ ..] => Some(Self::Render(owned(rest))),
            ["cargo", "xtask", "emulate", rest @ ..] => Some(Self::Emulate(owned(rest))),
            ["cargo", "run", .., "--example", name] => Some(Self::Example((*name).into())),
            _ => None,
        }
    }

    /// `programs` is the folder that cargo built them in.
    fn make(&self, programs: &Path, file: &Path) -> Result<()> {
        let run = |program: &str, subcommand: &str, arguments: &[String]| {
            let mut command = Command::new(programs.join(program));
            command.current_dir(root()).arg(subcommand).args(arguments);
            command.arg("-o").arg(file).read().map(drop)
        };
        let scratch = tempfile::tempdir()?;
        match self {
            Self::Render(arguments) => run("halation", "render", arguments),
            Self::Emulate(arguments) => run("halation-lab", "emulate", arguments),
            Self::Example(name) => {
                let mut command = Command::new(programs.join("examples").join(name));
                command.current_dir(&scratch).run()?;
                fs::copy(scratch.path().join(name).with_extension("png"), file)?;
                Ok(())
            }
            Self::Film => film::make(&programs.join("halation"), scratch.path(), file),
        }
    }
}

/// Where the manual's pictures are.
pub fn folder() -> PathBuf {
    root().join("docs/images")
}

impl Options {
    /// Builds the player and the examples, and runs each picture's command.
    pub fn run(&self) -> Result<()> {
        let mut recipes = Recipe::all()?;
        for name in &self.names {
            let known = recipes.keys();
            ensure!(recipes.contains_key(name), "{name} is not one of {known:?}");
        }
        recipes.retain(|name, _| self.names.is_empty() || self.names.contains(name));
        let output = std::path::absolute(self.output.clone().unwrap_or_else(folder))?;
        let programs = build_program("halation")?;
        recipes.iter().try_for_each(|(name, recipe)| {
            let made = recipe.make(&programs, &output.join(name));
            made.with_context(|| format!("cannot make {name}"))
        })
    }
}
