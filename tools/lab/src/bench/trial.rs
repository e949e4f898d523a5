//! The workloads that the peers were measured on.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use halation_core::geometry::Scratch;
use halation_core::post::Pyramid;
use halation_packer::Packed;
use halation_workloads::job::{Job, Request};
use halation_workloads::timing::Renderer;
use halation_workloads::{Engine, FRAMES, Workload};
use image::RgbImage;
use xtask::packages;

use super::desktop::{time_engine, time_llvmpipe};
use super::options::Options;
use super::report::{self, Count, Emulated, Figure, Measured, Times};
use super::target::{Program, Target};
use super::{likeness, models, peers};
use crate::picture;
use crate::qemu::{Image, Processor};

/// The tallest HDR bands that fit in the peers' memory beside their held rows and the glow.
const BLOOM_BAND_ROWS: u16 = 144;
/// A desktop band's colour and depth take about 1 MiB, the size of a second-level cache.
const DESKTOP_BAND_PIXELS: usize = 1 << 18;

/// Measures and prints some workloads on one target.
pub(super) fn measure(
    options: &Options,
    target: Target,
    workloads: &[Workload],
) -> Result<Vec<Figure>> {
    packages::ensure(&[packages::OSMESA])?;
    let program = Program::build(target, "bench")?;
    let mut figures = Vec::new();
    for &workload in workloads {
        let packed = &models::pack(workload)?;
        let trial = Trial {
            options,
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
        let rows_beside = |count: &Count| {
            let rest = count.ram.used() - row_bytes * u32::from(count.band_rows);
            (peers::SMALL_RAM.saturating_sub(rest) / row_bytes).max(1) as u16
        };
        // Bands take other paths than a whole frame, so the stack is measured again with them.
        let in_bands = || count(rows_beside(&count(rows_beside(&full))?.0));
        let small = (!blooms).then(in_bands).transpose()?;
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
        let bands = ((size.pixels() + DESKTOP_BAND_PIXELS / 2) / DESKTOP_BAND_PIXELS).max(1);
        // Each pair runs back to back, so that both meet the same load on the machine.
        let pair = |threads: u16| -> Result<_> {
            // Each thread gets as many bands.
            let fitting = size
                .height()
                .div_ceil(bands.next_multiple_of(usize::from(threads)) as u16);
            let rows = self.options.band_rows.unwrap_or(fitting);
            let job = self.job(rows.next_multiple_of(Pyramid::BAND_ROWS));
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
