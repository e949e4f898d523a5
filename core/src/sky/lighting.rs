//! What the sky sheds on the scene.

use bytemuck::{Pod, Zeroable};

use super::atmosphere::{degrees, unit};
use super::curves::{FULL, Rgb, color, decay, ease, mix, percent, ramp, rgb, scale, times, weight};
use super::{Air, Atmosphere, Body, Dome};
use crate::lanes::three;
use crate::light::{Harmonics, Light, UNIT_BITS};
use crate::math::{Direction, Fx, recip};

/// The afterglow has gone out at this elevation of the sun, and the moon takes over.
const HANDOVER: i32 = degrees(-8);
/// A light on the horizon would leave the ground black and cast endless shadows.
const LOWEST: Fx = Fx::lit("4");
const MOONLIGHT: Rgb = [percent(30), percent(37), percent(52)];

/// The sun or the moon as a light.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Key {
    toward: Direction,
    /// Before its body's `light`.
    color: Rgb,
    strength: Fx,
}

impl Key {
    pub fn new(atmosphere: &Atmosphere, overcast: i32) -> Self {
        let Atmosphere { sun, moon, .. } = atmosphere;
        let (body, color, part) = if sun.rise() > HANDOVER {
            let part = ease(ramp(sun.rise(), HANDOVER, degrees(1)));
            (sun, sunlight(atmosphere), part)
        } else {
            let dark = ramp(sun.rise(), HANDOVER, degrees(-14));
            let risen = ramp(moon.rise(), degrees(-4), degrees(4));
            (moon, MOONLIGHT, times(dark, risen))
        };
        let elevation = body.elevation.max(LOWEST);
        Self {
            toward: Body { elevation, ..*body }.toward(),
            color: scale(color, times(part, FULL - times(overcast, percent(80)))),
            strength: body.light.min(const { Fx::lit("8") }),
        }
    }

    pub fn light(&self) -> Option<Light> {
        (self.strength > 0).then(|| Light::Directional {
            toward: self.toward,
            color: color(self.color).scaled(self.strength),
        })
    }

    pub fn on_ground(&self) -> Rgb {
        scale(self.color, unit(self.toward)[1] >> 2)
    }
}

/// What the air leaves of the sun.
pub fn sunlight(atmosphere: &Atmosphere) -> Rgb {
    let up = (atmosphere.sun.toward().y.to_bits() >> 8).max(0);
    let masses = recip(Fx::from_bits(up) + const { Fx::lit("0.06") });
    let air = Air {
        dust: atmosphere.dust,
    };
    // Half of the real 8 and 1.2 km, because a display squares its colours, more or less.
    let (molecules, dust) = air.depths(masses * 4, masses * 3 / 5);
    // The eye makes up for half of what red loses, and for a low sun's slant.
    let regained = (molecules[0] + dust) / 2;
    let left = molecules.map(|it| decay(it + dust - regained) >> 4);
    scale(left, percent(110) - times(up >> 4, percent(35)))
}

/// The sky as harmonics, by Gauss's three-point rule on each half of it.
pub fn gather(dome: &Dome, fill: i32) -> Harmonics {
    /// Each ring's height, its radius, and its share of 18.
    const RINGS: [[i32; 3]; 3] = [[1847, 16280, 5], [8192, 14189, 8], [14537, 7556, 5]];
    const SPOKES: usize = 8;
    const COSINES: [i32; SPOKES] = [16384, 11585, 0, -11585, -16384, -11585, 0, 11585];
    // The spokes turn with the sun, so that its glow does not come and go between them.
    let level = Body {
        elevation: Fx::ZERO,
        ..dome.atmosphere.sun
    };
    let [x, _, z] = unit(level.toward());
    let tint = scale(rgb(dome.atmosphere.tint, 2), fill);
    let patch = |index: usize| {
        let [up, radius, share] = RINGS[index / SPOKES % 3];
        let up = if index < 3 * SPOKES { up } else { -up };
        let [along, aside] =
            [0, SPOKES / 4].map(|it| (COSINES[(index + it) % SPOKES] * radius) >> UNIT_BITS);
        let [east, south] = [x * along - z * aside, z * along + x * aside];
        let toward = [east >> UNIT_BITS, up, south >> UNIT_BITS];
        let seen = dome.sample(&toward).color;
        // The eye discounts the colour of the light that it sees by.
        let grey = (seen[0] + 2 * seen[1] + seen[2]) >> 2;
        let pale = mix(seen, [grey; 3], percent(45));
        (toward, three!(|i| times(pale[i], tint[i]) * share))
    };
    // Each share is an eighteenth of an eighth of 2π steradians, and colours gain four bits.
    let solid_angle = const { Fx::lit("0.698132") };
    let strength = Fx::from_bits(weight(dome.atmosphere.skylight, 8) << 4);
    Harmonics::of_patches((0..6 * SPOKES).map(patch)).scaled(solid_angle * strength)
}
