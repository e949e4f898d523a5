//! Scene files: TOML in, a cartridge out.

mod baking;
mod bodies;
mod camera;
mod characters;
mod copies;
mod daylight;
mod dials;
mod forms;
mod keyed;
mod labels;
mod lens;
mod lightning;
mod look;
mod materials;
mod names;
mod objects;
mod paint;
mod parts;
mod rays;
mod sand;
mod schema;
mod shadows;
mod sky;
mod sprites;
mod steps;
mod store;
mod values;
mod variants;
pub mod whiteboard;

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use anyhow::{Error, Result, anyhow, bail, ensure};
use halation_core::cartridge::NONE;
use halation_core::stage::Preset;
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, Deserializer};

use self::bodies::Store;
use self::objects::Carrier;
use self::parts::Part;
use self::schema::{File, Name};
use self::variants::Variant;
use crate::fit::Fit;
use crate::model::Model;
use crate::writer::Writer;
use crate::{Packed, Target};

const VERSION: u32 = 1;
const MAX_BYTES: usize = 1 << 20;

/// A scene file's text, for pointing at what is wrong in it.
#[derive(Clone, Copy)]
struct Source<'a>(&'a str);

impl Source<'_> {
    /// An error that gives a line's number and repeats it, and so shows its key.
    fn error(self, span: Range<usize>, message: impl Display) -> Error {
        let before = self.0.get(..span.start).unwrap_or(self.0);
        let number = before.matches('\n').count();
        let line = self.0.lines().nth(number).unwrap_or_default().trim();
        // A no-break space or a lone carriage return may be the very cause, and would not show.
        let visible = |it: char| match it.is_whitespace() && !" \t".contains(it) {
            true => it.escape_default().to_string(),
            false => it.into(),
        };
        let line: String = line.chars().take(160).map(visible).collect();
        anyhow!("line {}: {message}\n    {line}", number + 1)
    }

    fn require<T>(self, holds: bool, at: &Spanned<T>, message: impl Display) -> Result<()> {
        ensure!(holds, self.error(at.span(), message));
        Ok(())
    }

    fn parse<T: serde::de::DeserializeOwned>(self, variant: Option<Variant>) -> Result<T> {
        let located = |error: toml::de::Error| {
            let message = match error.message() {
                "invalid type: map, expected a sequence" => {
                    "this is a list; a table in one starts with double brackets, as in [[light]]"
                }
                message => message,
            };
            self.error(error.span().unwrap_or_default(), message)
        };
        let mut tables = DeTable::parse(self.0).map_err(located)?;
        if let Some(variant) = variant {
            variant.resolve(self, tables.get_mut())?;
        }
        T::deserialize(Deserializer::from(tables)).map_err(located)
    }

    /// The error for a name that nothing has.
    fn unknown<'n>(
        self,
        name: &Name,
        kind: &str,
        known: impl Iterator<Item = &'n String>,
    ) -> Error {
        let known: Vec<_> = known.map(String::as_str).take(20).collect();
        let known = if known.is_empty() {
            "none".to_owned()
        } else {
            known.join(", ")
        };
        let message = format!("there is no {kind} named \"{name}\"; the file has {known}");
        self.error(name.span(), message)
    }
}

/// A scene file on its way into a cartridge.
struct Builder<'a> {
    file: &'a File,
    source: Source<'a>,
    folder: &'a Path,
    preset: Preset,
    fit: &'a Fit,
    writer: Writer,
    /// Every placed model and shape.
    parts: Vec<Part<'a>>,
    /// The node of each named object.
    nodes: HashMap<&'a str, u32>,
    /// Every word in the tables that may name an object to do something with it.
    mentioned: HashSet<String>,
    store: Store<'a>,
    /// The stored material of billboards, by its name and the bits of its tint.
    sprites: HashMap<(Option<&'a Name>, [u32; 3]), u32>,
    /// Everything at tick 0, and the outlines of what moves, for the camera and the floor.
    world: Model,
    /// The strongest emission.
    brightest: f32,
    /// How many objects, line segments, billboards and labels there are, copies included.
    places: usize,
}

pub fn pack(text: &str, folder: &Path, target: Target, fit: &Fit) -> Result<Packed> {
    ensure!(
        text.len() <= MAX_BYTES,
        "a scene file may be at most {} KiB",
        MAX_BYTES >> 10
    );
    let source = Source(text);
    check_version(source)?;
    Variant::all().try_for_each(|it| source.parse::<File>(Some(it)).map(drop))?;
    let (preset, chip) = (target.preset, target.budget.and_then(|it| it.chip));
    let variant = Some(Variant { preset, chip });
    let mut file: File = source.parse(variant)?;
    let baked = file
        .light
        .extract_if(.., |it| it.get_ref().baked == Some(true));
    file.baked_light = baked.collect();
    let mut builder = Builder {
        file: &file,
        source,
        folder,
        preset,
        fit,
        writer: Writer::new(preset),
        parts: Vec::new(),
        nodes: HashMap::new(),
        mentioned: names::mentioned(source.parse(variant)?),
        store: Store::default(),
        sprites: HashMap::new(),
        world: Model::default(),
        brightest: 0.0,
        places: 0,
    };
    builder.check_names()?;
    builder.add_children(None, &Carrier::world(file.bakes()))?;
    builder.check_parents()?;
    builder.add_sky()?;
    builder.store_objects()?;
    builder.add_characters()?;
    builder.add_labels()?;
    builder.add_lights()?;
    builder.add_sand()?;
    builder.add_lightning()?;
    builder.add_whiteboard()?;
    builder.add_shadows()?;
    builder.add_camera()?;
    builder.add_backdrop()?;
    builder.add_lens()?;
    builder.add_quality()?;
    (builder.writer.sources).extend(names::files(source.parse(None)?, folder));
    builder.writer.finish()
}

/// Comes first, because a newer file's new keys would otherwise hide the real cause.
fn check_version(source: Source<'_>) -> Result<()> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<Spanned<u32>>,
    }
    let Some(version) = source.parse::<Versioned>(None)?.version else {
        bail!("line 1: a scene file starts with `version = {VERSION}`");
    };
    let message =
        format!("this Halation reads `version = {VERSION}`; a later one needs a newer Halation");
    source.require(*version.get_ref() == VERSION, &version, message)
}

impl Builder<'_> {
    /// The node of a named object, once all objects are in.
    fn node(&self, name: Option<&Name>) -> u32 {
        let node = name.and_then(|name| self.nodes.get(name.get_ref().as_str()));
        node.copied().unwrap_or(NONE)
    }
}
