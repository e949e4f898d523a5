//! An unfiltered, repeating texture, laid out so that a texel is a few instructions away.

use crate::image::{Filter, Texture, Wrap};
use crate::lanes::Lanes;
use crate::raster::vertex::{SLOTS, UV, UV_BITS};

/// Coordinates are prescaled so that constant shifts turn them into an index. This is v's.
const ROW_SHIFT: u32 = 12;

/// Whether a [`Tile`] reads this texture rightly.
pub fn can_tile(texture: &Texture<'_>) -> bool {
    // Prescaled coordinates have only so many bits left for the texel.
    let [across, down] = texture.side_bits(0);
    let fits = across <= 32 - UV_BITS && across + down <= 32 - ROW_SHIFT;
    fits && texture.filter == Filter::Nearest && texture.wrap == [Wrap::Repeat; 2]
}

/// A mip level.
#[derive(Clone, Copy)]
pub struct Tile<'a, T> {
    texels: &'a [T],
    column_bits: u32,
    last_column: i32,
    /// Left and then right, to bring the row's place in the index to `ROW_SHIFT`.
    row_shifts: [u32; 2],
}

impl<'a, T: Copy> Tile<'a, T> {
    #[inline(always)]
    pub fn new(texels: &'a [T], side_bits @ [column_bits, row_bits]: [u32; 2]) -> Self {
        let (index_bits, unshifted_bits) = (column_bits + row_bits, UV_BITS - ROW_SHIFT);
        Self {
            texels: Texture::level(texels, side_bits),
            column_bits,
            last_column: (1 << column_bits) - 1,
            row_shifts: [
                index_bits.saturating_sub(unshifted_bits),
                unshifted_bits.saturating_sub(index_bits),
            ],
        }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.texels.is_empty()
    }

    #[inline(always)]
    pub fn prescale(&self, slot: usize, value: i32) -> i32 {
        match slot {
            UV => value.wrapping_shl(self.column_bits),
            _ if slot == UV + 1 => value
                .wrapping_shl(self.row_shifts[0])
                .wrapping_shr(self.row_shifts[1]),
            _ => value,
        }
    }

    /// The texel at prescaled coordinates, through `color`.
    #[inline(always)]
    pub fn texel<L: Lanes>(&self, slots: &[L; SLOTS], color: impl Fn(T) -> u32) -> L {
        let index = ((slots[UV] >> UV_BITS) & self.last_column)
            | ((slots[UV + 1] >> ROW_SHIFT) & !self.last_column);
        index.look_up(self.texels, color)
    }
}
