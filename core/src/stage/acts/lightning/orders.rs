//! Strikes on their way to becoming bolts, a small piece of work in each tick: one pick, the
//! field's set-up, a few sweeps, or the growth.

use bytemuck::{Pod, Zeroable};

use super::storm::{Parts, Storm, remove};
use crate::cartridge::NONE;
use crate::cartridge::lightning::{ConductorRecord, StrikeRecord};
use crate::geometry::Ray;
use crate::lightning::{Bolt, Form};
use crate::math::{Direction, Factor, Fx, Vec3};
use crate::stage::State;
use crate::stage::world::World;

// The owners that are not players.
const SCHEDULE: u32 = NONE;
/// A solve that is only to be looked at.
const PREVIEW: u32 = NONE - 1;

// An order's steps. The first two pick its ends, and those after these are sweeps.
const AIM: u32 = 2;
const SOLVE: u32 = 3;

/// A camera whose axis has this much y looks down or up, and not across.
const STEEP: Factor = Factor::lit("0.8");

/// One end of a strike: a line of sight, or once its direction is zero, a point.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct End {
    origin: Vec3,
    direction: Direction,
}

impl End {
    pub fn along(Ray { origin, direction }: Ray) -> Self {
        Self { origin, direction }
    }

    fn at(origin: Vec3) -> Self {
        let direction = Direction::ZERO;
        Self { origin, direction }
    }

    fn sight(self) -> Option<Ray> {
        let Self { origin, direction } = self;
        (direction != Direction::ZERO).then_some(Ray { origin, direction })
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Order {
    ends: [End; 2],
    owner: u32,
    step: u32,
}

impl Storm {
    /// One that finds every place taken is dropped.
    pub fn order(&mut self, ends: [End; 2], owner: u32) {
        if let Some(slot) = self.orders.get_mut(self.order_count as usize) {
            let step = if ends[0].sight().is_some() { 0 } else { AIM };
            *slot = Order { ends, owner, step };
            self.order_count += 1;
        }
    }

    /// Has the latest strike's field solved again, if it is on show.
    pub fn preview(&mut self) {
        let mut waiting = self.orders.iter().take(self.order_count as usize);
        if self.shows_potential != 0 && waiting.all(|it| it.step > AIM) {
            self.order(self.latest.map(End::at), PREVIEW);
        }
    }
}

/// The point in the air on a line of sight that is as deep in the scene as `beside`.
pub fn in_air(world: World<'_>, sight: &Ray, beside: Vec3) -> Vec3 {
    let mut normal = world.camera().view.rows[2];
    // An upright plane keeps a bolt that looks upright so.
    if normal.y.saturating_abs() < STEEP {
        normal.y = Factor::ZERO;
    }
    let distance = sight.to_plane(beside, normal);
    sight.at(distance.unwrap_or_else(|| (beside - sight.origin).length()))
}

impl Parts<'_> {
    pub fn place_conductors(&mut self, world: World<'_>) {
        let cartridge = &world.state.cartridge;
        self.field.clear();
        for conductor in cartridge.records::<ConductorRecord>() {
            let pose = (conductor.node != NONE).then(|| world.pose(conductor.node));
            for &point in cartridge
                .array::<Vec3>(conductor.points)
                .unwrap_or_default()
            {
                self.field
                    .add_point(pose.map_or(point, |pose| pose * point));
            }
        }
    }

    /// Orders each scheduled strike so early that its leader sets out on time.
    pub fn follow_schedule(&mut self, state: &State<'_>) {
        if self.storm.is_taken_over != 0 {
            return;
        }
        let lead = u32::from(
            self.record
                .sweeps
                .div_ceil(self.record.sweeps_per_tick.max(1)),
        ) + 1;
        for strike in state.cartridge.records::<StrikeRecord>() {
            let since = state
                .ticks
                .checked_sub(strike.tick.saturating_sub(lead).max(1));
            if since.is_some_and(|it| it.checked_rem(strike.period).unwrap_or(it) == 0) {
                let ends = [0, 1].map(|i| {
                    let [x, z] = [0; 2].map(|_| self.storm.random.signed());
                    End::at(strike.ends[i] + Vec3::new(x, Fx::ZERO, z) * strike.scatter[i])
                });
                self.storm.order(ends, SCHEDULE);
            }
        }
    }

    /// Takes the oldest order one step on.
    pub fn work(&mut self, world: World<'_>) {
        if self.storm.order_count == 0 {
            return;
        }
        let mut order = self.storm.orders[0];
        let mut steps = 1;
        let solved = SOLVE + u32::from(self.record.sweeps);
        match order.step {
            ..AIM => {
                let end = &mut order.ends[order.step as usize];
                let hit = end.sight().and_then(|sight| world.pick(&sight));
                *end = hit.map_or(*end, |(hit, _)| End::at(hit.point));
            }
            AIM => self.aim(world, order.ends),
            step if step < solved => {
                steps = (solved - step).min(self.record.sweeps_per_tick.max(1).into());
                (0..steps).for_each(|_| self.field.sweep());
            }
            _ => {
                if order.owner != PREVIEW {
                    self.grow(world.state, order.owner);
                }
                return remove(&mut self.storm.orders, &mut self.storm.order_count, 0);
            }
        }
        order.step += steps;
        self.storm.orders[0] = order;
    }

    fn aim(&mut self, world: World<'_>, ends: [End; 2]) {
        let (center, size) = (self.record.center, self.record.size);
        let surface = ends.iter().find(|it| it.sight().is_none());
        let beside = surface.map_or(center, |it| it.origin);
        let [mut from, mut to] = ends.map(|end| {
            end.sight()
                .map_or(end.origin, |it| in_air(world, &it, beside))
        });
        // A click calls a bolt down on a surface, or drops one from the sky.
        if (to - from).length() < size / 64 {
            let [bottom, top] = [-Vec3::Y, Vec3::Y].map(|it| (center + it * (size / 2)).y);
            if surface.is_some() {
                from.y =
                    to.y.saturating_add(size / 2)
                        .min(top)
                        .max(to.y.saturating_add(size / 4));
            } else {
                to.y = bottom.min(from.y.saturating_sub(size / 4));
            }
        }
        let conductors = world.state.cartridge.records::<ConductorRecord>();
        if conductors.iter().any(|it| it.node != NONE) {
            self.place_conductors(world);
        }
        self.field.aim(from, to);
        for charge in self.storm.charges() {
            self.field.add_charge(charge.position, charge.potential);
        }
        self.storm.latest = [from, to];
    }

    /// In a free place, or in that of the oldest bolt.
    fn grow(&mut self, state: &State<'_>, owner: u32) {
        let mut shape = self.record.shape(|it| state.dial(it));
        shape.form = match (shape.form, self.storm.has_other_form) {
            (form, 0) => form,
            (Form::Tree, _) => Form::Straight,
            (Form::Straight, _) => Form::Tree,
        };
        let rooms = self.bolts.chunks_mut(shape.words());
        let bolts = rooms.filter_map(|room| Bolt::new(room).ok());
        let oldest = bolts
            .zip(&mut self.storm.owners)
            .max_by_key(|(it, _)| it.age().unwrap_or(u16::MAX));
        if let Some((mut bolt, slot)) = oldest {
            bolt.grow(&self.field, &shape, self.storm.random.word());
            *slot = owner;
        }
    }
}
