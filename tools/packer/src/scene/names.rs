//! Checks the names by which tables refer to objects.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use toml::{Spanned, Table, Value};

use super::Builder;
use super::objects::{MAX_PLACES, too_many};
use super::schema::{Name, Object};
use crate::import::files::locate;

/// Every string in the tables that may want an object's node or its mesh alone. An object that
/// none of them names can be merged with others.
pub fn mentioned(mut file: Table) -> HashSet<String> {
    file.retain(|key, _| !["object", "material", "line", "billboard"].contains(&key));
    words(file, |table| {
        table.get("baked") != Some(&Value::Boolean(true))
    })
}

/// The files that it names anywhere, also for what is hidden, unused or for another target.
pub fn files(file: Table, folder: &Path) -> Vec<PathBuf> {
    let names = words(file, |_| true)
        .into_iter()
        .filter(|it| it.contains('.'));
    let mut paths: Vec<_> = names.map(|name| locate(folder, &name)).collect();
    paths.retain(|path| path.is_file());
    paths.sort();
    paths
}

/// The keys and strings of the tables that count.
fn words(file: Table, counts: fn(&Table) -> bool) -> HashSet<String> {
    let (mut words, mut waiting) = (HashSet::new(), vec![Value::Table(file)]);
    while let Some(value) = waiting.pop() {
        match value {
            Value::String(word) => drop(words.insert(word)),
            Value::Array(list) => waiting.extend(list),
            Value::Table(table) if counts(&table) => {
                for (key, value) in table {
                    waiting.extend([Value::String(key), value]);
                }
            }
            _ => {}
        }
    }
    words
}

impl<'a> Builder<'a> {
    pub(super) fn named(&self, name: &Name) -> Result<&'a Spanned<Object>> {
        let objects = self.file.object.iter();
        let names = objects.clone().filter_map(|it| it.get_ref().name.as_ref());
        { objects }
            .find(|it| it.get_ref().name.as_ref() == Some(name))
            .ok_or_else(|| {
                self.source
                    .unknown(name, "object", names.map(Name::get_ref))
            })
    }

    /// Checks that names are distinct, that every one in use exists, and that there are no loops.
    pub(super) fn check_names(&self) -> Result<()> {
        let file = self.file;
        for (index, at) in file.object.iter().enumerate() {
            self.source.require(index < MAX_PLACES, at, too_many())?;
            let Object {
                name,
                parent,
                copy,
                on,
                ..
            } = at.get_ref();
            if let Some(name) = name {
                let is_first = self.named(name)?.span() == at.span();
                self.source
                    .require(is_first, name, "an earlier object has this `name`")?;
            }
            for other in parent.iter().chain(copy).chain(on) {
                let is_earlier = self.named(other)?.span().start < at.span().start;
                self.source.require(
                    is_earlier,
                    other,
                    "`parent`, `copy` and `on` name an earlier object",
                )?;
            }
        }
        let lights = file
            .light
            .iter()
            .chain(&file.baked_light)
            .map(|it| &it.get_ref().parent);
        let lines = file.line.iter().map(|it| &it.get_ref().parent);
        let billboards = file.billboard.iter().map(|it| &it.get_ref().parent);
        let labels = file
            .label
            .iter()
            .flat_map(|it| [&it.get_ref().parent, &it.get_ref().matrix]);
        let names = lights.chain(lines).chain(billboards).chain(labels);
        names
            .flatten()
            .try_for_each(|name| self.named(name).map(drop))
    }

    /// Checks that what follows one object names one that is drawn, and only once.
    pub(super) fn check_parents(&self) -> Result<()> {
        let lights = self.file.light.iter().map(|it| &it.get_ref().parent);
        let labels = self.file.label.iter().map(Spanned::get_ref);
        for name in lights
            .chain(labels.flat_map(|it| [&it.parent, &it.matrix]))
            .flatten()
        {
            let is_single = self.nodes.contains_key(name.get_ref().as_str())
                && !self.named(name)?.get_ref().is_repeated();
            let message = "this object is hidden or repeated, so only a light with `baked = true` can follow it";
            self.source.require(is_single, name, message)?;
        }
        Ok(())
    }
}
