//! What the stage asks of a subject, and what it lends it.

use crate::cartridge::Cartridge;
use crate::math::Affine;
use crate::stage::arena::Arena;
use crate::stage::band::Band;
use crate::stage::hands::Gestures;
use crate::stage::scenery::{Rig, Scenery};
use crate::stage::world::World;
use crate::stage::{Buttons, Input, Settings, State};

/// Something that the user can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// Pressing and dragging with the primary grip. The camera then does not follow it.
    Drag,
    /// The wheel. The camera then does not zoom by it.
    Wheel,
    /// Rolling a remote.
    Twist,
    /// Pressing a button.
    Press(Buttons),
}

/// An act's memory, in 32-bit words.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::stage) struct Needs {
    /// Kept from tick to tick. It must not depend on the settings.
    pub lasting: usize,
    /// What [`Act::show`] takes from the arena, and the least that [`Moment::scratch`] holds.
    pub frame: usize,
    /// For each thread's [`Band::spare`].
    pub spare: usize,
}

/// The order in which a band is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::stage) enum Phase {
    /// After the cartridge's opaque things: whatever else writes depth.
    Solid,
    /// Darkening what is solid.
    Shade,
    /// Haze over what is solid, and the sky where nothing is.
    Air,
    /// After the cartridge's blended things.
    Blended,
    /// Over all of it, and still before the lens.
    Top,
}

impl Phase {
    pub const ALL: [Self; 5] = [
        Self::Solid,
        Self::Shade,
        Self::Air,
        Self::Blended,
        Self::Top,
    ];
}

/// One tick, as an act sees it.
pub(in crate::stage) struct Moment<'a> {
    pub state: &'a State<'a>,
    pub gestures: &'a Gestures,
    /// The matrices of nodes that have a driver. They start as the identity.
    pub driven: &'a mut [Affine],
    /// Which players' remotes shake until the next tick.
    pub rumble: &'a mut [bool; Input::PLAYERS],
    /// It holds anything, and is not kept.
    pub scratch: &'a mut [u32],
}

impl Moment<'_> {
    pub fn world(&self) -> World<'_> {
        World {
            state: self.state,
            driven: self.driven,
        }
    }
}

/// A line for the user at the bottom of the picture.
pub(in crate::stage) type Caption = heapless::String<48>;

/// A subject on the stage. The type is its part of one frame; its state is `memory`.
///
/// That state may depend on the cartridge, the seed and the input, and not on the frame's size,
/// the effects that are on, or which frames were drawn. Records come unchecked: whatever they
/// hold, nothing may panic or hang.
pub(in crate::stage) trait Act<'a>: Sized + Sync {
    /// `None` if the cartridge does not have it, and then nothing else here is called.
    /// `band_rows` is the most rows that a band has.
    fn needs(cartridge: &Cartridge<'_>, settings: &Settings, band_rows: u16) -> Option<Needs>;

    /// What the user can do, and what each does.
    fn controls(_cartridge: &Cartridge<'_>) -> &'static [(Control, &'static str)] {
        &[]
    }

    /// Makes tick 0, in memory that is all zeros.
    fn start(_moment: &mut Moment<'_>, _memory: &mut [u32]) {}

    /// Moves on by 1/60 s.
    fn tick(_moment: &mut Moment<'_>, _memory: &mut [u32]) {}

    /// Adds its light to a frame's.
    fn light(_world: World<'_>, _memory: &[u32], _rig: &mut Rig) {}

    /// Works out what all bands share, or `None` if there is nothing to draw. It may bring caches
    /// in `memory` up to date, as long as no tick reads them.
    fn show(scenery: &Scenery<'a>, memory: &'a mut [u32], arena: &mut Arena<'a>) -> Option<Self>;

    /// Draws its part of a phase.
    fn draw(&self, phase: Phase, band: &mut Band<'_>);

    /// Whether it paints every pixel that nothing solid covers, so that the backdrop can be spared.
    fn hides_backdrop(&self) -> bool {
        false
    }

    /// What it has to say in this frame.
    fn caption(&self) -> Option<Caption> {
        None
    }
}
