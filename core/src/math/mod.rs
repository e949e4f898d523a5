//! Fixed-point numbers, vectors, quaternions and affine matrices.
//!
//! Results are rounded to nearest, and saturate where they do not fit.
//!
//! ```
//! use halation_core::math::{Affine, Angle, Direction, Vec3};
//!
//! let place = Affine::translation(Vec3::from_ints(3, 1, 2))
//!     * Affine::scale(Direction::from_ints(2, 1, 3))
//!     * Affine::rotation_x(Angle::from_degrees(90));
//! assert_eq!(place * Vec3::from_ints(1, 2, 3), Vec3::from_ints(5, -2, 8));
//! ```

mod affine;
mod angle;
mod curve;
mod functions;
#[cfg(feature = "micromath")]
mod micromath;
mod quaternion;
mod random;
pub(crate) mod reciprocal;
pub(crate) mod root;
mod vector;
pub(crate) mod wide;

pub use affine::Affine;
pub use angle::Angle;
pub use functions::{exp2, fine_log2, log2, mul, recip, sqrt};
pub use quaternion::Quaternion;
pub use random::Random;
pub use vector::{Direction, Vec3};

/// Lengths, colours and most parameters: ±32,768 in steps of 1/65,536.
///
/// `Fx::lit("0.25")` makes one at compile time.
pub type Fx = fixed::types::I16F16;

/// What multiplies a length: sines, unit vectors and matrix entries, ±128 in steps of 2⁻²⁴.
///
/// A rotation in [`Fx`] would move a point 500 m from the origin by 4 mm, which is pixels
/// to a camera standing there.
pub type Factor = fixed::types::I8F24;
