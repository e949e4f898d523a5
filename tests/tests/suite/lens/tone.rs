//! The three-band curve and automatic exposure.

use halation_core::image::Xrgb8888;
use halation_core::lanes::Simd;
use halation_core::math::Fx;
use halation_core::post::{AutoExposure, Curve, Tone};
use halation_tests::accuracy::lens::ramp;
use halation_tests::reference::lens as reference;

use crate::post::{assert_near, tone};

#[test]
fn the_three_bands_have_the_worked_values() {
    for (byte, light, shown) in [(85, 0.75, 0.65), (170, 1.5, 0.9)] {
        assert_near(reference::three_bands(light), shown, 1e-12);
        let tone = Tone {
            curve: Curve::ThreeBand,
            ..tone(2.25, 1.0, true)
        };
        let red = ramp::<Xrgb8888>(tone, Simd::best())[byte].x;
        assert_near(red / 255.0, shown, 0.001);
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
