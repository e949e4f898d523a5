//! Sky and haze on the caller's colour and depth.

use glam::{DVec2, DVec3};
use halation_core::geometry::{Camera, Projection};
use halation_core::image::{Color, Format, Xrgb8888};
use halation_core::lanes::Simd;
use halation_core::math::{Affine, Direction, Fx, Vec3};
use halation_core::sky::{Atmosphere, Flash};
use halation_tests::accuracy::sky::{Take, WIDE};
use halation_tests::reference::camera::Optics;
use halation_tests::reference::sky as reference;
use proptest::prelude::*;

use super::bare;
use crate::inputs::{frame_size, seeded, wild, word};

fn green(pixel: u32) -> f64 {
    Xrgb8888::to_rgb(pixel)[1].into()
}

#[test]
fn far_things_melt_into_the_sky_and_near_ones_are_untouched() {
    let mut take = Take::new(bare(1.0), 64, 48);
    (take.atmosphere.visibility, take.atmosphere.haze_start) = (Fx::lit("100"), Fx::lit("20"));
    let count = take.size.pixels();
    let wall = |take: &Take, distance: i16| {
        let depth = take.depth_scale().nearness(distance.into()) as u32;
        take.draw(&take.camera(), vec![0x20_4020; count], vec![depth; count])
    };
    for (far, sky) in wall(&take, 100).into_iter().zip(take.open_sky()) {
        let [far, sky] = [far, sky].map(Xrgb8888::to_rgb);
        assert!(
            (0..3).all(|i| far[i].abs_diff(sky[i]) <= 2),
            "{far:?} {sky:?}"
        );
    }
    take.dither = true;
    assert_eq!(wall(&take, 19), vec![0x20_4020; count]);
}

#[test]
fn bands_and_instruction_sets_change_no_pixel() {
    for (hour, clouds, width, height) in [(10.0, 0.0, 77, 50), (-20.0, 0.5, 43, 910)] {
        let mut take = Take::new(Atmosphere::DAY, width, height);
        take.atmosphere.sun.elevation = Fx::from_num(hour);
        (take.atmosphere.clouds, take.dither) = (Fx::from_num(clouds), true);
        take.atmosphere.moon.azimuth = Fx::lit("22");
        let (pixels, depths) = take.clutter();
        let draw = |take: &Take| take.draw(&take.camera(), pixels.clone(), depths.clone());
        let whole = draw(&take);
        for (simd, band_rows) in Simd::available().flat_map(|it| [(it, 1), (it, 7), (it, 16)]) {
            (take.simd, take.band_rows) = (simd, band_rows);
            assert!(draw(&take) == whole, "{simd:?} in bands of {band_rows}");
        }
    }
}

/// What `change` adds to each pixel's green.
fn added(take: &Take, change: impl Fn(&mut Take)) -> Vec<f64> {
    let mut changed = take.clone();
    change(&mut changed);
    let pairs = changed.open_sky().into_iter().zip(take.open_sky());
    pairs
        .map(|(with, without)| green(with) - green(without))
        .collect()
}

#[test]
fn the_sun_is_where_the_camera_puts_it_and_brighter_than_white() {
    let (eye, height) = (Vec3::from_ints(3, -2, 12), Fx::lit("10"));
    for projection in [WIDE, Projection::OffAxis { eye, height }] {
        let mut take = Take::new(bare(15.0), 200, 150);
        take.atmosphere.sun.azimuth = Fx::lit("15");
        (take.viewpoint.projection, take.viewpoint.up) = (projection, DVec3::new(0.5, 1.0, 0.0));
        let disc = added(&take, |it| it.atmosphere.sun.size = Fx::lit("4"));
        let place = |index: usize| DVec2::new((index % 200) as f64, (index / 200) as f64) + 0.5;
        let moment: DVec2 = (0..disc.len()).map(|i| place(i) * disc[i]).sum();
        let sun = reference::toward(&take.atmosphere.sun) * 1e9;
        let wanted = Optics::new(&take.viewpoint, take.size).project(sun);
        let found = moment / disc.iter().sum::<f64>();
        assert!(found.distance(wanted) < 0.25, "{found} for {wanted}");
        assert!(disc.iter().any(|&it| it > 128.0));
    }
}

#[test]
fn stars_moon_and_clouds_keep_their_light_in_a_slow_pan() {
    let changes: [fn(&mut Take); 3] = [
        |it| it.atmosphere.stars = Fx::ONE,
        |it| it.atmosphere.moon.size = Fx::ONE,
        |it| it.atmosphere.clouds = Fx::lit("0.6"),
    ];
    for change in changes {
        let light = |step: i32| {
            let mut take = Take::new(bare(-18.0), 120, 120);
            take.viewpoint.target = DVec3::new(f64::from(step) / 100.0 - 4.0, 6.0, -10.0);
            // Whatever crosses the frame's edge counts for nothing there.
            let inward = |at: usize| at.min(119 - at).min(20) as f64 / 20.0;
            let pixels = added(&take, change).into_iter().enumerate();
            pixels
                .map(|(i, it)| it.abs() * inward(i % 120) * inward(i / 120))
                .sum()
        };
        let totals: Vec<f64> = (0..30).map(light).collect();
        assert!(totals[0] > 100.0);
        let is_steady = |pair: &[f64]| (pair[1] / pair[0] - 1.0).abs() < 0.05;
        assert!(totals.windows(2).all(is_steady), "{totals:?}");
    }
}

#[test]
fn a_flash_lights_the_clouds_on_its_side() {
    let mut take = Take::new(bare(-18.0), 160, 90);
    take.atmosphere.clouds = Fx::ONE;
    take.viewpoint.target = DVec3::new(0.0, 5.0, -10.0);
    let flash = Flash {
        toward: Direction::from_ints(-6, 5, -10),
        color: Color::WHITE,
    };
    let light = added(&take, |it| it.flash = Some(flash));
    let side = |from: usize| {
        light
            .chunks(80)
            .skip(from)
            .step_by(2)
            .flatten()
            .sum::<f64>()
    };
    assert!(side(0) > 1.5 * side(1) && side(0) > 20.0 * 80.0 * 90.0);
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn no_input_panics(
        atmosphere in wild::<Atmosphere>(),
        (view, is_upright) in (wild::<Affine>(), any::<bool>()),
        (kind, eye, [height, near, far]) in (0..3, wild::<Vec3>(), wild::<[Fx; 3]>()),
        (toward, color) in (wild::<Direction>(), wild::<Color>()),
        (size, depth) in (frame_size(40, 24), word()),
    ) {
        let mut take = Take::new(atmosphere, size.width(), size.height());
        take.flash = Some(Flash { toward, color });
        let projection = match kind {
            0 => Projection::Perspective { fov: bytemuck::cast(height) },
            1 => Projection::Orthographic { height },
            _ => Projection::OffAxis { eye, height },
        };
        let view = if is_upright { Affine::IDENTITY } else { view };
        let depths = (0..size.pixels() as u32).map(|it| (depth as u32).wrapping_mul(it % 3));
        let camera = Camera { view, projection, near, far };
        let pixels = take.draw(&camera, vec![0; size.pixels()], depths.collect());
        prop_assert!(pixels.iter().all(|it| it >> 24 == 0));
    }
}
