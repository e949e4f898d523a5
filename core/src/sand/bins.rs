//! Elements sorted into the columns of a grid that wraps, so that neighbours lie together in memory.

use bytemuck::Zeroable;

use super::elements::{DIAMETER, Element, NEAR};
use super::threads::both;
use super::triple::{Triple, Triples};
use crate::lanes::{Kernel, Lanes, Simd, three};
use crate::memory::Arena;

/// A spot holds x, y and z in 10 bits each, which drop so many bits and wrap. Elements that only seem
/// near are soon let go.
const SHIFT: u32 = 10;
/// The most lanes at any width. So many words after the last spot can be read.
const SPARE: usize = 16;
/// More than so many near one element are passed over. Close packing has 12.
const MOST_NEAR: usize = 32;
/// Two elements that were not near cannot touch until one of them has gone this far.
const SLACK: u16 = ((NEAR - DIAMETER) / 2) as u16;

#[derive(Debug)]
pub(super) struct Bins<'a> {
    /// How many bins make a row. The next row follows on, and the first follows the last.
    side: usize,
    /// Where each bin's spots start, and where the last one's end.
    starts: &'a mut [u16],
    spots: &'a mut [u32],
    /// Whose each spot is.
    owners: &'a mut [u16],
}

impl<'a> Bins<'a> {
    const fn side(elements: u16) -> usize {
        (elements.isqrt() / 2 + 5).next_power_of_two() as usize
    }

    pub const fn words(elements: u16) -> usize {
        let spots = elements as usize + SPARE;
        Self::side(elements).pow(2) / 2 + 1 + spots + spots.div_ceil(2)
    }

    pub fn open(elements: u16, memory: &mut Arena<'a>) -> Option<Self> {
        let side = Self::side(elements);
        Some(Self {
            side,
            starts: memory.take(side * side + 1)?,
            spots: memory.take(usize::from(elements) + SPARE)?,
            owners: memory.take(usize::from(elements) + SPARE)?,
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
        let owners = self
            .owners
            .get(self.starts[bin].into()..self.starts[bin + 1].into());
        owners.unwrap_or_default().iter().map(|&it| it.into())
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
            self.spots[usize::from(*start)] = spot(element.position);
            self.owners[usize::from(*start)] = index as u16;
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
        let (simd, near) = (Simd::best(), &mut Near::zeroed());
        for index in seekers {
            if !is_due(&elements[index]) {
                continue;
            }
            let (own, position) = ((first + index) as u16, elements[index].position);
            simd.run(Search {
                bins: self,
                position,
                near,
            });
            let mut is_done = true;
            for other in near.elements[..near.count]
                .iter()
                .map(|&it| it as u16)
                .filter(|&it| it != own)
            {
                match usize::from(own.min(other)).checked_sub(first) {
                    Some(earlier) => elements[earlier].take_partner(own.max(other)),
                    None => is_done = false,
                }
            }
            match is_done {
                true => elements[index].travel = 0,
                false => end = index + 1,
            }
        }
        end
    }
}

const fn is_due(element: &Element) -> bool {
    element.travel >= SLACK && element.mass > 0
}

#[inline(always)]
const fn spot(Triple([x, y, z]): Triple) -> u32 {
    ((x >> SHIFT) & 0x3ff | ((y >> SHIFT) & 0x3ff) << 10 | ((z >> SHIFT) & 0x3ff) << 20) as u32
}

/// The elements that are near a place.
#[derive(Zeroable)]
struct Near {
    elements: [u32; MOST_NEAR + SPARE],
    count: usize,
}

/// Finds them in the nine bins around it.
struct Search<'a> {
    bins: &'a Bins<'a>,
    position: Triple,
    near: &'a mut Near,
}

impl Kernel for Search<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Self {
            bins,
            position,
            near,
        } = self;
        let (bin, all, mut count) = (bins.bin(position), bins.side * bins.side, 0);
        let (own, start) = (spot(position) as i32, |bin: usize| {
            usize::from(bins.starts[bin])
        });
        for row in 0..3 {
            // Three bins, in two pieces if they wrap.
            let west = (bin + all + row * bins.side - bins.side - 1) & (all - 1);
            for [mut at, end] in [
                [start(west), start((west + 3).min(all))],
                [0, start((west + 3).saturating_sub(all))],
            ] {
                while at < end {
                    let spots = zero.load_u32(&bins.spots[at..]);
                    let offset = Triples(three!(|i| {
                        (((spots >> (10 * i)) - (own >> (10 * i))) << 22) >> 22
                    }));
                    let is_near = offset.dot(offset, 0).less(zero + (NEAR >> SHIFT).pow(2))
                        & zero.indices().less(zero + (end - at) as i32);
                    let owners = zero.load_u16(&bins.owners[at..]).compress(is_near);
                    owners.store_u32(&mut near.elements[count..]);
                    count = MOST_NEAR.min(count + L::bits(is_near).count_ones() as usize);
                    at += L::COUNT;
                }
            }
        }
        near.count = count;
    }
}
