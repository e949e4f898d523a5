//! Details that a whole frame's PSNR is too blunt to see.

use glam::{DVec3, dvec3};
use halation_core::geometry::{Billboard, Line, Precision, Projection};
use halation_core::image::{Color, Filter, Texels, Texture};
use halation_core::light::{Blend, Material, Shading};
use halation_core::math::{Angle, Fx, Vec3};
use halation_packer::{bake, shapes};
use halation_tests::engine::{BakedScene, Buffers, Method};
use halation_tests::gallery::{Waves, placed};
use halation_tests::picture::Picture;
use halation_tests::reference::caster::cast;
use halation_tests::scene::{Item, Scene, Viewpoint, size};
use proptest::array::uniform2;
use proptest::prelude::*;

use crate::inputs::{precision, seeded, within};

const SIDE: u16 = 64;
const FINE: Method = Method::new(Precision::Fine, Buffers::Xrgb8888Depth32);

fn draw(scene: &Scene<'_>, method: Method) -> Picture {
    BakedScene::new(scene)
        .unwrap()
        .drawing()
        .draw(method)
        .picture
}

fn worst_byte(a: &Picture, b: &Picture) -> u8 {
    let pairs = a.colors.as_flattened().iter().zip(b.colors.as_flattened());
    pairs.map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

/// A scene in which a unit of the plane z = 0 is a pixel.
fn flat(items: Vec<Item<'_>>) -> Scene<'_> {
    let viewpoint = Viewpoint {
        projection: Projection::Perspective {
            fov: Angle::from_degrees(90),
        },
        ..Viewpoint::new(DVec3::Z * f64::from(SIDE / 2), DVec3::ZERO)
    };
    Scene::new(size(SIDE, SIDE), viewpoint, items)
}

fn poster(size: [f64; 2], material: Material<'_>) -> Item<'_> {
    let billboard = Billboard {
        center: Vec3::ZERO,
        size: size.map(Fx::from_num),
        roll: Angle::ZERO,
    };
    Item::Billboard(billboard, material)
}

fn with_texture(texture: Texture<'_>) -> Material<'_> {
    Material {
        texture: Some(texture),
        ..Material::default()
    }
}

#[test]
fn a_texel_the_size_of_a_pixel_is_copied_exactly() {
    for waves in [
        Waves::PLAIN,
        Waves::PALETTED,
        Waves::SMOOTH,
        Waves {
            has_mips: true,
            ..Waves::SMOOTH
        },
    ] {
        let scene = flat(vec![poster([32.0, 16.0], with_texture(waves.texture()))]);
        assert_eq!(
            worst_byte(&draw(&scene, FINE), &cast(&scene)),
            0,
            "{waves:?}"
        );
    }
}

#[test]
fn the_mip_level_is_the_largest_that_moves_less_than_two_texels_a_pixel() {
    let levels = (0..=8).flat_map(|level: u32| std::iter::repeat_n(level, 1 << (16 - 2 * level)));
    let texels: Vec<u32> = levels.collect();
    let mut texture = Texture::new(256, 256, Texels::Direct(&texels)).unwrap();
    for filter in [Filter::Nearest, Filter::Bilinear] {
        texture.filter = filter;
        for (side, level) in [
            (900.0, 0),
            (132.0, 0),
            (124.0, 1),
            (66.0, 1),
            (62.0, 2),
            (12.0, 4),
            (1.5, 7),
        ] {
            for sides in [[side, side], [side, 300.0], [300.0, side]] {
                let picture = draw(&flat(vec![poster(sides, with_texture(texture))]), FINE);
                let middle = usize::from(SIDE / 2 * (SIDE + 1));
                assert_eq!(
                    picture.colors[middle],
                    [0, 0, level],
                    "{sides:?}, {filter:?}"
                );
            }
        }
    }
}

#[test]
fn a_mask_keeps_exactly_the_alphas_from_its_cutoff_up() {
    let texels: Vec<u32> = (0..256).map(|alpha| alpha << 24).collect();
    let material = with_texture(Texture::new(16, 16, Texels::Direct(&texels)).unwrap());
    for cutoff in 0..=u8::MAX {
        let masked = Material {
            blend: Blend::Mask { cutoff },
            ..material
        };
        let picture = draw(&flat(vec![poster([16.0; 2], masked)]), FINE);
        let kept = picture.covered.iter().filter(|&&covered| covered).count();
        assert_eq!(kept, 256 - usize::from(cutoff), "cutoff {cutoff}");
    }
}

#[test]
fn clear_glass_changes_nothing_and_solid_glass_hides_everything() {
    let wall = poster([64.0; 2], with_texture(Waves::SMOOTH.texture()));
    let paint = Material::matt(Color::lit("0.2", "0.6", "1"));
    for buffers in Buffers::ALL {
        let over_wall = |blend, alpha| {
            let glass = poster(
                [64.0; 2],
                Material {
                    blend,
                    alpha,
                    ..paint
                },
            );
            draw(&flat(vec![wall.clone(), glass]), Method { buffers, ..FINE })
        };
        let bare = draw(&flat(vec![wall.clone()]), Method { buffers, ..FINE });
        assert!(over_wall(Blend::Alpha, Fx::ZERO) == bare, "{buffers:?}");
        assert!(over_wall(Blend::Add, Fx::ZERO) == bare, "{buffers:?}");
        assert!(
            over_wall(Blend::Alpha, Fx::ONE) == over_wall(Blend::Opaque, Fx::ONE),
            "{buffers:?}"
        );
    }
}

#[test]
fn wide_depth_keeps_walls_a_decimetre_apart_at_500_metres() {
    let wall = |distance: f64, color| {
        let material = Material {
            shading: Shading::Unlit,
            ..Material::matt(color)
        };
        Item::Mesh(
            shapes::plane(6),
            material,
            placed(100.0, dvec3(1.5, 0.0, 0.1), DVec3::Z * -distance),
        )
    };
    let viewpoint = Viewpoint {
        projection: Projection::Perspective {
            fov: Angle::from_degrees(12),
        },
        ..Viewpoint::new(DVec3::ZERO, -DVec3::Z)
    };
    let walls = vec![wall(500.0, Color::WHITE), wall(500.1, Color::BLACK)];
    let picture = draw(&Scene::new(size(320, 240), viewpoint, walls), FINE);
    assert_eq!(
        picture.find(|index| picture.colors[index] != [255; 3]),
        None
    );
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_line_one_pixel_wide_has_no_gaps_or_doubles(ends in uniform2(within(30.0)), precision in precision()) {
        let line = Line {
            ends: ends.map(|end| bake::point(end.with_z(0.0)).unwrap()),
            width: Fx::ONE,
            color: Color::grey(Fx::lit("0.25")),
            alpha: Fx::ONE,
            blend: Blend::Add,
        };
        let reach = (ends[1] - ends[0]).truncate().abs();
        prop_assume!((reach.x - reach.y).abs() > 0.25);
        let (along, side) = (reach.max_position(), usize::from(SIDE));
        let picture = draw(&flat(vec![Item::Line(line)]), Method { precision, ..FINE });
        for step in 0..side {
            let index = |across| if along == 0 { across * side + step } else { (side - 1 - step) * side + across };
            let total: u32 = (0..side).map(|across| u32::from(picture.colors[index(across)][0])).sum();
            let [from, to] = ends.map(|end| end[along] - (step as f64 + 0.5 - f64::from(SIDE / 2)));
            if from.abs().min(to.abs()) > 0.125 {
                // Two pixels share a step, and each is rounded.
                let expected = if from * to < 0.0 { 63..=65 } else { 0..=0 };
                assert!(expected.contains(&total), "step {step}: {total}");
            }
        }
    }
}
