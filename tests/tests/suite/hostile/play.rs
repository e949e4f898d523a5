//! Plays a cartridge in any way that a caller could.

use halation_core::cartridge::Cartridge;
use halation_core::image::{Rgb565, Xrgb8888};
use halation_core::stage::{ArenaSize, Effects, Input, Settings, Stage, StageError};
use halation_tests::monkey::{Dice, Monkey};
use halation_tests::scene::size;

use super::campaign::Bench;

/// A larger arena starts as zeros, which cost nothing until they are used.
const RUBBISH_WORDS: usize = 1 << 20;

/// Ticks it with no input or with random input, and draws it before and after.
pub fn cartridge(cartridge: Cartridge<'_>, dice: &mut Dice, bench: &Bench) -> Option<()> {
    let ticks = dice.count(128);
    match dice.one_in(3) {
        true => with_input(cartridge, vec![Input::default(); ticks], dice, bench),
        false => with_input(cartridge, Monkey::new(dice.word()).take(ticks), dice, bench),
    }
}

pub fn with_input(
    cartridge: Cartridge<'_>,
    inputs: impl IntoIterator<Item = Input>,
    dice: &mut Dice,
    bench: &Bench,
) -> Option<()> {
    let settings = settings(dice);
    bench.note(format_args!("{:?}, {:?}", settings.size, settings.preset));
    let sizes = ArenaSize::of(&cartridge, &settings);
    assert!(sizes.fastest <= 1 << 30, "it asks for {sizes:?}");
    let words = dice.pick(&[sizes.least, sizes.fastest]) / 4;
    let rubbish = dice.word() * u32::from(words < RUBBISH_WORDS);
    let mut stage = match Stage::new(cartridge, settings, vec![rubbish; words]) {
        Err(StageError::NoCamera) => return None,
        stage => stage.unwrap(),
    };
    let mut pixels = vec![0; settings.size.pixels()];
    for input in inputs {
        if dice.one_in(24) {
            stage.render::<Xrgb8888>(&mut pixels).unwrap();
        }
        stage.tick(&input);
    }
    match dice.one_in(2) {
        true => stage.render::<Xrgb8888>(&mut pixels).unwrap(),
        false => stage.render_bands::<Rgb565>(|_| ()).unwrap(),
    };
    std::hint::black_box((stage.controls().count(), stage.dials().count()));
    Some(())
}

fn settings(dice: &mut Dice) -> Settings {
    let [short, long] = [dice.count(3), dice.count(8192)].map(|it| it as u16);
    let size = match dice.below(16) {
        0 => size(1, 1),
        1 => size(long, short),
        2 => size(short, long),
        _ => size(1 + dice.below(80) as u16, 1 + dice.below(60) as u16),
    };
    let effects = [u16::MAX, u16::MAX, u16::MAX, dice.word() as u16];
    Settings {
        plain: dice.one_in(16),
        effects: Effects::from_bits(*dice.pick(&effects)),
        dither: dice.one_in(2),
        seed: dice.word(),
        band_rows: (usize::from(size.height()) / dice.count(8)) as u16,
        threads: 1 + u16::from(dice.one_in(16)),
        meter: dice.one_in(8),
        ..dice.pick(&[Settings::board, Settings::desktop])(size)
    }
}
