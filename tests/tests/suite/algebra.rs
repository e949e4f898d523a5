//! What matrices and quaternions promise where no float result applies.

use glam::DMat3;
use halation_core::math::{Affine, Direction, Fx, Quaternion, Vec3};
use halation_tests::accuracy::algebra::{FACTOR, transform};
use halation_tests::reference::numbers::Real;
use proptest::prelude::*;

use crate::inputs::{seeded, wild};

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn a_mirror_is_known_by_its_determinant(matrix in transform()) {
        assert_eq!(matrix.is_mirroring(), matrix.real().matrix3.determinant() < 0.0);
    }

    #[test]
    fn a_matrix_that_flattens_space_has_no_inverse(mut matrix in transform(), row in 0..3_usize) {
        matrix.rows[row] = -matrix.rows[(row + 1) % 3];
        assert_eq!(matrix.inverse(), None);
    }

    #[test]
    fn look_at_is_always_a_rotation(eye in wild::<Vec3>(), target in wild::<Vec3>(), up in wild::<Direction>()) {
        for (target, up) in [(target, up), (eye, up), (target, (target - eye).normalized()), (target, Direction::ZERO)] {
            let linear = Affine::look_at(eye, target, up).real().matrix3;
            assert!((linear * linear.transpose()).abs_diff_eq(DMat3::IDENTITY, 5.0 * FACTOR));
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
