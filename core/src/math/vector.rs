//! Points and directions.

use core::ops::{Add, Mul, Neg, Sub};

use bytemuck::{Pod, Zeroable};
use fixed::FixedI32;
use fixed::types::extra::LeEqU32;

use super::{Factor, Fx, root, wide};

macro_rules! vector {
    ($(#[$doc:meta])* $name:ident of $number:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
        #[repr(C)]
        pub struct $name {
            /// To the right.
            pub x: $number,
            /// Up.
            pub y: $number,
            /// Toward the viewer.
            pub z: $number,
        }

        impl $name {
            /// (0, 0, 0).
            pub const ZERO: Self = Self::from_ints(0, 0, 0);
            /// (1, 0, 0).
            pub const X: Self = Self::from_ints(1, 0, 0);
            /// (0, 1, 0).
            pub const Y: Self = Self::from_ints(0, 1, 0);
            /// (0, 0, 1).
            pub const Z: Self = Self::from_ints(0, 0, 1);

            /// A vector from its components.
            pub const fn new(x: $number, y: $number, z: $number) -> Self {
                Self { x, y, z }
            }

            /// A vector with three equal components.
            pub const fn splat(value: $number) -> Self {
                Self::new(value, value, value)
            }

            /// A vector from whole numbers.
            pub const fn from_ints(x: i32, y: i32, z: i32) -> Self {
                Self::new(
                    $number::ONE.saturating_mul_int(x),
                    $number::ONE.saturating_mul_int(y),
                    $number::ONE.saturating_mul_int(z),
                )
            }

            /// A vector from decimal literals, for constants.
            ///
            /// # Panics
            /// If one is not a number in range. In a `const`, that stops the build instead.
            pub const fn lit(x: &str, y: &str, z: &str) -> Self {
                Self::new($number::lit(x), $number::lit(y), $number::lit(z))
            }

            /// The components, x first.
            pub const fn to_array(self) -> [$number; 3] {
                [self.x, self.y, self.z]
            }

            pub(crate) fn bits(&self) -> &[i32; 3] {
                bytemuck::cast_ref(self)
            }

            pub(crate) fn from_bits(bits: [i32; 3]) -> Self {
                bytemuck::cast(bits)
            }

            fn combine(self, other: Self, op: fn($number, $number) -> $number) -> Self {
                Self::new(op(self.x, other.x), op(self.y, other.y), op(self.z, other.z))
            }

            /// The dot product, rounded once.
            pub fn dot(self, other: Self) -> $number {
                const BITS: u32 = $number::FRAC_NBITS;
                $number::from_bits(wide::scaled_dot::<BITS, 3>(self.bits(), other.bits(), 0))
            }

            /// The right-handed cross product, rounded once.
            pub fn cross(self, other: Self) -> Self {
                let [x, y, z] = wide::cross(self.bits(), other.bits());
                let round = |exact| wide::descale(exact, $number::FRAC_NBITS as i32);
                Self::from_bits([round(x), round(y), round(z)])
            }

            /// The length, within ½ unit in the last place.
            pub fn length(self) -> $number {
                $number::from_bits(root::nearest(wide::squares(self.bits())))
            }

            /// The unit vector that points the same way, within 1 unit in the last place. Zero
            /// stays zero.
            pub fn normalized(self) -> Direction {
                Direction::from_bits(unit(self.bits()))
            }

            /// The point `t` of the way to `other`, rounded once.
            pub fn lerp(self, other: Self, t: Fx) -> Self {
                // The difference of the two may not fit, though every point between them does.
                let weights = [Fx::ONE.saturating_sub(t), t].map(Fx::to_bits);
                let (from, to) = (self.bits(), other.bits());
                let part = |i: usize| wide::scaled_dot::<16, 2>(&[from[i], to[i]], &weights, 0);
                Self::from_bits([part(0), part(1), part(2)])
            }
        }

        impl From<[$number; 3]> for $name {
            fn from([x, y, z]: [$number; 3]) -> Self {
                Self { x, y, z }
            }
        }

        impl Add for $name {
            type Output = Self;

            #[cfg_attr(target_os = "none", inline(never))]
            fn add(self, other: Self) -> Self {
                self.combine(other, $number::saturating_add)
            }
        }

        impl Sub for $name {
            type Output = Self;

            #[cfg_attr(target_os = "none", inline(never))]
            fn sub(self, other: Self) -> Self {
                self.combine(other, $number::saturating_sub)
            }
        }

        impl Neg for $name {
            type Output = Self;

            fn neg(self) -> Self {
                Self::ZERO - self
            }
        }

        impl<F: LeEqU32> Mul<FixedI32<F>> for $name {
            type Output = Self;

            fn mul(self, factor: FixedI32<F>) -> Self {
                Self::from_bits(scaled(self.bits(), factor.to_bits(), F::I32))
            }
        }
    };
}

vector! {
    /// A point or an offset, in right-handed coordinates.
    ///
    /// ```
    /// use halation_core::math::Vec3;
    ///
    /// assert_eq!((Vec3::from_ints(4, 4, 12) - Vec3::X).length(), 13);
    /// ```
    Vec3 of Fx
}

vector! {
    /// A direction, a normal or a row of a matrix: a short vector with finer steps than [`Vec3`].
    Direction of Factor
}

impl Direction {
    /// The offset that goes `distance` along this direction.
    pub fn times(self, distance: Fx) -> Vec3 {
        Vec3::from_bits(scaled(
            self.bits(),
            distance.to_bits(),
            Factor::FRAC_NBITS as i32,
        ))
    }
}

#[cfg_attr(target_os = "none", inline(never))]
fn scaled(bits: &[i32; 3], factor: i32, shift: i32) -> [i32; 3] {
    let [x, y, z] = *bits;
    let times = |c| match shift {
        16 => wide::mul_q16(c, factor),
        24 => wide::scaled_dot::<24, 1>(&[c], &[factor], 0),
        _ => wide::descale(wide::product(c, factor), shift),
    };
    [times(x), times(y), times(z)]
}

/// A vector of any scale, brought to length 1 in [`Factor`] bits.
#[cfg_attr(target_os = "none", inline(never))]
pub(super) fn unit<const N: usize>(vector: &[i32; N]) -> [i32; N] {
    let (inverse, mut unit) = (root::inverse(wide::squares(vector)), *vector);
    for part in &mut unit {
        *part = inverse.times(*part, Factor::FRAC_NBITS as i32);
    }
    unit
}
