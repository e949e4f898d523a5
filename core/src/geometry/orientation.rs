//! How a mesh is turned: what that does to its normals, its winding and its cones.

use super::cull::Eye;
use super::placement::{bits, rescale};
use super::{Mesh, View};
use crate::lanes::{Lanes, One, keep_rolled, three};
use crate::light::{Lighting, Material, Surface, UNIT_BITS, dot, measured, normalize};
use crate::math::{Affine, wide};

#[derive(Default)]
pub struct Orientation {
    pub is_mirrored: bool,
    /// If clusters can be culled by their cones.
    pub eye: Option<Eye>,
    /// The lights in the mesh's own space, if they can be used there.
    pub turned_lights: Option<Lighting>,
    normal_matrix: [[i32; 3]; 3],
    /// Otherwise the transform changes the lengths of normals.
    is_rotation: bool,
    /// From the grid to view space: the whole parts of the weights, and their 65,536ths.
    weights: [[[i32; 3]; 2]; 3],
    translation: [i32; 3],
}

impl Orientation {
    #[inline(never)]
    pub fn set(
        &mut self,
        view: &View,
        mesh: &Mesh<'_>,
        material: &Material<'_>,
        to_view: &Affine,
        surface: &Surface<'_>,
    ) {
        let mut columns = to_view.columns().map(|column| *column.bits());
        // Each column gets a scale of its own, so that a squashed axis keeps its precision.
        let mut powers = [0; 3];
        for (column, power) in columns.iter_mut().zip(&mut powers) {
            *power = 30 - bits(&[*column]);
            *column = rescale(*column, *power);
            keep_rolled();
        }
        self.is_mirrored = handedness(&columns) < 0;
        let can_cull = !material.double_sided && mesh.clusters.len() > 1;
        if can_cull || surface.is_lit() {
            self.find_normal_matrix(&columns, powers);
        }
        if can_cull && self.is_rotation {
            let (exponent, is_perspective) = (mesh.exponent, view.reach.is_none());
            self.eye = Some(Eye::new(
                to_view,
                &self.normal_matrix,
                exponent,
                is_perspective,
            ));
        }
        if surface.needs_position() {
            self.find_weights(to_view, mesh.exponent);
        } else if surface.is_lit() && self.is_rotation {
            let lights = self.turned_lights.insert(view.lighting.clone());
            lights.turn_back(&self.normal_matrix);
        }
    }

    /// The inverse transpose, scaled so that its longest column is a unit vector.
    fn find_normal_matrix(&mut self, columns: &[[i32; 3]; 3], powers: [i32; 3]) {
        let (most, sign) = (
            powers[0].max(powers[1]).max(powers[2]),
            1 - 2 * i32::from(self.is_mirrored),
        );
        let narrow = columns.map(|column| rescale(column, -16));
        let (mut cofactors, mut longest) = ([[0; 3]; 3], [0; 3]);
        for (j, cofactor) in cofactors.iter_mut().enumerate() {
            let (a, b) = (narrow[[1, 2, 0][j]], narrow[[2, 0, 1][j]]);
            let cross = [(1, 2), (2, 0), (0, 1)].map(|(i, k)| sign * (a[i] * b[k] - a[k] * b[i]));
            *cofactor = rescale(cross, powers[j] - most);
            keep_rolled();
        }
        let power = 14 - bits(&cofactors);
        for cofactor in &mut cofactors {
            *cofactor = rescale(*cofactor, power);
            if product(cofactor, cofactor) > product(&longest, &longest) {
                longest = *cofactor;
            }
            keep_rolled();
        }
        let length = measured(longest.map(One));
        self.is_rotation = true;
        for (j, cofactor) in cofactors.iter_mut().enumerate() {
            *cofactor = rescale(
                cofactor.map(|it| it * length.inverse.0),
                length.power.0 - 15,
            );
            for (row, &entry) in self.normal_matrix.iter_mut().zip(&*cofactor) {
                row[j] = entry;
            }
            keep_rolled();
        }
        for (j, column) in cofactors.iter().enumerate() {
            let square = (product(column, column) >> UNIT_BITS) - (1 << UNIT_BITS);
            let across = product(column, &cofactors[[1, 2, 0][j]]) >> UNIT_BITS;
            self.is_rotation &= square.abs().max(across.abs()) < 20;
            keep_rolled();
        }
    }

    fn find_weights(&mut self, to_view: &Affine, exponent: i8) {
        self.translation = *to_view.translation.bits();
        let power = i32::from(exponent).min(15) - 7;
        for (weights, row) in self.weights.iter_mut().zip(&to_view.rows) {
            let row = row.bits().map(One);
            let part = |power: i32| three!(|i| row[i].shift_by(One(power.max(-31))).0);
            *weights = [part(power - 16), part(power).map(|it| it & 0xffff)];
            keep_rolled();
        }
    }

    /// One of the mesh's normals, in the space of the lights.
    #[inline(always)]
    pub fn toward_lights<L: Lanes>(&self, normal: [L; 3]) -> [L; 3] {
        if self.turned_lights.is_some() {
            return normal;
        }
        let turned = three!(|i| {
            let [x, y, z] = self.normal_matrix[i];
            (normal[0] * x + normal[1] * y + normal[2] * z) >> UNIT_BITS
        });
        if self.is_rotation {
            turned
        } else {
            normalize(turned)
        }
    }

    /// A vertex in view space, as `Fx` bits. It is for surfaces that need a position.
    #[inline(always)]
    pub fn locate<L: Lanes>(&self, position: [L; 3], fine: Option<[L; 3]>) -> [L; 3] {
        three!(|i| {
            let [whole, part] = self.weights[i];
            let terms = three!(|j| position[j] * whole[j] + ((position[j] * part[j]) >> 16));
            let mut sum = terms[0] + terms[1] + terms[2] + self.translation[i];
            if let Some(fine) = fine {
                let terms = three!(|j| (fine[j] * whole[j]) >> 16);
                sum = sum + terms[0] + terms[1] + terms[2];
            }
            sum
        })
    }
}

#[cfg_attr(target_os = "none", inline(never))]
fn product(a: &[i32; 3], b: &[i32; 3]) -> i32 {
    dot(a.map(One), b.map(One)).0
}

/// The sign of the determinant.
#[inline(never)]
pub fn handedness([a, b, c]: &[[i32; 3]; 3]) -> i64 {
    wide::dot(a, &wide::fit(wide::cross(b, c), 30).0).signum()
}
