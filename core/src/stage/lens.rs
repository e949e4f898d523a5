//! What the camera's lens remembers from tick to tick.

use super::hands::Gestures;
use super::world::World;
use super::{Effects, State};
use crate::cartridge::Cartridge;
use crate::cartridge::lens::BloomRecord;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lens {}

impl Lens {
    /// Those of the lens's effects that a cartridge has.
    pub fn effects(cartridge: &Cartridge<'_>) -> Effects {
        cartridge
            .single()
            .map_or(Effects::NONE, |_: &BloomRecord| Effects::BLOOM)
    }

    /// The lens once the simulations have moved on to `state`'s tick. It is called for tick 0 too.
    pub fn after(state: &State<'_>, _gestures: &Gestures, arena: &mut [u32]) -> Self {
        let _ = World::open(state, arena);
        state.lens
    }
}
