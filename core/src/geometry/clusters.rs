//! Drawing a mesh, a cluster at a time.
//!
//! Each step is a short loop of its own, so that it fits a board's registers and its flash cache:
//! sift out what misses the band, project the vertices, choose the triangles that show, light
//! their vertices, and draw them.

use bytemuck::{Pod, Zeroable};

use super::clip::Polygon;
use super::cull::Frustum;
use super::facing::{Chosen, draw_at_once};
use super::lighting::Lighter;
use super::orientation::handedness;
use super::pen::Pen;
use super::placement::Placement;
use super::sieve::{BATCH, Part, Sieve};
use super::vertices::{Points, Vertices};
use super::{Cluster, Mesh, Statistics};
use crate::lanes::{keep_rolled, three};
use crate::light::{Material, Shading};
use crate::raster::vertex::Zone;

/// Working memory for one cluster.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Corners {
    sieve: Sieve,
    placed: Placed,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Placed {
    vertices: Vertices,
    chosen: Chosen,
}

/// One mesh in one place, with everything that its clusters share.
pub struct MeshPass<'a> {
    placement: &'a Placement,
    lighter: Lighter<'a>,
    /// Whether each round draws back faces. What is blended has them first, and the rest last.
    rounds: &'static [bool],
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
    pub fn new(material: &Material<'_>, placement: &'a Placement, lighter: Lighter<'a>) -> Self {
        Self {
            placement,
            rounds: match (material.double_sided, material.blend.writes_depth()) {
                (false, _) => &[false],
                (true, true) => &[false, true],
                (true, false) => &[true, false],
            },
            is_flat: shading(lighter.mesh, material) == Shading::Flat,
            lighter,
        }
    }

    #[inline(never)]
    pub fn draw(
        &self,
        frustum: &Frustum,
        pen: &mut Pen<'_>,
        corners: &mut Corners,
        polygon: &mut Polygon,
    ) {
        let (mesh, eye) = (self.lighter.mesh, &self.lighter.orientation.eye);
        for cluster in mesh.clusters {
            let Some(cuts) = frustum.cuts(&cluster.bounds) else {
                continue;
            };
            if eye.as_ref().is_some_and(|eye| eye.sees_only_backs(cluster)) {
                continue;
            }
            let positions = slice(mesh.positions, cluster.first_vertex, cluster.vertex_count);
            let triangles = slice(
                mesh.triangles,
                cluster.first_triangle,
                cluster.triangle_count,
            );
            let mut count = Statistics::default();
            match (positions, triangles) {
                (Some(positions), Some(triangles)) if positions.len() <= Cluster::MAX_VERTICES => {
                    let part = corners.sieve.sift((frustum, cuts), positions, triangles);
                    if part.triangles.is_empty() {
                        continue;
                    }
                    let points = Points {
                        placement: self.placement,
                        window: pen.window(),
                        positions,
                        fine: mesh
                            .fine
                            .get(cluster.first_vertex as usize..)
                            .unwrap_or_default(),
                        is_needed: part.is_needed,
                    };
                    let is_unclipped =
                        points.place(cluster, self.lighter.simd, &mut corners.placed.vertices);
                    self.draw_part(
                        cluster,
                        (part, is_unclipped),
                        pen,
                        &mut corners.placed,
                        polygon,
                    );
                    count.clusters = 1;
                }
                _ => count.shortfalls = 1,
            }
            pen.statistics += count;
        }
    }

    #[inline(never)]
    fn draw_part(
        &self,
        cluster: &Cluster,
        (part, is_unclipped): (Part<'_>, bool),
        pen: &mut Pen<'_>,
        placed: &mut Placed,
        polygon: &mut Polygon,
    ) {
        let (lighter, first) = (&self.lighter, cluster.first_vertex as usize);
        let length = usize::from(cluster.vertex_count).min(Cluster::MAX_VERTICES);
        let is_plain = is_unclipped && !self.is_flat;
        lighter.map(first, &mut placed.vertices[..length]);
        for &is_back in self.rounds {
            let is_anticlockwise = is_back == lighter.orientation.is_mirrored;
            // White light costs less than finding out which vertices want it.
            if is_plain
                && lighter.light_whitely(
                    first,
                    &part.is_needed[..length],
                    is_back,
                    &mut placed.vertices,
                )
            {
                let count = match is_anticlockwise {
                    true => draw_at_once::<true>(part.triangles, &placed.vertices, pen),
                    false => draw_at_once::<false>(part.triangles, &placed.vertices, pen),
                };
                pen.count(count);
                continue;
            }
            for triangles in part.triangles.chunks(BATCH) {
                let Placed { vertices, chosen } = placed;
                match is_anticlockwise {
                    true => chosen.choose::<true>(triangles, vertices),
                    false => chosen.choose::<false>(triangles, vertices),
                }
                pen.count(chosen.count as usize);
                if chosen.count > 0 && !self.is_flat {
                    lighter.light(first, &chosen.is_wanted[..length], is_back, vertices);
                }
                match is_plain {
                    true => draw_plainly(placed, pen),
                    false => self.draw_carefully(first, is_back, pen, placed, polygon),
                }
            }
        }
    }

    #[inline(never)]
    fn draw_carefully(
        &self,
        first: usize,
        is_back: bool,
        pen: &mut Pen<'_>,
        placed: &mut Placed,
        polygon: &mut Polygon,
    ) {
        let (Placed { vertices, chosen }, mesh) = (placed, self.lighter.mesh);
        for indices @ [a, b, c] in chosen.iter() {
            if self.is_flat {
                let is_anticlockwise = is_back == self.lighter.orientation.is_mirrored;
                let as_given = if is_anticlockwise { [a, c, b] } else { indices };
                self.lighter.light_flat(first, as_given, is_back, vertices);
            }
            let [a, b, c] = three!(|i| &vertices[indices[i]]);
            if Zone::any([a.zone, b.zone, c.zone]) < Zone::CLIPPED {
                pen.draw(a, b, c);
                continue;
            }
            let (projector, mut points) = (&self.placement.projector, [[0; 3]; 3]);
            for ((corner, point), index) in polygon.corners.iter_mut().zip(&mut points).zip(indices)
            {
                let [position, fine] = [mesh.positions, mesh.fine]
                    .map(|all| all.get(first + index).unwrap_or(&[0; 3]));
                let clip @ [x, y, w] = self.placement.clip(position, fine);
                (corner.vertex, corner.clip) = (vertices[index], clip);
                *point = [x, y, projector.reach.unwrap_or(w)];
                keep_rolled();
            }
            // The determinant has the area's sign wherever the triangle is in front of the eye.
            if handedness(&points) <= 0 {
                pen.draw_clipped(polygon, projector, 1);
            }
        }
    }
}

#[inline(never)]
fn draw_plainly(placed: &Placed, pen: &mut Pen<'_>) {
    for triangle in placed.chosen.iter() {
        let [a, b, c] = triangle.map(|index| &placed.vertices[index]);
        pen.draw(a, b, c);
        keep_rolled();
    }
}

fn slice<T>(all: &[T], first: u32, count: u8) -> Option<&[T]> {
    all.get(first as usize..)?.get(..count.into())
}
