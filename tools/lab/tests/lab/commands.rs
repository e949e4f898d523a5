//! `cargo xtask bench` and `cargo xtask emulate`, run as a user runs them.

use std::fs;
use std::path::Path;
use std::process::Command;

use halation_core::image::{Format, Rgb565};
use halation_core::stage::{Effects, Preset};
use halation_workloads::job::Job;
use serde_json::Value;

use crate::same_pixels::on_desktop;
use crate::{gallery, request};

/// Runs a command line in a folder, checks its exit status, and returns all that it printed.
fn run(folder: &Path, line: &str, status: i32) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_halation-lab"));
    let output = command.args(line.split(' ')).current_dir(folder).output();
    let output = output.unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{text}");
    text
}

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
    assert_eq!(figures.len(), 10);
    for figure in &figures {
        assert_eq!(figure["unit"], "instructions");
        // Clearing alone writes 76,800 words.
        assert!(figure["value"].as_u64().unwrap() > 10_000, "{figure}");
    }
}

#[test]
#[ignore = "needs a release build"]
fn the_benchmarks_frames_are_right_on_the_desktop() {
    let figures = bench("--target desktop-640x448,desktop-1920x1080 --milliseconds 0");
    assert_eq!(figures.len(), 10);
    assert!(figures.iter().all(|f| f["unit"] == "times-llvmpipe"));
}

#[test]
fn emulate_writes_the_desktops_frame() {
    let folder = tempfile::tempdir().unwrap();
    let packed = halation_packer::pack("affine", Preset::Board).unwrap();
    let recording = gallery::tour(&packed, 20);
    fs::write(folder.path().join("tour,é.rec"), &recording).unwrap();
    let line =
        "emulate --board qemu-m0 affine --frame 20 --size 160x120 --replay tour,é.rec -o a.PNG";
    let text = run(folder.path(), line, 0);
    assert!(text.contains("instructions"), "{text}");
    assert!(text.contains(&format!("of {} bytes", 264 * 1024)), "{text}");

    let job = Job {
        request: request([160, 120], 20, 0),
        cartridge: packed.bytes(),
        recording: &recording,
    };
    let words: Vec<u16> = bytemuck::pod_collect_to_vec(&on_desktop(&job, Effects::ALL));
    let expected: Vec<u8> = words.into_iter().flat_map(Rgb565::to_rgb).collect();
    let written = image::open(folder.path().join("a.PNG")).unwrap();
    assert!(written.to_rgb8().into_raw() == expected);
}

#[test]
fn emulate_refuses_bad_input_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes.png"), "notes").unwrap();
    for (rest, status, cause) in [
        ("qemu-z80 affine -o a.png", 2, "qemu-riscv"),
        ("qemu-m4 affine --size 0x9 -o a.png", 2, "WIDTHxHEIGHT"),
        ("qemu-m4 affine -o a.jpg", 1, ".png"),
        ("qemu-m4 gone.glb -o a.png", 1, "gone.glb"),
        ("qemu-m4 affine --replay notes.png -o a.png", 1, "notes.png"),
        (
            "qemu-m4 affine --replay notes.png -o notes.png",
            1,
            "inputs",
        ),
        ("qemu-m4 affine --size 1920x1080 -o a.png", 1, "RAM"),
    ] {
        let text = run(folder.path(), &format!("emulate --board {rest}"), status);
        assert!(text.contains(cause), "{text}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert_eq!(fs::read(folder.path().join("notes.png")).unwrap(), b"notes");
}
