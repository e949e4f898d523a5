//! The sky, its haze and its light: alone on a caller's buffers, and from scene files.

mod drawing;
mod lighting;
mod scenes;

use glam::DVec3;
use halation_core::math::Fx;
use halation_core::sky::{Air, Atmosphere, Body, Dome};
use halation_tests::reference::numbers::Real;
use halation_tests::reference::sky as reference;

/// A clear sky without discs or stars.
fn bare(elevation: f64) -> Atmosphere {
    let day = Atmosphere::DAY;
    let [sun, moon] = [day.sun, day.moon].map(|it| Body {
        size: Fx::ZERO,
        ..it
    });
    Atmosphere {
        sun: Body {
            elevation: Fx::from_num(elevation),
            ..sun
        },
        moon,
        stars: Fx::ZERO,
        ..day
    }
}

fn dome(atmosphere: &Atmosphere) -> Dome {
    let mut dome = Dome::EMPTY;
    dome.set(atmosphere);
    dome
}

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

#[test]
fn air_follows_the_equations() {
    for dust in [0.0, 0.25, 1.0, 8.0] {
        let air = Air {
            dust: Fx::from_num(dust),
        };
        for km in [0.0, 0.5, 10.0, 80.0, 30_000.0] {
            let left = air.transmittance(Fx::from_num(km)).real();
            assert_near(left, reference::transmittance(dust, km), 1e-3);
            for cosine in (-100..=100).map(|it| f64::from(it) / 100.0) {
                let found = air.in_scatter(Fx::from_num(km), Fx::from_num(cosine));
                let wanted = reference::in_scatter(dust, km, cosine);
                assert_near(found.real(), wanted, 1e-4 + wanted.max_element() / 100.0);
            }
        }
    }
}
