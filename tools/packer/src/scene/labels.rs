//! Text and matrix read-outs.

use anyhow::Result;
use glam::{DVec3, Vec3};
use halation_core::cartridge::Label;
use toml::Spanned;
use unicode_normalization::UnicodeNormalization;

use super::Builder;
use super::schema::{self, Align, Name};
use crate::bake;
use crate::studio::fixed;

impl Builder<'_> {
    pub(super) fn add_labels(&mut self) -> Result<()> {
        self.file
            .label
            .iter()
            .try_for_each(|label| self.add_label(label))
    }

    fn add_label(&mut self, at: &Spanned<schema::Label>) -> Result<()> {
        let label = at.get_ref();
        self.admit(1, at)?;
        let in_scene = label.position.is_some() || label.parent.is_some();
        let require = |holds, message| self.source.require(holds, at, message);
        require(
            label.text.is_some() != label.matrix.is_some(),
            "a label has one of `text` and `matrix`",
        )?;
        require(
            !in_scene || (label.screen.is_none() && label.matrix.is_none()),
            "`position` and `parent` cannot go with `screen` or `matrix`",
        )?;
        let (kind, node) = match &label.matrix {
            Some(name) => (Label::MATRIX, self.node(Some(name))),
            None if in_scene => (Label::IN_SCENE, self.node(label.parent.as_ref())),
            None => (Label::ON_SCREEN, self.node(None)),
        };
        let on_screen = label.screen.map(|it| DVec3::new(it.0[0].0, it.0[1].0, 0.0));
        let position = on_screen.unwrap_or(label.position.unwrap_or_default().0);
        let text = label.text.as_ref().map(|text| self.printable(text));
        let text = text.transpose()?.unwrap_or_default();
        let color = label.color.map_or(Vec3::ONE, |it| it.0);
        let record = Label {
            kind,
            node,
            text: self.writer.store(text.as_bytes()),
            position: bake::point(position)?,
            size: fixed(label.size.map_or(20.0, |it| it.0)),
            color: color
                .to_array()
                .map(|channel| (channel * 255.0).round() as u8),
            align: label.align.unwrap_or(Align::Center) as u8,
        };
        self.writer.push(record);
        Ok(())
    }

    fn printable(&self, at: &Name) -> Result<String> {
        let text: String = at.get_ref().replace("\r\n", "\n").nfc().collect();
        let limit = format!("`text` is at most {} bytes long", Label::MAX_BYTES);
        self.source
            .require(text.len() <= Label::MAX_BYTES, at, limit)?;
        let missing = text
            .lines()
            .flat_map(str::chars)
            .find(|&it| it > 'ÿ' || it.is_control());
        match missing {
            Some(letter) => {
                let message = format!("`text` has {letter:?}, and the font has only Latin-1");
                Err(self.source.error(at.span(), message))
            }
            None => Ok(text),
        }
    }
}
