//! Star glare against the f64 reference.

use halation_core::image::{Size, Xrgb8888};
use halation_core::lanes::Simd;
use halation_core::math::{Angle, Fx};
use halation_core::post::{Bloom, BloomSettings, Pyramid, Star, StarGrid, StarSettings, Tone};
use halation_tests::accuracy::lens::{rays, sparks as lamps, star_settings as settings};
use halation_tests::reference::post::{Plane, psnr};

use super::{SIZES, channel, painted, part};
use crate::post::{LITTER, assert_near, rows, size, tone};

/// The green of the rays of a white rectangle.
fn lamp(size: Size, [left, top, side]: [usize; 3], settings: StarSettings) -> Plane {
    let is_lit = |x: usize, y: usize| x.wrapping_sub(left) < side && y.wrapping_sub(top) < side;
    let hdr = painted(size, |x, y| u32::from(is_lit(x, y)) * 0xff_ffff);
    channel(size, &rays(size, hdr, settings, Simd::best()), 1)
}

#[test]
fn a_star_has_its_rays_at_its_angle_and_keeps_its_light() {
    for (count, angle) in [(2, 100), (4, 0), (6, 15), (10, 63), (16, 7)] {
        let star = lamp(
            size(400, 400),
            [196, 196, 8],
            settings(count, angle.into(), 0.25, 6.0),
        );
        let light = 6.0 * 64.0 * (2.0 - 1.2) * 255.0;
        assert_near(star.energy() / light, 0.98, 0.05);
        let at = |degrees: f64| {
            let (up, right) = degrees.to_radians().sin_cos();
            star.at(
                (200.0 + 50.0 * right) as isize,
                (200.0 - 50.0 * up) as isize,
            )
        };
        let apart = 360.0 / f64::from(count);
        for ray in 0..count {
            let degrees = f64::from(angle) + apart * f64::from(ray);
            assert!(
                at(degrees) >= 3.0 && at(degrees + apart / 2.0) == 0.0,
                "{count}, {degrees}"
            );
        }
    }
}

#[test]
fn a_ray_fades_to_a_sixteenth_over_its_length() {
    let star = lamp(size(400, 200), [196, 96, 8], settings(2, 0.0, 0.4, 6.0));
    assert_near(star.at(220, 100) / star.at(300, 100), 16.0, 1.5);
}

#[test]
fn the_look_is_the_same_at_every_size() {
    let small = |([width, height], scale): ([u16; 2], usize)| {
        let place = [58, 52, 5].map(|it| it * scale);
        let star = lamp(size(width, height), place, StarSettings::default());
        part(&star.reduced(scale), 0, [120, 120])
    };
    let expected = small(SIZES[3]);
    for case in SIZES {
        let star = small(case);
        let decibels = psnr(&star, &expected);
        println!("star's look {case:?}: {decibels:.1} dB");
        assert!(decibels > 42.0, "{decibels} dB at {case:?}");
        assert_near(star.energy() / expected.energy(), 1.0, 0.03);
    }
}

#[test]
fn rays_hold_steady_in_a_slow_pan() {
    for (size, side) in [(size(160, 120), 4), (size(640, 480), 12)] {
        let (left, top) = (
            usize::from(size.width()) / 2,
            usize::from(size.height()) / 2,
        );
        let followed = |by: usize| {
            let star = lamp(size, [left + by, top, side], StarSettings::default());
            part(&star, by, [2 * left - 16, 2 * top])
        };
        let first = followed(0);
        for star in (1..16).map(followed) {
            assert!(psnr(&star, &first) > 48.0, "{}", psnr(&star, &first));
            assert_near(star.energy() / first.energy(), 1.0, 0.02);
        }
    }
}

#[test]
fn bloom_and_rays_add_up() {
    for size in [size(101, 75), size(323, 241)] {
        let (pyramid, tone, simd) = (Pyramid::for_size(size), Tone::default(), Simd::best());
        let (grid, settings) = (
            StarGrid::for_size(size).over(pyramid),
            StarSettings::default(),
        );
        let (mut hdr, mut black) = (lamps(size), vec![0; size.pixels()]);
        let (hdr, black) = (rows(size, 0, &mut hdr), rows(size, 0, &mut black));
        let [alone, both] = [false, true].map(|has_rays| {
            let mut memory = vec![LITTER; pyramid.words() + grid.words()];
            let (for_bloom, for_star) = memory.split_at_mut(pyramid.words());
            let mut bloom =
                Bloom::new(pyramid, BloomSettings::default(), tone, for_bloom, simd).unwrap();
            let mut star = Star::new(grid, settings, tone, for_star, simd).unwrap();
            bloom.extract(&hdr).and(star.extract(&hdr)).unwrap();
            let glow = if has_rays {
                star.streak(Some(bloom)).unwrap()
            } else {
                bloom.blur()
            };
            let mut output = vec![0; size.pixels()];
            glow.resolve(&black, &mut rows::<Xrgb8888>(size, 0, &mut output))
                .unwrap();
            channel(size, &output, 1)
        });
        let rays = channel(size, &rays(size, lamps(size), settings, simd), 1);
        let sum = |x, y| (alone.at(x, y) + rays.at(x, y)).min(255.0);
        assert!(psnr(&both, &Plane::from_fn(both.width, both.height, sum)) > 48.0);
    }
}

#[test]
fn any_settings_and_size_give_the_same_pixels_on_every_instruction_set() {
    let extremes = [Fx::MIN, Fx::DELTA, Fx::ONE, Fx::MAX];
    let sizes = [
        size(1, 1),
        size(37, 9),
        size(3, 500),
        size(Size::MAX_SIDE, 1),
    ];
    for case in (0..4 * 4 * 4 * 4).step_by(3) {
        let pick = |digit: u32| case / 4_usize.pow(digit) % 4;
        let settings = StarSettings {
            threshold: extremes[pick(0)],
            strength: extremes[pick(1)],
            length: extremes[pick(2)],
            rays: [0, 3, 255][case / 3 % 3],
            angle: Angle::from_degrees(case as i32 * 9),
        };
        let size = sizes[pick(3)];
        let hdr = painted(size, |x, y| if (x + y) % 7 < 5 { u32::MAX } else { 0 });
        let [best, scalar] =
            [Simd::best(), Simd::SCALAR].map(|it| rays(size, hdr.clone(), settings, it));
        assert!(best == scalar, "{settings:?}");
    }
    let (grid, tone) = (StarGrid::coarse(sizes[1]), tone(2.0, 1.0, false));
    let mut short = vec![0; grid.words() - 1];
    assert!(
        Star::new(
            grid,
            StarSettings::default(),
            tone,
            &mut short,
            Simd::SCALAR
        )
        .is_err()
    );
}
