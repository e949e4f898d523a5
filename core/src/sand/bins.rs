//! Elements sorted into the columns of a grid that wraps, so that neighbours lie together in memory.

use bytemuck::{Pod, Zeroable};

use super::elements::{DIAMETER, Element, NEAR};
use super::threads::both;
use super::triple::Triple;
use crate::lanes::three;
use crate::memory::Arena;

/// A spot's place drops so many bits, and wraps.
const SHIFT: u32 = 9;
/// More than so many near one element are passed over. Close packing has 12.
const MOST_NEAR: usize = 32;
/// Two elements that were not near cannot touch until one of them has gone this far.
const SLACK: u16 = ((NEAR - DIAMETER) / 2) as u16;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Spot {
    place: [i16; 3],
    element: u16,
}

#[derive(Debug)]
pub(super) struct Bins<'a> {
    /// How many bins make a row. The next row follows on, and the first follows the last.
    side: usize,
    /// Where each bin's spots start, and where the last one's end.
    starts: &'a mut [u16],
    spots: &'a mut [Spot],
}

impl<'a> Bins<'a> {
    const fn side(elements: u16) -> usize {
        (elements.isqrt() / 2 + 5).next_power_of_two() as usize
    }

    pub const fn words(elements: u16) -> usize {
        Self::side(elements).pow(2) / 2 + 1 + elements as usize * size_of::<Spot>() / 4
    }

    pub fn open(elements: u16, memory: &mut Arena<'a>) -> Option<Self> {
        let side = Self::side(elements);
        Some(Self {
            side,
            starts: memory.take(side * side + 1)?,
            spots: memory.take(elements.into())?,
        })
    }

    pub fn clear(&mut self) {
        self.starts.fill(0);
    }

    /// A bin is [`NEAR`] wide.
    #[inline(always)]
    fn bin(&self, Triple([x, _, z]): Triple) -> usize {
        let column = |it: i32| ((it >> 10) * 51) >> 12;
        (column(z) * self.side as i32 + column(x)) as usize & (self.side * self.side - 1)
    }

    /// The elements that were in a place's bin when they were last sorted.
    pub fn around(&self, position: Triple) -> impl Iterator<Item = usize> {
        let bin = self.bin(position);
        let spots = self
            .spots
            .get(self.starts[bin].into()..self.starts[bin + 1].into());
        spots.unwrap_or_default().iter().map(|it| it.element.into())
    }

    fn sort(&mut self, elements: &[Element]) {
        self.clear();
        for element in elements.iter().filter(|it| it.mass > 0) {
            self.starts[self.bin(element.position)] += 1;
        }
        let mut end = 0;
        for start in &mut *self.starts {
            end += *start;
            *start = end;
        }
        for (index, element) in elements.iter().enumerate().filter(|(_, it)| it.mass > 0) {
            let start = &mut self.starts[self.bin(element.position)];
            *start -= 1;
            self.spots[usize::from(*start)] = Spot::of(element, index);
        }
    }

    /// Has each element that has moved seek those near it. The earlier of two takes the later as a
    /// partner. The list is halved so many times, for `threads` to share.
    #[inline(never)]
    pub fn introduce(&mut self, elements: &mut [Element], halvings: u32, threads: bool) {
        if elements.iter().any(is_due) {
            self.sort(elements);
            self.introduce_part(elements, 0, halvings, threads);
        }
    }

    /// The first of `elements` is number `first` in the whole list. Those that are near an earlier
    /// one than that stay due, and none is from the place that this returns on.
    fn introduce_part(
        &self,
        elements: &mut [Element],
        first: usize,
        halvings: u32,
        threads: bool,
    ) -> usize {
        let (mut seekers, mut end) = (0..elements.len(), 0);
        if let Some(halvings) = halvings.checked_sub(1) {
            let half = elements.len() / 2;
            let (low, high) = elements.split_at_mut(half);
            let (low, high) = both(
                threads,
                || self.introduce_part(low, first, halvings, threads),
                || self.introduce_part(high, first + half, halvings, threads),
            );
            (seekers, end) = (half..half + high, low);
        }
        for index in seekers {
            if is_due(&elements[index]) {
                match self.seek(elements, first, index) {
                    true => elements[index].travel = 0,
                    false => end = index + 1,
                }
            }
        }
        end
    }

    /// Says whether all that were to take this element as a partner could.
    #[inline(always)]
    fn seek(&self, elements: &mut [Element], first: usize, index: usize) -> bool {
        let (own, bin) = (
            Spot::of(&elements[index], first + index),
            self.bin(elements[index].position),
        );
        let (count, mut near, mut found) = (self.side * self.side, [0; MOST_NEAR + 1], 0);
        let start = |bin: usize| usize::from(self.starts[bin]);
        for row in 0..3 {
            // Three bins, in two pieces if they wrap.
            let west = (bin + count + row * self.side - self.side - 1) & (count - 1);
            for others in [
                &self.spots[start(west)..start((west + 3).min(count))],
                &self.spots[..start((west + 3).saturating_sub(count))],
            ] {
                // A processor cannot guess which are near, so they are listed without a branch.
                for other in others {
                    near[found.min(MOST_NEAR)] = other.element;
                    found += usize::from(own.is_near(other));
                }
            }
        }
        let mut is_done = true;
        for &other in near
            .iter()
            .take(found.min(MOST_NEAR))
            .filter(|&&it| it != own.element)
        {
            match usize::from(own.element.min(other)).checked_sub(first) {
                Some(earlier) => elements[earlier].take_partner(own.element.max(other)),
                None => is_done = false,
            }
        }
        is_done
    }
}

const fn is_due(element: &Element) -> bool {
    element.travel >= SLACK && element.mass > 0
}

impl Spot {
    #[inline(always)]
    fn of(element: &Element, index: usize) -> Self {
        Self {
            place: three!(|i| (element.position.0[i] >> SHIFT) as i16),
            element: index as u16,
        }
    }

    #[inline(always)]
    fn is_near(&self, other: &Self) -> bool {
        let square = |i: usize| i32::from(self.place[i].wrapping_sub(other.place[i])).pow(2) as u32;
        square(0) + square(1) + square(2) < (NEAR as u32 >> SHIFT).pow(2)
    }
}
