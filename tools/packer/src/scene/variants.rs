//! One file for the desktop and for boards.
//!
//! Any table may have a `board` table whose keys replace its own on a board, and that may have one
//! for each chip. An entry of a list may say `only = "desktop"` or `only = "board"`. This is done
//! on the parsed text, which keeps each value's line.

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
        for (key, value) in file.iter_mut() {
            match value.get_mut() {
                // Its keys are the user's own names.
                DeValue::Table(materials) if key.get_ref() == "material" => {
                    self.resolve(source, materials)?
                }
                _ => self.descend(source, value)?,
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
                table
                    .iter_mut()
                    .try_for_each(|(_, it)| self.descend(source, it))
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
            table.extend(board.into_iter().chain(of_chip));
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
