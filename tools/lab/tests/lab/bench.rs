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

/// A folder with a model and a file that is refused in it.
fn models() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3";
    fs::write(folder.path().join("triangle.obj"), triangle).unwrap();
    fs::write(folder.path().join("broken.glb"), "glTF").unwrap();
    folder
}

#[test]
fn a_folder_stands_for_its_models_and_the_json_replaces_none() {
    let folder = models();
    let message = run(folder.path(), "bench -s . --json triangle.obj", 1);
    assert!(message.contains("broken.glb") && message.contains("inputs"));
}

#[test]
#[ignore = "needs a release build, and writes a gigabyte of samples"]
fn commands_are_timed_and_inputs_past_the_limits_are_refused_in_1_gib() {
    let folder = models();
    let options = format!("--target commands,limits -s {}", folder.path().display());
    let figures = bench(&options);
    let figure = |name: &str| figures.iter().find(|it| it["workload"] == name).unwrap();
    assert!(figure("triangle: show")["value"].as_f64().unwrap() > 0.0);
    let refusal = figure("5000000 triangles, OBJ");
    assert!(refusal["peak_mib"].as_f64().unwrap() < 1024.0);
}
