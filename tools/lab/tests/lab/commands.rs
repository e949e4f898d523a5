//! `cargo xtask emulate`, run as a user runs it.

use std::fs;
use std::path::Path;
use std::process::Command;

use halation_core::image::{Format, Rgb565};
use halation_core::stage::{Effects, Preset};
use halation_workloads::job::Job;

use crate::same_pixels::on_desktop;
use crate::{gallery, request};

/// Runs a command line in a folder, checks its exit status, and returns all that it printed.
pub fn run(folder: &Path, line: &str, status: i32) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_halation-lab"));
    let output = command.args(line.split(' ')).current_dir(folder).output();
    let output = output.unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{text}");
    text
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
