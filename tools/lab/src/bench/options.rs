//! The command line of `cargo xtask bench`.

use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use halation_core::image::Size;
use halation_workloads::Workload;

use super::target::Target;

/// What to measure.
#[derive(Args)]
pub struct Options {
    /// Only these targets, separated by commas [default: all but limits, or m0 with --scene]
    #[arg(long, short, value_delimiter = ',')]
    pub(super) target: Vec<Target>,
    /// Only these workloads, separated by commas
    #[arg(long, short, value_delimiter = ',', value_parser = workload_parser())]
    pub(super) workload: Vec<Workload>,
    /// Only this built-in scene, scene file, model, or folder of them; it may be given again
    #[arg(long, short)]
    pub(super) scene: Vec<PathBuf>,
    /// The ticks of 1/60 s that each scene plays
    #[arg(long, value_name = "N", default_value_t = 120)]
    pub(super) frame: u32,
    /// The tick from which the RP2040's frames are timed
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(super) from: u32,
    /// The panel that emulated scenes are drawn for [default: 240x240]
    #[arg(long, value_name = "WxH", value_parser = crate::emulate::size)]
    pub(super) panel: Option<Size>,
    /// Input for the emulated scenes
    #[arg(long, value_name = "FILE", requires = "scene")]
    pub(super) replay: Option<PathBuf>,
    /// Also write the figures to this file
    #[arg(long, value_name = "FILE")]
    pub(super) json: Option<PathBuf>,
    /// Save this engine's frames and llvmpipe's as PNG files in this folder
    #[arg(long, value_name = "FOLDER")]
    pub(super) frames: Option<PathBuf>,
    /// Count each function's instructions on the emulated targets, and save its assembly with counts
    #[arg(long)]
    pub(super) profile: bool,
    /// Fail if an instruction count is more than 2% above the recorded one
    #[arg(long, conflicts_with = "record")]
    pub(super) check: bool,
    /// Replace the recorded instruction counts with the measured ones
    #[arg(long, conflicts_with_all = ["scene", "frame", "panel"])]
    pub(super) record: bool,
    /// How long to repeat each desktop measurement
    #[arg(long, value_name = "MS", default_value_t = 1000)]
    pub(super) milliseconds: u32,
    /// Rows in a band on the desktop [default: what fits the cache]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=8192))]
    pub(super) band_rows: Option<u16>,
}

pub(super) fn workload_parser() -> impl TypedValueParser<Value = Workload> {
    PossibleValuesParser::new(Workload::ALL.map(Workload::name)).try_map(|name| {
        let mut all = Workload::ALL.into_iter();
        all.find(|workload| workload.name() == name)
            .context("no such workload")
    })
}
