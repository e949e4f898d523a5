//! What the tests of the Pico's firmware share.

use std::path::Path;
use std::sync::LazyLock;

use halation_board::{Key, Start};
use halation_core::image::{Format, Rgb565};
use halation_core::stage::{ArenaSize, Effects, Input, Settings, Stage};
use halation_lab::flash::{Content, Firmware};
use halation_lab::rp2040::{Held, Outcome, Pico};
use halation_packer::Packed;
use halation_packer::board::Board;
use image::RgbImage;

/// How much of the stack must stay unused.
const STACK_MARGIN: u32 = 4096;

/// The default firmware of the 320x240 board.
pub static FIRMWARE: LazyLock<Firmware> =
    LazyLock::new(|| Firmware::build(&Board::find("pico-display-2").unwrap()).unwrap());

/// The same for another board, without packing the built-in scenes again.
pub fn firmware_for(board: impl AsRef<Path>) -> Firmware {
    let mut firmware = FIRMWARE.clone();
    firmware.board = Board::find(board).unwrap();
    firmware
}

/// A cheap scene with bloom, in which any move of the camera shows, at two ticks a frame.
pub fn glowing(board: &Board, scale: u16) -> Content {
    let text = format!(
        "version = 1
        quality.scale = {scale}
        material.lamp.emission = [4, 2, 0.5]
        [[object]]
        shape = 'cube'
        material = 'lamp'
        [[object]]
        shape = 'cube'
        position = [3, 1, 0]"
    );
    playing(halation_packer::pack_text(&text, Path::new(""), board.budget()).unwrap())
}

pub fn playing(packed: Packed) -> Content {
    Content {
        packed: Some(packed),
        start: Start {
            pace: 2,
            ..Start::default()
        },
        ..Content::default()
    }
}

/// One frame for each list of keys.
pub fn holding(frames: &[&[Key]]) -> Vec<Held> {
    let held = |keys: &&[Key]| Held {
        keys: keys.to_vec(),
        nunchuk: None,
    };
    frames.iter().map(held).collect()
}

/// Every run also checks the stack's high-water mark.
pub fn run(pico: &Pico<'_>, script: &[Held]) -> Outcome {
    let outcome = pico.run(script).unwrap();
    let (used, room) = (outcome.stack_bytes, outcome.stack_room);
    assert!(
        used + STACK_MARGIN <= room,
        "{used} of {room} bytes of stack"
    );
    assert_eq!(outcome.pictures.len(), script.len());
    outcome
}

pub fn play(firmware: &Firmware, content: &Content, script: &[Held]) -> Outcome {
    run(&Pico::flashed(firmware, content).unwrap(), script)
}

pub fn has_logged(outcome: &Outcome, words: &str) -> bool {
    outcome.log.iter().any(|line| line.contains(words))
}

/// What a board should show after some ticks from a seed, with some more effects off.
pub fn on_desktop(
    packed: &Packed,
    board: &Board,
    (seed, inputs): (u32, impl IntoIterator<Item = Input>),
    off: Effects,
) -> RgbImage {
    let (cartridge, panel) = (packed.cartridge(), board.panel());
    let mut settings = Settings::panel(&cartridge, panel);
    (settings.seed, settings.effects) = (seed, settings.effects.without(off));
    let arena = vec![0; ArenaSize::of(&cartridge, &settings).fastest / 4];
    let mut stage = Stage::new(cartridge, settings, arena).unwrap();
    inputs.into_iter().for_each(|input| stage.tick(&input));
    let mut pixels = vec![0; settings.size.pixels()];
    stage.render::<Rgb565>(&mut pixels).unwrap();

    let (scale, width) = (
        u32::from(cartridge.scale()),
        u32::from(settings.size.width()),
    );
    let pixel = |x, y| Rgb565::to_rgb(pixels[(y / scale * width + x / scale) as usize]).into();
    RgbImage::from_fn(panel.width().into(), panel.height().into(), pixel)
}

/// The same for content that has had no input.
pub fn untouched(content: &Content, board: &Board, ticks: usize, off: Effects) -> RgbImage {
    let inputs = (0, vec![Input::default(); ticks]);
    on_desktop(content.packed.as_ref().unwrap(), board, inputs, off)
}
