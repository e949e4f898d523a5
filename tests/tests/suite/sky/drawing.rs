//! Sky and haze on the caller's colour and depth.

use glam::{DQuat, DVec2, DVec3};
use halation_core::geometry::{Camera, Projection};
use halation_core::image::{Color, Format, Ratio, Rows, Size, Xrgb8888};
use halation_core::lanes::Simd;
use halation_core::math::{Affine, Angle, Direction, Fx, Random, Vec3};
use halation_core::raster::{Canvas, Depth, DepthScale};
use halation_core::sky::{Atmosphere, Flash, Shot, Sky};
use halation_packer::bake;
use halation_tests::picture::Picture;
use halation_tests::reference::camera::Optics;
use halation_tests::reference::sky as reference;
use halation_tests::scene::Viewpoint;
use proptest::prelude::*;

use super::{bare, dome};
use crate::inputs::{frame_size, seeded, wild, word};

const NEAR: f64 = 0.5;
const FAR: f64 = 1500.0;
const WIDE: Projection = Projection::Perspective {
    fov: Angle::from_degrees(50),
};

/// A frame, and how it is drawn.
#[derive(Clone)]
struct Take {
    atmosphere: Atmosphere,
    viewpoint: Viewpoint,
    size: Size,
    dither: bool,
    flash: Option<Flash>,
    band_rows: u16,
    simd: Simd,
}

impl Take {
    fn new(atmosphere: Atmosphere, width: u16, height: u16) -> Self {
        Self {
            atmosphere,
            viewpoint: Viewpoint {
                projection: WIDE,
                near: NEAR,
                far: FAR,
                ..Viewpoint::new(DVec3::ZERO, DVec3::new(4.0, 2.0, -10.0))
            },
            size: Size::new(width, height).unwrap(),
            dither: false,
            flash: None,
            band_rows: height,
            simd: Simd::best(),
        }
    }

    fn camera(&self) -> Camera {
        let it = &self.viewpoint;
        let [position, target] = [it.position, it.target].map(|it| bake::point(it).unwrap());
        Camera {
            view: Affine::look_at(position, target, bake::direction(it.up)),
            projection: it.projection,
            near: Fx::from_num(it.near),
            far: Fx::from_num(it.far),
        }
    }

    fn depth_scale(&self) -> DepthScale {
        DepthScale {
            near: Fx::from_num(NEAR),
            far: Fx::from_num(FAR),
            is_perspective: !matches!(self.viewpoint.projection, Projection::Orthographic { .. }),
        }
    }

    fn draw<D: Depth>(
        &self,
        camera: &Camera,
        mut pixels: Vec<u32>,
        mut depths: Vec<D>,
    ) -> Vec<u32> {
        let (size, ratio) = (self.size, Ratio::default());
        let shot = Shot {
            camera,
            size,
            ratio,
            dither: self.dither,
            drift: Fx::MAX,
            flash: self.flash,
        };
        let (mut dome, mut memory) = (dome(&self.atmosphere), vec![!0; Sky::words(size)]);
        let sky = Sky::new(&mut dome, &shot, &mut memory).unwrap();
        let band = usize::from(self.band_rows) * usize::from(size.width());
        let bands = pixels.chunks_mut(band).zip(depths.chunks_mut(band));
        for (index, (pixels, depths)) in (0..).zip(bands) {
            let rows = Rows::new(size, index * self.band_rows, pixels).unwrap();
            let mut canvas = Canvas::new(rows, depths, ratio, self.simd).unwrap();
            let mut spare = vec![!0; Sky::band_words(size)];
            sky.draw(&mut canvas, &mut spare).unwrap();
        }
        pixels
    }

    fn open_sky(&self) -> Vec<u32> {
        let count = self.size.pixels();
        self.draw(&self.camera(), vec![!0; count], vec![0_u16; count])
    }

    /// Random colours at distances from near to far, in patches with gaps between them.
    fn clutter(&self) -> (Vec<u32>, Vec<u32>) {
        let pixel = |index: u32| {
            let hash = Random::hash(index / 5);
            let distance = NEAR * (FAR / NEAR).powf(f64::from(hash % 1000) / 1000.0);
            let nearness = self.depth_scale().nearness(Fx::from_num(distance)) as u32;
            let is_gap = Random::hash(index / 21).is_multiple_of(3);
            (Random::hash(!index) >> 8, if is_gap { 0 } else { nearness })
        };
        (0..self.size.pixels() as u32).map(pixel).unzip()
    }

    fn psnr<D: Depth>(&self, pixels: Vec<u32>, depths: Vec<D>) -> f64 {
        let (mut viewpoint, scale) = (self.viewpoint, self.depth_scale());
        if !scale.is_perspective {
            let fov = Angle::from_degrees(40);
            viewpoint.projection = Projection::Perspective { fov };
        }
        let (optics, width) = (Optics::new(&viewpoint, self.size), self.size.width());
        let wanted = (0..)
            .zip(&pixels)
            .zip(&depths)
            .map(|((index, &own), depth)| {
                let at = [index % u32::from(width), index / u32::from(width)].map(f64::from);
                let ray = optics.ray(DVec2::from(at) + 0.5).direction.normalize();
                let sky = reference::color(&self.atmosphere, ray) * 127.5;
                let above =
                    (f64::from(depth.nearness()) - 2_f64.powi(21)) / (63.0 * 2_f64.powi(25));
                let shows = match (depth.nearness(), scale.is_perspective) {
                    (0, _) => DVec3::ZERO,
                    (_, true) => reference::shows(&self.atmosphere, NEAR / above),
                    (_, false) => reference::shows(&self.atmosphere, FAR - (FAR - NEAR) * above),
                };
                let own = DVec3::from(Xrgb8888::to_rgb(own).map(f64::from));
                (sky + (own - sky) * shows)
                    .round()
                    .to_array()
                    .map(|it| it as u8)
            });
        let picture = |colors| Picture {
            size: self.size,
            colors,
            covered: Vec::new(),
        };
        let wanted = picture(wanted.collect());
        let found = self.draw(&self.camera(), pixels, depths);
        picture(found.into_iter().map(Xrgb8888::to_rgb).collect()).psnr(&wanted)
    }
}

fn narrow(depths: &[u32]) -> Vec<u16> {
    depths.iter().map(|it| (it >> 15) as u16).collect()
}

fn green(pixel: u32) -> f64 {
    Xrgb8888::to_rgb(pixel)[1].into()
}

#[test]
fn every_hour_and_camera_matches_the_reference() {
    let height = Fx::lit("10");
    let eye = Vec3::from_ints(3, -2, 12);
    let lenses = [
        WIDE,
        Projection::Orthographic { height },
        Projection::OffAxis { eye, height },
    ];
    // The visibility, where the haze starts, the dust, and the camera's roll in degrees.
    let weathers = [
        [1000.0, 0.0, 1.0, 0.0],
        [40.0, 15.0, 0.0, 30.0],
        [300.0, 20.0, 3.0, 90.0],
    ];
    let mut worst = f64::MAX;
    for (index, (hour, _)) in reference::HOURS.into_iter().enumerate() {
        for (lens, projection) in lenses.into_iter().enumerate() {
            let [visibility, haze_start, dust, roll] = weathers[(index + lens) % 3];
            for (width, height) in [(120, 120), (333, 400)] {
                let mut take = Take::new(bare(hour), width, height);
                let air = &mut take.atmosphere;
                [air.visibility, air.haze_start, air.dust] =
                    [visibility, haze_start, dust].map(Fx::from_num);
                take.viewpoint.projection = projection;
                take.viewpoint.up = DQuat::from_rotation_z(f64::to_radians(roll)) * DVec3::Y;
                let (pixels, depths) = take.clutter();
                let psnr = match height {
                    120 => take.psnr(pixels, narrow(&depths)),
                    _ => take.psnr(pixels, depths),
                };
                assert!(psnr >= 45.0, "{psnr} dB: {hour}, {projection:?}, {height}");
                worst = worst.min(psnr);
            }
        }
    }
    println!("the worst is {worst:.1} dB");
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
