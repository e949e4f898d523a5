//! Runs the release build of `halation` as a user does, and measures it from outside.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;
use xtask::packages;

use super::desktop::build;
use super::target::Target;

/// The program, and a folder for what it writes.
pub(super) struct Player {
    program: PathBuf,
    folder: TempDir,
}

/// What one run took.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    pub seconds: f64,
    pub processor_seconds: f64,
    pub peak_mib: f64,
}

/// One figure, for the JSON.
pub(super) struct Timing {
    pub target: Target,
    pub workload: String,
    pub seconds: f64,
    pub cost: Option<Cost>,
}

impl Player {
    pub fn build() -> Result<Self> {
        packages::ensure(&[packages::TIME])?;
        Ok(Self {
            program: build("halation", &["halation"])?,
            folder: tempfile::tempdir()?,
        })
    }

    pub fn program(&self) -> &Path {
        &self.program
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Runs `halation VERB SCENE OPTIONS -o OUTPUT`, where `words` has all but the scene and `-o`.
    /// It must end with `status`.
    pub fn run(&self, scene: &Path, words: &str, status: i32) -> Result<Cost> {
        let (words, output) = words.rsplit_once(' ').context("no output is named")?;
        let (usage, mut command) = (self.folder().join("usage"), Command::new("time"));
        command.args(["--quiet", "--format", "%U %S %M", "--output"]);
        command
            .arg(&usage)
            .arg(&self.program)
            .args(words.split(' '));
        command.arg(scene).arg("-o").arg(self.folder().join(output));
        let start = Instant::now();
        let outcome = command.output().context("cannot start GNU time")?;
        let seconds = start.elapsed().as_secs_f64();
        ensure!(
            outcome.status.code() == Some(status),
            "`halation {words} {}` ended with {}:\n{}",
            scene.display(),
            outcome.status,
            String::from_utf8_lossy(&outcome.stderr)
        );
        let [user, system, kib] = numbers(&fs::read_to_string(usage)?)?;
        Ok(Cost {
            seconds,
            processor_seconds: user + system,
            peak_mib: kib / 1024.0,
        })
    }
}

/// A line of so many numbers.
pub(super) fn numbers<const N: usize>(line: &str) -> Result<[f64; N]> {
    let all: Option<Vec<_>> = line.split_whitespace().map(|it| it.parse().ok()).collect();
    all.and_then(|all| all.try_into().ok())
        .with_context(|| format!("{line:?} is not {N} numbers"))
}

impl Timing {
    pub fn of(target: Target, workload: String, cost: Cost) -> Self {
        Self {
            target,
            workload,
            seconds: cost.seconds,
            cost: Some(cost),
        }
    }

    pub fn json(&self) -> Value {
        json!({
            "workload": self.workload,
            "target": self.target.name(),
            "value": self.seconds,
            "unit": "seconds",
            "processor_seconds": self.cost.map(|it| it.processor_seconds),
            "peak_mib": self.cost.map(|it| it.peak_mib),
        })
    }
}
