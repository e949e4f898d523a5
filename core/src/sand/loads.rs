//! Sand that the tool carries: scooping it up, and keeping it in place while the tool turns.

use bytemuck::{Pod, Zeroable};

use super::Sandbox;
use super::field::Cell;
use super::tool::Shape;
use super::triple::Triple;
use crate::math::Affine;
use crate::memory::Arena;

/// A floor that steps up by less than this from one column to the next is still the same floor.
const STEP: i32 = 384;
/// How many columns inward a load looks for a seat when a wall has taken its own.
const SEARCH: usize = 4;

/// A load between two maps.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Lifted {
    /// Its middle, in 256ths of a cell from the pivot.
    place: [i16; 3],
    mass: i16,
}

impl Sandbox<'_> {
    /// Makes the tool a shape, turned about its pivot, that can also hold sand and be buried.
    /// What it held turns with it, or falls. The ground feels it at its next move.
    pub fn set_spans(&mut self, shape: &Shape<'_>, turn: &Affine) {
        let words = core::mem::take(&mut self.scratch);
        let room = words.len() / 2;
        let all: &mut [Lifted] = Arena(words).take(room).unwrap_or_default();
        let change = *turn * Affine::linear(self.tool.pose.turn.columns());
        let rows = change.rows.map(|row| Triple(*row.bits()) >> 12);
        let (mut slots, mut count) = (all.iter_mut(), 0);
        self.unload(&mut |sandbox, place, mass| match slots.next() {
            Some(slot) => {
                let Triple(place) = place.through(&rows, 12).within(i16::MAX.into());
                (slot.place, slot.mass) = (place.map(|it| it as i16), mass);
                count += 1;
            }
            None => sandbox.let_fall(place, mass),
        });
        self.tool.scan(shape, turn);
        for lifted in &all[..count] {
            let place = Triple(lifted.place.map(i32::from));
            match self.seat_for(place) {
                Some((index, layer)) => self.load(index, layer, lifted.mass.into()),
                None => self.let_fall(place, lifted.mass),
            }
        }
        self.scratch = words;
    }

    /// Makes the tool a shape, turned about its pivot, that only presses. Its underside comes from
    /// the Z-buffer, with a pixel for every `2^coarseness` cells each way, up to 8: a tool far
    /// from the viewer can work on a coarser ground. What it held falls.
    pub fn set_underside(&mut self, shape: &Shape<'_>, turn: &Affine, coarseness: u8) {
        self.remove_tool();
        self.tool
            .photograph(shape, turn, coarseness.min(3).into(), self.scratch);
    }

    /// Takes the tool away. What it held falls.
    pub fn remove_tool(&mut self) {
        self.unload(&mut Self::let_fall);
        self.tool.start(0, 0);
        self.ground
            .wake(core::mem::take(&mut self.tool.pose.touched));
    }

    /// Hands over each load and its middle.
    fn unload(&mut self, take: &mut dyn FnMut(&mut Self, Triple, i16)) {
        let half = self.tool.pose.side / 2;
        for [x, z] in self.tool.spanned().cells() {
            let index = self.tool.index([x, z]);
            for layer in 0..self.tool.columns[index].len() {
                let column = &mut self.tool.columns[index];
                let (span, load) = (column[layer], core::mem::take(&mut column[layer].load));
                if load > 0 {
                    let ceiling = column.get(layer + 1).map_or(i16::MAX, |it| it.bottom);
                    let height = (i32::from(span.top) + span.surface().min(ceiling.into())) / 2;
                    take(
                        self,
                        Triple([(x - half) << 8, height, (z - half) << 8]),
                        load,
                    );
                }
            }
        }
    }

    fn let_fall(&mut self, place: Triple, mass: i16) {
        let place = Triple::of(self.tool.pose.position) + (place << 8);
        self.spill(place, Triple::ZERO, mass.into());
    }

    /// The span under a place, or under one nearer the pivot if that is inside a wall.
    fn seat_for(&self, Triple([x, height, z]): Triple) -> Option<(usize, usize)> {
        let (half, mut offset) = (self.tool.pose.side / 2, [x, z].map(|it| (it + 128) >> 8));
        for _ in 0..SEARCH {
            let column = offset.map(|it| it + half);
            let index = self
                .tool
                .spanned()
                .holds(column)
                .then(|| self.tool.index(column))?;
            match self.tool.below(index, height + 1) {
                Some((layer, span)) if i32::from(span.top) <= height + STEP => {
                    return Some((index, layer));
                }
                // Under a wall that leans out, it has only been rounded through that wall.
                None if self.tool.underside[index] == i16::MAX => return None,
                _ => {}
            }
            let longest = offset[0].abs().max(offset[1].abs());
            offset = offset.map(|it| {
                if 2 * it.abs() > longest {
                    it - it.signum()
                } else {
                    it
                }
            });
        }
        None
    }

    /// Adds to a span's load. What will not fit in one is compacted.
    pub(super) fn load(&mut self, index: usize, layer: usize, amount: i32) {
        let load = &mut self.tool.columns[index][layer].load;
        let wanted = i32::from(*load) + amount;
        *load = wanted.min(i16::MAX.into()) as i16;
        if wanted > i32::from(i16::MAX) {
            self.ground.compact(wanted - i32::from(i16::MAX));
        }
        self.tool.pose.is_restless = 1;
    }

    /// Takes in what a column's lowest span has cut under, and says how much that was. The tool
    /// slides under it, so it ends on the lowest surface between the lip and the first wall.
    pub(super) fn scoop(&mut self, lip: Cell, advance: Cell, amount: i32) -> i32 {
        if amount <= 0 {
            return 0;
        }
        let mut column = lip;
        let mut floor = self.tool.columns[self.tool.index(lip)][0];
        let mut best = (floor.surface(), self.tool.index(lip), 0);
        loop {
            column = [column[0] - advance[0], column[1] - advance[1]];
            if !self.tool.spanned().holds(column) {
                break;
            }
            let (index, reach) = (self.tool.index(column), i32::from(floor.top) + STEP);
            let next = self.tool.below(index, reach);
            let Some((layer, span)) = next.filter(|(_, it)| i32::from(it.top) <= reach) else {
                break;
            };
            (floor, best) = (span, best.min((span.surface(), index, layer)));
        }
        self.load(best.1, best.2, amount);
        amount
    }
}
