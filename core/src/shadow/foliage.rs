//! The shade of leaves: a picture projected along the light, which sways.

use super::falloff::{BITS, Ruler};
use super::shade::level;
use crate::geometry::{Locator, RowLocator, View};
use crate::image::BufferError;
use crate::lanes::{Lanes, One};
use crate::math::{self, Angle, Direction, Factor, Fx, wide};
use crate::raster::Depth;
use crate::raster::vertex::DEPTH_FLOOR;

/// A canopy over the whole world.
///
/// ```
/// # use halation_core::{geometry::*, image::*, light::Lights, math::*, shadow::*};
/// # let projection = Projection::Orthographic { height: Fx::ONE };
/// # let camera = Camera { view: Affine::IDENTITY, projection, near: Fx::ONE, far: Fx::MAX };
/// # let size = Size::new(64, 48).unwrap();
/// # let view = View::new(&camera, &Lights::default(), size, Ratio::ONE, Precision::Fast);
/// let leaves = Foliage {
///     texels: &[255, 0, 0, 255],
///     mean: 128,
///     toward: Direction::Y,
///     size: Fx::ONE,
///     strength: Fx::ONE,
///     sway: Fx::lit("0.05"),
///     phase: Angle::from_degrees(30),
/// };
/// let dapple = Dapple::new(&view, &leaves)?; // For `Shade::foliage`.
/// # Ok::<(), BufferError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Foliage<'a> {
    /// How much light each stops, out of 255. They make a square that repeats, whose side is a
    /// power of two up to [`Self::MAX_SIDE`].
    pub texels: &'a [u8],
    /// Their mean, which the shade fades to where it would be too fine for the pixels.
    pub mean: u8,
    /// Points at the light. Any length.
    pub toward: Direction,
    /// The side of the square in the world, at least 1/100.
    pub size: Fx,
    /// From 0 to 1.
    pub strength: Fx,
    /// How far the wind moves the leaves, up to an eighth of `size`.
    pub sway: Fx,
    /// How far the wind is through its cycle, in which the leaves swing several times.
    pub phase: Angle,
}

impl Foliage<'_> {
    /// The most texels along a side.
    pub const MAX_SIDE: usize = 256;
}

/// [`Foliage`] as one view sees it.
#[derive(Clone, Copy, Debug)]
pub struct Dapple<'a> {
    texels: &'a [u8],
    side_bits: u32,
    mean: i32,
    level: i32,
    /// Gives texture coordinates, in which the square's side is 2¹⁶.
    locator: Locator,
    /// From this nearness on, the shade has all its contrast.
    sharp: Ruler,
    ripple: i32,
    phases: [i32; 2],
    /// Shade is soft, so it is sampled every so many pixels along an unbroken surface.
    step: i32,
}

impl<'a> Dapple<'a> {
    /// # Errors
    /// If the texels are not such a square.
    pub fn new(view: &View, foliage: &Foliage<'a>) -> Result<Self, BufferError> {
        let side_bits = foliage.texels.len().max(1).ilog2() / 2;
        if foliage.texels.len() != 1 << (2 * side_bits) || 1 << side_bits > Foliage::MAX_SIDE {
            return Err(BufferError);
        }
        let size = foliage.size.max(const { Fx::lit("0.01") });
        let (toward, per_size) = (foliage.toward.normalized(), math::recip(size));
        let across = match Direction::Y.cross(toward) {
            none if none == Direction::ZERO => Direction::X,
            across => across.normalized(),
        };
        let axes = [across, across.cross(toward), Direction::ZERO];
        let mut locator = Locator::new(view, axes.map(|axis| axis * per_size));

        // Boughs swing together, and ripples that run through them stir the leaves.
        let sway = (foliage.sway.saturating_mul(per_size)).clamp(Fx::ZERO, Fx::ONE / 8);
        let turns = foliage.phase.turns.to_bits() & (Factor::ONE.to_bits() - 1);
        let swing = |times: i32| {
            let sine = Angle::from_turns(Factor::from_bits(turns * times)).sin();
            wide::descale(wide::product(sine.to_bits(), sway.to_bits()), 25)
        };
        for (origin, times) in locator.origin.iter_mut().zip([[1, 3], [2, 5]]) {
            *origin = origin.wrapping_add(swing(times[0]) + swing(times[1]) / 2);
        }

        // The ground is seen ever more nearly edge on, so its detail shrinks with distance squared.
        let scale = view.depth_scale();
        let sharp_until = (math::sqrt(view.magnification()) / 7).saturating_mul(size);
        let sharp = if scale.is_perspective {
            scale.nearness(sharp_until) - DEPTH_FLOOR
        } else {
            0
        };
        Ok(Self {
            texels: foliage.texels,
            side_bits,
            mean: foliage.mean.into(),
            level: level(foliage.strength).into(),
            locator,
            sharp: Ruler::new(sharp),
            ripple: sway.to_bits() / 3,
            phases: [(turns >> 8) * 4, (turns >> 8) * -3],
            step: view.longer_side() / 240,
        })
    }

    /// Sets a whole row of `cover`.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn cover<D: Depth>(&self, row: u16, depth: &[D], cover: &mut [u16]) {
        let locator = &mut self.locator.on_row(row.into());
        // Constant steps make short work of a piece.
        match self.step {
            ..=2 => self.pieces::<D, 2>(locator, depth, cover),
            3..=4 => self.pieces::<D, 4>(locator, depth, cover),
            _ => self.pieces::<D, 8>(locator, depth, cover),
        }
    }

    #[inline(always)]
    fn pieces<D: Depth, const STEP: usize>(
        &self,
        locator: &mut RowLocator<'_>,
        depth: &[D],
        cover: &mut [u16],
    ) {
        let (mut column, mut first) = (0, depth[0].into());
        let mut from = self.sample(locator, 0, depth[0]);
        let pieces = depth[1..].as_chunks::<STEP>().0.iter();
        for (ahead, cover) in pieces.zip(cover.as_chunks_mut::<STEP>().0) {
            let last = ahead[STEP - 1];
            let to = match last.into() {
                0 => 0,
                _ => self.sample(locator, column + STEP, last),
            };
            if ahead
                .iter()
                .fold(0, |all, &it| all | u32::abs_diff(first, it.into()))
                <= first >> 5
            {
                for (index, cover) in (0..).zip(cover) {
                    *cover = ((from * (STEP as u32 - index) + to * index) / STEP as u32) as u16;
                }
            } else {
                cover[0] = from as u16;
                for index in 1..STEP {
                    cover[index] = self.sample(locator, column + index, ahead[index - 1]) as u16;
                }
            }
            (column, first, from) = (column + STEP, last.into(), to);
        }
        for (column, (cover, &depth)) in cover.iter_mut().zip(depth).enumerate().skip(column) {
            *cover = self.sample(locator, column, depth) as u16;
        }
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn sample<D: Depth>(&self, locator: &mut RowLocator<'_>, column: usize, depth: D) -> u32 {
        let above = depth.nearness().wrapping_sub(DEPTH_FLOOR);
        if above <= 0 {
            return 0;
        }
        let contrast = ((3 * self.sharp.part(above as u32)) >> (BITS - 7)) - 128;
        let mut shade = One(self.mean);
        if contrast > 0 {
            let texel = self.texel(locator.locate(column as i32, depth.nearness()));
            shade = shade + (((texel - shade) * contrast) >> 8);
        }
        u32::from(((shade * self.level) >> 8).0 as u8)
    }

    #[inline(always)]
    fn texel(&self, [u, v]: [i32; 2]) -> One {
        let (u, v) = (One(u), One(v));
        let ripple = |turns: One| {
            let turns = (turns << 16) >> 16;
            (((turns * (One(1 << 15) - turns.abs())) >> 16) * self.ripple) >> 12
        };
        let u = u + ripple(v * 5 + self.phases[0]);
        let v = v + ripple(u * 7 + self.phases[1]);
        let (bits, last) = (self.side_bits, (1 << self.side_bits) - 1);
        let (u, v) = (u >> (8 - bits), v >> (8 - bits));
        let (left, right) = ((u >> 8) & last, ((u >> 8) + 1) & last);
        let (upper, lower) = (((v >> 8) & last) << bits, (((v >> 8) + 1) & last) << bits);
        let at = |index: One| index.look_up(self.texels, u32::from);
        // Both rows are blended at once, in the halves of a word.
        let [left, right] = [
            at(upper | left) | at(lower | left) << 16,
            at(upper | right) | at(lower | right) << 16,
        ];
        let rows = (left << 8) + (right - left) * (u & 0xff);
        let (upper, lower) = (rows & 0xffff, rows.shr_unsigned(16));
        ((upper << 8) + (lower - upper) * (v & 0xff)) >> 16
    }
}
