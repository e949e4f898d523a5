//! One file for the desktop and for boards.
//!
//! Any table may have a `board` table whose keys replace its own on a board, and that may have one
//! for each chip. A table or an entry of a list may say `only = "desktop"` or `only = "board"`. This is done
//! on the parsed text, which keeps each value's line.

use std::collections::HashSet;

use anyhow::Result;
use halation_core::stage::Preset;
use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue};

use super::Source;
use crate::Budget;

/// What a file is read for.
#[derive(Clone, Copy)]
pub struct Variant {
    pub preset: Preset,
    pub chip: Option<&'static str>,
}

impl Variant {
    /// Every variant, so that a slip in one shows whichever is asked for.
    pub fn all() -> impl Iterator<Item = Self> {
        let chips = Budget::CHIPS.map(|chip| (Preset::Board, Some(chip)));
        let pairs = Preset::ALL.map(|it| (it, None)).into_iter().chain(chips);
        pairs.map(|(preset, chip)| Self { preset, chip })
    }

    pub fn resolve(self, source: Source<'_>, file: &mut DeTable<'_>) -> Result<()> {
        let names = object_names(file);
        // The keys of this table are the user's own names, so none of them is `board` or `only`.
        let mut materials = file.remove_entry("material");
        if let Some(DeValue::Table(table)) = materials.as_mut().map(|it| it.1.get_mut()) {
            self.sift(source, table)?;
        }
        self.sift(source, file)?;
        file.extend(materials);
        drop_orphans(file, &names);
        Ok(())
    }

    /// Resolves each value of a table, and leaves out those that are for another variant.
    fn sift(self, source: Source<'_>, table: &mut DeTable<'_>) -> Result<()> {
        for (key, mut value) in std::mem::take(table) {
            if self.keeps(source, value.get_mut())? {
                self.descend(source, &mut value)?;
                table.insert(key, value);
            }
        }
        Ok(())
    }

    fn descend(self, source: Source<'_>, value: &mut Spanned<DeValue<'_>>) -> Result<()> {
        match value.get_mut() {
            DeValue::Table(table) => {
                if let Some(board) = table.remove("board") {
                    self.apply(source, table, board)?;
                }
                self.sift(source, table)
            }
            DeValue::Array(list) => {
                for mut entry in std::mem::replace(list, DeArray::new()) {
                    if self.keeps(source, entry.get_mut())? {
                        self.descend(source, &mut entry)?;
                        list.push(entry);
                    }
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn apply<'i>(
        self,
        source: Source<'_>,
        table: &mut DeTable<'i>,
        board: Spanned<DeValue<'i>>,
    ) -> Result<()> {
        let mut board = into_table(source, board)?;
        let mut of_chip = DeTable::new();
        for chip in Budget::CHIPS {
            let keys = board
                .remove(chip)
                .map(|it| into_table(source, it))
                .transpose()?;
            of_chip = keys.filter(|_| self.chip == Some(chip)).unwrap_or(of_chip);
        }
        if self.preset == Preset::Board {
            overlay(table, board);
            overlay(table, of_chip);
        }
        Ok(())
    }

    fn keeps(self, source: Source<'_>, entry: &mut DeValue<'_>) -> Result<bool> {
        let DeValue::Table(table) = entry else {
            return Ok(true);
        };
        let Some(only) = table.remove("only") else {
            return Ok(true);
        };
        let is_named = |it: &Preset| only.get_ref().as_str() == Some(it.name());
        let preset = Preset::ALL.into_iter().find(is_named);
        source.require(preset.is_some(), &only, r#"`only` is "desktop" or "board""#)?;
        Ok(preset == Some(self.preset))
    }
}

/// Replaces keys, and those of inner tables one by one.
fn overlay<'i>(table: &mut DeTable<'i>, changes: DeTable<'i>) {
    for (key, mut value) in changes {
        match (table.get_mut(&key).map(Spanned::get_mut), value.get_mut()) {
            (Some(DeValue::Table(inner)), DeValue::Table(changes)) => {
                overlay(inner, std::mem::take(changes))
            }
            _ => drop(table.insert(key, value)),
        }
    }
}

fn word<'v>(entry: &'v Spanned<DeValue<'_>>, key: &str) -> Option<&'v str> {
    entry.get_ref().get(key)?.get_ref().as_str()
}

fn object_names(file: &DeTable<'_>) -> HashSet<String> {
    let objects = file.get("object").and_then(|it| it.get_ref().as_array());
    let names = objects
        .into_iter()
        .flatten()
        .filter_map(|it| word(it, "name"));
    names.map(str::to_owned).collect()
}

/// Leaves out whatever is carried by an object that `only` has left out.
fn drop_orphans(file: &mut DeTable<'_>, names: &HashSet<String>) {
    let mut gone = names - &object_names(file);
    for key in ["object", "light", "line", "billboard", "label"] {
        let Some(DeValue::Array(list)) = file.get_mut(key).map(Spanned::get_mut) else {
            continue;
        };
        for entry in std::mem::replace(list, DeArray::new()) {
            if word(&entry, "parent").is_some_and(|it| gone.contains(it)) {
                gone.extend(word(&entry, "name").map(str::to_owned));
            } else {
                list.push(entry);
            }
        }
    }
}

fn into_table<'i>(source: Source<'_>, value: Spanned<DeValue<'i>>) -> Result<DeTable<'i>> {
    let span = value.span();
    match value.into_inner() {
        DeValue::Table(table) => Ok(table),
        _ => Err(source.error(
            span,
            "`board` holds the keys that differ on a board, as in `board.segments = 8`",
        )),
    }
}
