//! What reaches the glass, and when.

use std::fs;

use halation_board::Wiring;
use halation_core::stage::{Effects, Recording};
use halation_lab::flash::{Content, Program};
use halation_lab::rp2040::Pico;
use halation_packer::BUILT_IN;
use halation_packer::board::{Board, Chip};
use xtask::firmware::Package;

use super::rig::*;
use crate::gallery;

#[test]
fn hdr_and_bloom_at_320x240_equal_the_desktops() {
    let board = &FIRMWARE.board;
    let content = glowing(board, 1);
    let outcome = play(&FIRMWARE, &content, &holding(&[&[], &[]]));
    assert!(outcome.is_lit);
    assert_eq!(outcome.pictures[1].dimensions(), (320, 240));
    assert!(outcome.pictures[1] == untouched(&content, board, 2, Effects::NONE));
    assert!(outcome.pictures[1] != untouched(&content, board, 2, Effects::BLOOM));
}

#[test]
fn every_built_in_scene_fits_flash_and_ram_and_equals_the_desktops() {
    let board = &FIRMWARE.board;
    assert_eq!(FIRMWARE.scenes.len(), BUILT_IN.len(), "a scene is left out");
    assert!(board.chip.memory().cartridge_offset <= 1 << 20);
    for (name, _) in &FIRMWARE.scenes {
        let packed = halation_packer::pack(name, board.budget()).unwrap();
        let bytes = gallery::tour(&packed, 12);
        let recording = Recording::new(&bytes).unwrap();
        let inputs = (recording.seed(), recording.inputs());
        let expected = on_desktop(&packed, board, inputs, Effects::NONE);

        let mut content = playing(packed);
        (content.start.seed, content.start.tick) = (recording.seed(), recording.ticks());
        content.recording.clone_from(&bytes);
        let outcome = play(&FIRMWARE, &content, &holding(&[&[]]));
        assert!(outcome.pictures[0] == expected, "{name}: {:?}", outcome.log);
    }
}

#[test]
fn other_boards_and_board_files_show_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        "panel = { controller = 'ili9341', rotation = 270, color_order = 'bgr', inverted = false }",
        "panel = { size = [135, 240], offset = [52, 40], rotation = 180 }\npins.cs = 'none'",
        "panel = { size = [280, 171], offset = [34, 20], mirrored = true }",
    ];
    let paths = (0..).zip(files).map(|(number, lines)| {
        let path = folder.path().join(format!("{number}.toml"));
        fs::write(
            &path,
            format!("version = 1\nextends = 'pico-lcd-2'\n{lines}"),
        )
        .unwrap();
        path
    });
    for path in paths.chain(["picosystem".into(), "pico-lcd-2".into()]) {
        let firmware = firmware_for(&path);
        let content = glowing(&firmware.board, 2);
        let outcome = play(&firmware, &content, &holding(&[&[]]));
        let expected = untouched(&content, &firmware.board, 0, Effects::NONE);
        assert!(outcome.pictures[0] == expected, "{}", path.display());
    }
}

#[test]
fn the_test_card_shows_each_wrong_setting() {
    let firmware = firmware_for("picosystem");
    let mut content = Content::default();
    content.start.test_card = 1;
    let seen_on = |glass: fn(&mut Wiring)| {
        let mut pico = Pico::flashed(&firmware, &content).unwrap();
        glass(&mut pico.wiring);
        let picture = run(&pico, &holding(&[&[]])).pictures.remove(0);
        // The border's far corner, the background, and the first bar.
        [(239, 239), (2, 2), (30, 120)].map(|(x, y)| picture.get_pixel(x, y).0)
    };
    let (white, black, red, blue) = ([255; 3], [0; 3], [255, 0, 0], [0, 0, 255]);
    assert_eq!(seen_on(|_| {}), [white, black, red]);
    assert_eq!(seen_on(|it| it.bgr = 1)[2], blue);
    assert_eq!(seen_on(|it| it.inverted = 0)[1], white);
    assert_eq!(seen_on(|it| it.offset[1] = 1)[0], black);
}

#[test]
fn frames_are_paced_to_whole_ticks_and_sent_while_the_next_is_drawn() {
    let firmware = firmware_for("pico-lcd-1.3");
    let mut content = glowing(&firmware.board, 2);
    (content.start.pace, content.start.plain) = (0, 1);
    let outcome = play(&firmware, &content, &holding(&[&[], &[], &[], &[]]));
    let (two_ticks, sending) = (200_000_000 / 30, 240 * 240 * 16 * 4);
    for frame in &outcome.frames[1..] {
        assert!(frame.cycles.abs_diff(two_ticks) < 5000, "{frame:?}");
        assert!(frame.busy < sending, "{frame:?}");
    }
}

#[test]
fn the_example_draws_a_glowing_gem() {
    let program = Program::build(Chip::Rp2040, Package::EXAMPLE, "halation-example").unwrap();
    let board = Board::find("pico-display-2").unwrap();
    let mut image = board.image().unwrap();
    image.write(0, &program.flash().unwrap());
    let pico = Pico::with_uf2(&program, board.wiring, &image.file()).unwrap();
    let outcome = run(&pico, &holding(&[&[]]));
    let brightness = |y| outcome.pictures[0].get_pixel(160, y).0.into_iter().max();
    // The tip is at row 38.
    let [above, within] = [30, 50].map(brightness);
    assert!(outcome.is_lit && above > Some(0) && within == Some(255));
    assert_eq!(outcome.pictures[0].get_pixel(0, 239).0, [0; 3]);
}
