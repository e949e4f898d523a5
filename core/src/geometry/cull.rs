//! Skipping clusters that are outside the band or face away, in the mesh's own grid.
//!
//! The box test errs toward drawing, so it changes no pixel. The cone test is the same in every
//! band; all it can change is to drop a back face that rounding would have turned round.

use super::placement::{Placement, Row, bits, rescale};
use super::{Bounds, Cluster};
use crate::lanes::{One, keep_rolled, three};
use crate::light::{UNIT_BITS, dot, measured};
use crate::math::reciprocal::Reciprocal;
use crate::math::{Affine, wide};
use crate::raster::Window;
use crate::raster::vertex::SUBPIXEL_BITS;

/// Covers the error of the narrow matrix, in the planes' units.
pub const SLACK: i32 = 5 << 15;
const ONE: i32 = 1 << 14;

/// Those planes round the window that cut through a mesh. Inside is positive.
pub struct Frustum(heapless::Vec<Row, 6>);

impl Frustum {
    /// `None` if all of `bounds` is outside.
    #[inline(never)]
    pub fn new(placement: &Placement, window: &Window, bounds: &Bounds) -> Option<Self> {
        let ([x, y, w], projector) = (&placement.narrow, &placement.projector);
        let constant = |value: i32| [0, 0, 0, value];
        let divisor = projector.reach.map_or(*w, constant);
        let Reciprocal { mantissa, shift } = Reciprocal::coarse(projector.half_side as u32);
        // A part of half the longer side, whose rounding the margin covers. Projection's own is less
        // than the half pixel from the window's edge to its first centres.
        let side = |subpixels: i32| {
            let margin = projector.half_side >> 12;
            let part = wide::product(subpixels + margin, mantissa);
            wide::descale(part, shift as i32 - 14).clamp(-ONE, ONE)
        };
        let [center_x, center_y] = projector.center;
        let limit = |distance: i32| constant(distance.clamp(-1 << 30, 1 << 30));
        let (near, far) = (limit(projector.near), limit(projector.far));
        let sums = [
            (w, 1, &near, -ONE),
            (w, -1, &far, ONE),
            (x, 1, &divisor, side(center_x)),
            (x, -1, &divisor, side(center_x)),
            (
                y,
                -1,
                &divisor,
                side(center_y - (window.top << SUBPIXEL_BITS)),
            ),
            (
                y,
                1,
                &divisor,
                side((window.bottom << SUBPIXEL_BITS) - center_y),
            ),
        ];
        let mut planes = heapless::Vec::new();
        for (a, sign, b, of_b) in sums {
            // Halved, so that a sum of two rows still fits.
            let [x, y, z] = three!(|i| (a[i] * sign * ONE + b[i] * of_b + ONE) >> 15);
            let plane = [x, y, z, (a[3] >> 1) * sign + (b[3] >> 15) * of_b];
            keep_rolled();
            let (middle, spread) = measure(&plane, bounds);
            if middle.saturating_add(spread) < 0 {
                return None;
            }
            if middle < spread {
                planes.push(plane).ok()?;
            }
        }
        Some(Self(planes))
    }

    /// How a box lies among the planes, or `None` if all of it is beyond one.
    #[inline(always)]
    pub fn cuts(&self, bounds: &Bounds) -> Option<Cuts> {
        let mut cuts = Cuts {
            planes: 0,
            share: 0,
        };
        for (index, plane) in self.0.iter().enumerate() {
            let (middle, spread) = measure(plane, bounds);
            if middle.wrapping_add(spread) < 0 {
                return None;
            }
            // A turned box reaches much farther than its cluster, so its corners do not count.
            if middle < spread >> 1 {
                cuts.planes |= 1 << index;
                cuts.share += 1 + u8::from(middle < 0);
            }
            keep_rolled();
        }
        Some(cuts)
    }

    /// The planes that cut.
    #[inline(always)]
    pub fn planes(&self, cuts: Cuts) -> impl Iterator<Item = &Row> {
        let planes = self.0.iter().enumerate();
        planes.filter_map(move |(index, plane)| (cuts.planes >> index & 1 != 0).then_some(plane))
    }
}

/// Some of a frustum's planes, which pass through a cluster.
#[derive(Clone, Copy)]
pub struct Cuts {
    /// A bit for each.
    planes: u8,
    /// Roughly how many quarters of it are beyond them.
    pub share: u8,
}

/// A plane's value at the centre of a box, and how far from that it gets within the box.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline(always))]
pub fn measure(plane: &Row, bounds: &Bounds) -> (i32, i32) {
    let middle = dot(
        three!(|i| One(plane[i])),
        three!(|i| One(bounds.center[i].into())),
    );
    let spread = dot(
        three!(|i| One(plane[i].abs())),
        three!(|i| One(bounds.extent[i].into())),
    );
    ((middle + plane[3]).0, (spread + SLACK).0)
}

/// The eye in the grid, shifted right until its distance from any cluster has 14 bits.
pub struct Eye {
    position: [i32; 3],
    shift: u32,
}

impl Eye {
    /// For a mesh that `to_view` only turns by `rotation`, scales evenly and moves.
    pub fn new(
        to_view: &Affine,
        rotation: &[[i32; 3]; 3],
        exponent: i8,
        is_perspective: bool,
    ) -> Self {
        if !is_perspective {
            return Self {
                position: rotation[2].map(|it| it >> 1),
                shift: 31,
            };
        }
        let away = *to_view.translation.bits();
        let power = 14 - bits(&[away]);
        let away = rescale(away, power).map(One);
        let scale = measured(to_view.rows[0].bits().map(One));
        let position = three!(|i| {
            let turned = dot(three!(|j| One(rotation[j][i])), away) >> UNIT_BITS;
            -(turned * scale.inverse).0
        });
        let has_bits = power + 6 + i32::from(exponent) - scale.power.0;
        let shift = (bits(&[position]) - has_bits - 13).max(2);
        Self {
            position: rescale(position, -has_bits - shift),
            shift: shift.min(31) as u32,
        }
    }

    #[inline(always)]
    pub fn sees_only_backs(&self, cluster: &Cluster) -> bool {
        let cone = &cluster.cone;
        let away =
            three!(|i| One((i32::from(cluster.bounds.center[i]) >> self.shift) - self.position[i]));
        // The 32 covers the rounding of the shifts, and the error of the eye's position.
        let radius = (i32::from(cone.radius) >> self.shift) + 32;
        let along = (dot(away, three!(|i| One(cone.axis[i].into()))).0 - 127 * radius) >> 7;
        let cutoff = i32::from(cone.cutoff);
        along > 0
            && cutoff < 127
            && along * along >= ((dot(away, away).0 >> 14) + 1) * cutoff * cutoff
    }
}
