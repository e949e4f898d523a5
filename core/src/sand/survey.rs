//! Which partners touch. A processor cannot guess that, so it is found in lanes, without a branch.

use super::contacts::BATCH;
use super::elements::{DIAMETER, Element, NEAR};
use super::triple::Triples;
use crate::lanes::{Kernel, Lanes, three};

/// Distances drop so many bits, so that their squares fit.
const SHIFT: u32 = 4;

/// A bit for each of up to [`BATCH`] elements, about one partner of each.
#[derive(Clone, Copy, Default)]
pub(super) struct Findings {
    pub touching: u32,
    pub apart: u32,
    /// Those among the apart that are no longer near, or no longer there.
    pub parted: u32,
    /// Whether any is after all of the `others`.
    pub has_later: bool,
}

pub(super) struct Survey<'a> {
    pub owners: &'a [Element],
    /// Which partner of each.
    pub slot: usize,
    /// Only partners among these are looked at. The first has the number `first`, which is not 0.
    pub others: &'a [Element],
    pub first: usize,
    pub findings: &'a mut Findings,
}

impl Kernel for Survey<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Some(last) = self.others.len().checked_sub(1) else {
            return;
        };
        let (mut numbers, mut gaps) = ([0; BATCH], [[0; 4]; BATCH]);
        for ((own, number), gap) in self.owners.iter().zip(&mut numbers).zip(&mut gaps) {
            *number = own.partners[self.slot];
            // One lane is quicker to pass over none. Many would be slowed by the branch.
            if L::COUNT == 1 && *number == 0 {
                continue;
            }
            // This keeps the compiler from using gather instructions, which are slower.
            core::hint::black_box(());
            let other = &self.others[usize::from(*number).wrapping_sub(self.first).min(last)];
            let [x, y, z] = (own.position - other.position).0;
            *gap = [x as u32, y as u32, z as u32, own.mass.min(other.mass)];
        }
        let mut findings = Findings::default();
        for at in (0..self.owners.len().min(BATCH)).step_by(L::COUNT) {
            let number = zero.load_u16(&numbers[at..]) - self.first as i32;
            if L::COUNT == 1 && numbers[at] == 0 {
                continue;
            }
            let words = gaps[at..].as_flattened();
            let [xz, ym] = zero.load_u32(words).deal(zero.load_u32(&words[L::COUNT..]));
            let more = zero
                .load_u32(&words[2 * L::COUNT..])
                .deal(zero.load_u32(&words[3 * L::COUNT..]));
            let ([x, z], [y, mass]) = (xz.deal(more[0]), ym.deal(more[1]));
            let offset = Triples(three!(|i| [x, y, z][i]
                .abs()
                .shr_unsigned(SHIFT)
                .min(zero + ((2 * NEAR) >> SHIFT))));
            let squared = L::select(zero.less(mass), offset.dot(offset, 0), zero + i32::MAX);
            let is_later = (zero + last as i32).less(number);
            let here = L::bits(number.at_least(zero)) & !L::bits(is_later);
            let touching = here & L::bits(squared.less(zero + (DIAMETER >> SHIFT).pow(2)));
            findings.touching |= touching << at;
            findings.apart |= (here & !touching) << at;
            findings.parted |=
                (here & L::bits((zero + (NEAR >> SHIFT).pow(2)).less(squared))) << at;
            findings.has_later |= L::any(is_later);
        }
        *self.findings = findings;
    }
}
