//! The sky's colour in every direction, from tables by elevation.

use bytemuck::{Pod, Zeroable};

use super::air::{mie_phase, rayleigh_phase};
use super::atmosphere::{degrees, unit};
use super::curves::{
    FULL, Rgb, UNIT_KNEES, decay, ease, mix, percent, ramp, rgb, scale, times, weight,
};
use super::daylight::Daylight;
use super::haze::Haze;
use super::lighting::{self, Key};
use super::{Air, Atmosphere};
use crate::lanes::{One, three};
use crate::light::{Harmonics, Light, UNIT_BITS};
use crate::math::Fx;

const UP: i32 = 1 << UNIT_BITS;
const RINGS_BELOW: usize = 8;
const RINGS: usize = RINGS_BELOW + 36;
/// Colours bend away from a straight line at the knee, and level off so much further on.
const KNEE: i32 = percent(66);
const SHOULDER: i32 = percent(80);

/// From each ring above the horizon, the kilometres of molecules and of dust, and the texels to the
/// clouds. Dust lies lower than molecules do, and the Earth's curve ends every path.
static PATHS: [[Fx; 3]; RINGS - RINGS_BELOW] = {
    const fn path(ring: usize, height: &str, curve: &str) -> Fx {
        let up = Fx::from_bits(UNIT_KNEES.value((ring as i32) << 10) >> 1);
        Fx::lit(height).saturating_div(up.saturating_add(Fx::lit(curve)))
    }
    let (mut paths, mut i) = ([[Fx::ZERO; 3]; RINGS - RINGS_BELOW], 0);
    while i < paths.len() {
        paths[i] = [
            path(i, "20", "0.12"),
            path(i, "0.9", "0.04"),
            path(i, "10", "0.25"),
        ];
        i += 1;
    }
    paths
};

/// The sky at one elevation.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Ring {
    /// Opposite the sun.
    away: Rgb,
    /// How much more there is on its side.
    sunward: Rgb,
    /// What dust adds, for each 16 of its phase function.
    glow: Rgb,
    /// See [`Sample::reach`].
    reach: i32,
}

/// The sky in one direction, without clouds.
pub(super) struct Sample {
    pub color: Rgb,
    /// Dust's phase function for the sun.
    pub phase: i32,
    /// How far it is to the clouds, in their texels, with 10 fraction bits.
    pub reach: i32,
}

/// An [`Atmosphere`] made ready for drawing and lighting. It takes 6 KiB, so on a board it
/// belongs in a `static`. See [`Sky`](super::Sky) for an example.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Dome {
    rings: [Ring; RINGS],
    pub(super) sun: [i32; 3],
    pub(super) moon: [i32; 3],
    /// From 0 to 1: how much the dust glows round the sun, and how much the moon shows.
    pub(super) day: i32,
    pub(super) night: i32,
    /// How far the clouds have closed, from 0 to 1.
    pub(super) overcast: i32,
    /// The two sides of a cloud.
    pub(super) lit: Rgb,
    pub(super) shade: Rgb,
    is_set: u32,
    pub(super) atmosphere: Atmosphere,
    key: Key,
    harmonics: Harmonics,
    pub(super) haze: Haze,
}

impl Dome {
    /// A black sky, until it is [set](Self::set).
    pub const EMPTY: Self = bytemuck::zeroed();

    /// Fills its tables, unless they are for this atmosphere already.
    pub fn set(&mut self, atmosphere: &Atmosphere) {
        if self.is_set != 0 && self.atmosphere == *atmosphere {
            return;
        }
        (self.is_set, self.atmosphere) = (1, *atmosphere);
        let (rise, moonrise) = (atmosphere.sun.rise(), atmosphere.moon.rise());
        let daylight = Daylight::at(rise);
        self.sun = unit(atmosphere.sun.toward());
        self.moon = unit(atmosphere.moon.toward());
        self.day = ramp(rise, degrees(-14), degrees(-2));
        self.night = times(
            ramp(rise, degrees(4), degrees(-10)),
            ramp(moonrise, degrees(-8), degrees(0)),
        );
        self.overcast = ease(ramp(weight(atmosphere.clouds, 1), percent(50), FULL));
        self.lit = mix(daylight.lit, daylight.shade, self.overcast * 2 / 5);
        self.shade = mix(daylight.shade, [0; 3], self.overcast / 4);
        self.key = Key::new(atmosphere, self.overcast);
        self.fill_rings(&daylight);
        self.harmonics = lighting::gather(self, daylight.fill);
        self.haze.refresh(atmosphere, None);
    }

    /// What it was last set to.
    pub const fn atmosphere(&self) -> &Atmosphere {
        &self.atmosphere
    }

    /// The sun, or at night the moon, in the colour that the air and the clouds leave it. `None`
    /// if that body's [`light`](super::Body::light) is 0.
    pub fn key_light(&self) -> Option<Light> {
        self.key.light()
    }

    /// The light of the rest of the sky, and of the land.
    /// It is within 1.2% of white of the sum over all directions.
    pub const fn harmonics(&self) -> &Harmonics {
        &self.harmonics
    }

    fn fill_rings(&mut self, light: &Daylight) {
        let air = Air {
            dust: self.atmosphere.dust,
        };
        let open = FULL - times(self.overcast, percent(90));
        let glow = scale(mix(light.low, light.lit, FULL / 2), times(self.day, open));
        let grey = mix(self.shade, self.lit, percent(30));
        let (below, above) = self.rings.split_at_mut(RINGS_BELOW);
        for (index, ring) in (0..).zip(&mut *above) {
            let up = UNIT_KNEES.value(index << 10) >> 1;
            let [molecules, dust, clouds] = PATHS[index as usize];
            let shares = air.shares(molecules, dust);
            let [lowest, lower] = [up * 9, (up >> 8).pow(2) * 8].map(|it| decay(it) >> 4);
            let sunward = mix(light.high, mix(light.middle, light.low, lowest), lower);
            let grey = scale(grey, FULL - (up >> 6));
            let [away, sunward] = [mix(light.high, light.away, lower), sunward].map(|light| {
                let clear = three!(|i| times(
                    light[i],
                    (shares[i][0] + times(shares[i][1], percent(80))) >> 4
                ));
                mix(grey, clear, open)
            });
            *ring = Ring {
                away,
                sunward: three!(|i| sunward[i] - away[i]),
                glow: three!(|i| times(glow[i], times(shares[i][1], percent(10)))),
                reach: clouds.to_bits() >> 6,
            };
        }
        let (albedo, direct) = (rgb(self.atmosphere.ground, 1), self.key.on_ground());
        let land = three!(|i| times(albedo[i], direct[i] + light.shade[i]));
        let horizon = above[0];
        for (steps, ring) in (1..).zip(below.iter_mut().rev()) {
            let part = times(ease(steps * FULL / 6), percent(75));
            *ring = Ring {
                away: mix(horizon.away, land, part),
                sunward: scale(horizon.sunward, FULL - part),
                glow: scale(horizon.glow, FULL - part),
                reach: horizon.reach,
            };
        }
    }

    #[inline(never)]
    pub(super) fn sample(&self, direction: &[i32; 3]) -> Sample {
        let up = direction[1].clamp(-UP, UP);
        let above = if up < 0 {
            up >> 1
        } else {
            UNIT_KNEES.place(One(up << 3)).0
        };
        let index = ((above >> 10) + RINGS_BELOW as i32) as usize;
        // Hidden from the optimiser, which would add the rings' offset to every field's own.
        let [from, to] = core::hint::black_box(&self.rings.as_slice()[index..].as_chunks().0[0]);
        let between = |from: i32, to: i32| from + (((to - from) * (above & 0x3ff)) >> 10);

        let versine = versine(direction, &self.sun);
        let side = FULL - (versine >> 3);
        let side = times(times(side, side), side);
        // Most of the light has been scattered more than once, and has no direction left.
        let spread = percent(60) + times(rayleigh_phase(FULL - (versine >> 2)), percent(30));
        let phase = mie_phase(versine);
        let color = three!(|i| {
            let light = between(from.away[i], to.away[i])
                + times(between(from.sunward[i], to.sunward[i]), side);
            let glow = between(from.glow[i], to.glow[i]);
            soften(times(light, spread) + times(glow, phase >> 4))
        });
        Sample {
            color,
            phase,
            reach: between(from.reach, to.reach),
        }
    }
}

/// 1 less the cosine between unit vectors. Their distance gives it precisely where it is small.
#[inline(always)]
pub(super) fn versine(a: &[i32; 3], b: &[i32; 3]) -> i32 {
    let square = |i: usize| (a[i] - b[i]).wrapping_mul(a[i] - b[i]) as u32;
    ((square(0) + square(1) + square(2)) >> (UNIT_BITS + 1)) as i32
}

/// Keeps the glow round the sun from clipping with an edge, or outshining the sun.
#[inline(always)]
fn soften(level: i32) -> i32 {
    if level <= KNEE {
        return level;
    }
    let over = (level - KNEE).min(SHOULDER);
    KNEE + over - times(times(over, over), FULL * FULL / (2 * SHOULDER))
}
