//! Affine matrices: composed once, then applied to many points.

use core::ops::Mul;

use bytemuck::{Pod, Zeroable};

use super::reciprocal::Reciprocal;
use super::vector::unit;
use super::{Angle, Direction, Factor, Quaternion, Vec3, root, wide};

const FACTOR_BITS: i32 = Factor::FRAC_NBITS as i32;

/// `p' = rows · p + translation`, on column vectors. In a product the rightmost acts first.
/// Each number of a product is rounded once.
///
/// Entries of the linear part stay within ±128. Larger and much smaller scales belong in the
/// mesh's own [`exponent`](crate::geometry::Mesh::exponent), where the packer puts them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Affine {
    /// The linear part. Its columns are the images of the axes.
    pub rows: [Direction; 3],
    /// The image of the origin.
    pub translation: Vec3,
}

impl Affine {
    /// Changes nothing.
    pub const IDENTITY: Self = Self::linear([Direction::X, Direction::Y, Direction::Z]);

    /// A matrix with no translation.
    pub const fn linear(rows: [Direction; 3]) -> Self {
        Self {
            rows,
            translation: Vec3::ZERO,
        }
    }

    /// Moves by `offset`.
    pub const fn translation(offset: Vec3) -> Self {
        Self {
            translation: offset,
            ..Self::IDENTITY
        }
    }

    /// Scales each axis by its own factor.
    pub const fn scale(factors: Direction) -> Self {
        let mut rows = [Direction::ZERO; 3];
        (rows[0].x, rows[1].y, rows[2].z) = (factors.x, factors.y, factors.z);
        Self::linear(rows)
    }

    /// Adds `xy` times y and `xz` times z to x, and `yz` times z to y.
    pub const fn shear(xy: Factor, xz: Factor, yz: Factor) -> Self {
        let mut matrix = Self::IDENTITY;
        (matrix.rows[0].y, matrix.rows[0].z, matrix.rows[1].z) = (xy, xz, yz);
        matrix
    }

    /// Turns y toward z.
    pub fn rotation_x(angle: Angle) -> Self {
        Self::turn(1, 2, angle)
    }

    /// Turns z toward x.
    pub fn rotation_y(angle: Angle) -> Self {
        Self::turn(2, 0, angle)
    }

    /// Turns x toward y.
    pub fn rotation_z(angle: Angle) -> Self {
        Self::turn(0, 1, angle)
    }

    fn turn(from: usize, to: usize, angle: Angle) -> Self {
        let (sin, cos) = angle.sin_cos();
        let mut rows = Self::IDENTITY.rows.map(Direction::to_array);
        (rows[from][from], rows[from][to]) = (cos, -sin);
        (rows[to][from], rows[to][to]) = (sin, cos);
        Self::linear(rows.map(Direction::from))
    }

    /// The matrix of a unit quaternion, within 1 unit in the last place.
    pub fn rotation(rotation: Quaternion) -> Self {
        let [x, y, z, w]: [i32; 4] = bytemuck::cast(rotation);
        let [x2, y2, z2] = *(rotation.vector + rotation.vector).bits();
        let [less_x, less_y, less_z, less_w] = [x, y, z, w].map(i32::saturating_neg);
        let entry = |doubled, other| wide::scaled_dot::<24, 2>(&doubled, &other, 0);
        let diagonal =
            |doubled, other| wide::scaled_dot::<24, 2>(&doubled, &other, Factor::ONE.to_bits());
        Self::linear(bytemuck::cast([
            diagonal([y2, z2], [less_y, less_z]),
            entry([x2, z2], [y, less_w]),
            entry([x2, y2], [z, w]),
            entry([x2, z2], [y, w]),
            diagonal([x2, z2], [less_x, less_z]),
            entry([y2, x2], [z, less_w]),
            entry([x2, y2], [z, less_w]),
            entry([y2, x2], [z, w]),
            diagonal([x2, y2], [less_x, less_y]),
        ]))
    }

    /// The view matrix of a camera at `eye`, which then looks down -z at `target`. Its rotation
    /// is within 3 units in the last place.
    pub fn look_at(eye: Vec3, target: Vec3, up: Direction) -> Self {
        let across = |a: Direction, b: Direction| {
            Direction::from_bits(unit(&wide::fit(wide::cross(a.bits(), b.bits()), 29).0))
        };
        let back = if eye == target {
            Direction::Z
        } else {
            (eye - target).normalized()
        };
        // Looking straight along `up` leaves the roll free.
        let rights = [up, -Direction::Z, Direction::Y]
            .into_iter()
            .map(|up| across(up, back));
        let right = { rights }
            .find(|&right| right != Direction::ZERO)
            .unwrap_or(Direction::X);
        Self::linear([right, back.cross(right), back]) * Self::translation(-eye)
    }

    /// The same transform, acting about `pivot` in place of the origin.
    pub fn about(self, pivot: Vec3) -> Self {
        Self::translation(pivot) * self * Self::translation(-pivot)
    }

    /// The images of the three axes.
    pub fn columns(&self) -> [Direction; 3] {
        let [a, b, c] = &self.rows;
        [
            [a.x, b.x, c.x].into(),
            [a.y, b.y, c.y].into(),
            [a.z, b.z, c.z].into(),
        ]
    }

    /// The linear part applied to a direction.
    pub fn transform_direction(&self, direction: Direction) -> Direction {
        Direction::from_bits(self.apply(direction.bits(), &[0; 3]))
    }

    /// The offset is added before saturating, since it may bring the result back into range.
    fn apply(&self, vector: &[i32; 3], offset: &[i32; 3]) -> [i32; 3] {
        let row = |i: usize| wide::scaled_dot::<24, 3>(vector, self.rows[i].bits(), offset[i]);
        [row(0), row(1), row(2)]
    }

    /// Whether it turns a right hand into a left one.
    pub fn is_mirroring(&self) -> bool {
        Cofactors::of(self).determinant < 0
    }

    /// The matrix that undoes this one, unless it flattens space or its inverse does not fit.
    /// For scales from ¼ to 4 it is within 4 units in the last place, and a translation of up to
    /// 500 within 16.
    pub fn inverse(&self) -> Option<Self> {
        Cofactors::of(self).inverse(self.translation)
    }

    /// The matrix for normals: the inverse transpose, scaled so that its longest column has
    /// length 1. Under a rotation and a uniform scale, unit normals stay unit normals. For scales
    /// from ¼ to 4 it is within 1 unit in the last place.
    pub fn normal_matrix(&self) -> Self {
        Cofactors::of(self).normal_matrix()
    }
}

/// What the inverse, the normal matrix and the handedness all come from.
struct Cofactors {
    rows: [[i32; 3]; 3],
    determinant: i64,
    /// The inverse transpose is `rows / determinant / 2^shift`.
    shift: i32,
}

impl Cofactors {
    fn of(matrix: &Affine) -> Self {
        let entries: [i32; 9] = bytemuck::cast(matrix.rows);
        let (entries, shift) = wide::fit(entries.map(i64::from), 30);
        let [a, b, c]: [[i32; 3]; 3] = bytemuck::cast(entries);
        let exact = [
            wide::cross(&b, &c),
            wide::cross(&c, &a),
            wide::cross(&a, &b),
        ];
        let rows: [[i32; 3]; 3] = bytemuck::cast(wide::fit::<9>(bytemuck::cast(exact), 30).0);
        Self {
            rows,
            determinant: wide::dot(&a, &rows[0]),
            shift: shift - FACTOR_BITS,
        }
    }

    fn columns(&self) -> [[i32; 3]; 3] {
        [0, 1, 2].map(|i| self.rows.map(|row| row[i]))
    }

    /// Rows times `inverse / 2^shift`, with the determinant's sign.
    fn divide(&self, rows: [[i32; 3]; 3], mut inverse: Reciprocal, shift: i32) -> Affine {
        if self.determinant < 0 {
            inverse.mantissa = -inverse.mantissa;
        }
        let entries: [i32; 9] = bytemuck::cast(rows);
        Affine::linear(bytemuck::cast(
            entries.map(|c| inverse.times(c, FACTOR_BITS - shift)),
        ))
    }

    fn inverse(&self, translation: Vec3) -> Option<Affine> {
        let ([determinant], shift) = wide::fit([self.determinant], 30);
        let mut inverse = self.divide(
            self.columns(),
            Reciprocal::fine(determinant.unsigned_abs()),
            shift + self.shift,
        );
        inverse.translation = -(inverse * translation);
        let entries: &[i32; 12] = bytemuck::cast_ref(&inverse);
        let fits = entries
            .iter()
            .all(|entry| entry.unsigned_abs() < i32::MAX as u32);
        (determinant != 0 && fits).then_some(inverse)
    }

    fn normal_matrix(&self) -> Affine {
        let longest = self.columns().iter().map(wide::squares).fold(0, u64::max);
        self.divide(self.rows, root::inverse(longest), 0)
    }
}

impl Default for Affine {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mul for Affine {
    type Output = Self;

    #[cfg_attr(target_os = "none", inline(never))]
    fn mul(self, first: Self) -> Self {
        let transposed = Self::linear(first.columns());
        let row = |i: usize| transposed.transform_direction(self.rows[i]);
        Self {
            rows: [row(0), row(1), row(2)],
            translation: self * first.translation,
        }
    }
}

impl Mul<Vec3> for Affine {
    type Output = Vec3;

    #[cfg_attr(target_os = "none", inline(never))]
    fn mul(self, point: Vec3) -> Vec3 {
        Vec3::from_bits(self.apply(point.bits(), self.translation.bits()))
    }
}
