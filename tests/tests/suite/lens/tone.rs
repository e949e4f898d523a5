//! The three-band curve and automatic exposure.

use halation_core::image::{Format, Ratio, Rgb565, Xrgb8888};
use halation_core::lanes::Simd;
use halation_core::math::Fx;
use halation_core::post::{AutoExposure, Curve, Tone, brightness};
use halation_tests::reference::lens as reference;

use super::painted;
use crate::post::{assert_near, rows, size, tone};

/// The mean of each channel over the 4x4 pixels of the dither, for one grey byte.
fn bent<F: Format>(byte: u32, tone: Tone, simd: Simd) -> [f64; 3] {
    let (size, curve) = (size(36, 4), Curve::ThreeBand);
    let (mut hdr, mut output) = ([byte * 0x01_01_01; 144], [F::Word::default(); 144]);
    let mut screen = rows::<F>(size, 0, &mut output);
    (Tone { curve, ..tone }.map(&rows(size, 0, &mut hdr), &mut screen, simd)).unwrap();
    [0, 1, 2].map(|i| {
        output
            .iter()
            .map(|&it| f64::from(F::to_rgb(it)[i]))
            .sum::<f64>()
            / 144.0
    })
}

#[test]
fn the_three_bands_have_the_worked_values() {
    for (byte, light, shown) in [(85, 0.75, 0.65), (170, 1.5, 0.9)] {
        assert_near(reference::three_bands(light), shown, 1e-12);
        let [red, ..] = bent::<Xrgb8888>(byte, tone(2.25, 1.0, true), Simd::best());
        assert_near(red / 255.0, shown, 0.001);
    }
}

#[test]
fn every_byte_follows_the_three_bands() {
    for (ratio, exposure) in [(1.0, 1.0), (2.0, 1.0), (4.0, 0.7), (64.0, 3.875)] {
        for (byte, simd) in (0..=255).flat_map(|it| Simd::available().map(move |simd| (it, simd))) {
            let expected =
                255.0 * reference::three_bands(f64::from(byte) / 255.0 * ratio * exposure);
            let is_clean = expected % 255.0 == 0.0;
            for dither in [false, true] {
                for mean in bent::<Xrgb8888>(byte, tone(ratio, exposure, dither), simd) {
                    assert_near(mean, expected, if is_clean { 0.0 } else { 0.6 });
                }
            }
            for mean in bent::<Rgb565>(byte, tone(ratio, exposure, true), simd) {
                assert_near(mean, expected, if is_clean { 0.0 } else { 1.1 });
            }
        }
    }
}

#[test]
fn brightness_is_the_geometric_mean_with_a_floor() {
    let size = size(37, 29);
    for (ratio, mask) in [
        (2.0, 0xff_ffff),
        (4.0, 0x0f_3f07),
        (1.0, 0x01_0101),
        (16.0, 0),
    ] {
        let mut hdr = painted(size, |x, y| {
            ((x * 7919 + y * 104_729) as u32).wrapping_mul(0x9e37_79b9) & mask
        });
        let light = |&pixel: &u32| Xrgb8888::to_rgb(pixel).map(|it| f64::from(it) / 255.0 * ratio);
        let expected = reference::brightness(&hdr.iter().map(light).collect::<Vec<_>>());
        let stops = brightness(&rows(size, 0, &mut hdr), Ratio::new(Fx::from_num(ratio)));
        assert_near(stops.to_num(), expected, 0.01);
    }
}

#[test]
fn a_step_of_two_stops_is_followed_by_the_worked_amount_and_then_altogether() {
    let (auto, scene) = (AutoExposure::default(), Fx::from_num(0.72_f64.log2()));
    let after = |ticks| (0..ticks).fold(Fx::ZERO, |ev, _| auto.adapt(ev, scene, Fx::ONE / 60));
    assert_near(after(30).to_num(), 1.264, 0.002);
    assert_near(after(600).to_num(), 2.0, 0.0001);
    assert_eq!(after(600), auto.target(scene));
    assert_eq!([Fx::MIN, Fx::MAX].map(|it| auto.target(it)), [-2, 2]);
}
