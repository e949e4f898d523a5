//! A cartridge in memory.

use std::path::PathBuf;

use anyhow::Result;
use halation_core::cartridge::{
    Cartridge, CartridgeError, LightRecord, MaterialRecord, MeshRecord, Role, Source, Span,
    TextureRecord,
};
use serde::Serialize;

use crate::Original;

/// The checked bytes of a cartridge.
#[derive(Clone, Debug)]
pub struct Packed {
    /// What was left out or approximated, in sentences for the user.
    pub warnings: Vec<String>,
    /// What was done to fit a board, in sentences for the user.
    pub changes: Vec<String>,
    /// Every file that was read, and the others that those name.
    pub sources: Vec<PathBuf>,
    /// What its meshes were baked from, if the [`Target`](crate::Target) asked to keep that.
    pub originals: Vec<Original>,
    /// Words, because a cartridge is read in place and must be aligned.
    words: Vec<u32>,
    length: usize,
}

/// What a cartridge holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Summary {
    /// Triangles in the models that were read, once for each instance.
    pub source_triangles: usize,
    /// Triangles that are drawn, once for each instance and without the floor.
    pub triangles: usize,
    /// Stored vertices.
    pub vertices: usize,
    /// Stored meshes.
    pub meshes: usize,
    /// Meshes in their places.
    pub instances: usize,
    /// Stored materials.
    pub materials: usize,
    /// Stored textures.
    pub textures: usize,
    /// Directional and point lights.
    pub lights: usize,
    /// The size of the whole cartridge.
    pub bytes: usize,
    /// The part of it that is meshes.
    pub mesh_bytes: usize,
    /// The part of it that is textures.
    pub texture_bytes: usize,
}

impl Packed {
    /// Copies and checks a cartridge. Bytes after its end are dropped.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let words = bytemuck::pod_collect_to_vec(bytes);
        Self::checked_by(words, bytes.len(), |aligned| Cartridge::new(aligned))
    }

    /// The same for so many bytes of some words, whose checksum has just been computed.
    pub(crate) fn from_sealed(words: Vec<u32>, length: usize) -> Result<Self> {
        Self::checked_by(words, length, |aligned| {
            Cartridge::without_checksum(aligned)
        })
    }

    fn checked_by(
        words: Vec<u32>,
        length: usize,
        check: fn(&[u8]) -> Result<Cartridge<'_>, CartridgeError>,
    ) -> Result<Self> {
        let aligned = &bytemuck::cast_slice(&words)[..length];
        let length = check(aligned)?.bytes().len();
        Ok(Self {
            warnings: Vec::new(),
            changes: Vec::new(),
            sources: Vec::new(),
            originals: Vec::new(),
            words,
            length,
        })
    }

    /// The bytes, which start at a multiple of 4.
    pub fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.length]
    }

    /// The view that a stage plays.
    pub fn cartridge(&self) -> Cartridge<'_> {
        Cartridge::without_checksum(self.bytes()).expect("the bytes were checked and cannot change")
    }

    /// Counts what it holds.
    pub fn summary(&self) -> Summary {
        let cartridge = self.cartridge();
        let meshes: &[MeshRecord] = cartridge.records();
        let textures: &[TextureRecord] = cartridge.records();
        let subjects = cartridge
            .instances()
            .iter()
            .filter(|it| it.role == Role::SUBJECT);
        let stored = (0..meshes.len() as u32).filter_map(|mesh| cartridge.mesh(mesh));
        let source = cartridge.records::<Source>().first();
        Summary {
            source_triangles: source.map_or(0, |source| source.triangles as usize),
            triangles: subjects
                .filter_map(|instance| cartridge.mesh(instance.mesh))
                .map(|mesh| mesh.triangles.len())
                .sum(),
            vertices: stored.map(|mesh| mesh.positions.len()).sum(),
            meshes: meshes.len(),
            instances: cartridge.instances().len(),
            materials: cartridge.records::<MaterialRecord>().len(),
            textures: textures.len(),
            lights: cartridge.records::<LightRecord>().len(),
            bytes: self.length,
            mesh_bytes: bytes_in(meshes.iter().flat_map(|mesh| mesh.arrays)),
            texture_bytes: bytes_in(textures.iter().flat_map(|it| [it.texels, it.palette])),
        }
    }
}

/// Records may share an array, which counts once.
fn bytes_in(spans: impl Iterator<Item = Span>) -> usize {
    let distinct: std::collections::BTreeSet<_> = spans.map(|it| (it.offset, it.length)).collect();
    distinct.iter().map(|&(_, length)| length as usize).sum()
}
