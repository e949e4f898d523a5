//! The shapes, materials and lights that the gallery's scenes are made of.

use glam::{DAffine3, DQuat, DVec3, Vec2, dvec3};
use halation_core::image::{Color, Size};
use halation_core::light::{Light, Material, Shading};
use halation_core::math::{Direction, Fx, Vec3};
use halation_packer::model::Primitive;
use halation_packer::shapes;

use super::Waves;
use crate::scene::{Item, Scene, Viewpoint};

pub const CLAY: Material = Material::matt(Color::lit("0.9", "0.65", "0.4"));

pub fn shaded(shading: Shading, material: Material<'_>) -> Material<'_> {
    Material {
        shading,
        ..material
    }
}

pub fn glossy(material: Material<'_>) -> Material<'_> {
    Material {
        specular: Color::lit("0.7", "0.6", "0.5"),
        shininess: 24,
        ..material
    }
}

pub fn textured(waves: Waves) -> Material<'static> {
    Material {
        texture: Some(waves.texture()),
        ..Material::default()
    }
}

/// The shape with a colour and an alpha at each vertex.
pub fn painted(mut shape: Primitive) -> Primitive {
    let color = |point: &DVec3| {
        let waves = (point.extend(point.element_sum()) * 2.0).map(f64::sin);
        (waves * 0.4 + 0.6).as_vec4()
    };
    shape.colors = Some(shape.positions.iter().map(color).collect());
    shape
}

/// The shape with its texture repeated, some of the times at negative coordinates.
pub fn tiled(mut shape: Primitive, times: f32) -> Primitive {
    for uv in shape.uvs.iter_mut().flatten() {
        *uv = (*uv - Vec2::splat(0.5)) * times + Vec2::splat(0.5);
    }
    shape
}

/// The shape seen from within.
pub fn inside_out(mut shape: Primitive) -> Primitive {
    shape
        .triangles
        .iter_mut()
        .for_each(|triangle| triangle.reverse());
    shape
        .normals
        .iter_mut()
        .for_each(|normal| *normal = -*normal);
    shape
}

/// Scales, turns by a rotation vector, and moves.
pub fn placed(scale: f64, turn: DVec3, position: DVec3) -> DAffine3 {
    let rotation = DQuat::from_scaled_axis(turn);
    DAffine3::from_scale_rotation_translation(DVec3::splat(scale), rotation, position)
}

/// Large and small triangles, flat and curved, passing through each other.
pub fn still_life(material: Material<'_>, finish: fn(Primitive) -> Primitive) -> Vec<Item<'_>> {
    let pieces = [
        (
            shapes::torus(0.4, 32, 16),
            placed(1.1, dvec3(-0.7, 0.4, 0.1), dvec3(-0.9, 0.4, 0.0)),
        ),
        (
            shapes::cube(),
            placed(0.8, dvec3(0.4, 0.7, 0.2), dvec3(1.2, -0.5, 0.1)),
        ),
        (
            shapes::sphere(12, 8),
            placed(0.8, dvec3(0.3, 0.0, 0.2), dvec3(1.3, 0.9, -0.6)),
        ),
    ];
    pieces
        .map(|(shape, transform)| Item::Mesh(finish(shape), material, transform))
        .into()
}

/// Items around the origin under white lights, which have kernels of their own.
pub fn daylight(size: Size, items: Vec<Item<'_>>) -> Scene<'_> {
    Scene {
        background: Color::lit("0.1", "0.15", "0.25"),
        sky: Color::grey(Fx::lit("0.3")),
        ground: Color::grey(Fx::lit("0.1")),
        sources: vec![Light::Directional {
            toward: Direction::from_ints(-2, 3, 4),
            color: Color::grey(Fx::lit("0.7")),
        }],
        ..Scene::new(
            size,
            Viewpoint::new(dvec3(0.7, 1.1, 4.9), dvec3(0.1, 0.05, 0.0)),
            items,
        )
    }
}

/// The same under a coloured sky, a sun and two lamps.
pub fn evening(size: Size, items: Vec<Item<'_>>) -> Scene<'_> {
    let lamp = |position, color, range| Light::Point {
        position,
        color,
        range: Fx::from_num(range),
    };
    Scene {
        sky: Color::lit("0.15", "0.25", "0.4"),
        ground: Color::lit("0.2", "0.1", "0.05"),
        sources: vec![
            Light::Directional {
                toward: Direction::from_ints(3, 1, 2),
                color: Color::lit("0.5", "0.35", "0.2"),
            },
            lamp(
                Vec3::from_ints(-1, 1, 2),
                Color::lit("0.3", "0.8", "0.6"),
                4,
            ),
            lamp(
                Vec3::from_ints(1, -1, 2),
                Color::lit("0.5", "0.2", "0.7"),
                3,
            ),
        ],
        ..daylight(size, items)
    }
}
