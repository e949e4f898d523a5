//! Bones, and the way from their poses to their matrices.

use bytemuck::{Pod, Zeroable};

use super::quick::{self, chain, product, transform};
use super::split;
use crate::math::reciprocal::Reciprocal;
use crate::math::{Affine, Direction, Factor, Fx, Quaternion, Vec3};

const UNSCALED: Direction = Direction::splat(Factor::ONE);

/// A bone's place in its parent: scaled, then rotated, then moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Pose {
    /// Where its origin is.
    pub translation: Vec3,
    /// Of any length up to 1.4, so that blends need no square root.
    pub rotation: Quaternion,
    /// Along its own axes.
    pub scale: Direction,
}

impl Pose {
    /// Unturned and unscaled, at `translation`.
    pub const fn at(translation: Vec3) -> Self {
        Self {
            translation,
            rotation: Quaternion::IDENTITY,
            scale: UNSCALED,
        }
    }

    /// The pose `t` of the shorter way to `other`.
    pub fn mix(&self, other: &Self, t: Fx) -> Self {
        let [from, to]: [[i32; 4]; 2] = bytemuck::cast([self.rotation, other.rotation]);
        let roughly = |i: usize| (from[i] >> 12).wrapping_mul(to[i] >> 12);
        let is_opposed = (0..4).map(roughly).fold(0, i32::wrapping_add) < 0;
        let toward = if is_opposed { t.saturating_neg() } else { t };
        let weights = [Fx::ONE.saturating_sub(t), toward].map(|it| it.to_bits() << 8);
        let part = |i: usize| product(from[i], weights[0]).wrapping_add(product(to[i], weights[1]));
        let between = |a: Direction, b| if a == b { a } else { a.lerp(b, t) };
        Self {
            translation: self.translation + quick::part(other.translation - self.translation, t),
            rotation: bytemuck::cast([0, 1, 2, 3].map(part)),
            scale: between(self.scale, other.scale),
        }
    }

    /// From the bone's space to its parent's.
    pub fn matrix(&self) -> Affine {
        let mut matrix = rotation(self.rotation);
        if self.scale != UNSCALED {
            matrix = matrix * Affine::scale(self.scale);
        }
        matrix.translation = self.translation;
        matrix
    }
}

/// The matrix of a quaternion that need not be of length 1, from 32-bit products.
fn rotation(quaternion: Quaternion) -> Affine {
    if quaternion.vector == Direction::ZERO {
        return Affine::IDENTITY;
    }
    let parts: [i32; 4] = bytemuck::cast(quaternion);
    // A short one is lengthened, to keep its precision.
    let largest = parts.iter().fold(0, |all, it| all | it.unsigned_abs());
    let doublings = match largest >> 22 {
        0 => 22 - (largest | 1).ilog2(),
        _ => 0,
    };
    let [x, y, z, w] = parts.map(|c| (((c << doublings >> 9) + 1) >> 1).clamp(-23_000, 23_000));
    let inverse = Reciprocal::fine((x * x + y * y + z * z + w * w) as u32);
    let inverse = inverse.times(1 << 30, 22);
    let mut entries = [
        -(y * y + z * z),
        x * y - z * w,
        x * z + y * w,
        x * y + z * w,
        -(x * x + z * z),
        y * z - x * w,
        x * z - y * w,
        y * z + x * w,
        -(x * x + y * y),
    ];
    for (index, entry) in entries.iter_mut().enumerate() {
        let diagonal = i32::from(index % 4 == 0) << 24;
        *entry = (product(*entry, inverse) >> 3) + diagonal;
    }
    Affine::linear(bytemuck::cast(entries))
}

/// One part of a skeleton.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Bone {
    /// An earlier bone that carries it. Any other number is none.
    pub parent: u32,
    /// Its pose where no clip says otherwise.
    pub rest: Pose,
    /// From the skin's space to its own: glTF's inverse bind matrix.
    pub unbind: Affine,
}

/// Bones, and a place for two matrices for each.
///
/// ```
/// use halation_core::math::{Affine, Vec3};
/// use halation_core::motion::{Bone, Pose, Skeleton};
///
/// let poses = [Pose::at(Vec3::ZERO), Pose::at(Vec3::X)];
/// let bone = |parent, rest| Bone { parent, rest, unbind: Affine::IDENTITY };
/// let (mut locals, mut matrices) = ([Affine::IDENTITY; 2], [Affine::IDENTITY; 2]);
/// let bones = &[bone(u32::MAX, poses[0]), bone(0, poses[1])];
/// let mut arm = Skeleton { bones, locals: &mut locals, matrices: &mut matrices };
/// arm.pose(&poses);
/// arm.bend(&mut [(0, Vec3::X, Vec3::Y)].into_iter());
/// assert!((matrices[1].translation - Vec3::Y).length() < 0.001);
/// ```
pub struct Skeleton<'a> {
    /// Parents come before their children.
    pub bones: &'a [Bone],
    /// From each bone to its parent.
    pub locals: &'a mut [Affine],
    /// From each bone to the skeleton's space.
    pub matrices: &'a mut [Affine],
}

impl Skeleton<'_> {
    /// Later bones are left out.
    pub const MAX_BONES: usize = 256;

    fn count(&self) -> usize {
        let room = self.locals.len().min(self.matrices.len());
        self.bones.len().min(room).min(Self::MAX_BONES)
    }

    /// Sets every matrix from a pose for each bone.
    pub fn pose(&mut self, poses: &[Pose]) {
        for (index, pose) in poses.iter().enumerate().take(self.count()) {
            self.locals[index] = pose.matrix();
            self.follow_parent(index);
        }
    }

    fn follow_parent(&mut self, index: usize) {
        let (parent, local) = (self.bones[index].parent as usize, &self.locals[index]);
        self.matrices[index] = match self.matrices[..index].get(parent) {
            Some(parent) => chain(parent, local),
            None => *local,
        };
    }

    /// Turns some bones about their origins, and takes their children along. Each item is a bone, a
    /// point in its own space, and where in the skeleton's space to aim that point. They come in
    /// the order of the bones.
    pub fn bend(&mut self, aims: &mut dyn Iterator<Item = (u32, Vec3, Vec3)>) {
        let (mut aims, mut has_moved) = (aims.peekable(), [false; Self::MAX_BONES]);
        for index in 0..self.count() {
            if has_moved.get(self.bones[index].parent as usize) == Some(&true) {
                has_moved[index] = true;
                self.follow_parent(index);
            }
            if let Some((_, tip, target)) = aims.next_if(|it| it.0 as usize == index) {
                has_moved[index] |= aim(&mut self.matrices[index], tip, target);
            }
        }
    }
}

/// Returns whether it turned.
fn aim(matrix: &mut Affine, tip: Vec3, target: Vec3) -> bool {
    let (origin, tip) = (matrix.translation, transform(matrix, &tip));
    if tip == target {
        return false;
    }
    let [from, to] = [tip, target].map(|it| split(it - origin).0);
    // Half of (a × b, 1 + a · b) is the turn from a to b, and no longer than 1.
    let [a, b] = [from, to].map(|it| *it.bits());
    let across = |i: usize, j: usize| product(a[i], b[j]).wrapping_sub(product(a[j], b[i])) >> 1;
    let turn = rotation(Quaternion {
        vector: Direction::from_bits([across(1, 2), across(2, 0), across(0, 1)]),
        scalar: Factor::from_bits((quick::dot(&a, &b) >> 1) + (1 << 23)),
    });
    matrix.rows = quick::turn(&turn, matrix);
    true
}
