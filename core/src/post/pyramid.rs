//! The sizes, weights and memory of bloom's levels.

use super::level::Level;
use super::resample::MARGINS;
use crate::image::Size;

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
    /// Whether the glow ends where it falls below one display step.
    is_trimmed: bool,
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
                is_trimmed: false,
            }),
            _ => None,
        }
    }

    /// The pyramid whose glow covers the same share of the frame's height at every size.
    pub const fn for_size(size: Size) -> Self {
        Self::of_octaves(size, 4 * FINEST_ROWS)
    }

    /// For boards: the same from 240 rows up. Down to 100 rows its first level stays a quarter of
    /// the frame, which saves three quarters of the work and softens the glow's core. The glow
    /// ends where it is fainter than 1/255, which RGB565 hardly shows, so fewer pixels pay for it.
    pub const fn coarse(size: Size) -> Self {
        Self {
            is_trimmed: true,
            ..Self::of_octaves(size, 100)
        }
    }

    /// One level, of a quarter of the frame's size or else a half.
    pub(super) const fn single(size: Size, is_quarter: bool) -> Self {
        Self {
            size,
            shift: 1 + is_quarter as u8,
            finest: 0,
            coarsest: EIGHTHS as i8,
            is_trimmed: false,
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
            is_trimmed: false,
        }
    }

    /// How many `u32`s [`Bloom::new`](super::Bloom::new) needs. They need not be cleared.
    pub const fn words(self) -> usize {
        self.line_words() + self.start(0) + self.level(0).texels()
    }

    pub(super) const fn size(self) -> Size {
        self.size
    }

    pub(super) const fn is_trimmed(self) -> bool {
        self.is_trimmed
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

    /// A level's weight, in eighths of a whole one. The first stands in for any that would be finer.
    pub(super) fn weight(self, index: u32) -> i32 {
        let (finest, coarsest) = (i32::from(self.finest), i32::from(self.coarsest));
        let start = match index {
            0 => finest,
            _ => finest.max(index as i32 * EIGHTHS),
        };
        (coarsest.min((index as i32 + 1) * EIGHTHS) - start).max(0)
    }

    pub(super) fn total_weight(self) -> i32 {
        i32::from(self.coarsest) - i32::from(self.finest)
    }

    /// The weight that light is extracted at, so that the largest level seldom needs scaling.
    pub(super) fn unit_weight(self) -> i32 {
        self.weight(0).max(EIGHTHS)
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;

    fn weights(width: u16, height: u16) -> Vec<i32> {
        let pyramid = Pyramid::for_size(Size::new(width, height).unwrap());
        (0..pyramid.levels()).map(|i| pyramid.weight(i)).collect()
    }

    #[test]
    fn weights_slide_to_coarser_levels_as_the_frame_grows() {
        assert_eq!(weights(1, 1), [32]);
        assert_eq!(weights(80, 60), [16, 8, 8]);
        assert_eq!(weights(160, 120), [8, 8, 8, 8]);
        assert_eq!(weights(320, 240), [8, 8, 8, 8]);
        assert_eq!(weights(640, 448), [1, 8, 8, 8, 7]);
        assert_eq!(weights(1920, 1080), [0, 0, 7, 8, 8, 8, 1]);
    }
}
