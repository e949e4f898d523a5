//! The life of elements: dug out around an impact, split in the air, and given back at rest.

use super::Sandbox;
use super::elements::{Clod, DIAMETER, Element};
use super::field::{Cell, Region};
use super::triple::Triple;

/// Close-packed layers are 0.72 of a diameter apart. In 256ths.
const LAYER: i32 = 184;
/// The steps after which elements go back to the ground: those at rest on it, any on it, and all.
const AGES: [u32; 3] = [24, 90, 180];

impl Sandbox<'_> {
    /// Turns a bowl of the ground into as many elements as there is room for, at rest. Nothing
    /// happens while an earlier bed is in play.
    pub fn lay_bed(&mut self, center: [i32; 2]) {
        if self.state.elements > 0 {
            return;
        }
        let center = center.map(|it| it.clamp(0, self.ground.grid.side()));
        let (bits, room) = (self.laws.element_bits, self.elements.len() as i32);
        let (width, thickness) = (1 << bits, LAYER << bits);
        // A paraboloid of n layers and radius r holds π r² (n + 1) / 2, and r is about 3 n.
        let layers = (1..).take_while(|n| 14 * n * n * (n + 1) <= room).count() as i32;
        let layers = layers.max(2).min(self.ground.at(center) / thickness);
        let squared_radius = room * 5 / (8 * (layers + 1));
        let reach = (squared_radius as u32).isqrt() as i32 + 1;
        self.state.age = 0;
        self.state.bed_level = self.ground.at(center);
        // Row by row, so that neighbours are near in the list. Each layer is a row behind the one
        // above, which has to be dug first.
        let rows = (-reach..reach + layers).flat_map(|row| (0..layers).map(move |it| (row, it)));
        for (row, layer) in rows {
            for x in -reach..=reach {
                let [x, z] = [2 * x + layer % 2, 2 * (row - layer) + layer % 2];
                if (x * x + z * z) * layers <= 4 * squared_radius * (layers - layer) {
                    let low = [
                        center[0] + (x - 1) * width / 2,
                        center[1] + (z - 1) * width / 2,
                    ];
                    self.dig_element(low, width, thickness);
                }
            }
        }
    }

    fn dig_element(&mut self, low: Cell, width: i32, thickness: i32) {
        let high = low.map(|it| it + width);
        let cells = Region { low, high };
        let heights = || cells.cells().map(|cell| self.ground.at(cell));
        if cells.within(self.ground.inside()) != cells || heights().any(|it| it < thickness) {
            return;
        }
        let floor = (heights().sum::<i32>() >> (2 * self.laws.element_bits)) - thickness;
        let middle = |it: i32| (it << 16) + ((width - 1) << 15);
        let center = Triple([middle(low[0]), (floor << 8) + (width << 15), middle(low[1])]);
        // A perfect lattice would pass an impact along its rows.
        let clod = Clod {
            position: (center + self.scatter(width << 11)).to_vec3(),
            mass: (thickness * width * width) as u32,
            ..Clod::default()
        };
        if self.add_element(&clod) {
            cells
                .cells()
                .for_each(|cell| self.ground.raise(cell, -thickness));
            self.ground.ledger.changed.include(cells);
        }
    }

    /// Splits the elements that fly free, and retires those that have come to rest.
    pub(super) fn thin_elements(&mut self) {
        self.state.age = self.state.age.saturating_add(1);
        let stage = AGES.partition_point(|&age| age <= self.state.age);
        let (bits, mut alive) = (self.laws.element_bits, 0);
        let slow = (6 * self.laws.gravity) >> self.laws.speed_bits();
        for index in 0..(self.state.elements as usize).min(self.elements.len()) {
            let Element {
                position,
                motion,
                mass,
                touched,
                ..
            } = self.elements[index];
            if mass == 0 {
                continue;
            }
            let is_down = touched & Element::GROUND != 0;
            let is_slow = motion.velocity.size() < slow;
            let is_clear = position.0[1] >> (8 - bits) > self.state.bed_level + (128 << bits);
            if [false, is_down && is_slow, is_down, true][stage] {
                self.bury(position << bits, mass);
            } else if touched == 0 && is_clear && !is_slow {
                self.split(index);
            } else {
                alive += 1;
                continue;
            }
            self.elements[index].mass = 0;
        }
        if alive == 0 {
            self.state.elements = 0;
            self.bins.clear();
        }
    }

    /// Into eight grains, or fewer as their room runs out.
    fn split(&mut self, index: usize) {
        let Element {
            position,
            motion,
            mass,
            ..
        } = self.elements[index];
        let room = self.grains.len() - self.grains().len();
        let count_bits = (room / 16).clamp(1, 8).ilog2();
        for corner in 0..1 << count_bits {
            let side = Triple([0, 1, 2].map(|axis| (corner >> axis & 1) as i32 * 2 - 1));
            let blur = self.scatter(motion.velocity.size() / 8);
            let velocity = motion.velocity + motion.spin.cross(side, 1) + blur;
            let share = (mass + corner) >> count_bits;
            let place = position + side.times(DIAMETER / 4, 0);
            self.launch(
                place << self.laws.element_bits,
                velocity << self.laws.speed_bits(),
                share,
            );
        }
    }

    /// Gives a grain's mass and momentum to an element that it has fallen on, if there is one that
    /// is not yet twice its first mass.
    pub(super) fn merge(&mut self, position: Triple, velocity: Triple, mass: u32) -> bool {
        if self.state.elements == 0 {
            return false;
        }
        let bits = self.laws.element_bits;
        let (position, velocity) = (position >> bits, velocity >> self.laws.speed_bits());
        for index in self.bins.around(position) {
            let element = &mut self.elements[index];
            let has_room = (1..(2 * LAYER as u32) << (3 * bits)).contains(&element.mass);
            if has_room && (element.position - position).size() < DIAMETER / 4 * 3 {
                element.mass += mass;
                let share = ((mass << 12) / element.mass) as i32;
                let own = &mut element.motion.velocity;
                *own = *own + (velocity - *own).times(share, 12);
                return true;
            }
        }
        false
    }
}
