//! Recordings and drawings are damaged, then played.

use std::sync::LazyLock;

use halation_core::cartridge::Header;
use halation_core::math::Fx;
use halation_core::stage::{Preset, Recording};
use halation_core::whiteboard::{Board, Drawing, Layout, Nib, PENS, Sample, Spacing};
use halation_packer::{BUILT_IN, Packed, load};
use halation_tests::monkey::{Dice, Monkey};

use super::campaign::{Bench, campaigns};
use super::{damage, play};

campaigns!(damaged_recordings, 60);
campaigns!(damaged_drawings, 60);

static CARTRIDGES: LazyLock<Vec<Packed>> = LazyLock::new(|| {
    let packed = BUILT_IN.iter().map(|it| load(it.name, Preset::Board));
    packed.map(Result::unwrap).collect()
});

fn damaged_recordings(dice: &mut Dice, bench: &Bench) -> Option<()> {
    let mut bytes = Recording::header(dice.word(), dice.word()).to_vec();
    for input in Monkey::new(dice.word()).take(dice.count(600)) {
        bytes.extend(Recording::encode(&input));
    }
    for _ in 0..dice.count(4) {
        bench.note(damage::file(dice, &mut bytes));
    }
    let recording = Recording::new(&bytes).ok()?;
    assert_eq!(recording.inputs().count(), recording.ticks() as usize);
    let scene = dice.below(BUILT_IN.len());
    bench.note(BUILT_IN[scene].name);
    play::with_input(
        CARTRIDGES[scene].cartridge(),
        recording.inputs(),
        dice,
        bench,
    )
}

/// A drawing without its checksum. Its log is often full, so that it has a base sheet.
fn scribble(dice: &mut Dice) -> Vec<u8> {
    let [columns, rows, samples] = [40, 30, 60].map(|most| dice.count(most) as u16);
    let layout = Layout::new(columns, rows, samples.into()).unwrap();
    let (mut memory, mut bytes) = (vec![0; layout.words()], Vec::new());
    let mut board = Board::new(layout, &mut memory).unwrap();
    for _ in 0..dice.count(60) {
        let [x, y, width] = [(); 3].map(|()| Fx::from_bits(dice.wild(27)));
        let (pen, sample) = (dice.count(PENS) - 1, Sample::new([x, y], width));
        let nib = Nib::ink(dice.word() as u8).spaced(*dice.pick(&Spacing::ALL));
        match dice.below(8) {
            0 => board.press(pen, Nib::ERASER, sample),
            1 | 2 => board.press(pen, nib, sample),
            3 => board.lift(pen),
            _ => board.drag(pen, sample),
        }
    }
    let style = bytemuck::cast([(); 27].map(|()| dice.wild(32)));
    board.save(&style, |part| bytes.extend(part));
    bytes.truncate(bytes.len() - size_of::<u32>());
    bytes
}

fn damaged_drawings(dice: &mut Dice, bench: &Bench) -> Option<()> {
    let mut bytes = scribble(dice);
    for _ in 0..dice.count(12) {
        bench.note(damage::file(dice, &mut bytes));
    }
    // A cartridge has the same kind of checksum.
    bytes.extend(Header::sealing(&bytes, 0).checksum.to_le_bytes());
    Drawing::new(&bytes).ok()?;
    let preset = [Preset::Board, Preset::Desktop][usize::from(dice.one_in(16))];
    let packed = load(bench.write("drawing.strokes", bytes), preset).ok()?;
    play::cartridge(packed.cartridge(), dice, bench)
}
