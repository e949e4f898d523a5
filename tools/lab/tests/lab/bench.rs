//! `cargo xtask bench`, run as a user runs it.

use std::fs;

use halation_lab::bench::scenes;
use serde_json::Value;

use crate::commands::run;

/// Runs the benchmark, and returns its JSON.
fn bench(options: &str) -> Vec<Value> {
    let folder = tempfile::tempdir().unwrap();
    run(
        folder.path(),
        &format!("bench --json out.json {options}"),
        0,
    );
    serde_json::from_slice(&fs::read(folder.path().join("out.json")).unwrap()).unwrap()
}

#[test]
fn the_benchmarks_frames_are_right_and_no_instruction_count_has_risen() {
    let figures = bench("--target m0,m4 --check");
    assert_eq!(figures.len(), 2 * (5 + scenes::small().unwrap().len()));
    for figure in &figures {
        assert_eq!(figure["unit"], "instructions");
        // Clearing alone writes 76,800 words.
        assert!(figure["value"].as_u64().unwrap() > 10_000, "{figure}");
    }
}

#[test]
#[ignore = "needs a release build"]
fn the_benchmarks_frames_are_right_on_the_desktop() {
    let figures = bench("--target desktop-640x448,desktop-1920x1080 --milliseconds 0 --frame 3");
    let ratios = figures.iter().filter(|f| f["unit"] == "times-llvmpipe");
    assert_eq!(ratios.count(), 10);
}
