//! The picture of dunes, with a mesh and by columns.

use glam::{DVec2, DVec3};
use halation_core::geometry::{Camera, Precision, Projection, Scratch, View};
use halation_core::image::{Color, Ratio, Rows, Size, Xrgb8888};
use halation_core::lanes::Simd;
use halation_core::light::Lights;
use halation_core::math::{Affine, Angle, Direction, Fx, Vec3};
use halation_core::raster::Canvas;
use halation_core::sand::draw::{Eye, Land, Look, Picture, Room};
use halation_core::sand::{Bedform, Field, Region, Wind};
use halation_packer::bake;

use super::at;
use crate::accuracy::{Bound, Check, Image};
use crate::reference::sand::{Dunes, Heights};

const SIZE: Size = Size::new(160, 120).unwrap();
const EYE: DVec3 = DVec3::new(20.0, 26.0, 50.0);
const TARGET: DVec3 = DVec3::new(30.0, 2.0, 20.0);
const FOV_DEGREES: i32 = 40;
const SUNLIGHT: DVec3 = DVec3::new(0.9, 0.7, 0.4);
const SKYLIGHT: DVec3 = DVec3::new(0.25, 0.2, 0.3);

/// Mounds that the wind has given crests and slip faces.
fn heights() -> Vec<i16> {
    let wave = |it: i32| (f64::from(it) * std::f64::consts::TAU / 64.0).sin();
    let mound = |x: i32, z: i32| 1.5 + wave(3 * x + z) + wave(x - 2 * z) / 2.0;
    let mut heights: Vec<_> = (0..64 * 64)
        .map(|it| (1024.0 * mound(it % 64, it / 64)) as i16)
        .collect();
    let (wind, mut scratch) = (Wind::new(Bedform::DUNES, Angle::ZERO), heights.clone());
    for _ in 0..60 {
        wind.blow(&mut heights, 0..64, &mut scratch);
    }
    heights
}

fn ours(heights: &[i16], sun: DVec3, triangles: u16) -> Image {
    let [from, to] = [EYE, TARGET].map(|it| at(it.x, it.y, it.z));
    let camera = &Camera {
        view: Affine::look_at(from, to, Direction::Y),
        projection: Projection::Perspective {
            fov: Angle::from_degrees(FOV_DEGREES),
        },
        near: Fx::ONE,
        far: Fx::ONE * 200,
    };
    let view = &View::new(
        camera,
        &Lights::default(),
        SIZE,
        Ratio::ONE,
        Precision::Fine,
    );
    let land = Land::dunes(
        Field::new(heights).unwrap(),
        Vec3::ZERO,
        Fx::ONE,
        256,
        Fx::ZERO,
    );
    let [sunlight, skylight] = [SUNLIGHT, SKYLIGHT].map(|it| bake::color(it.as_vec3()));
    let look = Look {
        color: Color::WHITE,
        grain: Fx::ZERO,
        tolerance: Fx::ONE / 2,
        ..Look::new(bake::direction(sun), sunlight, skylight)
    };
    let (room, eye) = (
        Room {
            triangles,
            ..Room::ground(64)
        },
        Eye { camera, view },
    );
    let (mut cache, mut frame) = (vec![0; room.cache_words()], vec![0; room.frame_words()]);
    let picture = Picture::new(
        &land,
        &look,
        &eye,
        Region::ALL,
        &room,
        &mut cache,
        &mut frame,
    );
    let (mut pixels, mut depth) = (vec![0; SIZE.pixels()], vec![0_u32; SIZE.pixels()]);
    let rows = Rows::new(SIZE, 0, &mut pixels).unwrap();
    let mut canvas = Canvas::new(rows, &mut depth, Ratio::ONE, Simd::best()).unwrap();
    picture
        .unwrap()
        .draw(view, &mut canvas, &mut Scratch::new());
    Image::of_words::<Xrgb8888>(SIZE, &pixels)
}

fn reference(heights: &[i16], sun: DVec3) -> Image {
    let dunes = Dunes::new(Heights::new(heights, 1024.0), sun);
    let forward = (TARGET - EYE).normalize();
    let right = forward.cross(DVec3::Y).normalize();
    let size = DVec2::new(SIZE.width().into(), SIZE.height().into());
    let pixel = 2.0 * (f64::from(FOV_DEGREES) / 2.0).to_radians().tan() / size.y;
    let color = |index: usize| {
        let place = DVec2::new(index as f64 % size.x, (index as f64 / size.x).floor());
        let offset = (place + 0.5 - size / 2.0) * pixel;
        let toward = forward + right * offset.x + forward.cross(right) * offset.y;
        let color = dunes.color(dunes.hit(EYE, toward.normalize()), SUNLIGHT, SKYLIGHT);
        255.0 * color.min(DVec3::ONE)
    };
    Image {
        size: SIZE,
        colors: (0..SIZE.pixels()).map(color).collect(),
    }
}

pub(super) fn measure() -> [Check; 2] {
    let heights = heights();
    let cases = [(8.0, 160.0), (15.0, 235.0), (50.0, 20.0_f64)].map(|(elevation, azimuth)| {
        let ((up, level), (sin, cos)) = (
            f64::to_radians(elevation).sin_cos(),
            azimuth.to_radians().sin_cos(),
        );
        let sun = DVec3::new(level * cos, up, level * sin);
        (
            format!("a sun {elevation}° high"),
            sun,
            reference(&heights, sun),
        )
    });
    [
        ("the dunes' light, on a mesh", 40_000, 35.0),
        ("the dunes' light, by columns", 0, 30.0),
    ]
    .map(|(name, triangles, least)| {
        let checks = cases.iter().map(|(case, sun, exact)| {
            Check::pictures(
                case,
                Bound::Psnr(least),
                ours(&heights, *sun, triangles),
                exact.clone(),
            )
        });
        Check::worst_of(name, checks)
    })
}
