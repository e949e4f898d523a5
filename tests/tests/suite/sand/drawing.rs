//! The picture of a field.

use glam::DVec3;
use halation_core::geometry::{Camera, Precision, Projection, Scratch, View};
use halation_core::image::{Color, Ratio, Rows, Size};
use halation_core::lanes::Simd;
use halation_core::light::Lights;
use halation_core::math::{Affine, Angle, Direction, Fx, Vec3};
use halation_core::raster::Canvas;
use halation_core::sand::draw::{Eye, Land, Look, Picture, Room};
use halation_core::sand::{Field, Region};
use halation_packer::bake;
use halation_tests::reference::numbers::Real;
use halation_tests::reference::sand::Heights;

use super::at;

const SIDE: u16 = 150;
const ROOM: Room = Room {
    side: 64,
    ripple_side: 0,
    triangles: 12_000,
    load_triangles: 0,
    specks: 0,
};

fn hills() -> Vec<i16> {
    let wave = |it: i32, count: f64| (f64::from(it) / 64.0 * count * std::f64::consts::TAU).sin();
    (0..64 * 64)
        .map(|it| (800.0 + 768.0 * wave(it % 64, 3.0) * wave(it / 64, 2.0)) as i16)
        .collect()
}

/// The pixels, and how many triangles were drawn.
fn draw(camera: &Camera, sun: DVec3, tolerance: f64, precision: Precision) -> (Vec<u32>, u32) {
    let (size, ratio, heights) = (Size::new(SIDE, SIDE).unwrap(), Ratio::ONE, hills());
    let view = View::new(camera, &Lights::default(), size, ratio, Precision::Fine);
    let land = Land::new(Field::new(&heights).unwrap(), Vec3::ZERO, Fx::ONE);
    let look = Look {
        grain: Fx::ZERO,
        precision,
        tolerance: Fx::from_num(tolerance),
        ..Look::new(
            bake::direction(sun),
            Color::lit("1", "0", "0"),
            Color::lit("0", "0", "0.5"),
        )
    };
    let (mut cache, mut frame) = (vec![0; ROOM.cache_words()], vec![!0; ROOM.frame_words()]);
    let eye = Eye {
        camera,
        view: &view,
        size,
        ratio,
    };
    let picture = Picture::new(
        &land,
        &look,
        &eye,
        Region::ALL,
        &ROOM,
        &mut cache,
        &mut frame,
    )
    .unwrap();
    let (mut pixels, mut depth) = (vec![0; size.pixels()], vec![0_u32; size.pixels()]);
    let mut canvas = Canvas::new(
        Rows::new(size, 0, &mut pixels).unwrap(),
        &mut depth,
        ratio,
        Simd::best(),
    )
    .unwrap();
    let triangles = picture
        .draw(&view, &mut canvas, &mut Scratch::new())
        .triangles;
    (pixels, triangles)
}

fn camera(projection: Projection) -> Camera {
    Camera {
        view: Affine::look_at(at(45.0, 70.0, 60.0), at(32.0, 3.0, 32.0), Direction::Y),
        projection,
        near: Fx::ONE * 10,
        far: Fx::ONE * 200,
    }
}

#[test]
fn shadows_fall_where_rays_to_the_sun_are_blocked() {
    let real = Heights::new(&hills(), 256.0);
    let lenses = [
        Projection::Perspective {
            fov: Angle::from_degrees(40),
        },
        Projection::Orthographic {
            height: Fx::ONE * 60,
        },
    ];
    for (camera, degrees) in lenses
        .map(camera)
        .iter()
        .flat_map(|it| [10.0, 65.0, 200.0, 290.0_f64].map(|degrees| (it, degrees)))
    {
        let sun =
            DVec3::new(degrees.to_radians().cos(), 0.3, degrees.to_radians().sin()).normalize();
        let view = View::new(
            camera,
            &Lights::default(),
            Size::new(SIDE, SIDE).unwrap(),
            Ratio::ONE,
            Precision::Fine,
        );
        let (pixels, mut counts) = (
            draw(
                camera,
                sun,
                0.5,
                if degrees < 100.0 {
                    Precision::Fine
                } else {
                    Precision::Fast
                },
            )
            .0,
            [0; 2],
        );
        for [x, z] in (0..24 * 24).map(|it| [20 + it % 24, 20 + it / 24]) {
            let place = view
                .project(at(x.into(), real.at(x, z), z.into()))
                .unwrap()
                .map(|it| it.real() as usize);
            let red = pixels[place[1] * usize::from(SIDE) + place[0]] >> 16;
            let depth = real.shadow_depth([x.into(), z.into()], sun.to_array());
            if !(-0.25..0.5).contains(&depth) {
                assert_eq!(
                    red < 8,
                    depth > 0.0,
                    "{x}, {z} is {depth} under a sun at {degrees}, and shows {red}"
                );
                counts[usize::from(depth > 0.0)] += 1;
            }
        }
        assert!(counts.iter().all(|&it| it > 40), "{counts:?}");
    }
}

#[test]
fn a_coarser_mesh_has_no_cracks() {
    let camera = camera(Projection::Perspective {
        fov: Angle::from_degrees(20),
    });
    let counts = [0.1, 1.0, 3.0, 9.0].map(|tolerance| {
        let (pixels, triangles) = draw(&camera, DVec3::Y, tolerance, Precision::Fine);
        assert!(pixels.iter().all(|it| it & 0xff > 60));
        triangles
    });
    assert!(
        counts.is_sorted_by(|finer, coarser| finer > coarser) && counts[0] > 5 * counts[3],
        "{counts:?}"
    );
}
