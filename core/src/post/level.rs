//! A small picture: the frame, halved some number of times.

use core::ops::Range;

use crate::image::{Rows, Size, Xrgb8888};

/// The size of one, in texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    pub width: usize,
    pub height: usize,
}

/// Where a row of a larger picture falls in a level.
#[derive(Clone, Copy)]
pub struct Between<'a> {
    /// The nearest row of texels, and the next nearest.
    pub rows: [&'a [u32]; 2],
    /// How far it is from the first to the second.
    pub eighths: i32,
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

    /// Where row `y` of a picture falls, when this is that picture halved `shift` times.
    #[inline(always)]
    pub fn around(self, texels: &[u32], shift: u32, y: usize) -> Between<'_> {
        let (near, down) = (y >> shift, ((8 * y as i32 + 4) >> shift) % 8 - 4);
        let far = near.saturating_add_signed(down.signum() as isize);
        Between {
            rows: [self.row(texels, near), self.row(texels, far)],
            eighths: down.abs(),
        }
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

/// From the first texel to the last in which either of two rows has one of some `bits`, or a
/// little more.
#[inline(never)]
pub fn lit([upper, lower]: [&[u32]; 2], bits: u32) -> Range<usize> {
    const RUN: usize = if cfg!(feature = "simd") { 8 } else { 2 };
    let is_lit = |(upper, lower): (&[u32], &[u32])| {
        upper.iter().zip(lower).fold(0, |all, (a, b)| all | a | b) & bits != 0
    };
    let ((runs, rest), (others, other_rest)) = (upper.as_chunks::<RUN>(), lower.as_chunks::<RUN>());
    let pairs = runs.iter().zip(others);
    let is_run_lit = |(upper, lower): (&[u32; RUN], &[u32; RUN])| is_lit((upper, lower));
    let first = pairs.clone().position(is_run_lit);
    let end = match (is_lit((rest, other_rest)), first) {
        (true, _) => upper.len(),
        (false, Some(_)) => { pairs }
            .rposition(is_run_lit)
            .map_or(0, |last| RUN * (last + 1)),
        (false, None) => return 0..0,
    };
    RUN * first.unwrap_or(runs.len())..end
}
