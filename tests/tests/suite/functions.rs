//! Functions of one number against `f64`, to the bounds that their documentation states.

use std::f64::consts::TAU;

use halation_core::math::{Angle, Factor, Fx, exp2, log2, recip, sqrt};
use halation_tests::reference::numbers::Real;

/// The error in units in the last place, from the nearest number that fits.
fn ulps(result: Fx, exact: f64) -> f64 {
    (result.real() - exact.clamp(Fx::MIN.real(), Fx::MAX.real())).abs() / Fx::DELTA.real()
}

/// `error` takes an input's bits, and is scaled so that 1 is the bound.
fn check(name: &str, inputs: impl Iterator<Item = i32>, error: impl Fn(i32) -> f64) {
    let errors = inputs.map(|bits| (error(bits), bits));
    let (worst, bits) = errors.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    println!("{name}: {worst:.3} of its bound");
    assert!(
        worst <= 1.0,
        "{name} errs by {worst} times its bound at bits {bits:#x}"
    );
}

/// The neighbours of every power of two, and a spread of words of every length and both signs.
fn samples() -> impl Iterator<Item = i32> + Clone {
    let edges = (0..32).flat_map(|bit| (-3..=3).map(move |by| (1_i32 << bit).wrapping_add(by)));
    let spread = (0..200_000).map(|i: i32| i.wrapping_mul(0x61c8_8647) >> (i % 31));
    edges
        .chain(spread)
        .flat_map(|bits| [bits, bits.wrapping_neg()])
}

fn check_roots_and_powers(inputs: impl Iterator<Item = i32> + Clone) {
    let of = |function: fn(Fx) -> Fx, exact: fn(f64) -> f64| {
        move |bits| {
            ulps(
                function(Fx::from_bits(bits)),
                exact(Fx::from_bits(bits).real()),
            )
        }
    };
    check("sqrt", inputs.clone(), of(sqrt, |x| x.max(0.0).sqrt()));
    check("recip", inputs.clone(), of(recip, f64::recip));
    check("log2", inputs.clone(), of(log2, |x| x.max(0.0).log2()));
    check("exp2", inputs, |bits| {
        let one_part_in_2_26 = f64::from(exp2(Fx::from_bits(bits)).to_bits()) / f64::from(1 << 26);
        of(exp2, f64::exp2)(bits) / one_part_in_2_26.max(1.0)
    });
}

fn check_sines(inputs: impl Iterator<Item = i32> + Clone) {
    let of = |function: fn(Angle) -> Factor, exact: fn(f64) -> f64| {
        move |bits| {
            let angle = Angle::from_turns(Factor::from_bits(bits));
            (function(angle).real() - exact(angle.real())).abs() / Factor::DELTA.real()
        }
    };
    check("sin", inputs.clone(), of(Angle::sin, f64::sin));
    check("cos", inputs, of(Angle::cos, f64::cos));
}

fn check_atan2(inputs: impl Iterator<Item = i32>) {
    check("atan2", inputs, |bits| {
        let unrelated = bits.wrapping_mul(0x2c92_77b5).rotate_left(13) >> (bits & 31);
        let others = [unrelated, bits, bits.wrapping_neg(), 0, 1 << 16, i32::MIN];
        let errors = others
            .into_iter()
            .flat_map(|other| [[bits, other], [other, bits]])
            .map(|pair| {
                let [y, x] = pair.map(Fx::from_bits);
                (Angle::atan2(y, x).real() - y.real().atan2(x.real())).abs()
            });
        errors.fold(0.0, f64::max) / TAU / Factor::DELTA.real()
    });
}

#[test]
fn sampled_roots_and_powers_keep_their_bounds() {
    check_roots_and_powers(samples());
}

#[test]
fn sampled_trigonometry_keeps_its_bounds() {
    check_sines(samples());
    check_atan2(samples().step_by(3));
}

#[test]
fn whole_degrees_are_the_nearest_angle() {
    check("from_degrees", -40_000..40_000, |degrees| {
        let turns = Angle::from_degrees(degrees).turns.real();
        (turns - f64::from(degrees) / 360.0).abs() / Factor::DELTA.real() * 2.0
    });
}

#[test]
#[ignore = "tries 50 million inputs"]
fn roots_and_powers_keep_their_bounds_for_every_input_within_256_and_many_beyond() {
    check_roots_and_powers(-256 << 16..=256 << 16);
    check_roots_and_powers((i32::MIN..=i32::MAX).step_by(257));
}

#[test]
#[ignore = "tries every angle of a turn"]
fn trigonometry_keeps_its_bounds_all_round_the_circle() {
    check_sines(0..1 << 24);
    check_atan2((i32::MIN..=i32::MAX).step_by(257));
}
