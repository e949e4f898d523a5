//! The sky, its haze and its light: alone on a caller's buffers, and from scene files.

mod drawing;
mod lighting;
mod scenes;

use glam::DVec3;
use halation_core::math::Fx;
use halation_core::sky::Air;
use halation_tests::accuracy::sky::{bare, dome};
use halation_tests::reference::numbers::Real;

#[track_caller]
fn assert_near(found: DVec3, wanted: impl Into<DVec3>, tolerance: f64) {
    let wanted = wanted.into();
    assert!(found.abs_diff_eq(wanted, tolerance), "{found} for {wanted}");
}

#[test]
fn ten_kilometres_give_the_worked_values() {
    let (air, km) = (Air { dust: Fx::ONE }, Fx::lit("10"));
    assert_near(air.transmittance(km).real(), [0.7726, 0.7153, 0.5880], 2e-4);
    let scattered = |cosine| air.in_scatter(km, cosine).real();
    assert_near(scattered(Fx::ZERO), [0.00619, 0.00988, 0.01809], 5e-5);
    assert_near(scattered(Fx::ONE), [0.3989, 0.3924, 0.3764], 5e-4);
}
