//! Ripples as a bump map.
//!
//! A texel's low byte says how much it turns the ground to the sun. Its high byte is its horizon
//! toward the sun, as the facing of ground on which the sun would just clear it. So its shadow
//! grows as the dune under it turns away.

use super::map;
use super::relief::Sun;
use crate::lanes::Lanes;
use crate::sand::Field;

/// From crest to crest, in the ripples' own cells.
pub const WAVELENGTH: i32 = 11;
/// The low byte of a level texel.
const LEVEL: i32 = 128;

/// Makes their whole map.
#[inline(never)]
pub fn light(sun: &Sun, ripples: Field<'_>, texels: &mut [u16]) {
    let ([x, _, z], grid) = (sun.toward, ripples.grid);
    let length = ((x * x + z * z) as u32).isqrt().max(1) as i32;
    let [along_x, along_z] = [x, z].map(|it| (it * sun.ripple_depth) >> 9);
    let lookouts = [2, 4].map(|distance| {
        let step = [x, z].map(|it| (2 * it * distance + it.signum() * length) / (2 * length));
        let distance = (((step[0].pow(2) + step[1].pow(2)) << 8) as u32).isqrt();
        let weight = (length * sun.ripple_depth / distance.max(1) as i32) >> 4;
        (step, weight)
    });
    let [(close, close_weight), (far, far_weight)] = lookouts;
    // A rise of 1,600 in a cell is a slope of 1.
    let in_bytes = |rise: i32| ((rise >> 4) * 41) >> 14;
    let (side, highest) = (grid.side() as usize, 255 * i32::from(sun.casts()));
    let at = |row: &[i16], x: i32| i32::from(row[x as usize & (side - 1)]);
    for (z, texels) in (0..grid.side()).zip(texels.chunks_exact_mut(map::pitch(grid))) {
        let [north, own, south, close_row, far_row] =
            [-1, 0, 1, close[1], far[1]].map(|it| ripples.row(z + it));
        for (x, texel) in (0..).zip(&mut texels[..side]) {
            let slope = (at(own, x + 1) - at(own, x - 1)) * along_x
                + (at(south, x) - at(north, x)) * along_z;
            let horizon = slope
                .max((at(close_row, x + close[0]) - at(own, x)) * close_weight)
                .max((at(far_row, x + far[0]) - at(own, x)) * far_weight);
            let horizon = in_bytes(horizon).max(0).min(highest);
            *texel = (horizon << 8 | (LEVEL - in_bytes(slope)).clamp(0, 255)) as u16;
        }
    }
    map::hem(grid, texels);
}

/// Where a place on the ground is on their map, whose texels are 2 to the power `bits` smaller.
#[inline(always)]
pub fn place<L: Lanes>([x, z]: [L; 2], bits: u32) -> [L; 2] {
    let [u, v] = [x << bits, z << bits];
    [u + bend(v), v + bend(u)]
}

/// A slow wave, which keeps their repeats from lining up.
#[inline(always)]
fn bend<L: Lanes>(place: L) -> L {
    let phase = (place * 379) >> 16;
    (phase * (phase.splat(0x8000) - phase.abs())) >> 9
}

/// How ground faces the sun with a texel on it, and the same where the sun gets through. All are
/// in 256ths.
#[inline(always)]
pub fn apply<L: Lanes>(facing: L, [slope, horizon]: [L; 2], strength: L) -> [L; 2] {
    let clear = (facing - ((horizon * strength) >> 8)) << 2;
    let facing = facing + (((slope - (LEVEL << 8)) * strength) >> 8);
    [facing, facing.min(clear)]
}
