//! The ground's own shadows, in the high bytes of its relief map.

use core::ops::Range;

use super::relief::{EDGE, Sun};
use super::{Land, map};
use crate::lanes::keep_rolled;
use crate::sand::Region;

/// How many `tops` a ground of this side needs.
pub const fn words(side: u16) -> usize {
    side as usize * 9 / 4 + 3
}

/// Sweeps away from the sun. Each line takes its shadow from the line before, so the sweep ends
/// where texels stop changing, and gives just what a whole one would. Returns where they may have
/// changed. `tops` is scratch, for the tops of the line before from its cell -1 on.
#[inline(never)]
pub fn cast(
    sun: &Sun,
    land: &Land<'_>,
    changes: Region,
    texels: &mut [u16],
    mut tops: &mut [i32],
) -> Region {
    let (grid, side) = (land.ground.grid, land.ground.grid.side());
    let major = usize::from(sun.toward[2].abs() > sun.toward[0].abs());
    let (ahead, aside) = (sun.toward[2 * major], sun.toward[2 - 2 * major]);
    let (back, run) = (if ahead > 0 { 1 } else { -1 }, ahead.abs().max(16));
    let cell = |line: i32, along: i32| match major {
        0 => [line, along],
        _ => [along, line],
    };
    let indices = |cell| [grid.index(cell), map::index(grid, cell)];
    let (lean, drop) = (
        ((aside << 8) / run).clamp(-256, 255),
        (sun.toward[1] << land.height_bits) / run,
    );
    // On endless land a shadow may come from beyond the first line.
    let first = if land.is_endless() { -side / 4 } else { 0 };
    let (mut carried, mut known, mut reached) = (0..0, 0..0, Region::default());
    for count in first..side {
        let line = (if back > 0 { side - 1 - count } else { count }) & (side - 1);
        if (changes.low[major]..changes.high[major]).contains(&line) {
            carried = cover(carried, changes.low[1 - major]..changes.high[1 - major]);
        }
        let range = carried.start.max(0)..carried.end.min(side);
        if range.is_empty() {
            known = 0..0;
            continue;
        }
        reached.include(Region {
            low: cell(line, range.start),
            high: cell(line + 1, range.end),
        });
        let [start, end] = [range.start - 1, range.end + 1];
        for along in (start..end.min(known.start)).chain(start.max(known.end)..end) {
            let inside = match land.is_endless() {
                true => along,
                false => along.clamp(0, side - 1),
            };
            let [height, texel] = indices(cell(line + back, inside));
            let (height, depth) = (land.ground.heights[height], texels[texel] >> 8);
            tops[(along + 1) as usize] = top(height.into(), depth.into(), land.height_bits / 2);
        }
        let sweep = Sweep {
            bits: land.height_bits / 2,
            share: lean & 0xff,
            drop: if count > first && sun.casts() {
                drop
            } else {
                1 << 20
            },
        };
        let ([height, texel], strides) = (indices(cell(line, range.start)), indices(cell(0, 1)));
        let heights = land.ground.heights[height..].iter();
        let texels = bytemuck::cast_slice_mut(&mut texels[texel..]).iter_mut();
        // Each cell's top takes the place of the later of the two that it comes from.
        let shift = (lean >> 8) + 1;
        let around = &mut tops[(range.start + shift) as usize..=(range.end + shift) as usize];
        let has_changed = match strides {
            [1, 1] => sweep.run(around, heights.zip(texels)),
            _ => sweep.run(
                around,
                heights.step_by(strides[0]).zip(texels.step_by(strides[1])),
            ),
        };
        carried = if has_changed {
            range.start - shift..range.end + 1 - shift
        } else {
            0..0
        };
        (known, tops) = (range, &mut tops[shift as usize..]);
    }
    reached
}

/// How high the shadow reaches over a cell, whose `depth` is in steps of `2^bits`.
#[inline(always)]
fn top(height: i32, depth: i32, bits: u32) -> i32 {
    match depth - EDGE {
        depth @ 1.. => height + (depth << bits),
        _ => height,
    }
}

/// One line of cells across the sun's way.
struct Sweep {
    /// See [`top`].
    bits: u32,
    /// How far between two cells of the line before a ray has passed, in 256ths, and how much higher.
    share: i32,
    drop: i32,
}

impl Sweep {
    /// Takes some heights and their texels, and the tops around their rays. Says whether any texel
    /// has changed.
    #[inline(never)]
    fn run<'a>(
        &self,
        tops: &mut [i32],
        cells: impl Iterator<Item = (&'a i16, &'a mut [u8; 2])>,
    ) -> bool {
        let Some((&mut mut before, tops)) = tops.split_first_mut() else {
            return false;
        };
        let (offset, mut changes) = ((EDGE << self.bits) + (1 << self.bits) / 2 - self.drop, 0);
        for (slot, (&height, [_, texel])) in tops.iter_mut().zip(cells) {
            let ray = before + (((*slot - before) * self.share) >> 8) + offset;
            let depth = ((ray - i32::from(height)) >> self.bits).clamp(0, 255);
            before = core::mem::replace(slot, top(height.into(), depth, self.bits));
            changes |= core::mem::replace(texel, depth as u8) ^ depth as u8;
            keep_rolled();
        }
        changes != 0
    }
}

fn cover(range: Range<i32>, more: Range<i32>) -> Range<i32> {
    if range.is_empty() {
        return more;
    }
    range.start.min(more.start)..range.end.max(more.end)
}
