//! Maps of how the sun meets each cell. A texel's low byte says how squarely, and its high byte
//! how far the cell is in shadow. Both can be interpolated, so a shadow's edge is sharper than
//! the cells are.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::{Land, Look};
use crate::math::{Factor, Fx};
use crate::sand::field::{Cell, upright};
use crate::sand::{Field, Region};

/// The low byte of ground that the sun just grazes.
pub const GRAZING: i32 = 64;
/// The high byte at a shadow's edge.
pub const EDGE: i32 = 48;
/// The low byte of a level ripple.
pub const LEVEL_RIPPLE: i32 = 128;
/// The most that a crest gains and a crease loses.
const MOST_GLOW: i32 = 28;

/// All that the maps depend on beside the heights.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Sun {
    /// Toward it, so long that its product with a unit normal is in 16ths of a low byte.
    toward: [i32; 3],
    /// The cosine at which the low byte is full. A low sun reaches little, and gets finer steps.
    pub fullest: Fx,
    ripple_depth: i32,
    has_shadows: u32,
}

impl Sun {
    pub fn new(look: &Look, land: &Land<'_>) -> Self {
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

    /// Sweeps away from the sun. Each line takes its shadow from the texels of the line before,
    /// so the sweep ends where they stop changing, and gives just what a whole one would.
    pub fn light_ground(&self, land: &Land<'_>, changes: Region, texels: &mut [u16]) {
        let (ground, side) = (land.ground, land.ground.grid.side());
        let major = usize::from(self.toward[2].abs() > self.toward[0].abs());
        let (ahead, aside) = (self.toward[2 * major], self.toward[2 - 2 * major]);
        let (back, run) = (if ahead > 0 { 1 } else { -1 }, ahead.abs().max(16));
        let lean = (aside << 8) / run;
        let drop = (self.toward[1] << land.height_bits) / run;
        let (shadow_bits, slope_bits) = (land.height_bits / 2, land.height_bits - 8);
        // On endless land a shadow may come from beyond the first line.
        let first = if land.is_endless() { -side / 4 } else { 0 };
        let changes = if land.is_endless() {
            Region::ALL
        } else {
            changes
        }
        .grown(1);
        // The outermost cells see across the wrap.
        let is_whole = changes.within(ground.grid.all()) != changes;
        let mut carried = 0..0;
        for count in first..side {
            let line = if back > 0 { side - 1 - count } else { count };
            let mut range: Range<i32> = core::mem::take(&mut carried);
            if is_whole {
                range = 0..side;
            } else if (changes.low[major]..changes.high[major]).contains(&line) {
                range = cover(range, changes.low[1 - major]..changes.high[1 - major]);
            }
            let range = range.start.max(0)..range.end.min(side);
            let cell = |line: i32, along: i32| -> Cell {
                if major == 0 {
                    [line, along]
                } else {
                    [along, line]
                }
            };
            let shadow = |texels: &[u16], along: i32| {
                let along = if land.is_endless() {
                    along
                } else {
                    along.max(0).min(side - 1)
                };
                let index = ground.grid.index(cell(line + back, along));
                i32::from(ground.heights[index])
                    + ((i32::from(texels[index] >> 8) - EDGE).max(0) << shadow_bits)
            };
            let casts = count > first && self.has_shadows != 0;
            let mut before = shadow(texels, range.start + (lean >> 8));
            for along in range {
                let [x, z] = cell(line, along);
                let own = ground.at([x, z]);
                let [east, west] = [ground.at([x + 1, z]), ground.at([x - 1, z])];
                let [south, north] = [ground.at([x, z + 1]), ground.at([x, z - 1])];
                let glow = ((4 * own - east - west - south - north) * 3) >> (land.height_bits - 5);
                let facing = self.facing([
                    (2 * (east - west)) >> slope_bits,
                    (2 * (south - north)) >> slope_bits,
                ]);
                let facing = (GRAZING + facing + glow.clamp(-MOST_GLOW, MOST_GLOW)).clamp(0, 255);
                let after = shadow(texels, along + (lean >> 8) + 1);
                let depth = before + (((after - before) * (lean & 0xff)) >> 8) - drop - own;
                let depth = if casts {
                    (EDGE + (((depth >> (shadow_bits - 1)) + 1) >> 1)).clamp(0, 255)
                } else {
                    0
                };
                before = after;
                let old = core::mem::replace(
                    &mut texels[ground.grid.index([x, z])],
                    (depth << 8 | facing) as u16,
                );
                if !is_whole && i32::from(old >> 8).max(EDGE) != depth.max(EDGE) {
                    carried = cover(carried, along - 2..along + 3);
                }
            }
        }
    }

    /// A ripple's high byte is its horizon toward the sun, as the low byte of ground on which the
    /// sun would just clear it. So its shadow grows as the dune under it turns away.
    pub fn light_ripples(&self, ripples: Field<'_>, texels: &mut [u16]) {
        let [x, _, z] = self.toward;
        let length = ((x * x + z * z) as u32).isqrt().max(1) as i32;
        let lookouts = [2, 3, 5].map(|distance| {
            let step = [x, z].map(|it| (2 * it * distance + it.signum() * length) / (2 * length));
            let distance = (((step[0].pow(2) + step[1].pow(2)) << 8) as u32)
                .isqrt()
                .max(1);
            (step, (length * self.ripple_depth / distance as i32) >> 4)
        });
        let weights = [x, z].map(|it| (it * self.ripple_depth) >> 9);
        // A rise of 1,600 in a cell is a slope of 1.
        let in_bytes = |rise: i32| ((rise >> 4) * 41) >> 14;
        for (texel, [x, z]) in texels.iter_mut().zip(ripples.grid.all().cells()) {
            let ([along_x, along_z], own) = (ripples.rise([x, z], 1), ripples.at([x, z]));
            let slope = along_x * weights[0] + along_z * weights[1];
            let mut horizon = slope.max(0);
            for (step, weight) in lookouts {
                horizon = horizon.max((ripples.at([x + step[0], z + step[1]]) - own) * weight);
            }
            let horizon = in_bytes(horizon).min(255) * self.has_shadows as i32;
            *texel = (horizon << 8 | (LEVEL_RIPPLE - in_bytes(slope)).clamp(0, 255)) as u16;
        }
    }
}

fn cover(range: Range<i32>, more: Range<i32>) -> Range<i32> {
    if range.is_empty() {
        return more;
    }
    range.start.min(more.start)..range.end.max(more.end)
}
