//! The shading pass at [`Precision::Fast`](crate::geometry::Precision::Fast), for a processor with
//! one lane and few registers. It interpolates only where cells are large, and its colours come
//! from one ramp that runs from deep shade to full sun.

use super::relief::{EDGE, GRAZING, LEVEL_RIPPLE};
use super::shade::{Maps, NOT_GROUND, Palette, Shading, bend, noise, sample};
use crate::lanes::{One, keep_rolled};
use crate::math::reciprocal::INVERSES;
use crate::raster::Depth;
use crate::raster::vertex::DEPTH_FLOOR;

/// Colours by how much light there is.
pub type Ramp = [u32; 128];

/// The place in the ramp at which the sun starts to reach.
const DAWN: i32 = 32;

pub fn fill(ramp: &mut Ramp, palette: &Palette) {
    for (color, place) in ramp.iter_mut().zip(-DAWN..) {
        *color = palette.plain(place * if place < 0 { 6 } else { 2 }, 256);
    }
}

/// One row of a view with perspective.
#[inline(never)]
pub fn row<D: Depth>(
    shading: &Shading,
    maps: &Maps<'_>,
    ramp: &Ramp,
    y: i32,
    pixels: &mut [u32],
    depth: &[D],
) {
    let rays = &shading.rays;
    let [mut across, mut down] = rays
        .ramps
        .map(|[start, _, row]| start.wrapping_add(row.wrapping_mul(y)));
    // Neighbours are about as near, so the shift that leaves 15 bits seldom changes.
    let (mut shift, mut scale, mut size) = (31, 0, 0);
    // The last interpolated texel, which also serves the next pixel.
    let mut spare = None;
    for (pixel, depth) in pixels.iter_mut().zip(depth) {
        let (old, earlier) = (*pixel, spare.take());
        if old & NOT_GROUND != 0 {
            *pixel = old & 0x00ff_ffff;
        } else {
            let nearness = depth.nearness().wrapping_sub(DEPTH_FLOOR).max(1 << 14);
            if nearness >> shift >> 14 != 1 {
                let power = nearness.ilog2() as i32;
                shift = power - 14;
                (scale, size) = (
                    (power - rays.exponent).clamp(0, 31),
                    (shading.grain_bits - power).clamp(0, 31),
                );
            }
            let top = nearness >> shift;
            let guess = INVERSES[(top >> 7) as usize & 0xff] >> 8;
            let inverse = guess + ((guess * (((1 << 29) - top * guess) >> 14)) >> 15);
            let x = rays.fixed[0].wrapping_add(((across >> 15).wrapping_mul(inverse)) >> scale);
            let z = rays.fixed[1].wrapping_add(((down >> 15).wrapping_mul(inverse)) >> scale);
            let texel = match earlier {
                Some(texel) => texel,
                None if size < 14 => *spare.insert(between(maps.relief, shading.grid_bits, x, z)),
                None => nearest(
                    maps.relief,
                    shading.grid_bits,
                    x.wrapping_add(1 << 15),
                    z.wrapping_add(1 << 15),
                ),
            };
            let (mut facing, shadow) = ((texel & 0xff) - GRAZING, (texel >> 8) - EDGE);
            let (mut direct, ripple) = (facing, (old >> 16) as i32);
            if ripple != 0 {
                let [u, v] = [One(x) << shading.ripple_bits, One(z) << shading.ripple_bits];
                let texel = nearest(maps.ripples, shading.ripple_grid_bits, (u + bend(v)).0, v.0);
                let clear = (facing - (((texel >> 8) * ripple) >> 8)) << 2;
                facing += (((texel & 0xff) - LEVEL_RIPPLE) * ripple) >> 8;
                direct = facing.min(clear);
            }
            let place = match shadow {
                ..0 if direct > 0 => direct >> 1,
                0..3 if direct > 0 => (direct * (3 - shadow)) >> 3,
                _ => ((facing - GRAZING - (shadow >> 1)) >> 3).min(0),
            };
            let [x, z] = maps.slid(shading.grid_bits, One(x), One(z));
            let grain = (i32::from((noise(x >> size as u32, z >> size as u32).0 >> 16) as i8)
                * shading.grain)
                >> 9;
            *pixel = ramp[(DAWN + place + grain).clamp(0, 127) as usize];
        }
        (across, down) = (
            across.wrapping_add(rays.ramps[0][1]),
            down.wrapping_add(rays.ramps[1][1]),
        );
        keep_rolled();
    }
}

#[inline(always)]
fn nearest(map: &[u16], bits: u32, x: i32, z: i32) -> i32 {
    let index = ((z >> 16) << bits | (x >> 16) & ((1 << bits) - 1)) as usize;
    map.get(index & map.len().wrapping_sub(1))
        .map_or(0, |&it| it.into())
}

#[inline(never)]
fn between(map: &[u16], bits: u32, x: i32, z: i32) -> i32 {
    let [low, high] = sample(map, bits, One(x), One(z));
    low.0 >> 8 | high.0 & 0xff00
}
