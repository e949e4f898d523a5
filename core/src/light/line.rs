//! A line light, in closed form.
//!
//! Let the ends be r₀ and r₁ away, and let w be the sum of the unit vectors toward them. A line of
//! length L then lights a point just as one distant source along w would, of strength
//! 2L / (r₀ r₁ |w|). That holds on the line's extension too, and takes no angle and no division:
//! normalising the three vectors yields the three inverses.

use super::unit::{ONE, UNIT_BITS, dot, measured, normalize};
use crate::lanes::{Lanes, One, three};
use crate::math::{Fx, Vec3, wide};

/// A strength has so many fraction bits, and 16 bits in all.
pub const STRENGTH_BITS: u32 = 12;

/// A line in view space, but for its first end.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    last: [i32; 3],
    /// Its length times its reach is `mantissa × 2^power`.
    mantissa: u16,
    power: i8,
    is_dipole: bool,
}

impl Line {
    pub fn new([first, last]: [Vec3; 2], reach: Fx, is_dipole: bool) -> Self {
        let area = wide::product((last - first).length().to_bits(), reach.to_bits().max(0));
        let ([mantissa], power) = wide::fit([area], 15);
        Self {
            last: *last.bits(),
            mantissa: mantissa as u16,
            power: power as i8,
            is_dipole,
        }
    }

    /// The unit vector toward the distant source that stands for it, and that source's strength.
    /// `None` stands for darkness in every lane.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn shine<L: Lanes>(
        &self,
        first: &[i32; 3],
        position: [L; 3],
        normal: [L; 3],
    ) -> Option<([L; 3], L)> {
        let zero = position[0].splat(0);
        let a = three!(|i| zero.splat(first[i]) - position[i]);
        let b = three!(|i| zero.splat(self.last[i]) - position[i]);
        let [x, y, z] = three!(|i| a[i].abs() | b[i].abs());
        let scale = zero.splat(14) - ((x | y | z) & i32::MAX).highest_bit();
        let (a, b) = (
            three!(|i| a[i].shift_by(scale)),
            three!(|i| b[i].shift_by(scale)),
        );

        let (a_height, b_height) = (dot(normal, a) >> UNIT_BITS, dot(normal, b) >> UNIT_BITS);
        let (low, high) = (a_height.min(b_height), a_height.max(b_height));
        let is_seen = zero.less(high);
        if !L::any(is_seen) {
            return None;
        }
        let is_b_higher = a_height.less(b_height);
        let upper = three!(|i| L::select(is_b_higher, b[i], a[i]));
        let mut lower = three!(|i| L::select(is_b_higher, a[i], b[i]));
        let mut mantissa = zero.splat(self.mantissa.into());
        let is_cut = is_seen & low.less(zero);
        if L::any(is_cut) {
            let rise = measured([high - low, zero, zero]);
            let kept = (high.shift_by(rise.power) * rise.inverse) >> 15;
            let kept = L::select(is_cut, kept, zero.splat(ONE));
            lower = three!(|i| upper[i] + (((lower[i] - upper[i]) * kept) >> UNIT_BITS));
            mantissa = (mantissa * kept) >> UNIT_BITS;
        }

        let (a, b) = (measured(upper), measured(lower));
        let sum = three!(|i| a.unit[i] + b.unit[i]);
        let middle = measured(sum);
        let product = ((((mantissa * a.inverse) >> 15) * b.inverse) >> 15) * middle.inverse;
        // Three inverses' powers, less the sum's own fraction bits and the 30 dropped above.
        let bias = i32::from(self.power) + (STRENGTH_BITS + UNIT_BITS) as i32 + 30 - 3 * 29;
        let power = a.power + b.power + middle.power + scale + scale + bias;
        let strength = product.shift_by(power.clamp(-31, 0)).clamp(0, 0xffff);
        let strength = L::select(is_seen, strength, zero);
        if !self.is_dipole {
            return Some((middle.unit, strength));
        }
        let axis = normalize(three!(|i| One(self.last[i]) - first[i]));
        let axis = three!(|i| zero.splat(axis[i].0));
        let vector = dipole(axis, upper, sum, middle.unit);
        let toward = normalize(vector);
        Some((
            toward,
            (strength * (dot(toward, vector) >> UNIT_BITS)) >> UNIT_BITS,
        ))
    }
}

/// What dipoles send where plain sources send `middle`. If the line fills an angle γ, that is
/// `middle × (sum · square) / 2 + square × (γ - sin γ) / (4 sin ½γ)`, where `square` points
/// squarely at the line. The last factor is smooth in `1 - cos ½γ`, so a cubic replaces atan.
#[inline(always)]
fn dipole<L: Lanes>(axis: [L; 3], end: [L; 3], sum: [L; 3], middle: [L; 3]) -> [L; 3] {
    let along = dot(end, axis) >> UNIT_BITS;
    let square = normalize(three!(|i| end[i] - ((axis[i] * along) >> UNIT_BITS)));
    let x = along.splat(ONE) - (dot(middle, sum) >> (UNIT_BITS + 1));
    let wide = (((((((x * 1180) >> UNIT_BITS) + 696) * x) >> UNIT_BITS) + 10_977) * x) >> UNIT_BITS;
    let narrow = dot(sum, square) >> (UNIT_BITS + 1);
    three!(|i| (middle[i] * narrow + square[i] * wide) >> UNIT_BITS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worked_values_hold() {
        let cases = [
            ([-1.0, 1.0, 0.0], [1.0, 1.0, 0.0], [1.414, 1.285]),
            ([1.0, 0.0, 0.0], [1.0, 2.0, 0.0], [0.553, 0.4]),
            ([1.0, -1.0, 0.0], [1.0, 2.0, 0.0], [0.553, 0.4]),
            ([0.0, 1.0, 0.0], [0.0, 3.0, 0.0], [0.667, 0.0]),
            ([1.0, 2.0, 3.0], [-2.0, 1.0, 0.5], [0.389, 0.344]),
        ];
        for (first, last, expected) in cases {
            for (is_dipole, expected) in [false, true].into_iter().zip(expected) {
                let ends = [first, last].map(|end: [f64; 3]| Vec3::from(end.map(Fx::from_num)));
                let (line, up) = (Line::new(ends, Fx::ONE * 2, is_dipole), [0, ONE, 0]);
                let (toward, strength) = line
                    .shine(ends[0].bits(), [One(0); 3], up.map(One))
                    .unwrap();
                let found = f64::from(toward[1].0 * strength.0) / f64::from(ONE << STRENGTH_BITS);
                assert!(
                    (found - expected).abs() < 0.003,
                    "{ends:?}: {found}, not {expected}"
                );
            }
        }
    }
}
