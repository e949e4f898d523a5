//! The figures, as tables and as JSON.

use std::fmt::Write;
use std::fs;

use anyhow::Result;
use comfy_table::{CellAlignment, Table, presets};
use halation_workloads::Workload;
use halation_workloads::job::Ram;
use serde_json::json;
use xtask::command::build_folder;

use super::peers::{self, peers};
use super::target::Target;
use crate::qemu::Profile;

/// How many of a profile's functions are printed. The saved listing has all.
const PRINTED_FUNCTIONS: usize = 24;

/// One workload on one target.
pub struct Figure {
    pub target: Target,
    pub workload: Workload,
    pub measured: Measured,
    /// Whether the frames were right.
    pub verdict: Result<()>,
}

pub enum Measured {
    Emulated(Emulated),
    Desktop(Times),
}

pub struct Emulated {
    /// With as much memory as the peers.
    pub full: Count,
    /// Within [`peers::SMALL_RAM`], which bloom does not fit.
    pub small: Option<Count>,
}

#[derive(Clone, Copy)]
pub struct Count {
    /// In the mean frame.
    pub instructions: u64,
    pub ram: Ram,
    pub band_rows: u16,
}

/// Milliseconds on one thread and on two.
pub struct Times {
    pub ours: [f64; 2],
    pub llvmpipe: [f64; 2],
}

impl Figure {
    pub fn name(&self) -> String {
        format!("{} {}", self.target.name(), self.workload.name())
    }

    pub fn fault(&self) -> Option<String> {
        let error = self.verdict.as_ref().err()?;
        Some(format!("{}: {error:#}", self.name()))
    }

    /// Each column's heading and this figure's cell.
    fn cells(&self) -> Vec<(&'static str, String)> {
        let peers = peers(self.target);
        let [tgx, rust, goal] = [peers.tgx, peers.rust, peers.goal]
            .map(|figures| figures.get(self.workload as usize).copied());
        let number = |value: Option<f64>| value.map_or("-".into(), |value| format!("{value:.2}"));
        let mark = if self.verdict.is_ok() { "" } else { " WRONG" };
        let mut cells = vec![("", format!("{}{mark}", self.workload.name()))];
        match &self.measured {
            Measured::Emulated(Emulated { full, small }) => {
                let millions = |count: &Count| count.instructions as f64 / 1e6;
                let memory = small.unwrap_or(*full);
                cells.extend([
                    ("ours", format!("{:.3}", millions(full))),
                    ("target", number(goal)),
                    ("TGX", number(tgx)),
                    ("x TGX", number(tgx.map(|tgx| tgx / millions(full)))),
                    ("embedded-3dgfx", number(rust)),
                    ("in 48 KiB", number(small.as_ref().map(millions))),
                    (
                        "target",
                        number(small.and(goal).map(|goal| goal * peers::SMALL_COST)),
                    ),
                    ("RAM", memory.ram.used().to_string()),
                    ("stack", memory.ram.stack.to_string()),
                    ("rows", memory.band_rows.to_string()),
                ]);
            }
            Measured::Desktop(Times { ours, llvmpipe }) => cells.extend([
                ("ours", format!("{:.3}", ours[0])),
                ("llvmpipe", format!("{:.3}", llvmpipe[0])),
                ("x llvmpipe", number(Some(llvmpipe[0] / ours[0]))),
                ("target", number(goal)),
                ("TGX", number(tgx)),
                ("euc", number(rust)),
                ("ours, 2 threads", format!("{:.3}", ours[1])),
                ("llvmpipe, 2", format!("{:.3}", llvmpipe[1])),
                ("our gain", number(Some(ours[0] / ours[1]))),
            ]),
        }
        cells
    }
}

/// Each row is its columns' headings and cells.
pub fn table(rows: impl Iterator<Item = Vec<(&'static str, String)>>) -> Table {
    let mut table = Table::new();
    table.load_style(presets::ASCII_MARKDOWN);
    for row in rows {
        let (headings, cells): (Vec<_>, Vec<_>) = row.into_iter().unzip();
        table.set_header(headings).add_row(cells);
    }
    for column in table.column_iter_mut().skip(1) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table
}

pub fn print_table(target: Target, figures: &[Figure]) {
    let table = table(figures.iter().map(Figure::cells));
    let name = target.name();
    match target.processor() {
        Some(_) => println!("\n{name}: million instructions a frame on QEMU; memory in bytes"),
        None => println!(
            "\n{name}: milliseconds a frame; the target, TGX and euc as times llvmpipe's speed.\n\
             llvmpipe draws no bloom. Two threads should gain {} at 1920x1080.",
            peers::TWO_THREADS
        ),
    }
    println!("\n{table}\n");
}

pub fn print_code_size(bytes: u64) {
    let goal = peers::MESH_ONLY_BYTES;
    println!("A program that only draws meshes links {bytes} bytes on the m0 (target {goal}).");
}

/// Prints the costliest functions, and saves all the code that ran with its counts.
pub fn print_profile(name: &str, profile: &Profile, frames: u64) -> Result<()> {
    let functions = profile.functions();
    let all: u64 = functions.iter().map(|function| function.total).sum();
    let path = build_folder(&format!("profile-{name}.txt"));
    println!(
        "\n{name}: instructions a frame; assembly in {}",
        path.display()
    );
    let mut listing = String::new();
    for (rank, function) in functions.iter().enumerate() {
        let share = 100.0 * function.total as f64 / all as f64;
        let mean = function.total / frames;
        let heading = format!("{mean:>10} {share:5.1}%  {}", function.name);
        if rank < PRINTED_FUNCTIONS {
            println!("{heading}");
        }
        writeln!(listing, "\n{heading}")?;
        for (line, count) in &function.lines {
            writeln!(listing, "{:>10}  {line}", count.div_ceil(frames))?;
        }
    }
    Ok(fs::write(path, listing)?)
}

/// The figures whose frames were right.
pub fn json(figures: &[Figure]) -> Vec<serde_json::Value> {
    let count = |count: &Count| {
        json!({
            "instructions": count.instructions,
            "ram_bytes": count.ram.used(),
            "stack_bytes": count.ram.stack,
            "band_rows": count.band_rows,
        })
    };
    let entry = |figure: &Figure| {
        let mut entry = match &figure.measured {
            Measured::Emulated(Emulated { full, small }) => json!({
                "value": full.instructions,
                "unit": "instructions",
                "full_buffers": count(full),
                "in_48_kib": small.as_ref().map(count),
            }),
            Measured::Desktop(Times { ours, llvmpipe }) => json!({
                "value": llvmpipe[0] / ours[0],
                "unit": "times-llvmpipe",
                "one_thread_ms": { "ours": ours[0], "llvmpipe": llvmpipe[0] },
                "two_threads_ms": { "ours": ours[1], "llvmpipe": llvmpipe[1] },
            }),
        };
        entry["workload"] = figure.workload.name().into();
        entry["target"] = figure.target.name().into();
        entry
    };
    let right = figures.iter().filter(|figure| figure.verdict.is_ok());
    right.map(entry).collect()
}
