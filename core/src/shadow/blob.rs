//! Round, soft shadows: the cheap kind, for things that move.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::falloff::{BITS, Falloff, fade};
use super::shade::level;
use crate::geometry::{RowLocator, View};
use crate::lanes::{One, keep_rolled, three};
use crate::light::dot;
use crate::math::reciprocal::INVERSES;
use crate::math::{Direction, Fx, Vec3};
use crate::raster::Depth;

/// The most pixels at about one depth that are stepped through from two samples.
const LONGEST_RUN: usize = 32;

/// A round shadow, `(1 - d²/radius²)²` dark at a distance d from its centre. It darkens whatever is
/// there, so it follows uneven ground; height counts double in d.
/// Its shade is within 3% of white.
///
/// ```
/// use halation_core::math::{Direction, Fx, Vec3};
/// use halation_core::shadow::Blob;
///
/// // A bone's shadow: drop its ends to the ground, and lay blobs between them.
/// let toward = Direction::lit("0.6", "0.8", "0");
/// let [hip, knee] = [Vec3::from_ints(1, 2, 0), Vec3::from_ints(1, 1, 0)]
///     .map(|joint| Blob::landing(joint, toward, Fx::ZERO));
/// assert!((hip - Vec3::lit("-0.5", "0", "0")).length() < 0.001);
/// let blob = Blob { center: hip, radius: Fx::lit("0.3"), strength: Fx::ONE };
/// assert_eq!(blob.chain(knee).count(), 4);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blob {
    /// In the world, on the ground.
    pub center: Vec3,
    /// Where it has faded to nothing.
    pub radius: Fx,
    /// How much of the light its centre loses, from 0 to 1.
    pub strength: Fx,
}

impl Blob {
    /// The most blobs in a chain.
    pub const MAX_CHAIN: usize = 17;

    /// Where a point's shadow meets the level `ground`, under a light in the direction `toward`.
    /// A light that rises less than 1 in 8 counts as that high.
    pub fn landing(point: Vec3, toward: Direction, ground: Fx) -> Vec3 {
        let toward = toward.normalized();
        let rise = toward.y.to_num::<Fx>().max(Fx::ONE / 8);
        let along = point.y.saturating_sub(ground).saturating_div(rise);
        Vec3 {
            y: ground,
            ..point - toward.times(along)
        }
    }

    /// Blobs like this one from here to `end`, at most a radius apart if [`Self::MAX_CHAIN`] allows.
    /// One serves for less than an eighth of a radius.
    pub fn chain(self, end: Vec3) -> impl Iterator<Item = Self> {
        let length = (end - self.center).length().to_bits() as u32;
        let radius = self.radius.to_bits().max(1) as u32;
        let gaps = if length < radius / 8 {
            0
        } else {
            length.div_ceil(radius)
        };
        let gaps = gaps.min(Self::MAX_CHAIN as u32 - 1) as i32;
        (0..=gaps).map(move |index| Self {
            center: self.center.lerp(end, Fx::ONE * index / gaps.max(1)),
            ..self
        })
    }
}

/// A [`Blob`] as one view sees it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Spot {
    falloff: Falloff,
    level: i32,
    columns: [u16; 2],
    rows: [u16; 2],
    nearness: [i32; 2],
}

impl Spot {
    /// `None` if it is out of sight.
    pub fn new(view: &View, blob: &Blob) -> Option<Self> {
        let (distance, scale) = (view.distance(blob.center), view.depth_scale());
        let range = [Fx::saturating_add, Fx::saturating_sub].map(|it| it(distance, blob.radius));
        if blob.radius <= 0 || range[0] < scale.near {
            return None;
        }
        let [columns, rows] = view.box_around(blob.center, blob.radius);
        (columns[0] < columns[1] && rows[0] < rows[1]).then(|| Self {
            falloff: Falloff::new(blob.center, blob.radius),
            level: level(blob.strength).into(),
            columns,
            rows,
            nearness: range.map(|distance| scale.nearness(distance)),
        })
    }

    /// The columns that it may reach in a row.
    #[inline(always)]
    pub(super) fn columns(&self, row: u16) -> Option<Range<usize>> {
        let [left, right] = self.columns.map(usize::from);
        (self.rows[0]..self.rows[1])
            .contains(&row)
            .then_some(left..right)
    }

    /// Raises `cover` to its own. Both slices start at its first column.
    #[inline(never)]
    pub(super) fn cover<D: Depth>(
        &self,
        locator: &mut RowLocator<'_>,
        depth: &[D],
        cover: &mut [u16],
    ) {
        let [farthest, nearest] = self.nearness;
        let mut start = 0;
        while let Some(first) = depth.get(start) {
            let (column, nearness) = (i32::from(self.columns[0]) + start as i32, first.nearness());
            if !(farthest..=nearest).contains(&nearness) {
                start += 1;
                continue;
            }
            // Along a run at about one depth, such as level ground, the offsets lie on a line.
            let slack = nearness as u32 >> if D::DROPPED_BITS > 0 { 7 } else { 10 };
            let rest = depth[start + 1..]
                .iter()
                .take(LONGEST_RUN - 1)
                .inspect(|_| keep_rolled());
            let count = 1 + rest
                .take_while(|it| it.nearness().abs_diff(nearness) <= slack)
                .count();
            let run = cover.get_mut(start..start + count).unwrap_or_default();
            start += count;
            let mut offset = self.offset(locator, column, nearness);
            let mut step = [One(0); 3];
            if count > 1 {
                let last = self.offset(
                    locator,
                    column + count as i32 - 1,
                    depth[start - 1].nearness(),
                );
                step = three!(|i| ((last[i] - offset[i]) * (INVERSES[count - 1] >> 15)) >> 11);
            }
            offset = three!(|i| offset[i] << 4);
            for cover in run {
                let rough = three!(|i| offset[i] >> 4);
                let opacity = fade((dot(rough, rough) >> (24 - BITS)).0);
                *cover = (*cover).max((opacity.wrapping_mul(self.level) >> BITS) as u16);
                offset = three!(|i| offset[i] + step[i]);
                keep_rolled();
            }
        }
    }

    /// From a pixel to its centre, as [`Falloff::in_radii`] gives it.
    #[inline(always)]
    fn offset(&self, locator: &mut RowLocator<'_>, column: i32, nearness: i32) -> [One; 3] {
        let [x, y, z] = self.falloff.toward_center(locator.locate(column, nearness));
        let offset = [x, y.saturating_add(y), z];
        three!(|i| One(self.falloff.in_radii(offset[i])))
    }
}
