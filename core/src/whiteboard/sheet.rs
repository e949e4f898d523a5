//! Ink on a grid of texels.
//!
//! A texel is a byte: three bits of ink above five of cover. Stamps meet by the greater cover.
//! Blending them would not do, as five overlap at any point and their soft edges would harden.

use core::ops::Range;

use super::{HEIGHT, Sample, Stamp};
use crate::lanes::keep_rolled;
use crate::math::{Fx, wide};

pub(super) const COVER_BITS: u32 = 5;
pub(super) const SOLID: u8 = (1 << COVER_BITS) - 1;
/// Places on the sheet have so many fraction bits.
const BITS: u32 = 5;
const TEXEL: i32 = 1 << BITS;
/// A thinner stamp could fall between texels.
const LEAST_RADIUS: i32 = TEXEL * 5 / 8;

const SCALE_BITS: u32 = 17;

/// Columns and rows.
pub(super) type Area = [Range<usize>; 2];

pub(super) const EVERYWHERE: Area = [0..usize::MAX, 0..usize::MAX];

/// Texels in the caller's memory. Zero is blank, and [`Style`](super::Style) gives the colours.
#[derive(Debug)]
pub struct Sheet<'a> {
    texels: &'a mut [u8],
    size: [u16; 2],
    stride: usize,
    /// The texels in a point, with [`SCALE_BITS`] fraction bits.
    scale: i32,
}

impl<'a> Sheet<'a> {
    /// The most columns or rows.
    pub const MAX_SIDE: u16 = 4096;

    /// So many columns and rows, each row `stride` bytes after the last. `None` if they do not fit.
    pub fn new(
        texels: &'a mut [u8],
        size @ [columns, rows]: [u16; 2],
        stride: usize,
    ) -> Option<Self> {
        let texels = texels.get_mut(..stride.checked_mul(rows.into())?)?;
        let is_sound = size.iter().all(|it| (1..=Self::MAX_SIDE).contains(it))
            && stride >= usize::from(columns);
        is_sound.then(|| Self::within(texels, size, stride))
    }

    /// The same for sizes that are known to be sound.
    pub(super) const fn within(texels: &'a mut [u8], size: [u16; 2], stride: usize) -> Self {
        Self {
            texels,
            size,
            stride,
            scale: ((size[1] as i32) << SCALE_BITS) / HEIGHT,
        }
    }

    /// Columns and rows.
    pub const fn size(&self) -> [u16; 2] {
        self.size
    }

    /// A row's texels, or none past the last.
    pub fn row(&self, y: u16) -> &[u8] {
        let start = usize::from(y) * self.stride;
        let row = self.texels.get(start..start + usize::from(self.size[0]));
        row.filter(|_| y < self.size[1]).unwrap_or_default()
    }

    /// Marks it in one of eight inks, or rubs it out with `None`.
    pub fn stamp(&mut self, stamp: &Stamp, ink: Option<u8>) {
        self.stamp_within(stamp, ink, &EVERYWHERE);
    }

    /// The texels that the stamps between two samples may change. Their curve strays from its
    /// chord by less than a quarter of that.
    pub(super) fn around(&self, ends: [Sample; 2]) -> Area {
        let [from, to] = ends.map(|it| it.sixteenths());
        let chord = (from[0] - to[0]).abs() + (from[1] - to[1]).abs();
        let widest = from[2].max(to[2]).max(0);
        // In whole points, the product fits 32 bits. The rounding is outward.
        let (margin, scale) = (chord / 4 + widest / 2 + 32, self.scale >> 4);
        [0, 1].map(|axis| {
            let texel = |sixteenths: i32, more: i32| {
                let texel = ((sixteenths >> 4) * scale) >> (SCALE_BITS - 4);
                (texel + more).clamp(0, self.size[axis].into()) as usize
            };
            let (least, most) = (from[axis].min(to[axis]), from[axis].max(to[axis]));
            texel(least - margin, -1)..texel(most + margin, 3)
        })
    }

    pub(super) fn stamp_within(&mut self, stamp: &Stamp, ink: Option<u8>, limit: &Area) {
        // A place is at most 2¹⁵ points out, and so 2²⁴ of these.
        let scaled = |it: Fx| {
            let bits = Fx::FRAC_NBITS + SCALE_BITS - BITS;
            ((wide::product(it.to_bits(), self.scale) + (1 << (bits - 1))) >> bits) as i32
        };
        let radius = scaled(stamp.diameter.min(Sample::DIAMETERS[1]) >> 1).max(LEAST_RADIUS);
        let span = |axis: usize| {
            let (center, end) = (scaled(stamp.center[axis]), usize::from(self.size[axis]));
            let texel = |it: i32| (it >> BITS).max(0) as usize;
            let first = texel(center - radius).max(limit[axis].start);
            let span = first..texel(center + radius + TEXEL).min(limit[axis].end.min(end));
            (!span.is_empty()).then(|| (span, ((first as i32) << BITS) + TEXEL / 2 - center))
        };
        let Some(((rows, mut down), (columns, left))) = span(1).and_then(|it| Some((it, span(0)?)))
        else {
            return;
        };
        // Cover falls over one texel, evenly with the distance's square.
        let (outer, ramp) = ((radius + TEXEL / 2).pow(2), 2 * radius * TEXEL);
        let per_square = (i32::from(SOLID) << 24) / ramp;
        for row in rows {
            let (room, mut across) = (outer - down * down, left);
            for texel in &mut self.texels[row * self.stride..][columns.clone()] {
                keep_rolled();
                let inside = room - across * across;
                if inside > 0 {
                    let cover = (inside.min(ramp) * per_square + (1 << 23)) >> 24;
                    *texel = marked(*texel, ink, cover as u8);
                }
                across += TEXEL;
            }
            down += TEXEL;
        }
    }

    pub(super) fn rows(&mut self, area: &Area) -> impl Iterator<Item = &mut [u8]> {
        let [columns, rows] = overlap(area, &self.size.map(|side| 0..side.into()));
        let lines = self
            .texels
            .chunks_mut(self.stride)
            .skip(rows.start)
            .take(rows.len());
        lines.map(move |line| line.get_mut(columns.clone()).unwrap_or_default())
    }
}

/// A texel has one ink, so where two meet, the new one takes it from half cover on.
#[inline(always)]
fn marked(texel: u8, ink: Option<u8>, cover: u8) -> u8 {
    let old = texel & SOLID;
    match ink {
        None if cover == SOLID => 0,
        None => (texel & !SOLID) | old.min(SOLID - cover),
        Some(ink) if cover > old.min(SOLID / 2) => ink << COVER_BITS | cover.max(old),
        Some(_) => texel,
    }
}

pub(super) fn overlap(a: &Area, b: &Area) -> Area {
    [0, 1].map(|axis| {
        let start = a[axis].start.max(b[axis].start);
        start..a[axis].end.min(b[axis].end).max(start)
    })
}

/// The least area that holds both.
pub(super) fn union(a: &Area, b: &Area) -> Area {
    match [a, b].map(|it| it.iter().any(Range::is_empty)) {
        [true, _] => b.clone(),
        [_, true] => a.clone(),
        _ => [0, 1].map(|axis| a[axis].start.min(b[axis].start)..a[axis].end.max(b[axis].end)),
    }
}

/// Brings an area of each mip level up to date with the level before. Sides are powers of two.
pub(super) fn shrink(mut levels: &mut [u8], mut sides: [usize; 2], mut area: Area) {
    while let Some((fine, rest)) = levels.split_at_mut_checked(sides[0] * sides[1])
        && !rest.is_empty()
    {
        let halved = sides.map(|side| side.div_ceil(2));
        area = overlap(
            &area.map(|it| it.start / 2..it.end.div_ceil(2)),
            &halved.map(|side| 0..side),
        );
        for y in area[1].clone() {
            for x in area[0].clone() {
                let four = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[i, j]| {
                    fine[(2 * y + j).min(sides[1] - 1) * sides[0] + (2 * x + i).min(sides[0] - 1)]
                });
                let strongest = four.into_iter().max_by_key(|it| it & SOLID).unwrap_or(0);
                let cover = four.iter().map(|it| it & SOLID).sum::<u8>().div_ceil(4);
                if let Some(texel) = rest.get_mut(y * halved[0] + x) {
                    *texel = (strongest & !SOLID) | cover;
                }
            }
        }
        (levels, sides) = (rest, halved);
    }
}

#[cfg(test)]
mod tests {
    use std::string::String;
    use std::vec::Vec;

    use super::*;

    #[test]
    fn edges_are_soft_and_a_later_ink_or_the_eraser_wins() {
        let mut texels = [0; 7 * 14];
        let mut sheet = Sheet::new(&mut texels, [14, 7], 14).unwrap();
        let at = |x: i32, diameter: i32| Stamp {
            center: [x, 224].map(Fx::from_num),
            diameter: Fx::from_num(diameter),
        };
        for (x, ink) in [
            (160, Some(1)),
            (224, Some(1)),
            (288, Some(2)),
            (608, Some(1)),
            (672, None),
        ] {
            sheet.stamp(&at(x, 128), ink);
        }
        let letter = |&texel: &u8| match (texel >> COVER_BITS, texel & SOLID) {
            (_, 0) => '.',
            (ink, SOLID) => (b'@' + ink) as char,
            (ink, _) => (b'`' + ink) as char,
        };
        let rows: Vec<String> = (1..6)
            .map(|y| sheet.row(y).iter().map(letter).collect())
            .collect();
        assert_eq!(
            rows,
            [
                "..............",
                ".aaabb..aaa...",
                ".aABBb..aa....",
                ".aaabb..aaa...",
                ".............."
            ]
        );
    }
}
