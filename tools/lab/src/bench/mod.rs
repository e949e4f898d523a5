//! `cargo xtask bench`: measures each workload, once its frames have been found right.

mod commands;
mod desktop;
mod likeness;
mod limits;
pub mod llvmpipe;
mod models;
mod opengl;
mod options;
mod peers;
mod player;
mod record;
mod report;
mod samples;
pub mod scenes;
mod target;
mod trial;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use halation_core::stage::Preset;
use halation_packer::output::Output;
use halation_workloads::Workload;

pub use self::options::Options;
use self::player::Timing;
use self::report::Figure;
use self::scenes::Row;
use self::target::Target;

/// All that a run has measured.
#[derive(Default)]
struct Results {
    figures: Vec<Figure>,
    rows: Vec<Row>,
    timings: Vec<Timing>,
}

impl Options {
    /// Measures and prints. Wrong frames fail the run, and their figures are marked or left out.
    pub fn run(&self) -> Result<()> {
        let targets = match (&self.target[..], &self.scene[..]) {
            ([], []) => &Target::USUAL[..],
            ([], _) => &[Target::M0],
            (targets, _) => targets,
        };
        let is_board = |it: &Target| matches!(it, Target::M0 | Target::M4 | Target::Rp2040);
        let for_what = match targets.iter().any(is_board) {
            true => scenes::budget(self.panel.unwrap_or(scenes::PANEL))?.into(),
            false => Preset::Desktop.into(),
        };
        let chosen = scenes::expand(&self.scene, for_what)?;
        let json = self.json_output(&chosen)?;
        if let Some(folder) = &self.frames {
            let made = fs::create_dir_all(folder);
            made.with_context(|| format!("cannot make {}", folder.display()))?;
        }
        let mut results = Results::default();
        for &target in targets {
            self.measure(target, &chosen, &mut results)?;
        }
        if let Some(json) = json {
            let text = serde_json::to_string_pretty(&results.json())?;
            json.write(|file| Ok(writeln!(file, "{text}")?))?;
        }
        self.conclude(&results)
    }

    fn json_output(&self, scenes: &[PathBuf]) -> Result<Option<Output>> {
        let Some(path) = &self.json else {
            return Ok(None);
        };
        let mut inputs = Vec::from_iter(self.replay.clone());
        for scene in scenes.iter().filter(|_| path.exists()) {
            inputs.extend(halation_packer::load(scene, Preset::Board)?.sources);
        }
        Output::new(path, &inputs).map(Some)
    }

    fn measure(&self, target: Target, chosen: &[PathBuf], results: &mut Results) -> Result<()> {
        let is_everything = self.workload.is_empty() && chosen.is_empty();
        let workloads = match target {
            Target::Rp2040 | Target::Commands | Target::Limits => &[],
            _ if is_everything => &Workload::ALL[..],
            _ => &self.workload,
        };
        if !workloads.is_empty() {
            (results.figures).extend(trial::measure(self, target, workloads)?);
        }
        let scenes = match target {
            _ if !is_everything => chosen.to_vec(),
            Target::M0 | Target::M4 => scenes::small()?,
            Target::Desktop640 | Target::Desktop1920 => {
                [scenes::small()?, scenes::large()?].concat()
            }
            _ => scenes::built_in(),
        };
        match target {
            _ if scenes.is_empty() => {}
            Target::Commands => results.timings.extend(commands::measure(&scenes)?),
            Target::Limits => results.timings.extend(limits::measure()?),
            _ => results.rows.extend(scenes::measure(self, target, &scenes)?),
        }
        Ok(())
    }

    fn conclude(&self, Results { figures, rows, .. }: &Results) -> Result<()> {
        if !figures.is_empty() {
            println!("The peers' figures were measured elsewhere, by the same method.");
        }
        let faults: Vec<_> = figures.iter().filter_map(Figure::fault).collect();
        let list = faults.join("\n");
        ensure!(faults.is_empty(), "wrong frames do not count:\n{list}");
        let mut counts = record::counts(figures);
        counts.extend(rows.iter().filter_map(Row::count));
        if self.check {
            record::check(&counts)?;
        }
        if self.record {
            record::rewrite(counts)?;
        }
        Ok(())
    }
}

impl Results {
    fn json(&self) -> Vec<serde_json::Value> {
        let rows = self.rows.iter().map(Row::json);
        let others = rows.chain(self.timings.iter().map(Timing::json));
        report::json(&self.figures)
            .into_iter()
            .chain(others)
            .collect()
    }
}
