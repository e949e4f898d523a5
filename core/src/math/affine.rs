//! Affine matrices: composed once, then applied to many points.

use core::ops::Mul;

use bytemuck::{Pod, Zeroable};

use super::reciprocal::Reciprocal;
use super::vector::unit;
use super::{Angle, Direction, Factor, Quaternion, Vec3, wide};

const FACTOR_BITS: i32 = Factor::FRAC_NBITS as i32;

/// `p' = rows · p + translation`, on column vectors. In a product the rightmost acts first.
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

    /// The matrix of a unit quaternion.
    pub fn rotation(rotation: Quaternion) -> Self {
        let Quaternion { vector, scalar } = rotation;
        Self::linear(Self::IDENTITY.rows.map(|axis| {
            let across = axis.cross(vector + vector);
            axis + across * scalar + across.cross(vector)
        }))
    }

    /// The view matrix of a camera at `eye`, which then looks down -z at `target`.
    pub fn look_at(eye: Vec3, target: Vec3, up: Direction) -> Self {
        let across = |a: Direction, b: Direction| {
            Direction::from_bits(unit(wide::cross(a.bits(), b.bits())))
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
        [0, 1, 2].map(|i| self.rows.map(|row| row.to_array()[i]).into())
    }

    /// The linear part applied to a direction.
    pub fn transform_direction(&self, direction: Direction) -> Direction {
        Direction::from_bits(self.apply(direction.bits(), &[0; 3]))
    }

    /// The offset is added before saturating, since it may bring the result back into range.
    fn apply(&self, vector: &[i32; 3], offset: &[i32; 3]) -> [i32; 3] {
        core::array::from_fn(|i| {
            let offset = i64::from(offset[i]) << FACTOR_BITS;
            let sum = wide::dot(self.rows[i].bits(), vector).saturating_add(offset);
            wide::descale(sum, FACTOR_BITS)
        })
    }

    /// Whether it turns a right hand into a left one.
    pub fn is_mirroring(&self) -> bool {
        Cofactors::of(self).determinant < 0
    }

    /// The matrix that undoes this one, unless it flattens space or its inverse does not fit.
    pub fn inverse(&self) -> Option<Self> {
        Cofactors::of(self).inverse(self.translation)
    }

    /// The matrix for normals: the inverse transpose, scaled so that its longest column has
    /// length 1. Under a rotation and a uniform scale, unit normals stay unit normals.
    pub fn normal_matrix(&self) -> Self {
        Cofactors::of(self).normal_matrix()
    }
}

/// What the inverse, the normal matrix and the handedness all come from.
pub(crate) struct Cofactors {
    rows: [[i32; 3]; 3],
    pub determinant: i64,
    /// The inverse transpose is `rows / determinant / 2^shift`.
    shift: i32,
}

impl Cofactors {
    pub fn of(matrix: &Affine) -> Self {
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

    /// Rows over `divisor * 2^shift`, with the determinant's sign.
    fn divide(&self, rows: [[i32; 3]; 3], divisor: u32, shift: i32) -> Affine {
        let mut inverse = Reciprocal::fine(divisor);
        if self.determinant < 0 {
            inverse.mantissa = -inverse.mantissa;
        }
        let entries: [i32; 9] = bytemuck::cast(rows);
        Affine::linear(bytemuck::cast(
            entries.map(|c| inverse.times(c, FACTOR_BITS - shift)),
        ))
    }

    pub fn inverse(&self, translation: Vec3) -> Option<Affine> {
        let ([determinant], shift) = wide::fit([self.determinant], 30);
        let mut inverse = self.divide(
            self.columns(),
            determinant.unsigned_abs(),
            shift + self.shift,
        );
        inverse.translation = -(inverse * translation);
        let entries: &[i32; 12] = bytemuck::cast_ref(&inverse);
        let fits = entries
            .iter()
            .all(|entry| entry.unsigned_abs() < i32::MAX as u32);
        (determinant != 0 && fits).then_some(inverse)
    }

    pub fn normal_matrix(&self) -> Affine {
        let longest = self
            .columns()
            .iter()
            .map(|c| wide::dot(c, c))
            .fold(0, i64::max);
        self.divide(self.rows, longest.unsigned_abs().isqrt() as u32, 0)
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
        Self {
            rows: self.rows.map(|row| transposed.transform_direction(row)),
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
