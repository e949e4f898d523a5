//! Maps of how the sun meets each cell. A texel's low byte says how squarely, and its high byte
//! how far the cell is in shadow. Both can be interpolated, so a shadow's edge is sharper than
//! the cells are.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::{Land, Look};
use crate::math::{Factor, Fx};
use crate::sand::field::upright;
use crate::sand::{Field, Region};

/// The low byte of ground that the sun just grazes.
pub const GRAZING: i32 = 64;
/// The high byte at a shadow's edge.
pub const EDGE: i32 = 48;
/// The low byte of a level ripple.
pub const LEVEL_RIPPLE: i32 = 128;
/// The most that a crest gains and a crease loses.
const MOST_GLOW: i32 = 28;

/// The low byte and the high one.
type Texel = [u8; 2];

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

    pub const fn casts(&self) -> bool {
        self.has_shadows != 0
    }

    /// How far a shadow falls along x and z for each unit of height, in 256ths.
    pub fn slant(&self) -> [i32; 2] {
        [0, 2].map(|i| ((-self.toward[i] << 8) / self.toward[1]).clamp(-2048, 2048))
    }

    /// Brings the texels that `changes` can reach up to date.
    pub fn light_ground(&self, land: &Land<'_>, changes: Region, texels: &mut [u16]) {
        let (all, texels) = (land.ground.grid.all(), bytemuck::cast_slice_mut(texels));
        let changes = changes.grown(1);
        // The outermost cells see across the wrap.
        let changes = if changes.within(all) == changes {
            changes
        } else {
            all
        };
        for z in changes.low[1]..changes.high[1] {
            self.light_row(land, z, changes.low[0]..changes.high[0], texels);
        }
        self.cast_shadows(land, changes, texels);
    }

    #[inline(never)]
    fn light_row(&self, land: &Land<'_>, z: i32, range: Range<i32>, texels: &mut [Texel]) {
        let (ground, count, slope_bits) = (land.ground, range.len(), land.height_bits - 8);
        let [north, row, south] = [-1, 0, 1].map(|it| ground.grid.index([range.start, z + it]));
        let beside = ground.heights[north..][..count]
            .iter()
            .zip(&ground.heights[south..][..count]);
        let mut easts = ground.heights[row + 1..][..count - 1]
            .iter()
            .map(|&it| i32::from(it));
        let last = ground.at([range.end, z]);
        let (mut west, mut own) = (ground.at([range.start - 1, z]), ground.at([range.start, z]));
        for (texel, (&north, &south)) in texels[row..][..count].iter_mut().zip(beside) {
            let (east, north, south) = (
                easts.next().unwrap_or(last),
                i32::from(north),
                i32::from(south),
            );
            let glow = ((4 * own - east - west - south - north) * 3) >> (slope_bits + 3);
            let facing = self.facing([
                (2 * (east - west)) >> slope_bits,
                (2 * (south - north)) >> slope_bits,
            ]);
            texel[0] = (GRAZING + facing + glow.clamp(-MOST_GLOW, MOST_GLOW)).clamp(0, 255) as u8;
            (west, own) = (own, east);
        }
    }

    /// Sweeps away from the sun. Each line takes its shadow from the texels of the line before,
    /// so the sweep ends where they stop changing, and gives just what a whole one would.
    fn cast_shadows(&self, land: &Land<'_>, changes: Region, texels: &mut [Texel]) {
        let (grid, side) = (land.ground.grid, land.ground.grid.side());
        let major = usize::from(self.toward[2].abs() > self.toward[0].abs());
        let (ahead, aside) = (self.toward[2 * major], self.toward[2 - 2 * major]);
        let (back, run) = (if ahead > 0 { 1 } else { -1 }, ahead.abs().max(16));
        let start = |line: i32| grid.index(if major == 0 { [line, 0] } else { [0, line] });
        let (lean, drop) = (
            (aside << 8) / run,
            (self.toward[1] << land.height_bits) / run,
        );
        // On endless land a shadow may come from beyond the first line.
        let first = if land.is_endless() { -side / 4 } else { 0 };
        let mut carried = 0..0;
        for count in first..side {
            let line = if back > 0 { side - 1 - count } else { count };
            if (changes.low[major]..changes.high[major]).contains(&(line & (side - 1))) {
                carried = cover(carried, changes.low[1 - major]..changes.high[1 - major]);
            }
            let sweep = Sweep {
                starts: [start(line), start(line + back)],
                stride_bits: if major == 0 { grid.bits } else { 0 },
                lean,
                drop: if count > first && self.casts() {
                    drop
                } else {
                    1 << 20
                },
            };
            carried = sweep.run(land, carried.start.max(0)..carried.end.min(side), texels);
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

/// One line of cells across the sun's way.
struct Sweep {
    /// The index of its first cell, and of the first in the line before.
    starts: [usize; 2],
    stride_bits: u32,
    /// How far along the line before a ray has passed, in 256ths of a cell, and how much higher.
    lean: i32,
    drop: i32,
}

impl Sweep {
    /// Returns the part of the next line that its changes reach.
    #[inline(never)]
    fn run(&self, land: &Land<'_>, range: Range<i32>, texels: &mut [Texel]) -> Range<i32> {
        let (last, bits) = (land.ground.grid.side() - 1, land.height_bits / 2);
        let heights = &land.ground.heights[..texels.len()];
        let shadow = |texels: &[Texel], along: i32| {
            let along = match along {
                _ if along & last == along || land.is_endless() => along & last,
                _ => along.max(0).min(last),
            };
            let index = self.starts[1] + ((along as usize) << self.stride_bits);
            i32::from(heights[index]) + ((i32::from(texels[index][1]) - EDGE).max(0) << bits)
        };
        let (aside, share) = (self.lean >> 8, self.lean & 0xff);
        let offset = (EDGE << bits) + (1 << bits) / 2 - self.drop;
        let (mut before, mut changed) = (shadow(texels, range.start + aside), range.end..0);
        for along in range {
            let after = shadow(texels, along + aside + 1);
            let index = self.starts[0] + ((along as usize) << self.stride_bits);
            let depth =
                before + (((after - before) * share) >> 8) + offset - i32::from(heights[index]);
            let depth = (depth >> bits).clamp(0, 255) as u8;
            if core::mem::replace(&mut texels[index][1], depth) != depth {
                changed = changed.start.min(along - 2)..along + 3;
            }
            before = after;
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
