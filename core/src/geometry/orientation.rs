//! How a mesh is turned: what that does to its normals, its winding and its cones.

use super::cull::Eye;
use super::{Mesh, View};
use crate::lanes::{One, three};
use crate::light::{Lighting, Material, Surface, UNIT_BITS, dot, normalize};
use crate::math::{Affine, Cofactors, Factor, wide};

pub struct Orientation {
    pub is_mirrored: bool,
    /// If clusters can be culled by their cones.
    pub eye: Option<Eye>,
    /// The lights in the mesh's own space, if they can be used there.
    pub turned_lights: Option<Lighting>,
    normal_matrix: [[i32; 3]; 3],
    /// Otherwise the transform changes the lengths of normals.
    is_rotation: bool,
}

impl Orientation {
    #[inline(never)]
    pub fn new(
        view: &View,
        mesh: &Mesh<'_>,
        material: &Material<'_>,
        to_view: &Affine,
        surface: &Surface<'_>,
    ) -> Self {
        let cofactors = Cofactors::of(to_view);
        let dropped = (Factor::FRAC_NBITS - UNIT_BITS) as i32;
        let normal_matrix = cofactors
            .normal_matrix()
            .rows
            .map(|row| row.bits().map(|c| wide::descale(c.into(), dropped)));
        let is_rotation = [(0, 0), (1, 1), (2, 2), (0, 1), (1, 2), (2, 0)]
            .into_iter()
            .all(|(i, j)| {
                let product =
                    dot(normal_matrix[i].map(One), normal_matrix[j].map(One)).0 >> UNIT_BITS;
                product.abs_diff(i32::from(i == j) << UNIT_BITS) < 16
            });
        let can_cull = !material.double_sided && mesh.clusters.len() > 1;
        let from_view = can_cull
            .then(|| cofactors.inverse(to_view.translation))
            .flatten();
        Self {
            is_mirrored: cofactors.determinant < 0,
            eye: from_view
                .and_then(|from_view| Eye::new(&from_view, mesh.exponent, view.reach.is_none())),
            turned_lights: (is_rotation && !surface.needs_position())
                .then(|| view.lighting.before(&normal_matrix)),
            normal_matrix,
            is_rotation,
        }
    }

    /// One of the mesh's normals, in the space of the lights.
    #[inline(always)]
    pub fn toward_lights(&self, normal: [i32; 3]) -> [i32; 3] {
        if self.turned_lights.is_some() {
            return normal;
        }
        let turned = three!(|i| dot(self.normal_matrix[i].map(One), normal.map(One)) >> UNIT_BITS);
        if self.is_rotation {
            turned
        } else {
            normalize(turned)
        }
        .map(|c| c.0)
    }
}
