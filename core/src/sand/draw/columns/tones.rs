//! Light as one number: a place in a ramp of colours from deep shade to full sun.

use crate::lanes::One;
use crate::sand::Region;
use crate::sand::draw::Land;
use crate::sand::draw::map;
use crate::sand::draw::palette::{Palette, noise, slid, speckle};
use crate::sand::draw::relief::{EDGE, GRAZING, Sun};

pub type Ramp = [u32; 128];

/// The place in the ramp at which the sun starts to reach.
pub const DAWN: i32 = 32;
/// The last place, in 256ths.
pub const BRIGHTEST: i32 = 127 << 8;

pub fn fill_ramp(ramp: &mut Ramp, palette: &Palette) {
    for (color, place) in ramp.iter_mut().zip(-DAWN..) {
        *color = palette.plain(place * if place < 0 { 6 } else { 2 }, 256);
    }
}

/// From a relief map's two bytes. All three are in 256ths.
#[inline(always)]
pub fn tone([facing, shadow]: [i32; 2]) -> i32 {
    let (facing, shadow) = (facing - (GRAZING << 8), shadow - (EDGE << 8));
    let open = if facing > 0 { facing >> 1 } else { facing >> 2 };
    let lit = ((5 << 8) - shadow) >> 3;
    let tone = if lit >= 256 {
        open
    } else {
        let gloom = ((facing - (GRAZING << 8) - (shadow >> 1)) >> 3).clamp(-DAWN << 8, 0);
        gloom + (((open - gloom) * lit.max(0)) >> 8)
    };
    // Interpolation may undershoot by a little.
    (tone + (DAWN << 8) + 8).min(BRIGHTEST)
}

/// Brings some cells' tones up to date, with their grain. They are kept in halves.
#[inline(never)]
pub fn update_tones(land: &Land<'_>, sun: &Sun, cells: Region, relief: &[u16], tones: &mut [u8]) {
    let (grid, slides) = (land.ground.grid, land.slides());
    let Region { low, high } = cells.within(grid.all());
    for z in (low[1]..high[1]).filter(|_| low[0] < high[0]) {
        let texels = &relief[map::index(grid, [low[0], z])..];
        let tones = &mut tones[grid.index([low[0], z])..][..(high[0] - low[0]) as usize];
        let slides = slides.get(((z >> 1) << (grid.bits - 1)) as usize..);
        for ((slot, &texel), x) in tones.iter_mut().zip(texels).zip(low[0]..) {
            let slide = slides.and_then(|it| it.get(x as usize >> 1));
            let slide = One(slide.map_or(0, |&it| u16::from_le_bytes(it).into()));
            let [u, v] = slid([One(x << 16), One(z << 16)], slide);
            let grain = speckle(noise(u >> 16, v >> 16), One(sun.roughness)).0 >> 1;
            let texel = i32::from(texel);
            *slot =
                ((tone([(texel & 0xff) << 8, texel & 0xff00]) >> 7) + grain).clamp(0, 254) as u8;
        }
    }
}
