//! The light of lamps and lightning on the ground.
//!
//! It is worked out at points and interpolated, as two brightnesses: the brightest lamp's, and that
//! of all the others. Each has one colour for the frame.

use super::map::{self, Map};
use super::palette::pixel;
use super::{Land, Look};
use crate::image::{Color, Ratio};
use crate::lanes::{Lanes, One, three};
use crate::light::{Light, Lighting, Lights, normalize};
use crate::math::{Affine, Fx, Vec3, wide};
use crate::raster::shaders::General;
use crate::sand::field::{Cell, Grid};

/// A brightness of 255 is 2 to this power times white.
const RANGE_BITS: u32 = 1;

/// What each of the two adds to the sand at a brightness of 256, in 16ths of the buffer's bytes.
#[derive(Clone, Copy)]
pub struct Tints([[i32; 3]; 2]);

impl Tints {
    /// From the brightnesses in a pixel's green and blue.
    #[inline(always)]
    pub fn levels<L: Lanes>(&self, pixel: L) -> [L; 3] {
        let [first, others] = [(pixel >> 8) & 0xff, pixel & 0xff];
        three!(|i| (first * self.0[0][i] + others * self.0[1][i]) >> 8)
    }
}

pub struct Lamps {
    /// The brightest lamp shines red here, and the others green.
    lighting: Lighting,
    pub tints: Tints,
    /// Where the brightest is, and about how far it reaches.
    center: Vec3,
    range: Fx,
}

/// The lamps' light on a coarse grid: over a whole box, or around the brightest.
pub struct Glow<'a> {
    map: Map<'a>,
    tints: Tints,
    /// Its first cell. A texel is 2 to the power `bits` cells wide.
    corner: Cell,
    bits: u32,
}

impl<'a> Glow<'a> {
    const GRID: Grid = Grid { bits: 5 };
    pub const TEXELS: usize = map::len(1 << Self::GRID.bits);

    #[inline(never)]
    pub fn new(
        land: &Land<'_>,
        look: &Look<'_>,
        ratio: Ratio,
        texels: &'a mut [u16],
    ) -> Option<Self> {
        let (lamps, grid) = (&Lamps::new(look, ratio)?, Self::GRID);
        let (mut corner, mut bits) = ([0; 2], land.ground.grid.bits - grid.bits);
        if land.is_endless() {
            let [x, _, z] = land.locate(lamps.center);
            bits = (land.in_cells(lamps.range) >> 19).clamp(1, 64).ilog2();
            corner = [x, z].map(|it| (it >> 16).clamp(-4096, 4096) - ((grid.side() / 2) << bits));
        }
        for (index, texel) in texels.iter_mut().enumerate() {
            let place = [index % map::pitch(grid), index / map::pitch(grid)];
            let cell = [0, 1].map(|i| corner[i] + ((place[i] as i32) << bits));
            *texel = u16::from_be_bytes(lamps.on(land, cell, ((1 << bits) / 2).max(1)));
        }
        Some(Self {
            map: Map { texels, grid },
            tints: lamps.tints,
            corner,
            bits,
        })
    }

    /// What they add to a pixel, at a place in 65,536ths of a cell.
    pub fn at(&self, place: [i32; 2]) -> u32 {
        let place = [0, 1].map(|i| place[i].wrapping_sub(self.corner[i] << 16) >> self.bits);
        if (place[0] | place[1]) >> 16 >> Self::GRID.bits != 0 {
            return 0;
        }
        let [others, first] = self.map.sample(place);
        pixel(
            self.tints.levels(One(first & 0xff00 | others >> 8)),
            One(256),
        )
        .0 as u32
    }
}

impl Lamps {
    /// `None` if no lamp or line is lit.
    #[inline(never)]
    pub fn new(look: &Look<'_>, ratio: Ratio) -> Option<Self> {
        let mut lamps: heapless::Vec<_, { Lights::MAX_SOURCES }> = look
            .lamps
            .iter()
            .copied()
            .take(Lights::MAX_SOURCES)
            .collect();
        lamps.retain_mut(|it| color(it).is_some_and(|it| peak(*it) > 0));
        let peaks = lamps.iter_mut().filter_map(color).map(|it| peak(*it));
        let (brightest, _) = peaks.enumerate().max_by_key(|&(_, it)| it)?;
        let (center, range) = match lamps[brightest] {
            Light::Point {
                position, range, ..
            } => (position, range),
            Light::Line {
                ends: [_, foot],
                reach,
                ..
            } => (foot, reach.saturating_mul_int(16)),
            Light::Directional { .. } => return None,
        };
        let mut sums = [Vec3::ZERO; 2];
        for (index, color) in lamps.iter_mut().filter_map(color).enumerate() {
            let (group, mut coded) = (usize::from(index != brightest), [Fx::ZERO; 3]);
            sums[group] = sums[group] + Vec3::from(color.to_array());
            coded[group] = peak(*color);
            *color = coded.into();
        }
        let tint = |sum: Vec3| {
            let most = peak(sum.to_array().into()).max(Fx::DELTA);
            let color = sum.to_array().map(|it| it.saturating_div(most));
            let levels = ratio.fractions(look.under(color.into()), 12 + RANGE_BITS as i32);
            levels.map(|it| it.min(1 << 15))
        };
        let lights = Lights {
            sources: &lamps,
            ..Lights::default()
        };
        Some(Self {
            lighting: Lighting::new(&lights, &Affine::IDENTITY, true, Ratio::ONE),
            tints: Tints(sums.map(tint)),
            center,
            range,
        })
    }

    /// The two brightnesses on a cell, with its slope taken over `reach` cells on each side.
    #[inline(never)]
    pub fn on(&self, land: &Land<'_>, cell @ [x, z]: Cell, reach: i32) -> [u8; 2] {
        let bits = land.height_bits;
        let ([along_x, along_z], origin) = (land.ground.rise(cell, reach), land.origin.bits());
        let normal = normalize([One(-along_x), One((2 * reach) << bits), One(-along_z)]);
        let steps = [x << bits, land.height(cell), z << bits];
        let position = three!(|i| {
            One((wide::product(steps[i], land.cell.to_bits()) >> bits) as i32) + origin[i]
        });
        let light = self.lighting.receive(normal, Some((position, None)));
        let shift = General::LIGHT_BITS + RANGE_BITS - 8;
        [0, 1].map(|i| (light.diffuse[i].0 >> shift).clamp(0, 255) as u8)
    }
}

fn color(light: &mut Light) -> Option<&mut Color> {
    match light {
        Light::Point { color, .. } | Light::Line { color, .. } => Some(color),
        Light::Directional { .. } => None,
    }
}

fn peak(color: Color) -> Fx {
    color.r.max(color.g).max(color.b)
}
