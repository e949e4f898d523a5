//! The scene that a bare model gets. Scene files take whatever they leave out from here too.

pub mod camera;
pub mod floor;
pub mod lighting;

use anyhow::Result;
use halation_core::cartridge::Role;
use halation_core::light::Shading;
use halation_core::math::Fx;
use halation_core::stage::Preset;

use self::camera::Shot;
use crate::model::Model;
use crate::writer::Writer;
use crate::{Packed, bake};

/// The radius of the sphere that a model and its camera are scaled to fill. It leaves fixed point
/// 24 bits below it for detail, and 7 above it for zooming out.
const RADIUS: f64 = 256.0;

pub fn present(mut model: Model, preset: Preset) -> Result<Packed> {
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
    let brightest = lighting::tame_emission(&mut model);
    writer.model(&bake::model(&model, &bake_options(preset))?, Role::SUBJECT);
    let shot = match &model.camera {
        Some(camera) => Shot::through(camera, &model),
        None => {
            floor::add(&mut writer, &model, floor::COLOR, preset)?;
            Shot::turntable(&model)
        }
    };
    writer.push(shot.record(&model)?);
    if !lighting::add_own_lights(&mut writer, &model)? {
        lighting::add_studio_lights(&mut writer);
    }
    writer.push(lighting::AMBIENT);
    writer.push(lighting::BACKDROP);
    writer.push(lighting::exposure(brightest));
    writer.push(lighting::bloom(brightest));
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
        },
    }
}

/// The nearest fixed-point number to a finite one.
pub fn fixed(number: f64) -> Fx {
    Fx::saturating_from_num(number)
}

/// Every placed triangle in world space, anticlockwise from its front, and its material.
fn triangles(model: &Model) -> impl Iterator<Item = ([glam::DVec3; 3], usize)> {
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
