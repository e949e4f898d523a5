//! The sun, the moon and the stars, which are too small for the grid.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::atmosphere::degrees;
use super::clouds::noise;
use super::curves::{FULL, Rgb, ease, percent, ramp, scale, times, weight};
use super::lighting::sunlight;
use super::sight::{PIXEL, PIXEL_BITS, Sight};
use super::{Body, Dome};
use crate::image::Size;
use crate::lanes::three;
use crate::math::{Fx, Random};

const MOON: Rgb = [percent(96), percent(94), percent(86)];
const STAR_COLORS: [Rgb; 4] = [
    [FULL; 3],
    [percent(75), percent(86), percent(110)],
    [percent(86), percent(93), percent(105)],
    [percent(110), percent(92), percent(72)],
];

/// Adds a colour to the pixel at x and y, as far as it shows the sky.
pub type Add<'a> = dyn FnMut(i32, i32, Rgb) + 'a;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Disc {
    center: [i32; 2],
    /// At 0 there is none.
    radius: i32,
    color: Rgb,
    /// How dark its markings are.
    seas: i32,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Star {
    center: [i32; 2],
    level: u16,
    color: u16,
}

/// Where they are in one frame.
#[derive(Clone, Copy, Debug)]
pub struct Bodies<'a> {
    discs: &'a [Disc; 2],
    stars: &'a [Star],
    /// A star fades out over 2 to this power of pixels.
    spread: u32,
}

impl<'a> Bodies<'a> {
    /// How many places are tried for a star. Half have one. A small frame has only the brightest.
    const fn tries(size: Size) -> usize {
        let tries = 6 * size.height() as usize;
        if tries < 4096 { tries } else { 4096 }
    }

    /// Only a fisheye sees more than two thirds of the stars, and then the faintest are left out.
    pub const fn words(size: Size) -> usize {
        (size_of::<[Disc; 2]>() + Self::tries(size) / 3 * size_of::<Star>()) / 4
    }

    pub fn new(dome: &Dome, sight: &Sight, size: Size, memory: &'a mut [u32]) -> Option<Self> {
        let memory = memory.get_mut(..Self::words(size))?;
        let (discs, stars) = memory.split_at_mut(size_of::<[Disc; 2]>() / 4);
        let discs: &mut [Disc; 2] = bytemuck::cast_slice_mut(discs).first_chunk_mut()?;
        let stars: &mut [Star] = bytemuck::cast_slice_mut(stars);
        let atmosphere = &dome.atmosphere;
        let sun = scale(sunlight(atmosphere), 3 * FULL);
        *discs = [
            Disc::new(sight, &atmosphere.sun, dome.sun, sun, 0),
            Disc::new(
                sight,
                &atmosphere.moon,
                dome.moon,
                scale(MOON, dome.night),
                FULL,
            ),
        ];

        let dark = ease(ramp(atmosphere.sun.rise(), degrees(-2), degrees(-14)));
        // A small frame's pixel spreads a star over more of the sky.
        let fineness = (FULL / 2 + i32::from(size.height()) * 5).min(FULL);
        let level = times(times(weight(atmosphere.stars, 4), dark), fineness);
        let level = times(level, FULL - dome.overcast);
        let tries = if level > 0 { Self::tries(size) } else { 0 };
        let seen = (0..tries as i32).filter_map(|rank| Star::new(sight, rank, level));
        let unhidden = seen.filter(|star| !discs[1].covers(star.center));
        let count = (stars.iter_mut().zip(unhidden))
            .map(|(room, star)| *room = star)
            .count();
        Some(Self {
            discs,
            stars: &stars[..count],
            spread: (size.height() / 400).max(1).ilog2(),
        })
    }

    pub fn draw(&self, width: i32, rows: &Range<i32>, add: &mut Add<'_>) {
        let window = [0..width, rows.clone()];
        for disc in self.discs.iter().filter(|disc| disc.radius > 0) {
            disc.draw(&window, add);
        }
        let reach = PIXEL << self.spread;
        let heights = rows.start * PIXEL - reach..rows.end * PIXEL + reach;
        for star in (self.stars.iter()).filter(|star| heights.contains(&star.center[1])) {
            let color = scale(STAR_COLORS[usize::from(star.color % 4)], star.level.into());
            // A tent's samples add up to the same wherever it stands, so it does not flicker.
            around(star.center, reach, &window, |x, y, offset| {
                let [across, down] = offset.map(|it| (reach - it.abs()).max(0) >> self.spread);
                add(x, y, scale(color, (across * down) >> 4));
            });
        }
    }
}

/// Visits the window's pixels within a square, each with its centre's offset from the square's.
fn around(
    center: [i32; 2],
    reach: i32,
    window: &[Range<i32>; 2],
    mut visit: impl FnMut(i32, i32, [i32; 2]),
) {
    let pixels = |axis: usize| {
        let [from, to] = [-reach, reach].map(|it| (center[axis] + it + PIXEL / 2) >> PIXEL_BITS);
        from.max(window[axis].start)..to.min(window[axis].end)
    };
    let offset = |pixel: i32, axis: usize| pixel * PIXEL + PIXEL / 2 - center[axis];
    for y in pixels(1) {
        for x in pixels(0) {
            visit(x, y, [offset(x, 0), offset(y, 1)]);
        }
    }
}

impl Disc {
    /// It stays round at the edge of a wide view, where a true one would look stretched.
    fn new(sight: &Sight, body: &Body, toward: [i32; 3], color: Rgb, seas: i32) -> Self {
        let radius = sight.length(body.size.clamp(Fx::ZERO, const { Fx::lit("30") }) / 2);
        let center = sight.project(toward).filter(|_| radius > 0 && color[0] > 0);
        // A smaller disc, or markings on one, would flicker as it crosses pixels. So it dims.
        let least = 2 * PIXEL;
        let area = radius.min(least).pow(2) >> 6;
        center.map_or(Self::zeroed(), |center| Self {
            center,
            radius: radius.clamp(least, 1 << 21),
            color: scale(color, area),
            seas: times(seas, ramp(radius.min(6 * PIXEL), least, 6 * PIXEL)),
        })
    }

    fn covers(&self, point: [i32; 2]) -> bool {
        let [x, y] = [0, 1].map(|i| i64::from(point[i] - self.center[i]));
        x.abs().max(y.abs()) < i64::from(self.radius)
            && x * x + y * y < i64::from(self.radius).pow(2)
    }

    fn draw(&self, window: &[Range<i32>; 2], add: &mut Add<'_>) {
        let reach = self.radius + PIXEL;
        let inverse = (1 << 28) / self.radius;
        around(self.center, reach, window, |x, y, offset| {
            let [u, v] = offset.map(|it| (it * inverse) >> 16);
            let inside = FULL - times(u, u) - times(v, v);
            let cover = (FULL / 2 + ((inside * (self.radius >> 4)) >> 5)).min(FULL);
            if cover <= 0 {
                return;
            }
            let mut level = cover;
            if self.seas > 0 {
                let land = noise(u * 6 + 21 * FULL, v * 6) + noise(u * 20, v * 20) / 4;
                let dark = times(ease(FULL / 2 - land * 4), percent(36)) + (FULL - inside) / 8;
                level = times(cover, FULL - times(dark, self.seas));
            }
            add(x, y, three!(|i| times(self.color[i], level)));
        });
    }
}

impl Star {
    /// The star of this rank in brightness, if there is one and it is in view.
    fn new(sight: &Sight, rank: i32, level: i32) -> Option<Self> {
        let hash = Random::hash(rank as u32 + 1) as i32;
        let toward = [
            (hash >> 21) << 4,
            (hash & 0x3ff) << 4,
            (hash << 11 >> 21) << 4,
        ];
        // Points in a ball lie evenly in all directions; those in its box do not.
        let square = toward[0].pow(2) + toward[1].pow(2) + toward[2].pow(2);
        if square > 1 << 28 || !sight.may_see(toward) {
            return None;
        }
        let brightness = percent(13) + percent(150) * 110 / (110 + rank);
        Some(Self {
            center: sight.project(toward)?,
            level: times(brightness, level) as u16,
            color: rank as u16,
        })
    }
}
