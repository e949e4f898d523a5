//! An unfiltered, repeating texture, laid out so that a texel is a few instructions away.

use bytemuck::Pod;

use crate::image::{Filter, Texture, Wrap};
use crate::lanes::{Lanes, One};
use crate::raster::packed::BOTH;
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

/// A packed coordinate has so many bits for the texel, and as many for the fraction.
const PACKED_BITS: u32 = 8;

/// Whether its coordinates fit a packed word.
pub fn can_pack(texture: &Texture<'_>) -> bool {
    texture.side_bits(0).iter().all(|&bits| bits <= PACKED_BITS)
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
    /// The last column and the last row, a half each, or 0 if it is too large to pack.
    packed_mask: i32,
    /// The columns and the rows.
    sides: [i32; 2],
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
        let sides = side_bits.map(|bits| 1 << bits);
        let is_packable =
            column_bits.max(row_bits) <= PACKED_BITS && last + 1 == sides[0] * sides[1];
        Self {
            texels,
            sides,
            packed_mask: ((sides[1] - 1) << 16 | last_column) * i32::from(is_packable),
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

    #[inline(always)]
    pub fn pack(&self, coordinates: [i32; 2]) -> i32 {
        const DROPPED: u32 = UV_BITS - PACKED_BITS;
        let [u, v] =
            [0, 1].map(|i| (One(coordinates[i]) * self.sides[i] + (1 << (DROPPED - 1))) >> DROPPED);
        (u + (v << 16)).0
    }

    /// The texel at packed coordinates, through `color`.
    #[inline(always)]
    #[expect(unsafe_code, reason = "as above")]
    pub fn packed_texel<L: Lanes>(&self, slots: &[L; SLOTS], color: impl Fn(T) -> u32) -> L {
        // The product's high half is the column plus the row times the columns.
        let place = slots[BOTH].shr_unsigned(PACKED_BITS) & self.packed_mask;
        let index = (place * (self.sides[0] | 1 << 16)).shr_unsigned(16);
        // SAFETY: the mask is 0 unless the level has all its texels, and sides of at most 256. Then
        // the product's low half carries nothing, and the column and the row are within the sides.
        unsafe { index.look_up_unchecked(self.texels, color) }
    }
}
