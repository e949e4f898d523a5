//! The region of flash that `halation pack` writes.

use halation_core::stage::Effects;
use halation_lab::flash::Content;
use halation_lab::rp2040::{Flash, Pico};

use super::rig::*;

#[test]
fn a_small_cartridge_alone_replaces_a_big_one() {
    let board = &FIRMWARE.board;
    let big = playing(halation_packer::pack("affine", board.budget()).unwrap());
    let small = glowing(board, 2);
    assert!(small.cartridge().len() + 4096 < big.cartridge().len());
    let mut pico = Pico::flashed(&FIRMWARE, &big).unwrap();
    let player = pico.flash.0[..1 << 20].to_vec();

    let image = board.cartridge_image(small.packed.as_ref().unwrap());
    let uf2 = image.unwrap().file();
    pico.flash = pico.flash.copy(&uf2, Flash::RP2040).unwrap();
    assert!(pico.flash.0.starts_with(&player));
    let outcome = run(&pico, &holding(&[&[]]));
    assert!(outcome.pictures[0] == untouched(&small, board, 0, Effects::NONE));
}

#[test]
fn a_damaged_or_newer_cartridge_gives_a_message_and_no_hang() {
    let (content, mut screens) = (glowing(&FIRMWARE.board, 2), Vec::new());
    // Its magic number, its version, and its body.
    for (place, cause) in [(0, "Foreign"), (9, "Newer"), (200, "Damaged")] {
        let mut pico = Pico::flashed(&FIRMWARE, &content).unwrap();
        pico.flash.0[(1 << 20) + place] ^= 1;
        let mut outcome = run(&pico, &holding(&[&[], &[]]));
        assert!(
            outcome.is_lit && has_logged(&outcome, cause),
            "{:?}",
            outcome.log
        );

        let screen = outcome.pictures.remove(1);
        let letters = screen.pixels().filter(|it| it.0 == [255; 3]).count();
        assert!(letters > 1000 && !screens.contains(&screen), "{cause}");
        screens.push(screen);
    }
}

#[test]
fn without_a_cartridge_a_built_in_scene_plays_under_a_message() {
    let board = &FIRMWARE.board;
    let mut pico = Pico::flashed(&FIRMWARE, &glowing(board, 2)).unwrap();
    let uf2 = FIRMWARE.image(&Content::default()).unwrap().file();
    pico.flash = pico.flash.copy(&uf2, Flash::RP2040).unwrap();
    let outcome = run(&pico, &holding(&[&[]]));
    assert!(has_logged(&outcome, "no cartridge"));

    let first = halation_packer::pack(FIRMWARE.scenes[0].0, board.budget());
    let bare = untouched(&playing(first.unwrap()), board, 0, Effects::NONE);
    let [shown, bare] = [&outcome.pictures[0], &bare].map(|it| it.split_at(it.len() / 2));
    assert!(shown.0 != bare.0 && shown.1 == bare.1);
}
