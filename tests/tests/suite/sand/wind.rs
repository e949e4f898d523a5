//! Saltation and creep.

use halation_core::math::{Angle, Fx, Random};
use halation_core::sand::{Bedform, Wind};
use halation_tests::reference::sand::{Heights, Model};
use proptest::prelude::*;

use super::assert_close;

const RIPPLES: Model = Model {
    hop: [5.0, 2.0, 0.0],
    lift: [0.25, 0.0],
    gain: 0.0,
    creep: 0.5,
    repose: None,
};
const BARCHANS: Model = Model {
    hop: [3.0, 0.0, 1.0],
    lift: [0.5, 0.5],
    gain: 1.0,
    creep: 0.375,
    repose: Some(1e9),
};
const DUNES: Model = Model {
    hop: [0.5, 0.5, 0.0],
    lift: [0.05, 0.05],
    gain: 8.0,
    creep: 0.1875,
    repose: Some(0.62),
};

fn sum(heights: &[i16]) -> i64 {
    heights.iter().map(|&it| i64::from(it)).sum()
}

/// Runs both models from the same start, and checks that the core keeps every unit of sand.
fn blow_both(
    start: &[i16],
    unit: f64,
    (form, model): (Bedform, Model),
    degrees: i32,
    steps: u32,
) -> [Heights; 2] {
    let (mut heights, mut scratch, mut real) =
        (start.to_vec(), start.to_vec(), Heights::new(start, unit));
    for _ in 0..steps {
        Wind::new(form, Angle::from_degrees(degrees)).blow(&mut heights, 0..64, &mut scratch);
        real.blow(&model, f64::from(degrees).to_radians());
    }
    assert_eq!(sum(&heights), sum(start));
    [Heights::new(&heights, unit), real]
}

#[test]
fn the_worked_values_hold() {
    let (mut scratch, wind) = ([0; 1024], Wind::new(Bedform::RIPPLES, Angle::ZERO));
    let mut heights = [0; 1024];
    heights[33] = 1200;
    wind.creep(&mut heights, 0..32, &mut scratch);
    assert_eq!(
        [0, 32, 64].map(|row| &heights[row..row + 3]),
        [[50, 100, 50], [100, 600, 100], [50, 100, 50]]
    );

    let mut heights = [0; 1024];
    heights[2] = 96;
    wind.saltate(&mut heights, 0..32, &mut scratch);
    assert_eq!(heights[..10], [0, 0, 96, 0, 0, 0, 0, -48, 48, 0]);

    // On a slope of 1, 0.881 flies 2.238 cells.
    let mut heights = [0; 1024];
    heights[2] = 256;
    Wind::new(Bedform::BARCHANS, Angle::ZERO).saltate(&mut heights, 0..32, &mut scratch);
    let [near, far] = [heights[4], heights[5]].map(f64::from);
    assert_close("lift", (near + far) / 256.0, 0.881, 0.004);
    assert_close("hop", 2.0 + far / (near + far), 2.238, 0.004);
}

#[test]
fn ripples_have_the_wavelength_of_the_float_model_in_any_wind() {
    let mut dice = Random::new(3);
    let start: Vec<_> = (0..64 * 64).map(|_| dice.below(65) as i16 - 32).collect();
    for degrees in [0, 35, 135, 250] {
        let angle = f64::from(degrees).to_radians();
        let [found, expected] = blow_both(&start, 256.0, (Bedform::RIPPLES, RIPPLES), degrees, 200)
            .map(|it| it.waves(angle));
        assert_close("wavelength", found[0], expected[0], 0.05 * expected[0]);
        assert!((6.5..8.5).contains(&found[0]));
        assert_close("direction", found[1], angle, 0.15);
    }
}

#[test]
fn a_dune_migrates_as_in_the_float_model() {
    for (models, unit, peak, steps) in [
        ((Bedform::DUNES, DUNES), 1024.0, 4.0, 120),
        ((Bedform::BARCHANS, BARCHANS), 256.0, 16.0, 60),
    ] {
        let mound = |it: i32| f64::from((it % 64 - 32).pow(2) + (it / 64 - 32).pow(2));
        let start: Vec<_> = (0..64 * 64)
            .map(|it| (peak * unit * (1.0 - mound(it) / 100.0).max(0.0)) as i16)
            .collect();
        for degrees in [0, 60, 215] {
            let moved = blow_both(&start, unit, models, degrees, steps)
                .map(|it| it.centroid().map(|it| it - 32.0));
            let [found, expected] = moved.map(|[x, z]| x.hypot(z));
            assert!(expected > 3.0);
            assert_close("migration", found, expected, 0.05 * expected);
            let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
            assert_close(
                "drift",
                (moved[0][1] * cos - moved[0][0] * sin) / found,
                0.0,
                0.1,
            );
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn no_wind_makes_or_loses_sand(
        numbers: [i16; 9], degrees in 0..360, strength: i32, dither: u8, seed: u32, top in 0..40_u16,
    ) {
        let [hop, hop_per_height, hop_per_slope, lift, lift_per_slope, gain, creep, repose, bedrock] = numbers;
        let form = Bedform {
            hop, hop_per_height, hop_per_slope, bedrock,
            lift: lift as u8,
            lift_per_slope: lift_per_slope as u8,
            slope_gain: gain as u16,
            creep: creep as u16 >> 7,
            repose: repose as u16,
        };
        let wind = Wind { strength: Fx::from_bits(strength >> 14), dither, ..Wind::new(form, Angle::from_degrees(degrees)) };
        let mut dice = Random::new(seed);
        let mut heights = [0; 1024].map(|_| dice.word() as i16);
        let before = sum(&heights);
        (0..30).for_each(|_| wind.blow(&mut heights, top..top + 20, &mut [0; 1024]));
        prop_assert_eq!(sum(&heights), before);
    }
}
