//! The picture of a field, with a mesh and without.

use glam::DVec3;
use halation_core::geometry::{Camera, Precision, Projection, Scratch, View};
use halation_core::image::{Color, Ratio, Rows, Size};
use halation_core::lanes::Simd;
use halation_core::light::{Light, Lights};
use halation_core::math::{Affine, Angle, Direction, Fx, Vec3};
use halation_core::raster::{Canvas, Depth};
use halation_core::sand::draw::{Eye, Land, Look, Picture, Ripples, Room};
use halation_core::sand::{Field, Region};
use halation_packer::bake;
use halation_tests::reference::numbers::Real;
use halation_tests::reference::sand::Heights;

use super::{assert_close, at};

const SIDE: usize = 150;
const SIZE: Size = Size::new(SIDE as u16, SIDE as u16).unwrap();
const MESH: u16 = 12_000;
const COLUMNS: u16 = 0;

fn wave(place: i32, count: f64) -> f64 {
    (f64::from(place) / 64.0 * count * std::f64::consts::TAU).sin()
}

fn hills() -> Vec<i16> {
    (0..64 * 64)
        .map(|it| (800.0 + 768.0 * wave(it % 64, 3.0) * wave(it / 64, 2.0)) as i16)
        .collect()
}

fn land(heights: &[i16]) -> Land<'_> {
    Land::new(Field::new(heights).unwrap(), Vec3::ZERO, Fx::ONE)
}

/// The sun is red, and the sky blue.
fn look(sun: DVec3) -> Look<'static> {
    let (red, blue) = (Color::lit("1", "0", "0"), Color::lit("0", "0", "0.5"));
    Look {
        color: Color::WHITE,
        grain: Fx::ZERO,
        tolerance: Fx::ONE / 2,
        ..Look::new(bake::direction(sun.normalize()), red, blue)
    }
}

fn perspective(degrees: i32) -> Projection {
    let fov = Angle::from_degrees(degrees);
    Projection::Perspective { fov }
}

fn camera(from: Vec3, projection: Projection) -> Camera {
    Camera {
        view: Affine::look_at(from, at(32.0, 3.0, 32.0), Direction::Y),
        projection,
        near: Fx::ONE,
        far: Fx::ONE * 200,
    }
}

struct Shot {
    view: View,
    pixels: Vec<u32>,
    depth: Vec<u32>,
    triangles: u32,
}

impl Shot {
    fn new(land: &Land<'_>, look: &Look<'_>, camera: &Camera, triangles: u16) -> Self {
        let room = Room {
            triangles,
            ..Room::ground(64)
        };
        Self::in_bands(land, look, camera, &room, SIDE)
    }

    fn in_bands(
        land: &Land<'_>,
        look: &Look<'_>,
        camera: &Camera,
        room: &Room,
        rows: usize,
    ) -> Self {
        let view = &View::new(
            camera,
            &Lights::default(),
            SIZE,
            Ratio::ONE,
            Precision::Fine,
        );
        let (mut cache, mut frame) = (vec![0; room.cache_words()], vec![!0; room.frame_words()]);
        let eye = Eye { camera, view };
        let picture =
            Picture::new(land, look, &eye, Region::ALL, room, &mut cache, &mut frame).unwrap();
        let (mut pixels, mut depth, mut triangles) =
            (vec![0; SIDE * SIDE], vec![0; SIDE * SIDE], 0);
        let bands = pixels
            .chunks_mut(rows * SIDE)
            .zip(depth.chunks_mut(rows * SIDE));
        for ((pixels, depth), top) in bands.zip((0..).step_by(rows)) {
            let rows = Rows::new(SIZE, top, pixels).unwrap();
            let mut canvas = Canvas::new(rows, depth, Ratio::ONE, Simd::best()).unwrap();
            triangles += picture
                .draw(view, &mut canvas, &mut Scratch::new())
                .triangles;
        }
        Self {
            view: view.clone(),
            pixels,
            depth,
            triangles,
        }
    }

    /// The red, green and blue where a point shows.
    fn color(&self, point: Vec3) -> [u8; 3] {
        let [x, y] = self
            .view
            .project(point)
            .unwrap()
            .map(|it| it.real() as usize);
        let [_, color @ ..] = self.pixels[y * SIDE + x].to_be_bytes();
        color
    }
}

#[test]
fn shadows_fall_where_rays_to_the_sun_are_blocked() {
    let (heights, height) = (hills(), Fx::ONE * 60);
    let real = Heights::new(&heights, 256.0);
    for (lens, triangles) in [
        (perspective(40), MESH),
        (perspective(40), COLUMNS),
        (Projection::Orthographic { height }, MESH),
    ] {
        for degrees in [10.0, 65.0, 200.0, 290.0_f64] {
            let (sin, cos) = degrees.to_radians().sin_cos();
            let (sun, camera) = (
                DVec3::new(cos, 0.3, sin),
                camera(at(45.0, 70.0, 60.0), lens),
            );
            let (shot, mut counts) = (
                Shot::new(&land(&heights), &look(sun), &camera, triangles),
                [0; 2],
            );
            // Without a mesh, a shadow's edge is as soft as a cell is wide.
            let (reach, least) = if triangles == MESH { (0, 40) } else { (1, 10) };
            let under = |x: i32, z: i32| {
                real.shadow_depth([x.into(), z.into()], sun.normalize().to_array())
            };
            for [x, z] in (0..24 * 24).map(|it| [20 + it % 24, 20 + it / 24]) {
                let [red, ..] = shot.color(at(x.into(), real.at(x, z), z.into()));
                let depth = under(x, z);
                let mut around = [[reach, 0], [-reach, 0], [0, reach], [0, -reach]].into_iter();
                let is_alike = |other: f64| !(-0.25..0.5).contains(&other) && other * depth > 0.0;
                if is_alike(depth) && around.all(|[i, j]| is_alike(under(x + i, z + j))) {
                    assert_eq!(
                        red < 8,
                        depth > 0.0,
                        "{x}, {z} is {depth} under a sun at {degrees}, and shows {red} ({triangles})"
                    );
                    counts[usize::from(depth > 0.0)] += 1;
                }
            }
            assert!(counts.iter().all(|&it| it > least), "{counts:?}");
        }
    }
}

#[test]
fn a_coarser_mesh_has_no_cracks() {
    let (heights, camera) = (hills(), camera(at(45.0, 70.0, 60.0), perspective(20)));
    let counts = [0.1, 1.0, 3.0, 9.0].map(|tolerance| {
        let look = Look {
            tolerance: Fx::from_num(tolerance),
            ..look(DVec3::Y)
        };
        let shot = Shot::new(&land(&heights), &look, &camera, MESH);
        assert!(shot.pixels.iter().all(|it| it & 0xff > 60));
        shot.triangles
    });
    assert!(
        counts.is_sorted_by(|finer, coarser| finer > coarser) && counts[0] > 5 * counts[3],
        "{counts:?}"
    );
}

/// How far along a ray the ground is, by small steps in floats.
fn cast(real: &Heights, from: DVec3, toward: DVec3) -> Option<f64> {
    (0..8000).map(|it| f64::from(it) / 50.0).find(|&it| {
        let point = from + toward * it;
        let ([x, z], part) = (
            [point.x, point.z].map(|it| it.floor() as i32),
            point - point.floor(),
        );
        let row = |z| real.at(x, z) * (1.0 - part.x) + real.at(x + 1, z) * part.x;
        (x | z) >> 6 == 0
            && point.y < 7.0
            && point.y < row(z) * (1.0 - part.z) + row(z + 1) * part.z
    })
}

#[test]
fn columns_meet_the_ground_where_rays_do_from_any_side_and_in_any_bands() {
    let (heights, room) = (hills(), Room::ground(64));
    let (real, land) = (Heights::new(&heights, 256.0), land(&heights));
    for (from, tolerance) in [
        (at(32.0, 40.0, 80.0), 1),
        (at(4.0, 16.0, 6.0), 1),
        (at(62.0, 12.0, 30.0), 4),
        (at(2.0, 30.0, 60.0), 4),
        (at(33.0, 60.0, 31.0), 2),
    ] {
        let look = Look {
            tolerance: Fx::ONE * tolerance,
            ..look(DVec3::ONE)
        };
        let camera = camera(from, perspective(50));
        let [whole, banded] = [SIDE, 7].map(|it| Shot::in_bands(&land, &look, &camera, &room, it));
        assert!(whole.pixels == banded.pixels && whole.depth == banded.depth);
        let (forward, mut errors) = (-camera.view.rows[2].real(), Vec::new());
        for index in (0..SIDE * SIDE).step_by(37) {
            let [x, y] =
                [index % SIDE, index / SIDE].map(|it| (2 * it + 1) as f64 / SIDE as f64 - 1.0);
            let toward = camera.ray([x, -y].map(Fx::from_num)).direction.real();
            if let Some(exact) = cast(&real, from.real(), toward) {
                let found = whole
                    .view
                    .depth_scale()
                    .distance(whole.depth[index].nearness());
                errors.push((found.real() / toward.dot(forward) - exact).abs());
            }
        }
        errors.sort_by(f64::total_cmp);
        assert!(errors.len() > 200);
        // The rest are on outlines, where a ray hits or misses by a hair.
        assert_close("median cells", errors[errors.len() / 2], 0.0, 0.15);
        assert_close("nine in ten", errors[errors.len() * 9 / 10], 0.0, 0.6);
    }
}

#[test]
fn columns_follow_dunes_to_the_horizon_as_a_mesh_does_on_any_threads() {
    let heights = hills();
    let land = Land::dunes(
        Field::new(&heights).unwrap(),
        Vec3::ZERO,
        Fx::ONE,
        512,
        Fx::ONE * 4,
    );
    let camera = Camera {
        far: Fx::ONE * 1000,
        ..camera(at(40.0, 14.0, 90.0), perspective(40))
    };
    let [columns, mesh, shared] =
        [(COLUMNS, false), (60_000, false), (60_000, true)].map(|(triangles, threads)| {
            Shot::new(
                &land,
                &Look {
                    threads,
                    ..look(DVec3::ONE)
                },
                &camera,
                triangles,
            )
        });
    assert!(mesh.pixels == shared.pixels && mesh.depth == shared.depth);
    let distance = |depth: u32| mesh.view.depth_scale().distance(depth.nearness()).real();
    let pairs = mesh.depth.iter().zip(&columns.depth);
    // More samples lead there than are kept at a time.
    let far = pairs.filter(|&(&it, _)| it != 0 && distance(it) > 250.0);
    let ratios: Vec<_> = far.map(|(&a, &b)| distance(b) / distance(a)).collect();
    let alike = ratios.iter().filter(|it| (0.9..1.1).contains(*it)).count();
    assert!(
        alike > 300 && alike > ratios.len() * 3 / 4,
        "{alike} of {}",
        ratios.len()
    );
}

#[test]
fn ripples_bend_the_light_cast_shadows_and_fade_with_distance() {
    let (level, waves) = (
        [768; 64 * 64],
        (0..64 * 64).map(|it| 900.0 * wave(it % 64, 6.0)),
    );
    let waves: Vec<_> = waves.map(|it| it as i16).collect();
    let land = land(&level).rippled(Ripples {
        field: Field::new(&waves).unwrap(),
        bits: 3,
        depth: Fx::ONE,
        toward: Angle::ZERO,
    });
    for triangles in [MESH, COLUMNS] {
        let room = Room {
            ripple_side: 64,
            triangles,
            ..Room::ground(64)
        };
        // The spread of the sun's light, and the share in shade, across the middle of the picture.
        let measure = |height: f64, shadows: bool| {
            let look = Look {
                shadows,
                ..look(DVec3::new(1.0, 0.2, 0.0))
            };
            let camera = camera(at(32.0, 3.0 + height, 32.0 + height), perspective(60));
            let shot = Shot::in_bands(&land, &look, &camera, &room, SIDE);
            let reds = shot.pixels[SIDE * SIDE / 2 + 50..][..50]
                .iter()
                .map(|it| it >> 16);
            let spread = reds.clone().max().unwrap() - reds.clone().min().unwrap();
            (spread, reds.filter(|&it| it < 8).count())
        };
        let [near, unshaded, far] = [
            measure(8.0, true),
            measure(8.0, false),
            measure(100.0, true),
        ];
        assert!(
            unshaded.0 > 80 && near.1 > unshaded.1 && far == (0, 0),
            "{near:?}, {unshaded:?}, {far:?}"
        );
    }
}

#[test]
fn lamps_light_the_ground_in_their_own_colours() {
    let lamp = |x: f64, color| Light::Point {
        position: at(x, 9.0, 32.0),
        color,
        range: Fx::ONE * 15,
    };
    let lamps = [
        lamp(16.0, Color::lit("0", "1", "0")),
        lamp(48.0, Color::lit("0.8", "0", "0")),
    ];
    let look = Look {
        lamps: &lamps,
        sunlight: Color::BLACK,
        ..look(DVec3::Y)
    };
    for triangles in [MESH, COLUMNS] {
        let camera = camera(at(32.0, 70.0, 60.0), perspective(50));
        let shot = Shot::new(&land(&[768; 64 * 64]), &look, &camera, triangles);
        for aside in [0.0, 4.0, 8.0, 15.0_f64] {
            let distance = aside.hypot(6.0);
            let exact = 255.0 * (1.0 - (distance / 15.0).powi(2)).max(0.0).powi(2) * 6.0 / distance;
            let [left, right] = [16.0, 48.0].map(|x| shot.color(at(x, 3.0, 32.0 + aside)));
            assert_close("green", left[1].into(), exact, 20.0);
            assert_close("red", right[0].into(), 0.8 * exact, 20.0);
            assert_eq!([left[0], right[1]], [0, 0]);
        }
    }
}
