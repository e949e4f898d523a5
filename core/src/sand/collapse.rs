//! Steep sand collapses toward its neighbours: on the ground, on the tool, and from one to the other.

use super::Sandbox;
use super::field::{AROUND, Cell, Region};
use super::triple::Triple;
use crate::math::reciprocal::INVERSES;

/// Whatever the soil, a load slides off a slope of 35 degrees.
const STEEPEST_LOAD: i32 = 179;
/// A load that would drop farther than this falls through the air.
const LONGEST_SLIDE: i32 = 640;

/// What sand lies on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Seat {
    Ground,
    /// A column's index, and the layer in it.
    Span(usize, usize),
}

/// Where sand at some level would go in a neighbouring cell.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub seat: Seat,
    pub surface: i32,
    /// Whether the tool hangs over it lower than the level. Then this is how much fits.
    pub room: Option<i32>,
}

impl Sandbox<'_> {
    /// Collapses the cells that are awake, within the budget.
    pub(super) fn settle_ground(&mut self, sweeps: u32) {
        let mut left = self.laws.budget.max(1);
        for _ in 0..sweeps {
            while left > 0
                && let Some(([first, z], mut awake)) = self.ground.next_awake()
            {
                let mut x = first;
                while awake != 0 {
                    if awake & 1 != 0 && self.is_steep([x, z]) {
                        left = left.saturating_sub(1);
                        self.collapse([x, z], Seat::Ground);
                    }
                    (awake, x) = (awake >> 1, x + 1);
                }
                left = left.saturating_sub(1);
            }
        }
    }

    /// A quick test that most cells fail.
    #[inline(always)]
    fn is_steep(&self, cell: Cell) -> bool {
        let (index, side) = (
            self.ground.grid.index(cell),
            self.ground.grid.side() as usize,
        );
        let row = |middle: usize| {
            self.ground
                .heights
                .get(middle.checked_sub(1)?..)?
                .first_chunk()
        };
        let (Some(&[a, b, c]), Some(&[d, own, e]), Some(&[f, g, h])) =
            (row(index.wrapping_sub(side)), row(index), row(index + side))
        else {
            return false;
        };
        let drop = |least: i16| i32::from(own) - i32::from(least);
        drop(b.min(d).min(e).min(g)) > self.laws.stop
            || drop(a.min(c).min(f).min(h)) > diagonal(self.laws.stop)
    }

    /// Lets every load slide once.
    pub(super) fn settle_loads(&mut self) {
        if core::mem::take(&mut self.tool.pose.is_restless) == 0 {
            return;
        }
        let corner = self.tool.corner();
        for [x, z] in self.tool.spanned().cells() {
            let index = self.tool.index([x, z]);
            for layer in 0..self.tool.columns[index].len() {
                if self.tool.columns[index][layer].load > 0 {
                    self.collapse([corner[0] + x, corner[1] + z], Seat::Span(index, layer));
                }
            }
        }
    }

    /// The highest surface in a cell whose base is below `level`. `None` if the tool is in the way.
    #[inline(always)]
    pub(super) fn landing(&self, cell: Cell, level: i32) -> Option<Landing> {
        let mut landing = Landing {
            seat: Seat::Ground,
            surface: self.ground.at(cell),
            room: None,
        };
        let Some(index) = self.tool.over(cell) else {
            return Some(landing);
        };
        let pivot = self.tool.height();
        let ceiling = pivot + i32::from(self.tool.underside[index]);
        if ceiling >= level {
            return Some(landing);
        }
        if self.tool.pose.has_spans != 0
            && let Some((layer, span)) = self.tool.below(index, level - pivot)
        {
            if level - pivot > i32::from(span.top) {
                (landing.seat, landing.surface) =
                    (Seat::Span(index, layer), pivot + span.surface());
                return Some(landing);
            } else if layer > 0 {
                return None;
            }
        }
        landing.room = Some(ceiling - landing.surface);
        (ceiling > landing.surface).then_some(landing)
    }

    fn collapse(&mut self, cell: Cell, seat: Seat) {
        let laws = self.laws;
        let (mut stop, mut outside, mut roughness) = (laws.stop, laws.outside, laws.roughness);
        let (mut held, mut level) = (self.ground.at(cell), self.ground.at(cell));
        if let Seat::Span(index, layer) = seat {
            let column = &self.tool.columns[index];
            let ceiling = column
                .get(layer + 1)
                .map_or(i32::MAX, |it| it.bottom.into());
            held = column[layer].load.into();
            level = self.tool.height() + column[layer].surface().min(ceiling);
            outside = outside.min(STEEPEST_LOAD);
            (stop, roughness) = (outside, 1 << 12);
        }
        let mut lower = heapless::Vec::<(Cell, Landing), 8>::new();
        let (mut drops, mut is_steep) = (0, false);
        for (way, step) in AROUND.into_iter().enumerate() {
            let other = [cell[0] + step[0], cell[1] + step[1]];
            let Some(landing) = self.landing(other, level) else {
                continue;
            };
            let is_open = match seat {
                Seat::Ground => self.ground.inside().holds(other),
                // A load does not seep under its own wall.
                Seat::Span(..) => landing.room.is_none(),
            };
            let stretch = |slope| if way < 4 { slope } else { diagonal(slope) };
            let drop = level - landing.surface;
            if is_open && drop > stretch(landing.room.map_or(outside, |_| laws.inside)) {
                is_steep |= drop > stretch(stop);
                drops += drop.min(i16::MAX.into());
                lower.extend([(step, landing)]);
            }
        }
        if !is_steep {
            return;
        }
        let over_count = |it: i32| (it * (INVERSES[lower.len()] >> 18) + (1 << 11)) >> 12;
        let each = over_count((over_count(drops) * roughness + (1 << 11)) >> 12).max(1);
        let (mut moved, mut falling, mut outward) = (0, 0, Triple::ZERO);
        for &(step, landing) in &lower {
            let drop = level - landing.surface;
            let amount = each
                .min(held - moved)
                .min(drop / 2)
                .min(landing.room.unwrap_or(each));
            let other = [cell[0] + step[0], cell[1] + step[1]];
            moved += amount;
            match landing.seat {
                Seat::Span(index, layer) => self.load(index, layer, amount),
                Seat::Ground if seat == Seat::Ground => self.ground.raise(other, amount),
                Seat::Ground if drop - held > LONGEST_SLIDE => {
                    (falling, outward) =
                        (falling + amount, outward + Triple([step[0], 0, step[1]]));
                }
                Seat::Ground => self.ground.heap(other, amount as u32, 0),
            }
            if seat == Seat::Ground {
                self.ground.slide(cell, step, amount);
            } else {
                let slid = &mut self.tool.pose.slid;
                *slid = [0, 1].map(|i| slid[i].wrapping_add(amount * step[i]));
            }
        }
        match seat {
            _ if moved == 0 => {}
            Seat::Ground => {
                self.ground.raise(cell, -moved);
                self.ground.stir(Region::of(cell).grown(1));
                self.tool.pose.is_restless |= self.tool.pose.has_spans;
            }
            Seat::Span(index, layer) => {
                self.load(index, layer, -moved);
                self.ground.wake(Region::of(cell).grown(1));
                let place = Triple([cell[0] << 16, (level - held / 2) << 8, cell[1] << 16]);
                self.spill(place, outward.within(1), falling);
            }
        }
    }
}

/// What a slope drops by across a corner.
const fn diagonal(slope: i32) -> i32 {
    (slope * 181) >> 7
}
