//! The light of a file's `[sky]` and `[environment]` at tick 0, for baking.

use glam::{Vec3, Vec3A};
use halation_core::cartridge::sky::{EnvironmentRecord, SkyRecord};
use halation_core::image::Color;
use halation_core::light::{Harmonics, Light};
use halation_core::sky::{Atmosphere, Body, Dome};

use crate::bake;
use crate::writer::Writer;

#[derive(Default)]
pub struct Daylight {
    /// The direction to the sun or the moon, and its colour.
    pub key: Option<(Vec3A, Vec3)>,
    pub harmonics: Option<Harmonics>,
}

impl Daylight {
    /// From the records that are in a cartridge so far.
    pub fn of(writer: &Writer) -> Self {
        let mut daylight = Self::default();
        if let Some(record) = writer.records::<SkyRecord>().first() {
            let mut dome = Dome::EMPTY;
            dome.set(&atmosphere(record));
            daylight.harmonics = Some(*dome.harmonics());
            if let Some(Light::Directional { toward, color }) = dome.key_light() {
                daylight.key = Some((toward.to_array().map(|it| it.to_num()).into(), float(color)));
            }
        }
        if let Some(image) = writer.records::<EnvironmentRecord>().first() {
            let light = image.harmonics.scaled(image.strength.value);
            daylight.harmonics = Some(light.plus(&daylight.harmonics.unwrap_or_default()));
        }
        daylight
    }

    /// What comes from all around onto a surface, if the file has a sky or an environment.
    pub fn on(&self, normal: Vec3A) -> Option<Vec3> {
        Some(float(
            self.harmonics
                .as_ref()?
                .on(bake::direction(normal.as_dvec3())),
        ))
    }
}

fn float(color: Color) -> Vec3 {
    color.to_array().map(|it| it.to_num()).into()
}

fn atmosphere(record: &SkyRecord) -> Atmosphere {
    let [sun, moon] = [record.sun, record.moon].map(|[elevation, azimuth, size, light]| Body {
        elevation: elevation.value,
        azimuth: azimuth.value,
        size: size.value,
        light: light.value,
    });
    Atmosphere {
        sun,
        moon,
        dust: record.dust.value,
        clouds: record.clouds.value,
        brightness: record.brightness.value,
        skylight: record.skylight.value,
        tint: record.tint,
        ground: record.ground,
        ..Atmosphere::DAY
    }
}
