//! Where stamps fall, and the ink that they leave.

use glam::{DVec2, dvec2};
use halation_core::whiteboard::{Layout, Nib, Spacing, Stamp, stamps};
use halation_tests::accuracy::whiteboard::circle;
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

#[test]
fn a_fixed_count_of_stamps_is_far_from_a_circle() {
    let [_, average] = circle(Spacing::Fifteen);
    assert!(average.errors.rms() > 50.0, "{average}");
}
