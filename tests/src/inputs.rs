//! What the property tests share: a fixed seed, and strategies for common inputs.

use bytemuck::Pod;
use glam::{DQuat, DVec3};
use halation_core::geometry::{Precision, Projection};
use halation_core::image::Size;
use halation_core::math::{Angle, Fx, Vec3};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::scene::size;

/// The same cases on every run. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` ask for others.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(0x4841_4c41),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// So many values of a strategy, the same on every run.
pub fn cases<S: Strategy>(strategy: S, count: usize) -> Vec<S::Value> {
    let mut runner = TestRunner::new(seeded(1));
    let mut next = || strategy.new_tree(&mut runner).expect("few are rejected");
    (0..count).map(|_| next().current()).collect()
}

/// Words of every length, and often the extremes.
pub fn word() -> impl Strategy<Value = i32> + Clone {
    prop_oneof![
        4 => (any::<i32>(), 0..32).prop_map(|(bits, shift)| bits >> shift),
        1 => prop::sample::select(&[i32::MIN, -i32::MAX, -1, 0, 1, 1 << 16, 1 << 24, i32::MAX]),
    ]
}

/// Any value that is made of words.
pub fn wild<T: Pod + std::fmt::Debug>() -> impl Strategy<Value = T> + Clone {
    vec(word(), size_of::<T>().div_ceil(4)).prop_map(|words| {
        bytemuck::pod_read_unaligned(&bytemuck::cast_slice(&words)[..size_of::<T>()])
    })
}

/// A point in a cube round the origin.
pub fn within(reach: f64) -> impl Strategy<Value = DVec3> + Clone {
    prop::array::uniform3(-reach..reach).prop_map(DVec3::from)
}

/// A number whose logarithm is evenly spread.
pub fn magnitude(least: f64, most: f64) -> impl Strategy<Value = f64> + Clone {
    (least.ln()..most.ln()).prop_map(f64::exp)
}

/// Any rotation.
pub fn rotation() -> impl Strategy<Value = DQuat> + Clone {
    within(4.0).prop_map(DQuat::from_scaled_axis)
}

/// Either precision.
pub fn precision() -> impl Strategy<Value = Precision> + Clone {
    prop::sample::select(&[Precision::Fast, Precision::Fine])
}

/// Frames up to a size, and often a single row, column or pixel.
pub fn frame_size(width: u16, height: u16) -> impl Strategy<Value = Size> + Clone {
    let side = |most: u16| prop_oneof![7 => 1..=most, 1 => Just(1)];
    (side(width), side(height)).prop_map(|(width, height)| size(width, height))
}

/// A lens of each kind. Those that have a height get about this one.
pub fn lens(height: f64) -> impl Strategy<Value = Projection> + Clone {
    let sized = (0.5..2.0).prop_map(move |part: f64| Fx::from_num(height * part));
    let eye = (-1.0..1.0, -1.0..1.0, 0.5..3.0).prop_map(move |(x, y, z): (f64, f64, f64)| {
        Vec3::from([x, y, z].map(|part| Fx::from_num(height * part)))
    });
    prop_oneof![
        2 => (20..120).prop_map(|degrees| Projection::Perspective { fov: Angle::from_degrees(degrees) }),
        1 => sized.clone().prop_map(|height| Projection::Orthographic { height }),
        1 => (eye, sized).prop_map(|(eye, height)| Projection::OffAxis { eye, height }),
    ]
}
