//! What the act keeps from tick to tick, and its record as the core's types.

use bytemuck::{Pod, Zeroable};

use super::orders::Order;
use super::tools::Hand;
use crate::cartridge::Dial;
use crate::cartridge::lightning::{ChargeRecord, LightningRecord};
use crate::lightning::{Bolt, Choice, Envelope, Field, Form, Grid, Look, Shape, Timing};
use crate::math::{Fx, Random, Vec3};
use crate::stage::arena::Arena;
use crate::stage::{Input, State};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Storm {
    pub random: Random,
    /// Whether a player has struck, which stops the schedule.
    pub is_taken_over: u32,
    /// Whether bolts have the form that the scene does not ask for.
    pub has_other_form: u32,
    pub shows_potential: u32,
    /// What the caption says, and for how many more ticks.
    pub notice: [u32; 2],
    pub hands: [Hand; Input::PLAYERS],
    /// Strikes that wait for the field, oldest first.
    pub orders: [Order; 8],
    pub order_count: u32,
    pub charges: [ChargeRecord; ChargeRecord::MAX],
    pub charge_count: u32,
    /// The ends of the latest strike.
    pub latest: [Vec3; 2],
    /// The player who struck each bolt.
    pub owners: [u32; LightningRecord::MAX_BOLTS as usize],
}

impl Storm {
    pub fn start(&mut self, state: &State<'_>, record: &LightningRecord) {
        let half = Vec3::Y * (record.size / 2);
        self.random = Random::new(state.settings.seed);
        self.latest = [record.center + half, record.center - half];
        self.restore_charges(state);
    }

    pub fn restore_charges(&mut self, state: &State<'_>) {
        let slots = self.charges.iter_mut().zip(state.cartridge.records());
        self.charge_count = slots.map(|(slot, charge)| *slot = *charge).count() as u32;
    }

    pub fn charges(&self) -> &[ChargeRecord] {
        (self.charges.get(..self.charge_count as usize)).unwrap_or_default()
    }
}

/// Takes one of the first `count` items out, and closes the gap.
pub fn remove<T>(items: &mut [T], count: &mut u32, index: usize) {
    if let Some(rest @ [_, ..]) = items.get_mut(index..*count as usize) {
        rest.rotate_left(1);
        *count -= 1;
    }
}

/// The act's lasting memory.
pub struct Parts<'a> {
    pub record: &'a LightningRecord,
    pub storm: &'a mut Storm,
    pub field: Field<'a>,
    pub bolts: &'a mut [u32],
}

impl<'a> Parts<'a> {
    pub fn open(state: &State<'a>, memory: &'a mut [u32]) -> Option<Self> {
        let (record, mut arena): (&LightningRecord, _) = (state.cartridge.single()?, Arena(memory));
        let grid = Grid::new(record.center, record.size, record.cells);
        Some(Self {
            record,
            storm: arena.take(1)?.first_mut()?,
            field: Field::new(grid, arena.take(Field::words(record.cells))?).ok()?,
            bolts: arena.0,
        })
    }

    pub fn bolts_mut(&mut self) -> impl Iterator<Item = Bolt<&mut [u32]>> {
        let rooms = self.bolts.chunks_mut(self.record.bolt_words());
        rooms.filter_map(|room| Bolt::new(room).ok())
    }
}

impl LightningRecord {
    pub(super) fn words(&self) -> usize {
        self.words_before_bolts() + self.bolt_count() * self.bolt_words()
    }

    pub(super) fn words_before_bolts(&self) -> usize {
        size_of::<Storm>() / 4 + Field::words(self.cells)
    }

    pub(super) fn bolt_count(&self) -> usize {
        self.bolts.clamp(1, Self::MAX_BOLTS).into()
    }

    fn bolt_words(&self) -> usize {
        self.shape(|_| Fx::ZERO).words()
    }

    pub(super) fn bolts<'m>(
        &self,
        memory: &'m [u32],
    ) -> impl Iterator<Item = Bolt<&'m [u32]>> + use<'m> {
        (memory.chunks(self.bolt_words())).filter_map(|room| Bolt::new(room).ok())
    }

    pub(super) fn timing(&self) -> Timing {
        let [leader, stroke, afterglow] = self.times;
        Timing {
            leader,
            stroke,
            afterglow,
            envelope: if self.printed == 0 {
                Envelope::Smooth
            } else {
                Envelope::Printed
            },
        }
    }

    pub(super) fn shape(&self, dial: impl Fn(Dial) -> Fx) -> Shape {
        let it = &self.shape;
        Shape {
            form: if it.straight == 0 {
                Form::Tree
            } else {
                Form::Straight
            },
            choice: if it.random == 0 {
                Choice::Highest
            } else {
                Choice::Random
            },
            cone_height: it.cone_height,
            cone_radius: it.cone_radius,
            candidates: it.candidates,
            gamma: dial(it.gamma),
            arch: it.arch,
            tie: it.tie,
            spread: dial(it.spread),
            branches: it.branches,
            branch_steps: it.branch_steps,
            resolution: it.resolution,
            frequency: dial(it.frequency),
            octaves: it.octaves,
            roughness: dial(it.roughness),
            jitter: dial(it.jitter),
            softness: dial(it.softness),
        }
    }

    pub(super) fn look(&self, dial: impl Fn(Dial) -> Fx, in_pixels: impl Fn(Fx) -> Fx) -> Look {
        let it = &self.look;
        Look {
            color: it.color,
            ember: it.ember,
            brightness: dial(it.brightness),
            width: in_pixels(dial(it.width)),
            glow: in_pixels(dial(it.glow)),
            halo: in_pixels(it.halo),
            sparks: it.sparks as u8,
        }
    }
}
