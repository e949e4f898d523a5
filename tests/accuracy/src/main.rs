//! The command line behind `cargo xtask accuracy`.

mod counts;
mod findings;
mod report;
mod scene;
mod table;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use clap::builder::PossibleValuesParser;
use halation_packer::output::Output;
use halation_tests::accuracy::{Effort, SUBJECTS, Subject};
use rayon::prelude::*;

use crate::counts::Counts;
use crate::findings::{Findings, Section};

/// Compare the engine with f64 references: every kernel and effect, or one frame of a scene.
/// Exits with 1 if a bound is broken
#[derive(Parser)]
#[command(bin_name = "cargo xtask accuracy")]
struct Options {
    /// A built-in name, a .toml scene file, or a .glb, .gltf or .obj model
    scene: Option<PathBuf>,
    /// The HTML report [default: target/accuracy.html]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Only these subjects, with commas between
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        conflicts_with = "scene"
    )]
    #[arg(value_parser = PossibleValuesParser::new(SUBJECTS.iter().map(|it| it.name)))]
    only: Vec<String>,
    /// Every input of each function, and frames of 1920x1080. It takes minutes
    #[arg(long, conflicts_with = "scene")]
    long: bool,
    /// Leave out the Cortex-M0+ instruction counts, which build firmware and run it in QEMU
    #[arg(long, conflicts_with = "scene")]
    no_counts: bool,
    #[command(flatten)]
    shot: scene::Shot,
}

impl Options {
    fn output(&self, inputs: &[PathBuf]) -> Result<Output> {
        let usual = || xtask::command::build_folder("accuracy.html");
        Output::new(&self.output.clone().unwrap_or_else(usual), inputs)
    }

    fn measure_engine(&self) -> Result<Findings> {
        let is_wanted = |name: &str| self.only.is_empty() || self.only.iter().any(|it| it == name);
        let counts = match !self.no_counts && (is_wanted("functions") || is_wanted("algebra")) {
            true => Counts::measure()?,
            false => Counts::default(),
        };
        let effort = if self.long {
            Effort::Long
        } else {
            Effort::Quick
        };
        let section = |subject: &Subject| {
            let mut checks = (subject.measure)(effort);
            checks.extend(counts.against_rivals(&checks));
            Section::new(subject.name, subject.about, checks)
        };
        let subjects = SUBJECTS.par_iter().filter(|it| is_wanted(it.name));
        Ok(Findings {
            title: "Every kernel and effect".into(),
            sections: subjects.map(section).collect(),
            counts,
            notes: Vec::new(),
        })
    }

    /// Whether every bound holds.
    fn run(&self) -> Result<bool> {
        let mut output = self.output(&[])?;
        let findings = match &self.scene {
            None => self.measure_engine()?,
            Some(path) => {
                let loaded = self.shot.load(path)?;
                output = self.output(loaded.sources())?;
                loaded.measure()?
            }
        };
        output.write(|file| Ok(file.write_all(report::html(&findings)?.as_bytes())?))?;
        let text = format!(
            "{}\nThe report is in {}\n",
            table::text(&findings),
            output.path().display()
        );
        // A reader that has gone, such as `head`, changes nothing about the bounds.
        _ = std::io::stdout().write_all(text.as_bytes());
        Ok(findings.broken() == 0)
    }
}

fn main() -> ExitCode {
    match Options::parse().run() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
