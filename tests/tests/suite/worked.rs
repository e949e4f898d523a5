//! Examples worked out on paper: Hirano's transforms, the hemisphere light and HDR bytes.

use glam::{DAffine3, DVec3, dvec2};
use halation_core::geometry::{Camera, Precision, Projection, View};
use halation_core::image::{Color, Ratio};
use halation_core::light::{Lights, Material, Shading};
use halation_core::math::{Affine, Angle, Direction, Fx, Vec3};
use halation_packer::shapes;
use halation_tests::engine::{BakedScene, Buffers, Method};
use halation_tests::reference::caster::cast;
use halation_tests::reference::numbers::Real;
use halation_tests::scene::{Item, Scene, Viewpoint, size};

const QUARTER: Angle = Angle::from_degrees(90);

#[test]
fn the_rightmost_matrix_acts_first() {
    let matrix = Affine::translation(Vec3::from_ints(3, 1, 2))
        * Affine::scale(Direction::from_ints(2, 1, 3))
        * Affine::rotation_x(QUARTER);
    assert_eq!(matrix * Vec3::from_ints(1, 2, 3), Vec3::from_ints(5, -2, 8));
}

#[test]
fn rotations_are_right_handed_and_columns_are_the_images_of_the_axes() {
    let [x, y, z] = [Direction::X, Direction::Y, Direction::Z];
    assert_eq!(Affine::rotation_x(QUARTER).columns(), [x, z, -y]);
    assert_eq!(Affine::rotation_y(QUARTER).columns(), [-z, y, x]);
    assert_eq!(Affine::rotation_z(QUARTER).columns(), [y, -x, z]);
}

#[test]
fn a_rotation_about_a_point_leaves_that_point() {
    let pivot = Vec3::from_ints(4, 5, 6);
    let matrix = Affine::rotation_z(QUARTER).about(pivot);
    assert_eq!(matrix * pivot, pivot);
    assert_eq!(matrix * (pivot + Vec3::X), pivot + Vec3::Y);
}

/// Hirano's z points away from the eye, and ours toward it, so its signs are the other way round.
#[test]
fn the_off_axis_projection_gives_hiranos_values() {
    let on_window = |eye, point| {
        let camera = Camera {
            view: Affine::IDENTITY,
            projection: Projection::OffAxis {
                eye,
                height: Fx::lit("20"),
            },
            near: Fx::ONE,
            far: Fx::lit("100"),
        };
        let view = View::new(
            &camera,
            &Lights::default(),
            size(320, 200),
            Ratio::ONE,
            Precision::Fine,
        );
        let [x, y] = view.project(point).unwrap().map(Real::real);
        dvec2(x - 160.0, 100.0 - y) / 10.0
    };
    let eye = Vec3::from_ints(1, 2, 10);
    assert_eq!(on_window(eye, Vec3::from_ints(4, 6, -10)), dvec2(2.5, 4.0));
    for eye in [eye, Vec3::from_ints(-7, 3, 2), Vec3::from_ints(0, -9, 40)] {
        assert_eq!(on_window(eye, Vec3::from_ints(-3, 5, 0)), dvec2(-3.0, 5.0));
    }
}

#[test]
fn a_sky_of_one_over_a_ground_of_a_fifth_gives_84_percent_at_a_slope_of_three_fifths() {
    let tilt = DAffine3::from_rotation_x(0.6_f64.acos());
    for shading in [Shading::Flat, Shading::Gouraud, Shading::Phong] {
        let slope = Item::Mesh(
            shapes::plane(1),
            Material {
                shading,
                ..Material::default()
            },
            tilt,
        );
        let scene = Scene {
            sky: Color::WHITE,
            ground: Color::grey(Fx::lit("0.2")),
            ..Scene::new(
                size(1, 1),
                Viewpoint::new(DVec3::Z, DVec3::ZERO),
                vec![slope],
            )
        };
        let method = Method::new(Precision::Fine, Buffers::Xrgb8888Depth32);
        let drawn = BakedScene::new(&scene).unwrap().drawing().draw(method);
        assert_eq!(cast(&scene).colors, [[214; 3]], "the reference");
        assert_eq!(drawn.picture.colors, [[214; 3]], "{shading:?}");
    }
}

#[test]
fn one_and_a_half_at_ratio_two_is_191() {
    let color = Color::grey(Fx::lit("1.5"));
    assert_eq!(Ratio::default().encode(color), [191; 3]);
    let glowing = Material {
        emission: color,
        ..Material::matt(Color::BLACK)
    };
    let unlit = Material {
        shading: Shading::Unlit,
        ..Material::matt(color)
    };
    for material in [glowing, unlit] {
        let cube = Item::Mesh(shapes::cube(), material, DAffine3::IDENTITY);
        let viewpoint = Viewpoint::new(DVec3::Z * 3.0, DVec3::ZERO);
        let scene = Scene {
            ratio: Ratio::default(),
            ..Scene::new(size(1, 1), viewpoint, vec![cube])
        };
        let method = Method::new(Precision::Fine, Buffers::Xrgb8888Depth32);
        let drawn = BakedScene::new(&scene).unwrap().drawing().draw(method);
        assert_eq!(drawn.picture.colors, [[191; 3]], "{:?}", material.shading);
    }
}

#[test]
fn any_ratio_encodes_to_the_nearest_byte() {
    for ratio in ["0.0625", "0.7", "1", "2", "3.3", "4", "64"].map(Fx::lit) {
        for level in (-50..1100)
            .map(|step| ratio / 1000 * step)
            .chain([Fx::MIN, Fx::MAX])
        {
            let exact = (255.0 * level.real() / ratio.real()).clamp(0.0, 255.0);
            let [byte, ..] = Ratio::new(ratio).encode(Color::grey(level));
            assert!(
                (f64::from(byte) - exact).abs() < 0.501,
                "{level} at ratio {ratio}"
            );
        }
    }
}
