//! Light from all around, in nine spherical harmonics, after Ramamoorthi and Hanrahan.

use bytemuck::{Pod, Zeroable};

use super::equation::BRIGHTEST;
use super::unit::{ONE, UNIT_BITS};
use crate::image::{Color, Ratio};
use crate::lanes::{Lanes, One, keep_rolled, three};
use crate::math::reciprocal::Reciprocal;
use crate::math::{Direction, Fx, wide};
use crate::raster::shaders::General;

/// What makes each of [`polynomials`] a harmonic.
const NORMS: [Fx; 9] = by_term(["0.282095", "0.488603", "1.092548", "0.315392", "0.546274"]);
/// The same times what a matt surface keeps of each order: 1, 2/3 and 1/4.
const MATT: [Fx; 9] = by_term(["0.282095", "0.325735", "0.273137", "0.078848", "0.136569"]);

const fn by_term([constant, linear, mixed, polar, saddle]: [&str; 5]) -> [Fx; 9] {
    let (a, b) = (Fx::lit(linear), Fx::lit(mixed));
    let (polar, saddle) = (Fx::lit(polar), Fx::lit(saddle));
    [Fx::lit(constant), a, a, a, b, b, b, polar, saddle]
}

#[inline(always)]
fn polynomials<L: Lanes>([x, y, z]: [L; 3]) -> [L; 9] {
    [
        x.splat(ONE),
        y,
        z,
        x,
        (x * y) >> UNIT_BITS,
        (y * z) >> UNIT_BITS,
        (x * z) >> UNIT_BITS,
        ((z * z * 3) >> UNIT_BITS) - ONE,
        (x * x - y * y) >> UNIT_BITS,
    ]
}

/// The light that arrives from every direction of world space, blurred as a matt surface sees it.
///
/// ```
/// use halation_core::{image::Color, light::Harmonics, math::{Direction, Fx}};
///
/// let mut light = Harmonics::default();
/// light.add(Direction::Y, Color::WHITE, Fx::PI);
/// assert!((light.on(Direction::Y).r - Fx::lit("1.0625")).abs() < 0.002);
/// assert!((light.on(Direction::X).r - Fx::lit("0.09375")).abs() < 0.002);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Harmonics {
    /// Of 1, y, z, x, xy, yz, xz, 3z² - 1 and x² - y², each normalised. They may be negative.
    pub coefficients: [Color; 9],
}

impl Harmonics {
    /// Adds the light of a patch of so many steradians. `toward` has length 1.
    pub fn add(&mut self, toward: Direction, radiance: Color, solid_angle: Fx) {
        let terms = weights(toward, NORMS).map(|weight| weight.saturating_mul(solid_angle));
        for (sum, weight) in self.coefficients.iter_mut().zip(terms) {
            *sum = plus(*sum, radiance.scaled(weight));
        }
    }

    /// The sum of many patches in 32-bit products. Each is a unit vector, and the bits of its
    /// radiance times its solid angle, below 2¹⁸.
    pub(crate) fn of_patches(patches: impl Iterator<Item = ([i32; 3], [i32; 3])>) -> Self {
        let mut sums = [[0_i32; 3]; 9];
        for (toward, light) in patches {
            for (sum, term) in sums.iter_mut().zip(polynomials(toward.map(One))) {
                *sum = three!(|i| ((((term >> 3) * light[i]) >> (UNIT_BITS - 3)) + sum[i]).0);
                keep_rolled();
            }
        }
        let sums: [Color; 9] = bytemuck::cast(sums);
        Self {
            coefficients: core::array::from_fn(|term| sums[term].scaled(NORMS[term])),
        }
    }

    /// The same light times `strength`.
    pub fn scaled(&self, strength: Fx) -> Self {
        Self {
            coefficients: self.coefficients.map(|it| it.scaled(strength)),
        }
    }

    /// This light and another together.
    pub fn plus(&self, other: &Self) -> Self {
        let sum = |term: usize| plus(self.coefficients[term], other.coefficients[term]);
        Self {
            coefficients: core::array::from_fn(sum),
        }
    }

    /// What a white surface with this normal shows.
    pub fn on(&self, normal: Direction) -> Color {
        let terms = self.coefficients.iter().zip(weights(normal, MATT));
        let sum = terms.fold(Color::BLACK, |sum, (it, weight)| {
            plus(sum, it.scaled(weight))
        });
        sum.to_array().map(|channel| channel.max(Fx::ZERO)).into()
    }
}

fn weights(direction: Direction, factors: [Fx; 9]) -> [Fx; 9] {
    let unit = direction.bits().map(|c| One((c >> 10).clamp(-ONE, ONE)));
    let terms = polynomials(unit);
    core::array::from_fn(|i| {
        let product = wide::product(terms[i].0, factors[i].to_bits());
        Fx::from_bits(wide::descale(product, UNIT_BITS as i32))
    })
}

fn plus(a: Color, b: Color) -> Color {
    three!(|i| a.to_array()[i].saturating_add(b.to_array()[i])).into()
}

/// [`Harmonics`] as the lighting equation needs them.
#[derive(Clone, Copy, Debug)]
pub struct Surround {
    /// The world's axes in the space of the lights.
    pub axes: [[i32; 3]; 3],
    weights: [[i32; 3]; 9],
}

impl Surround {
    pub fn new(harmonics: &Harmonics, axes: [[i32; 3]; 3], ratio: Ratio) -> Self {
        let inverse = Reciprocal::fine(ratio.get().to_bits() as u32);
        let weights = core::array::from_fn(|term| {
            let color = harmonics.coefficients[term].scaled(MATT[term]);
            color.to_array().map(|channel| {
                let fraction = inverse.times(channel.to_bits(), General::LIGHT_BITS as i32);
                fraction.clamp(-BRIGHTEST, BRIGHTEST)
            })
        });
        Self { axes, weights }
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn receive<L: Lanes>(&self, normal: [L; 3]) -> [L; 3] {
        let zero = normal[0].splat(0);
        let in_world = three!(|i| {
            let [x, y, z] = self.axes[i];
            (normal[0] * x + normal[1] * y + normal[2] * z) >> UNIT_BITS
        });
        // Four bits are dropped at once, so that nine terms fit.
        let mut sum = [zero.splat(ONE >> 5); 3];
        for (term, weights) in polynomials(in_world).into_iter().zip(&self.weights) {
            sum = three!(|i| sum[i] + ((term * weights[i]) >> 4));
            keep_rolled();
        }
        three!(|i| (sum[i] >> (UNIT_BITS - 4)).max(zero))
    }
}
