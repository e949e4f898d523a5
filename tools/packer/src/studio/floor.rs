//! A floor that fades into the backdrop, and the soft shadow where a model meets it.

use anyhow::Result;
use glam::{DAffine3, DVec2, DVec3, Vec3, Vec3Swizzles};
use halation_core::cartridge::Role;
use image::{GrayImage, Luma, Rgba, imageops};

use super::triangles;
use crate::model::{Alpha, Material, Model, Primitive, RgbaImage, TextureUse, Wrap};
use crate::writer::Writer;
use crate::{bake, shapes};

pub const COLOR: Vec3 = Vec3::new(0.27, 0.32, 0.45);
pub const SOLID_COLOR: Vec3 = Vec3::new(0.66, 0.64, 0.6);

/// The floor's radius, over that of the model's footprint.
const SPREAD: f64 = 1.75;
/// A solid floor's radius, over the model's. The camera reaches a little farther.
const SOLID_SPREAD: f64 = 3.5;
/// The side of the map that the shadow is worked out on, in texels.
const SIDE: u32 = 128;
/// What is lower than each height darkens the floor by so much, blurred by so much. Lengths are
/// fractions of the model's radius. Low things give a tight shadow and high things a wide one.
const LAYERS: [(f64, f32, f64); 4] = [
    (0.03, 0.7, 0.015),
    (0.12, 0.45, 0.04),
    (0.45, 0.5, 0.09),
    (2.1, 0.4, 0.16),
];

/// Without a colour there is only the shadow.
pub fn add(
    writer: &mut Writer,
    model: &Model,
    color: Option<Vec3>,
    options: &bake::Options,
) -> Result<()> {
    let bounds = model.bounds();
    if bounds.radius <= 0.0 {
        return Ok(());
    }
    // A little gap keeps a model's own ground from fighting with it for depth.
    let centre = bounds.centre().with_y(bounds.min.y - bounds.radius / 200.0);
    let footprint = (bounds.max - bounds.min).xz() / 2.0;
    let mut place = |mut part: Model, half: DVec2, role| {
        let scale = DAffine3::from_scale(DVec3::new(half.x, half.x, half.y));
        part.instances[0].transform = DAffine3::from_translation(centre) * scale;
        writer.model(&bake::model(&part, options)?, role);
        anyhow::Ok(())
    };
    let radius = SPREAD * footprint.length().max(0.6 * bounds.radius);
    if let Some(color) = color {
        place(pool(color, options.fine), DVec2::splat(radius), Role::FLOOR)?;
    }
    // A slow board pays for each of its pixels, however faint.
    let half = footprint + if options.filtered { 0.4 } else { 0.2 } * bounds.radius;
    let lowest = lowest_points(model, centre, half);
    place(shadow(&lowest, half, bounds.radius), half, Role::SHADOW)
}

/// A lit disc that writes depth, as a sky's haze and cast shadows need.
pub fn add_solid(
    writer: &mut Writer,
    model: &Model,
    color: Vec3,
    options: &bake::Options,
) -> Result<()> {
    let bounds = model.bounds();
    let material = Material {
        color: color.extend(1.0),
        ..Material::default()
    };
    let mut disc = Model::single(
        if options.fine {
            shapes::disc(96, 8)
        } else {
            shapes::disc(16, 1)
        },
        material,
    );
    let centre = bounds.centre().with_y(bounds.min.y - bounds.radius / 100.0);
    let scale = DAffine3::from_scale(DVec3::splat(SOLID_SPREAD * bounds.radius.max(0.01)));
    disc.instances[0].transform = DAffine3::from_translation(centre) * scale;
    writer.model(&bake::model(&disc, options)?, Role::FLOOR);
    Ok(())
}

fn blended(primitive: Primitive, color: Vec3, texture: Option<TextureUse>) -> Model {
    let material = Material {
        color: color.extend(1.0),
        texture,
        alpha: Alpha::Blend,
        unlit: true,
        ..Material::default()
    };
    Model::single(primitive, material)
}

/// A disc that is solid in the middle and gone at its rim.
fn pool(color: Vec3, is_fine: bool) -> Model {
    let mut disc = match is_fine {
        true => shapes::disc(48, 12),
        false => shapes::disc(12, 3),
    };
    let fade = |point: &DVec3| (1.0 - point.length_squared()).max(0.0).powi(2) as f32;
    disc.colors = Some(
        disc.positions
            .iter()
            .map(|it| Vec3::ONE.extend(0.9 * fade(it)))
            .collect(),
    );
    blended(disc, color, None)
}

/// For each texel of the map, the height of the lowest thing above it.
fn lowest_points(model: &Model, centre: DVec3, half: DVec2) -> Vec<f64> {
    /// Bounds the time that a model of very many large triangles takes.
    const MOST_SAMPLES: f64 = 1e8;
    let most_steps = (MOST_SAMPLES / model.source_triangles() as f64).sqrt();
    let side = f64::from(SIDE);
    let to_map = DVec3::new(side / 2.0 / half.x, 1.0, side / 2.0 / half.y);
    let mut lowest = vec![f64::INFINITY; (SIDE * SIDE) as usize];
    for (triangle, _) in triangles(model) {
        let [a, b, c] = triangle.map(|corner| (corner - centre) * to_map);
        let longest = (b - a).xz().length().max((c - a).xz().length());
        let steps = (1.5 * longest).min(most_steps).ceil().max(1.0) as u32;
        let (along, across) = ((b - a) / f64::from(steps), (c - a) / f64::from(steps));
        for (i, j) in (0..=steps).flat_map(|i| (0..=steps - i).map(move |j| (i, j))) {
            let point = a + along * f64::from(i) + across * f64::from(j);
            let [x, y] = [point.x, point.z].map(|it| ((it + side / 2.0) as u32).min(SIDE - 1));
            let height = &mut lowest[(y * SIDE + x) as usize];
            *height = height.min(point.y);
        }
    }
    lowest
}

fn shadow(lowest: &[f64], half: DVec2, radius: f64) -> Model {
    let texel = 2.0 * half.max_element() / f64::from(SIDE);
    let layers = LAYERS.map(|(height, darkness, blur)| {
        let covered =
            |x, y| Luma([255 * u8::from(lowest[(y * SIDE + x) as usize] < height * radius)]);
        let mask = GrayImage::from_fn(SIDE, SIDE, covered);
        (
            imageops::fast_blur(&mask, (blur * radius / texel) as f32),
            darkness,
        )
    });
    let image = RgbaImage::from_fn(SIDE, SIDE, |x, y| {
        let passed = |(layer, darkness): &(GrayImage, f32)| {
            1.0 - darkness * f32::from(layer[(x, y)][0]) / 255.0
        };
        let light: f32 = layers.iter().map(passed).product();
        let from_edge = x.min(y).min(SIDE - 1 - x).min(SIDE - 1 - y);
        let rim = (from_edge as f32 / 8.0).min(1.0);
        Rgba([1, 2, 8, (255.0 * (1.0 - light) * rim) as u8])
    });
    let texture = TextureUse {
        wrap: [Wrap::Clamp; 2],
        mipmaps: false,
        ..TextureUse::new(0)
    };
    Model {
        images: vec![image],
        ..blended(shapes::plane(1), Vec3::ONE, Some(texture))
    }
}
