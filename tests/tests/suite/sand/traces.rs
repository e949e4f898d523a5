//! Pressing, sweeping and collapse.

use halation_core::math::{Affine, Fx};
use halation_core::sand::{Sandbox, Soil};
use halation_packer::shapes;

use super::{DEPTH, LEVEL, Pit, Solid, assert_close, at, heights, settle};

/// The steepest slope between neighbours.
fn steepest(sandbox: &Sandbox<'_>) -> f64 {
    let ground = sandbox.ground();
    let slopes = (0..64 * 64).flat_map(|it| {
        let [x, z] = [it % 64, it / 64];
        [[1, 0], [0, 1], [1, 1], [1, -1]].map(|[across, down]| {
            let drop = ground.at([x, z]) - ground.at([x + across, z + down]);
            f64::from(drop.abs()) / 256.0 / f64::from(across).hypot(down.into())
        })
    });
    slopes.fold(0.0, f64::max)
}

#[test]
fn the_worked_collapse_holds_and_slides_the_texture() {
    // Only the middle is steep enough to start, and it is not after one collapse.
    let mut pit = Pit::new(
        32,
        Soil {
            stop_slope: Fx::lit("2.3"),
            ..Soil::SAND
        },
    );
    let mut sandbox = pit.open();
    sandbox.fill(0, |cell| match cell {
        [10, 10] => 1000,
        [11, 10] => 400,
        [10, 11] => 600,
        _ => 900,
    });
    sandbox.wake();
    settle(&mut sandbox);
    assert_eq!(
        [[10, 10], [11, 10], [10, 11]].map(|it| sandbox.ground().at(it)),
        [900, 450, 650]
    );
    // 0.05 of 50/256 of a cell, upstream.
    assert_eq!(sandbox.slides()[5 * 16 + 5], [-3_i8 as u8; 2]);
    assert_eq!(
        sandbox.slides().iter().filter(|it| **it != [0; 2]).count(),
        1
    );
}

#[test]
fn each_soil_rests_at_its_own_slope() {
    for (soil, radians, within) in [
        (Soil::SAND, 0.8, 0.02),
        (Soil::MUD, 1.1, 0.02),
        (Soil::SNOW, 1.546, 0.001),
    ] {
        let mut pit = Pit::new(64, soil);
        let mut sandbox = pit.open();
        sandbox.fill(0, |[x, z]| {
            if (x - 32).pow(2) + (z - 32).pow(2) < 36 {
                41 * 256
            } else {
                256
            }
        });
        let before = sandbox.mass();
        sandbox.wake();
        settle(&mut sandbox);
        assert_close("resting slope", steepest(&sandbox).atan(), radians, within);
        assert!(steepest(&sandbox) <= soil.stop_slope);
        assert_eq!(sandbox.mass(), before);
    }
}

#[test]
fn a_print_has_the_rim_of_its_soil() {
    let block = Solid::block([12.0, 4.0, 6.0]);
    let rims = [Soil::SAND, Soil::MUD, Soil::SNOW].map(|soil| {
        let mut pit = Pit::new(64, soil);
        let mut sandbox = pit.open();
        let before = sandbox.mass().total();
        block.press_with(&mut sandbox, 0);
        let pressed = sandbox.place_tool(at(32.0, DEPTH + 4.0 - 1100.0 / 256.0, 32.0));
        assert_close("pressed", pressed.into(), 24.0 * 12.0 * 1100.0, 1000.0);
        assert!(settle(&mut sandbox) < 40);
        assert_close(
            "floor",
            sandbox.ground().at([32, 32]).into(),
            (LEVEL - 1100).into(),
            2.0,
        );
        assert_eq!(sandbox.mass().total(), before);
        assert!(sandbox.mass().compacted > u64::from(pressed) / 2);
        (39..47)
            .map(|z| f64::from(sandbox.ground().at([32, z]) - LEVEL))
            .sum::<f64>()
    });
    // Each cell passes on its share of its own sand and of what it was passed.
    for (rim, spread) in rims.into_iter().zip([0.3, 0.41, 0.0]) {
        let series = 1100.0 * spread / (1.0 - spread);
        assert_close("rim", rim, series, series / 10.0);
    }
}

#[test]
fn the_z_buffer_and_the_span_map_find_a_ball_s_underside() {
    let ball = Solid::new(shapes::sphere(64, 32), [14.0; 3]);
    for (by_spans, within) in [(false, 0.06), (true, 0.6)] {
        let mut pit = Pit::new(64, Soil::SNOW);
        let mut sandbox = pit.open();
        match by_spans {
            true => ball.with(|shape| sandbox.set_spans(shape, &Affine::IDENTITY)),
            false => ball.press_with(&mut sandbox, 0),
        }
        sandbox.place_tool(at(30.0, DEPTH + 11.0, 35.0));
        let errors = (0..).zip(heights(&sandbox)).map(|(index, height)| {
            let squared = f64::from((index % 64 - 30_i32).pow(2) + (index / 64 - 35_i32).pow(2));
            let exact = (DEPTH + 11.0 - (196.0 - squared).max(0.0).sqrt()).min(DEPTH);
            (f64::from(height) / 256.0 - exact).abs()
        });
        assert_close("worst error", errors.fold(0.0, f64::max), 0.0, within);
    }
}

#[test]
fn a_drag_across_the_box_in_one_step_leaves_an_unbroken_track() {
    let mut pit = Pit::new(128, Soil::SNOW);
    let mut sandbox = pit.open();
    Solid::block([1.5; 3]).press_with(&mut sandbox, 0);
    sandbox.place_tool(at(10.0, DEPTH, 20.0));
    sandbox.drag_tool(at(110.0, DEPTH, 70.0));
    for x in 10..=110 {
        assert!(sandbox.ground().at([x, 15 + x / 2]) < LEVEL - 370);
        assert_eq!(sandbox.ground().at([x, 21 + x / 2]), LEVEL);
    }
}

#[test]
fn a_coarser_ground_takes_the_same_print() {
    let ball = Solid::new(shapes::sphere(32, 16), [20.0; 3]);
    let prints = [0, 1, 2].map(|coarseness| {
        let mut pit = Pit::new(64, Soil::MUD);
        let mut sandbox = pit.open();
        let before = sandbox.mass().total();
        ball.press_with(&mut sandbox, coarseness);
        let pressed = sandbox.place_tool(at(32.0, DEPTH + 14.0, 32.0));
        assert_eq!(sandbox.mass().total(), before);
        let [first, second] = [40, 41].map(|x| sandbox.ground().at([x, 32]));
        assert_eq!(first == second, coarseness > 0);
        f64::from(pressed)
    });
    prints
        .iter()
        .for_each(|it| assert_close("volume", it / prints[0], 1.0, 0.05));
}

#[test]
fn only_what_is_disturbed_changes_and_then_it_sleeps() {
    let mut pit = Pit::new(256, Soil::SAND);
    // Far too steep, but nothing has woken it.
    pit.open()
        .fill(0, |[x, _]| if x == 200 { 30_000 } else { LEVEL as i16 });
    let mut sandbox = pit.open();
    Solid::block([4.0; 3]).press_with(&mut sandbox, 0);
    sandbox.place_tool(at(32.0, DEPTH, 32.0));
    sandbox.remove_tool();
    assert!(settle(&mut sandbox) > 1);
    assert_eq!(sandbox.ground().at([200, 32]), 30_000);
    assert!(!sandbox.take_changes().is_empty());
    let before = pit.memory.clone();
    pit.open().step();
    assert!(pit.memory == before);
}
