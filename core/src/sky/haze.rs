//! How much the air hides, from a table by depth.

use bytemuck::{Pod, Zeroable};

use super::curves::{Knees, decay};
use super::run::is_board;
use super::{Air, Atmosphere};
use crate::lanes::{Lanes, One};
use crate::math::reciprocal::Reciprocal;
use crate::math::{Fx, wide};
use crate::raster::vertex::DEPTH_FLOOR;
use crate::raster::{Depth, DepthScale};

const ENTRIES: usize = 1024;
/// A place in the table has four fraction bits, which are rounded off.
const KNEES: Knees = Knees {
    pieces: [(3, 448 << 4), (8, 758 << 4)],
};
const LAST: i32 = KNEES.value((ENTRIES as i32 - 1) << 4);
/// The visibility is at this place. In perspective, places go by nearness, as depth does.
const PERSPECTIVE_UNIT: i32 = 64 << 4;
const ORTHOGRAPHIC_UNIT: i32 = 1024 << 4;
/// The optical depth that leaves 2%, with 12 fraction bits.
const MELTED: i32 = 16_024;
const FACTOR_BITS: i32 = 10;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Haze {
    dust: Fx,
    /// In 256ths of the visibility.
    start: i32,
    /// Which of the two units. It is 0 until the table is filled.
    unit: i32,
    /// The 256ths that are hidden, packed as a colour is.
    opacities: [u32; ENTRIES],
}

impl Haze {
    /// Fills the table if it is for other air. `None` keeps the projection that it had.
    pub fn refresh(&mut self, atmosphere: &Atmosphere, is_perspective: Option<bool>) {
        let is_perspective = is_perspective.unwrap_or(self.unit != ORTHOGRAPHIC_UNIT);
        let (dust, unit) = (atmosphere.dust, unit(is_perspective));
        let start = Reciprocal::fine(visibility(atmosphere) as u32)
            .times(atmosphere.haze_start.to_bits(), 8)
            .clamp(0, 192);
        if (self.dust, self.start, self.unit) == (dust, start, unit) {
            return;
        }
        (self.dust, self.start, self.unit) = (dust, start, unit);
        let path = const { Fx::lit("16") };
        let (molecules, dust) = Air { dust }.depths(path, path);
        // Red goes farthest, so it sets the scale.
        let red = Reciprocal::fine(((molecules[0] + dust) * (256 - start)) as u32);
        let rates = molecules.map(|it| red.times((it + dust) * (MELTED >> 4), 6));
        for (index, entry) in (0..).zip(&mut self.opacities) {
            let x = KNEES.value(index << 4);
            let distance = match is_perspective {
                true => (unit << 14) / x.max(1),
                false => x,
            };
            let hazy = (distance - (start << 6)).clamp(0, 1 << 15) as u32;
            let hidden = |rate: i32| {
                let left = decay(((hazy * rate as u32) >> 4) as i32);
                ((0x1_0080 - left) >> 8).min(255) as u32
            };
            *entry = hidden(rates[0]) << 16 | hidden(rates[1]) << 8 | hidden(rates[2]);
        }
    }
}

impl Atmosphere {
    /// How much of a thing's red is left at a distance. What is blended has no depth to be hazed
    /// by, so fade it by this.
    pub fn clearness(&self, distance: Fx) -> Fx {
        let whole = visibility(self);
        let start = self.haze_start.to_bits().clamp(0, whole - whole / 4);
        let hazy = distance.to_bits().saturating_sub(start).max(0);
        let part = Reciprocal::fine((whole - start) as u32).times(hazy, 12);
        Fx::from_bits(decay((part.min(1 << 16) * MELTED) >> 8))
    }
}

const fn unit(is_perspective: bool) -> i32 {
    if is_perspective {
        PERSPECTIVE_UNIT
    } else {
        ORTHOGRAPHIC_UNIT
    }
}

fn visibility(atmosphere: &Atmosphere) -> i32 {
    atmosphere.visibility.to_bits().max(64)
}

/// The straight line from nearness to the table, for one camera.
#[derive(Clone, Copy, Debug)]
struct Ruler {
    shift: u32,
    limits: [i32; 2],
    factor: i32,
    offset: i32,
}

impl Ruler {
    fn new(atmosphere: &Atmosphere, depth: &DepthScale) -> Self {
        let [near, far] = [depth.near, depth.far].map(|it| i64::from(it.to_bits()));
        let (visibility, unit) = (
            i64::from(visibility(atmosphere)),
            unit(depth.is_perspective),
        );
        // The depth buffer's two ends, and what the table's scale reads there.
        let whole = DepthScale {
            near: Fx::ZERO,
            far: Fx::ONE,
            is_perspective: false,
        };
        let [least, most] = [Fx::ONE, Fx::ZERO].map(|it| i64::from(whole.nearness(it)));
        let reading =
            |over: i64, under: i64| (over * i64::from(unit << FACTOR_BITS)) / under.max(1);
        let (first, last) = match depth.is_perspective {
            true => (0, reading(visibility, near)),
            false => (reading(far, visibility), reading(near, visibility)),
        };
        // Drop as many bits of nearness as leave the factor a whole number of 10 bits or more.
        let shift = (31 + FACTOR_BITS - wide::magnitude_bits(&[last - first])).clamp(0, 24);
        let [least, most] = [least, most].map(|it| it >> shift);
        let factor = wide::saturate((last - first + (most - least) / 2) / (most - least));
        let factor = if factor == 0 { 1 } else { i64::from(factor) };
        // Rounding the factor must not move the end of the scale where it reads least.
        let (anchor, there) = if factor > 0 {
            (least, first)
        } else {
            (most, last)
        };
        let end = i64::from(LAST) << FACTOR_BITS;
        let there = there.min(end - factor.abs().min(end));
        let margin = (-there)
            .max(0)
            .unsigned_abs()
            .div_ceil(factor.unsigned_abs()) as i64;
        let ends = [margin, ((end - there) / factor.abs()).max(margin)];
        let [from, to] = ends.map(|steps| wide::saturate(anchor + steps * factor.signum()));
        Self {
            shift: shift as u32,
            limits: [from.min(to), from.max(to)],
            factor: factor as i32,
            offset: there.wrapping_sub(anchor * factor) as i32,
        }
    }

    /// A place in the table, with four fraction bits.
    #[inline(always)]
    fn place<L: Lanes>(&self, nearness: L) -> L {
        let within = (nearness >> self.shift).clamp(self.limits[0], self.limits[1]);
        KNEES.place((within * self.factor + self.offset) >> FACTOR_BITS as u32)
    }
}

/// The table as one camera reads it.
#[derive(Clone, Copy, Debug)]
pub struct Gauge<'a> {
    ruler: Ruler,
    opacities: &'a [u32; ENTRIES],
    /// Nearer than this, the air hides nothing.
    clear: i32,
    is_perspective: bool,
}

impl<'a> Gauge<'a> {
    pub fn new(haze: &'a Haze, atmosphere: &Atmosphere, depth: &DepthScale) -> Self {
        let mut gauge = Self {
            ruler: Ruler::new(atmosphere, depth),
            opacities: &haze.opacities,
            clear: 0,
            is_perspective: depth.is_perspective,
        };
        for bit in (0..31).rev() {
            let nearer = gauge.clear | 1 << bit;
            if gauge.hidden(One(nearer)).0 != 0 {
                gauge.clear = nearer;
            }
        }
        gauge
    }

    /// The 256ths that the air hides, packed as a colour is.
    #[inline(always)]
    pub fn hidden<L: Lanes>(&self, nearness: L) -> L {
        ((self.ruler.place(nearness) + 8) >> 4).look_up(self.opacities, |it| it)
    }

    /// The nearest depth that is hazed at all.
    #[inline(always)]
    pub fn last_hazy<D: Depth>(&self) -> i32 {
        self.clear >> D::DROPPED_BITS
    }

    /// How much two depths may differ and yet count as equally hazy.
    #[inline(always)]
    pub fn slack<D: Depth>(&self, depth: i32) -> i32 {
        let bits = if is_board::<D>() { 4 } else { 7 };
        match self.is_perspective {
            true => (depth.wrapping_sub(DEPTH_FLOOR >> D::DROPPED_BITS) >> bits).max(0),
            false => 0,
        }
    }
}
