//! A model in floating point, whatever format it came from.
//!
//! Space is right-handed with +Y up, and front faces wind counter-clockwise. Colours are
//! display-referred, as the engine lights them: 0.5 shows as 128. Importers convert to both.

mod fit;
mod material;
mod mesh;
mod rig;
mod viewing;

pub use glam;
pub use image::RgbaImage;
pub use material::{Alpha, Filter, Material, TextureUse, Wrap};
pub(crate) use mesh::normal_matrix;
pub use mesh::{Bounds, Mesh, Primitive};
pub(crate) use rig::undo;
pub use rig::{Bone, Channel, Clip, Rig, Weights};
pub use viewing::{Camera, Light, LightKind, Projection};

use std::path::PathBuf;

use glam::DAffine3;

/// Everything that one model file shows.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// The shapes that instances place.
    pub meshes: Vec<Mesh>,
    /// The materials that primitives name.
    pub materials: Vec<Material>,
    /// The pictures that materials name, with straight alpha and the top row first.
    pub images: Vec<RgbaImage>,
    /// What is drawn, and where.
    pub instances: Vec<Instance>,
    /// Its bones and clips, if it has any.
    pub rig: Option<Rig>,
    /// How many triangles it had, if it has been simplified.
    pub simplified_from: Option<usize>,
    /// The file's first camera.
    pub camera: Option<Camera>,
    /// The file's lights.
    pub lights: Vec<Light>,
    /// What was left out or approximated, in sentences for the user.
    pub warnings: Vec<String>,
    /// The files that it was read from, its own first, and all others that it names.
    pub sources: Vec<PathBuf>,
}

/// A mesh placed in the world.
#[derive(Clone, Debug)]
pub struct Instance {
    /// The node's or object's name; it may be empty.
    pub name: String,
    /// An index into [`Model::meshes`].
    pub mesh: usize,
    /// From the mesh's space to the world. A negative determinant mirrors the mesh.
    pub transform: DAffine3,
}

impl Model {
    /// A model of one primitive at the origin, in one material.
    pub fn single(primitive: Primitive, material: Material) -> Self {
        let primitives = vec![Primitive {
            material: 0,
            ..primitive
        }];
        Self {
            meshes: vec![Mesh { primitives }],
            materials: vec![material],
            instances: vec![Instance {
                name: String::new(),
                mesh: 0,
                transform: DAffine3::IDENTITY,
            }],
            ..Self::default()
        }
    }

    /// [`Self::triangles`] before any simplifying.
    pub fn source_triangles(&self) -> usize {
        self.simplified_from.unwrap_or_else(|| self.triangles())
    }

    /// The number of triangles, counting a mesh once for each instance of it.
    pub fn triangles(&self) -> usize {
        let placed = self.instances.iter();
        placed
            .map(|instance| self.meshes[instance.mesh].triangle_count())
            .sum()
    }

    /// Every placed vertex, in world space.
    pub fn world_positions(&self) -> impl Iterator<Item = glam::DVec3> + Clone {
        self.instances.iter().flat_map(|instance| {
            let positions = self.meshes[instance.mesh].positions();
            positions.map(|position| instance.transform.transform_point3(position))
        })
    }

    /// The box and sphere around everything placed, in world space.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.world_positions())
    }
}
