//! The ink that a round pen leaves.

use std::f64::consts::TAU;

use glam::{DVec2, dvec2};
use halation_core::math::Fx;
use halation_core::whiteboard::{Board, Layout, Nib, Sample, Spacing};

use super::{Bound, Check, Effort, Image};
use crate::reference::whiteboard::{cover, distance_to_segment};
use crate::scene::size;

const SIDE: u16 = 448;
const RADIUS: f64 = 3.5;

/// A pen of some width at a place.
pub fn sample(place: DVec2, diameter: f64) -> Sample {
    Sample::new(place.to_array().map(Fx::from_num), Fx::from_num(diameter))
}

/// A clean board.
pub fn blank(layout: Layout) -> Board<'static> {
    Board::new(layout, vec![0; layout.words()].leak()).unwrap()
}

/// Presses, drags and lifts.
pub fn stroke(board: &mut Board<'_>, nib: Nib, samples: impl IntoIterator<Item = Sample>) {
    let mut samples = samples.into_iter();
    board.press(0, nib, samples.next().unwrap());
    samples.for_each(|it| board.drag(0, it));
    board.lift(0);
}

/// The whole sheet.
pub fn texels(board: &mut Board<'_>) -> Vec<u8> {
    let sheet = board.sheet();
    (0..sheet.size()[1])
        .flat_map(|y| sheet.row(y))
        .copied()
        .collect()
}

/// The worst and the RMS error of a stroke's cover, given the distance to its true path.
fn inked(
    name: &str,
    nib: Nib,
    places: &[DVec2],
    [worst, rms]: [f64; 2],
    distance: impl Fn(DVec2) -> f64,
) -> [Check; 2] {
    const UNIT: &str = "% of a texel";
    let mut board = blank(Layout::new(SIDE, SIDE, 16).expect("it is small"));
    stroke(
        &mut board,
        nib,
        places.iter().map(|&it| sample(it, 2.0 * RADIUS)),
    );
    let found = Vec::from_iter(
        texels(&mut board)
            .iter()
            .map(|it| f64::from(it & 31) / 31.0),
    );
    let corners = (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| dvec2(x.into(), y.into())));
    let area = |corner| match distance(corner) < RADIUS + 3.0 {
        true => cover(corner, RADIUS, &distance),
        false => 0.0,
    };
    let expected = Vec::from_iter(corners.map(area));
    let pairs = found.iter().zip(&expected).filter(|(a, b)| *a + *b > 0.0);
    let errors = pairs.map(|(a, b)| 100.0 * (a - b));
    let paper = |covers: &[f64]| Image::grey(size(SIDE, SIDE), covers.iter().map(|it| 1.0 - it));
    [
        Check::new(name, UNIT, Bound::Worst(worst), errors.clone())
            .showing(paper(&found), paper(&expected)),
        Check::new(format!("{name}, on average"), UNIT, Bound::Rms(rms), errors),
    ]
}

/// A circle from eight samples.
pub fn circle(spacing: Spacing) -> [Check; 2] {
    let (middle, radius) = (DVec2::splat(224.0), 150.0);
    let places = Vec::from_iter(
        (0..=8).map(|it| middle + radius * DVec2::from_angle(TAU * f64::from(it) / 8.0)),
    );
    let distance = |it: DVec2| (it.distance(middle) - radius).abs();
    inked(
        "a circle from eight samples",
        Nib::ink(0).spaced(spacing),
        &places,
        [25.0, 5.5],
        distance,
    )
}

pub(super) fn measure(_: Effort) -> Vec<Check> {
    let ends = [dvec2(40.25, 61.5), dvec2(400.0, 230.75)];
    let line = inked("a straight line", Nib::ink(0), &ends, [20.0, 4.5], |it| {
        distance_to_segment(it, ends)
    });
    [line, circle(Spacing::Adaptive)].concat()
}
