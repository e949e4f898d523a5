//! A map of how the sun meets each cell. A texel's low byte says how squarely, and its high byte
//! how far the cell is in shadow. Both can be interpolated, so a shadow's edge is sharper than
//! the cells are.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::{Land, Look, map};
use crate::math::{Factor, Fx};
use crate::sand::Region;
use crate::sand::field::upright;

/// The low byte of ground that the sun just grazes.
pub const GRAZING: i32 = 64;
/// The high byte at a shadow's edge.
pub const EDGE: i32 = 48;
/// The most that a crest gains and a crease loses.
const MOST_GLOW: i32 = 28;

/// In 256ths of a cell: how deep sand stays dry, and how much deeper it is wholly damp.
const DRY_DEPTH: i32 = 32;
const DAMP_DEPTH: i32 = 128;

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
                .map_or(i32::MIN, |it| it.level.saturating_sub(DRY_DEPTH)),
            has_shadows: look.shadows.into(),
        }
    }

    /// A low byte less [`GRAZING`], for slopes along x and z in 1024ths.
    #[inline(always)]
    pub fn facing(&self, [x, z]: [i32; 2]) -> i32 {
        let [x, z] = [x.clamp(-4000, 4000), z.clamp(-4000, 4000)];
        let along = self.toward[1] - ((x * self.toward[0] + z * self.toward[2]) >> 10);
        (along * upright((x * x + z * z) as u32 >> 4) + (1 << 15)) >> 16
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
    /// may wrap.
    #[inline(never)]
    pub fn light_ground(&self, land: &Land<'_>, changes: Region, texels: &mut [u16]) -> Region {
        let (grid, mut changes) = (land.ground.grid, changes.grown(1));
        // The outermost cells see across the wrap.
        if changes.low[0] < 0 || changes.high[0] > grid.side() {
            (changes.low[0], changes.high[0]) = (0, grid.side());
        }
        for z in (changes.low[1]..changes.high[1]).take(grid.side() as usize) {
            self.light_row(land, z, changes.low[0]..changes.high[0], texels);
        }
        if land.is_endless() || changes.within(grid.all()) != changes {
            changes = grid.all();
        }
        changes.include(self.cast_shadows(land, changes, texels));
        map::hem(grid, texels);
        changes
    }

    #[inline(never)]
    fn light_row(&self, land: &Land<'_>, z: i32, range: Range<i32>, texels: &mut [u16]) {
        let (ground, slope_bits) = (land.ground, land.height_bits - 8);
        let texels = &mut texels[map::index(ground.grid, [0, z])..][..ground.side().into()];
        let [north, row, south] = [-1, 0, 1].map(|it| &ground.row(z + it)[..texels.len()]);
        let (mut west, mut own) = (ground.at([range.start - 1, z]), ground.at([range.start, z]));
        for x in range.start as usize..texels.len().min(range.end as usize) {
            let east = i32::from(*row.get(x + 1).unwrap_or(&row[0]));
            let (north, south) = (i32::from(north[x]), i32::from(south[x]));
            let glow = ((4 * own - east - west - south - north) * 3) >> (slope_bits + 3);
            let mut facing = self.facing([
                (2 * (east - west)) >> slope_bits,
                (2 * (south - north)) >> slope_bits,
            ]);
            if own < self.dry_level && facing > 0 {
                let depth = self.dry_level.saturating_sub(own).min(DAMP_DEPTH);
                facing -= (facing * depth * self.damp / DAMP_DEPTH) >> 8;
            }
            let low = (GRAZING + facing + glow.clamp(-MOST_GLOW, MOST_GLOW)).clamp(0, 255);
            texels[x] = texels[x] & 0xff00 | low as u16;
            (west, own) = (own, east);
        }
    }

    /// Sweeps away from the sun. Each line takes its shadow from the texels of the line before,
    /// so the sweep ends where they stop changing, and gives just what a whole one would. Returns
    /// where they may have changed.
    fn cast_shadows(&self, land: &Land<'_>, changes: Region, texels: &mut [u16]) -> Region {
        let (grid, side) = (land.ground.grid, land.ground.grid.side());
        let major = usize::from(self.toward[2].abs() > self.toward[0].abs());
        let (ahead, aside) = (self.toward[2 * major], self.toward[2 - 2 * major]);
        let (back, run) = (if ahead > 0 { 1 } else { -1 }, ahead.abs().max(16));
        let cell = |line: i32, along: i32| {
            if major == 0 {
                [line, along]
            } else {
                [along, line]
            }
        };
        let indices = |cell| [grid.index(cell), map::index(grid, cell)];
        let (lean, drop) = (
            (aside << 8) / run,
            (self.toward[1] << land.height_bits) / run,
        );
        // On endless land a shadow may come from beyond the first line.
        let first = if land.is_endless() { -side / 4 } else { 0 };
        let (mut carried, mut reached) = (0..0, Region::default());
        for count in first..side {
            let line = (if back > 0 { side - 1 - count } else { count }) & (side - 1);
            if (changes.low[major]..changes.high[major]).contains(&line) {
                carried = cover(carried, changes.low[1 - major]..changes.high[1 - major]);
            }
            let range = carried.start.max(0)..carried.end.min(side);
            if range.is_empty() {
                continue;
            }
            reached.include(Region {
                low: cell(line, range.start),
                high: cell(line + 1, range.end),
            });
            let sweep = Sweep {
                own: indices(cell(line, range.start)),
                before: indices(cell(line + back, 0)),
                strides: indices(cell(0, 1)),
                lean,
                drop: if count > first && self.casts() {
                    drop
                } else {
                    1 << 20
                },
            };
            carried = sweep.run(land, range, texels);
        }
        reached
    }
}

/// One line of cells across the sun's way. Its pairs are indices of heights, and of texels.
struct Sweep {
    /// Its first cell that is to be swept.
    own: [usize; 2],
    /// The very first cell of the line before.
    before: [usize; 2],
    strides: [usize; 2],
    /// How far along the line before a ray has passed, in 256ths of a cell, and how much higher.
    lean: i32,
    drop: i32,
}

impl Sweep {
    /// Returns the part of the next line that its changes reach.
    #[inline(never)]
    fn run(&self, land: &Land<'_>, range: Range<i32>, texels: &mut [u16]) -> Range<i32> {
        let (last, bits) = (land.ground.grid.side() - 1, land.height_bits / 2);
        let (heights, strides) = (land.ground.heights, self.strides);
        let shadow = |texels: &[u16], along: i32| {
            let along = match along {
                _ if along & last == along || land.is_endless() => along & last,
                _ => along.max(0).min(last),
            } as usize;
            let height = i32::from(heights[self.before[0] + along * strides[0]]);
            match i32::from(texels[self.before[1] + along * strides[1]] >> 8) - EDGE {
                depth @ 1.. => height + (depth << bits),
                _ => height,
            }
        };
        let (aside, share) = (self.lean >> 8, self.lean & 0xff);
        let offset = (EDGE << bits) + (1 << bits) / 2 - self.drop;
        let (mut before, mut changed) = (shadow(texels, range.start + aside), range.end..0);
        let [mut height, mut texel] = self.own;
        for along in range {
            let after = shadow(texels, along + aside + 1);
            let top = before + (((after - before) * share) >> 8) + offset;
            let depth = ((top - i32::from(heights[height])) >> bits).clamp(0, 255) as u16;
            if texels[texel] >> 8 != depth {
                texels[texel] = texels[texel] & 0xff | depth << 8;
                changed = changed.start.min(along - 2)..along + 3;
            }
            (before, height, texel) = (after, height + strides[0], texel + strides[1]);
        }
        changed
    }
}

fn cover(range: Range<i32>, more: Range<i32>) -> Range<i32> {
    if range.is_empty() {
        return more;
    }
    range.start.min(more.start)..range.end.max(more.end)
}
