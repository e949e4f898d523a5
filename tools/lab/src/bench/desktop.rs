//! Timing on the desktop: this engine and llvmpipe, each in a process of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use halation_core::image::Size;
use halation_workloads::Workload;
use halation_workloads::job::Job;
use image::RgbImage;
use tempfile::NamedTempFile;
use xtask::command::{Run, build_folder, cargo};

use super::llvmpipe;
use crate::picture;

/// A workload's frames, and how long one takes.
pub struct Timed {
    pub frames: Vec<RgbImage>,
    pub milliseconds: f64,
}

/// Builds the program that times this engine.
pub fn build_stopwatch() -> Result<PathBuf> {
    build(
        "stopwatch",
        &["halation-workloads", "--features", "stopwatch"],
    )
}

/// Builds a package's program in the default release profile.
pub fn build(program: &str, package: &[&str]) -> Result<PathBuf> {
    let mut command = cargo();
    command
        .args(["build", "--quiet", "--release", "--package"])
        .args(package);
    command.arg("--target-dir").arg(build_folder("")).run()?;
    Ok(build_folder("release").join(program))
}

pub fn time_engine(stopwatch: &Path, job: &Job, threads: u16, milliseconds: u32) -> Result<Timed> {
    let (command, _file) = stopwatch_command(stopwatch, job, threads)?;
    time(
        command,
        job.request.size().context("no size")?,
        milliseconds,
    )
}

/// The milliseconds of each tick with its frame, from the least to the most.
pub fn time_scene(
    stopwatch: &Path,
    job: &Job,
    threads: u16,
    milliseconds: u32,
) -> Result<Vec<f64>> {
    let (mut command, _file) = stopwatch_command(stopwatch, job, threads)?;
    let mut times: Vec<f64> =
        bytemuck::pod_collect_to_vec(&command.arg(milliseconds.to_string()).read()?);
    times.sort_by(f64::total_cmp);
    Ok(times)
}

/// The command reads the job from the file.
fn stopwatch_command(
    stopwatch: &Path,
    job: &Job,
    threads: u16,
) -> Result<(Command, NamedTempFile)> {
    let (file, mut bytes) = (NamedTempFile::new()?, Vec::new());
    job.write(&mut bytes);
    fs::write(&file, bytes)?;
    let mut command = Command::new(stopwatch);
    command.arg(file.path()).arg(threads.to_string());
    Ok((command, file))
}

pub fn time_llvmpipe(
    workload: Workload,
    size: Size,
    threads: u16,
    milliseconds: u32,
) -> Result<Timed> {
    time(
        llvmpipe::command(workload, size, threads)?,
        size,
        milliseconds,
    )
}

fn time(mut command: Command, size: Size, milliseconds: u32) -> Result<Timed> {
    let answer = command.arg(milliseconds.to_string()).read()?;
    let (pixels, time) = answer.split_last_chunk().context("no time came back")?;
    Ok(Timed {
        frames: picture::frames(pixels, size),
        milliseconds: f64::from_ne_bytes(*time),
    })
}
