//! Undo, a full log, and drawings as bytes.

use glam::dvec2;
use halation_core::whiteboard::{Board, Drawing, DrawingError, Layout, Nib, Sample, Style};
use proptest::prelude::*;

use super::{blank, sample, stroke, texels};

fn layout(samples: u32) -> Layout {
    Layout::new(120, 90, samples).unwrap()
}

fn squiggle(number: u8) -> impl Iterator<Item = Sample> {
    let phase = f64::from(number);
    (0..10).map(move |i| {
        let t = f64::from(i) * 0.7;
        sample(
            dvec2(
                300.0 + 250.0 * (t + phase).sin(),
                224.0 + 200.0 * (1.3 * t + 2.0 * phase).cos(),
            ),
            10.0 + phase,
        )
    })
}

fn nib(number: u8) -> Nib {
    if number % 4 == 3 {
        Nib::ERASER
    } else {
        Nib::ink(number)
    }
}

fn saved(board: &Board<'_>) -> Vec<u8> {
    let mut bytes = Vec::new();
    board.save(&bytemuck::zeroed::<Style>(), |part| {
        bytes.extend_from_slice(part)
    });
    bytes
}

#[test]
fn undo_and_redo_pass_through_the_very_same_pictures() {
    let mut board = blank(layout(1000));
    let mut pictures = vec![texels(&mut board)];
    for number in 0..9 {
        match number {
            5 => board.clear(),
            _ => stroke(&mut board, nib(number), squiggle(number)),
        }
        pictures.push(texels(&mut board));
    }
    for picture in pictures.iter().rev().skip(1) {
        assert!(board.undo() && texels(&mut board) == *picture);
    }
    assert!(!board.undo());
    for picture in &pictures[1..] {
        assert!(board.redo() && texels(&mut board) == *picture);
    }
    assert!(!board.redo() && board.undo());
    stroke(&mut board, nib(0), squiggle(20));
    assert!(!board.redo());
}

#[test]
fn a_gradual_undo_ends_in_the_same_picture_whatever_is_drawn_meanwhile() {
    let [mut sudden, mut gradual] = [layout(1000), layout(1000).gradual()].map(blank);
    for board in [&mut sudden, &mut gradual] {
        (0..3).for_each(|number| stroke(board, nib(number), squiggle(number)));
        assert!(board.undo());
        (0..9).for_each(|_| board.catch_up());
        assert!(board.undo() && board.redo());
        stroke(board, nib(5), squiggle(5));
    }
    assert!(texels(&mut sudden) != texels(&mut gradual));
    (0..30).for_each(|_| gradual.catch_up());
    assert!(texels(&mut sudden) == texels(&mut gradual));
}

#[test]
fn pens_that_draw_at_once_are_undone_one_by_one() {
    let (mut both, mut first) = (blank(layout(100)), blank(layout(100)));
    for (step, pair) in squiggle(1).zip(squiggle(2)).enumerate() {
        for (pen, sample) in [(0, pair.0), (4, pair.1)] {
            match step {
                0 => both.press(pen, Nib::ink(pen as u8), sample),
                _ => both.drag(pen, sample),
            }
        }
    }
    stroke(&mut first, Nib::ink(0), squiggle(1));
    assert!(texels(&mut both).iter().any(|it| it >> 5 == 4));
    assert!(both.undo() && texels(&mut both) == texels(&mut first));
}

#[test]
fn a_full_log_loses_only_the_oldest_undo_and_its_drawing_reopens_whole() {
    let (mut small, mut large) = (blank(layout(30)), blank(layout(1000)));
    for number in 0..7 {
        for board in [&mut small, &mut large] {
            stroke(board, nib(number), squiggle(number));
        }
    }
    assert!(texels(&mut small) == texels(&mut large));
    let (bytes, mut reopened) = (saved(&small), blank(layout(500)));
    reopened.open(&Drawing::new(&bytes).unwrap());
    // Thirty events hold two strokes of eleven, and the end of a third.
    for _ in 0..2 {
        assert!(texels(&mut reopened) == texels(&mut large));
        assert!(small.undo() && large.undo() && reopened.undo());
        assert!(texels(&mut small) == texels(&mut large));
    }
    assert!(!small.undo() && !reopened.undo());
}

#[test]
fn each_fault_of_a_drawing_has_its_own_error() {
    let mut board = blank(layout(100));
    stroke(&mut board, nib(1), squiggle(1));
    let good = saved(&board);
    let changed = |at: usize| {
        let mut bytes = good.clone();
        bytes[at] += 1;
        Drawing::new(&bytes).err()
    };
    assert_eq!(changed(0), Some(DrawingError::Foreign));
    assert_eq!(changed(8), Some(DrawingError::Newer));
    assert_eq!(changed(good.len() - 10), Some(DrawingError::Damaged));
    assert!(
        (8..good.len()).all(|end| Drawing::new(&good[..end]).err() == Some(DrawingError::Damaged))
    );
}

proptest! {
    #![proptest_config(crate::inputs::seeded(40))]

    #[test]
    fn no_memory_makes_a_board_panic(words in prop::collection::vec(any::<u32>(), Layout::new(9, 5, 6).unwrap().filtered().words())) {
        let mut words = words;
        let mut board = Board::new(Layout::new(9, 5, 6).unwrap().filtered(), &mut words).unwrap();
        board.undo();
        board.redo();
        stroke(&mut board, nib(1), squiggle(1));
        prop_assert!(Drawing::new(&saved(&board)).is_ok());
        prop_assert!(board.into_texture(&[0; 256]).is_some());
    }
}
