//! A map of how the sun meets each cell. A texel's low byte says how squarely, and its high byte
//! how far the cell is in shadow. Both can be interpolated, so a shadow's edge is sharper than
//! the cells are.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::{Land, Look, map, shadows};
use crate::lanes::{Kernel, Lanes, One, Simd};
use crate::math::{Factor, Fx};
use crate::sand::Region;
use crate::sand::field::upright;

/// The low byte of ground that the sun just grazes.
pub const GRAZING: i32 = 64;
/// The high byte at a shadow's edge.
pub const EDGE: i32 = 48;
/// The most that a crest gains and a crease loses.
const MOST_GLOW: i32 = 28;

/// In 256ths of a cell: how deep sand stays dry, and the power of two by which it is then wholly damp.
const DRY_DEPTH: i32 = 32;
const DAMP_BITS: u32 = 7;

/// All that the maps depend on beside the heights.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Sun {
    /// Toward it, so long that its product with a unit normal is in 16ths of a low byte.
    pub toward: [i32; 3],
    /// The cosine at which the low byte is full. A low sun reaches little, and gets finer steps.
    pub fullest: Fx,
    /// In 64ths.
    pub ripple_depth: i32,
    /// The grain, in 256ths.
    pub roughness: i32,
    /// The same for [`Look::damp`], and the height below which it starts.
    damp: i32,
    dry_level: i32,
    has_shadows: u32,
}

impl Sun {
    pub fn new(look: &Look<'_>, land: &Land<'_>) -> Self {
        let mut toward = look
            .sun
            .to_array()
            .map(|it| it.clamp(-Factor::ONE, Factor::ONE).to_bits() >> 12);
        toward[1] = toward[1].max(64);
        let fullest = (toward[1] + 2400).min(1 << 12);
        let depth = land.ripples.map_or(Fx::ZERO, |it| it.depth);
        Self {
            toward: toward.map(|it| it * (256 - GRAZING) * 16 / fullest),
            fullest: Fx::from_bits(fullest << 4),
            ripple_depth: depth.clamp(Fx::ZERO, Fx::ONE * 4).to_bits() >> 10,
            roughness: look.roughness(),
            damp: look.damp.clamp(Fx::ZERO, Fx::ONE).to_bits() >> 8,
            dry_level: land
                .sandbox
                .map_or(i16::MIN.into(), |it| it.level.saturating_sub(DRY_DEPTH)),
            has_shadows: look.shadows.into(),
        }
    }

    /// A low byte less [`GRAZING`], for slopes along x and z in 1024ths.
    #[inline(always)]
    pub fn facing<L: Lanes>(&self, [x, z]: [L; 2]) -> L {
        let [x, z] = [x.clamp(-4000, 4000), z.clamp(-4000, 4000)];
        let along = x.splat(self.toward[1]) - ((x * self.toward[0] + z * self.toward[2]) >> 10);
        (along * upright((x * x + z * z) >> 4) + (1 << 15)) >> 16
    }

    /// [`Self::facing`] for level ground.
    pub const fn level(&self) -> i32 {
        self.toward[1] >> 4
    }

    pub const fn casts(&self) -> bool {
        self.has_shadows != 0
    }

    /// How far a shadow falls along x and z for each unit of height, in 256ths.
    pub fn slant(&self) -> [i32; 2] {
        [0, 2].map(|i| ((-self.toward[i] << 8) / self.toward[1]).clamp(-2048, 2048))
    }

    /// Brings the texels that `changes` can reach up to date, and says which those were. Its rows
    /// may wrap. `scratch` is as long as [`shadows::words`] says.
    #[inline(never)]
    pub fn light_ground(
        &self,
        land: &Land<'_>,
        changes: Region,
        texels: &mut [u16],
        scratch: &mut [i32],
    ) -> Region {
        let (grid, mut changes) = (land.ground.grid, changes.grown(1));
        let (side, simd) = (grid.side(), Simd::best());
        // The outermost cells see across the wrap.
        if changes.low[0] < 0 || changes.high[0] > side {
            (changes.low[0], changes.high[0]) = (0, side);
        }
        for z in (changes.low[1]..changes.high[1]).take(side as usize) {
            for [start, end] in [[0, 1], [1, side - 1], [side - 1, side]] {
                let columns = start.max(changes.low[0])..end.min(changes.high[0]);
                if !columns.is_empty() {
                    self.light_cells(land, z, columns, texels, simd);
                }
            }
        }
        if land.is_endless() || changes.within(grid.all()) != changes {
            changes = grid.all();
        }
        changes.include(shadows::cast(self, land, changes, texels, scratch));
        map::hem(grid, texels);
        changes
    }

    /// Their neighbours on each side lie in one piece too.
    #[inline(never)]
    fn light_cells(
        &self,
        land: &Land<'_>,
        z: i32,
        columns: Range<i32>,
        texels: &mut [u16],
        simd: Simd,
    ) {
        let (grid, x) = (land.ground.grid, columns.start);
        let from = |cell| &bytemuck::cast_slice(land.ground.heights)[grid.index(cell)..];
        simd.run(Cells {
            sun: self,
            slope_bits: land.height_bits - 8,
            heights: [
                from([x, z]),
                from([x - 1, z]),
                from([x + 1, z]),
                from([x, z - 1]),
                from([x, z + 1]),
            ],
            texels: &mut texels[map::index(grid, [x, z])..][..columns.len()],
        });
    }
}

/// Cells in a row, whose low bytes are to be worked out.
struct Cells<'a> {
    sun: &'a Sun,
    slope_bits: u32,
    /// Their own, and those to the west, east, north and south.
    heights: [&'a [u16]; 5],
    texels: &'a mut [u16],
}

impl Cells<'_> {
    /// As many whole runs of lanes as there are from `first` on.
    #[inline(always)]
    fn light<L: Lanes>(&mut self, zero: L, first: usize) {
        let (sun, bits) = (self.sun, self.slope_bits);
        let runs = |row: usize| self.heights[row][first..].chunks_exact(L::COUNT);
        let heights = runs(0).zip(runs(1)).zip(runs(2)).zip(runs(3)).zip(runs(4));
        for (texels, ((((own, west), east), north), south)) in
            self.texels[first..].chunks_exact_mut(L::COUNT).zip(heights)
        {
            let (own, west, east) = (signed(zero, own), signed(zero, west), signed(zero, east));
            let (north, south) = (signed(zero, north), signed(zero, south));
            let glow = (((own << 2) - east - west - south - north) * 3) >> (bits + 3);
            let mut facing =
                sun.facing([((east - west) << 1) >> bits, ((south - north) << 1) >> bits]);
            let depth = zero + sun.dry_level - own;
            if L::any(zero.less(depth)) {
                let lost = facing.max(zero) * depth.clamp(0, 1 << DAMP_BITS) * sun.damp;
                facing = facing - (lost >> (DAMP_BITS + 8));
            }
            let low = (facing + GRAZING + glow.clamp(-MOST_GLOW, MOST_GLOW)).clamp(0, 255);
            (zero.load_u16(texels) & 0xff00 | low).store_u16(texels);
        }
    }
}

#[inline(always)]
fn signed<L: Lanes>(zero: L, heights: &[u16]) -> L {
    (zero.load_u16(heights) << 16) >> 16
}

impl Kernel for Cells<'_> {
    #[inline(always)]
    fn run<L: Lanes>(mut self, zero: L) {
        self.light(zero, 0);
        if L::COUNT > 1 {
            self.light(One(0), self.texels.len() / L::COUNT * L::COUNT);
        }
    }
}
