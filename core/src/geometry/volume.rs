//! What shadows need of a view: the way to clip space for points at any distance, infinity
//! included, and the way back from a pixel and its depth.

use bytemuck::{Pod, Zeroable};

use super::{Precision, View};
use crate::image::Size;
use crate::lanes::{Lanes, three};
use crate::math::reciprocal::Reciprocal;
use crate::math::{self, Affine, Direction, Factor, Fx, Vec3, wide};
use crate::raster::vertex::{DEPTH_FLOOR, DEPTH_RANGE};

impl View {
    pub(crate) const fn frame_size(&self) -> Size {
        self.size
    }

    pub(crate) const fn precision(&self) -> Precision {
        self.precision
    }

    pub(crate) const fn world_to_view(&self) -> &Affine {
        &self.to_view
    }

    /// In pixels: where clip space's x and y equal the divisor.
    pub(crate) fn longer_side(&self) -> i32 {
        self.size.width().max(self.size.height()).into()
    }

    /// How many pixels a length of 1 covers, at a distance of 1 if there is perspective.
    pub(crate) fn magnification(&self) -> Fx {
        let pixels = Fx::from_bits(wide::descale(
            wide::product(self.lens[0].x.to_bits(), self.longer_side()),
            9,
        ));
        (self.reach).map_or(pixels, |reach| pixels.saturating_div(reach))
    }

    /// A point of view space, or a direction, as x, y, their divisor, and a fourth number. Over
    /// the divisor, that is nearness above its floor as a fraction of 2³¹. All have 40 fraction
    /// bits, and fit in 57.
    pub(crate) fn homogeneous(&self, point: Vec3, is_direction: bool) -> [i64; 4] {
        let [x, y, z] = *point.bits();
        let [across, up] = [(0, x), (1, y)].map(|(axis, along)| {
            let row = self.lens[axis].bits();
            wide::product(row[axis], along) + wide::product(row[2], z)
        });
        let weighted = |length: Fx| if is_direction { 0 } else { length.to_bits() };
        let (divisor, nearness) = match self.reach {
            None => (-i64::from(z), i64::from(weighted(self.near)) << 24),
            Some(reach) => {
                let depth = self.far.saturating_sub(self.near).to_bits().max(1);
                let slope = Reciprocal::fine(depth as u32).times(reach.to_bits(), 24);
                let left = weighted(self.far).saturating_add(z);
                (weighted(reach).into(), wide::product(left, slope))
            }
        };
        [across, up, divisor << 24, nearness - (nearness >> 6)]
    }

    /// The columns and the rows that a ball may cover, once it is squashed to half its height.
    pub(crate) fn box_around(&self, center: Vec3, radius: Fx) -> [[u16; 2]; 2] {
        let sides = [self.size.width(), self.size.height()];
        let center = self.to_view * center;
        let mut bounds = [[u16::MAX, 0]; 2];
        // √(1 - 3y²/4) is at most 1 - 3y²/8.
        let reach = self.to_view.rows.map(|axis| {
            let up = axis.y.to_bits().clamp(-1 << 24, 1 << 24) >> 16;
            math::mul(radius, Fx::from_bits((1 << 16) - 3 * up * up / 8))
        });
        for (toward, aside) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
            let corner = center
                + Vec3::from(three!(
                    |i| reach[i].saturating_mul_int([aside, aside, toward][i])
                ));
            let ([x, y, divisor], _) = {
                let [x, y, divisor, _] = self.homogeneous(corner, false);
                wide::fit([x, -y, divisor], 30)
            };
            if divisor <= 0 {
                return sides.map(|side| [0, side]);
            }
            let inverse = Reciprocal::fine(divisor as u32);
            for ((bounds, along), side) in bounds.iter_mut().zip([x, y]).zip(sides) {
                let part = inverse.times(along, 15).clamp(-1 << 16, 1 << 16);
                let pixel = ((part * self.longer_side()) >> 16) + i32::from(side / 2);
                let [low, high] = [pixel - 1, pixel + 2].map(|it| it.clamp(0, side.into()) as u16);
                *bounds = [bounds[0].min(low), bounds[1].max(high)];
            }
        }
        bounds
    }
}

/// Finds where a pixel lies along three axes of the world, to 14 bits of its distance.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Locator {
    /// The eye's place, as `Fx` bits.
    pub origin: [i32; 3],
    /// For each axis, the first pixel's ray and its steps across and down.
    rays: [[i32; 3]; 3],
    shift: i32,
    /// Without perspective: how far back a nearness of 2³¹ lies along each axis.
    depths: [i32; 3],
    is_parallel: u32,
}

impl Locator {
    pub fn new(view: &View, axes: [Direction; 3]) -> Self {
        let [right, up, back] = view.to_view.rows;
        let per_focal = Reciprocal::fine(view.lens[0].x.to_bits().max(1) as u32);
        let unfocus =
            |it: Direction| Direction::from_bits(it.bits().map(|c| per_focal.times(c, 24)));
        let (right, up) = (unfocus(right), unfocus(up));
        let ahead = right * view.lens[0].z + up * view.lens[1].z - back;
        let eye = -(Affine::linear(view.to_view.columns()) * view.to_view.translation);

        let onto = Affine::linear(axes);
        let (mut origin, mut depths) = (onto * eye, Vec3::ZERO);
        let mut forward = ahead;
        if view.reach.is_some() {
            let ahead = onto.transform_direction(ahead);
            origin = origin + ahead.times(view.far);
            depths =
                ahead.times(view.far.saturating_sub(view.near)) * const { Factor::lit("1.015873") };
            forward = Direction::ZERO;
        }
        let terms =
            axes.map(|axis| [right, up, forward].map(|it| wide::dot(axis.bits(), it.bits())));
        let (terms, term_shift) = wide::fit::<9>(bytemuck::cast(terms), 30);
        let length = view.reach.unwrap_or(view.near).to_bits();
        let ([length], length_shift) = wide::fit([wide::product(length, DEPTH_RANGE)], 30);
        let (terms, shift) = wide::fit(terms.map(|term| wide::product(term, length)), 29);

        let per_side = Reciprocal::fine(view.longer_side() as u32);
        let [width, height] = [view.size.width(), view.size.height()].map(i32::from);
        let rays = bytemuck::cast::<_, [[i32; 3]; 3]>(terms).map(|[across, up, ahead]| {
            let [across, up] = [across, up].map(|term| per_side.times(term, 0));
            let first = ahead + across * (1 - width) + up * (height - 1);
            [first, 2 * across, -2 * up]
        });
        Self {
            origin: *origin.bits(),
            rays,
            shift: 32 - term_shift - length_shift - shift,
            depths: *depths.bits(),
            is_parallel: view.reach.is_some().into(),
        }
    }

    pub fn on_row(&self, row: i32) -> RowLocator<'_> {
        let ray =
            |[first, across, down]: [i32; 3]| [first.wrapping_add(down.wrapping_mul(row)), across];
        RowLocator {
            rays: self.rays.map(ray),
            nearness: -1,
            origin: [0; 3],
            inverse: Reciprocal {
                mantissa: 0,
                shift: 0,
            },
            whole: self,
        }
    }
}

/// A [`Locator`] for one row. Level ground has one depth all along it, so it keeps what follows
/// from the last depth.
pub struct RowLocator<'a> {
    rays: [[i32; 2]; 3],
    nearness: i32,
    origin: [i32; 3],
    inverse: Reciprocal,
    whole: &'a Locator,
}

/// Where rays start, and what scales them to some depths.
pub struct Remoteness<L> {
    origin: [L; 2],
    inverse: L,
    shift: L,
}

impl RowLocator<'_> {
    /// The first `N` coordinates, as `Fx` bits that wrap.
    #[inline(always)]
    pub fn locate<const N: usize>(&mut self, column: i32, nearness: i32) -> [i32; N] {
        if nearness != self.nearness {
            self.move_to(nearness);
        }
        let mut place = [0; N];
        for (axis, place) in place.iter_mut().enumerate() {
            let [first, across] = self.rays[axis];
            let ray = first.wrapping_add(across.wrapping_mul(column)) >> 16;
            let offset = ray
                .wrapping_mul(self.inverse.mantissa)
                .wrapping_shr(self.inverse.shift);
            *place = self.origin[axis].wrapping_add(offset);
        }
        place
    }

    /// What [`Self::locate_all`] needs to know of some pixels' depth.
    #[inline(always)]
    pub fn remoteness<L: Lanes>(&self, nearness: L) -> Remoteness<L> {
        let (whole, mut divisor) = (self.whole, nearness - DEPTH_FLOOR);
        let mut origin = [
            nearness.splat(whole.origin[0]),
            nearness.splat(whole.origin[1]),
        ];
        if whole.is_parallel != 0 {
            for (origin, depth) in origin.iter_mut().zip(whole.depths) {
                *origin = *origin - divisor.map(|it| (wide::product(depth, it) >> 31) as i32);
            }
            divisor = nearness.splat(DEPTH_RANGE);
        }
        let divisor = divisor.max(nearness.splat(1));
        let zeros = divisor.leading_zeros();
        Remoteness {
            origin,
            inverse: divisor.shl_each(zeros).shr_unsigned(17).reciprocal(),
            shift: (nearness.splat(46) - zeros + whole.shift).clamp(0, 31),
        }
    }

    /// The first two coordinates of several pixels at once.
    #[inline(always)]
    pub fn locate_all<L: Lanes>(&self, columns: L, depth: &Remoteness<L>) -> [L; 2] {
        let mut places = depth.origin;
        for (place, [first, across]) in places.iter_mut().zip(self.rays) {
            *place =
                *place + (((columns * across + first) >> 16) * depth.inverse).shr_each(depth.shift);
        }
        places
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn move_to(&mut self, nearness: i32) {
        let mut divisor = nearness.wrapping_sub(DEPTH_FLOOR);
        (self.nearness, self.origin) = (nearness, self.whole.origin);
        if self.whole.is_parallel != 0 {
            for (origin, depth) in self.origin.iter_mut().zip(self.whole.depths) {
                *origin = origin.wrapping_sub((wide::product(depth, divisor) >> 31) as i32);
            }
            divisor = DEPTH_RANGE;
        }
        self.inverse = Reciprocal::coarse(divisor as u32);
        self.inverse.shift = (self.inverse.shift)
            .wrapping_add_signed(self.whole.shift)
            .min(31);
    }
}
