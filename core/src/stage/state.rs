//! All that a frame is drawn from, but for the simulations' memory.

use super::acts::Plan;
use super::hands::{Gestures, Hands};
use super::lens::Lens;
use super::orbit::Orbit;
use super::{Input, Settings, Turn};
use crate::cartridge::{CameraPath, Cartridge, Dial, DialRecord, Record};
use crate::math::{Fx, Vec3};

/// How many dials stay as the user has turned them. One more lets go of the first.
const TURNED: usize = 24;

/// A stage without its arena.
#[derive(Clone, Debug)]
pub struct State<'a> {
    pub(super) cartridge: Cartridge<'a>,
    pub(super) settings: Settings,
    pub(super) plan: Plan,
    pub(super) orbit: Orbit,
    pub(super) hands: Hands,
    pub(super) lens: Lens,
    pub(super) turned: heapless::Vec<Turn, TURNED>,
    pub(super) ticks: u32,
}

impl State<'_> {
    pub(super) fn tick(&mut self, input: &Input) -> Gestures {
        self.ticks = self.ticks.wrapping_add(1);
        if let Some(turn) = input.turn {
            self.turned.retain(|earlier| earlier.dial != turn.dial);
            if self.turned.is_full() {
                self.turned.remove(0);
            }
            self.turned.extend([turn]);
        }
        let claims = self.plan.claims;
        let gestures = self
            .hands
            .tick(input, claims.drag.then(|| self.orbit.aspect()));
        self.follow_path();
        self.orbit.tick(&gestures, claims, self.ticks);
        gestures
    }

    pub(super) fn follow_path(&mut self) {
        if let Some(path) = self.single::<CameraPath>() {
            let [position, target] = [path.position, path.target].map(|it| self.dials(it));
            self.orbit.direct(position, target, self.dial(path.opening));
        }
    }

    /// A parameter's value at this tick.
    pub(super) fn dial(&self, dial: Dial) -> Fx {
        let record: Option<&DialRecord> = self.cartridge.records().get(dial.record as usize);
        let Some(&DialRecord {
            range: [least, most],
            track,
            ..
        }) = record
        else {
            return dial.value;
        };
        match self
            .turned
            .iter()
            .find(|it| u32::from(it.dial) == dial.record)
        {
            Some(turn) => turn.value.max(least).min(most),
            None => (track.at(self.cartridge.records(), self.ticks)).unwrap_or(dial.value),
        }
    }

    /// Three parameters as a vector.
    pub(super) fn dials(&self, dials: [Dial; 3]) -> Vec3 {
        dials.map(|dial| self.dial(dial)).into()
    }

    /// A record of which a cartridge has one or none.
    pub(super) fn single<T: Record>(&self) -> Option<T> {
        self.cartridge.single().copied()
    }

    /// Such a record, if it is one that plain settings leave out.
    pub(super) fn unless_plain<T: Record>(&self) -> Option<T> {
        self.single().filter(|_| !self.settings.plain)
    }
}
