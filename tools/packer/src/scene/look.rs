//! The lights, the backdrop and the quality. What a file leaves out comes from the studio.

use anyhow::Result;
use glam::Vec3;
use halation_core::cartridge::{Ambient, Backdrop, LightRecord, Quality, ScrollRecord};
use halation_core::light::Lights;
use halation_core::stage::Effects;
use toml::Spanned;

use super::keyed::Keyed;
use super::schema::{Background, Light};
use super::values::Rgb;
use super::{Builder, steps};
use crate::bake;
use crate::studio::{fixed, floor, lighting};

impl Builder<'_> {
    pub(super) fn add_lights(&mut self) -> Result<()> {
        let file = self.file;
        // A sky or an environment takes the studio's place. The file's own lights add to either.
        let in_studio = file.sky.is_none() && file.environment.is_none();
        if let Some(ambient) = &file.ambient {
            self.writer.push(Ambient {
                sky: color(ambient.sky.or(ambient.ground)),
                ground: color(ambient.ground.or(ambient.sky)),
            });
        } else if in_studio {
            self.writer.push(lighting::AMBIENT);
            if file.light.is_empty() {
                lighting::add_studio_lights(&mut self.writer);
            }
        }
        let (most, beside) = match file.sky {
            Some(_) => (Lights::MAX_SOURCES - 1, " beside its sky's sun"),
            None => (Lights::MAX_SOURCES, ""),
        };
        for (index, light) in file.light.iter().enumerate() {
            let limit = format!("a scene has at most {most} lights{beside}");
            self.source.require(index < most, light, limit)?;
            let record = self.light(light)?;
            self.writer.push(record);
        }
        Ok(())
    }

    fn light(&mut self, at: &Spanned<Light>) -> Result<LightRecord> {
        let light = at.get_ref();
        let (kind, vector) = match (light.toward, light.position, light.range, light.with_camera) {
            (Some(toward), None, None, Some(true)) => (LightRecord::WITH_CAMERA, toward.0),
            (Some(toward), None, None, _) => (LightRecord::DIRECTIONAL, toward.0),
            (None, Some(position), Some(_), None) => (LightRecord::POINT, position.0),
            _ => {
                let message =
                    "a light has `toward` and perhaps `with_camera`, or `position` and `range`";
                return Err(self.source.error(at.span(), message));
            }
        };
        let strength = light.strength.as_ref().map(|keyed| keyed.map(|it| it.0));
        Ok(LightRecord {
            kind,
            node: self.node(light.parent.as_ref()),
            vector: bake::point(vector)?,
            color: bake::color(light.color.map_or(Vec3::ONE, |it| it.0)),
            strength: self
                .writer
                .moving(&strength.unwrap_or(Keyed::constant(1.0))),
            range: fixed(light.range.unwrap_or_default().0),
        })
    }

    pub(super) fn add_quality(&mut self) -> Result<()> {
        let table = &self.file.quality;
        let mut off = Effects::NONE;
        for name in table.off.iter().flatten() {
            let effect = Effects::NAMED.iter().find(|(it, _)| it == name.get_ref());
            let names = Effects::NAMED.map(|(name, _)| name).join(", ");
            let unknown = || {
                self.source
                    .error(name.span(), format!("`off` takes any of {names}"))
            };
            off = off | effect.ok_or_else(unknown)?.1;
        }
        let scale = table.scale.map(|it| it.0 as u16);
        self.writer.push(Quality {
            scale: scale.unwrap_or(self.fit.scale()),
            off: off.bits(),
        });
        Ok(())
    }

    pub(super) fn add_backdrop(&mut self) -> Result<()> {
        self.frame_whiteboard();
        let (file, writer) = (self.file, &mut self.writer);
        let is_solid = file.sky.is_some() || file.shadows.is_some();
        // As under a bare model, light on the backdrop stands in for a floor that would be slow.
        let is_painted = (file.floor.as_ref()).is_some_and(|it| it.color.is_none())
            && !is_solid
            && self.fit.is_thrifty();
        writer.push(match &file.background {
            Some(table) => backdrop(table),
            None if is_painted => lighting::LOW_BACKDROP,
            None => lighting::BACKDROP,
        });
        if let Some(table) = &file.floor {
            let (color, options) = (table.color.map(|it| it.0), self.fit.options(self.preset));
            if is_solid {
                floor::add_solid(
                    writer,
                    &self.world,
                    color.unwrap_or(floor::SOLID_COLOR),
                    &options,
                )?;
            }
            let pool = (!is_solid && !is_painted).then_some(color.unwrap_or(floor::COLOR));
            // The contact shadow is baked, and would stay behind where cast ones follow.
            if file.shadows.is_none() || self.parts.iter().all(|it| !it.moves) {
                floor::add(writer, &self.world, pool, &options)?;
            }
        }

        if let Some(wave) = &file.raster_scroll {
            // Without `start`, the wave has reached its full strength above any frame.
            let start = wave.start.map_or(16.0, |it| it.0);
            writer.push(ScrollRecord {
                rows: [start, wave.full.map_or(start, |it| it.0)].map(fixed),
                amplitude: fixed(wave.amplitude.map_or(6.0, |it| it.0)),
                wavelength: fixed(wave.wavelength.map_or(40.0, |it| it.0)),
                cycle: steps::cycle(wave.period.map_or(2.0, |it| it.0), 0.0),
            });
        }
        Ok(())
    }
}

fn color(rgb: Option<Rgb>) -> halation_core::image::Color {
    bake::color(rgb.unwrap_or_default().0)
}

fn backdrop(table: &Background) -> Backdrop {
    let top = table
        .top
        .or(table.middle)
        .or(table.bottom)
        .unwrap_or_default()
        .0;
    let bottom = table.bottom.or(table.middle).map_or(top, |it| it.0);
    let middle = table.middle.map_or(top.midpoint(bottom), |it| it.0);
    Backdrop {
        colors: [top, middle, bottom].map(bake::color),
        glow: color(table.glow),
        glow_height: fixed(table.glow_height.unwrap_or_default().0),
        glow_size: (table.glow_size)
            .map_or([1.0; 2], |it| it.0.map(|it| it.0))
            .map(fixed),
    }
}
