//! `cargo xtask bench`: measures each workload, once its frames have been found right.

mod desktop;
mod likeness;
pub mod llvmpipe;
mod models;
mod opengl;
mod peers;
mod record;
mod report;
pub mod scenes;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use desktop::{build_stopwatch, time_engine, time_llvmpipe};
use halation_core::geometry::Scratch;
use halation_core::image::Size;
use halation_core::post::Pyramid;
use halation_packer::Packed;
use halation_packer::board::Board;
use halation_workloads::job::{Job, Request};
use halation_workloads::timing::Renderer;
use halation_workloads::{Engine, FRAMES, Workload};
use image::RgbImage;
use report::{Count, Emulated, Figure, Measured, Times};
use scenes::Row;
use xtask::packages;

use crate::flash::Firmware;
use crate::picture;
use crate::qemu::{Image, Processor};

/// The HDR bands that fit in the peers' memory beside a held frame and the glow.
const BLOOM_BAND_ROWS: u16 = 48;
/// A desktop band's colour and depth take about 256 KiB, to stay in the second-level cache.
const DESKTOP_BAND_PIXELS: u16 = u16::MAX;

/// What to measure.
#[derive(Args)]
pub struct Options {
    /// Only these targets, separated by commas [default: all, or m0 with --scene]
    #[arg(long, short, value_delimiter = ',')]
    target: Vec<Target>,
    /// Only these workloads, separated by commas
    #[arg(long, short, value_delimiter = ',', value_parser = workload_parser())]
    workload: Vec<Workload>,
    /// Only this built-in scene, scene file or model; it may be given again
    #[arg(long, short)]
    scene: Vec<PathBuf>,
    /// The ticks of 1/60 s that each scene plays
    #[arg(long, value_name = "N", default_value_t = 120)]
    frame: u32,
    /// The tick from which the RP2040's frames are timed
    #[arg(long, value_name = "N", default_value_t = 0)]
    from: u32,
    /// The panel that emulated scenes are drawn for [default: 240x240]
    #[arg(long, value_name = "WxH", value_parser = crate::emulate::size)]
    panel: Option<Size>,
    /// Input for the emulated scenes
    #[arg(long, value_name = "FILE", requires = "scene")]
    replay: Option<PathBuf>,
    /// Also write the figures to this file
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Save this engine's frames and llvmpipe's as PNG files in this folder
    #[arg(long, value_name = "FOLDER")]
    frames: Option<PathBuf>,
    /// Count each function's instructions on the emulated targets, and save its assembly with counts
    #[arg(long)]
    profile: bool,
    /// Fail if an instruction count is more than 2% above the recorded one
    #[arg(long, conflicts_with = "record")]
    check: bool,
    /// Replace the recorded instruction counts with the measured ones
    #[arg(long, conflicts_with_all = ["scene", "frame", "panel"])]
    record: bool,
    /// How long to repeat each desktop measurement
    #[arg(long, value_name = "MS", default_value_t = 1000)]
    milliseconds: u32,
    /// Rows in a band on the desktop [default: what fits the cache]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=8192))]
    band_rows: Option<u16>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Target {
    M0,
    M4,
    Rp2040,
    #[value(name = Self::Desktop640.name())]
    Desktop640,
    #[value(name = Self::Desktop1920.name())]
    Desktop1920,
}

impl Target {
    const ALL: [Self; 5] = [
        Self::M0,
        Self::M4,
        Self::Rp2040,
        Self::Desktop640,
        Self::Desktop1920,
    ];

    const fn name(self) -> &'static str {
        match self {
            Self::M0 => "m0",
            Self::M4 => "m4",
            Self::Rp2040 => "rp2040",
            Self::Desktop640 => "desktop-640x448",
            Self::Desktop1920 => "desktop-1920x1080",
        }
    }

    const fn processor(self) -> Option<Processor> {
        match self {
            Self::M0 => Some(Processor::M0),
            Self::M4 => Some(Processor::M4),
            Self::Rp2040 | Self::Desktop640 | Self::Desktop1920 => None,
        }
    }

    const fn size(self) -> Size {
        match self {
            Self::M0 | Self::M4 | Self::Rp2040 => const { Size::new(320, 240).unwrap() },
            Self::Desktop640 => const { Size::new(640, 448).unwrap() },
            Self::Desktop1920 => const { Size::new(1920, 1080).unwrap() },
        }
    }
}

fn workload_parser() -> impl TypedValueParser<Value = Workload> {
    PossibleValuesParser::new(Workload::ALL.map(Workload::name)).try_map(|name| {
        let mut all = Workload::ALL.into_iter();
        all.find(|workload| workload.name() == name)
            .context("no such workload")
    })
}

impl Options {
    /// Measures and prints. Wrong frames fail the run, and their figures are marked or left out.
    pub fn run(&self) -> Result<()> {
        if let Some(folder) = &self.frames {
            let made = fs::create_dir_all(folder);
            made.with_context(|| format!("cannot make {}", folder.display()))?;
        }
        let is_everything = self.workload.is_empty() && self.scene.is_empty();
        let workloads = if is_everything {
            &Workload::ALL[..]
        } else {
            &self.workload
        };
        let targets = match (&self.target[..], &self.scene[..]) {
            ([], []) => &Target::ALL[..],
            ([], _) => &[Target::M0],
            (chosen, _) => chosen,
        };
        let (mut figures, mut rows) = (Vec::new(), Vec::new());
        for &target in targets {
            if !workloads.is_empty() && target != Target::Rp2040 {
                figures.extend(self.measure_workloads(target, workloads)?);
            }
            let scenes = match target.processor() {
                _ if !is_everything => self.scene.clone(),
                None if target == Target::Rp2040 => scenes::built_in(),
                Some(_) => scenes::small()?,
                None => [scenes::small()?, scenes::large()?].concat(),
            };
            if !scenes.is_empty() {
                rows.extend(self.measure_scenes(target, &scenes)?);
            }
        }
        self.conclude(&figures, &rows)
    }

    fn measure_workloads(&self, target: Target, workloads: &[Workload]) -> Result<Vec<Figure>> {
        packages::ensure(&[packages::OSMESA])?;
        let program = Program::build(target, "bench")?;
        let mut figures = Vec::new();
        for &workload in workloads {
            let packed = &models::pack(workload)?;
            let trial = Trial {
                options: self,
                target,
                workload,
                packed,
            };
            let figure = match &program {
                Program::Firmware(image) => trial.emulate(image),
                Program::Stopwatch(path) => trial.time(path),
            };
            figures.push(figure.with_context(|| trial.name())?);
        }
        report::print_table(target, &figures);
        if target == Target::M0 {
            report::print_code_size(Image::build(Processor::M0, "mesh-only")?.flash_bytes()?);
        }
        Ok(figures)
    }

    fn measure_scenes(&self, target: Target, scenes: &[PathBuf]) -> Result<Vec<Row>> {
        let each = |measure: &dyn Fn(&Path) -> Result<Row>| {
            let named =
                |scene: &PathBuf| measure(scene).with_context(|| scene.display().to_string());
            scenes.iter().map(named).collect::<Result<Vec<_>>>()
        };
        let rows = if target == Target::Rp2040 {
            let firmware = Firmware::build(&Board::find("pico-lcd-1.3")?)?;
            each(&|scene| Row::time_on_pico(self, &firmware, scene))?
        } else {
            let program = Program::build(target, "player")?;
            each(&|scene| Row::measure(self, target, &program, scene))?
        };
        scenes::print_table(target, &rows, self.frame);
        Ok(rows)
    }

    fn conclude(&self, figures: &[Figure], rows: &[Row]) -> Result<()> {
        if !figures.is_empty() {
            println!("The peers' figures were measured elsewhere, by the same method.");
        }
        if let Some(path) = &self.json {
            let entries = [report::json(figures), rows.iter().map(Row::json).collect()].concat();
            let written = fs::write(path, serde_json::to_string_pretty(&entries)? + "\n");
            written.with_context(|| format!("cannot write {}", path.display()))?;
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

/// What draws the workloads on a target.
enum Program {
    Firmware(Image),
    Stopwatch(PathBuf),
}

impl Program {
    fn build(target: Target, image: &str) -> Result<Self> {
        Ok(match target.processor() {
            Some(processor) => Self::Firmware(Image::build(processor, image)?),
            None => Self::Stopwatch(build_stopwatch()?),
        })
    }
}

/// One workload on one target.
struct Trial<'a> {
    options: &'a Options,
    target: Target,
    workload: Workload,
    packed: &'a Packed,
}

impl Trial<'_> {
    fn name(&self) -> String {
        format!("{}-{}", self.target.name(), self.workload.name())
    }

    fn job(&self, band_rows: u16) -> Job<'_> {
        let size = self.target.size();
        let request = Request {
            size: [size.width(), size.height()],
            band_rows,
            flags: self.target.processor().map_or(Request::DESKTOP, |_| 0),
            subject: self.workload as u32,
            seed: 0,
        };
        Job {
            request,
            cartridge: self.packed.bytes(),
            recording: &[],
        }
    }

    fn emulate(&self, image: &Image) -> Result<Figure> {
        let size = self.target.size();
        let count = |band_rows| -> Result<(Count, Vec<RgbImage>)> {
            let answer = image.run(&self.job(band_rows))?;
            let count = Count {
                instructions: answer.report.draw_instructions / FRAMES as u64,
                ram: answer.report.ram,
                band_rows,
            };
            Ok((count, picture::frames(&answer.pixels, size)))
        };
        let blooms = self.workload == Workload::TorusBloom;
        let full_rows = if blooms {
            BLOOM_BAND_ROWS
        } else {
            size.height()
        };
        let (full, frames) = count(full_rows)?;
        let buffers = full.ram.buffers - size_of::<Scratch>().next_multiple_of(8) as u32;
        ensure!(
            buffers <= peers::FULL_BUFFERS,
            "{buffers} bytes of buffers are too many"
        );

        let row_bytes = buffers / u32::from(full_rows);
        let spare = peers::SMALL_RAM.saturating_sub(full.ram.used() - buffers);
        let small_rows = (spare / row_bytes).max(1) as u16;
        let small = (!blooms).then(|| count(small_rows)).transpose()?;
        let (small, small_frames) = small.unzip();
        let small_ram = small.map_or(0, |small| small.ram.used());
        ensure!(
            small_ram <= peers::SMALL_RAM,
            "small bands took {small_ram} bytes of RAM"
        );

        if self.options.profile {
            report::print_profile(
                &self.name(),
                &image.profile(&self.job(full_rows))?,
                FRAMES as u64,
            )?;
        }
        let mut engine = Engine::new(&self.job(full_rows), 1).context("not a workload")?;
        let desktop = picture::frames(&engine.frames(), size);
        let reference = time_llvmpipe(self.workload, size, 1, 0)?.frames;
        self.save(&frames, &reference)?;
        let verdict = self.judge(&frames, &reference).and_then(|()| {
            ensure!(frames == desktop, "the desktop draws other pixels");
            let same = small_frames.is_none_or(|small| small == frames);
            ensure!(same, "small bands change the pixels");
            let coverage = peers::COVERAGE.get(self.workload as usize);
            let mut counts = frames.iter().zip(coverage.into_iter().flatten());
            counts.try_for_each(|(frame, &count)| likeness::check_coverage(frame, count))
        });
        Ok(self.figure(Measured::Emulated(Emulated { full, small }), verdict))
    }

    fn time(&self, stopwatch: &Path) -> Result<Figure> {
        let (size, milliseconds) = (self.target.size(), self.options.milliseconds);
        let fitting = DESKTOP_BAND_PIXELS / size.width();
        let job = self.job(
            self.options
                .band_rows
                .unwrap_or(fitting)
                .next_multiple_of(Pyramid::BAND_ROWS),
        );
        // Each pair runs back to back, so that both meet the same load on the machine.
        let pair = |threads| -> Result<_> {
            let ours = time_engine(stopwatch, &job, threads, milliseconds)?;
            Ok((
                ours,
                time_llvmpipe(self.workload, size, threads, milliseconds)?,
            ))
        };
        let ((one, reference), (two, reference_two)) = (pair(1)?, pair(2)?);
        self.save(&one.frames, &reference.frames)?;
        let verdict = self.judge(&one.frames, &reference.frames).and_then(|()| {
            ensure!(two.frames == one.frames, "two threads change the pixels");
            Ok(())
        });
        let times = Times {
            ours: [one.milliseconds, two.milliseconds],
            llvmpipe: [reference.milliseconds, reference_two.milliseconds],
        };
        Ok(self.figure(Measured::Desktop(times), verdict))
    }

    fn judge(&self, frames: &[RgbImage], references: &[RgbImage]) -> Result<()> {
        let counts = [frames.len(), references.len()];
        ensure!(counts == [FRAMES as usize; 2], "frames are missing");
        let check = match self.workload {
            Workload::TorusBloom => likeness::check_glowing,
            _ => likeness::check_same,
        };
        for (k, (frame, reference)) in frames.iter().zip(references).enumerate() {
            check(frame, reference).with_context(|| format!("frame {k} is unlike llvmpipe's"))?;
        }
        Ok(())
    }

    fn save(&self, frames: &[RgbImage], references: &[RgbImage]) -> Result<()> {
        let Some(folder) = &self.options.frames else {
            return Ok(());
        };
        for (suffix, frames) in [("", frames), ("-llvmpipe", references)] {
            for (k, frame) in frames.iter().enumerate() {
                picture::save(
                    frame,
                    &folder.join(format!("{}-{k}{suffix}.png", self.name())),
                )?;
            }
        }
        Ok(())
    }

    fn figure(&self, measured: Measured, verdict: Result<()>) -> Figure {
        Figure {
            target: self.target,
            workload: self.workload,
            measured,
            verdict,
        }
    }
}
