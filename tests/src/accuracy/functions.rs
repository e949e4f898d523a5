//! Functions of one or two numbers, to the bounds that their documentation states.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use halation_core::math::{Angle, Factor, Fx, Random, exp2, fine_log2, log2, mul, recip, sqrt};
use micromath::F32;

use super::{Bound, Check, Effort, Errors, Figure, Series, Sweep};
use crate::reference::numbers::Real;

/// Units in the last place in 1, of an `Fx` and of a `Factor`.
const FX: i32 = 1 << 16;
const FACTOR: i32 = 1 << 24;
const COLUMNS: i32 = 128;
/// Rounding to nearest, with room for `f64`'s own error.
const ROUNDED: f64 = 0.501;

/// From an input's bits to the error in units in the last place.
type Error = fn(i32) -> f64;

struct Function {
    name: &'static str,
    bound: f64,
    error: Error,
    /// The inputs that differ in more than a sign or a saturated result. Rivals get only these.
    domain: RangeInclusive<i32>,
    rivals: &'static [(&'static str, Error)],
    /// What the plot has across: its name, the bits in 1 of it, and its range.
    plot: (&'static str, i32, [i32; 2]),
}

const POSITIVE: RangeInclusive<i32> = 1..=i32::MAX;
const X: (&str, i32, [i32; 2]) = ("x", FX, [0, 8]);
const TURN: (&str, i32, [i32; 2]) = ("turns", FACTOR, [0, 1]);

const FUNCTIONS: [Function; 8] = [
    Function {
        name: "sqrt",
        bound: ROUNDED,
        error: |bits| of_fixed(bits, sqrt, |x| x.max(0.0).sqrt()),
        domain: POSITIVE,
        rivals: &[("F32::sqrt", |bits| of_float(bits, F32::sqrt, f64::sqrt))],
        plot: X,
    },
    Function {
        name: "recip",
        bound: ROUNDED,
        error: |bits| of_fixed(bits, recip, f64::recip),
        domain: 3..=i32::MAX,
        rivals: &[
            ("F32::recip", |bits| of_float(bits, F32::recip, f64::recip)),
            ("F32::inv", |bits| of_float(bits, F32::inv, f64::recip)),
        ],
        plot: X,
    },
    Function {
        name: "exp2",
        bound: 1.0,
        error: |bits| of_fixed(bits, exp2, f64::exp2) / widened(bits),
        domain: -18 * FX..=15 * FX - 1,
        rivals: &[("F32::exp2", |bits| {
            of_float(bits, F32::exp2, f64::exp2) / widened(bits)
        })],
        plot: ("x", FX, [-4, 12]),
    },
    Function {
        name: "log2",
        bound: 1.0,
        error: |bits| of_fixed(bits, log2, |x| x.max(0.0).log2()),
        domain: 1..=256 * FX,
        rivals: &[],
        plot: X,
    },
    Function {
        name: "fine_log2",
        bound: 1.0,
        error: |bits| {
            let x = Fx::from_bits(bits);
            (fine_log2(x).real() - x.real().log2().max(Factor::MIN.real())) * f64::from(FACTOR)
        },
        domain: POSITIVE,
        rivals: &[("F32::log2", |bits| {
            of_float(bits, F32::log2, f64::log2) * f64::from(FACTOR / FX)
        })],
        plot: X,
    },
    Function {
        name: "sin",
        bound: 1.0,
        error: |bits| of_angle(bits, Angle::sin, f64::sin),
        domain: 0..=FACTOR,
        rivals: &[("F32::sin", |bits| of_radians(bits, F32::sin, f64::sin))],
        plot: TURN,
    },
    Function {
        name: "cos",
        bound: 1.0,
        error: |bits| of_angle(bits, Angle::cos, f64::cos),
        domain: 0..=FACTOR,
        rivals: &[("F32::cos", |bits| of_radians(bits, F32::cos, f64::cos))],
        plot: TURN,
    },
    Function {
        name: "atan2",
        bound: 1.0,
        error: |bits| {
            let others = [scrambled(bits), bits, bits.wrapping_neg(), 0, i32::MIN];
            let other = others[Random::hash(bits as u32) as usize % others.len()];
            let errors = [on_circle(bits), [bits, other], [other, bits]].map(|pair| {
                let [y, x] = pair.map(Fx::from_bits);
                turn_ulps(Angle::atan2(y, x).real() - y.real().atan2(x.real()))
            });
            errors.into_iter().fold(0.0, f64::max)
        },
        domain: 0..=FACTOR,
        rivals: &[("F32::atan2", |bits| {
            let [y, x] = on_circle(bits).map(|it| it as f32);
            let error = f64::from(F32(y).atan2(F32(x)).0) - f64::from(y).atan2(x.into());
            turn_ulps((error + TAU / 2.0).rem_euclid(TAU) - TAU / 2.0)
        })],
        plot: TURN,
    },
];

/// The error from the nearest number that fits.
fn ulps(result: Fx, exact: f64) -> f64 {
    f64::from(result.to_bits()) - (exact * f64::from(FX)).clamp(i32::MIN.into(), i32::MAX.into())
}

fn of_fixed(bits: i32, function: impl Fn(Fx) -> Fx, exact: impl Fn(f64) -> f64) -> f64 {
    ulps(
        function(Fx::from_bits(bits)),
        exact(f64::from(bits) / f64::from(FX)),
    )
}

/// Rounding the input to `f32` is not held against the function.
fn of_float(bits: i32, function: fn(F32) -> F32, exact: fn(f64) -> f64) -> f64 {
    let x: f32 = Fx::from_bits(bits).to_num();
    (f64::from(function(F32(x)).0) - exact(x.into())) * f64::from(FX)
}

fn angle(bits: i32) -> Angle {
    Angle::from_turns(Factor::from_bits(bits))
}

fn of_angle(bits: i32, function: fn(Angle) -> Factor, exact: fn(f64) -> f64) -> f64 {
    (function(angle(bits)).real() - exact(angle(bits).real())) * f64::from(FACTOR)
}

fn of_radians(bits: i32, function: fn(F32) -> F32, exact: fn(f64) -> f64) -> f64 {
    let x = angle(bits).real() as f32;
    (f64::from(function(F32(x)).0) - exact(x.into())) * f64::from(FACTOR)
}

fn turn_ulps(radians: f64) -> f64 {
    radians.abs() / TAU * f64::from(FACTOR)
}

/// Above 1,024, a power's unit is one part in 2²⁶.
fn widened(bits: i32) -> f64 {
    (Fx::from_bits(bits).real().min(15.0) - 10.0)
        .exp2()
        .max(1.0)
}

/// An unrelated word of any length.
fn scrambled(bits: i32) -> i32 {
    bits.wrapping_mul(0x2c92_77b5).rotate_left(13) >> (bits & 31)
}

/// A point at this angle, of any size.
fn on_circle(bits: i32) -> [i32; 2] {
    let radius = f64::from(i32::MAX >> (Random::hash(bits as u32) % 28));
    <[f64; 2]>::from(angle(bits).real().sin_cos()).map(|it| (it * radius) as i32)
}

/// The neighbours of every power of two, and a spread of words of every length and both signs.
fn samples() -> impl Iterator<Item = i32> {
    let edges = (0..32).flat_map(|bit| (-3..=3).map(move |by| (1_i32 << bit).wrapping_add(by)));
    let spread = (0..100_000).map(|i: i32| i.wrapping_mul(0x61c8_8647) >> (i % 31));
    edges
        .chain(spread)
        .flat_map(|bits| [bits, bits.wrapping_neg()])
}

impl Function {
    fn check(&self, effort: Effort) -> Check {
        let bound = Bound::Worst(self.bound);
        let every = (effort == Effort::Long).then(|| self.domain.clone());
        let inputs = samples().chain(every.into_iter().flatten());
        let check = Check::new(self.name, "ulp", bound, inputs.map(self.error));
        let rivals = self.rivals.iter().map(|&(name, error)| {
            let inputs = samples().filter(|it| self.domain.contains(it));
            self.series(name, error, Errors::new(bound, inputs.map(error)))
        });
        let ours = self.series(self.name, self.error, check.errors.clone());
        let sweep = Sweep {
            label: self.plot.0,
            range: self.plot.2.map(f64::from),
            series: [ours].into_iter().chain(rivals).collect(),
        };
        Check {
            figure: Some(Figure::Sweep(sweep)),
            ..check
        }
    }

    fn series(&self, name: &'static str, error: Error, errors: Errors) -> Series {
        let (_, one, [first, last]) = self.plot;
        let width = (last - first) * one / COLUMNS;
        let column = |index: i32| {
            let start = (first * one + index * width).max(*self.domain.start());
            let inputs = (start..start + width).step_by((width as usize / 100) | 1);
            inputs.map(|it| error(it).abs()).fold(0.0, f64::max)
        };
        Series {
            name,
            errors,
            columns: (0..COLUMNS).map(column).collect(),
        }
    }
}

pub(super) fn measure(effort: Effort) -> Vec<Check> {
    let products = samples().map(|bits| {
        let [a, b] = [bits, scrambled(bits)].map(Fx::from_bits);
        ulps(mul(a, b), a.real() * b.real())
    });
    let degrees = (-40_000..40_000).map(|degrees| {
        (Angle::from_degrees(degrees).turns.real() - f64::from(degrees) / 360.0) * f64::from(FACTOR)
    });
    let rounded = [
        Check::new("mul", "ulp", Bound::Worst(ROUNDED), products),
        Check::new("Angle::from_degrees", "ulp", Bound::Worst(ROUNDED), degrees),
    ];
    FUNCTIONS
        .iter()
        .map(|it| it.check(effort))
        .chain(rounded)
        .collect()
}
