//! The studio's light and backdrop.

use anyhow::Result;
use halation_core::cartridge::{Ambient, Backdrop, Dial, LightRecord, NONE};
use halation_core::image::Color;
use halation_core::light::{Lights, Shading};
use halation_core::math::{Fx, Vec3};

use super::{fixed, gap, triangles};
use crate::bake::{self, BakedModel};
use crate::model::{Light, LightKind, Model};
use crate::writer::Writer;

pub const BACKDROP: Backdrop = Backdrop {
    colors: [
        Color::lit("0.016", "0.02", "0.055"),
        Color::lit("0.045", "0.06", "0.135"),
        Color::lit("0.02", "0.02", "0.05"),
    ],
    glow: Color::lit("0.11", "0.15", "0.25"),
    glow_height: Fx::lit("0.15"),
    glow_size: [Fx::ONE; 2],
};

/// Its pool of light lies under the model, in place of a floor that a slow board cannot afford.
pub const LOW_BACKDROP: Backdrop = Backdrop {
    glow: Color::lit("0.17", "0.21", "0.31"),
    glow_height: Fx::lit("-0.42"),
    ..BACKDROP
};

pub const AMBIENT: Ambient = Ambient {
    sky: Color::lit("0.32", "0.345", "0.41"),
    ground: Color::lit("0.22", "0.21", "0.24"),
};

/// A warm key, a cool rim and a faint fill, in view space. With the hemisphere and its own
/// glow they bring white paint to about 1, so that only highlights and emission glare.
const STUDIO: [(Vec3, Color); 3] = [
    (
        Vec3::lit("-0.6", "0.52", "0.6"),
        Color::lit("0.61", "0.54", "0.43"),
    ),
    (
        Vec3::lit("0.76", "0.16", "-0.63"),
        Color::lit("0.55", "0.76", "1.25"),
    ),
    (
        Vec3::lit("0.5", "-0.2", "0.84"),
        Color::lit("0.125", "0.14", "0.16"),
    ),
];

pub fn add_studio_lights(writer: &mut Writer) {
    for (vector, color) in STUDIO {
        let (kind, node, range) = (LightRecord::WITH_CAMERA, NONE, Fx::ZERO);
        writer.push(LightRecord {
            kind,
            node,
            vector,
            color,
            strength: Dial::fixed(Fx::ONE),
            range,
        });
    }
}

/// A model's strongest lights, exposed for its centre.
pub fn own_lights(model: &Model, warnings: &mut Vec<String>) -> Result<Vec<LightRecord>> {
    /// What they add up to there, above the hemisphere's light.
    const TOTAL: f64 = 0.8;
    let bounds = model.bounds();
    let distance =
        |position: glam::DVec3| position.distance(bounds.centre()).max(bounds.radius / 2.0);
    let lux = |light: &Light| match light.kind {
        LightKind::Directional { .. } => light.intensity,
        LightKind::Point { position, .. } => light.intensity / distance(position).powi(2),
    };
    let mut lights: Vec<_> = model
        .lights
        .iter()
        .filter(|it| lux(it).is_normal() && lux(it) > 0.0)
        .collect();
    lights.sort_by(|a, b| lux(b).total_cmp(&lux(a)));
    if lights.len() > Lights::MAX_SOURCES {
        let limit = Lights::MAX_SOURCES;
        warnings.push(format!(
            "only the strongest {limit} of {} lights are used",
            lights.len()
        ));
        lights.truncate(limit);
    }
    let total: f64 = lights.iter().map(|light| lux(light)).sum();
    let record = |light: &Light| {
        // Shares of light are linear, and colours are display-referred.
        let level = TOTAL * (lux(light) / total).sqrt();
        let (kind, vector, range) = match light.kind {
            LightKind::Directional { toward } => (LightRecord::DIRECTIONAL, toward, 0.0),
            LightKind::Point { position, range } => {
                let range = range.unwrap_or(3.0 * distance(position));
                // A lamp that is out of fixed point's reach is as good as a sun.
                match distance(position) < 16.0 * super::RADIUS {
                    true => (LightRecord::POINT, position, range),
                    false => (LightRecord::DIRECTIONAL, position.normalize(), 0.0),
                }
            }
        };
        Ok(LightRecord {
            kind,
            node: NONE,
            vector: bake::point(vector)?,
            color: bake::color(light.color * level as f32),
            strength: Dial::fixed(Fx::ONE),
            range: fixed(range),
        })
    };
    lights.into_iter().map(record).collect()
}

/// The pool of light under a lamp can miss every vertex of a face that is longer than it is far
/// from the lamp. Materials with such a face get Phong's shading in place of Gouraud's.
pub fn shade_large_faces_by_pixel(baked: &mut BakedModel, model: &Model, lights: &[LightRecord]) {
    for lamp in lights.iter().filter(|it| it.kind == LightRecord::POINT) {
        let position = lamp.vector.to_array().map(f64::from).into();
        for ([a, b, c], material) in triangles(model) {
            let shading = &mut baked.materials[material].surface.shading;
            let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
            if *shading == Shading::Gouraud
                && gap(position, [a, b, c]) < longest.min(lamp.range.into())
            {
                *shading = Shading::Phong;
            }
        }
    }
}
