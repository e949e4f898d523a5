//! A square of two-byte texels that repeats, and is read between them.
//!
//! Its first row and column are stored again after the last, so that the four texels around any
//! place are two pairs in memory.

use crate::lanes::{Lanes, One};
use crate::sand::field::{Cell, Grid};

/// Places on it are in 65,536ths of a texel.
#[derive(Clone, Copy)]
pub struct Map<'a> {
    pub texels: &'a [u16],
    pub grid: Grid,
}

/// How many texels a map of this side stores.
pub const fn len(side: u16) -> usize {
    match Grid::of_side(side) {
        Some(grid) => pitch(grid) * pitch(grid),
        None => 0,
    }
}

/// From one row to the next.
#[inline(always)]
pub const fn pitch(grid: Grid) -> usize {
    grid.side() as usize + 1
}

#[inline(always)]
pub const fn index(grid: Grid, [x, z]: Cell) -> usize {
    let last = grid.side() - 1;
    (z & last) as usize * pitch(grid) + (x & last) as usize
}

/// Brings the repeated row and column up to date.
pub fn hem(grid: Grid, texels: &mut [u16]) {
    let pitch = pitch(grid);
    texels.copy_within(..pitch, pitch * (pitch - 1));
    for row in texels.chunks_exact_mut(pitch) {
        row[pitch - 1] = row[0];
    }
}

impl Map<'_> {
    /// The first of the four texels around a place.
    #[inline(always)]
    pub fn corner<L: Lanes>(&self, [x, z]: [L; 2]) -> L {
        let last = self.grid.side() - 1;
        ((z >> 16) & last) * (last + 2) + ((x >> 16) & last)
    }

    /// What reads those four, with a row in each word. `None` if there are too few texels.
    #[inline(always)]
    pub fn squares(self) -> Option<impl Fn(u32) -> [u32; 2]> {
        let far = self.texels.get(pitch(self.grid)..)?;
        let (near, last) = (&self.texels[..far.len()], far.len().checked_sub(2)?);
        Some(move |corner: u32| {
            // This spares every read its check.
            let first = last.min(corner as usize);
            let pair = |row: &[u16]| bytemuck::cast([row[first], row[first + 1]]);
            [pair(near), pair(far)]
        })
    }

    /// The low byte and the high one at a place, in 256ths.
    #[inline(never)]
    pub fn sample(&self, [x, z]: [i32; 2]) -> [i32; 2] {
        let place = [One(x), One(z)];
        let corner = self.corner(place).0 as u32;
        let [near, far] = self.squares().map_or([0; 2], |square| square(corner));
        let [low, high] = blend([One(near as i32), One(far as i32)], place);
        [low.0, high.0]
    }
}

/// A map that is read between its texels along one axis, and at the nearest along the other. That
/// takes half the work.
#[derive(Clone, Copy)]
pub struct Combed<'a> {
    texels: &'a [u16],
    last: i32,
    /// Along the first axis, and along the other.
    strides: [usize; 2],
}

impl<'a> Combed<'a> {
    #[inline(always)]
    pub const fn new(map: &Map<'a>, along_x: bool) -> Self {
        let pitch = pitch(map.grid);
        Self {
            texels: map.texels,
            last: map.grid.side() - 1,
            strides: if along_x { [1, pitch] } else { [pitch, 1] },
        }
    }

    pub const fn is_along_x(&self) -> bool {
        self.strides[0] == 1
    }

    /// As [`Map::sample`]. The other axis is rounded down.
    #[inline(always)]
    pub fn sample(&self, along: i32, across: i32) -> [i32; 2] {
        let first = ((along >> 16) & self.last) as usize * self.strides[0]
            + ((across >> 16) & self.last) as usize * self.strides[1];
        // With its bytes moved apart, one product serves both.
        let texel = |index: usize| {
            let both = i32::from(self.texels[index]);
            One((both | both << 8) & 0x00ff_00ff)
        };
        let both = mix(
            texel(first),
            texel(first + self.strides[0]),
            One((along >> 8) & 0xff),
        );
        [both.0 & 0xffff, both.shr_unsigned(16).0]
    }
}

/// [`Map::sample`], from the [square](Map::squares) around the place.
#[inline(always)]
pub fn blend<L: Lanes>([near, far]: [L; 2], [x, z]: [L; 2]) -> [L; 2] {
    const BYTES: i32 = 0x00ff_00ff;
    let (across, down) = ((x >> 8) & 0xff, (z >> 8) & 0xff);
    // One product serves the left texels and the right.
    let low = mix(near & BYTES, far & BYTES, down);
    let high = mix((near >> 8) & BYTES, (far >> 8) & BYTES, down);
    [
        mix(low & 0xffff, low.shr_unsigned(16), across) >> 8,
        mix(high & 0xffff, high.shr_unsigned(16), across) >> 8,
    ]
}

/// `share` and the result are in 256ths.
#[inline(always)]
pub fn mix<L: Lanes>(from: L, to: L, share: L) -> L {
    (from << 8) + (to - from) * share
}
