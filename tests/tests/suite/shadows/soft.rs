//! Blobs and foliage.

use halation_core::cartridge::shadows::FoliageRecord;
use halation_tests::reference::shadows::{blob, foliage, hit, received};

use super::*;

/// The most that a picture of the ground errs by, given how much of a light is stopped where.
fn error(picture: &[f64], eye: Eye, light: Light, stopped: impl Fn(DVec3) -> f64) -> f64 {
    let errors = picture.iter().enumerate().filter_map(|(index, shown)| {
        let [origin, direction] = ray(&eye, index, [0.0; 2]);
        let point = origin + direction * hit(&GROUND, [origin, direction])?.0;
        let lit = received(&[], light, point, DVec3::Y) * (1.0 - stopped(point));
        (point.length() < 4.0).then_some((shown - AMBIENT - DIRECT * lit).abs())
    });
    errors.reduce(f64::max).unwrap()
}

#[test]
fn blobs_land_along_the_light_and_combine_by_the_darkest() {
    let sun = Light::Sun(dvec3(0.6, 0.8, 0.0));
    let rest = "[[object]]\nname = 'bone'\ntransform = [{ translate = [1, 2, 0] }]
        [[shadows.blob]]
        under = 'bone'\nalong_light = true\nradius = 1.01\npoints = [[0, 0, 0], [0, 0, 2]]";
    let stopped = |point: DVec3| {
        let centers = [0.0, 1.0, 2.0].map(|z| dvec3(-0.5, 0.0, z));
        centers
            .map(|it| blob(it.distance(point), 1.01))
            .into_iter()
            .fold(0.0, f64::max)
    };
    for is_parallel in [false, true] {
        for preset in [Preset::Desktop, Preset::Board] {
            let eye = Eye {
                is_parallel,
                ..ABOVE
            };
            let picture = render(&pack(eye, sun, rest, preset).unwrap(), settings(preset), 0);
            let error = error(&picture, eye, sun, stopped);
            assert!(error < 0.03, "{error} with {eye:?}");
        }
    }
}

#[test]
fn foliage_is_its_picture_projected_along_the_light() {
    let toward = dvec3(-1.0, 1.3, 0.4);
    let close = eye(dvec3(0.2, 1.0, 0.5), DVec3::ZERO);
    for eye in [
        close,
        Eye {
            is_parallel: true,
            ..close
        },
    ] {
        let rest = "[shadows.foliage]\nsway = 0\nsize = 12";
        let packed = pack(eye, Light::Sun(toward), rest, Preset::Desktop).unwrap();
        let record: &FoliageRecord = packed.cartridge().single().unwrap();
        let texels = packed.cartridge().array(record.texels).unwrap();
        assert!(record.mean.abs_diff(140) < 15, "{}", record.mean);
        let picture = render(&packed, settings(Preset::Desktop), 0);
        let stopped = |point| foliage(texels, 12.0, toward, point);
        let error = error(&picture, eye, Light::Sun(toward), stopped);
        // Every other pixel is interpolated, which cuts the corners between texels.
        assert!(error < 0.06, "{error} with {eye:?}");
    }
}

#[test]
fn leaves_sway_smoothly_and_come_back() {
    let packed = pack(ABOVE, SUN, "[shadows.foliage]\nperiod = 4", Preset::Desktop).unwrap();
    let at = |tick| render(&packed, settings(Preset::Desktop), tick);
    let change = |from, to| -> f64 {
        at(from)
            .iter()
            .zip(at(to))
            .map(|(a, b)| (a - b).abs())
            .sum()
    };
    assert!(change(0, 60) > 10.0 * change(0, 1) && change(0, 60) > 10.0 * change(719, 720));
    assert_eq!(change(0, 720), 0.0);
}
