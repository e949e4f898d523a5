//! Turns a floating-point [`Model`] into the core's fixed-point meshes, textures and materials.
//!
//! ```
//! use halation_packer::model::{Material, Model};
//! use halation_packer::{bake, shapes};
//!
//! let ball = Model::single(shapes::sphere(24, 12), Material::default());
//! let baked = bake::model(&ball, &bake::Options::default())?;
//! assert_eq!(baked.meshes[0].view().triangles.len(), ball.source_triangles());
//! # anyhow::Ok(())
//! ```

mod centring;
mod clusters;
mod culling;
mod material;
mod mesh;
mod numbers;
mod palette;
mod resample;
mod rig;
#[cfg(test)]
mod tests;
mod texture;
mod vertices;

use std::sync::Arc;

use anyhow::Result;
use halation_core::light::{Material, Shading};
use halation_core::math::Affine;

pub use self::material::{BakedMaterial, BakedSampler};
pub use self::mesh::BakedMesh;
pub use self::numbers::{affine, color, direction, point};
pub(crate) use self::palette::Palettes;
pub(crate) use self::resample::resample;
pub(crate) use self::rig::BakedRig;
pub use self::texture::BakedTexture;
use self::texture::TextureSet;
use self::vertices::Grid;
use crate::model::Model;

/// The balance between quality and size. The default suits a desktop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// The shading of materials that are lit.
    pub shading: Shading,
    /// Whether positions keep 32 bits rather than 16, for a camera that comes very close.
    pub fine: bool,
    /// Larger images are scaled down to this many texels a side, rounded down to a power of two.
    pub max_texture_side: u16,
    /// Whether to reduce every texture to 256 colours. One that has no more is always paletted.
    pub paletted: bool,
    /// Whether textures may be filtered. Unfiltered ones are several times as fast on a board.
    pub filtered: bool,
    /// Whether to fill [`BakedModel::original`].
    pub keeps_original: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            shading: Shading::Phong,
            fine: true,
            max_texture_side: 2048,
            paletted: false,
            filtered: true,
            keeps_original: false,
        }
    }
}

/// A model in the core's types, which it owns and lends.
#[derive(Clone, Debug, Default)]
pub struct BakedModel {
    /// What instances place.
    pub meshes: Vec<BakedMesh>,
    /// What materials sample.
    pub textures: Vec<BakedTexture>,
    /// One for each of the source's materials, in the same order.
    pub materials: Vec<BakedMaterial>,
    /// One for each primitive of each of the source's instances.
    pub instances: Vec<BakedInstance>,
    /// The source's [`Model::source_triangles`].
    pub source_triangles: usize,
    /// What baking had to approximate, in sentences for the user.
    pub warnings: Vec<String>,
    /// A copy of the source, if the options ask for one.
    pub original: Option<Arc<Model>>,
}

/// A mesh in a material, placed in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BakedInstance {
    /// The index in [`Model::instances`] of the instance that this is part of.
    pub source: usize,
    /// Which of the primitives of that instance's mesh it is.
    pub primitive: usize,
    /// An index into [`BakedModel::meshes`].
    pub mesh: usize,
    /// An index into [`BakedModel::materials`].
    pub material: usize,
    /// From the mesh to the world.
    pub transform: Affine,
}

impl BakedModel {
    /// A material with its textures.
    ///
    /// # Panics
    /// If there is no such material.
    pub fn material(&self, index: usize) -> Material<'_> {
        self.materials[index].view(&self.textures)
    }
}

/// Bakes a model where it stands. It must lie within 32,767 units of the origin, which
/// [`Model::fit`] can see to. While it has its rig it is baked at rest; see [`Model::bind`].
///
/// # Panics
/// If an index in the model is out of range, which is never so in an imported one.
pub fn model(source: &Model, options: &Options) -> Result<BakedModel> {
    model_with(source, options, &Palettes::default())
}

pub(crate) fn model_with(
    source: &Model,
    options: &Options,
    palettes: &Palettes,
) -> Result<BakedModel> {
    let mut baked = BakedModel {
        source_triangles: source.source_triangles(),
        original: options.keeps_original.then(|| Arc::new(source.clone())),
        ..BakedModel::default()
    };
    let mut textures = TextureSet::new(&source.images, options);
    let materials = source.materials.iter();
    baked.materials = materials
        .map(|it| BakedMaterial::new(it, options.shading, &mut textures))
        .collect();
    baked.textures = textures.finish(palettes);
    if !options.filtered {
        let mut uvs = vec![Vec::new(); baked.materials.len()];
        for primitive in source.meshes.iter().flat_map(|mesh| &mesh.primitives) {
            uvs[primitive.material].extend(&primitive.uvs);
        }
        for (material, uvs) in baked.materials.iter_mut().zip(uvs) {
            material.unfilter(uvs.into_iter().flatten().copied());
        }
    }

    let (meshes, placements) = centring::centre(source);
    let mut parts = Vec::new();
    for mesh in &meshes {
        let grid = Grid::around(mesh, options.fine && !mesh.is_skin())?;
        let mut mesh_parts = Vec::new();
        for (index, primitive) in mesh.primitives.iter().enumerate() {
            let material = &source.materials[primitive.material];
            if let Some(part) = BakedMesh::new(primitive, material, grid, &mut baked.warnings) {
                mesh_parts.push((index, baked.meshes.len(), primitive.material));
                baked.meshes.push(part);
            }
        }
        parts.push(mesh_parts);
    }
    for placed in &placements {
        let (source, transform) = (placed.instance, affine(placed.transform)?);
        let instance = |&(primitive, mesh, material)| BakedInstance {
            source,
            primitive,
            mesh,
            material,
            transform,
        };
        baked
            .instances
            .extend(parts[placed.mesh].iter().map(instance));
    }
    baked.warnings.dedup();
    Ok(baked)
}
