//! Skinned animation, with hair and cloth.
//!
//! A [`Mixer`] samples [`Clip`]s into [`Pose`]s, and a [`Skeleton`] turns those into matrices. A
//! [`Solver`] takes that motion as one force among others, and its joints bend the skeleton. A
//! [`Skin`] then gives an ordinary mesh to draw. Each part works alone, in the caller's memory.

mod capsule;
mod clip;
mod quick;
mod skeleton;
mod skin;
mod solver;

pub use capsule::Capsule;
pub use clip::{Channel, Clip, Mixer};
pub(crate) use quick::{along, transform};
pub use skeleton::{Bone, Pose, Skeleton};
pub use skin::{Deformer, Skin, Weights};
pub use solver::{Conditions, Joint, Link, Solver};

use crate::lanes::One;
use crate::light::{dot, normalize};
use crate::math::{Direction, Fx, Vec3};

/// An offset's direction and length, at a fifth of the cost of [`Vec3::normalized`] and
/// [`Vec3::length`]. The direction is good to 14 bits, and the length to 21.
pub(crate) fn split(offset: Vec3) -> (Direction, Fx) {
    let rough = normalize(offset.bits().map(One));
    // One Newton step on the length, or a link would shiver with the rounding of `normalize`.
    let lack = (One(1 << 28) - dot(rough, rough)) >> 4;
    let direction = Direction::from_bits(rough.map(|c| ((c << 10) + ((c * lack) >> 15)).0));
    (direction, quick::along(offset, direction))
}

/// The largest of an offset's coordinates, whatever its sign.
#[inline(never)]
fn reach(offset: Vec3) -> Fx {
    let [x, y, z] = offset.to_array().map(Fx::saturating_abs);
    x.max(y).max(z)
}
