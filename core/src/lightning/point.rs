//! Vectors short enough for 32-bit products. A bolt has its own unit, which makes them so.

use crate::geometry::{Plotter, View};
use crate::lanes::{One, three};
use crate::light::{self, UNIT_BITS};
use crate::math::{Affine, Fx, Vec3, wide};

/// A place or an offset within ±2¹⁶, or a unit vector.
pub type Point = [i32; 3];

/// Fractions have so many bits.
pub const BITS: u32 = 12;
pub const WHOLE: i32 = 1 << BITS;

/// A parameter as a fraction, from 0 to `most`.
pub fn fraction(value: Fx, most: i32) -> i32 {
    (value.to_bits() >> (Fx::FRAC_NBITS - BITS)).clamp(0, most * WHOLE)
}

pub fn minus(a: Point, b: Point) -> Point {
    three!(|i| a[i].wrapping_sub(b[i]))
}

/// The part of `vector` that lies along `unit`.
pub fn part(vector: Point, unit: Point) -> i32 {
    light::dot(vector.map(One), unit.map(One)).0 >> UNIT_BITS
}

pub fn unit(vector: Point) -> Point {
    light::normalize(vector.map(One)).map(|it| it.0)
}

pub fn length(vector: Point) -> i32 {
    part(vector, unit(vector))
}

/// `from`, moved by `distance` along `unit`.
pub fn advance(from: Point, unit: Point, distance: i32) -> Point {
    three!(|i| (((One(unit[i]) * distance) >> UNIT_BITS) + from[i]).0)
}

/// The point a fraction of the way.
pub fn between(from: Point, to: Point, fraction: i32) -> Point {
    advance(from, minus(to, from), fraction << (UNIT_BITS - BITS))
}

/// Two unit vectors at right angles to `axis` and to each other.
pub fn across(axis: Point) -> [Point; 2] {
    let [x, y, z] = axis;
    let first = unit(if x.abs() > z.abs() {
        [-y, x, 0]
    } else {
        [0, -z, y]
    });
    let crossed = |i: usize, j: usize| (axis[i] * first[j] - axis[j] * first[i]) >> UNIT_BITS;
    [first, [crossed(1, 2), crossed(2, 0), crossed(0, 1)]]
}

pub fn narrow(point: Point) -> [i16; 3] {
    point.map(|it| it.clamp(-i32::from(i16::MAX), i16::MAX.into()) as i16)
}

pub fn widen(place: [i16; 3]) -> Point {
    place.map(i32::from)
}

/// An offset in the world, in steps of `2^shift` of its last bit.
pub fn from_world(offset: Vec3, shift: i32) -> Point {
    widen(narrow(
        offset.bits().map(|it| wide::descale(it.into(), shift)),
    ))
}

pub fn to_world(point: Point, shift: i32) -> Vec3 {
    Vec3::from_bits(point.map(|it| wide::descale(it.into(), shift.saturating_neg())))
}

/// For points that count from `origin` in such steps.
pub fn plotter(view: &View, origin: Vec3, shift: i32) -> Plotter {
    Plotter::new(
        view,
        (shift.clamp(-29, 16) - 1) as i8,
        &Affine::translation(origin),
    )
}
