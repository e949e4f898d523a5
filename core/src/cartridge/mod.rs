//! A checked view of packed assets, read in place from flash.
//!
//! A cartridge is a header, a table of sections, and the sections. Each section is an array of
//! one kind of [`Record`], so a new subject adds a record type and nothing else changes. The
//! packer writes the very structs that are read here. docs/formats.md gives the layout.

mod assets;
pub mod characters;
mod container;
mod graph;
mod keys;
pub mod lens;
pub mod lightning;
mod look;
mod preset;
pub mod sand;
pub mod shadows;
pub mod sky;
mod view;
pub mod whiteboard;

pub use assets::{MaterialRecord, MeshRecord, TextureRecord};
pub use container::{CartridgeError, Header, NONE, Record, Section, Span};
pub use graph::{BillboardRecord, Cycle, Instance, Label, LineRecord, Node, Role, Source, Step};
pub use keys::{CameraPath, Dial, DialRecord, Key, Track};
pub use look::{Ambient, Backdrop, CameraRecord, LightRecord, ScrollRecord};
pub use preset::{Preset, PresetRecord, Quality};
pub use view::Cartridge;
