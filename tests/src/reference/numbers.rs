//! The core's values as floats. Every conversion is exact.

use std::f64::consts::TAU;

use glam::{DAffine3, DMat3, DQuat, DVec3};
use halation_core::image::Color;
use halation_core::math::{Affine, Angle, Direction, Factor, Fx, Quaternion, Vec3};

/// A fixed-point value that has a floating-point twin.
pub trait Real {
    /// The twin's type.
    type Float;

    /// The same value in floating point.
    fn real(self) -> Self::Float;
}

macro_rules! real {
    ($($fixed:ty => $float:ty, |$value:ident| $twin:expr;)*) => {$(
        impl Real for $fixed {
            type Float = $float;

            fn real(self) -> $float {
                let $value = self;
                $twin
            }
        }
    )*};
}

real! {
    Fx => f64, |number| number.to_num();
    Factor => f64, |number| number.to_num();
    Angle => f64, |angle| angle.turns.real() * TAU;
    Vec3 => DVec3, |point| point.to_array().map(Real::real).into();
    Direction => DVec3, |direction| direction.to_array().map(Real::real).into();
    Color => DVec3, |color| color.to_array().map(Real::real).into();
    Quaternion => DQuat, |turn| DQuat::from_vec4(turn.vector.real().extend(turn.scalar.real()));
    Affine => DAffine3, |matrix| {
        let [x, y, z] = matrix.rows.map(Real::real);
        let linear = DMat3::from_cols(x, y, z).transpose();
        DAffine3::from_mat3_translation(linear, matrix.translation.real())
    };
}
