//! Puts the placed objects into the cartridge, merged where they may be.

use std::collections::HashMap;

use anyhow::Result;
use glam::{DAffine3, Vec3, Vec4};
use halation_core::cartridge::{self, Role};
use halation_core::light::{Blend, Shading};

use super::baking::Oven;
use super::bodies::Piece;
use super::parts::Part;
use super::{Builder, materials};
use crate::bake::BakedModel;
use crate::model::{Alpha, Instance, Material, Mesh, Model, Primitive};
use crate::shapes;

/// The most that a material's colour can multiply vertex colours by.
const BRIGHTEST: f32 = 8.0;
/// A material's equal is looked for among so many, since a model may have tens of thousands.
const RECENT_MATERIALS: usize = 256;

/// Everything to draw as one model, so that each texture is baked once.
#[derive(Default)]
struct Cast {
    model: Model,
    /// For each material, how its table asks for it to be lit.
    shadings: Vec<Option<Shading>>,
    /// The mesh for a mesh of the world's, in the bits of a tint.
    shared: HashMap<(usize, [u32; 3]), usize>,
}

impl Cast {
    /// Colours above 1 move from the vertices, which cannot hold them, to the material.
    fn wear(
        &mut self,
        mut mesh: Primitive,
        mut material: Material,
        shading: Option<Shading>,
    ) -> Primitive {
        let colors = mesh.colors.as_deref_mut().unwrap_or_default();
        let peak = colors
            .iter()
            .fold(1.0, |peak, it| it.truncate().max_element().max(peak));
        let gain = Vec3::splat(peak.min(BRIGHTEST)).extend(1.0);
        colors
            .iter_mut()
            .for_each(|it| *it = (*it / gain).min(Vec4::ONE));
        material.color *= gain;
        let same = |(a, b): (&Material, &Option<Shading>)| *a == material && *b == shading;
        let known = self.model.materials.iter().zip(&self.shadings);
        let first = known.len().saturating_sub(RECENT_MATERIALS);
        let known = known.skip(first).position(same).map(|it| first + it);
        mesh.material = known.unwrap_or_else(|| {
            self.model.materials.push(material);
            self.shadings.push(shading);
            self.shadings.len() - 1
        });
        mesh
    }

    fn add_mesh(&mut self, primitives: Vec<Primitive>) -> usize {
        self.model.meshes.push(Mesh { primitives });
        self.model.meshes.len() - 1
    }

    fn place(&mut self, mesh: usize, transform: DAffine3) {
        self.model.instances.push(Instance {
            name: String::new(),
            mesh,
            transform,
        });
    }
}

impl<'a> Builder<'a> {
    pub(super) fn store_objects(&mut self) -> Result<()> {
        let pieces = std::mem::take(&mut self.store.pieces);
        let (groups, oven) = (self.group(&pieces), self.oven(&pieces));
        let mut cast = Cast::default();
        let mut ends = Vec::new();
        for group in &groups {
            if group[0].merges {
                self.merge(&mut cast, group, oven.as_ref());
            } else {
                self.share(&mut cast, group[0]);
            }
            ends.push(cast.model.instances.len());
        }
        let mut baked = self.bake(cast.model)?;
        for (material, shading) in baked.materials.iter_mut().zip(cast.shadings) {
            material.surface.shading = shading.unwrap_or(material.surface.shading);
        }
        self.put_nearest_first(&mut baked, &groups, &ends);
        let stored = self.writer.assets(&baked, Role::SUBJECT);
        let mut stored = stored.into_iter().zip(&baked.instances).peekable();
        for (group, end) in groups.iter().zip(ends) {
            let own = std::iter::from_fn(|| stored.next_if(|it| it.1.source < end));
            self.add_part(group, own.map(|it| it.0));
        }
        self.writer.check_size()
    }

    /// Orders each merged mesh that writes depth by where the camera starts. `ends` are those of
    /// the groups' instances.
    fn put_nearest_first(&self, baked: &mut BakedModel, groups: &[Vec<&Piece>], ends: &[usize]) {
        let camera = self.file.camera.as_ref();
        let Some(eye) = camera.and_then(|it| it.get_ref().position.as_ref()) else {
            return;
        };
        for placed in &baked.instances {
            let piece = groups[ends.partition_point(|&end| end <= placed.source)][0];
            let blend = baked.materials[placed.material].surface.blend;
            if piece.merges && matches!(blend, Blend::Opaque | Blend::Mask { .. }) {
                let eye =
                    crate::model::undo(piece.carrier.poses[0]).transform_point3(eye.first().0);
                let origin = placed.transform.translation.to_array().map(f64::from);
                baked.meshes[placed.mesh].put_nearest_first(eye - glam::DVec3::from(origin));
            }
        }
    }

    /// Bakes a model whose images are the world's.
    pub(super) fn bake(&mut self, mut model: Model) -> Result<BakedModel> {
        model.images = std::mem::take(&mut self.world.images);
        let baked = self.fit.bake(&model, self.preset);
        self.world.images = model.images;
        baked
    }

    /// The pieces that move together and answer to the same names. What is blended by alpha stays
    /// apart, so that it can be sorted.
    fn group<'p>(&self, pieces: &'p [Piece<'a>]) -> Vec<Vec<&'p Piece<'a>>> {
        let (mut groups, mut places) = (Vec::<Vec<_>>::new(), HashMap::new());
        for piece in pieces {
            let is_blended = |(mesh, _): (&Primitive, _)| {
                self.world.materials[mesh.material].alpha == Alpha::Blend
            };
            let mut place = groups.len();
            if piece.merges && !self.primitives(&piece.body).any(is_blended) {
                place = *places
                    .entry((piece.carrier.node, &piece.carrier.names))
                    .or_insert(place);
            }
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(piece);
        }
        groups
    }

    fn share(&self, cast: &mut Cast, piece: &Piece) {
        let tint = piece.carrier.tint;
        for instance in &piece.body.instances {
            let key = (instance.mesh, tint.to_array().map(f32::to_bits));
            let mesh = cast.shared.get(&key).copied().unwrap_or_else(|| {
                let wear = |mesh: &Primitive| {
                    let finish = &self.store.finishes[mesh.material];
                    let mut material = finish.material.clone();
                    materials::tint(&mut material, tint);
                    cast.wear(mesh.clone(), material, finish.shading())
                };
                let primitives = self.world.meshes[instance.mesh]
                    .primitives
                    .iter()
                    .map(wear)
                    .collect();
                cast.add_mesh(primitives)
            });
            cast.shared.insert(key, mesh);
            cast.place(mesh, piece.carrier.local * instance.transform);
        }
    }

    /// Makes one mesh of some pieces. Colours and light go into the vertices, so materials that
    /// differ in nothing else become one.
    fn merge(&self, cast: &mut Cast, group: &[&Piece], oven: Option<&Oven>) {
        let mut heaps: Vec<(_, Vec<Primitive>)> = Vec::new();
        let mut meshes = Vec::new();
        for piece in group {
            for (mesh, to_body) in self.primitives(&piece.body) {
                let mut mesh = mesh.clone();
                mesh.transform(piece.carrier.local * to_body);
                let color =
                    self.world.materials[mesh.material].color.truncate() * piece.carrier.tint;
                let colors = mesh
                    .colors
                    .get_or_insert_with(|| vec![Vec4::ONE; mesh.positions.len()]);
                colors.iter_mut().for_each(|it| *it *= color.extend(1.0));
                mesh.uvs
                    .get_or_insert_with(|| vec![glam::Vec2::ZERO; mesh.positions.len()]);
                meshes.push((mesh, piece.carrier.tint));
            }
        }
        if let Some(oven) = oven {
            oven.light(
                meshes.iter_mut().map(|it| &mut it.0).collect(),
                &self.store.finishes,
                &group[0].carrier,
            );
        }
        for (mesh, tint) in meshes {
            let finish = &self.store.finishes[mesh.material];
            let mut material = finish.material.clone();
            materials::tint(&mut material, tint);
            material.color = Vec3::ONE.extend(material.color.w);
            material.unlit |= finish.is_baked();
            material.name.clear();
            let kind = (material, finish.shading());
            match heaps.iter_mut().find(|it| it.0 == kind) {
                Some(heap) => heap.1.push(mesh),
                None => heaps.push((kind, vec![mesh])),
            }
        }
        let wear = |((material, shading), heap)| cast.wear(shapes::join(heap), material, shading);
        let primitives = heaps.into_iter().map(wear).collect();
        let mesh = cast.add_mesh(primitives);
        cast.place(mesh, DAffine3::IDENTITY);
    }

    fn add_part(
        &mut self,
        group: &[&Piece<'a>],
        stored: impl Iterator<Item = cartridge::Instance>,
    ) {
        let carrier = &group[0].carrier;
        let (first, first_in_world) = (
            self.writer.count::<cartridge::Instance>(),
            self.world.instances.len(),
        );
        for instance in stored {
            self.writer.push(cartridge::Instance {
                node: carrier.node,
                ..instance
            });
        }
        for piece in group {
            self.world
                .instances
                .extend(piece.body.instances.iter().map(|it| Instance {
                    transform: piece.carrier.to_world() * it.transform,
                    ..it.clone()
                }));
        }
        self.parts.push(Part {
            names: carrier.names.clone(),
            node: carrier.node,
            pose: carrier.poses[0],
            moves: carrier.moves(),
            stored: first..self.writer.count::<cartridge::Instance>(),
            in_world: first_in_world..self.world.instances.len(),
        });
    }
}
