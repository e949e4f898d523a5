//! Elements sorted into the columns of a grid that wraps, so that neighbours lie together in memory.

use bytemuck::{Pod, Zeroable};

use super::elements::{Element, NEAR};
use super::triple::Triple;
use crate::memory::Arena;

/// A spot's place drops so many bits, and wraps.
const SHIFT: u32 = 9;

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
            self.spots[usize::from(*start)] = Spot {
                place: element.position.0.map(|it| (it >> SHIFT) as i16),
                element: index as u16,
            };
        }
    }

    /// Sorts the elements, and has the earlier of each two that are near take the later as a partner.
    #[inline(never)]
    pub fn introduce(&mut self, elements: &mut [Element]) {
        self.sort(elements);
        let count = self.side * self.side;
        let start = |bin: usize| usize::from(self.starts[bin]);
        // Up to three bins in a row, in two pieces if they wrap.
        let row = |first: usize, length: usize| {
            let first = first & (count - 1);
            let end = first + length;
            [
                &self.spots[start(first)..start(end.min(count))],
                &self.spots[..start(end.saturating_sub(count))],
            ]
        };
        for bin in (0..count).filter(|&it| start(it) < start(it + 1)) {
            let ([beside, wrapped], [below, also]) = (row(bin, 2), row(bin + self.side - 1, 3));
            for (index, own) in beside[..start(bin + 1) - start(bin)].iter().enumerate() {
                for others in [&beside[index + 1..], wrapped, below, also] {
                    for other in others.iter().filter(|it| own.is_near(it)) {
                        let earlier = usize::from(own.element.min(other.element));
                        elements[earlier].take_partner(own.element.max(other.element));
                    }
                }
            }
        }
    }
}

impl Spot {
    #[inline(always)]
    fn is_near(&self, other: &Self) -> bool {
        let square = |i: usize| i32::from(self.place[i].wrapping_sub(other.place[i])).pow(2) as u32;
        square(0) + square(1) + square(2) < (NEAR as u32 >> SHIFT).pow(2)
    }
}
