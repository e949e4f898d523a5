//! The camera, the lights and the effects. What a file leaves out comes from the studio.

use anyhow::{Result, ensure};
use glam::Vec3;
use halation_core::cartridge::{Ambient, Backdrop, CameraRecord, LightRecord, ScrollRecord};
use halation_core::light::Lights;
use toml::Spanned;

use super::schema::{Background, Camera, Light, Projection};
use super::values::Rgb;
use super::{Builder, steps};
use crate::bake;
use crate::studio::camera::{FOV, Shot};
use crate::studio::{fixed, floor, lighting};

impl Builder<'_> {
    pub(super) fn add_camera(&mut self) -> Result<()> {
        ensure!(
            self.places > 0,
            "the scene is empty: add an [[object]] with a `model` or a `shape`"
        );
        let mut shot = Shot::turntable(&self.world);
        if let Some(camera) = &self.file.camera {
            self.aim(&mut shot, camera)?;
        }
        self.writer.push(shot.record(&self.world)?);
        Ok(())
    }

    fn aim(&self, shot: &mut Shot, at: &Spanned<Camera>) -> Result<()> {
        let camera = at.get_ref();
        let require = |holds, message| self.source.require(holds, at, message);
        let slope = (camera.fov.map_or(FOV, |it| it.0).to_radians() / 2.0).tan();
        if let Some(position) = camera.position {
            shot.target = camera.target.unwrap_or_default().0;
            let back = position.0 - shot.target;
            shot.distance = back.length();
            require(
                shot.distance >= 0.01,
                "`position` must be at least 0.01 from `target`",
            )?;
            shot.angles = [
                back.x.atan2(back.z),
                back.y.atan2(back.x.hypot(back.z)),
                0.0,
            ];
            (shot.height, shot.aspect, shot.turn) = (2.0 * shot.distance * slope, 1.0, 0.0);
        } else {
            shot.target = camera.target.map_or(shot.target, |it| it.0);
            shot.distance = shot.height / 2.0 / slope;
        }
        shot.projection = match camera.projection {
            None | Some(Projection::Perspective) => CameraRecord::PERSPECTIVE,
            Some(Projection::Orthographic) => CameraRecord::ORTHOGRAPHIC,
            Some(Projection::OffAxis) => CameraRecord::OFF_AXIS,
        };
        require(
            camera.sway.is_none() || shot.projection == CameraRecord::OFF_AXIS,
            "`sway` goes with `projection = \"off-axis\"`",
        )?;
        shot.sway = camera
            .sway
            .map_or([shot.height / 2.0; 2], |sway| sway.0.map(|it| it.0));
        shot.aspect = camera.aspect.map_or(shot.aspect, |it| it.0);
        shot.turn = camera.turn.map_or(shot.turn, |it| it.0);
        shot.near = camera.near.map(|it| it.0);
        Ok(())
    }

    pub(super) fn add_lights(&mut self) -> Result<()> {
        let file = self.file;
        if file.light.is_empty() && file.ambient.is_none() {
            lighting::add_studio_lights(&mut self.writer);
        }
        self.writer.push(
            file.ambient
                .as_ref()
                .map_or(lighting::AMBIENT, |ambient| Ambient {
                    sky: color(ambient.sky.or(ambient.ground)),
                    ground: color(ambient.ground.or(ambient.sky)),
                }),
        );
        for (index, light) in file.light.iter().enumerate() {
            let limit = format!("a scene has at most {} lights", Lights::MAX_SOURCES);
            self.source
                .require(index < Lights::MAX_SOURCES, light, limit)?;
            self.writer.push(self.light(light)?);
        }
        Ok(())
    }

    fn light(&self, at: &Spanned<Light>) -> Result<LightRecord> {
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
        let strength = light.strength.map_or(1.0, |it| it.0 as f32);
        Ok(LightRecord {
            kind,
            node: self.node(light.parent.as_ref()),
            vector: bake::point(vector)?,
            color: bake::color(light.color.map_or(Vec3::ONE, |it| it.0) * strength),
            range: fixed(light.range.unwrap_or_default().0),
        })
    }

    pub(super) fn add_effects(&mut self) -> Result<()> {
        let (file, writer) = (self.file, &mut self.writer);
        writer.push(
            file.background
                .as_ref()
                .map_or(lighting::BACKDROP, backdrop),
        );
        if let Some(table) = &file.floor {
            let color = table.color.map_or(floor::COLOR, |it| it.0);
            floor::add(writer, &self.world, color, self.preset)?;
        }

        let mut exposure = lighting::exposure(self.brightest);
        exposure.gain = fixed((-file.exposure.ev.unwrap_or_default().0).exp2());
        exposure.ratio = file.exposure.ratio.map_or(exposure.ratio, |it| fixed(it.0));
        writer.push(exposure);

        let mut bloom = lighting::bloom(self.brightest);
        bloom.threshold = file
            .bloom
            .threshold
            .map_or(bloom.threshold, |it| fixed(it.0));
        bloom.strength = file.bloom.strength.map_or(bloom.strength, |it| fixed(it.0));
        if bloom.strength > 0 {
            writer.push(bloom);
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
    }
}
