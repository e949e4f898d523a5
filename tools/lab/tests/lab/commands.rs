//! `cargo xtask flash` and `emulate`, run as a user runs them.

use std::fs;
use std::path::Path;
use std::process::Command;

use halation_board::{Chip, Pin, Setup};
use halation_core::cartridge::Cartridge;
use halation_core::stage::{Effects, Input, Recording};
use halation_lab::rp2040::Flash;
use halation_packer::board::Board;

use crate::gallery;
use crate::pico::rig::on_desktop;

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
    for (name, expected) in [
        ("qemu-m0", ["instructions", "of 270336 bytes"]),
        ("pico-lcd-1.3", ["cycles on average", "us of work"]),
    ] {
        let board = Board::find(name).unwrap();
        let packed = halation_packer::pack("affine", board.budget()).unwrap();
        let recording = gallery::tour(&packed, 20);
        fs::write(folder.path().join("tour,é.rec"), &recording).unwrap();
        let options = "affine --frame 21 --frames 1 --replay tour,é.rec -o a.PNG";
        let text = run(
            folder.path(),
            &format!("emulate --board {name} {options}"),
            0,
        );
        assert!(expected.iter().all(|it| text.contains(it)), "{text}");

        let inputs = Recording::new(&recording).unwrap();
        let inputs = (inputs.seed(), inputs.inputs().chain([Input::default()]));
        let written = image::open(folder.path().join("a.PNG")).unwrap();
        assert!(written.to_rgb8() == on_desktop(&packed, &board, inputs, Effects::NONE));
    }
}

#[test]
fn flash_writes_a_uf2_with_a_board_files_wiring() {
    let folder = tempfile::tempdir().unwrap();
    let text = "version = 1\nextends = \"picosystem\"\npins.backlight = 13";
    fs::write(folder.path().join("mine.toml"), text).unwrap();
    let text = run(folder.path(), "flash --board mine.toml affine -o a.UF2", 0);
    assert!(text.contains("BOOTSEL"), "{text}");

    let uf2 = fs::read(folder.path().join("a.UF2")).unwrap();
    let flash = Flash::erased().copy(&uf2, Flash::RP2040).unwrap();
    let memory = Chip::Rp2040.memory();
    let setup = Setup::read(&flash.0[memory.setup_offset()..]).unwrap();
    assert_eq!(setup.wiring.backlight, Pin(13));
    assert!(flash.has_boot2() && Cartridge::new(&flash.0[memory.cartridge_offset..]).is_ok());
}

#[test]
fn bad_input_is_refused_and_nothing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes.png"), "notes").unwrap();
    let emulate = [
        ("z80 affine -o a.png", 1, "qemu-riscv"),
        ("qemu-m4 affine --size 0x9 -o a.png", 2, "WIDTHxHEIGHT"),
        ("qemu-m4 affine -o a.jpg", 1, ".png"),
        ("qemu-m4 gone.glb -o a.png", 1, "gone.glb"),
        ("qemu-m4 affine --replay notes.png -o a.png", 1, "notes.png"),
        ("qemu-m4 shrine --size 1920x1080 -o a.png", 1, "RAM"),
        ("qemu-m4 -o a.png", 1, "name a scene"),
        ("picosystem affine -o gone/a.png", 1, "no folder"),
        ("pico2-lcd-2 affine -o a.png", 1, "no emulator"),
    ];
    let flash = [
        ("picosystem -o notes.png", 1, ".uf2"),
        ("esp32c6 -o a.uf2", 1, ".bin"),
        ("qemu-m0 -o a.uf2", 1, "no flash"),
        ("picosystem --pace 0 -o a.uf2", 2, "1..=60"),
    ];
    for (command, cases) in [("emulate", &emulate[..]), ("flash", &flash)] {
        for &(rest, status, cause) in cases {
            let text = run(folder.path(), &format!("{command} --board {rest}"), status);
            assert!(text.contains(cause), "{text}");
        }
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert_eq!(fs::read(folder.path().join("notes.png")).unwrap(), b"notes");
}

#[test]
fn an_input_is_never_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let (path, recording) = (folder.path().join("take.png"), Recording::header(0, 0));
    fs::write(&path, recording).unwrap();
    let line = "emulate --board picosystem --replay take.png -o take.png";
    assert!(run(folder.path(), line, 1).contains("inputs"));
    assert_eq!(fs::read(path).unwrap(), recording);
}
