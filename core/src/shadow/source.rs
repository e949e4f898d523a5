//! How much of a pixel's brightness one light gave it, and taking that away.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::falloff::{BITS, Falloff};
use super::marks::MARKED;
use crate::geometry::{Locator, RowLocator, View};
use crate::image::{Color, Format, Ratio, Xrgb8888};
use crate::lanes::{Lanes, One, Word, keep_rolled, three};
use crate::light::{Light, UNIT_BITS, normalize};
use crate::math::{Affine, Fx, Vec3};
use crate::raster::Depth;

/// What has no mark is taken to face a light at least this squarely, out of 256. It may be a wall,
/// which a low sun lights well.
const LEAST_FACING: i32 = 64;
/// A lamp's light is found again after so many pixels, or at an edge.
const LAMP_STEP: usize = 4;

/// A light that casts shadows, prepared for one frame. It takes about 1.1 KiB.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Source {
    /// By how much of the light arrives, its share of each channel: three bytes, red highest.
    shares: [u32; 256],
    /// A white surface under all the light. What is brighter glows, and loses no more than that.
    limits: [i32; 3],
    /// How much of a directional light arrives on level ground.
    level: i32,
    pub(super) locator: Locator,
    lamp: Falloff,
    is_lamp: u32,
    is_lit: u32,
}

impl Source {
    /// A directional or a point light. `others` is what a white floor shows without it, and `ratio`
    /// is the canvas's.
    pub fn new(view: &View, light: &Light, others: Color, ratio: Ratio) -> Self {
        let mut source = Self::zeroed();
        source.set(view, light, (others, ratio), true);
        source
    }

    /// The same in place, to spare the stack. Without marks, a distant light needs only one share.
    pub(crate) fn set(
        &mut self,
        view: &View,
        light: &Light,
        (others, ratio): (Color, Ratio),
        has_marks: bool,
    ) {
        let mut own = Color::BLACK;
        (self.level, self.is_lamp) = (0, 0);
        if let Light::Directional { toward, color } = *light {
            own = color;
            self.level = (toward.normalized().y.to_bits() >> 16).clamp(LEAST_FACING, 255);
        } else if let Light::Point {
            position,
            color,
            range,
        } = *light
        {
            (own, self.lamp, self.is_lamp) = (color, Falloff::new(position, range), 1);
        }
        self.locator = Locator::new(view, Affine::IDENTITY.rows);
        let [own, others] =
            [own, others].map(|it| ratio.fractions(it, 11).map(|c| c.min((1 << 14) - 1)));
        self.limits = three!(|i| ((own[i] + others[i] + 7) >> 3).min(255));
        self.is_lit = (own != [0; 3]).into();
        if !has_marks && !self.is_lamp() {
            let share = |i: usize| {
                let given = own[i] * self.level;
                ((256 * given - given / 2) as u32).div_ceil((255 * others[i] + given).max(1) as u32)
            };
            self.shares[self.level as usize] =
                Xrgb8888::from_rgb(three!(|i| share(i).min(255) as u8));
            return;
        }
        self.shares.fill(0);
        for (own, others) in own.into_iter().zip(others) {
            // The share only ever rises, so counting up to it takes no division.
            let (mut share, mut given) = (0, 0);
            for shares in &mut self.shares {
                while share < 255 && share * (255 * others + given) + given / 2 < 256 * given {
                    share += 1;
                }
                (*shares, given) = (*shares << 8 | share as u32, given + own);
                keep_rolled();
            }
        }
    }

    /// What a white floor gets from a light at a place, as `Source` reckons it.
    pub(crate) fn on_floor(light: &Light, place: Vec3) -> Color {
        if let Light::Directional { toward, color } = *light {
            color.scaled(toward.normalized().y.to_num::<Fx>().max(Fx::ZERO))
        } else if let Light::Point {
            position,
            color,
            range,
        } = *light
        {
            let [strength, facing] = lamp_at(&Falloff::new(position, range), *place.bits());
            color.scaled(Fx::from_bits((strength * facing) >> (BITS - 8)))
        } else {
            Color::BLACK
        }
    }

    /// Whether it gives any light to take away.
    pub const fn is_lit(&self) -> bool {
        self.is_lit != 0
    }

    pub(super) const fn is_lamp(&self) -> bool {
        self.is_lamp != 0
    }

    /// For each covered pixel of a row, marks `arriving` with how much of a lamp's light does.
    #[inline(never)]
    pub(super) fn follow_lamp<D: Depth>(
        &self,
        locator: &mut RowLocator<'_>,
        columns: Range<usize>,
        row: &Row<'_, D>,
        arriving: &mut [u16],
    ) {
        let (mut known_at, mut known_until, mut known) = (0, 0, [0; 2]);
        for column in columns.filter(|&it| row.cover[it] != 0 && row.depth[it] != D::default()) {
            let nearness = row.depth[column].nearness();
            if column >= known_until || nearness.abs_diff(known_at) > known_at as u32 >> 5 {
                known = lamp_at(&self.lamp, locator.locate(column as i32, nearness));
                (known_at, known_until) = (nearness, (column | (LAMP_STEP - 1)) + 1);
            }
            let mark = row.marks.get(column).filter(|&&mark| mark != 0);
            let facing = mark.map_or(known[1], |&mark| (mark & 0xff).into());
            arriving[column] = MARKED | (known[0].wrapping_mul(facing) >> BITS) as u16;
        }
    }

    /// Takes the light from covered pixels, as many at a time as there are lanes. Returns the
    /// columns that are left over.
    #[inline(always)]
    pub(super) fn darken<F: Format, D: Depth, L: Lanes>(
        &self,
        zero: L,
        columns: Range<usize>,
        row: &Row<'_, D>,
        pixels: &mut [F::Word],
    ) -> Range<usize> {
        let left_over = columns.end - columns.len() % L::COUNT..columns.end;
        let columns = columns.start..left_over.start;
        let (cover, depth) = (&row.cover[columns.clone()], &row.depth[columns.clone()]);
        let pixels = &mut pixels[columns.clone()];
        match row.marks.get(columns) {
            Some(marks) => self.take_light::<F, D, L, true>(zero, [cover, marks], depth, pixels),
            None => self.take_light::<F, D, L, false>(zero, [cover; 2], depth, pixels),
        }
        left_over
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn take_light<F: Format, D: Depth, L: Lanes, const HAS_MARKS: bool>(
        &self,
        zero: L,
        [cover, marks]: [&[u16]; 2],
        depth: &[D],
        pixels: &mut [F::Word],
    ) {
        let level = zero.splat(self.shares[self.level as usize & 0xff] as i32);
        let level = Xrgb8888::unpack(level);
        let (marks, depth) = (&marks[..cover.len()], &depth[..cover.len()]);
        let pixels = &mut pixels[..cover.len()];
        for index in 0..cover.len() / L::COUNT {
            keep_rolled();
            let here = index * L::COUNT..(index + 1) * L::COUNT;
            let cover = zero.load_u16(&cover[here.clone()]);
            if !L::any(zero.less(cover)) {
                continue;
            }
            let cover = L::select(zero.less(D::load(zero, &depth[here.clone()])), cover, zero);
            let (mut shares, marks) = (level, zero.load_u16(&marks[here.clone()]));
            if HAS_MARKS && L::any(zero.less(marks)) {
                let arriving = L::select(zero.less(marks), marks, zero.splat(self.level));
                shares = Xrgb8888::unpack(arriving.look_up(&self.shares, |it| it));
            }
            let pixels = &mut pixels[here];
            let old = F::unpack(Word::load(zero, pixels));
            let kept = three!(|i| {
                let lost = (old[i].min(zero.splat(self.limits[i])) * shares[i] * cover) >> 16;
                (old[i] - lost) << 8
            });
            Word::store(F::pack(kept), pixels);
        }
    }
}

/// One row of a band.
pub(super) struct Row<'a, D> {
    pub depth: &'a [D],
    /// How much of the light each pixel loses, out of 256.
    pub cover: &'a [u16],
    /// It may be empty.
    pub marks: &'a [u16],
}

/// A lamp's strength at a place, and how squarely a floor there faces it, out of 255.
#[inline(always)]
fn lamp_at(lamp: &Falloff, place: [i32; 3]) -> [i32; 2] {
    let toward = lamp.toward_center(place);
    match lamp.at(toward) {
        0 => [0; 2],
        strength => {
            let rise = normalize(toward.map(One))[1].0 >> (UNIT_BITS - 8);
            [strength, rise.clamp(LEAST_FACING, 255)]
        }
    }
}
