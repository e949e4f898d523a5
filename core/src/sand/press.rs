//! Pressing: what the tool overlaps is compacted or passed outward, to make a rim.

use bytemuck::{Pod, Zeroable};

use super::Sandbox;
use super::field::{AROUND, Cell, Region};
use super::tool::nearest;
use crate::math::{Fx, Vec3};
use crate::memory::Arena;

/// A column that touches the tool, until its distance from a free one is known; or one at a wall.
const UNLABELLED: u16 = 1000;
/// The farthest that the tool goes from the first cell.
const FARTHEST: Fx = Fx::lit("2048");

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Pile {
    /// What it has yet to pass on, as a height.
    amount: i32,
    /// How many columns it is from the nearest that does not touch the tool.
    label: u16,
    /// How far it may rise.
    room: u16,
}

impl Sandbox<'_> {
    /// Puts the tool's pivot at a place, in cells, and presses the ground there. Returns the mass
    /// that it pressed.
    pub fn place_tool(&mut self, position: Vec3) -> u32 {
        self.tool.pose.position = within_reach(position);
        self.press([0; 2])
    }

    /// The same, but it presses every cell on the way, and scoops up what its spans cut under.
    pub fn drag_tool(&mut self, position: Vec3) -> u32 {
        let (from, to) = (self.tool.pose.position, within_reach(position));
        let cells = |it: Vec3| [nearest(it.x.to_bits()), nearest(it.z.to_bits())];
        let [first, last] = [from, to].map(cells);
        let longest = (last[0] - first[0]).abs().max((last[1] - first[1]).abs());
        let steps = (longest >> self.tool.pose.coarseness).max(1);
        let mut pressed = 0_u32;
        for step in 1..=steps {
            let before = self.tool.pose.position;
            let next = from.lerp(to, Fx::ONE * step / steps);
            // Down first: sand that is above a span then has not been cut under.
            if next.y < before.y && self.tool.pose.has_spans != 0 {
                pressed = pressed.saturating_add(self.place_tool(Vec3 {
                    y: next.y,
                    ..before
                }));
            }
            self.tool.pose.position = next;
            let advance = [0, 1].map(|i| (cells(next)[i] - cells(before)[i]).signum());
            pressed = pressed.saturating_add(self.press(advance));
        }
        pressed
    }

    fn press(&mut self, advance: Cell) -> u32 {
        // Walls that the tool held up may fall now.
        self.ground
            .wake(core::mem::take(&mut self.tool.pose.touched));
        let words = core::mem::take(&mut self.scratch);
        let piles = Arena(words).take(self.tool.pose.side.pow(2) as usize);
        let pressed = piles.map_or(0, |piles| {
            let (contact, pressed) = self.cut(piles, advance);
            if pressed > 0 {
                self.displace(piles, contact);
            }
            self.tool.pose.touched = self.under(contact).grown(1);
            pressed
        });
        self.scratch = words;
        pressed
    }

    /// The ground's cells under some columns.
    #[inline(always)]
    fn under(&self, columns: Region) -> Region {
        let (corner, shift) = (self.tool.corner(), self.tool.pose.coarseness);
        let cell = |[x, z]: Cell| [corner[0] + (x << shift), corner[1] + (z << shift)];
        Region {
            low: cell(columns.low),
            high: cell(columns.high),
        }
    }

    /// The mean and the least height under a column, unless it is at a wall.
    #[inline(always)]
    fn level(&self, column: Cell) -> Option<[i32; 2]> {
        let (cells, inside) = (self.under(Region::of(column)), self.ground.inside());
        if self.tool.pose.coarseness == 0 {
            return inside
                .holds(cells.low)
                .then(|| [self.ground.at(cells.low); 2]);
        }
        let heights = cells.cells().map(|cell| self.ground.at(cell));
        let (sum, least) =
            heights.fold((0, i32::MAX), |(sum, least), it| (sum + it, least.min(it)));
        (cells.within(inside) == cells).then_some([sum >> (2 * self.tool.pose.coarseness), least])
    }

    /// A coarse column's change goes equally to its cells.
    fn raise_under(&mut self, column: Cell, amount: i32) {
        for cell in self.under(Region::of(column)).cells() {
            self.ground.raise(cell, amount);
        }
    }

    /// Lowers the ground to the underside. Returns the columns that touch, and the mass taken.
    fn cut(&mut self, piles: &mut [Pile], advance: Cell) -> (Region, u32) {
        let (mut contact, mut pressed) = (Region::default(), 0_u32);
        let (pivot, scoops) = (
            self.tool.height(),
            advance != [0; 2] && self.tool.pose.has_spans != 0,
        );
        for column in self.tool.pose.filled.grown(1).cells() {
            let index = self.tool.index(column);
            let pile = &mut piles[index];
            (pile.amount, pile.label) = (0, UNLABELLED);
            let Some([mean, least]) = self.level(column) else {
                continue;
            };
            let overlap = match self.tool.underside[index] {
                i16::MAX => -i32::from(i16::MAX),
                underside => mean - pivot - i32::from(underside),
            };
            if overlap < 0 {
                (pile.label, pile.room) = (0, (-overlap).min(i16::MAX.into()) as u16);
                continue;
            }
            if !contact.holds(column) {
                contact.include(Region::of(column));
            }
            pile.amount = overlap.min(least);
            if pile.amount > 0 {
                self.raise_under(column, -pile.amount);
                pressed =
                    pressed.saturating_add((pile.amount as u32) << (2 * self.tool.pose.coarseness));
                if scoops {
                    let above = mean - pivot - i32::from(self.tool.columns[index][0].top);
                    pile.amount -= self.scoop(column, advance, above.min(pile.amount));
                }
            }
        }
        (contact, pressed)
    }

    /// Passes each pile toward the nearest free columns, from the deepest label outward.
    fn displace(&mut self, piles: &mut [Pile], contact: Region) {
        let (side, area_bits) = (self.tool.pose.side, 2 * self.tool.pose.coarseness);
        let beside = |index: usize, [x, z]: Cell| (index as i32 + z * side + x) as usize;
        // The distances, in one pass down and one back up.
        let mut deepest = 0;
        for way in [1, -1] {
            for [x, z] in contact.cells() {
                let mirrored = |i: usize, it: i32| contact.low[i] + contact.high[i] - 1 - it;
                let column = if way > 0 {
                    [x, z]
                } else {
                    [mirrored(0, x), mirrored(1, z)]
                };
                let index = self.tool.index(column);
                if piles[index].label > 1 && self.level(column).is_some() {
                    let behind = [[-way, 0], [-1, -way], [0, -way], [1, -way]];
                    let least = behind
                        .iter()
                        .map(|&step| piles[beside(index, step)].label + 1);
                    piles[index].label = least.fold(piles[index].label, u16::min);
                }
                if way < 0 && piles[index].label < UNLABELLED {
                    deepest = deepest.max(piles[index].label);
                }
            }
        }
        for label in (1..=deepest).rev() {
            for column in contact.cells() {
                let index = self.tool.index(column);
                let pile = piles[index];
                if pile.label != label || pile.amount == 0 {
                    continue;
                }
                let is_lower = |piles: &[Pile], step| piles[beside(index, step)].label < label;
                let count = AROUND.iter().filter(|&&it| is_lower(piles, it)).count() as i32;
                let passed = (pile.amount.min(1 << 18) * self.laws.spread) >> 12;
                let (each, mut odd) = (passed / count.max(1), passed % count.max(1));
                for step in AROUND {
                    if is_lower(piles, step) {
                        let share = each + i32::from(odd > 0);
                        odd -= 1;
                        piles[beside(index, step)].amount += share;
                        piles[index].amount -= share;
                    }
                }
            }
        }
        for column in contact.grown(1).cells() {
            let mut pile = piles[self.tool.index(column)];
            if pile.amount > 0 {
                if pile.label == 0 && self.state.impact > 0 {
                    let outward =
                        [0, 1].map(|i| 2 * column[i] + 1 - contact.low[i] - contact.high[i]);
                    let cell = self.under(Region::of(column)).low;
                    self.throw(cell, outward, core::mem::take(&mut pile.amount));
                } else if pile.label == 0 {
                    let rise = pile.amount.min(pile.room.into());
                    self.raise_under(column, rise);
                    pile.amount -= rise;
                }
                self.ground.compact(pile.amount << area_bits);
            }
        }
        self.ground.stir(self.under(contact.grown(1)));
    }
}

fn within_reach(position: Vec3) -> Vec3 {
    position
        .to_array()
        .map(|it| it.clamp(-FARTHEST, FARTHEST))
        .into()
}
