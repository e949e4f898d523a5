//! The sizes, weights and memory of bloom's levels.

use core::ops::Range;

use crate::image::{Rows, Size, Xrgb8888};

use super::filter::MARGINS;
use super::texel::WHOLE;

/// Weights are measured in eighths of a level.
const EIGHTHS: i32 = 8;
/// [`Pyramid::for_size`] mixes four octaves of blur, and the finest has this many rows.
const FINEST_ROWS: u128 = 60;
const OCTAVES: i32 = 4;

/// The small pictures that bloom blurs, each half the size of the one before.
///
/// ```
/// use halation_core::{image::Size, post::Pyramid};
///
/// const SIZE: Size = Size::new(320, 240).unwrap();
/// assert_eq!(Pyramid::new(SIZE, 4, 4), Some(Pyramid::for_size(SIZE)));
/// assert!(Pyramid::for_size(SIZE).words() * 4 < 26 * 1024);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pyramid {
    size: Size,
    /// The first level is smaller than the frame by 2 to this power.
    shift: u8,
    /// The glow is an even mix of the levels from `finest` up to `coarsest`, in eighths.
    finest: i8,
    coarsest: i8,
}

impl Pyramid {
    /// Bands that are extracted must start and end on multiples of this, or at the frame's end.
    pub const BAND_ROWS: u16 = 4;
    /// The most levels that a pyramid can have.
    pub const MAX_LEVELS: u8 = 12;

    /// Equally weighted levels, the first of them `reduction` times smaller than the frame.
    /// `None` unless `reduction` is 2 or 4 and `levels` is from 1 to [`Self::MAX_LEVELS`].
    pub const fn new(size: Size, reduction: u8, levels: u8) -> Option<Self> {
        match (reduction, levels) {
            (2 | 4, 1..=Self::MAX_LEVELS) => Some(Self {
                size,
                shift: reduction / 2,
                finest: 0,
                coarsest: levels as i8 * EIGHTHS as i8,
            }),
            _ => None,
        }
    }

    /// The pyramid whose glow covers the same share of the frame's height at every size.
    pub const fn for_size(size: Size) -> Self {
        Self::of_octaves(size, 4 * FINEST_ROWS)
    }

    /// For boards: the same from 240 rows up. Down to 100 rows its first level stays a quarter of
    /// the frame, which saves three quarters of the work and softens the glow's core.
    pub const fn coarse(size: Size) -> Self {
        Self::of_octaves(size, 100)
    }

    /// One level, of a quarter of the frame's size or else a half.
    pub(super) const fn single(size: Size, is_quarter: bool) -> Self {
        Self {
            size,
            shift: 1 + is_quarter as u8,
            finest: 0,
            coarsest: EIGHTHS as i8,
        }
    }

    const fn of_octaves(size: Size, quarter_from: u128) -> Self {
        let height = size.height() as u128;
        let shift = if height < quarter_from { 1 } else { 2 };
        // The logarithm of an eighth power counts eighths of an octave.
        let finest = height.pow(8).ilog2() as i32 - (FINEST_ROWS << shift).pow(8).ilog2() as i32;
        Self {
            size,
            shift,
            finest: finest as i8,
            coarsest: (finest + OCTAVES * EIGHTHS) as i8,
        }
    }

    /// How many `u32`s [`Bloom::new`](super::Bloom::new) needs. They need not be cleared.
    pub const fn words(self) -> usize {
        self.line_words() + self.start(0) + self.level(0).texels()
    }

    pub(super) const fn size(self) -> Size {
        self.size
    }

    pub(super) const fn shift(self) -> u32 {
        self.shift as u32
    }

    pub(super) const fn levels(self) -> u32 {
        match self.coarsest {
            ..=0 => 1,
            eighths => (eighths as u32).div_ceil(EIGHTHS as u32),
        }
    }

    pub(super) const fn level(self, index: u32) -> Level {
        Level::of(self.size, self.shift() + index)
    }

    /// A working line comes first in memory: a row, and two texels beyond each end.
    pub(super) const fn line_words(self) -> usize {
        self.level(0).width + MARGINS
    }

    /// Blurring moves each level back by this much, so that it overwrites only rows that it
    /// has finished with.
    pub(super) const fn slack(self) -> usize {
        2 * self.level(0).width
    }

    /// Where a level starts before it is blurred: after the slack and all the coarser levels.
    pub(super) const fn start(self, index: u32) -> usize {
        let (mut start, mut coarser) = (self.slack(), index + 1);
        while coarser < self.levels() {
            start += self.level(coarser).texels();
            coarser += 1;
        }
        start
    }

    /// A level's weight out of [`WHOLE`], when the coarser levels together have the rest.
    pub(super) fn share(self, index: u32) -> u32 {
        if index + 1 >= self.levels() {
            return WHOLE;
        }
        let (finest, end) = (i32::from(self.finest), (index as i32 + 1) * EIGHTHS);
        // The first level stands in for any that would be finer than it.
        let start = match index {
            0 => finest,
            _ => finest.max(end - EIGHTHS),
        };
        let own = (end - start).max(0) as u32;
        let all = (i32::from(self.coarsest) - start).max(1) as u32;
        (own * WHOLE + all / 2) / all
    }
}

/// The size of one level, in texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Level {
    pub width: usize,
    pub height: usize,
}

impl Level {
    /// A picture halved `shift` times, rounding up.
    pub const fn of(size: Size, shift: u32) -> Self {
        Self {
            width: ((size.width() as usize - 1) >> shift) + 1,
            height: ((size.height() as usize - 1) >> shift) + 1,
        }
    }

    /// A band of pixels, as if they were texels.
    pub fn of_band(band: &Rows<Xrgb8888>) -> Self {
        Self {
            width: band.frame_size().width().into(),
            height: band.range().len(),
        }
    }

    pub const fn texels(self) -> usize {
        self.width * self.height
    }

    /// Row `y` of a level's texels. Rows beyond the last repeat it.
    #[inline(always)]
    pub fn row<T>(self, texels: &[T], y: usize) -> &[T] {
        &texels[y.min(self.height - 1) * self.width..][..self.width]
    }

    /// The rows above and below the centre of the frame's row `y`, in a level that is halved
    /// `shift` times, and how many eighths of the way down it is.
    #[inline(always)]
    pub fn around(self, texels: &[u32], shift: u32, y: usize) -> ([&[u32]; 2], i32) {
        // From the centre of the row of texels above the frame.
        let eighths = ((8 * y + 4) >> shift) + 4;
        let below = eighths / 8;
        let rows = [self.row(texels, below.max(1) - 1), self.row(texels, below)];
        (rows, eighths as i32 % 8)
    }

    /// The texels of a level that a band of the frame fills, in the part of it that starts at row
    /// `top`. `None` if the band cuts through a block, or starts above that part.
    pub fn under(band: &Rows<Xrgb8888>, shift: u32, top: usize) -> Option<Range<usize>> {
        let (rows, height) = (band.range(), band.frame_size().height());
        let aligned = |y: u16| y >> shift << shift == y || y == height;
        let first = usize::from(rows.start >> shift).checked_sub(top)?;
        let end = first + ((rows.len() - 1) >> shift) + 1;
        let width = Self::of(band.frame_size(), shift).width;
        (aligned(rows.start) && aligned(rows.end)).then_some(first * width..end * width)
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;

    fn shares(width: u16, height: u16) -> Vec<u32> {
        let pyramid = Pyramid::for_size(Size::new(width, height).unwrap());
        (0..pyramid.levels()).map(|i| pyramid.share(i)).collect()
    }

    #[test]
    fn weights_slide_to_coarser_levels_as_the_frame_grows() {
        assert_eq!(shares(1, 1), [32]);
        assert_eq!(shares(80, 60), [16, 16, 32]);
        assert_eq!(shares(160, 120), [8, 11, 16, 32]);
        assert_eq!(shares(320, 240), [8, 11, 16, 32]);
        assert_eq!(shares(640, 448), [1, 8, 11, 17, 32]);
        assert_eq!(shares(1920, 1080), [0, 0, 7, 10, 15, 28, 32]);
    }
}
