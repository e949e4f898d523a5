//! Stamps, ink, undo and saved drawings.

mod keeping;
mod lines;

use glam::DVec2;
use halation_core::math::Fx;
use halation_core::whiteboard::{Board, Layout, Nib, Sample};

fn sample(place: DVec2, diameter: f64) -> Sample {
    Sample::new(place.to_array().map(Fx::from_num), Fx::from_num(diameter))
}

fn blank(layout: Layout) -> Board<'static> {
    Board::new(layout, vec![0; layout.words()].leak()).unwrap()
}

fn stroke(board: &mut Board<'_>, nib: Nib, samples: impl IntoIterator<Item = Sample>) {
    let mut samples = samples.into_iter();
    board.press(0, nib, samples.next().unwrap());
    samples.for_each(|it| board.drag(0, it));
    board.lift(0);
}

fn texels(board: &mut Board<'_>) -> Vec<u8> {
    let sheet = board.sheet();
    (0..sheet.size()[1])
        .flat_map(|y| sheet.row(y))
        .copied()
        .collect()
}
