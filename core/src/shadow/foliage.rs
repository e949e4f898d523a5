//! The shade of leaves: a picture projected along the light, which sways.

use super::falloff::{BITS, Ruler};
use super::shade::level;
use crate::geometry::{Locator, View};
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
    /// Shade is soft, so it is sampled every `1 << step_bits` pixels along an unbroken surface.
    step_bits: u32,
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
            step_bits: (view.longer_side() / 200).clamp(2, 8).ilog2(),
        })
    }

    /// Sets a whole row of `cover`.
    #[inline(always)]
    pub(super) fn cover<D: Depth>(&self, row: u16, depth: &[D], cover: &mut [u16]) {
        let on_row = Self {
            locator: self.locator.on_row(row.into()),
            ..*self
        };
        // A constant step lets a desktop do each piece at once.
        match self.step_bits {
            3 if cfg!(not(target_os = "none")) => on_row.pieces(3, depth, cover),
            bits => on_row.pieces(bits, depth, cover),
        }
    }

    #[inline(always)]
    fn pieces<D: Depth>(&self, bits: u32, depth: &[D], cover: &mut [u16]) {
        let (step, cover) = (1 << bits, &mut cover[..depth.len()]);
        let sample = |column: usize| self.sample(column as i32, depth[column].nearness());
        let (mut start, mut from) = (0, sample(0));
        while start + step < depth.len() {
            let to = sample(start + step);
            let (first, cover) = (depth[start].into(), &mut cover[start..][..step]);
            let others = depth[start + 1..][..step].iter();
            if others.fold(0, |most, &it| first.abs_diff(it.into()).max(most)) <= first >> 5 {
                for (index, cover) in (0..).zip(cover) {
                    *cover =
                        from.wrapping_add(to.wrapping_sub(from).wrapping_mul(index) >> bits) as u16;
                }
            } else {
                cover[0] = from as u16;
                for (column, cover) in (start..).zip(cover).skip(1) {
                    *cover = sample(column) as u16;
                }
            }
            (start, from) = (start + step, to);
        }
        for (column, cover) in cover.iter_mut().enumerate().skip(start) {
            *cover = sample(column) as u16;
        }
    }

    #[inline(always)]
    fn sample(&self, column: i32, nearness: i32) -> i32 {
        let above = nearness.wrapping_sub(DEPTH_FLOOR);
        if above <= 0 {
            return 0;
        }
        let contrast = ((3 * self.sharp.part(above as u32)) >> (BITS - 7)) - 128;
        let shade = match contrast {
            ..=0 => self.mean,
            _ => self.mean + (((self.texel(column, nearness) - self.mean) * contrast) >> 8),
        };
        (shade * self.level) >> 8
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn texel(&self, column: i32, nearness: i32) -> i32 {
        let [u, v] = self.locator.locate(column, nearness).map(One);
        let ripple = |turns: One| {
            let turns = (turns << 16) >> 16;
            (((turns * (One(1 << 15) - turns.abs())) >> 16) * self.ripple) >> 12
        };
        let u = u + ripple(v * 5 + self.phases[0]);
        let v = v + ripple(u * 7 + self.phases[1]);
        let (bits, last) = (self.side_bits, (1 << self.side_bits) - 1);
        let [u, v] = [u, v].map(|it| it >> (8 - bits));
        let along = |row: One| {
            let at = |column: One| {
                let index = ((row & last) << bits) | (column & last);
                One(self.texels.get(index.0 as usize).map_or(0, |&it| it.into()))
            };
            let left = at(u >> 8);
            (left << 8) + (at((u >> 8) + 1) - left) * (u & 0xff)
        };
        let upper = along(v >> 8);
        (((upper << 8) + (along((v >> 8) + 1) - upper) * (v & 0xff)) >> 16).0
    }
}
