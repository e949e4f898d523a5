//! The scene that a bare model gets. Scene files take whatever they leave out from here too.

pub mod camera;
pub mod floor;
pub mod glare;
pub mod lighting;
mod performer;
mod sight;

use anyhow::Result;
use glam::DVec3;
use halation_core::cartridge::{Quality, Role};
use halation_core::light::Shading;
use halation_core::math::Fx;
use halation_core::stage::Preset;

use self::camera::Shot;
use crate::fit::Fit;
use crate::model::Model;
use crate::writer::Writer;
use crate::{Packed, bake};

/// The radius of the sphere that a model and its camera are scaled to fill. It leaves fixed point
/// 24 bits below it for detail, and 7 above it for zooming out.
const RADIUS: f64 = 256.0;

pub fn present(mut model: Model, preset: Preset, fit: &Fit) -> Result<Packed> {
    let bounds = model.bounds();
    let to_camera = model
        .camera
        .map_or(0.0, |it| it.position.distance(bounds.centre()));
    let radius = bounds.radius.max(to_camera / 4.0);
    model.rescale(
        bounds.centre(),
        if radius > 0.0 { RADIUS / radius } else { 1.0 },
    );

    let mut writer = Writer::new(preset);
    let brightest = glare::tame_emission(&mut model);
    let (mut baked, outline) = performer::bake(&mut model, |it| fit.bake(it, preset), &mut writer)?;
    let lights = lighting::own_lights(&model, &mut writer.warnings)?;
    if fit.is_rich() {
        lighting::shade_large_faces_by_pixel(&mut baked, &model, &lights);
    }
    writer.model(&baked, Role::SUBJECT);
    if model.camera.is_none() {
        let color = fit.is_rich().then_some(floor::COLOR);
        floor::add(&mut writer, &model, color, &fit.options(preset))?;
    }
    if let Some(outline) = outline {
        performer::make_room(&mut model, outline, &mut writer);
    }
    let shot = match &model.camera {
        Some(camera) => Shot::through(camera, &model, &mut writer.warnings),
        None => Shot::turntable(&model, false),
    };
    writer.push(shot.record(&model)?);
    if lights.is_empty() {
        lighting::add_studio_lights(&mut writer);
    }
    for light in lights {
        writer.push(light);
    }
    writer.push(Quality {
        scale: fit.scale(),
        off: 0,
    });
    writer.push(lighting::AMBIENT);
    writer.push(if fit.is_rich() {
        lighting::BACKDROP
    } else {
        lighting::LOW_BACKDROP
    });
    writer.studio_lens(brightest);
    writer.warnings.append(&mut model.warnings);
    writer.sources = model.sources;
    writer.finish()
}

pub fn bake_options(preset: Preset) -> bake::Options {
    match preset {
        Preset::Desktop => bake::Options::default(),
        Preset::Board => bake::Options {
            shading: Shading::Gouraud,
            fine: false,
            max_texture_side: 256,
            paletted: true,
            ..bake::Options::default()
        },
    }
}

/// The nearest fixed-point number to a finite one.
pub fn fixed(number: f64) -> Fx {
    Fx::saturating_from_num(number)
}

/// Every placed triangle in world space, anticlockwise from its front, and its material.
fn triangles(model: &Model) -> impl Iterator<Item = ([DVec3; 3], usize)> {
    model.instances.iter().flat_map(|instance| {
        let is_mirrored = instance.transform.matrix3.determinant() < 0.0;
        let primitives = model.meshes[instance.mesh].primitives.iter();
        primitives.flat_map(move |primitive| {
            let corner = move |index: u32| {
                instance
                    .transform
                    .transform_point3(primitive.positions[index as usize])
            };
            primitive.triangles.iter().map(move |&[a, b, c]| {
                let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
                (corners.map(corner), primitive.material)
            })
        })
    })
}

/// A distance from `point` within which no part of a triangle lies.
fn gap(point: DVec3, [a, b, c]: [DVec3; 3]) -> f64 {
    let to_box = point.distance(point.clamp(a.min(b).min(c), a.max(b).max(c)));
    let normal = (b - a).cross(c - a).normalize_or_zero();
    to_box.max(normal.dot(point - a).abs())
}
