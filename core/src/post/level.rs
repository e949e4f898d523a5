//! A small picture: the frame, halved some number of times.

use core::ops::Range;

use crate::image::{Rows, Size, Xrgb8888};

/// The size of one, in texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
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

    /// The rows above and below row `y` of a picture, when this is that halved `shift` times.
    #[inline(always)]
    pub fn around(self, texels: &[u32], shift: u32, y: usize) -> [&[u32]; 2] {
        let below = (y + (1 << (shift - 1))) >> shift;
        let above = below.saturating_sub(1);
        [self.row(texels, above), self.row(texels, below)]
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

/// From the first texel to the last that has one of some `bits`.
#[inline(never)]
pub fn lit(texels: &[u32], bits: u32) -> Range<usize> {
    const RUN: usize = if cfg!(feature = "simd") { 16 } else { 4 };
    let is_dark = |run: &[u32]| run.iter().fold(0, |all, texel| all | texel) & bits == 0;
    let mut rest = texels;
    while let Some((run, after)) = rest.split_first_chunk::<RUN>()
        && is_dark(run)
    {
        rest = after;
    }
    let start = texels.len() - rest.len();
    while let Some((before, run)) = rest.split_last_chunk::<RUN>()
        && is_dark(run)
    {
        rest = before;
    }
    let is_lit = |texel: &u32| texel & bits != 0;
    match (rest.iter().position(is_lit), rest.iter().rposition(is_lit)) {
        (Some(first), Some(last)) => start + first..start + last + 1,
        _ => 0..0,
    }
}

/// The least range that holds two others.
#[inline(always)]
pub fn either(a: Range<usize>, b: Range<usize>) -> Range<usize> {
    match (a.is_empty(), b.is_empty()) {
        (true, _) => b,
        (_, true) => a,
        _ => a.start.min(b.start)..a.end.max(b.end),
    }
}
