//! Lays records out as a cartridge.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use halation_core::cartridge::characters::SkinRecord;
use halation_core::cartridge::{
    Header, Instance, MaterialRecord, MeshRecord, NONE, Preset, PresetRecord, Record, Role,
    Section, Source, Span, TextureRecord,
};
use halation_core::image::Texture;
use halation_core::light::Material;

use crate::bake::{BakedMaterial, BakedMesh, BakedModel};
use crate::import::MAX_FILE_BYTES;
use crate::{Original, Packed};

#[derive(Default)]
pub struct Writer {
    pub warnings: Vec<String>,
    pub sources: Vec<PathBuf>,
    pub source_triangles: usize,
    originals: Vec<Original>,
    sections: BTreeMap<[u8; 4], Vec<u8>>,
    /// Where arrays lie in the data section, by their hash, so that each is stored once.
    stored: HashMap<u64, Span>,
    hasher: RandomState,
}

impl Writer {
    /// Starts a cartridge that remembers what it is packed for.
    pub fn new(preset: Preset) -> Self {
        let mut writer = Self::default();
        writer.push(PresetRecord::new(preset));
        writer
    }

    /// Adds a record to its section, and returns its index there.
    pub fn push<T: Record>(&mut self, record: T) -> u32 {
        let index = self.count::<T>();
        let section = self.sections.entry(T::TAG).or_default();
        section.extend_from_slice(bytemuck::bytes_of(&record));
        index
    }

    /// Copies of a section's records so far.
    pub fn records<T: Record>(&self) -> Vec<T> {
        let section = self.sections.get(&T::TAG);
        bytemuck::pod_collect_to_vec(section.map_or(&[][..], Vec::as_slice))
    }

    /// Changes a record that [`Self::push`] has added.
    pub fn amend<T: Record>(&mut self, index: u32, change: impl FnOnce(&mut T)) {
        let section = self.sections.entry(T::TAG).or_default();
        let bytes = &mut section[index as usize * size_of::<T>()..][..size_of::<T>()];
        let mut record = bytemuck::pod_read_unaligned(bytes);
        change(&mut record);
        bytes.copy_from_slice(bytemuck::bytes_of(&record));
    }

    pub fn count<T: Record>(&self) -> u32 {
        (self.sections.get(&T::TAG).map_or(0, Vec::len) / size_of::<T>()) as u32
    }

    /// Puts an array into the data section.
    pub fn store(&mut self, bytes: &[u8]) -> Span {
        let data = self.sections.entry(u8::TAG).or_default();
        // A part of a large array is enough to tell it by, since a match is checked in full.
        let sample = Vec::from_iter(bytes.chunks(256).step_by(1 + (bytes.len() >> 18)));
        let hash = self.hasher.hash_one((bytes.len(), sample));
        let holds_them = |span: &&Span| data[span.offset as usize..].starts_with(bytes);
        let offset = self
            .stored
            .get(&hash)
            .filter(holds_them)
            .map(|span| span.offset);
        let offset = offset.unwrap_or_else(|| {
            let offset = data.len();
            data.extend_from_slice(bytes);
            data.resize(data.len().next_multiple_of(4), 0);
            offset as u32
        });
        let span = Span {
            offset,
            length: bytes.len() as u32,
        };
        self.stored.insert(hash, span);
        span
    }

    fn texture(&mut self, texture: Option<Texture<'_>>) -> u32 {
        let Some(texture) = texture else { return NONE };
        let record = TextureRecord::new(&texture, |bytes| self.store(bytes));
        let section = self
            .sections
            .get(&TextureRecord::TAG)
            .map_or(&[][..], Vec::as_slice);
        let mut earlier = section.chunks(size_of::<TextureRecord>());
        let same = earlier.position(|bytes| bytes == bytemuck::bytes_of(&record));
        same.map_or_else(|| self.push(record), |index| index as u32)
    }

    pub fn material(&mut self, material: &Material<'_>) -> u32 {
        let textures = [material.texture, material.emission_texture].map(|it| self.texture(it));
        self.push(MaterialRecord::new(material, textures))
    }

    /// A skin stays as it was bound until a character [claims](Self::claim) it.
    pub fn mesh(&mut self, baked: &BakedMesh) -> u32 {
        let record = MeshRecord::new(&baked.view(), |bytes| self.store(bytes));
        let mesh = self.push(record);
        if !baked.weights().is_empty() {
            let weights = self.store(bytemuck::cast_slice(baked.weights()));
            self.push(SkinRecord {
                mesh,
                character: NONE,
                weights,
            });
        }
        mesh
    }

    /// The mesh that is this one as a character poses it. Characters share a skin's arrays.
    pub fn claim(&mut self, mesh: u32, character: u32) -> u32 {
        let (skins, meshes) = (self.records::<SkinRecord>(), self.records::<MeshRecord>());
        let Some(index) = skins.iter().position(|it| it.mesh == mesh) else {
            return mesh;
        };
        if skins[index].character == NONE {
            self.amend(index as u32, |it: &mut SkinRecord| it.character = character);
            return mesh;
        }
        let is_same = |it: &&SkinRecord| {
            (it.character, it.weights) == (character, skins[index].weights)
                && meshes[it.mesh as usize] == meshes[mesh as usize]
        };
        skins
            .iter()
            .find(is_same)
            .map(|it| it.mesh)
            .unwrap_or_else(|| {
                let mesh = self.push(meshes[mesh as usize]);
                self.push(SkinRecord {
                    mesh,
                    character,
                    ..skins[index]
                });
                mesh
            })
    }

    /// Adds a model where it stands.
    pub fn model(&mut self, model: &BakedModel, role: Role) {
        for instance in self.assets(model, role) {
            self.push(instance);
        }
        if role == Role::SUBJECT {
            self.source_triangles += model.source_triangles;
        }
    }

    /// Adds a model's meshes and materials, and returns the instances that would draw it.
    pub fn assets(&mut self, model: &BakedModel, role: Role) -> Vec<Instance> {
        let first_mesh = self.count::<MeshRecord>();
        for mesh in &model.meshes {
            self.mesh(mesh);
        }
        // Storing a texture reads all of it, and many materials may share one.
        let mut textures = HashMap::new();
        let material = |(index, baked): (usize, &BakedMaterial)| {
            let view = model.material(index);
            let uses = [
                (baked.texture, view.texture),
                (baked.emission_texture, view.emission_texture),
            ];
            let stored = uses.map(|(sampler, texture)| {
                let key =
                    sampler.map(|it| (it.texture, it.wrap.map(|it| it as u8), it.filter as u8));
                *textures.entry(key).or_insert_with(|| self.texture(texture))
            });
            self.push(MaterialRecord::new(&view, stored))
        };
        let materials: Vec<_> = model.materials.iter().enumerate().map(material).collect();
        self.warnings.extend_from_slice(&model.warnings);
        let instances = model.instances.iter().map(|instance| Instance {
            node: NONE,
            mesh: first_mesh + instance.mesh as u32,
            material: materials[instance.material],
            role,
            transform: instance.transform,
        });
        let records: Vec<_> = instances.collect();
        if let Some(original) = &model.original {
            let pairs = records.iter().zip(&model.instances);
            self.originals.extend(pairs.map(|(&record, it)| Original {
                record,
                model: original.clone(),
                instance: it.source,
                primitive: it.primitive,
            }));
        }
        records
    }

    /// Refuses to go on once there is more than could be read back.
    pub fn check_size(&self) -> Result<()> {
        let bytes: usize = self.sections.values().map(Vec::len).sum();
        ensure!(
            (bytes as u64) < MAX_FILE_BYTES,
            "the cartridge would be larger than the limit of {} MB; use fewer or smaller textures",
            MAX_FILE_BYTES / 1_000_000
        );
        Ok(())
    }

    pub fn finish(mut self) -> Result<Packed> {
        self.push(Source {
            triangles: self.source_triangles.try_into()?,
        });
        self.check_size()?;
        let start = size_of::<Header>() + self.sections.len() * size_of::<Section>();
        let length = start + self.sections.values().map(Vec::len).sum::<usize>();
        let mut words = vec![0; length.div_ceil(4)];
        let bytes = &mut bytemuck::cast_slice_mut(&mut words)[..length];
        let (mut table, mut offset) = (Vec::new(), start);
        for (&tag, section) in &self.sections {
            let span = Span {
                offset: offset as u32,
                length: section.len() as u32,
            };
            table.push(Section { tag, span });
            bytes[offset..][..section.len()].copy_from_slice(section);
            offset += section.len();
        }
        bytes[size_of::<Header>()..start].copy_from_slice(bytemuck::cast_slice(&table));
        let (header, body) = bytes.split_at_mut(size_of::<Header>());
        header.copy_from_slice(bytemuck::bytes_of(&Header::sealing(
            body,
            self.sections.len() as u32,
        )));

        let mut packed = Packed::from_sealed(words, length)?;
        (packed.warnings, packed.sources) = (distinct(self.warnings), distinct(self.sources));
        packed.originals = self.originals;
        Ok(packed)
    }
}

fn distinct<T: Clone + Eq + std::hash::Hash>(mut items: Vec<T>) -> Vec<T> {
    let mut seen = std::collections::HashSet::new();
    items.retain(|item| seen.insert(item.clone()));
    items
}
