//! Vectors, quaternions and matrices against `f64`.

use glam::{DAffine3, DMat3, DQuat, DVec3};
use halation_core::math::{Affine, Angle, Direction, Factor, Fx, Quaternion, Vec3};
use halation_packer::bake;
use halation_tests::reference::numbers::Real;
use proptest::prelude::*;

use crate::inputs::{magnitude, rotation, seeded, wild, within};

/// A unit in the last place of an `Fx`, and of a `Factor`.
const FX: f64 = 1.0 / 65_536.0;
const FACTOR: f64 = FX / 256.0;
/// Rounding to nearest, with room for `f64`'s own.
const ROUNDED: f64 = 0.501;

/// Each component is within `bound` of the exact one.
#[track_caller]
fn assert_near<const N: usize>(
    result: impl Into<[f64; N]>,
    exact: impl Into<[f64; N]>,
    bound: f64,
) {
    let (result, exact) = (result.into(), exact.into());
    let is_near = result
        .iter()
        .zip(exact)
        .all(|(a, b)| (a - b).abs() <= bound);
    assert!(is_near, "{result:?} is not within {bound:e} of {exact:?}");
}

#[track_caller]
fn assert_linear_near(result: Affine, exact: DMat3, bound: f64) {
    assert_near(
        result.real().matrix3.to_cols_array(),
        exact.to_cols_array(),
        bound,
    );
}

/// The nearest that fits in 32 bits of this unit.
fn saturated(exact: DVec3, unit: f64) -> DVec3 {
    exact.map(|part| part.clamp(f64::from(i32::MIN) * unit, f64::from(i32::MAX) * unit))
}

fn quaternion() -> impl Strategy<Value = Quaternion> {
    rotation().prop_map(|turn| {
        let [x, y, z, scalar] = turn.to_array().map(Factor::from_num);
        Quaternion {
            vector: Direction::new(x, y, z),
            scalar,
        }
    })
}

/// Any rotation, scale, shear and mirroring that changes lengths by less than 4 times.
fn transform() -> impl Strategy<Value = Affine> {
    let scales = prop::array::uniform3(magnitude(0.25, 4.0));
    (rotation(), scales, any::<bool>(), rotation(), within(500.0)).prop_map(
        |(last, scales, is_mirrored, first, offset)| {
            let scales = DVec3::from(scales) * if is_mirrored { -1.0 } else { 1.0 };
            let outer = DAffine3::from_scale_rotation_translation(scales, last, offset);
            bake::affine(outer * DAffine3::from_quat(first)).unwrap()
        },
    )
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn any_points_round_or_saturate(a in wild::<Vec3>(), b in wild::<Vec3>(), t in wild::<i32>()) {
        let (x, y, t) = (a.real(), b.real(), Fx::from_bits(t));
        assert_near((a + b).real(), saturated(x + y, FX), 0.0);
        assert_near((a - b).real(), saturated(x - y, FX), 0.0);
        assert_near((-a).real(), saturated(-x, FX), 0.0);
        assert_near((a * t).real(), saturated(x * t.real(), FX), ROUNDED * FX);
        assert_near(a.cross(b).real(), saturated(x.cross(y), FX), 0.52 * FX);
        assert_near([a.dot(b).real(); 3], saturated(DVec3::splat(x.dot(y)), FX), 0.52 * FX);
        assert_near([a.length().real()], [x.length().min(Fx::MAX.real())], FX);
        assert_near(a.normalized().real(), x.normalize_or_zero(), FACTOR);
    }

    #[test]
    fn any_directions_round_or_saturate(a in wild::<Direction>(), b in wild::<Direction>(), t in wild::<i32>()) {
        let (x, y, t) = (a.real(), b.real(), Fx::from_bits(t));
        assert_near(a.times(t).real(), saturated(x * t.real(), FX), ROUNDED * FX);
        assert_near(a.cross(b).real(), saturated(x.cross(y), FACTOR), ROUNDED * FACTOR);
        assert_near([a.dot(b).real(); 3], saturated(DVec3::splat(x.dot(y)), FACTOR), ROUNDED * FACTOR);
        assert_near(a.normalized().real(), x.normalize_or_zero(), FACTOR);
    }

    #[test]
    fn a_blend_of_any_two_points_lies_between_them(a in wild::<Vec3>(), b in wild::<Vec3>(), t in 0..=1 << 16) {
        let t = Fx::from_bits(t);
        assert_near(a.lerp(b, t).real(), a.real().lerp(b.real(), t.real()), ROUNDED * FX);
    }

    #[test]
    fn quaternions_turn_as_floats_do(axis in wild::<Direction>(), angle in wild::<Angle>(), a in quaternion(), b in quaternion()) {
        if axis != Direction::ZERO {
            let exact = DQuat::from_axis_angle(axis.real().normalize(), angle.real());
            assert_near(Quaternion::about(axis, angle).real(), exact, 5.0 * FACTOR);
        }
        assert_near((a * b).real(), a.real() * b.real(), 1.5 * FACTOR);
        assert_near((a * a.conjugate()).real(), DQuat::IDENTITY, 3.0 * FACTOR);
        assert_linear_near(Affine::rotation(a), DMat3::from_quat(a.real()), FACTOR);
    }

    #[test]
    fn quaternions_blend_the_shorter_way(a in quaternion(), b in quaternion(), t in 0..=1 << 16, any in wild::<Quaternion>()) {
        let t = Fx::from_bits(t);
        assert_near(a.nlerp(b, t).real(), a.real().lerp(b.real(), t.real()), FACTOR);
        assert_near(any.normalized().real(), glam::DVec4::from(any.real()).normalize_or_zero(), FACTOR);
    }

    #[test]
    fn rotation_matrices_are_right_handed(angle in wild::<Angle>()) {
        assert_linear_near(Affine::rotation_x(angle), DMat3::from_rotation_x(angle.real()), FACTOR);
        assert_linear_near(Affine::rotation_y(angle), DMat3::from_rotation_y(angle.real()), FACTOR);
        assert_linear_near(Affine::rotation_z(angle), DMat3::from_rotation_z(angle.real()), FACTOR);
    }

    #[test]
    fn products_are_rounded_once(a in transform(), b in transform(), point in within(1000.0)) {
        let (exact, point) = (a.real() * b.real(), bake::point(point).unwrap());
        assert_linear_near(a * b, exact.matrix3, ROUNDED * FACTOR);
        assert_near((a * b).translation.real(), exact.translation, ROUNDED * FX);
        assert_near((a * point).real(), a.real().transform_point3(point.real()), ROUNDED * FX);
    }

    #[test]
    fn any_matrix_takes_any_point_to_the_nearest_that_fits(matrix in wild::<Affine>(), point in wild::<Vec3>()) {
        let exact = matrix.real().transform_point3(point.real());
        assert_near((matrix * point).real(), saturated(exact, FX), ROUNDED * FX);
    }

    #[test]
    fn inverses_and_normal_matrices_match(matrix in transform()) {
        let (inverse, exact) = (matrix.inverse().unwrap(), matrix.real().inverse());
        assert_linear_near(inverse, exact.matrix3, 4.0 * FACTOR);
        assert_near(inverse.translation.real(), exact.translation, 16.0 * FX);
        let normals = exact.matrix3.transpose();
        let longest = (0..3).map(|axis| normals.col(axis).length()).fold(0.0, f64::max);
        assert_linear_near(matrix.normal_matrix(), normals / longest, FACTOR);
        assert_eq!(matrix.is_mirroring(), matrix.real().matrix3.determinant() < 0.0);
    }

    #[test]
    fn a_matrix_that_flattens_space_has_no_inverse(mut matrix in transform(), row in 0..3_usize) {
        matrix.rows[row] = -matrix.rows[(row + 1) % 3];
        assert_eq!(matrix.inverse(), None);
    }

    #[test]
    fn look_at_matches(eye in within(500.0), turn in rotation(), distance in magnitude(0.01, 1000.0), lean in -2.0..2.0) {
        let [eye, target] = [eye, eye - turn * DVec3::Z * distance].map(|point| bake::point(point).unwrap());
        let up = bake::direction(turn * DVec3::new(0.0, 1.0, lean));
        let view = Affine::look_at(eye, target, up);
        let back = (eye.real() - target.real()).normalize();
        let right = up.real().cross(back).normalize();
        assert_linear_near(view, DMat3::from_cols(right, back.cross(right), back).transpose(), 3.0 * FACTOR);
        assert_near((view * eye).real(), DVec3::ZERO, FX);
    }

    #[test]
    fn look_at_is_always_a_rotation(eye in wild::<Vec3>(), target in wild::<Vec3>(), up in wild::<Direction>()) {
        for (target, up) in [(target, up), (eye, up), (target, (target - eye).normalized()), (target, Direction::ZERO)] {
            let linear = Affine::look_at(eye, target, up).real().matrix3;
            assert_near((linear * linear.transpose()).to_cols_array(), DMat3::IDENTITY.to_cols_array(), 5.0 * FACTOR);
            assert!(linear.determinant() > 0.0);
        }
    }

    #[test]
    fn extreme_matrices_and_quaternions_keep_their_promises(a in wild::<Affine>(), b in wild::<Affine>(), q in wild::<Quaternion>(), t in wild::<i32>()) {
        let linear = a.normal_matrix().real().matrix3;
        let longest = (0..3).map(|axis| linear.col(axis).length()).fold(0.0, f64::max);
        assert!(longest == 0.0 || (longest - 1.0).abs() < 2.0 * FACTOR);
        let blend = q.nlerp(q * q.conjugate(), Fx::from_bits(t)).real().length();
        assert!(blend == 0.0 || (blend - 1.0).abs() < 2.0 * FACTOR);
        // These have no exact answer that fits, and must only come back.
        std::hint::black_box((a.inverse(), (a * b).about(b.translation), Affine::rotation(q)));
    }
}
