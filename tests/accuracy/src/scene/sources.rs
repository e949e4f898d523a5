//! A cartridge's meshes in floats: as their files have them, and as they are stored.

use std::collections::HashMap;

use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};
use halation_core::cartridge::{Cartridge, Instance, NONE};
use halation_core::geometry::Mesh;
use halation_core::light::Material;
use halation_core::math::Fx;
use halation_packer::model::{self, Alpha, Model, Primitive};
use halation_packer::{Original, Packed};
use halation_tests::reference::texture::Source;

pub struct Sources<'a> {
    pub cartridge: Cartridge<'a>,
    /// By the bytes of their records.
    originals: HashMap<&'a [u8], &'a Original>,
    /// The own images of each of the cartridge's materials.
    images: HashMap<u32, [Option<Source<'a>>; 2]>,
    clip: Option<Moment>,
}

/// A bare model's first clip at one time, in the file's own units.
struct Moment {
    skin: model::Bounds,
    deformers: Vec<DAffine3>,
}

impl<'a> Sources<'a> {
    /// `bare` is the model that is the whole scene, if one is.
    pub fn new(packed: &'a Packed, bare: Option<Model>, seconds: f64) -> Self {
        let mut images = HashMap::new();
        for original in &packed.originals {
            let material = material_of(original);
            let own = [
                (material.texture, material.alpha != Alpha::Opaque),
                (material.emission_texture, false),
            ];
            let source = |(way, has_alpha): (Option<model::TextureUse>, _)| {
                way.map(|it| Source::new(&original.model.images[it.image], it, has_alpha))
            };
            images
                .entry(original.record.material)
                .or_insert_with(|| own.map(source));
        }
        let moment = |mut model: Model| {
            let rig = model.bind()?;
            let clip = rig.clips.first()?;
            Some(Moment {
                skin: model.meshes.last()?.bounds(),
                deformers: rig.deformers(clip, seconds % clip.seconds().max(f64::MIN_POSITIVE)),
            })
        };
        let originals = packed.originals.iter();
        Self {
            cartridge: packed.cartridge(),
            originals: originals
                .map(|it| (bytemuck::bytes_of(&it.record), it))
                .collect(),
            images,
            clip: bare.and_then(moment),
        }
    }

    fn original(&self, instance: &Instance) -> Option<&'a Original> {
        let unplaced = Instance {
            node: NONE,
            ..*instance
        };
        self.originals.get(bytemuck::bytes_of(&unplaced)).copied()
    }

    /// An instance's own shape and the matrix to its node, unless only the engine knows its pose.
    pub fn shape(&self, instance: &Instance, posed: &Mesh<'_>) -> Option<(Primitive, DAffine3)> {
        let original = self.original(instance)?;
        let placed = &original.model.instances[original.instance];
        let mesh = &original.model.meshes[placed.mesh];
        let mut shape = mesh.primitives[original.primitive].clone();
        if !std::ptr::eq(
            posed.positions,
            self.cartridge.mesh(instance.mesh)?.positions,
        ) {
            // The packer has moved and scaled the model as a whole.
            let (Moment { skin, deformers }, bounds) = (self.clip.as_ref()?, mesh.bounds());
            let change = DAffine3::from_translation(bounds.centre())
                * DAffine3::from_scale(DVec3::splat(bounds.radius / skin.radius))
                * DAffine3::from_translation(-skin.centre());
            shape.deform(|weights| change * weights.blend(deformers) * change.inverse());
        }
        Some((shape, placed.transform))
    }

    /// An instance's own colours, in the shading and blending that it is stored with.
    pub fn material(&self, instance: &Instance, stored: Material<'a>) -> Material<'a> {
        let Some(own) = self.original(instance).map(material_of) else {
            return stored;
        };
        let color = |it: Vec3| it.to_array().map(Fx::saturating_from_num).into();
        Material {
            color: color(own.color.truncate()),
            alpha: Fx::saturating_from_num(own.color.w),
            specular: color(own.specular),
            emission: color(own.emission),
            ..stored
        }
    }

    pub fn images(&self, material: u32) -> [Option<&Source<'a>>; 2] {
        let both = self.images.get(&material);
        both.map_or([None; 2], |it| it.each_ref().map(Option::as_ref))
    }
}

fn material_of(original: &Original) -> &model::Material {
    let model = &original.model;
    let mesh = &model.meshes[model.instances[original.instance].mesh];
    &model.materials[mesh.primitives[original.primitive].material]
}

/// Exactly the numbers that a mesh stores.
pub fn decode(mesh: &Mesh<'_>) -> Primitive {
    let step = 2_f64.powi(i32::from(mesh.exponent) - 15);
    let part = |all: &[[i16; 3]], index: usize| {
        DVec3::from(all.get(index).unwrap_or(&[0; 3]).map(f64::from))
    };
    let vertices = 0..mesh.positions.len();
    let triangles = mesh.clusters.iter().flat_map(|cluster| {
        let own =
            &mesh.triangles[cluster.first_triangle as usize..][..cluster.triangle_count.into()];
        own.iter()
            .map(|it| it.map(|corner| cluster.first_vertex + u32::from(corner)))
    });
    let uvs = mesh
        .uvs
        .iter()
        .map(|it| Vec2::from(it.map(|part| part as f32)) / Mesh::UV_ONE as f32);
    let colors = mesh
        .colors
        .iter()
        .map(|it| Vec4::from(it.map(f32::from)) / 255.0);
    Primitive {
        positions: vertices
            .clone()
            .map(|it| (part(mesh.positions, it) + part(mesh.fine, it) / 65_536.0) * step)
            .collect(),
        normals: vertices
            .map(|it| part(mesh.normals, it).as_vec3() / 16_384.0)
            .collect(),
        uvs: (!mesh.uvs.is_empty()).then(|| uvs.collect()),
        colors: (!mesh.colors.is_empty()).then(|| colors.collect()),
        triangles: triangles.collect(),
        ..Primitive::default()
    }
}
