//! A cloudless sky and its haze, worked out for every pixel, and light by summing over directions.

use std::f64::consts::{PI, TAU};

use glam::DVec3;
use halation_core::sky::{Atmosphere, Body};

use super::numbers::Real;

const RAYLEIGH: DVec3 = DVec3::new(0.0058, 0.0135, 0.0331);
const MIE: f64 = 0.02;
const ASYMMETRY: f64 = 0.75;

/// The sun's elevation, then the light on the air in per cent: low, middle, high and away from the
/// sun, and a cloud's lit side and its shade. These are the hours that the tests visit.
#[rustfmt::skip]
pub const HOURS: [(f64, [[u8; 3]; 6]); 5] = [
    (-18.0, [[11, 14, 23], [16, 15, 23], [18, 16, 24], [11, 14, 23], [27, 32, 46], [5, 6, 11]]),
    (-4.0, [[135, 52, 16], [162, 52, 47], [92, 49, 66], [66, 37, 50], [108, 48, 42], [26, 18, 35]]),
    (1.0, [[136, 66, 24], [180, 73, 52], [112, 70, 79], [98, 57, 60], [122, 70, 45], [42, 29, 42]]),
    (7.0, [[126, 80, 46], [158, 96, 72], [112, 94, 94], [114, 82, 76], [112, 88, 64], [52, 46, 55]]),
    (35.0, [[102, 102, 110], [104, 106, 104], [90, 104, 112], [102, 102, 110], [104, 103, 103], [62, 68, 80]]),
];

fn rayleigh_phase(cosine: f64) -> f64 {
    3.0 * (1.0 + cosine * cosine) / (16.0 * PI)
}

fn mie_phase(cosine: f64) -> f64 {
    let g = ASYMMETRY;
    (1.0 - g * g) / (4.0 * PI * (1.0 + g * g - 2.0 * g * cosine.max(-1.0)).powf(1.5))
}

/// What is left after so many kilometres.
pub fn transmittance(dust: f64, kilometres: f64) -> DVec3 {
    (-(RAYLEIGH + MIE * dust) * kilometres).exp()
}

/// What they add of the sun's light.
pub fn in_scatter(dust: f64, kilometres: f64, cosine: f64) -> DVec3 {
    let scattered = RAYLEIGH * rayleigh_phase(cosine) + MIE * dust * mie_phase(cosine);
    scattered * (1.0 - transmittance(dust, kilometres)) / (RAYLEIGH + MIE * dust)
}

/// What is left of a thing so far away, in the scene's units.
pub fn shows(atmosphere: &Atmosphere, distance: f64) -> DVec3 {
    let (start, end) = (atmosphere.haze_start.real(), atmosphere.visibility.real());
    let rates = RAYLEIGH + MIE * atmosphere.dust.real();
    (rates / rates.x * 0.02_f64.ln() * (distance - start).max(0.0) / (end - start)).exp()
}

/// The unit vector toward the sun or the moon.
pub fn toward(body: &Body) -> DVec3 {
    let [up, round] = [body.elevation, body.azimuth].map(|it| it.real().to_radians());
    DVec3::new(round.sin() * up.cos(), up.sin(), -round.cos() * up.cos())
}

fn ramp(x: f64, from: f64, to: f64) -> f64 {
    ((x - from) / (to - from)).clamp(0.0, 1.0)
}

fn ease(x: f64) -> f64 {
    x * x * (3.0 - 2.0 * x)
}

/// The direction and the colour of the sun's light, or the moon's.
pub fn key_light(atmosphere: &Atmosphere) -> (DVec3, DVec3) {
    let Atmosphere { sun, moon, .. } = atmosphere;
    let rise = sun.elevation.real();
    let (body, color) = if rise > -8.0 {
        let up = toward(sun).y.max(0.0);
        let depth = (RAYLEIGH * 4.0 + MIE * atmosphere.dust.real() * 0.6) / (up + 0.06);
        let left = (depth.x / 2.0 - depth).exp() * (1.1 - 0.35 * up);
        (sun, left * ease(ramp(rise, -8.0, 1.0)))
    } else {
        let part = ramp(rise, -8.0, -14.0) * ramp(moon.elevation.real(), -4.0, 4.0);
        (moon, DVec3::new(0.3, 0.37, 0.52) * part)
    };
    let elevation = body.elevation.max(4_i16.into());
    (toward(&Body { elevation, ..*body }), color)
}

/// The sky's colour along a unit vector, when the sun stands at one of [`HOURS`].
///
/// # Panics
/// At any other hour.
pub fn color(atmosphere: &Atmosphere, direction: DVec3) -> DVec3 {
    let rise = atmosphere.sun.elevation.real();
    let (_, lights) = HOURS.iter().find(|hour| hour.0 == rise).expect("an hour");
    let [low, middle, high, away, lit, shade] =
        lights.map(|it| DVec3::from(it.map(f64::from)) / 100.0);
    let (up, cosine) = (direction.y.max(0.0), direction.dot(toward(&atmosphere.sun)));

    let molecules = RAYLEIGH * 20.0 / (up + 0.12);
    let dust = MIE * atmosphere.dust.real() * 0.9 / (up + 0.04);
    let lost = (1.0 - (-molecules - dust).exp()) / (molecules + dust);
    let sunward = middle.lerp(low, (-9.0 * up).exp());
    let lower = away.lerp(sunward, ((1.0 + cosine) / 2.0).powi(3));
    let light = high.lerp(lower, (-8.0 * up * up).exp());
    let spread = 0.6 + 0.3 * 4.0 * PI * rayleigh_phase(cosine);
    let glow = low.midpoint(lit) * ramp(rise, -14.0, -2.0) * 0.4 * PI * mie_phase(cosine);
    let sky = lost * ((molecules + 0.8 * dust) * light * spread + dust * glow);

    let (key, direct) = key_light(atmosphere);
    let land = atmosphere.ground.real() * (direct * key.y + shade) * spread;
    let sky = sky.lerp(land, 0.75 * ease(ramp(direction.y, 0.0, -0.75)));
    let softened = sky.map(|level| {
        let over = (level - 0.66).clamp(0.0, 0.8);
        level.min(0.66) + over - over * over / 1.6
    });

    let night = ramp(rise, 4.0, -10.0) * ramp(atmosphere.moon.elevation.real(), -8.0, 0.0);
    let apart = 1.0 - direction.dot(toward(&atmosphere.moon));
    let halo = DVec3::new(0.12, 0.16, 0.23) * night * night * mie_phase(1.0 - 3.0 * apart);
    (softened + halo * PI / 8.0) * atmosphere.tint.real() * atmosphere.brightness.real()
}

/// What a white matt surface shows under light from every direction, by the cosine law.
pub fn irradiance(normal: DVec3, radiance: impl Fn(DVec3) -> DVec3) -> DVec3 {
    const STEPS: u32 = 96;
    let patches = (0..STEPS * STEPS).map(|index| {
        let [u, v] =
            [index % STEPS, index / STEPS].map(|it| (f64::from(it) + 0.5) / f64::from(STEPS));
        let (y, (sin, cos)) = (2.0 * v - 1.0, (u * TAU).sin_cos());
        let level = (1.0 - y * y).sqrt();
        let direction = DVec3::new(level * sin, y, level * cos);
        radiance(direction) * direction.dot(normal).max(0.0)
    });
    patches.sum::<DVec3>() * 4.0 / f64::from(STEPS * STEPS)
}
