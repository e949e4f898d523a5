//! Lightning on the stage.

mod orders;
mod storm;
mod tools;

use self::storm::{Parts, Storm};
use super::{Act, Caption, Control, Moment, Needs, Phase};
use crate::cartridge::Cartridge;
use crate::cartridge::lightning::LightningRecord;
use crate::light::Light;
use crate::lightning::{Field, Sketch, Stroke};
use crate::math::Fx;
use crate::stage::arena::Arena;
use crate::stage::band::{Band, with_canvas};
use crate::stage::scenery::{Rig, Scenery};
use crate::stage::world::World;
use crate::stage::{Buttons, Settings};

pub(in crate::stage) struct Lightning<'a> {
    sketch: Sketch<'a>,
    storm: &'a Storm,
    field: Field<'a>,
}

impl<'a> Act<'a> for Lightning<'a> {
    fn needs(cartridge: &Cartridge<'_>, _: &Settings, _: u16) -> Option<Needs> {
        let record: &LightningRecord = cartridge.single()?;
        Some(Needs {
            lasting: record.words(),
            frame: strokes(record) * size_of::<Stroke>() / 4,
            spare: 0,
        })
    }

    fn controls(_: &Cartridge<'_>) -> &'static [(Control, &'static str)] {
        &[
            (Control::Drag, "strike from the press to the release"),
            (
                Control::Press(Buttons::TOOL),
                "strike, attract, repel or cut",
            ),
            (Control::Press(Buttons::KIND), "tree or straight bolts"),
            (Control::Press(Buttons::UNDO), "take back a charge"),
            (Control::Press(Buttons::CLEAR), "start the storm again"),
            (Control::Press(Buttons::DEBUG), "show the potential"),
        ]
    }

    fn start(moment: &mut Moment<'_>, memory: &mut [u32]) {
        if let Some(mut parts) = Parts::open(moment.state, memory) {
            parts.storm.start(moment.state, parts.record);
            parts.place_conductors(moment.world());
        }
    }

    fn tick(moment: &mut Moment<'_>, memory: &mut [u32]) {
        let Some(mut parts) = Parts::open(moment.state, memory) else {
            return;
        };
        let timing = parts.record.timing();
        parts.bolts_mut().for_each(|mut bolt| bolt.tick(&timing));
        parts.follow_hands(moment.world(), moment.gestures);
        parts.follow_schedule(moment.state);
        parts.work(moment.world());
        for (bolt, &owner) in parts.record.bolts(parts.bolts).zip(&parts.storm.owners) {
            if let Some(rumble) = moment.rumble.get_mut(owner as usize) {
                *rumble |= bolt.intensity(&timing) > 0;
            }
        }
    }

    fn light(world: World<'_>, memory: &[u32], rig: &mut Rig) {
        let Some(record) = world.state.cartridge.single::<LightningRecord>() else {
            return;
        };
        let (timing, flash) = (record.timing(), &record.flash);
        let bolts = record.bolts(
            memory
                .get(record.words_before_bolts()..)
                .unwrap_or_default(),
        );
        let mut lit: heapless::Vec<_, { LightningRecord::MAX_BOLTS as usize }> =
            heapless::Vec::new();
        for bolt in bolts {
            let intensity = bolt.intensity(&timing);
            let rank = lit.partition_point(|&(brighter, _)| brighter >= intensity);
            if intensity > 0 {
                // There is room for every bolt.
                let _ = lit.insert(rank, (intensity, bolt));
            }
        }
        let Some((peak, _)) = lit.first() else {
            return;
        };
        let color = |dial, intensity| {
            flash
                .color
                .scaled(world.state.dial(dial).saturating_mul(intensity))
        };
        let (sky, more) = (rig.sky.to_array(), color(flash.ambient, *peak).to_array());
        rig.sky = [0, 1, 2].map(|i| sky[i].saturating_add(more[i])).into();
        let lamps = lit.iter().map(|(intensity, bolt)| Light::Point {
            position: bolt.along(2, 5),
            color: color(flash.casting, *intensity),
            range: record.size.saturating_mul_int(4),
        });
        if world.state.dial(flash.casting) > 0 {
            rig.casting
                .extend(lamps.take(rig.casting.capacity() - rig.casting.len()));
        }
        let mut left = usize::from(flash.lines).min(rig.sources.capacity() - rig.sources.len());
        for (rank, (intensity, bolt)) in lit.iter().enumerate() {
            let (count, color) = (
                left.div_ceil(lit.len() - rank),
                color(flash.strength, *intensity),
            );
            rig.sources
                .extend(bolt.lights(count as u8, color, flash.reach, flash.dipole != 0));
            left -= count;
        }
    }

    fn show(scenery: &Scenery<'a>, memory: &'a mut [u32], arena: &mut Arena<'a>) -> Option<Self> {
        let Parts {
            record,
            storm,
            field,
            bolts,
        } = Parts::open(scenery.state, memory)?;
        let mut sketch = Sketch::new(arena.take(strokes(record))?, scenery.ratio);
        let in_pixels = |points| scenery.picture.pixels(points);
        let (timing, look) = (
            record.timing(),
            record.look(|it| scenery.state.dial(it), in_pixels),
        );
        for bolt in record.bolts(bolts) {
            sketch.bolt(&bolt, &timing, &look, &scenery.view);
        }
        storm.sketch_tools(&mut sketch, scenery, look.color);
        Some(Self {
            sketch,
            storm,
            field,
        })
    }

    fn draw(&self, phase: Phase, band: &mut Band<'_>) {
        let view = &band.scenery.view;
        match phase {
            Phase::Blended => with_canvas!(band.canvas, |canvas| self.sketch.draw(canvas)),
            Phase::Top if self.storm.shows_potential != 0 => {
                with_canvas!(band.canvas, |canvas| self.field.draw(view, canvas));
            }
            _ => {}
        }
    }

    fn caption(&self) -> Option<Caption> {
        self.storm.caption()?.try_into().ok()
    }
}

fn strokes(record: &LightningRecord) -> usize {
    let look = record.look(|_| Fx::ZERO, |it| it);
    record.bolt_count() * look.strokes(&record.shape(|_| Fx::ZERO)) + tools::STROKES
}
