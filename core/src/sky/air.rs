//! Hoffman and Preetham's equations. Coefficients are per kilometre: per metre they round to 0.

use super::curves::{FULL, UNIT_KNEES, decay, percent, times};
use crate::image::Color;
use crate::lanes::One;
use crate::light::UNIT_BITS;
use crate::math::reciprocal::Reciprocal;
use crate::math::{Fx, wide};

/// At 680, 550 and 440 nm.
const RAYLEIGH: Color = Color::lit("0.0058", "0.0135", "0.0331");
const MIE: Fx = Fx::lit("0.02");
const DUSTIEST: Fx = Fx::lit("8");

/// Air of even density: molecules, which scatter blue in all directions, and dust, which
/// scatters every colour forward.
/// What it lets through is within 0.001, and what it adds within 1% or 0.0001.
///
/// ```
/// use halation_core::{math::Fx, sky::Air};
///
/// let (air, km) = (Air { dust: Fx::ONE }, Fx::lit("10"));
/// assert!((air.transmittance(km).b - Fx::lit("0.588")).abs() < 0.001);
/// assert!((air.in_scatter(km, Fx::ONE).r - Fx::lit("0.3989")).abs() < 0.001);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Air {
    /// From 0 to 8. At 1 the Mie coefficient is 0.02 a kilometre. Its asymmetry is 0.75.
    pub dust: Fx,
}

impl Air {
    /// How much of each colour is left after so many kilometres.
    pub fn transmittance(self, kilometres: Fx) -> Color {
        let (molecules, dust) = self.depths(kilometres, kilometres);
        molecules.map(|it| Fx::from_bits(decay(it + dust))).into()
    }

    /// How much of the sun's light that path adds. `cosine` is of the angle from it to the sun.
    pub fn in_scatter(self, kilometres: Fx, cosine: Fx) -> Color {
        let cosine = cosine.clamp(-Fx::ONE, Fx::ONE).to_bits();
        let forward = mie_phase((Fx::ONE.to_bits() - cosine) >> (16 - UNIT_BITS));
        let phases = [rayleigh_phase(cosine >> 4), forward];
        let sum = |shares| Fx::from_bits(wide::descale(wide::dot(&shares, &phases), 12));
        let shares = self.shares(kilometres, kilometres);
        Color::from(shares.map(sum)).scaled(Fx::FRAC_1_TAU / 2)
    }

    /// Optical depths, with 16 fraction bits, along paths through molecules and through dust.
    pub(super) fn depths(self, molecules: Fx, dust: Fx) -> ([i32; 3], i32) {
        let along = |path: Fx, rate: Fx| {
            (wide::product(path.to_bits().max(0), rate.to_bits()) >> 16) as i32
        };
        let mie = Fx::from_bits(along(self.dust.min(DUSTIEST), MIE));
        let rayleigh = RAYLEIGH.to_array().map(|rate| along(molecules, rate));
        (rayleigh, along(dust, mie))
    }

    /// For each colour, what molecules and what dust take out of those paths, with 16 fraction bits.
    pub(super) fn shares(self, molecules: Fx, dust: Fx) -> [[i32; 2]; 3] {
        let (molecules, dust) = self.depths(molecules, dust);
        molecules.map(|molecules| {
            let lost = (1 << 16) - decay(molecules + dust);
            let inverse = Reciprocal::coarse((molecules + dust) as u32);
            let part = (wide::product(dust, inverse.mantissa) >> (inverse.shift - 14)) as i32;
            let by_dust = (lost * part) >> 14;
            [lost - by_dust, by_dust]
        })
    }
}

/// Rayleigh's phase function times 4π.
#[inline(always)]
pub(super) const fn rayleigh_phase(cosine: i32) -> i32 {
    times(FULL + times(cosine, cosine), percent(75))
}

/// Henyey and Greenstein's phase function times 4π, by 1 less the cosine, in a unit vector's bits.
#[inline(always)]
pub(super) fn mie_phase(versine: i32) -> i32 {
    /// With g = 3/4 it is 28 / (1 + 24 versine)^1.5. It has 11 fraction bits.
    static PHASE: [u16; 138] = {
        let (mut table, mut i) = ([0; 138], 0);
        while i < table.len() {
            let base = (1 << 16) + 24 * UNIT_KNEES.value((i as i32) << 8) as u64;
            table[i] = ((28_u64 << 44) / (base * (base << 16).isqrt())).div_ceil(2) as u16;
            i += 1;
        }
        table
    };
    let place = UNIT_KNEES.place(One(versine.clamp(0, 2 << UNIT_BITS) << 2));
    let index = (place.0 >> 8) as usize;
    let (before, after) = (i32::from(PHASE[index]), i32::from(PHASE[index + 1]));
    2 * before + (((after - before) * (place.0 & 0xff)) >> 7)
}
