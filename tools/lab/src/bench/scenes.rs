//! Whole scenes: the built-in ones, and the small ones that each isolate an effect.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use halation_core::image::Size;
use halation_core::stage::{Preset, Settings};
use halation_packer::board::Board;
use halation_packer::output::has_extension;
use halation_packer::{BUILT_IN, Budget, Target as PackedFor, import};
use halation_workloads::job::{Job, Request};
use serde_json::{Value, json};
use xtask::command::root;

use super::desktop::time_scene;
use super::options::Options;
use super::report;
use super::target::{Program, Target};
use crate::flash::Firmware;
use crate::qemu::Answer;
use crate::{picture, rp2040};

/// The panel that scenes are counted on.
pub(super) const PANEL: Size = Size::new(240, 240).unwrap();

/// The built-in scenes, and those in tests/scenes.
pub fn small() -> Result<Vec<PathBuf>> {
    Ok([built_in(), files("tests/scenes")?].concat())
}

pub(super) fn built_in() -> Vec<PathBuf> {
    BUILT_IN.iter().map(|it| it.name.into()).collect()
}

/// Those that only a desktop can play.
pub fn large() -> Result<Vec<PathBuf>> {
    files("tests/scenes/large")
}

fn files(folder: &str) -> Result<Vec<PathBuf>> {
    let mut paths = entries(&root().join(folder))?;
    paths.retain(|path| has_extension(path, "toml"));
    Ok(paths)
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = paths.with_context(|| format!("cannot list {}", folder.display()))?;
    paths.sort();
    Ok(paths)
}

/// The scenes, with each folder replaced by the models and scene files anywhere in it.
pub(super) fn expand(scenes: &[PathBuf], for_what: PackedFor) -> Result<Vec<PathBuf>> {
    let mut all = Vec::new();
    for scene in scenes {
        let is_folder = scene.is_dir() && !built_in().contains(scene);
        let found = if is_folder {
            within(scene, for_what)?
        } else {
            vec![scene.clone()]
        };
        ensure!(
            !found.is_empty(),
            "{} holds no model or scene file that can be played",
            scene.display()
        );
        all.extend(found);
    }
    Ok(all)
}

/// One that is refused is named and left out, so that it does not end the run.
fn within(folder: &Path, for_what: PackedFor) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in entries(folder)? {
        if path.is_dir() {
            found.extend(within(&path, for_what)?);
        } else if import::is_model(&path) || has_extension(&path, "toml") {
            match halation_packer::load(&path, for_what) {
                Ok(_) => found.push(path),
                Err(error) => eprintln!("warning: left out: {error:#}"),
            }
        }
    }
    Ok(found)
}

/// What a scene is packed for, to be played as on an RP2040's panel.
pub fn budget(panel: Size) -> Result<Budget> {
    Ok(Budget {
        panel,
        ..Board::find("qemu-m0")?.budget()
    })
}

/// Measures and prints some scenes on one target.
pub(super) fn measure(options: &Options, target: Target, scenes: &[PathBuf]) -> Result<Vec<Row>> {
    let each = |measure: &dyn Fn(&Path) -> Result<Row>| {
        let named = |scene: &PathBuf| measure(scene).with_context(|| scene.display().to_string());
        scenes.iter().map(named).collect::<Result<Vec<_>>>()
    };
    let rows = if target == Target::Rp2040 {
        ensure!(
            options.replay.is_none(),
            "--replay is for the targets m0 and m4"
        );
        let firmware = Firmware::build(&Board::find("pico-lcd-1.3")?)?;
        each(&|scene| Row::time_on_pico(options, &firmware, scene))?
    } else {
        let program = Program::build(target, "player")?;
        each(&|scene| Row::measure(options, target, &program, scene))?
    };
    print_table(target, &rows, options.frame);
    Ok(rows)
}

/// One scene on one target.
pub(super) struct Row {
    target: Target,
    scene: String,
    value: f64,
    /// More figures, each with its name.
    details: Vec<(&'static str, f64)>,
}

impl Row {
    fn measure(options: &Options, target: Target, program: &Program, scene: &Path) -> Result<Self> {
        let (for_what, size, flags) = match program {
            Program::Firmware(_) => (
                PackedFor::from(budget(options.panel.unwrap_or(PANEL))?),
                options.panel.unwrap_or(PANEL),
                Request::PANEL,
            ),
            Program::Stopwatch(_) => (Preset::Desktop.into(), target.size(), Request::SCENE),
        };
        let packed = halation_packer::load(scene, for_what)?;
        for change in packed.changes.iter().filter(|_| !options.scene.is_empty()) {
            println!("{}: {change}", scene.display());
        }
        let job = Job {
            request: Request {
                size: [size.width(), size.height()],
                flags,
                subject: options.frame,
                ..Request::default()
            },
            cartridge: packed.bytes(),
            recording: &match &options.replay {
                Some(path) => {
                    fs::read(path).with_context(|| format!("cannot read {}", path.display()))?
                }
                None => Vec::new(),
            },
        };
        let scene = name(scene);
        let (value, details) = match program {
            Program::Firmware(image) => {
                if options.profile {
                    report::print_profile(
                        &format!("{}-{scene}", target.name()),
                        &image.profile(&job)?,
                        1,
                    )?;
                }
                let answer = image.run(&job)?;
                if let Some(folder) = &options.frames {
                    let drawn = Settings::panel(&packed.cartridge(), size).size;
                    let path = folder.join(format!("{}-{scene}.png", target.name()));
                    picture::frames(&answer.pixels, drawn)
                        .iter()
                        .try_for_each(|frame| picture::save(frame, &path))?;
                }
                count(&answer, &job)
            }
            Program::Stopwatch(path) => {
                let times = time_scene(path, &job, 2, options.milliseconds)?;
                ensure!(!times.is_empty(), "timing needs a --frame of at least 1");
                let at = |percent: usize| times[(times.len() - 1) * percent / 100];
                (at(95), vec![("median", at(50)), ("worst", at(100))])
            }
        };
        Ok(Self {
            target,
            scene,
            value,
            details,
        })
    }

    /// The worst frame of the real firmware, at two ticks a frame.
    fn time_on_pico(options: &Options, firmware: &Firmware, scene: &Path) -> Result<Self> {
        let frames = (options.frame.saturating_sub(options.from) / 2).max(1);
        let outcome = rp2040::time_scene(firmware, scene, options.from, frames as usize)?;
        let [mean, worst] = outcome
            .mean_and_worst(|it| it.busy)
            .context("no frame was sent")?;
        Ok(Self {
            target: Target::Rp2040,
            scene: name(scene),
            value: worst as f64,
            details: vec![
                ("mean", mean as f64),
                ("stack bytes", outcome.stack_bytes.into()),
            ],
        })
    }

    /// Its name and its instructions, if it was emulated.
    pub fn count(&self) -> Option<(String, u64)> {
        let name = format!("{} scene {}", self.target.name(), self.scene);
        self.target.processor().map(|_| (name, self.value as u64))
    }

    pub fn json(&self) -> Value {
        let mut entry = json!({
            "workload": self.scene,
            "target": self.target.name(),
            "value": self.value,
            "unit": "ms-95th-percentile-two-threads",
        });
        let unit = match self.target {
            Target::Rp2040 => Some("cycles"),
            target => target.processor().map(|_| "instructions"),
        };
        if let Some(unit) = unit {
            (entry["value"], entry["unit"]) = ((self.value as u64).into(), unit.into());
        }
        for &(name, value) in &self.details {
            entry[name.replace(' ', "_")] = value.into();
        }
        entry
    }
}

pub(super) fn name(scene: &Path) -> String {
    scene
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

fn count(answer: &Answer, job: &Job) -> (f64, Vec<(&'static str, f64)>) {
    let report = answer.report;
    let details = [
        ("drawing", report.draw_instructions),
        ("worst two ticks", report.worst_ticks),
        (
            "mean tick",
            report.tick_instructions / u64::from(job.request.subject.max(1)),
        ),
        ("pixels", answer.pixels.len() as u64 / 2),
        ("arena bytes", report.ram.buffers.into()),
        ("stack bytes", report.ram.stack.into()),
        ("cartridge bytes", job.cartridge.len() as u64),
    ];
    let total = report.draw_instructions + report.worst_ticks;
    (
        total as f64,
        details.map(|(name, it)| (name, it as f64)).into(),
    )
}

fn print_table(target: Target, rows: &[Row], frame: u32) {
    let (decimals, heading, method) = match target.processor() {
        None if target == Target::Rp2040 => (
            0,
            "worst cycles",
            format!("frames up to tick {frame} on pico-lcd-1.3 in rp2040js"),
        ),
        Some(_) => (
            0,
            "instructions",
            format!("frame {frame} on a panel, and the worst two ticks before it"),
        ),
        None => (
            2,
            "95th percentile",
            format!("milliseconds for each of {frame} ticks with its frame, on two threads"),
        ),
    };
    let cells = |row: &Row| {
        let figures = [(heading, row.value)]
            .into_iter()
            .chain(row.details.clone());
        let figures = figures.map(|(name, value)| (name, format!("{value:.decimals$}")));
        [("", row.scene.clone())]
            .into_iter()
            .chain(figures)
            .collect()
    };
    println!(
        "\n{}, scenes: {method}\n\n{}\n",
        target.name(),
        report::table(rows.iter().map(cells))
    );
}
