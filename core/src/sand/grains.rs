//! Sand in the air. Grains fly without meeting one another, and merge with what they land on.

use bytemuck::{Pod, Zeroable};

use super::Sandbox;
use super::field::Cell;
use super::tool::nearest;
use super::triple::Triple;
use crate::math::Vec3;

/// A velocity drops so many bits to fit in 16.
const VELOCITY_SHIFT: u32 = 6;
/// A grain that lands raises no cell by much more than this.
const THICKEST: u32 = 96;

/// A pinch of falling sand.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Grain {
    pub(super) position: Triple,
    velocity: [i16; 3],
    pub(super) mass: u16,
}

impl Grain {
    /// In cells.
    pub fn position(&self) -> Vec3 {
        self.position.to_vec3()
    }

    /// In cells a step.
    pub fn velocity(&self) -> Vec3 {
        (Triple(self.velocity.map(i32::from)) << VELOCITY_SHIFT).to_vec3()
    }
}

impl Sandbox<'_> {
    /// Lets sand run over an edge, a step `outward` from a place.
    pub(super) fn spill(&mut self, place: Triple, outward: Triple, mass: i32) {
        if mass > 0 {
            // About as fast as a fall of a cell makes it.
            let speed = (self.laws.gravity as u32).isqrt() as i32 * 256;
            let velocity = outward.times(speed, 1) + self.scatter(speed / 6);
            let place = place + outward.times(3 << 14, 0) + self.scatter(1 << 14);
            self.launch(place, velocity, mass as u32);
        }
    }

    /// Throws a mass up and outward from a cell, nearly as fast as the impact.
    pub(super) fn throw(&mut self, cell: Cell, [x, z]: Cell, mass: i32) {
        let outward = Triple([x, 0, z]);
        let heading = outward.times((170 << 8) / outward.size().max(1), 8) + Triple([0, 256, 0]);
        let place = Triple([cell[0], 1, cell[1]]) << 16;
        let place = place + Triple([0, self.ground.at(cell) << 8, 0]);
        let room = (self.grains.len() - self.grains().len()) as i32;
        let count_bits = (mass >> 7).min(room / 32).clamp(1, 8).ilog2();
        for piece in 0..1 << count_bits {
            let speed = (self.state.impact >> 8) * (64 + i32::from(self.state.dice.below(128)));
            let velocity = heading.times(speed, 8) + self.scatter(speed / 6);
            self.launch(place, velocity, ((mass + piece) >> count_bits) as u32);
        }
    }

    /// Up to `reach` along each axis.
    pub(super) fn scatter(&mut self, reach: i32) -> Triple {
        let word = self.state.dice.word() as i32;
        Triple([word >> 22, word << 10 >> 22, word << 20 >> 22]).times(reach, 9)
    }

    /// Adds a grain, or if there is no room puts it on the ground at once.
    pub(super) fn launch(&mut self, position: Triple, velocity: Triple, mass: u32) {
        let slot = self.grains.get_mut(self.state.grains as usize);
        let (Some(slot), Ok(mass)) = (slot, u16::try_from(mass)) else {
            return self.bury(position, mass);
        };
        let Triple(velocity) = (velocity >> VELOCITY_SHIFT).within(i16::MAX.into());
        *slot = Grain {
            position,
            velocity: velocity.map(|it| it as i16),
            mass,
        };
        self.state.grains += 1;
    }

    /// Gives a mass to the ground under a place.
    pub(super) fn bury(&mut self, Triple([x, _, z]): Triple, mass: u32) {
        let reach = (0..8).take_while(|it: &u32| (2 * it + 1).pow(2) * THICKEST < mass);
        self.ground
            .heap([nearest(x), nearest(z)], mass, reach.count() as i32);
    }

    pub(super) fn fly(&mut self) {
        let mut index = 0;
        while let Some(&grain) = self.grains().get(index) {
            match self.moved(grain) {
                Some(grain) => {
                    self.grains[index] = grain;
                    index += 1;
                }
                None => {
                    self.state.grains -= 1;
                    self.grains[index] = self.grains[self.state.grains as usize];
                }
            }
        }
    }

    /// A step later, unless it has landed.
    fn moved(&mut self, mut grain: Grain) -> Option<Grain> {
        let before = grain.position;
        let gravity = (self.laws.gravity >> VELOCITY_SHIFT) as i16;
        grain.velocity[1] = grain.velocity[1].saturating_sub(gravity);
        let velocity = Triple::of(grain.velocity());
        grain.position = before + velocity;
        let Triple([x, y, z]) = grain.position;
        let (cell, height) = ([nearest(x), nearest(z)], y >> 8);
        let mut is_blocked = !self.ground.inside().holds(cell);
        let pivot = self.tool.height();
        if let Some(index) = self
            .tool
            .over(cell)
            .filter(|_| self.tool.pose.has_spans != 0)
            && let Some((layer, span)) = self.tool.below(index, (before.0[1] >> 8) - pivot)
        {
            if (before.0[1] >> 8) - pivot < i32::from(span.top) {
                is_blocked = true;
            } else if height - pivot <= span.surface() {
                self.load(index, layer, grain.mass.into());
                return None;
            }
        }
        if velocity.0[1] < 0 && self.merge(grain.position, velocity, grain.mass.into()) {
            return None;
        }
        if height <= self.ground.at(cell) {
            self.bury(grain.position, grain.mass.into());
            return None;
        }
        if is_blocked {
            grain.position = Triple([before.0[0], y, before.0[2]]);
            grain.velocity = [0, grain.velocity[1], 0];
        }
        Some(grain)
    }
}
