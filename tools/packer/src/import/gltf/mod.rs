//! glTF 2.0, in its JSON and binary forms.

mod accessor;
mod animation;
pub(crate) mod color;
mod document;
mod material;
mod nodes;
mod primitive;
mod schema;
mod skin;
mod textures;
mod viewing;

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};
use glam::DAffine3;

use self::animation::Rigger;
use self::document::Document;
use self::nodes::Hierarchy;
use self::primitive::Pose;
use self::schema::{Node, follow};
use self::textures::{Mapping, Textures};
use super::files::Missing;
use super::{check_piece_count, check_triangle_count, warn};
use crate::model::{Instance, Mesh, Model, Weights};

pub(super) fn read(bytes: &[u8], folder: &Path) -> Result<Model> {
    // Which mesh or accessor first needed a missing file is of no help in finding it.
    import(bytes, folder).map_err(|error| match error.downcast::<Missing>() {
        Ok(missing) => missing.into(),
        Err(error) => error,
    })
}

fn import(bytes: &[u8], folder: &Path) -> Result<Model> {
    let mut model = Model::default();
    let mut document = Document::parse(bytes, folder, &mut model.warnings)?;
    let root = &mut document.root;
    if root.nodes.is_empty() {
        // A library of meshes with nothing to place them: show them where they are.
        root.scenes.clear();
        root.nodes.extend((0..root.meshes.len()).map(|mesh| Node {
            mesh: Some(mesh),
            ..Node::default()
        }));
    }
    animation::unfold(root);
    let hierarchy = Hierarchy::new(&document.root)?;
    let mut importer = Importer {
        document: &document,
        hierarchy: &hierarchy,
        rigger: Rigger::new(&document.root, &hierarchy),
        textures: Textures::new(&document),
        materials: HashMap::new(),
        meshes: HashMap::new(),
        model,
    };
    // Sizes come first, so that a model past the limits is refused before its data is read.
    for (index, copies) in importer.placements()? {
        importer.place(index, &copies)?;
    }
    importer.add_camera();
    importer.add_lights()?;
    importer.rigger.finish(&document, &mut importer.model);
    material::drop_needless_blending(&mut importer.model);
    Ok(Model {
        sources: document.files(),
        ..importer.model
    })
}

/// A mesh's index, its skin's or else the bone that carries it, and the bits of its morph weights.
type MeshKey = (usize, [Option<usize>; 2], Vec<u64>);

/// Converts meshes, materials and images when a shown node first needs them.
struct Importer<'a> {
    document: &'a Document<'a>,
    hierarchy: &'a Hierarchy,
    rigger: Rigger<'a>,
    textures: Textures<'a>,
    /// By the file's index, where `None` is the default material: the model's index.
    materials: HashMap<Option<usize>, (usize, Option<Mapping>)>,
    meshes: HashMap<MeshKey, usize>,
    model: Model,
}

impl<'a> Importer<'a> {
    fn shown(&self) -> impl Iterator<Item = (usize, &'a Node)> + use<'a> {
        let nodes = &self.document.root.nodes;
        self.hierarchy
            .shown
            .iter()
            .map(move |&index| (index, &nodes[index]))
    }

    /// Each node that shows triangles, with the copies that it makes of its mesh.
    fn placements(&mut self) -> Result<Vec<(usize, Vec<DAffine3>)>> {
        let (mut placements, mut triangles) = (Vec::new(), 0usize);
        let (mut instances, mut pieces) = (0, 0);
        for (index, node) in self.shown() {
            let Some(mesh) = node.mesh else { continue };
            let mut each = 0usize;
            let primitives = &follow(&self.document.root.meshes, mesh, "mesh")?.primitives;
            for source in primitives {
                match primitive::triangle_count(self.document, source)? {
                    Some(count) => each = each.saturating_add(count),
                    None => warn(&mut self.model.warnings, "points and lines are not drawn"),
                }
            }
            if each > 0 {
                let copies =
                    nodes::copies(self.document, node).with_context(|| format!("node {index}"))?;
                triangles = triangles.saturating_add(each.saturating_mul(copies.len()));
                instances += copies.len();
                pieces += copies.len() * primitives.len();
                check_triangle_count(triangles)?;
                check_piece_count(pieces)?;
                nodes::check_instance_count(instances)?;
                placements.push((index, copies));
            }
        }
        Ok(placements)
    }

    fn place(&mut self, index: usize, copies: &[DAffine3]) -> Result<()> {
        let node = &self.document.root.nodes[index];
        let Some(source_index) = node.mesh else {
            return Ok(());
        };
        let source = &self.document.root.meshes[source_index];
        let has_joints = source
            .primitives
            .iter()
            .any(|it| it.attributes.contains_key("JOINTS_0"));
        let skin = node.skin.filter(|_| has_joints);
        let weights = node.weights.as_ref().unwrap_or(&source.weights);
        let carrier = skin.map_or_else(|| self.rigger.carrier(index), |_| None);
        let key = (
            source_index,
            [skin, carrier],
            weights.iter().map(|weight| weight.to_bits()).collect(),
        );
        if !self.meshes.contains_key(&key) {
            let mesh = self.mesh(source, skin, weights);
            let mut mesh = mesh.with_context(|| describe("mesh", source_index, &source.name))?;
            for (part, &bone) in mesh.primitives.iter_mut().zip(carrier.iter().cycle()) {
                part.weights = Some(vec![Weights::on(bone); part.positions.len()]);
            }
            self.meshes.insert(key.clone(), self.model.meshes.len());
            self.model.meshes.push(mesh);
        }
        // Joints alone place a skinned mesh.
        let world = if skin.is_some() {
            DAffine3::IDENTITY
        } else {
            self.hierarchy.world[index]
        };
        let mesh = self.meshes[&key];
        let instance = |&copy| Instance {
            name: node.name.clone(),
            mesh,
            transform: world * copy,
        };
        self.model.instances.extend(copies.iter().map(instance));
        Ok(())
    }

    fn mesh(
        &mut self,
        source: &schema::Mesh,
        skin: Option<usize>,
        morph_weights: &[f64],
    ) -> Result<Mesh> {
        let joints = skin
            .map(|skin| skin::joints(self.document, skin, &self.hierarchy.world, &mut self.rigger));
        let pose = Pose {
            morph_weights,
            joints: &joints.transpose()?.unwrap_or_default(),
        };
        let mut mesh = Mesh::default();
        for part in &source.primitives {
            let (material, mapping) = self.material(part.material)?;
            if let Some(mut primitive) = primitive::read(self.document, part, &pose, mapping)? {
                primitive.material = material;
                mesh.primitives.push(primitive);
            }
        }
        Ok(mesh)
    }

    fn material(&mut self, index: Option<usize>) -> Result<(usize, Option<Mapping>)> {
        if let Some(&known) = self.materials.get(&index) {
            return Ok(known);
        }
        let source = match index {
            Some(index) => follow(&self.document.root.materials, index, "material")?,
            None => &schema::Material::default(),
        };
        let described = describe("material", index.unwrap_or_default(), &source.name);
        self.textures.material.clone_from(&described);
        let (material, mapping) =
            material::convert(source, &mut self.textures, &mut self.model).context(described)?;
        let added = (self.model.materials.len(), mapping);
        self.model.materials.push(material);
        self.materials.insert(index, added);
        Ok(added)
    }

    /// The model is worth seeing without its camera, so a faulty one is only a warning.
    fn add_camera(&mut self) {
        let cameras = self
            .shown()
            .filter_map(|(index, node)| Some((node.camera?, index)));
        let Some((first, node)) = cameras.min() else {
            return;
        };
        let source = follow(&self.document.root.cameras, first, "camera");
        match source.and_then(|source| viewing::camera(source, self.hierarchy.world[node])) {
            Ok(camera) => self.model.camera = Some(camera),
            Err(error) => warn(
                &mut self.model.warnings,
                format!("camera {first} is ignored: {error}"),
            ),
        }
    }

    fn add_lights(&mut self) -> Result<()> {
        for (index, node) in self.shown() {
            let Some(placed) = &node.extensions.light else {
                continue;
            };
            let source = follow(
                &self.document.root.extensions.lights.lights,
                placed.light,
                "light",
            )?;
            let light = viewing::light(
                source,
                self.hierarchy.world[index],
                &mut self.model.warnings,
            )?;
            self.model.lights.push(light);
        }
        Ok(())
    }
}

fn describe(kind: &str, index: usize, name: &str) -> String {
    if name.is_empty() {
        format!("{kind} {index}")
    } else {
        format!("{kind} \"{name}\"")
    }
}
