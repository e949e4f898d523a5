//! From clip space to the screen.
//!
//! Clip coordinates are 32-bit integers whose unit is chosen for each thing drawn, so that its
//! farthest part just fits in 30 bits.

use bytemuck::{Pod, Zeroable};

use super::{Precision, View};
use crate::lanes::keep_rolled;
use crate::math::reciprocal::Reciprocal;
use crate::math::{Fx, Vec3, wide};
use crate::raster::Window;
use crate::raster::vertex::{
    DEPTH, DEPTH_FLOOR, DEPTH_RANGE, SLIP, SLIP_BITS, SUBPIXEL_BITS, Vertex, Zone,
};

/// How many bits the largest clip coordinate has.
pub const CLIP_BITS: i32 = 30;
/// Dividing by less would lose precision, so the near plane is at least this many units away:
/// 1/65,536 of the distance to a mesh's far end, or less.
const LEAST_DIVISOR: i32 = 1 << 14;
/// Near, far, and four sides at twice the frame's size. Up to them, cutting spans is cheaper than
/// cutting triangles.
pub const CLIP_PLANES: u32 = 6;

/// A vertex that may need clipping.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Corner {
    pub vertex: Vertex,
    pub clip: [i32; 3],
}

impl Corner {
    pub fn needs_clipping(&self) -> bool {
        self.vertex.zone.beyond() >= Zone::CLIPPED
    }
}

/// A point's place on the screen, and its depth.
#[derive(Clone, Copy)]
pub struct Projected {
    pub screen: [i32; 2],
    pub depth: i32,
    /// For the [`SLIP`] slots.
    pub slip: [i32; 2],
}

impl Projected {
    #[inline(always)]
    pub fn set(self, vertex: &mut Vertex, window: &Window) {
        (vertex.screen, vertex.slots[DEPTH]) = (self.screen, self.depth);
        vertex.zone = window.zone(self.screen);
    }

    #[inline(always)]
    pub fn set_slip(self, vertex: &mut Vertex) {
        [vertex.slots[SLIP], vertex.slots[SLIP + 1]] = self.slip;
    }
}

#[derive(Clone, Copy)]
pub struct Projector {
    /// A length of 1 is `2^unit_bits` units.
    pub unit_bits: i32,
    pub near: i32,
    pub far: i32,
    /// The divisor, when there is no perspective.
    pub reach: Option<i32>,
    /// In subpixels.
    pub center: [i32; 2],
    /// The same with 14 fraction bits, and the half that rounds them.
    coarse_center: [i32; 2],
    pub half_side: i32,
    pub is_fast: bool,
    /// With perspective, depth is `depth_scale / 2^depth_shift / w`.
    depth_scale: i32,
    depth_shift: i32,
    /// Without, it falls evenly from the first to the second.
    depth_range: [Fx; 2],
}

impl Projector {
    pub fn new(view: &View, unit_bits: i32) -> Self {
        let in_units =
            |length: Fx| wide::descale(length.to_bits().into(), Fx::FRAC_NBITS as i32 - unit_bits);
        let center = [view.size.width(), view.size.height()]
            .map(|side| i32::from(side) << (SUBPIXEL_BITS - 1));
        let ([depth_scale], shift) =
            wide::fit([wide::product(view.near.to_bits(), DEPTH_RANGE)], 30);
        Self {
            unit_bits,
            near: in_units(view.near).max(if view.reach.is_some() {
                i32::MIN
            } else {
                LEAST_DIVISOR
            }),
            far: in_units(view.far),
            reach: view
                .reach
                .map(|reach| in_units(reach).clamp(LEAST_DIVISOR, 1 << CLIP_BITS)),
            center,
            coarse_center: center.map(|it| (it << 14).wrapping_add(1 << 13)),
            half_side: center[0].max(center[1]),
            is_fast: view.precision == Precision::Fast && view.reach.is_none(),
            depth_scale: depth_scale.min((1 << 30) - 1),
            depth_shift: Fx::FRAC_NBITS as i32 - shift - unit_bits,
            depth_range: [view.near, view.far],
        }
    }

    /// A projector that suits these points of view space, and their corners.
    pub fn around<const N: usize>(
        view: &View,
        points: [Vec3; N],
        window: &Window,
    ) -> (Self, [Corner; N]) {
        const EXACT_BITS: i32 = 40;
        let exact = points.map(|point| {
            view.lens
                .each_ref()
                .map(|row| wide::dot(row.bits(), point.bits()))
        });
        let reach = i64::from(view.reach.unwrap_or_default().to_bits()) << 24;
        let shift = wide::magnitude_bits(exact.as_flattened()).max(wide::magnitude_bits(&[reach]))
            - CLIP_BITS;
        let projector = Self::new(view, EXACT_BITS - shift);
        let corners =
            exact.map(|clip| projector.corner(clip.map(|c| wide::descale(c, shift)), window));
        (projector, corners)
    }

    /// A copy that the compiler knows to have perspective.
    #[inline(always)]
    pub fn in_perspective(&self) -> Self {
        Self {
            reach: None,
            ..*self
        }
    }

    /// A corner with empty slots.
    #[inline(never)]
    pub fn corner(&self, clip: [i32; 3], window: &Window) -> Corner {
        let mut vertex = Vertex::zeroed();
        self.place(&mut vertex, clip, window);
        Corner { vertex, clip }
    }

    /// Sets all of a vertex but the slots that depend on the surface.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn place(&self, vertex: &mut Vertex, clip: [i32; 3], window: &Window) {
        self.place_as(
            vertex,
            clip,
            window,
            #[inline(always)]
            || self.project(clip),
        );
    }

    /// The same, given what [`Self::project`] makes of it.
    #[inline(always)]
    pub fn place_as(
        &self,
        vertex: &mut Vertex,
        clip: [i32; 3],
        window: &Window,
        project: impl FnOnce() -> Projected,
    ) {
        let [x, y, w] = clip;
        let divisor = self.reach.unwrap_or(w);
        if w < self.near
            || w > self.far
            || (x.unsigned_abs().max(y.unsigned_abs()) >> 1) >= divisor as u32
        {
            let beyond = self.planes_beyond(clip);
            if beyond != 0 {
                vertex.zone = Zone::new(0, beyond * Zone::CLIPPED);
                return;
            }
        }
        let projected = project();
        projected.set(vertex, window);
        projected.set_slip(vertex);
    }

    #[inline(never)]
    fn planes_beyond(&self, clip: [i32; 3]) -> u16 {
        (0..CLIP_PLANES)
            .map(|plane| u16::from(self.inside_by(plane, clip) < 0) << plane)
            .inspect(|_| keep_rolled())
            .sum()
    }

    /// Proportional to the distance from a clip plane, and negative beyond it.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn inside_by(&self, plane: u32, clip: [i32; 3]) -> i64 {
        let [x, y, w] = clip.map(i64::from);
        let limit = 2 * self.reach.map_or(w, i64::from);
        match plane {
            0 => w - i64::from(self.near),
            1 => i64::from(self.far) - w,
            2 => limit + x,
            3 => limit - x,
            4 => limit + y,
            _ => limit - y,
        }
    }

    /// For a point that is inside the clip planes, or as nearly as clipping's rounding leaves it.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn project(&self, clip: [i32; 3]) -> Projected {
        if self.is_fast {
            self.project_coarsely([clip[0], clip[1], clip[2].max(LEAST_DIVISOR / 2)])
        } else {
            self.project_finely(clip, self.inverse(clip[2]))
        }
    }

    #[inline(always)]
    pub fn project_coarsely(&self, [x, y, w]: [i32; 3]) -> Projected {
        let Reciprocal { mantissa, shift } = Reciprocal::coarse(w as u32 | 1);
        // In 16 bits, as x and y are at most twice w. Whatever they are, the result is in range.
        let fraction = |c: i32| {
            c.wrapping_shr(shift.wrapping_sub(29))
                .wrapping_mul(mantissa)
                >> 15
        };
        let middle = self.coarse_center;
        let screen = [
            (middle[0] + fraction(x) * self.half_side) >> 14,
            (middle[1] - fraction(y) * self.half_side) >> 14,
        ];
        let depth = (self.depth_scale >> 14) as u32 * mantissa as u32;
        let depth = depth >> (shift as i32 + self.depth_shift - 14).clamp(0, 31);
        Projected {
            screen,
            depth: DEPTH_FLOOR.wrapping_add(depth as i32),
            slip: [0; 2],
        }
    }

    #[inline(always)]
    pub fn inverse(&self, w: i32) -> Reciprocal {
        Reciprocal::fine(self.reach.unwrap_or(w).max(LEAST_DIVISOR / 2) as u32)
    }

    #[inline(always)]
    pub fn project_finely(&self, [x, y, w]: [i32; 3], inverse: Reciprocal) -> Projected {
        let to_subpixels = |c: i32| {
            let fraction = (wide::product(c, inverse.mantissa) >> (inverse.shift - 28))
                .clamp(-5 << 27, 5 << 27);
            let biased = wide::product(fraction as i32, self.half_side) + (1 << 27);
            let rest = (biased as i32 & ((1 << 28) - 1)) - (1 << 27);
            [(biased >> 28) as i32, ((rest >> (27 - SLIP_BITS)) + 1) >> 1]
        };
        let ([right, slip_right], [up, slip_up]) = (to_subpixels(x), to_subpixels(y));
        let depth = match self.reach {
            None => wide::shift(
                wide::product(self.depth_scale, inverse.mantissa),
                inverse.shift as i32 + self.depth_shift,
            ),
            Some(_) => self.linear_depth(w).into(),
        };
        Projected {
            screen: [self.center[0] + right, self.center[1] - up],
            depth: DEPTH_FLOOR + depth.clamp(0, DEPTH_RANGE.into()) as i32,
            slip: [slip_right, -slip_up],
        }
    }

    #[inline(never)]
    fn linear_depth(&self, w: i32) -> i32 {
        let [near, far] = self
            .depth_range
            .map(|distance| i64::from(distance.to_bits()) << 14);
        let distance = wide::shift(w.into(), self.unit_bits - 30);
        let ([left, whole], _) = wide::fit([far.saturating_sub(distance), far - near], 30);
        let fraction = Reciprocal::fine(whole as u32).times(left, 30);
        wide::descale(wide::product(fraction, DEPTH_RANGE), 30)
    }
}
