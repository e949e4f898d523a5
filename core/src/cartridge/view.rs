//! The cartridge itself: its checks, and what it lends.

use core::fmt;

use super::container::Container;
use super::{
    BillboardRecord, CameraRecord, CartridgeError, DialRecord, Instance, Label, LightRecord,
    LineRecord, MaterialRecord, MeshRecord, NONE, Node, Preset, PresetRecord, Quality, Record,
    Span, Step, TextureRecord,
};
use crate::geometry::Mesh;
use crate::image::Texture;
use crate::light::Material;

/// Packed bytes that have been checked. It copies nothing, and is cheap to copy.
///
/// ```
/// use halation_core::cartridge::{Cartridge, CartridgeError};
///
/// assert_eq!(Cartridge::new(b"glTF").err(), Some(CartridgeError::Foreign));
/// ```
#[derive(Clone, Copy)]
pub struct Cartridge<'a> {
    container: Container<'a>,
    // These are wanted for each object in each band, so they are looked up once.
    data: &'a [u8],
    meshes: &'a [MeshRecord],
    textures: &'a [TextureRecord],
    materials: &'a [MaterialRecord],
    instances: &'a [Instance],
}

impl<'a> Cartridge<'a> {
    /// The most clusters and objects that a frame may draw, which bounds the time it can take.
    pub const MAX_LOAD: u64 = 1 << 20;

    /// Checks `bytes`, which start at a multiple of 4 and may go on past the cartridge's end.
    ///
    /// # Errors
    /// See [`CartridgeError`].
    pub fn new(bytes: &'a [u8]) -> Result<Self, CartridgeError> {
        let container = Container::open(bytes)?;
        if !container.is_intact() {
            return Err(CartridgeError::Damaged);
        }
        Self::check(container)
    }

    /// As [`Self::new`] without the checksum, the one check that reads every byte. It is for
    /// bytes that are known to be intact: damage may show in the picture, but cannot panic.
    ///
    /// # Errors
    /// See [`CartridgeError`].
    pub fn without_checksum(bytes: &'a [u8]) -> Result<Self, CartridgeError> {
        Self::check(Container::open(bytes)?)
    }

    fn check(container: Container<'a>) -> Result<Self, CartridgeError> {
        let cartridge = Self {
            container,
            data: container.section()?,
            meshes: container.section()?,
            textures: container.section()?,
            materials: container.section()?,
            instances: container.section()?,
        };
        cartridge.check_assets()?;
        cartridge.check_scene()?;
        if cartridge.load() > Self::MAX_LOAD {
            return Err(CartridgeError::TooLarge);
        }
        Ok(cartridge)
    }

    /// Its bytes, without what followed them.
    pub const fn bytes(&self) -> &'a [u8] {
        self.container.bytes
    }

    /// The CRC-32 of its contents, which tells cartridges apart.
    pub const fn checksum(&self) -> u32 {
        self.container.header.checksum
    }

    /// The preset that it was packed for. It plays at any.
    pub fn preset(&self) -> Preset {
        let record = self.records().first();
        record.and_then(PresetRecord::view).unwrap_or_default()
    }

    /// Every record of one kind.
    pub fn records<T: Record>(&self) -> &'a [T] {
        self.container.section().unwrap_or_default()
    }

    /// A record of which a cartridge has one or none.
    pub fn single<T: Record>(&self) -> Option<&'a T> {
        self.records().first()
    }

    /// An array in the data section, if it is whole and inside it.
    pub fn array<T: bytemuck::Pod>(&self, span: Span) -> Option<&'a [T]> {
        span.of(self.data)
    }

    /// How many times across and down a panel shows each pixel.
    pub fn scale(&self) -> u16 {
        self.single().map_or(1, |it: &Quality| it.scale.clamp(1, 2))
    }

    /// A dial's name, if it is the user's to turn.
    pub(crate) fn dial_name(&self, dial: &DialRecord) -> Option<&'a str> {
        let name = str::from_utf8(self.array(dial.name)?).ok();
        name.filter(|name| !name.is_empty())
    }

    /// Each mesh in its place.
    pub const fn instances(&self) -> &'a [Instance] {
        self.instances
    }

    /// A mesh, if there are that many.
    pub fn mesh(&self, index: u32) -> Option<Mesh<'a>> {
        self.meshes.get(index as usize)?.view(self.data)
    }

    /// A texture, if there are that many.
    pub fn texture(&self, index: u32) -> Option<Texture<'a>> {
        self.textures.get(index as usize)?.view(self.data)
    }

    /// A material with its textures, if there are that many.
    pub fn material(&self, index: u32) -> Option<Material<'a>> {
        let record = self.materials.get(index as usize)?;
        record.view(record.textures.map(|texture| self.texture(texture)))
    }

    /// Whether what lies behind a material shows through it.
    pub(crate) fn is_blended(&self, material: u32) -> bool {
        let record = self.materials.get(material as usize);
        record.is_some_and(MaterialRecord::is_blended)
    }

    /// A label's text, if it is one of this cartridge's.
    pub fn text(&self, label: &Label) -> Option<&'a str> {
        let bytes = label.text.of(self.data)?;
        str::from_utf8(bytes.get(..Label::MAX_BYTES).unwrap_or(bytes)).ok()
    }

    /// How many nodes, instances, lines and billboards it has. Each takes room in the arena.
    pub fn places(&self) -> usize {
        self.records::<Node>().len()
            + self.instances.len()
            + self.records::<LineRecord>().len()
            + self.records::<BillboardRecord>().len()
    }

    /// How many matrices simulations give to its nodes.
    pub(crate) fn drivers(&self) -> usize {
        let drivers = self.records().iter().map(|node: &Node| node.driver);
        let last = drivers.filter(|&driver| driver != NONE).max();
        last.map_or(0, |last| last as usize + 1)
    }

    fn load(&self) -> u64 {
        let meshes = self.instances.iter().filter_map(|i| self.mesh(i.mesh));
        let clusters: u64 = meshes.map(|mesh| mesh.clusters.len() as u64).sum();
        clusters + self.places() as u64 + self.records::<Label>().len() as u64
    }

    fn require<T: Record>(&self, sound: impl FnMut(&T) -> bool) -> Result<(), CartridgeError> {
        let all = self.container.section()?.iter().all(sound);
        all.then_some(()).ok_or(CartridgeError::Damaged)
    }

    fn check_assets(&self) -> Result<(), CartridgeError> {
        self.require(|preset: &PresetRecord| preset.view().is_some())?;
        self.require(|mesh: &MeshRecord| mesh.view(self.data).is_some())?;
        self.require(|texture: &TextureRecord| texture.view(self.data).is_some())?;
        self.require(|material: &MaterialRecord| {
            let known = |&texture| optional(texture, self.textures.len());
            material.view([None; 2]).is_some() && material.textures.iter().all(known)
        })
    }

    fn check_scene(&self) -> Result<(), CartridgeError> {
        let (mut nodes, steps) = (0, self.records());
        self.require(|node: &Node| {
            nodes += 1;
            optional(node.parent, nodes - 1)
                && optional(node.driver, self.records::<Node>().len())
                && node.steps(steps).is_some()
        })?;
        let node = |index| optional(index, nodes);
        let material = |index: u32| (index as usize) < self.materials.len();
        let mesh = |index: u32| (index as usize) < self.meshes.len();
        self.require(|step: &Step| step.kind <= Step::TRANSLATE && step.motion <= Step::SWING)?;
        self.require(|it: &Instance| node(it.node) && mesh(it.mesh) && material(it.material))?;
        self.require(|line: &LineRecord| node(line.node))?;
        self.require(|it: &BillboardRecord| node(it.node) && material(it.material))?;
        self.require(|it: &Label| {
            node(it.node) && it.kind <= Label::MATRIX && self.text(it).is_some()
        })?;
        self.require(|it: &LightRecord| node(it.node) && it.kind <= LightRecord::POINT)?;
        self.require(|it: &CameraRecord| it.projection <= CameraRecord::OFF_AXIS)
    }
}

fn optional(index: u32, count: usize) -> bool {
    index == NONE || (index as usize) < count
}

impl fmt::Debug for Cartridge<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Cartridge")
            .field(self.container.header)
            .finish()
    }
}
