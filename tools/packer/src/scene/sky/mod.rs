//! The `[sky]` and `[environment]` tables.

mod environment;

use anyhow::Result;
use halation_core::cartridge::sky::{EnvironmentRecord, SkyRecord};
use halation_core::sky::Atmosphere;
use toml::Spanned;

use super::Builder;
use super::keyed::Keyed;
use super::schema::{Name, tables};
use super::values::{Fraction, Number, Rgb};
use crate::studio::fixed;
use crate::{bake, import};

/// The clouds' drift in a tick, at a wind of 1.
const BREEZE: f64 = 0.25 / 60.0;
/// The emission that the sun and the moon count as, for the default bloom and HDR ratio.
const SUN: f32 = 2.0;

tables! {
    Sky {
        sun_elevation: Keyed<Number<-90, 90>>,
        sun_azimuth: Keyed<Number<-720, 720>>,
        sun_size: Keyed<Number<0, 30>>,
        sunlight: Keyed<Number<0, 8>>,
        moon_elevation: Keyed<Number<-90, 90>>,
        moon_azimuth: Keyed<Number<-720, 720>>,
        moon_size: Keyed<Number<0, 30>>,
        moonlight: Keyed<Number<0, 8>>,
        visibility: Keyed<Number<1, 32_000, 10>>,
        haze_start: Keyed<Number<0, 24_000>>,
        dust: Keyed<Number<0, 8>>,
        clouds: Keyed<Fraction>,
        wind: Number<-100, 100>,
        stars: Keyed<Number<0, 4>>,
        brightness: Keyed<Number<0, 4>>,
        skylight: Keyed<Number<0, 8>>,
        tint: Rgb,
        ground: Rgb,
    }
    Environment {
        image: Name,
        rotation: Number<-360, 360>,
        strength: Keyed<Number<0, 8>>,
    }
}

impl Builder<'_> {
    pub(super) fn add_sky(&mut self) -> Result<()> {
        if let Some(table) = &self.file.sky {
            self.add_atmosphere(table.get_ref());
        }
        let environment = self.file.environment.as_ref();
        environment.map_or(Ok(()), |table| self.add_environment(table))
    }

    fn add_atmosphere(&mut self, table: &Sky) {
        let day = Atmosphere::DAY;
        macro_rules! dial {
            ($key:ident, $default:expr) => {{
                let name = concat!("sky.", stringify!($key));
                (self.writer).dial(name, table.$key.as_ref(), $default.into())
            }};
        }
        let record = SkyRecord {
            sun: [
                dial!(sun_elevation, day.sun.elevation),
                dial!(sun_azimuth, day.sun.azimuth),
                dial!(sun_size, day.sun.size),
                dial!(sunlight, day.sun.light),
            ],
            moon: [
                dial!(moon_elevation, day.moon.elevation),
                dial!(moon_azimuth, day.moon.azimuth),
                dial!(moon_size, day.moon.size),
                dial!(moonlight, day.moon.light),
            ],
            visibility: dial!(visibility, day.visibility),
            haze_start: dial!(haze_start, day.haze_start),
            dust: dial!(dust, day.dust),
            clouds: dial!(clouds, day.clouds),
            stars: dial!(stars, day.stars),
            brightness: dial!(brightness, day.brightness),
            skylight: dial!(skylight, day.skylight),
            tint: table.tint.map_or(day.tint, |it| bake::color(it.0)),
            ground: table.ground.map_or(day.ground, |it| bake::color(it.0)),
            wind: fixed(table.wind.map_or(1.0, |it| it.0) * BREEZE),
        };
        self.writer.push(record);
        // The soft bloom of a scene without emission would wash the whole sky out.
        self.brightest = self.brightest.max(SUN);
    }

    fn add_environment(&mut self, at: &Spanned<Environment>) -> Result<()> {
        let (table, source) = (at.get_ref(), self.source);
        let Some(name) = &table.image else {
            let message = "an environment needs `image`, an equirectangular PNG, JPEG or .hdr file";
            return Err(source.error(at.span(), message));
        };
        let path = import::files::locate(self.folder, name.get_ref());
        let image = environment::load(&path);
        let image = image.map_err(|error| source.error(name.span(), format!("{error:#}")))?;
        let (width, height) = image.dimensions();
        if width.abs_diff(2 * height) > width / 10 {
            self.writer.warnings.push(format!(
                "{name} is {width}x{height}; an equirectangular image is twice as wide as it is high"
            ));
        }
        self.writer.sources.push(path);
        let strength = table.strength.as_ref();
        let record = EnvironmentRecord {
            harmonics: environment::harmonics(&image, table.rotation.unwrap_or_default().0),
            strength: self.writer.dial("environment.strength", strength, 1.0),
        };
        self.writer.push(record);
        Ok(())
    }
}
