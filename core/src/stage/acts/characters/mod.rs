//! Animated models on the stage.

mod actor;
mod outline;
mod physics;
mod pointer;
mod posed;

pub(in crate::stage) use posed::Posed;

use self::actor::Actor;
use super::{Act, Control, Moment, Needs, Phase};
use crate::cartridge::Cartridge;
use crate::cartridge::characters::CharacterRecord;
use crate::memory::{Arena, Shelf};
use crate::stage::band::Band;
use crate::stage::scenery::Scenery;
use crate::stage::{Buttons, Settings};

/// The words before the characters' own. The one there is says whether the debug view is on.
const HEADING: usize = 1;

static CONTROLS: [(Control, &str); 3] = [
    (Control::Drag, "push the figure, or blow wind beside it"),
    (
        Control::Press(Buttons::DEBUG),
        "show bones, colliders and links",
    ),
    (Control::Press(Buttons::KIND), "play the next clip"),
];

/// The debug view. The skins are ordinary meshes, which [`Posed`] lends to the scenery.
pub(in crate::stage) struct Characters<'a>(&'a [u32]);

fn perform(moment: &mut Moment<'_>, memory: &mut [u32], is_first: bool) -> Option<()> {
    let (state, mut memory) = (moment.state, Arena(memory));
    *memory.take::<u32>(HEADING)?.first_mut()? ^=
        u32::from(moment.gestures.presses(Buttons::DEBUG));
    for actor in Actor::all(&state.cartridge) {
        physics::tick(&actor, &mut actor.body(&mut memory)?, moment, is_first);
    }
    Some(())
}

impl<'a> Act<'a> for Characters<'a> {
    fn needs(cartridge: &Cartridge<'_>, _: &Settings, _: u16) -> Option<Needs> {
        cartridge.single::<CharacterRecord>()?;
        let lasting: usize = Actor::all(cartridge).map(|it| it.lasting_words()).sum();
        Some(Needs {
            lasting: HEADING + lasting,
            frame: Posed::words(cartridge),
            spare: 0,
        })
    }

    fn controls(cartridge: &Cartridge<'_>) -> &'static [(Control, &'static str)] {
        let any = |has: fn(Actor<'_>) -> bool| usize::from(Actor::all(cartridge).any(has));
        let pushes = any(|it| it.record.takes_pointer != 0);
        let chooses = any(|it| it.record.cues.length == 0 && it.clips().len() > 1);
        &CONTROLS[1 - pushes..2 + chooses]
    }

    fn start(moment: &mut Moment<'_>, memory: &mut [u32]) {
        perform(moment, memory, true);
    }

    fn tick(moment: &mut Moment<'_>, memory: &mut [u32]) {
        perform(moment, memory, false);
    }

    fn show(_: &Scenery<'a>, memory: &'a mut [u32], _: &mut Arena<'a>) -> Option<Self> {
        let (heading, bodies) = memory.split_at_checked(HEADING)?;
        (heading != [0]).then_some(Self(bodies))
    }

    fn draw(&self, phase: Phase, band: &mut Band<'_>) {
        let (scenery, mut memory) = (band.scenery, Shelf(self.0));
        for actor in Actor::all(&scenery.state.cartridge).filter(|_| phase == Phase::Top) {
            if let Some(sight) = actor.sight(&mut memory) {
                band.paint(&mut |painter| outline::draw(&actor, &sight, scenery, painter));
            }
        }
    }
}
