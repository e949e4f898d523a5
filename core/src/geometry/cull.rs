//! Skipping clusters that are outside the band or face away, in the mesh's own grid.
//!
//! The box test errs toward drawing, so it changes no pixel. The cone test is the same in every
//! band; all it can change is to drop a back face that rounding would have turned round.

use super::placement::{Placement, Row};
use super::{Bounds, Cluster};
use crate::lanes::{One, three};
use crate::light::dot;
use crate::math::reciprocal::Reciprocal;
use crate::math::{Affine, wide};
use crate::raster::Window;
use crate::raster::vertex::SUBPIXEL_BITS;

/// Covers the error of the narrow matrix, in the planes' units.
const SLACK: i32 = 1 << 17;

/// Those planes round the window that cut through a mesh. Inside is positive.
pub struct Frustum(heapless::Vec<Row, 6>);

impl Frustum {
    /// `None` if all of `bounds` is outside.
    #[inline(never)]
    pub fn new(placement: &Placement, window: &Window, bounds: &Bounds) -> Option<Self> {
        let ([x, y, w], projector) = (&placement.narrow, &placement.projector);
        let constant = |value: i32| [0, 0, 0, value];
        let (divisor, one) = (projector.reach.map_or(*w, constant), 1 << 24);
        let per_subpixel = Reciprocal::fine(projector.half_side as u32);
        // A pixel of margin covers projection's rounding.
        let side = |subpixels: i32| {
            per_subpixel
                .times(subpixels + (1 << SUBPIXEL_BITS), 24)
                .min(one)
        };
        let [center_x, center_y] = projector.center;
        let limit = |distance: i32| constant(distance.clamp(-1 << 30, 1 << 30));
        let sums = [
            (w, one, limit(projector.near), -one),
            (w, -one, limit(projector.far), one),
            (x, one, divisor, side(center_x)),
            (x, -one, divisor, side(center_x)),
            (
                y,
                -one,
                divisor,
                side(center_y - (window.top << SUBPIXEL_BITS)),
            ),
            (
                y,
                one,
                divisor,
                side((window.bottom << SUBPIXEL_BITS) - center_y),
            ),
        ];
        let mut planes = heapless::Vec::new();
        for (a, of_a, b, of_b) in sums {
            // Halved, so that a sum of two rows still fits.
            let plane = core::array::from_fn(|i| {
                wide::descale(wide::dot(&[a[i], b[i]], &[of_a, of_b]), 25)
            });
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

    #[inline(always)]
    pub fn excludes(&self, bounds: &Bounds) -> bool {
        self.0.iter().any(|plane| {
            let (middle, spread) = measure(plane, bounds);
            middle.wrapping_add(spread) < 0
        })
    }
}

/// A plane's value at the centre of a box, and how far from that it gets within the box.
#[inline(always)]
fn measure(plane: &Row, bounds: &Bounds) -> (i32, i32) {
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
    /// `None` if the mesh is too small for an `Fx` position to place the eye on its grid.
    pub fn new(from_view: &Affine, exponent: i8, is_perspective: bool) -> Option<Self> {
        if !is_perspective {
            let (position, _) = wide::fit(from_view.columns()[2].bits().map(i64::from), 13);
            return Some(Self {
                position,
                shift: 31,
            });
        }
        let on_grid = from_view
            .translation
            .bits()
            .map(|c| wide::shift(c.into(), i32::from(exponent) + 1));
        let shift = (wide::magnitude_bits(&on_grid) - 13).max(2);
        let position = on_grid.map(|c| wide::descale(c, shift));
        (exponent >= -4).then_some(Self {
            position,
            shift: shift.min(31) as u32,
        })
    }

    #[inline(always)]
    pub fn sees_only_backs(&self, cluster: &Cluster) -> bool {
        let cone = &cluster.cone;
        let away =
            three!(|i| One((i32::from(cluster.bounds.center[i]) >> self.shift) - self.position[i]));
        // The 6 covers the rounding of the shifts and of the eye's position.
        let radius = (i32::from(cone.radius) >> self.shift) + 6;
        let along = (dot(away, three!(|i| One(cone.axis[i].into()))).0 - 127 * radius) >> 7;
        let cutoff = i32::from(cone.cutoff);
        along > 0
            && cutoff < 127
            && along * along >= ((dot(away, away).0 >> 14) + 1) * cutoff * cutoff
    }
}
