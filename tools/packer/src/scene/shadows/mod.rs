//! The `[shadows]` table.

mod casters;
mod leaves;
mod proxy;

use anyhow::Result;
use glam::DVec3;
use halation_core::cartridge::LightRecord;
use halation_core::cartridge::shadows::{BlobRecord, FoliageRecord, ShadowRecord};
use halation_core::light::Lights;
use halation_core::stage::Preset;
use toml::Spanned;

use super::keyed::Keyed;
use super::schema::{Name, tables};
use super::values::{Axis, Coordinate, Fraction, Number, Positive, Seconds, Vector};
use super::{Builder, steps};
use crate::model::Bounds;
use crate::studio::fixed;
use crate::{bake, import};

/// Two more may be lightning's.
const MAX_LIGHTS: usize = ShadowRecord::MAX_LIGHTS - 2;
const MAX_BLOBS: usize = 256;

tables! {
    Shadows {
        casters: Vec<Name>,
        lights: Spanned<Vec<usize>>,
        strength: Keyed<Fraction>,
        self_shadow: bool,
        smooth: bool,
        triangles: Number<4, 10_000>,
        bias: Number<0, 100>,
        blob: Vec<Spanned<Blob>>,
        foliage: Foliage,
    }
    Blob {
        under: Name,
        points: Vec<Vector>,
        radius: Positive<1000>,
        ground: Coordinate,
        strength: Fraction,
        along_light: bool,
    }
    Foliage {
        texture: Name,
        cover: Fraction,
        seed: u32,
        size: Keyed<Number<1, 1000, 100>>,
        strength: Keyed<Fraction>,
        sway: Keyed<Number<0, 10>>,
        period: Seconds,
        toward: Axis,
    }
}

impl Builder<'_> {
    pub(super) fn add_shadows(&mut self) -> Result<()> {
        let file = self.file;
        let Some(at) = &file.shadows else {
            return Ok(());
        };
        let table = at.get_ref();
        let center = self.add_casters(at)?;
        let record = ShadowRecord {
            strength: (self.writer).dial("shadows.strength", table.strength.as_ref(), 1.0),
            lights: self.casting_lights(table)?,
            passing_lights: match (&file.lightning, self.preset) {
                (None, _) => 0,
                (Some(_), Preset::Board) => 1,
                (Some(_), Preset::Desktop) => 2,
            },
            center: bake::point(center)?,
        };
        self.writer.push(record);
        for blob in table.blob.iter().flatten() {
            self.add_blob(blob)?;
        }
        (table.foliage.as_ref()).map_or(Ok(()), |it| self.add_foliage(it))
    }

    fn casting_lights(&self, table: &Shadows) -> Result<u32> {
        let Some(at) = &table.lights else {
            return Ok(1);
        };
        let count = self.writer.count::<LightRecord>() as usize;
        let count = (count + usize::from(self.file.sky.is_some())).min(Lights::MAX_SOURCES);
        let places = at.get_ref();
        let exist = places.iter().all(|it| (1..=count).contains(it));
        let message = format!(
            "`lights` lists up to {MAX_LIGHTS} lights by number. The scene has {count}, counted from 1, and a sky's comes first"
        );
        let is_few = places.len() <= MAX_LIGHTS;
        self.source.require(exist && is_few, at, message)?;
        Ok(places.iter().fold(0, |bits, it| bits | 1 << (it - 1)))
    }

    fn add_blob(&mut self, at: &Spanned<Blob>) -> Result<()> {
        let blob = at.get_ref();
        let Some(name) = &blob.under else {
            let message = "a blob needs `under`, the name of an object";
            return Err(self.source.error(at.span(), message));
        };
        let parts = self.parts_of(name)?;
        let node = self.node(Some(name));
        // A group is measured by the first thing in it.
        let own = parts.iter().find(|it| it.node == node).or(parts.first());
        let bounds = own.map_or_else(Bounds::default, |part| {
            let placed = self.world.instances[part.in_world.clone()].iter();
            let points = |it: &crate::model::Instance| {
                let transform = it.transform;
                let positions = self.world.meshes[it.mesh].positions();
                positions.map(move |point| transform.transform_point3(point))
            };
            Bounds::around(placed.flat_map(points))
        });
        let middle = own.map(|it| it.pose.inverse().transform_point3(bounds.centre()));
        let (node, points) = match (&blob.points, own) {
            (Some(points), _) => (node, points.iter().map(|it| it.0).collect()),
            (None, Some(part)) => (
                part.node,
                Vec::from_iter(middle.filter(|it| it.is_finite())),
            ),
            (None, None) => (node, Vec::new()),
        };
        let width = (bounds.max - bounds.min).with_y(0.0).max_element();
        let radius = blob.radius.map_or(0.8 * width, |it| it.0);
        let message = "its object has no size, so this blob needs a `radius`";
        self.source.require(radius > 0.0, at, message)?;

        let mut links: Vec<_> = points.windows(2).map(|it| [it[0], it[1]]).collect();
        if links.is_empty() {
            links.push([points.first().copied().unwrap_or(DVec3::ZERO); 2]);
        }
        let count = self.writer.count::<BlobRecord>() as usize + links.len();
        let message = format!("a scene has at most {MAX_BLOBS} blobs and links of chains");
        self.source.require(count <= MAX_BLOBS, at, message)?;
        for [from, to] in links {
            self.writer.push(BlobRecord {
                node,
                ends: [bake::point(from)?, bake::point(to)?],
                radius: fixed(radius),
                ground: fixed(blob.ground.unwrap_or_default().0),
                strength: fixed(blob.strength.map_or(1.0, |it| it.0)),
                along_light: blob.along_light.unwrap_or_default().into(),
            });
        }
        Ok(())
    }

    fn add_foliage(&mut self, table: &Foliage) -> Result<()> {
        let side = match self.preset {
            Preset::Desktop => halation_core::shadow::Foliage::MAX_SIDE as u32,
            Preset::Board => 64,
        };
        let texels = match &table.texture {
            None => {
                let cover = table.cover.map_or(0.55, |it| it.0 as f32);
                leaves::grow(side, cover, table.seed.unwrap_or_default())
            }
            Some(name) => {
                let is_alone = table.cover.is_none() && table.seed.is_none();
                let message = "`cover` and `seed` are for leaves without a `texture`";
                self.source.require(is_alone, name, message)?;
                let path = import::files::locate(self.folder, name.get_ref());
                self.writer.sources.push(path.clone());
                let located = |error| self.source.error(name.span(), format!("{error:#}"));
                leaves::from_image(&import::load_image(&path).map_err(located)?, side)
            }
        };
        let sum: u32 = texels.iter().map(|&it| u32::from(it)).sum();
        let writer = &mut self.writer;
        let record = FoliageRecord {
            texels: writer.store(&texels),
            mean: sum / (side * side),
            toward: bake::direction(table.toward.map_or(DVec3::ZERO, |it| it.0)),
            size: writer.dial("shadows.foliage.size", table.size.as_ref(), 6.0),
            strength: writer.dial("shadows.foliage.strength", table.strength.as_ref(), 1.0),
            sway: writer.dial("shadows.foliage.sway", table.sway.as_ref(), 0.06),
            // The leaves swing about three times in a cycle.
            cycle: steps::cycle(3.0 * table.period.map_or(4.0, |it| it.0), 0.0),
        };
        writer.push(record);
        Ok(())
    }
}
