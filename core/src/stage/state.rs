//! All that a frame is drawn from.

use super::orbit::Orbit;
use super::{Input, Settings};
use crate::cartridge::{Cartridge, Record};

/// A stage without its arena.
#[derive(Debug)]
pub struct State<'a> {
    pub(super) cartridge: Cartridge<'a>,
    pub(super) settings: Settings,
    pub(super) orbit: Orbit,
    pub(super) ticks: u32,
}

impl State<'_> {
    pub(super) fn tick(&mut self, input: &Input) {
        self.ticks = self.ticks.wrapping_add(1);
        self.orbit.tick(input, self.ticks);
    }

    /// A record of which a cartridge has one or none.
    pub(super) fn single<T: Record>(&self) -> Option<T> {
        self.cartridge.records().first().copied()
    }

    /// Such a record, if it is one that plain settings leave out.
    pub(super) fn unless_plain<T: Record>(&self) -> Option<T> {
        self.single().filter(|_| !self.settings.plain)
    }
}
