//! Rotations that compose and blend without gimbal lock.

use core::ops::Mul;

use bytemuck::{Pod, Zeroable};

use super::vector::unit;
use super::{Angle, Direction, Factor, Fx, wide};

/// A rotation. [`Affine::rotation`](super::Affine::rotation) turns it into a matrix.
///
/// ```
/// use halation_core::math::{Affine, Angle, Direction, Quaternion, Vec3};
///
/// let eighth = Quaternion::about(Direction::Z, Angle::from_degrees(45));
/// assert_eq!(Affine::rotation(eighth * eighth) * Vec3::X, Vec3::Y);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Quaternion {
    /// The axis times the sine of half the angle.
    pub vector: Direction,
    /// The cosine of half the angle.
    pub scalar: Factor,
}

impl Quaternion {
    /// No rotation.
    pub const IDENTITY: Self = Self {
        vector: Direction::ZERO,
        scalar: Factor::ONE,
    };

    /// A right-handed rotation about an axis of any length, within 5 units in the last place.
    pub fn about(axis: Direction, angle: Angle) -> Self {
        let (sin, cos) = angle.half().sin_cos();
        Self {
            vector: axis.normalized() * sin,
            scalar: cos,
        }
    }

    /// The opposite rotation.
    pub fn conjugate(self) -> Self {
        Self {
            vector: -self.vector,
            ..self
        }
    }

    /// Brought back to length 1, as is needed after many products, within 1 unit in the last place.
    pub fn normalized(self) -> Self {
        bytemuck::cast(unit(&self.bits()))
    }

    /// The rotation about `t` of the shorter way to `other`: a normalised linear blend,
    /// within 1 unit in the last place.
    pub fn nlerp(self, other: Self, t: Fx) -> Self {
        let (from, to) = (self.bits(), other.bits());
        let toward = if wide::dot(&from, &to) < 0 {
            t.saturating_neg()
        } else {
            t
        };
        let weights = [Fx::ONE.saturating_sub(t), toward].map(Fx::to_bits);
        let blend = [0, 1, 2, 3].map(|i| wide::dot(&[from[i], to[i]], &weights));
        bytemuck::cast(unit(&wide::fit(blend, 29).0))
    }

    fn bits(self) -> [i32; 4] {
        bytemuck::cast(self)
    }
}

impl Default for Quaternion {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// The right-hand rotation acts first. It is within 1 unit in the last place.
impl Mul for Quaternion {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let ([x, y, z, w], [first @ .., last]) = (self.bits(), other.bits());
        let [less_x, less_y, less_z] = *self.conjugate().vector.bits();
        let part = |terms, fourth| {
            let offset = wide::scaled_dot::<24, 1>(&[fourth], &[last], 0);
            wide::scaled_dot::<24, 3>(&first, &terms, offset)
        };
        bytemuck::cast([
            part([w, less_z, y], x),
            part([z, w, less_x], y),
            part([less_y, x, w], z),
            part([less_x, less_y, less_z], w),
        ])
    }
}
