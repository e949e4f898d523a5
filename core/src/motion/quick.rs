//! Products by [`Factor`]s from 32-bit multiplies, at a quarter of the cost of exact ones on a
//! Cortex-M0+. They are within a step of those, but wrap where those would saturate.

use crate::lanes::{One, three};
use crate::math::{Affine, Direction, Factor, Fx, Vec3};

/// The whole part of `a * b / 2²⁴`, more or less, and the rest in 1024ths.
#[inline(always)]
fn parts(a: i32, b: i32) -> [One; 2] {
    let ([a_high, a_low], [b_high, b_low]) = (halves(a), halves(b));
    let middle = a_high * b_low + a_low * b_high + ((a_low * b_low) >> 12);
    [a_high * b_high, middle >> 2]
}

#[inline(always)]
fn halves(value: i32) -> [One; 2] {
    [One(value) >> 12, One(value) & 0xfff]
}

#[inline(always)]
fn join([whole, rest]: [One; 2]) -> i32 {
    (whole + ((rest + 512) >> 10)).0
}

/// `a * b / 2²⁴`.
#[inline(always)]
pub fn product(a: i32, b: i32) -> i32 {
    join(parts(a, b))
}

/// The sum of three such products.
#[cfg_attr(target_os = "none", inline(never))]
pub fn dot(a: &[i32; 3], b: &[i32; 3]) -> i32 {
    let [x, y, z] = three!(|i| parts(a[i], b[i]));
    join([x[0] + y[0] + z[0], x[1] + y[1] + z[1]])
}

#[cfg_attr(target_os = "none", inline(never))]
fn scaled(bits: &[i32; 3], by: i32) -> Vec3 {
    Vec3::from_bits(three!(|i| product(bits[i], by)))
}

/// `offset * factor`.
pub fn times(offset: Vec3, factor: Factor) -> Vec3 {
    scaled(offset.bits(), factor.to_bits())
}

/// `offset * share`, for a share below 128.
pub fn part(offset: Vec3, share: Fx) -> Vec3 {
    scaled(offset.bits(), share.to_bits() << 8)
}

/// The offset that goes `distance` in a direction.
pub fn toward(direction: Direction, distance: Fx) -> Vec3 {
    scaled(direction.bits(), distance.to_bits())
}

/// How far an offset goes in a direction.
pub fn along(offset: Vec3, direction: Direction) -> Fx {
    Fx::from_bits(dot(offset.bits(), direction.bits()))
}

/// `matrix * point`.
#[cfg_attr(target_os = "none", inline(never))]
pub fn transform(matrix: &Affine, point: &Vec3) -> Vec3 {
    let moved = |i: usize| dot(matrix.rows[i].bits(), point.bits());
    Vec3::from_bits(three!(
        |i| moved(i).wrapping_add(matrix.translation.bits()[i])
    ))
}

/// The rows of `outer * inner`.
#[cfg_attr(target_os = "none", inline(never))]
pub fn turn(outer: &Affine, inner: &Affine) -> [Direction; 3] {
    let columns = inner.columns();
    (outer.rows).map(|row| Direction::from_bits(three!(|i| dot(row.bits(), columns[i].bits()))))
}

/// `outer * inner`. Many bones only move, which spares three quarters of the products.
pub fn chain(outer: &Affine, inner: &Affine) -> Affine {
    Affine {
        rows: match inner.rows == Affine::IDENTITY.rows {
            true => outer.rows,
            false => turn(outer, inner),
        },
        translation: transform(outer, &inner.translation),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Random, wide};

    #[test]
    fn products_are_within_a_step_of_exact_ones() {
        for seed in 0..20_000 {
            let a = Random::hash(seed) as i32 >> (2 + seed % 24);
            let b = Random::hash(!seed) as i32 >> (6 + seed % 17);
            let exact = wide::descale(wide::product(a, b), 24);
            assert!(product(a, b).abs_diff(exact) <= 1, "{a} * {b}");
            assert_eq!(product(a, Factor::ONE.to_bits()), a);
        }
    }
}
