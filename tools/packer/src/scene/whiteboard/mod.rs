//! The `[whiteboard]` table.

mod handwriting;

use std::path::Path;

use anyhow::{Context, Result};
use glam::{DAffine3, DVec3, Vec3};
use halation_core::cartridge::whiteboard::WhiteboardRecord;
use halation_core::cartridge::{CameraRecord, Node};
use halation_core::stage::Preset;
use halation_core::whiteboard::{Drawing, Sheet, Spacing, Style};
use toml::Spanned;

use super::objects::Carrier;
use super::schema::{Name, tables};
use super::values::{Number, Pair, Positive, Rgb, Strength};
use super::{Builder, steps};
use crate::studio::fixed;
use crate::{bake, import};

/// Marker pens.
const INKS: [[f32; 3]; Style::INKS] = [
    [0.08, 0.09, 0.12],
    [0.1, 0.35, 0.85],
    [0.88, 0.15, 0.17],
    [0.08, 0.6, 0.3],
    [0.97, 0.6, 0.08],
    [0.55, 0.22, 0.78],
    [0.95, 0.35, 0.65],
    [0.05, 0.65, 0.72],
];
const PAPER: Vec3 = Vec3::new(0.95, 0.95, 0.93);

tables! {
    Whiteboard {
        parent: Name,
        height: Positive<60>,
        flat: bool,
        aspect: Number<1, 4, 4>,
        paper: Rgb,
        inks: Spanned<Vec<Rgb>>,
        glow: Strength,
        halo: Number<0, 4>,
        width: Number<1, 128>,
        stamps: Spanned<u32>,
        resolution: Number<16, 2048>,
        undo: Number<16, 1_000_000>,
        drawing: Name,
        stroke: Vec<Spanned<Stroke>>,
        head_start: Number<0, 600>,
    }
    Stroke {
        points: Vec<Pair<Number<-448, 2000>>>,
        ink: Number<1, 8>,
        width: Number<1, 128>,
        speed: Number<10, 10_000>,
    }
}

/// The scene that shows a saved drawing by itself, and the folder that it is read from.
pub fn scene_around(path: &Path) -> Result<(String, &Path)> {
    Drawing::new(&import::files::read(path)?)?;
    let name = path
        .file_name()
        .and_then(|it| it.to_str())
        .context("its name must be valid Unicode")?;
    // JSON's escapes are TOML's too, but for this one.
    let name = serde_json::to_string(name)?.replace('\x7f', "\\u007f");
    let text = format!("version = 1\nbloom.threshold = 1\nwhiteboard.drawing = {name}");
    Ok((text, path.parent().unwrap_or(path)))
}

impl Builder<'_> {
    pub(super) fn add_whiteboard(&mut self) -> Result<()> {
        let Some(at) = &self.file.whiteboard else {
            return Ok(());
        };
        let (table, source) = (at.get_ref(), self.source);
        let strokes = table.stroke.as_deref().unwrap_or_default();
        source.require(
            table.drawing.is_none() || strokes.is_empty(),
            at,
            "a whiteboard has a `drawing` or `stroke`s, not both",
        )?;
        source.require(
            table.height.is_none() || table.parent.is_some(),
            at,
            "`height` goes with `parent`",
        )?;
        table
            .parent
            .iter()
            .try_for_each(|name| self.named(name).map(drop))?;
        self.admit(1, at)?;
        let is_flat = table.flat.unwrap_or(table.parent.is_none());

        let saved = table
            .drawing
            .as_ref()
            .map(|name| self.read_drawing(name))
            .transpose()?;
        let drawing = saved.as_deref().map(Drawing::new).transpose()?;
        let style = self.style(table, drawing.as_ref())?;
        let saved_size = drawing.map(|it| it.size().map(f64::from));
        let panel = self.fit.panel().filter(|_| is_flat);
        let shape = saved_size.or(panel.map(|it| [it.width(), it.height()].map(f64::from)));
        let given = table.aspect.map(|it| it.0);
        let aspect = given.unwrap_or(shape.map_or(4.0 / 3.0, |[across, down]| across / down));
        let (node, height) = (
            self.node(table.parent.as_ref()),
            table.height.map_or(2.0, |it| it.0),
        );
        if !is_flat {
            let center = self.pose_at_start(node).translation;
            let reach = DVec3::splat(height * aspect.hypot(1.0) / 2.0);
            self.make_room(&[center - reach, center + reach], &Carrier::world(false));
        }
        let brightest = style.inks.iter().flat_map(|ink| ink.to_array()).max();
        self.brightest = self.brightest.max(brightest.unwrap_or_default().to_num());

        let stamps = table.stamps.as_ref();
        let spacing = stamps.map_or(Some(0), |it| {
            [5, 10, 15]
                .iter()
                .position(|n| n == it.get_ref())
                .map(|it| it + 1)
        });
        let spacing = spacing.ok_or_else(|| {
            source.error(
                stamps.map_or(at.span(), Spanned::span),
                "`stamps` is 5, 10 or 15; leave it out for the adaptive count",
            )
        })?;
        let width = table.width.map_or(6.0, |it| it.0);
        let demonstration = handwriting::write(
            source,
            strokes,
            [width, aspect],
            Spacing::ALL[spacing],
            &style,
        )?;
        let is_desktop = self.preset == Preset::Desktop;
        let record = WhiteboardRecord {
            node,
            height: fixed(if is_flat { 0.0 } else { height }),
            aspect: fixed(aspect),
            size: self.sheet_size(table, aspect, saved_size),
            samples: table
                .undo
                .map_or(if is_desktop { 65_536 } else { 768 }, |it| it.0 as u32),
            diameter: fixed(width),
            spacing: spacing as u16,
            is_filtered: is_desktop.into(),
            halo: fixed(table.halo.map_or(0.0, |it| it.0)),
            style,
            drawing: self.writer.store(saved.as_deref().unwrap_or_default()),
            demonstration: self.writer.store(&demonstration),
            head_start: table.head_start.map_or(0, |it| (it.0 * 60.0) as u32),
        };
        self.writer.push(record);
        Ok(())
    }

    /// A flat whiteboard gives the picture its shape, unless the camera states one.
    pub(super) fn frame_whiteboard(&mut self) {
        let is_stated = (self.file.camera.as_ref()).is_some_and(|it| it.get_ref().aspect.is_some());
        let boards = self.writer.records::<WhiteboardRecord>();
        if let Some(board) = boards.first().filter(|it| it.height == 0 && !is_stated) {
            self.writer
                .amend(0, |it: &mut CameraRecord| it.aspect = board.aspect);
        }
    }

    fn pose_at_start(&self, node: u32) -> DAffine3 {
        let (nodes, all_steps) = (self.writer.records::<Node>(), self.writer.records());
        let line =
            std::iter::successors(nodes.get(node as usize), |it| nodes.get(it.parent as usize));
        line.fold(DAffine3::IDENTITY, |inner, node| {
            let own = &all_steps[node.first_step as usize..][..node.step_count as usize];
            steps::matrix(own, &self.writer.records(), 0) * inner
        })
    }

    fn read_drawing(&mut self, name: &Name) -> Result<Vec<u8>> {
        let path = import::files::locate(self.folder, name.get_ref());
        let checked = import::files::read(&path)
            .and_then(|bytes| Ok(Drawing::new(&bytes).map(drop).map(|()| bytes)?));
        self.writer.sources.push(path);
        checked.map_err(|error| self.source.error(name.span(), format!("{error:#}")))
    }

    fn style(&self, table: &Whiteboard, drawing: Option<&Drawing<'_>>) -> Result<Style> {
        let markers = Style {
            paper: bake::color(PAPER),
            inks: INKS.map(|it| bake::color(it.into())),
        };
        let mut style = drawing.map_or(markers, Drawing::style);
        style.paper = table.paper.map_or(style.paper, |it| bake::color(it.0));
        if let Some(at) = &table.inks {
            let inks = at.get_ref();
            self.source.require(
                (1..=Style::INKS).contains(&inks.len()),
                at,
                "`inks` has from 1 to 8 colours",
            )?;
            style.inks = std::array::from_fn(|ink| bake::color(inks[ink % inks.len()].0));
        }
        style.inks = style
            .inks
            .map(|ink| ink.scaled(fixed(table.glow.map_or(1.0, |it| it.0))));
        Ok(style)
    }

    /// On a board, a texel for each pixel of a flat whiteboard.
    fn sheet_size(&self, table: &Whiteboard, aspect: f64, saved: Option<[f64; 2]>) -> [u16; 2] {
        let scale = self
            .file
            .quality
            .scale
            .map_or(self.fit.scale().into(), |it| f64::from(it.0));
        let fitting = match (self.fit.panel(), self.preset) {
            (Some(panel), _) => {
                f64::from(panel.height()).min(f64::from(panel.width()) / aspect) / scale
            }
            (None, Preset::Board) => 120.0,
            (None, Preset::Desktop) => saved.map_or(1024.0, |[_, rows]| rows.max(1024.0)),
        };
        let rows = table
            .resolution
            .map_or(fitting, |it| it.0)
            .min(f64::from(Sheet::MAX_SIDE) / aspect);
        [rows * aspect, rows].map(|side| side.round().max(1.0) as u16)
    }
}
