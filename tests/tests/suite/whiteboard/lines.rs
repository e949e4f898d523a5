//! Where stamps fall, and the ink that they leave.

use std::f64::consts::TAU;

use glam::{DVec2, dvec2};
use halation_core::whiteboard::{Layout, Nib, Spacing, Stamp, stamps};
use halation_tests::reference::whiteboard::{cover, distance_to_segment};
use proptest::prelude::*;

use super::{blank, sample, stroke, texels};

fn center(stamp: &Stamp) -> DVec2 {
    stamp.center.map(f64::from).into()
}

fn straight(to: DVec2, diameters: [f64; 2], spacing: Spacing) -> Vec<Stamp> {
    let ends = [sample(DVec2::ZERO, diameters[0]), sample(to, diameters[1])];
    stamps(ends, [None; 2], spacing).collect()
}

#[test]
fn the_worked_counts_hold() {
    let even = straight(dvec2(30.0, 40.0), [10.0; 2], Spacing::Adaptive);
    assert_eq!(even.len(), 25);
    assert!(center(&even[0]).distance(dvec2(1.2, 1.6)) < 1e-3);
    let swelling = straight(dvec2(10.0, 0.0), [4.0, 8.0], Spacing::Adaptive);
    assert_eq!(swelling.len(), 9);
    assert!((center(&swelling[0]).x - 1.111).abs() < 1e-3);
    assert!((f64::from(swelling[0].diameter) - 4.444).abs() < 1e-3);
    assert_eq!(straight(DVec2::X, [20.0; 2], Spacing::Adaptive).len(), 1);
    assert_eq!(straight(DVec2::ZERO, [0.0; 2], Spacing::Adaptive).len(), 0);
}

#[test]
fn the_old_counts_ignore_the_length_and_so_leave_gaps() {
    for (spacing, count) in Spacing::ALL.into_iter().skip(1).zip([5, 10, 15]) {
        let fast = straight(dvec2(300.0, 0.0), [6.0; 2], spacing);
        assert_eq!(fast.len(), count);
        assert!(center(&fast[0]).x > 6.0);
        assert_eq!(straight(DVec2::X, [6.0; 2], spacing).len(), count);
    }
}

/// How many texels with at least half cover are joined to the first, side to side or by a corner.
fn joined(texels: &[u8], columns: usize) -> (usize, usize) {
    let mut inked: Vec<_> = texels.iter().map(|it| it & 31 >= 12).collect();
    let all = inked.iter().filter(|&&it| it).count();
    let (mut open, mut count) = (Vec::from_iter(inked.iter().position(|&it| it)), 0);
    while let Some(at) = open.pop() {
        if std::mem::take(&mut inked[at]) {
            count += 1;
            let steps = [1, columns - 1, columns, columns + 1];
            open.extend(steps.iter().flat_map(|step| [at - step, at + step]));
        }
    }
    (count, all)
}

proptest! {
    #![proptest_config(crate::inputs::seeded(200))]

    #[test]
    fn stamps_overlap_at_any_speed_and_size(
        places in prop::array::uniform4((-2000.0..2000.0, -2000.0..2000.0)),
        nearness in 0..12,
        diameters in prop::array::uniform2(1.0..128.0),
    ) {
        let [before, from, to, after] = places.map(|(x, y)| dvec2(x, y) / f64::from(1 << nearness));
        let ends = [sample(from, diameters[0]), sample(to, diameters[1])];
        let mut last = ends[0].stamp();
        for stamp in stamps(ends, [before, after].map(|it| Some(sample(it, 1.0))), Spacing::Adaptive) {
            let thinner = f64::from(stamp.diameter.min(last.diameter));
            prop_assert!(center(&stamp).distance(center(&last)) <= 0.51 * thinner + 0.02);
            last = stamp;
        }
        prop_assert!(center(&last).distance(center(&ends[1].stamp())) < 1e-3);
    }

    #[test]
    fn a_line_is_one_piece_on_any_sheet(
        points in prop::collection::vec((150.0..300.0, 150.0..300.0, 1.0..12.0), 2..6),
        side in 32..300_u16,
    ) {
        let mut board = blank(Layout::new(side, side, 16).unwrap());
        stroke(&mut board, Nib::ink(0), points.iter().map(|&(x, y, width)| sample(dvec2(x, y), width)));
        let (one_piece, all) = joined(&texels(&mut board), side.into());
        prop_assert!(all > 0 && one_piece == all);
    }
}

/// The greatest and the root-mean-square error of cover, over texels that either has ink on.
fn errors(texels: &[u8], radius: f64, distance: impl Fn(DVec2) -> f64 + Copy) -> [f64; 2] {
    let error = |(index, texel): (usize, &u8)| {
        let corner = dvec2((index % 448) as f64, (index / 448) as f64);
        let expected = if distance(corner) < radius + 3.0 {
            cover(corner, radius, distance)
        } else {
            0.0
        };
        let found = f64::from(texel & 31) / 31.0;
        (expected + found > 0.0).then_some((expected - found).abs())
    };
    let all: Vec<_> = texels.iter().enumerate().filter_map(error).collect();
    let mean_square = all.iter().map(|it| it * it).sum::<f64>() / all.len() as f64;
    [all.into_iter().fold(0.0, f64::max), mean_square.sqrt()]
}

#[test]
fn a_lines_edges_are_as_soft_as_its_area_says() {
    let ends = [dvec2(40.25, 61.5), dvec2(400.0, 230.75)];
    let mut board = blank(Layout::new(448, 448, 16).unwrap());
    stroke(&mut board, Nib::ink(0), ends.map(|it| sample(it, 7.0)));
    let [worst, rms] = errors(&texels(&mut board), 3.5, |it| distance_to_segment(it, ends));
    assert!(worst < 0.2 && rms < 0.045, "{worst} {rms}");
}

#[test]
fn a_circle_of_eight_samples_is_round() {
    let (middle, radius) = (DVec2::splat(224.0), 150.0);
    let samples = (0..=8).map(|i| {
        sample(
            middle + radius * DVec2::from_angle(TAU * f64::from(i) / 8.0),
            7.0,
        )
    });
    let errors_with = |spacing| {
        let mut board = blank(Layout::new(448, 448, 16).unwrap());
        stroke(&mut board, Nib::ink(0).spaced(spacing), samples.clone());
        errors(&texels(&mut board), 3.5, |it| {
            (it.distance(middle) - radius).abs()
        })
    };
    let [worst, rms] = errors_with(Spacing::Adaptive);
    assert!(worst < 0.25 && rms < 0.055, "{worst} {rms}");
    assert!(errors_with(Spacing::Fifteen)[1] > 0.5);
}
