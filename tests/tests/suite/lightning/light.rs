//! The line light against quadrature.

use glam::{DAffine3, DVec3, dvec3};
use halation_core::geometry::Precision;
use halation_core::image::Color;
use halation_core::lanes::Simd;
use halation_core::light::{Light, Material, Shading};
use halation_core::math::Fx;
use halation_packer::shapes;
use halation_tests::engine::{BakedScene, Buffers, Method};
use halation_tests::reference::caster::cast;
use halation_tests::reference::lightning::line_light;
use halation_tests::scene::{Item, Scene, Viewpoint, size};
use proptest::array::uniform2;
use proptest::prelude::*;
use proptest::sample::select;

use super::fixed;
use crate::inputs::{magnitude, seeded, within};

#[test]
fn quadrature_gives_the_worked_values() {
    let cases = [
        ([-1.0, 1.0, 0.0], [1.0, 1.0, 0.0], [2.0_f64.sqrt(), 1.2854]),
        ([1.0, -1.0, 0.0], [1.0, 2.0, 0.0], [0.5528, 0.4]),
        ([0.0, 1.0, 0.0], [0.0, 3.0, 0.0], [0.6667, 0.0]),
        ([1.0, 2.0, 3.0], [-2.0, 1.0, 0.5], [0.3886, 0.3439]),
    ];
    for (first, last, expected) in cases {
        let found = [false, true].map(|it| line_light([first.into(), last.into()], DVec3::Y, it).y);
        assert!(
            (0..2).all(|i| (found[i] - expected[i]).abs() < 0.0002),
            "{found:?}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(80))]

    /// A ball fills the frame, so the line sinks below the horizon of much of it.
    #[test]
    fn a_line_light_matches_quadrature(
        ends in uniform2(within(4.0)),
        dipole in any::<bool>(),
        shading in select(&[Shading::Gouraud, Shading::Phong]),
        scale in magnitude(0.05, 120.0),
    ) {
        let ends = ends.map(|end| end + DVec3::Z * 1.5);
        let span = ends[1] - ends[0];
        let gap = (ends[0] + span * (-ends[0].dot(span) / span.length_squared()).clamp(0.0, 1.0)).length() - 1.0;
        prop_assume!(gap > 0.5);
        let line = Light::Line {
            ends: ends.map(|end| fixed(end * scale)),
            color: Color::lit("0.9", "0.9", "0.9"),
            reach: Fx::from_num(gap * scale),
            dipole,
        };
        let material = Material { shading, ..Material::default() };
        let ball = Item::Mesh(shapes::sphere(48, 24), material, DAffine3::from_scale(DVec3::splat(scale)));
        let viewpoint = Viewpoint {
            near: scale / 4.0,
            ..Viewpoint::new(dvec3(0.2, 0.3, 1.85) * scale, DVec3::ZERO)
        };
        let scene = Scene { sources: vec![line], ..Scene::new(size(20, 20), viewpoint, vec![ball]) };
        let baked = BakedScene::new(&scene).unwrap();
        let method = Method::new(Precision::Fine, Buffers::Xrgb8888Depth32);
        let [drawn, scalar] = [Simd::best(), Simd::SCALAR].map(|simd| baked.drawing().draw(Method { simd, ..method }).picture);
        prop_assert_eq!(&drawn.colors, &scalar.colors);
        let expected = cast(&scene);
        let pairs = drawn.colors.as_flattened().iter().zip(expected.colors.as_flattened());
        let worst = pairs.map(|(a, b)| a.abs_diff(*b)).max().unwrap();
        prop_assert!(worst <= 3, "{worst} out of 255");
    }
}
