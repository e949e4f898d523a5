//! Saltation and creep.

use halation_core::math::{Angle, Fx, Random};
use halation_core::sand::{Bedform, Wind};
use halation_tests::accuracy::sand::sum;
use proptest::prelude::*;

use super::assert_close;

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
        for _ in 0..30 {
 wind.blow(&mut heights, top..top + 20, &mut [0; 1024]);
 }
        prop_assert_eq!(sum(&heights), before);
    }
}
