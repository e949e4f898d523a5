//! Where bolts go, what shape they take, and how long they live.

use glam::{DVec3, dvec3};
use halation_core::geometry::Ray;
use halation_core::lightning::{Bolt, Choice, Envelope, Field, Form, Grid, Phase, Shape, Timing};
use halation_core::math::{Fx, Random, Vec3};
use halation_tests::reference::lightning::{intensity, opacity};
use halation_tests::reference::numbers::Real;
use proptest::prelude::*;

use super::{Site, fixed, grown, settle};
use crate::inputs::{seeded, wild};

const SKY: DVec3 = dvec3(16.0, 29.0, 16.0);
const GROUND: DVec3 = dvec3(14.0, 0.0, 16.0);

type Grown = Bolt<Vec<u32>>;

fn segments(bolt: &Grown, of_trunk: bool) -> Vec<[DVec3; 2]> {
    let chosen = bolt.segments().filter(|it| it.1 == of_trunk);
    chosen.map(|(ends, _)| ends.map(Real::real)).collect()
}

/// Checks that the trunk is one chain between the bolt's ends, and returns the last.
fn end_of(bolt: &Grown) -> DVec3 {
    let ([start, end], trunk) = (bolt.ends().map(Real::real), segments(bolt, true));
    assert!(trunk.windows(2).all(|pair| pair[0][1] == pair[1][0]));
    assert_eq!(trunk[0][0], start);
    assert!(trunk[trunk.len() - 1][1].distance(end) <= start.distance(end) / 500.0 + 0.01);
    end
}

fn mean(field: &Field<'_>, shape: Shape, measure: impl Fn(&Grown) -> f64) -> f64 {
    (0..100)
        .map(|seed| measure(&grown(field, &shape, seed)))
        .sum::<f64>()
        / 100.0
}

fn every_trunk_ends_well(side: u8) {
    let scale = f64::from(side) / 32.0;
    let tower = [
        dvec3(22.0, 0.0, 14.0) * scale,
        dvec3(24.0, 11.0, 16.0) * scale,
    ];
    let mut site = Site::ground(side).with_box(tower[0], tower[1]);
    let (mut random, mut counts) = (Random::new(1), [0; 2]);
    for seed in 0..1000 {
        // From -4 to 36, so that some lie outside the grid.
        let mut anywhere =
            || DVec3::from([0; 3].map(|_| (random.fraction().real() * 40.0 - 4.0) * scale));
        let (from, to) = (anywhere(), anywhere());
        let shape = Shape {
            form: [Form::Tree, Form::Straight][seed as usize % 2],
            choice: [Choice::Highest, Choice::Random][seed as usize / 2 % 2],
            ..Shape::PAPER
        };
        let end = end_of(&grown(&site.solve(from, to), &shape, seed));
        let is_on_target = end.distance(to) < 0.001;
        let is_on_conductor =
            end.y.abs() < 0.03 || end.distance(end.clamp(tower[0], tower[1])) < 0.03;
        assert!(
            is_on_target || is_on_conductor,
            "from {from} to {to} ended at {end}"
        );
        counts[usize::from(is_on_target)] += 1;
    }
    println!("on a conductor, and on the target: {counts:?}");
    assert!(counts[0] > 20 && counts[1] > 700);
}

#[test]
fn a_thousand_trunks_end_on_the_target_or_a_conductor() {
    every_trunk_ends_well(16);
}

#[test]
#[ignore = "a thousand solves at the desktop's size"]
fn a_thousand_trunks_end_well_on_the_full_grid() {
    every_trunk_ends_well(32);
}

#[test]
fn a_tower_is_hit_more_often_than_the_same_spot_without_it() {
    let tower = [dvec3(19.0, 0.0, 15.0), dvec3(21.0, 13.0, 17.0)];
    let hits = [
        Site::ground(32),
        Site::ground(32).with_box(tower[0], tower[1]),
    ]
    .map(|mut site| {
        let field = site.solve(SKY, GROUND);
        // Without the tower, a trunk counts if it so much as passes through the tower's cells.
        let is_near = |it: &[DVec3; 2]| {
            (it[1] - it[1].clamp(tower[0], tower[1]))
                .abs()
                .max_element()
                <= 0.5
        };
        (0..1000)
            .filter(|&seed| {
                segments(&grown(&field, &Shape::PAPER, seed), true)
                    .iter()
                    .any(is_near)
            })
            .count()
    });
    println!("of 1,000 strikes, without and with the tower: {hits:?}");
    assert!(hits[1] > 100 && hits[1] > 3 * hits[0]);
}

#[test]
fn an_arch_carries_a_slanting_bolt_to_its_end() {
    let (mut site, to) = (Site::ground(32), dvec3(27.0, 0.0, 16.0));
    let field = site.solve(dvec3(5.0, 24.0, 16.0), to);
    let misses = [Fx::ZERO, Fx::lit("0.7")].map(|arch| {
        mean(
            &field,
            Shape {
                arch,
                ..Shape::PAPER
            },
            |bolt| end_of(bolt).distance(to),
        )
    });
    println!("cells short of the end, without and with an arch: {misses:.1?}");
    assert!(misses[0] > 3.0 && misses[1] < 0.5);
}

#[test]
fn charges_steer() {
    let sideways = [-1, 0, 1].map(|potential| {
        let mut site = Site::ground(32);
        let mut field = site.field();
        field.aim(fixed(SKY), fixed(GROUND));
        if potential != 0 {
            field.add_charge(Vec3::from_ints(21, 15, 16), Fx::from_num(potential));
        }
        settle(&mut field);
        mean(&field, Shape::PAPER, |bolt| bolt.along(1, 2).x.real())
    });
    println!("the trunk's middle when repelled, left alone and attracted: {sideways:.1?}");
    assert!(sideways[0] + 1.5 < sideways[1] && sideways[1] + 1.5 < sideways[2]);
}

#[test]
fn each_parameter_does_what_it_says() {
    let mut site = Site::ground(32);
    let (field, paper) = (site.solve(SKY, GROUND), Shape::PAPER);
    let branches = |bolt: &Grown| segments(bolt, false).len() as f64;
    let bend = |bolt: &Grown| {
        let steps: Vec<_> = segments(bolt, true).iter().map(|[a, b]| b - a).collect();
        steps
            .windows(2)
            .map(|it| it[0].angle_between(it[1]).to_degrees())
            .sum::<f64>()
            / 49.0
    };
    let width = |bolt: &Grown| {
        let apart = |it: &[DVec3; 2]| (it[1] - SKY).reject_from(GROUND - SKY).length();
        segments(bolt, false).iter().map(apart).fold(0.0, f64::max)
    };
    let change = |edit: fn(&mut Shape), measure: &dyn Fn(&Grown) -> f64| {
        let mut shape = paper;
        edit(&mut shape);
        mean(&field, shape, measure) / mean(&field, paper, measure)
    };
    let less = [
        change(|it| it.softness = Fx::ONE, &bend),
        change(|it| it.jitter = Fx::ZERO, &bend),
        change(|it| it.octaves = 1, &bend),
        change(|it| it.gamma *= 4, &branches),
        change(|it| it.branches = 1, &branches),
        change(|it| it.form = Form::Straight, &width),
    ];
    let more = [
        change(|it| it.frequency *= 2, &bend),
        change(|it| it.roughness = Fx::ONE, &bend),
        change(|it| it.spread = Fx::ONE, &width),
    ];
    println!(
        "joints of {:.1} degrees; changes {less:.2?} and {more:.2?}",
        mean(&field, paper, bend)
    );
    assert!(less[0] < 0.5 && less.iter().all(|&it| it < 0.9) && more.iter().all(|&it| it > 1.1));
    let fine = Shape {
        resolution: 333,
        ..paper
    };
    assert_eq!(segments(&grown(&field, &fine, 0), true).len(), 333);
}

#[test]
fn odd_ends_behave() {
    let mut site = Site::ground(32).with_box(dvec3(4.0, 0.0, 12.0), dvec3(12.0, 10.0, 20.0));
    let none = grown(&site.solve(SKY, SKY), &Shape::PAPER, 0);
    assert_eq!(
        (
            none.age(),
            none.phase(&Timing::PAPER),
            none.segments().count()
        ),
        (None, None, 0)
    );

    let cases = [
        ("within one cell", SKY, SKY + 0.001),
        (
            "from far outside",
            dvec3(900.0, 4000.0, 0.0),
            dvec3(25.0, 20.0, 16.0),
        ),
        (
            "wholly outside",
            dvec3(100.0, 50.0, 0.0),
            dvec3(120.0, 5.0, 0.0),
        ),
        (
            "from inside the box",
            dvec3(8.0, 5.0, 16.0),
            dvec3(26.0, 0.0, 16.0),
        ),
        (
            "within the box",
            dvec3(6.0, 7.0, 16.0),
            dvec3(9.0, 4.0, 16.0),
        ),
        ("from the ground up", dvec3(20.0, 0.0, 16.0), SKY),
    ];
    for (name, from, to) in cases {
        let field = site.solve(from, to);
        for seed in 0..20 {
            let end = end_of(&grown(&field, &Shape::PAPER, seed));
            assert!(end.distance(to) < 0.001, "{name}: {end}");
        }
    }
    let field = site.solve(dvec3(15.0, 0.0, 5.0), dvec3(30.0, 0.0, 25.0));
    let height = mean(&field, Shape::PAPER, |bolt| bolt.along(1, 2).y.real());
    assert!(
        height > 3.0,
        "from the ground to the ground, it arcs {height} high"
    );
}

#[test]
fn the_envelopes_follow_their_equations() {
    for (envelope, printed) in [(Envelope::Smooth, false), (Envelope::Printed, true)] {
        let timing = Timing {
            leader: Fx::ONE,
            stroke: Fx::ONE * 2,
            afterglow: Fx::ONE * 4,
            envelope,
        };
        for step in 0..64 {
            let progress = f64::from(step) / 64.0;
            let at = |seconds: f64| timing.at(Fx::from_num(seconds)).unwrap();
            let (Phase::Leader(front), Phase::ReturnStroke(glow), Phase::Afterglow(left)) = (
                at(progress),
                at(1.0 + 2.0 * progress),
                at(3.0 + 4.0 * progress),
            ) else {
                panic!("the phases are out of order");
            };
            assert_eq!(front, progress);
            assert!((glow.real() - intensity(progress, printed)).abs() < 0.0003);
            assert!((left.real() - opacity(progress, printed)).abs() < 0.0003);
        }
        assert_eq!(timing.at(Fx::ONE * 7), None);
    }
    let worked = [
        (0.125, [0.2350, 0.5312, 0.8825, 0.8141]),
        (0.25, [0.4424, 1.0, 0.7788, 0.6501]),
        (0.5, [0.7131, 0.5808, 0.6065, 0.3775]),
        (0.75, [0.4447, 0.2543, 0.4724, 0.1653]),
        (1.0, [0.2358, 0.0, 0.3679, 0.0]),
    ];
    for (at, expected) in worked {
        let found = [
            intensity(at, true),
            intensity(at, false),
            opacity(at, true),
            opacity(at, false),
        ];
        assert!(
            found
                .iter()
                .zip(expected)
                .all(|(a, b)| (a - b).abs() < 0.0001),
            "{found:?}"
        );
    }
}

#[test]
fn a_swipe_cuts_only_what_it_crosses() {
    let timing = Timing::PAPER;
    let mut bolt = grown(&Site::ground(32).solve(SKY, GROUND), &Shape::PAPER, 4);
    let cuts = |bolt: &Grown, eye_z: f64, ends: [(f64, f64); 2]| {
        let origin = fixed(dvec3(15.0, 10.0, eye_z));
        let [from, to] = ends.map(|(x, y)| Ray {
            origin,
            direction: fixed(dvec3(x - 15.0, y - 10.0, -60.0)).normalized(),
        });
        let mut cut = bolt.clone();
        cut.cut(&from, &to, &timing).then_some(cut)
    };
    let across = [(0.0, 8.0), (30.0, 9.0)];
    assert!(
        cuts(&bolt, 76.0, across).is_none(),
        "the leader has not come so far"
    );
    (0..14).for_each(|_| bolt.tick(&timing));
    assert!(cuts(&bolt, 76.0, [across[1], across[0]]).is_some());
    assert!(
        cuts(&bolt, 76.0, [(-20.0, 8.0), (0.0, 9.0)]).is_none(),
        "short of it"
    );
    assert!(
        cuts(&bolt, 76.0, [(30.0, 8.0), (50.0, 9.0)]).is_none(),
        "past it"
    );
    assert!(
        cuts(&bolt, 76.0, [(0.0, 35.0), (30.0, 35.0)]).is_none(),
        "above it"
    );
    assert!(cuts(&bolt, -44.0, across).is_none(), "with its back to it");

    let mut cut = cuts(&bolt, 76.0, across).unwrap();
    (0..12).for_each(|_| {
        [&mut bolt, &mut cut]
            .into_iter()
            .for_each(|it| it.tick(&timing))
    });
    assert!(cut.intensity(&timing) == 0 && bolt.intensity(&timing) > 0);
    (0..60).for_each(|_| {
        [&mut bolt, &mut cut]
            .into_iter()
            .for_each(|it| it.tick(&timing))
    });
    assert_eq!((bolt.age(), cut.age()), (None, None));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_grid_ends_or_shape_can_panic(
        (center, size, side) in (wild::<Vec3>(), wild::<Fx>(), 0_u8..9),
        (corners, ends) in (wild::<[Vec3; 3]>(), wild::<[Vec3; 2]>()),
        (counts, numbers) in (any::<[u8; 5]>(), wild::<[Fx; 10]>()),
        words in 0_usize..4000,
    ) {
        let mut memory = vec![0; Field::words(side)];
        let mut field = Field::new(Grid::new(center, size, side), &mut memory).unwrap();
        field.add_triangle(corners);
        field.aim(ends[0], ends[1]);
        field.add_charge(corners[0], size);
        settle(&mut field);
        let [candidates, branches, branch_steps, octaves, resolution] = counts;
        let [cone_height, cone_radius, arch, gamma, tie, spread, frequency, roughness, jitter, softness] = numbers;
        let shape = Shape {
            form: [Form::Tree, Form::Straight][words % 2],
            choice: [Choice::Highest, Choice::Random][words / 2 % 2],
            resolution: u16::from(resolution) * 3,
            candidates, branches, branch_steps, octaves,
            cone_height, cone_radius, arch, gamma, tie, spread, frequency, roughness, jitter, softness,
        };
        if let Ok(mut bolt) = Bolt::new(vec![0; words]) {
            bolt.grow(&field, &shape, words as u32);
            prop_assert_eq!(bolt.segments().count() > 0, ends[0] != ends[1]);
            let [from, to] = [1, 2].map(|i| Ray { origin: corners[0], direction: corners[i].normalized() });
            let timing = Timing { leader: gamma, stroke: tie, afterglow: jitter, ..Timing::PAPER };
            bolt.tick(&timing);
            bolt.cut(&from, &to, &timing);
        }
    }
}
