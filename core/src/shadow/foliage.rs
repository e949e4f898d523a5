//! The shade of leaves: a picture projected along the light, which sways.

use super::falloff::{BITS, Ruler};
use super::shade::level;
use crate::geometry::{Locator, Remoteness, RowLocator, View};
use crate::image::BufferError;
use crate::lanes::{Lanes, MOST, keep_rolled};
use crate::math::{self, Angle, Direction, Factor, Fx, wide};
use crate::raster::Depth;
use crate::raster::vertex::DEPTH_FLOOR;

/// How many samples are taken before the pixels between them are filled in.
const BATCH: usize = if MOST > 1 { 128 } else { 32 };

/// A canopy over the whole world.
/// Its shade is within 6% of white of the picture, filtered exactly.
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
    /// Shade is soft, so it is sampled only every so many pixels.
    step: i32,
}

/// What follows from the depth of some samples.
struct Layer<L> {
    nearness: L,
    /// Out of 256.
    contrast: L,
    /// `None` if they have no contrast.
    remoteness: Option<Remoteness<L>>,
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

    /// How many rows share the first one's shade.
    pub(super) const fn rows(&self) -> u16 {
        if self.step > 4 { 2 } else { 1 }
    }

    /// Sets a whole row of `cover`.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn cover<L: Lanes, D: Depth>(
        &self,
        zero: L,
        row: u16,
        depth: &[D],
        cover: &mut [u16],
    ) {
        let locator = &self.locator.on_row(row.into());
        // Constant steps make short work of a piece.
        match self.step {
            ..=2 => self.pieces::<L, D, 2>(zero, locator, depth, cover),
            3..=4 => self.pieces::<L, D, 4>(zero, locator, depth, cover),
            _ => self.pieces::<L, D, 8>(zero, locator, depth, cover),
        }
    }

    #[inline(always)]
    fn pieces<L: Lanes, D: Depth, const STEP: usize>(
        &self,
        zero: L,
        locator: &RowLocator<'_>,
        depth: &[D],
        cover: &mut [u16],
    ) {
        let last = depth.len() - 1;
        let (mut nearness, mut shades) = ([0; BATCH], [0; BATCH]);
        let mut known = self.at_depth(locator, zero);
        // Each batch starts with the last sample of the one before.
        for start in (0..depth.len()).step_by((BATCH - 1) * STEP) {
            for (index, nearness) in nearness.iter_mut().enumerate() {
                *nearness = depth[last.min(start + index * STEP)].nearness() as u32;
                keep_rolled();
            }
            let count = BATCH.min((last - start) / STEP + 2);
            for index in (0..count).step_by(L::COUNT) {
                let columns = zero.indices() * STEP as i32 + (start + index * STEP) as i32;
                let columns = columns.min(zero.splat(last as i32));
                // Level ground has one depth all along a row.
                let nearness = zero.load_u32(&nearness[index..]);
                if L::COUNT > 1 || L::any(zero.less((nearness - known.nearness).abs())) {
                    known = self.at_depth(locator, nearness);
                }
                self.sample(locator, columns, &known)
                    .store_u32(&mut shades[index..]);
            }
            let (pieces, rest) = cover[start..].as_chunks_mut::<STEP>();
            let (depths, last_depths) = depth[start..].as_chunks::<STEP>();
            let ends = |at: usize| [at, at + 1].map(|it| [nearness[it], shades[it]]);
            for (at, (cover, depth)) in (0..BATCH - 1).zip(pieces.iter_mut().zip(depths)) {
                fill::<D, STEP>(ends(at), depth, cover);
            }
            if pieces.len() < BATCH - 1 {
                fill::<D, STEP>(ends(pieces.len()), last_depths, rest);
            }
        }
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn at_depth<L: Lanes>(&self, locator: &RowLocator<'_>, nearness: L) -> Layer<L> {
        let zero = nearness.splat(0);
        let above = (nearness - DEPTH_FLOOR).max(zero);
        let contrast = (((self.sharp.part(above) * 3) >> (BITS - 7)) - 128).max(zero);
        let mut remoteness = None;
        if L::any(zero.less(contrast)) {
            remoteness = Some(locator.remoteness(nearness));
        }
        Layer {
            nearness,
            contrast,
            remoteness,
        }
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn sample<L: Lanes>(&self, locator: &RowLocator<'_>, columns: L, layer: &Layer<L>) -> L {
        let mut shade = columns.splat(self.mean);
        if let Some(remoteness) = &layer.remoteness {
            let texel = self.texel(locator.locate_all(columns, remoteness));
            shade = shade + (((texel - shade) * layer.contrast) >> 8);
        }
        ((shade * self.level) >> 8) & 0xff
    }

    /// A wave, in which 2¹⁶ is a turn.
    #[inline(always)]
    fn ripple<L: Lanes>(&self, turns: L) -> L {
        let turns = (turns << 16) >> 16;
        (((turns * (turns.splat(1 << 15) - turns.abs())) >> 16) * self.ripple) >> 12
    }

    #[inline(always)]
    fn texel<L: Lanes>(&self, [u, v]: [L; 2]) -> L {
        let u = u + self.ripple(v * 5 + self.phases[0]);
        let v = v + self.ripple(u * 7 + self.phases[1]);
        let (bits, last) = (self.side_bits, (1 << self.side_bits) - 1);
        let (u, v) = (u >> (8 - bits), v >> (8 - bits));
        let (left, right) = ((u >> 8) & last, ((u >> 8) + 1) & last);
        let (upper, lower) = (((v >> 8) & last) << bits, (((v >> 8) + 1) & last) << bits);
        // Both rows are blended at once, in the halves of a word.
        let (left, right) = (
            self.at(upper | left) | self.at(lower | left) << 16,
            self.at(upper | right) | self.at(lower | right) << 16,
        );
        let rows = (left << 8) + (right - left) * (u & 0xff);
        let (upper, lower) = (rows & 0xffff, rows.shr_unsigned(16));
        ((upper << 8) + (lower - upper) * (v & 0xff)) >> 16
    }

    #[inline(always)]
    fn at<L: Lanes>(&self, index: L) -> L {
        index.look_up(self.texels, u32::from)
    }
}

/// Covers the pixels from one sample up to the next. Each is a nearness and a shade. Across an
/// edge, a pixel takes the shade of the sample that is nearer to it in depth.
#[inline(always)]
fn fill<D: Depth, const STEP: usize>(ends: [[u32; 2]; 2], depth: &[D], cover: &mut [u16]) {
    let [[first, from], [last, to]] = ends;
    if first.abs_diff(last) <= first >> 4 {
        let (from, change) = (from as u16 * STEP as u16, to.wrapping_sub(from) as u16);
        for (index, cover) in (0..).zip(cover) {
            *cover = from.wrapping_add(change.wrapping_mul(index)) / STEP as u16;
        }
    } else {
        let (middle, [far, near]) = (
            first.midpoint(last),
            if first < last { [from, to] } else { [to, from] },
        );
        for (cover, depth) in cover.iter_mut().zip(depth) {
            *cover = if (depth.nearness() as u32) < middle {
                far
            } else {
                near
            } as u16;
        }
    }
}
