//! Harmonics, and the light that the sky gives.

use glam::DVec3;
use halation_core::image::Color;
use halation_core::light::{Harmonics, Light};
use halation_core::math::{Direction, Fx};
use halation_packer::bake;
pub use halation_tests::accuracy::sky::normals;
use halation_tests::reference::numbers::Real;
use halation_tests::reference::sky as reference;

use super::{assert_near, bare, dome};

#[test]
fn one_light_gives_the_worked_values_from_any_side() {
    for toward in normals() {
        let mut light = Harmonics::default();
        light.add(bake::direction(toward), Color::WHITE, Fx::PI);
        let aside = toward.any_orthonormal_vector();
        for (normal, wanted) in [(toward, 1.0625), (aside, 0.09375), (-toward, 0.0625)] {
            assert_near(light.on(bake::direction(normal)).real(), [wanted; 3], 2e-3);
        }
    }
}

#[test]
fn a_hemisphere_gives_the_worked_values() {
    let mut light = Harmonics::default();
    let patch = Fx::from_num(std::f64::consts::PI / 64.0);
    for index in 0..256 {
        let z = f64::from(index / 16) / 8.0 - 15.0 / 16.0;
        let (sin, cos) = (f64::from(index) * std::f64::consts::FRAC_PI_8).sin_cos();
        let toward = DVec3::new(sin, cos, 0.0) * (1.0 - z * z).sqrt() + DVec3::Z * z;
        let level = Fx::from_num(if z > 0.0 { 1.0 } else { 0.2 });
        light.add(bake::direction(toward), Color::grey(level), patch);
    }
    let wanted = [2.12695, 0.0, 1.22799, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
    for (found, wanted) in light.coefficients.into_iter().zip(wanted) {
        assert_near(found.real(), [wanted; 3], 0.012);
    }
    let tilted = Direction::lit("0.8", "0", "0.6");
    assert_near(light.on(tilted).real(), [0.84; 3], 3e-3);
}

#[test]
fn the_key_light_passes_from_sun_to_moon_without_a_jump() {
    let mut earlier: Option<DVec3> = None;
    for step in -200..=900 {
        let atmosphere = bare(f64::from(step) / 10.0);
        let Some(Light::Directional { toward, color }) = dome(&atmosphere).key_light() else {
            panic!("there is no key light");
        };
        let (direction, wanted) = reference::key_light(&atmosphere);
        assert_near(color.real(), wanted, 4e-3);
        if wanted != DVec3::ZERO {
            assert_near(toward.real(), direction, 1e-4);
        }
        assert_near(color.real(), earlier.unwrap_or(wanted), 0.02);
        earlier = Some(color.real());
    }
}
