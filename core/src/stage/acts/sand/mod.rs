//! Sand on the stage: a desert under the user's wind, or a sandbox under the user's tools.

mod demonstration;
mod desert;
mod grip;
mod playground;

use self::desert::Desert;
use self::playground::Playground;
use super::{Act, Caption, Control, Moment, Needs, Phase};
use crate::cartridge::Cartridge;
use crate::cartridge::sand::{DunesRecord, SandRecord, SoilRecord};
use crate::image::Color;
use crate::light::Light;
use crate::math::{Direction, Fx, Vec3};
use crate::memory::Arena;
use crate::sand::Region;
use crate::sand::draw::{Eye, Land, Look, Picture};
use crate::stage::band::{Band, with_canvas};
use crate::stage::scenery::{Rig, Scenery};
use crate::stage::{Effects, Settings};

/// How long a caption stays.
const CAPTION_TICKS: u32 = 120;

pub(in crate::stage) struct Sand<'a> {
    picture: Picture<'a>,
    caption: Option<Caption>,
}

/// What either kind of ground has to show.
struct Shown<'a> {
    land: Land<'a>,
    changes: Region,
    soil: &'a SoilRecord,
    /// What is left of its memory.
    cache: &'a mut [u32],
    caption: Option<Caption>,
}

impl<'a> Act<'a> for Sand<'a> {
    fn needs(cartridge: &Cartridge<'_>, _: &Settings, _: u16) -> Option<Needs> {
        let room = cartridge.single::<SandRecord>()?.room;
        let [lasting, scratch] =
            Desert::words(cartridge).or_else(|| Playground::words(cartridge))?;
        Some(Needs {
            lasting: lasting + room.cache_words(),
            frame: scratch.max(room.frame_words()),
            spare: 0,
        })
    }

    fn controls(cartridge: &Cartridge<'_>) -> &'static [(Control, &'static str)] {
        match cartridge.single::<DunesRecord>() {
            Some(_) => desert::CONTROLS,
            None => playground::controls(cartridge),
        }
    }

    fn start(moment: &mut Moment<'_>, memory: &mut [u32]) {
        match Desert::open(&moment.state.cartridge, memory) {
            Some(mut desert) => desert.start(&moment.state.cartridge),
            None => Playground::start(moment, memory),
        };
    }

    fn tick(moment: &mut Moment<'_>, memory: &mut [u32]) {
        match Desert::open(&moment.state.cartridge, memory) {
            Some(mut desert) => desert.tick(moment),
            None => Playground::tick(moment, memory),
        };
    }

    fn show(scenery: &Scenery<'a>, memory: &'a mut [u32], arena: &mut Arena<'a>) -> Option<Self> {
        let (state, cartridge) = (scenery.state, &scenery.state.cartridge);
        let record: &SandRecord = cartridge.single()?;
        let shown = match cartridge.single::<DunesRecord>() {
            Some(_) => Desert::open(cartridge, memory)?.show(state),
            None => Playground::show(state, memory),
        }?;
        let look = Look {
            grain: shown.soil.grain,
            glitter: shown.soil.glitter,
            damp: shown.soil.damp,
            shadows: state.settings.allows(Effects::SHADOWS),
            tolerance: scenery.picture.pixels(record.tolerance),
            color: shown.soil.color,
            threads: state.settings.threads > 1,
            ..look(&scenery.rig)
        };
        let eye = Eye {
            camera: &scenery.camera,
            view: &scenery.view,
        };
        let frame = arena.take(record.room.frame_words())?;
        Some(Self {
            picture: Picture::new(
                &shown.land,
                &look,
                &eye,
                shown.changes,
                &record.room,
                shown.cache,
                frame,
            )?,
            caption: shown.caption,
        })
    }

    fn draw(&self, phase: Phase, band: &mut Band<'_>) {
        if phase == Phase::Solid {
            let view = &band.scenery.view;
            band.statistics += with_canvas!(band.canvas, |canvas| self.picture.draw(
                view,
                canvas,
                band.scratch
            ));
        }
    }

    fn caption(&self) -> Option<Caption> {
        self.caption.clone()
    }
}

/// The first distant light is the sun. Any others fall evenly, as the sky's light does.
fn look(rig: &Rig) -> Look<'_> {
    let mut distant = rig.sources.iter().filter_map(|light| match *light {
        Light::Directional { toward, color } => Some((toward.normalized(), color)),
        _ => None,
    });
    let (sun, sunlight) = distant.next().unwrap_or((Direction::Y, Color::BLACK));
    let fills = distant.map(|(toward, color)| color.scaled(toward.y.to_num::<Fx>().max(Fx::ZERO)));
    let surround = rig.harmonics.as_ref().map(|it| it.on(Direction::Y));
    let sum = |sum: Vec3, it: Color| sum + Vec3::from(it.to_array());
    let skylight = fills.chain(surround).chain([rig.sky]).fold(Vec3::ZERO, sum);
    Look {
        lamps: &rig.sources,
        ..Look::new(sun, sunlight, skylight.to_array().into())
    }
}
