//! The recorded instruction counts, which keep the engine from getting slower unnoticed.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, ensure};
use halation_packer::output::Output;
use serde::{Deserialize, Serialize};
use xtask::command::root;
use xtask::firmware::rust_version;

use super::report::{Figure, Measured};

const FILE: &str = "tests/workloads/instructions.json";
const VERSION: u32 = 1;
/// How many percent a count may rise.
const ALLOWANCE: u64 = 2;
/// The same with another compiler, which moves counts by itself.
const OTHER_COMPILER_ALLOWANCE: u64 = 20;

pub type Counts = BTreeMap<String, u64>;

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    rustc: String,
    instructions: Counts,
}

fn read() -> Result<Record> {
    let read = || Ok(serde_json::from_slice(&fs::read(root().join(FILE))?)?);
    let record: Result<Record> = read();
    let record = record.with_context(|| format!("cannot read {FILE}"))?;
    ensure!(record.version == VERSION, "{FILE} has an unknown version");
    Ok(record)
}

pub fn counts(figures: &[Figure]) -> Counts {
    let mut counts = Counts::new();
    for figure in figures {
        if let Measured::Emulated(emulated) = &figure.measured {
            counts.insert(figure.name(), emulated.full.instructions);
            let name = format!("{} in 48 KiB", figure.name());
            counts.extend(emulated.small.map(|small| (name, small.instructions)));
        }
    }
    counts
}

/// Records these counts, and keeps the others.
pub fn rewrite(counts: Counts) -> Result<()> {
    let mut record = read()?;
    record.rustc = rust_version()?;
    record.instructions.extend(counts);
    let text = serde_json::to_string_pretty(&record)?;
    Output::new(&root().join(FILE), &[])?.write(|file| Ok(writeln!(file, "{text}")?))?;
    println!("Recorded the counts in {FILE}.");
    Ok(())
}

pub fn check(counts: &Counts) -> Result<()> {
    let record = read()?;
    let mut allowance = ALLOWANCE;
    if record.rustc != rust_version()? {
        allowance = OTHER_COMPILER_ALLOWANCE;
        eprintln!(
            "warning: the recorded counts are from Rust {}",
            record.rustc
        );
    }
    let rises = rises(&record.instructions, counts, allowance).join("\n");
    ensure!(
        rises.is_empty(),
        "instruction counts rose by more than {allowance}%:\n{rises}\n\
         If that is meant, run `cargo xtask bench --target m0,m4 --record`."
    );
    println!("No count is more than {allowance}% above the recorded one.");
    Ok(())
}

fn rises(recorded: &Counts, measured: &Counts, percent: u64) -> Vec<String> {
    let rise = |(name, &now): (&String, &u64)| match recorded.get(name) {
        Some(&before) if now * 100 <= before * (100 + percent) => None,
        Some(before) => Some(format!("{name}: from {before} to {now}")),
        None => Some(format!("{name}: {now}, with none recorded")),
    };
    measured.iter().filter_map(rise).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rises_past_the_allowance_and_new_counts_are_reported() {
        let counts = |values: &[u64]| ('a'..).map(String::from).zip(values.to_vec()).collect();
        let (recorded, measured) = (counts(&[1000; 3]), counts(&[500, 1020, 1021, 7]));
        assert_eq!(
            rises(&recorded, &measured, ALLOWANCE),
            ["c: from 1000 to 1021", "d: 7, with none recorded"]
        );
    }
}
