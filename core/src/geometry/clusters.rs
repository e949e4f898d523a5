//! Drawing a mesh, a cluster at a time.
//!
//! Each step is a short loop of its own, so that it fits a board's registers and its flash cache:
//! project every vertex, choose the triangles that show, light their vertices, and draw them.

use bytemuck::{Pod, Zeroable};

use super::clip::Polygon;
use super::cull::Frustum;
use super::lighting::{Lighter, Numbers};
use super::orientation::handedness;
use super::pen::Pen;
use super::placement::Placement;
use super::projector::Corner;
use super::{Cluster, Mesh, Statistics};
use crate::lanes::{keep_rolled, three};
use crate::light::{Material, Shading};
use crate::raster::vertex::{Vertex, Zone};
use crate::raster::{Window, area, first_pixel};

pub type Vertices = [Vertex; Cluster::MAX_VERTICES];

/// The zone of a vertex that the cluster does not have.
const MISSING: Zone = Zone::new(0, u16::MAX);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Corners {
    vertices: Vertices,
    /// Only for a cluster that may need clipping.
    clips: [[i32; 3]; Cluster::MAX_VERTICES],
}

/// The triangles that show one side, and the vertices that they use.
struct Choice {
    triangles: [u8; 256],
    count: u8,
    is_wanted: [bool; Cluster::MAX_VERTICES],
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
            if frustum.excludes(&cluster.bounds)
                || eye.as_ref().is_some_and(|eye| eye.sees_only_backs(cluster))
            {
                continue;
            }
            let positions = part(mesh.positions, cluster.first_vertex, cluster.vertex_count);
            let triangles = part(
                mesh.triangles,
                cluster.first_triangle,
                cluster.triangle_count,
            );
            let mut count = Statistics::default();
            match (positions, triangles) {
                (Some(positions), Some(triangles)) if positions.len() <= Cluster::MAX_VERTICES => {
                    self.draw_cluster(cluster, (positions, triangles), pen, corners, polygon);
                    count.clusters = 1;
                }
                _ => count.shortfalls = 1,
            }
            pen.statistics += count;
        }
    }

    #[inline(never)]
    fn draw_cluster(
        &self,
        cluster: &Cluster,
        (positions, triangles): (&[[i16; 3]], &[[u8; 3]]),
        pen: &mut Pen<'_>,
        corners: &mut Corners,
        polygon: &mut Polygon,
    ) {
        // A stray index must not find what another band's cluster left here.
        for vertex in corners.vertices.iter_mut().skip(positions.len()) {
            vertex.zone = MISSING;
        }
        let (first, is_plain) = (
            cluster.first_vertex as usize,
            self.placement.is_plain(&cluster.bounds),
        );
        if is_plain {
            place_plainly(
                self.placement,
                positions,
                &pen.window,
                &mut corners.vertices,
            );
        } else {
            let fine = self.lighter.mesh.fine.get(first..).unwrap_or_default();
            place_carefully(self.placement, [positions, fine], &pen.window, corners);
        }
        for &is_back in self.rounds {
            let is_anticlockwise = is_back == self.lighter.orientation.is_mirrored;
            let mut choice = Choice {
                triangles: [0; 256],
                count: 0,
                is_wanted: [false; Cluster::MAX_VERTICES],
            };
            self.choose(triangles, is_anticlockwise, corners, &mut choice);
            if choice.count == 0 {
                continue;
            }
            if !self.is_flat {
                let numbers =
                    Numbers::of(&choice.is_wanted[..positions.len().min(Cluster::MAX_VERTICES)]);
                self.lighter
                    .light(first, &numbers, is_back, &mut corners.vertices);
            }
            let chosen = &choice.triangles[..choice.count.into()];
            let is_simple = is_plain && !self.is_flat;
            for triangle in chosen
                .iter()
                .filter_map(|&it| triangles.get(usize::from(it)))
            {
                let indices = indices(triangle);
                if !is_simple {
                    if self.is_flat {
                        self.lighter
                            .light_flat(first, indices, is_back, &mut corners.vertices);
                    }
                    if Zone::any(three!(|i| corners.vertices[indices[i]].zone)) >= Zone::CLIPPED {
                        self.draw_clipped(indices, is_anticlockwise, pen, corners, polygon);
                        continue;
                    }
                }
                let [a, b, c] = three!(|i| &corners.vertices[indices[i]]);
                pen.draw(a, b, c);
            }
            pen.count(chosen.len());
        }
    }

    #[inline(never)]
    fn choose(
        &self,
        triangles: &[[u8; 3]],
        is_anticlockwise: bool,
        corners: &Corners,
        choice: &mut Choice,
    ) {
        let mut count = 0_u8;
        for (number, triangle) in triangles.iter().enumerate() {
            keep_rolled();
            let indices = indices(triangle);
            let zones = three!(|i| corners.vertices[indices[i]].zone);
            if zones[0] == zones[1] && zones[0] == zones[2] {
                continue;
            }
            let places = three!(|i| corners.vertices[indices[i]].screen);
            let is_negative = match Zone::any(zones) {
                // Desktops get meshes with more triangles than pixels. On a board this would not pay.
                0 if cfg!(not(target_os = "none")) && is_speck(places) => continue,
                0 => area(places) < 0,
                _ => match self.faces_at_edge(triangle, corners) {
                    Some(is_negative) => is_negative,
                    None => continue,
                },
            };
            if is_negative == is_anticlockwise {
                choice.triangles[usize::from(count)] = number as u8;
                count = count.wrapping_add(1);
                for index in indices {
                    choice.is_wanted[index] = true;
                }
            }
        }
        choice.count = count;
    }

    /// Whether a triangle that leaves the frame runs anticlockwise. `None` if it cannot show.
    #[cold]
    #[inline(never)]
    fn faces_at_edge(&self, triangle: &[u8; 3], corners: &Corners) -> Option<bool> {
        let indices = indices(triangle);
        let zones = three!(|i| corners.vertices[indices[i]].zone);
        if Zone::all(zones) != 0 || Zone::any(zones) == MISSING.beyond() {
            return None;
        }
        if Zone::any(zones) < Zone::CLIPPED {
            let has_rows = zones[0].row() != zones[1].row() || zones[0].row() != zones[2].row();
            return has_rows.then(|| area(three!(|i| corners.vertices[indices[i]].screen)) < 0);
        }
        // The determinant has the area's sign wherever the triangle is in front of the eye.
        let points = three!(|i| {
            let [x, y, w] = corners.clips[indices[i]];
            [x, y, self.placement.projector.reach.unwrap_or(w)]
        });
        Some(handedness(&points) > 0)
    }

    #[inline(never)]
    fn draw_clipped(
        &self,
        indices: [usize; 3],
        is_anticlockwise: bool,
        pen: &mut Pen<'_>,
        corners: &Corners,
        polygon: &mut Polygon,
    ) {
        for (corner, index) in polygon.corners.iter_mut().zip(indices) {
            let index = index % Cluster::MAX_VERTICES;
            *corner = Corner {
                vertex: corners.vertices[index],
                clip: corners.clips[index],
            };
            keep_rolled();
        }
        let winding = if is_anticlockwise { -1 } else { 1 };
        pen.draw_clipped(polygon, &self.placement.projector, winding);
    }
}

#[inline(never)]
fn place_plainly(
    placement: &Placement,
    positions: &[[i16; 3]],
    window: &Window,
    vertices: &mut Vertices,
) {
    for (position, vertex) in positions.iter().zip(vertices) {
        let clip = placement.clip_narrowly(position);
        placement.projector.project_coarsely(clip, vertex);
        vertex.zone = window.zone(vertex.screen);
        keep_rolled();
    }
}

#[inline(never)]
fn place_carefully(
    placement: &Placement,
    [positions, fine]: [&[[i16; 3]]; 2],
    window: &Window,
    Corners { vertices, clips }: &mut Corners,
) {
    for (index, ((position, vertex), clip)) in positions.iter().zip(vertices).zip(clips).enumerate()
    {
        *clip = placement.clip(position, fine.get(index).unwrap_or(&[0; 3]));
        placement.projector.place(vertex, *clip, window);
        keep_rolled();
    }
}

#[inline(always)]
fn indices(triangle: &[u8; 3]) -> [usize; 3] {
    three!(|i| usize::from(triangle[i]) % Cluster::MAX_VERTICES)
}

/// Whether the corners all lie between the same two columns of centres.
#[inline(always)]
fn is_speck(places: [[i32; 2]; 3]) -> bool {
    let [a, b, c] = three!(|i| first_pixel(places[i][0]));
    (a == b) & (a == c)
}

fn part<T>(all: &[T], first: u32, count: u8) -> Option<&[T]> {
    all.get(first as usize..)?.get(..count.into())
}
