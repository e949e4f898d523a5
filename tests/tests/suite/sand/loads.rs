//! Height spans, and the sand that they carry.

use halation_core::math::{Affine, Angle, Direction, Fx, Quaternion, Random};
use halation_core::sand::{Body, Capacity, Clod, Contact, Physics, Sandbox, Soil};
use halation_packer::shapes;

use super::{DEPTH, LEVEL, Pit, Solid, assert_close, at, settle};

fn tip(sandbox: &mut Sandbox<'_>, solid: &Solid, degrees: i32) {
    solid
        .with(|shape| sandbox.set_spans(shape, &Affine::rotation_z(Angle::from_degrees(-degrees))));
}

#[test]
fn a_doughnut_on_its_edge_has_two_solid_spans() {
    let mut pit = Pit::new(64, Soil::SAND);
    let mut sandbox = pit.open();
    tip(
        &mut sandbox,
        &Solid::new(shapes::torus(0.4, 64, 32), [12.0; 3]),
        0,
    );
    sandbox.place_tool(at(32.0, 60.0, 32.0));
    let faces = |cell| -> Vec<_> {
        let spans = sandbox.spans(cell).iter();
        spans
            .flat_map(|it| [it.bottom, it.top])
            .map(|it| f64::from(it) / 256.0)
            .collect()
    };
    let side = (16.8_f64.powi(2) - 100.0).sqrt();
    for (cell, exact) in [
        ([32, 32], &[-16.8, -7.2, 7.2, 16.8][..]),
        ([42, 32], &[-side, side]),
        ([32, 39], &[]),
    ] {
        assert_eq!(faces(cell).len(), exact.len());
        faces(cell)
            .iter()
            .zip(exact)
            .for_each(|(&found, &exact)| assert_close("face", found, exact, 0.5));
    }
}

#[test]
fn a_thin_bucket_scoops_carries_and_pours() {
    let (bucket, mut pit) = (Solid::bucket(), Pit::new(128, Soil::SAND));
    let mut sandbox = pit.open();
    let before = sandbox.mass().total();
    tip(&mut sandbox, &bucket, 84);
    sandbox.place_tool(at(20.0, DEPTH + 12.0, 64.0));
    for step in 0..50 {
        sandbox.drag_tool(at(20.0 + f64::from(step), DEPTH + 2.0, 64.0));
        sandbox.step();
    }
    for step in 0..=28 {
        tip(&mut sandbox, &bucket, 84 - 3 * step);
        sandbox.drag_tool(at(69.0, DEPTH + 2.0 + f64::from(step), 64.0));
        sandbox.step();
    }
    settle(&mut sandbox);
    let held = sandbox.carried();
    assert!(held > 700 * 256, "it holds only {} cells", held / 256);

    for step in 0..40 {
        sandbox.drag_tool(at(
            69.0 + f64::from(step) * 0.7,
            DEPTH + 30.0,
            64.0 + f64::from(step) * 0.9,
        ));
        sandbox.step();
    }
    assert_eq!(sandbox.carried(), held);
    // Whirling it at 90 turns a minute spills some, and less each turn as the level falls.
    let kept = [0; 4].map(|_| {
        for step in 1..=40 {
            let turn = Affine::rotation_y(Angle::from_degrees(9 * step));
            bucket.with(|shape| sandbox.set_spans(shape, &turn));
            sandbox.step();
        }
        sandbox.carried() as f64 / held as f64
    });
    println!("kept {kept:?}");
    assert!(
        kept[3] > 0.8 && kept[2] - kept[3] <= kept[0] - kept[1],
        "{kept:?}"
    );

    let mut most_grains = 0;
    for degrees in 0..150 {
        tip(&mut sandbox, &bucket, degrees);
        sandbox.step();
        most_grains = most_grains.max(sandbox.grains().len());
        assert_eq!(sandbox.mass().total(), before);
    }
    settle(&mut sandbox);
    assert!(most_grains > 100);
    assert!(sandbox.carried() < held / 20);
    assert!(sandbox.ground().at([110, 99]) > LEVEL + 3 * 256);
}

#[test]
fn a_half_full_bucket_keeps_its_load_however_it_is_whirled() {
    let (bucket, mut pit) = (Solid::bucket(), Pit::new(64, Soil::SAND));
    let mut sandbox = pit.open();
    tip(&mut sandbox, &bucket, 0);
    sandbox.place_tool(at(32.0, DEPTH + 12.0, 32.0));
    // Elements high in the air split into grains, which rain into it.
    for _ in 0..100 {
        sandbox.add_element(&Clod {
            position: at(32.0, DEPTH + 30.0, 32.0),
            velocity: at(0.0, -1.0, 0.0),
            mass: 4000,
            ..Clod::default()
        });
        settle(&mut sandbox);
    }
    let held = sandbox.carried();
    assert!(held > 1400 * 256, "it holds only {} cells", held / 256);
    for degrees in [1, 4, 9, 23] {
        for step in 1..=40 {
            let turn = Affine::rotation_y(Angle::from_degrees(degrees * step));
            bucket.with(|shape| sandbox.set_spans(shape, &turn));
            sandbox.step();
        }
        assert_eq!(sandbox.carried(), held, "at {degrees} degrees a step");
    }
}

#[test]
fn a_slab_is_buried_and_lifts_what_covers_it() {
    let mut pit = Pit::new(64, Soil::SAND);
    let mut sandbox = pit.open();
    let before = sandbox.mass().total();
    tip(&mut sandbox, &Solid::block([4.0, 0.5, 4.0]), 0);
    sandbox.place_tool(at(32.0, DEPTH - 10.0, 32.0));
    settle(&mut sandbox);
    assert!(sandbox.spans([32, 32])[0].load > 256);
    sandbox.drag_tool(at(32.0, DEPTH + 20.0, 32.0));
    settle(&mut sandbox);
    assert!(sandbox.carried() > 20 * 256);
    assert_eq!(sandbox.mass().total(), before);
}

/// Anything that the API allows, in any order, under any laws.
fn play(seed: u32, moves: u32) -> [u64; 4] {
    let solids = [
        Solid::bucket(),
        Solid::block([9.0, 3.0, 4.0]),
        Solid::new(shapes::torus(0.4, 10, 5), [8.0; 3]),
        Solid::new(shapes::cone(5), [40.0; 3]),
    ];
    let mut dice = Random::new(seed);
    let capacity = Capacity {
        side: 64,
        tool_side: 30,
        elements: dice.below(200),
        grains: dice.below(400),
    };
    let mut pit = Pit::holding(capacity, Physics::default());
    pit.physics.element_bits = dice.below(4) as u8;
    let (total, mut seen) = (pit.open().mass().total(), [0; 4]);
    for _ in 0..moves {
        let mut wild = || Fx::from_bits(dice.word() as i32 >> (8 + dice.below(10)));
        let soil = Soil {
            stop_slope: wild(),
            outside_slope: wild(),
            inside_slope: wild(),
            roughness: wild(),
            spread: wild(),
        };
        pit.physics.contact = Contact {
            damping: wild(),
            friction: wild(),
            rolling: wild(),
        };
        let (gravity, spin) = (wild(), [wild(), wild(), wild()].into());
        pit.physics.gravity = [gravity, Fx::ONE / 8][usize::from(dice.below(2))];
        pit.physics.soil = [Soil::SAND, Soil::MUD, Soil::SNOW, soil][usize::from(dice.below(4))];
        pit.physics.budget = [u32::MAX, 50][usize::from(dice.below(2))];
        let mut sandbox = pit.open();
        let solid = &solids[usize::from(dice.below(13)) / 4];
        let axis = Direction::from([0; 3].map(|_| dice.signed().to_num()));
        let turn = Quaternion::about(axis, Angle::from_degrees(dice.below(360).into()));
        let place = at(
            f64::from(dice.below(84)) - 10.0,
            12.0 + f64::from(dice.below(30)),
            f64::from(dice.below(84)) - 10.0,
        );
        let (kind, mut body) = (dice.below(7), Body::new(place, turn));
        (body.velocity, body.spin) = (at(0.0, -3.0, 0.0), spin);
        solid.with(|shape| match kind {
            0 => sandbox.set_underside(shape, &Affine::rotation(turn), dice.below(5) as u8),
            1 | 2 => sandbox.set_spans(shape, &Affine::rotation(turn)),
            3 => (0..20).for_each(|_| sandbox.step_with(&mut body, shape)),
            _ => drop(sandbox.drag_tool(place)),
        });
        (0..dice.below(8)).for_each(|_| sandbox.step());
        let mass = sandbox.mass();
        assert_eq!(mass.total(), total, "seed {seed}: {mass:?}");
        seen = [
            seen[0] + mass.loads,
            seen[1] + mass.elements,
            seen[2] + mass.grains,
            mass.compacted,
        ];
    }
    seen
}

#[test]
fn random_play_keeps_every_unit_of_mass() {
    let seen: Vec<_> = (0..6).map(|seed| play(seed, 120)).collect();
    assert!(
        (0..4).all(|place| seen.iter().any(|it| it[place] > 0)),
        "{seen:?}"
    );
}

#[test]
#[ignore = "60,000 moves"]
fn a_long_run_of_random_play_keeps_every_unit_of_mass() {
    assert!((100..200).map(|seed| play(seed, 600)[0]).sum::<u64>() > 0);
}
