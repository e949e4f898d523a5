//! The sky on the stage. Its memory is a [`Dome`], which each tick sets from the dials.

use super::{Act, Moment, Needs, Phase};
use crate::cartridge::Cartridge;
use crate::cartridge::sky::{EnvironmentRecord, SkyRecord};
use crate::light::Light;
use crate::math::Fx;
use crate::sky::{self, Atmosphere, Body, Dome, Flash, Shot};
use crate::stage::arena::Arena;
use crate::stage::band::{Band, with_canvas};
use crate::stage::scenery::{Rig, Scenery};
use crate::stage::world::World;
use crate::stage::{Effects, Settings, State};

pub(in crate::stage) struct Sky<'a>(sky::Sky<'a>);

impl<'a> Act<'a> for Sky<'a> {
    fn needs(cartridge: &Cartridge<'_>, settings: &Settings, _: u16) -> Option<Needs> {
        if cartridge.single::<SkyRecord>().is_none() {
            return (cartridge.single()).map(|_: &EnvironmentRecord| Needs::default());
        }
        let shows = usize::from(settings.allows(Effects::SCATTERING));
        Some(Needs {
            lasting: size_of::<Dome>() / 4,
            frame: shows * sky::Sky::words(settings.size),
            spare: shows * sky::Sky::band_words(settings.size),
        })
    }

    fn start(moment: &mut Moment<'_>, memory: &mut [u32]) {
        Self::tick(moment, memory);
    }

    fn tick(moment: &mut Moment<'_>, memory: &mut [u32]) {
        if let (Some(record), Some(dome)) = (moment.state.cartridge.single(), dome(memory)) {
            dome.set(&atmosphere(moment.state, record));
        }
    }

    fn light(world: World<'_>, memory: &[u32], rig: &mut Rig) {
        if let Ok(dome) = bytemuck::try_from_bytes::<Dome>(bytemuck::cast_slice(memory)) {
            if let Some(key) = dome.key_light() {
                rig.sources.truncate(rig.sources.capacity() - 1);
                rig.sources.extend([key]);
                rig.sources.rotate_right(1);
            }
            let shows = world.state.settings.allows(Effects::SCATTERING);
            rig.haze = shows.then(|| *dome.atmosphere());
            rig.harmonics = Some(*dome.harmonics()).filter(|it| *it != Default::default());
        }
        if let Some(image) = world.state.cartridge.single::<EnvironmentRecord>() {
            let light = image.harmonics.scaled(world.state.dial(image.strength));
            rig.harmonics = Some(light.plus(&rig.harmonics.unwrap_or_default()));
        }
    }

    fn show(scenery: &Scenery<'a>, memory: &'a mut [u32], arena: &mut Arena<'a>) -> Option<Self> {
        let (state, settings) = (scenery.state, &scenery.state.settings);
        let record: &SkyRecord = state.cartridge.single()?;
        if !settings.allows(Effects::SCATTERING) {
            return None;
        }
        let shot = Shot {
            camera: &scenery.camera,
            size: settings.size,
            ratio: scenery.ratio,
            dither: settings.dither,
            drift: record.wind.wrapping_mul_int(state.ticks as i32),
            flash: flash(scenery),
        };
        let room = arena.take(sky::Sky::words(settings.size))?;
        sky::Sky::new(dome(memory)?, &shot, room).ok().map(Self)
    }

    fn draw(&self, phase: Phase, band: &mut Band<'_>) {
        if phase == Phase::Air {
            let drawn = with_canvas!(band.canvas, |canvas| self.0.draw(canvas, band.spare));
            debug_assert!(drawn.is_ok(), "`needs` asks for the band's memory");
        }
    }

    fn hides_backdrop(&self) -> bool {
        true
    }
}

fn dome(memory: &mut [u32]) -> Option<&mut Dome> {
    bytemuck::try_from_bytes_mut(bytemuck::cast_slice_mut(memory)).ok()
}

fn atmosphere(state: &State<'_>, record: &SkyRecord) -> Atmosphere {
    let [sun, moon] = [&record.sun, &record.moon].map(|dials| {
        let [elevation, azimuth, size, light] = dials.map(|dial| state.dial(dial));
        Body {
            elevation,
            azimuth,
            size,
            light,
        }
    });
    Atmosphere {
        sun,
        moon,
        visibility: state.dial(record.visibility),
        haze_start: state.dial(record.haze_start),
        dust: state.dial(record.dust),
        clouds: state.dial(record.clouds),
        stars: state.dial(record.stars),
        brightness: state.dial(record.brightness),
        skylight: state.dial(record.skylight),
        tint: record.tint,
        ground: record.ground,
    }
}

/// The brightest of the lights that other acts have made.
fn flash(scenery: &Scenery<'_>) -> Option<Flash> {
    let flashes = scenery.rig.casting.iter().map(|light| match *light {
        Light::Directional { toward, color } => Flash { toward, color },
        Light::Line {
            ends: [position, _],
            color,
            ..
        }
        | Light::Point {
            position, color, ..
        } => Flash {
            toward: (position - scenery.camera.ray([Fx::ZERO; 2]).origin).normalized(),
            color,
        },
    });
    flashes.max_by_key(|flash| flash.color.g)
}
