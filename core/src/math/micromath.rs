//! Conversions from micromath's float types, so that sensor drivers plug in.

use fixed::FixedI32;
use fixed::types::extra::LeEqU32;
use micromath::vector::F32x3;

use super::{Direction, Quaternion, Vec3};

/// Saturates, and takes NaN as zero, as a cast does.
fn to_fixed<F: LeEqU32>(value: f32) -> FixedI32<F> {
    FixedI32::from_bits((value * (1_u64 << F::U32) as f32) as i32)
}

impl From<F32x3> for Vec3 {
    fn from(v: F32x3) -> Self {
        [v.x, v.y, v.z].map(to_fixed).into()
    }
}

impl From<micromath::Quaternion> for Quaternion {
    fn from(q: micromath::Quaternion) -> Self {
        let vector = Direction::from([q.x(), q.y(), q.z()].map(to_fixed));
        Self {
            vector,
            scalar: to_fixed(q.w()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn components_keep_their_order_and_bad_floats_saturate() {
        let vector = Vec3::from(F32x3 {
            x: -2.0,
            y: f32::NAN,
            z: f32::INFINITY,
        });
        assert_eq!(vector, Vec3::from_ints(-2, 0, i32::MAX));
        let rotation = Quaternion::from(micromath::Quaternion::new(1.0, 2.0, 3.0, 4.0));
        assert_eq!(rotation.vector, Direction::from_ints(2, 3, 4));
        assert_eq!(rotation.scalar, 1);
    }
}
