//! An unfiltered, repeating texture, laid out so that a texel is a few instructions away.

use bytemuck::Pod;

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
    /// The bits of an index that give its column and its row. Together they are less than the
    /// number of texels.
    masks: [i32; 2],
    column_bits: u8,
    /// Left and then right, to bring the row's place in the index to `ROW_SHIFT`.
    row_shifts: [u8; 2],
}

impl<'a, T: Pod> Tile<'a, T> {
    #[inline(always)]
    pub fn new(texels: &'a [T], side_bits @ [column_bits, row_bits]: [u32; 2]) -> Self {
        let (index_bits, unshifted_bits) = (column_bits + row_bits, UV_BITS - ROW_SHIFT);
        let texels = match Texture::level(texels, side_bits) {
            [] => bytemuck::cast_slice(&[0_u32]),
            level => level,
        };
        let (last, last_column) = ((texels.len() - 1) as i32 & i32::MAX, (1 << column_bits) - 1);
        Self {
            texels,
            masks: [last & last_column, last & !last_column],
            column_bits: column_bits as u8,
            row_shifts: [
                index_bits.saturating_sub(unshifted_bits) as u8,
                unshifted_bits.saturating_sub(index_bits) as u8,
            ],
        }
    }

    #[inline(always)]
    pub fn prescale<L: Lanes>(&self, slot: usize, value: L) -> L {
        match slot {
            UV => value << self.column_bits.into(),
            _ if slot == UV + 1 => {
                (value << self.row_shifts[0].into()) >> self.row_shifts[1].into()
            }
            _ => value,
        }
    }

    /// The texel at prescaled coordinates, through `color`.
    #[inline(always)]
    #[expect(
        unsafe_code,
        reason = "a third mask costs a Cortex-M4 a tenth of a textured pixel"
    )]
    pub fn texel<L: Lanes>(&self, slots: &[L; SLOTS], color: impl Fn(T) -> u32) -> L {
        let index = ((slots[UV] >> UV_BITS) & self.masks[0])
            | ((slots[UV + 1] >> ROW_SHIFT) & self.masks[1]);
        // SAFETY: both masks hold only bits of the last texel's index, which is not negative.
        unsafe { index.look_up_unchecked(self.texels, color) }
    }
}
