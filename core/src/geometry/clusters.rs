//! Drawing a mesh, a cluster at a time.
//!
//! A cluster's vertices are all projected, but lit only when a visible triangle needs them.

use super::clip::Polygon;
use super::cull::Frustum;
use super::orientation::Orientation;
use super::pen::Pen;
use super::placement::{Placement, join};
use super::projector::Corner;
use super::{Cluster, Mesh, Statistics, View};
use crate::lanes::{One, keep_rolled, three};
use crate::light::{Material, Sample, Shading, Surface, normalize};
use crate::math::wide;
use crate::raster::vertex::UV;
use crate::raster::{Outline, Window};

pub type Corners = [Corner; Cluster::MAX_VERTICES];

/// Values of [`Corner::shaded_side`].
const FRONT: u16 = 1;
const BACK: u16 = 2;

/// One mesh in one place, with everything that its clusters share.
pub struct MeshPass<'a> {
    view: &'a View,
    mesh: &'a Mesh<'a>,
    placement: &'a Placement,
    surface: &'a Surface<'a>,
    orientation: &'a Orientation,
    /// What a clockwise and an anticlockwise triangle show, or 0 if they are not drawn.
    sides: [u16; 2],
    is_flat: bool,
}

/// What a mesh can be shaded with: without normals, only its faces have any.
pub fn shading(mesh: &Mesh<'_>, material: &Material<'_>) -> Shading {
    match material.shading {
        Shading::Gouraud | Shading::Phong if mesh.normals.is_empty() => Shading::Flat,
        shading => shading,
    }
}

impl<'a> MeshPass<'a> {
    pub fn new(
        view: &'a View,
        mesh: &'a Mesh<'a>,
        material: &Material<'_>,
        placement: &'a Placement,
        surface: &'a Surface<'a>,
        orientation: &'a Orientation,
    ) -> Self {
        let back = if material.double_sided { BACK } else { 0 };
        let sides = if orientation.is_mirrored {
            [FRONT, back]
        } else {
            [back, FRONT]
        };
        Self {
            view,
            mesh,
            placement,
            surface,
            orientation,
            sides,
            is_flat: shading(mesh, material) == Shading::Flat,
        }
    }

    pub fn draw(
        &self,
        frustum: &Frustum,
        pen: &mut Pen<'_>,
        corners: &mut Corners,
        polygon: &mut Polygon,
    ) {
        for cluster in self.mesh.clusters {
            if frustum.excludes(&cluster.bounds)
                || self
                    .orientation
                    .eye
                    .as_ref()
                    .is_some_and(|eye| eye.sees_only_backs(cluster))
            {
                continue;
            }
            let first = cluster.first_vertex as usize;
            let positions = part(
                self.mesh.positions,
                cluster.first_vertex,
                cluster.vertex_count,
            );
            let triangles = part(
                self.mesh.triangles,
                cluster.first_triangle,
                cluster.triangle_count,
            );
            let mut count = Statistics::default();
            match (positions, triangles) {
                (Some(positions), Some(triangles)) if positions.len() <= Cluster::MAX_VERTICES => {
                    self.place(positions, first, pen, corners);
                    self.draw_triangles(triangles, first, pen, corners, polygon);
                    count.clusters = 1;
                }
                _ => count.shortfalls = 1,
            }
            pen.statistics += count;
        }
    }

    #[inline(never)]
    fn place(&self, positions: &[[i16; 3]], first: usize, pen: &Pen<'_>, corners: &mut Corners) {
        let (used, spare) = corners.split_at_mut(positions.len().min(Cluster::MAX_VERTICES));
        // A stray index must not find what another band's cluster left here.
        for corner in spare {
            corner.outside = Corner::MISSING;
        }
        let projector = &self.placement.projector;
        for (index, (position, corner)) in positions.iter().zip(used).enumerate() {
            let clip = self.placement.clip_narrowly(position);
            if self.placement.is_plain(clip) {
                (corner.clip, corner.shaded_side) = (clip, 0);
                projector.project_coarsely(clip, &mut corner.vertex);
                corner.note_sides(&pen.window);
            } else {
                self.place_carefully(position, first + index, &pen.window, corner);
            }
            keep_rolled();
        }
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn place_carefully(
        &self,
        position: &[i16; 3],
        vertex: usize,
        window: &Window,
        corner: &mut Corner,
    ) {
        let clip = self.placement.clip(position, &self.fine(vertex));
        self.placement.projector.place(corner, clip, window);
    }

    #[inline(always)]
    fn fine(&self, vertex: usize) -> [i16; 3] {
        self.mesh.fine.get(vertex).copied().unwrap_or_default()
    }

    #[inline(never)]
    fn draw_triangles(
        &self,
        triangles: &[[u8; 3]],
        first: usize,
        pen: &mut Pen<'_>,
        corners: &mut Corners,
        polygon: &mut Polygon,
    ) {
        for triangle in triangles {
            let indices = three!(|i| usize::from(triangle[i]) % Cluster::MAX_VERTICES);
            let [a, b, c] = three!(|i| corners[indices[i]].outside);
            if a & b & c != 0 {
                continue;
            }
            if (a | b | c) & Corner::CLIP_MASK != 0 || self.is_flat {
                self.draw_copy(indices, first, pen, corners, polygon);
                continue;
            }
            let places = three!(|i| corners[indices[i]].vertex.screen);
            // Desktops get meshes with more triangles than pixels. On a board the test would not pay.
            if cfg!(not(target_os = "none")) && Outline::is_speck(places) {
                continue;
            }
            let area = Outline::area(places);
            let Some(side) = self.side(area < 0) else {
                continue;
            };
            for index in indices {
                if corners[index].shaded_side != side {
                    self.shade(&mut corners[index], first + index, side);
                }
            }
            let [a, b, c] = three!(|i| &corners[indices[i]].vertex);
            pen.draw(a, b, c);
        }
    }

    /// The side of a triangle that shows, if it is drawn.
    #[inline(always)]
    fn side(&self, is_anticlockwise: bool) -> Option<u16> {
        Some(self.sides[usize::from(is_anticlockwise)]).filter(|&side| side != 0)
    }

    /// For a triangle that needs corners of its own, to clip or to shade flat.
    #[inline(never)]
    fn draw_copy(
        &self,
        indices: [usize; 3],
        first: usize,
        pen: &mut Pen<'_>,
        corners: &Corners,
        polygon: &mut Polygon,
    ) {
        let projector = &self.placement.projector;
        let shared = indices.map(|index| &corners[index % Cluster::MAX_VERTICES]);
        if shared
            .iter()
            .any(|corner| corner.outside == Corner::MISSING)
        {
            return;
        }
        let area = if shared.iter().any(|corner| corner.needs_clipping()) {
            // The determinant has the area's sign wherever the triangle is in front of the eye.
            let [a, b, c] = shared.map(|corner| {
                [
                    corner.clip[0],
                    corner.clip[1],
                    projector.reach.unwrap_or(corner.clip[2]),
                ]
            });
            -wide::dot(&a, &wide::fit(wide::cross(&b, &c), 30).0).signum()
        } else {
            Outline::area(shared.map(|corner| corner.vertex.screen))
        };
        let Some(side) = self.side(area < 0) else {
            return;
        };
        let vertices = indices.map(|index| first + index);
        let face = self.is_flat.then(|| self.face(vertices, shared));
        for ((corner, shared), vertex) in polygon.corners.iter_mut().zip(shared).zip(vertices) {
            *corner = *shared;
            match face {
                Some((normal, middle)) => self.shade_as(corner, vertex, side, normal, middle),
                None => self.shade(corner, vertex, side),
            }
        }
        pen.draw_clipped(polygon, projector, area.signum());
    }

    /// A triangle's normal in the mesh's grid, and its middle in clip space.
    fn face(&self, vertices: [usize; 3], corners: [&Corner; 3]) -> ([i32; 3], [i32; 3]) {
        let [a, b, c] = vertices.map(|vertex| {
            join(
                self.mesh.positions.get(vertex).unwrap_or(&[0; 3]),
                &self.fine(vertex),
            )
        });
        let edge = |to: [i32; 3]| three!(|i| (to[i] >> 1) - (a[i] >> 1));
        let (normal, _) = wide::fit(wide::cross(&edge(b), &edge(c)), 20);
        let third =
            |corner: &&Corner, i: usize| (wide::product(corner.clip[i], 0x5555_5555) >> 32) as i32;
        (
            normalize(normal.map(One)).map(|c| c.0),
            three!(|i| corners.iter().map(|corner| third(corner, i)).sum()),
        )
    }

    #[inline(never)]
    fn shade(&self, corner: &mut Corner, vertex: usize, side: u16) {
        let normal = self.mesh.normals.get(vertex).unwrap_or(&[0; 3]);
        let normal = three!(|i| normal[i].into());
        if self.orientation.turned_lights.is_some() && side == FRONT {
            self.fill_slots(corner, vertex, normal, None);
            corner.shaded_side = FRONT;
        } else {
            self.shade_as(corner, vertex, side, normal, corner.clip);
        }
    }

    #[inline(never)]
    fn shade_as(
        &self,
        corner: &mut Corner,
        vertex: usize,
        side: u16,
        normal: [i32; 3],
        clip: [i32; 3],
    ) {
        let normal = self.orientation.toward_lights(if side == BACK {
            normal.map(i32::wrapping_neg)
        } else {
            normal
        });
        let position = self.surface.needs_position().then(|| {
            self.view
                .unproject(clip, self.placement.projector.unit_bits)
        });
        self.fill_slots(corner, vertex, normal, position);
        corner.shaded_side = side;
    }

    #[inline(always)]
    fn fill_slots(
        &self,
        corner: &mut Corner,
        vertex: usize,
        normal: [i32; 3],
        position: Option<[i32; 3]>,
    ) {
        let color = self
            .mesh
            .colors
            .get(vertex)
            .copied()
            .unwrap_or([u8::MAX; 4]);
        let slots = &mut corner.vertex.slots;
        [slots[UV], slots[UV + 1]] = self.mesh.uvs.get(vertex).copied().unwrap_or_default();
        self.surface.shade(
            &Sample {
                normal,
                position,
                color,
            },
            slots,
        );
    }
}

fn part<T>(all: &[T], first: u32, count: u8) -> Option<&[T]> {
    all.get(first as usize..)?.get(..count.into())
}
