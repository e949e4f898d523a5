//! Drawing a mesh, a cluster at a time.
//!
//! Each step is a short loop of its own, so that it fits a board's registers and its flash cache:
//! project every vertex, choose the triangles that show, light their vertices, and draw them.

use bytemuck::{Pod, Zeroable};

use super::clip::Polygon;
use super::cull::Frustum;
use super::lighting::Lighter;
use super::orientation::handedness;
use super::pen::Pen;
use super::placement::Placement;
use super::{Cluster, Mesh, Statistics};
use crate::lanes::{Kernel, Lanes, keep_rolled, three};
use crate::light::{Material, Shading};
use crate::raster::vertex::{Vertex, Zone};
use crate::raster::{Window, area, first_pixel};

pub type Vertices = [Vertex; Cluster::MAX_VERTICES];

/// The zone of a vertex that the cluster does not have.
const MISSING: Zone = Zone::new(0, u16::MAX);

/// The most triangles that are chosen at a time.
const BATCH: usize = 128;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Corners {
    /// Whether a chosen triangle uses each vertex.
    is_wanted: [u8; Cluster::MAX_VERTICES],
    vertices: Vertices,
    /// The triangles that show one side, with a byte for each vertex.
    chosen: [u32; BATCH],
    /// Only for a cluster that may need clipping.
    clips: [[i32; 3]; Cluster::MAX_VERTICES],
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
                (Some(positions), Some(_)) if frustum.excludes_all(positions) => {}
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
        for vertex in corners
            .vertices
            .get_mut(positions.len()..)
            .unwrap_or_default()
        {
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
                pen.window(),
                &mut corners.vertices,
            );
        } else {
            let fine = self.lighter.mesh.fine.get(first..).unwrap_or_default();
            let (placement, window) = (self.placement, pen.window());
            (self.lighter.simd).run(Careful {
                placement,
                positions,
                fine,
                window,
                corners,
            });
        }
        for &is_back in self.rounds {
            let is_anticlockwise = is_back == self.lighter.orientation.is_mirrored;
            for triangles in triangles.chunks(BATCH) {
                let count = match is_anticlockwise {
                    true => self.choose::<true>(triangles, corners),
                    false => self.choose::<false>(triangles, corners),
                };
                if count > 0 && !self.is_flat {
                    let wanted = &corners.is_wanted[..positions.len().min(Cluster::MAX_VERTICES)];
                    self.lighter
                        .light(first, wanted, is_back, &mut corners.vertices);
                }
                if is_plain && !self.is_flat {
                    draw_plainly(corners, count, pen);
                } else {
                    self.draw_carefully((first, count), is_back, pen, corners, polygon);
                }
                pen.count(count);
            }
        }
    }

    /// Returns how many triangles it chose.
    #[inline(never)]
    fn choose<const IS_ANTICLOCKWISE: bool>(
        &self,
        triangles: &[[u8; 3]],
        corners: &mut Corners,
    ) -> usize {
        let mut count = 0;
        *bytemuck::cast_mut::<_, [u32; 16]>(&mut corners.is_wanted) = [0; 16];
        for triangle in triangles {
            keep_rolled();
            let indices = three!(|i| usize::from(triangle[i]) % Cluster::MAX_VERTICES);
            let zones = three!(|i| corners.vertices[indices[i]].zone);
            if zones[0] == zones[1] && zones[0] == zones[2] {
                continue;
            }
            let places = three!(|i| corners.vertices[indices[i]].screen);
            let shows = match Zone::any(zones) {
                // Desktops get meshes with more triangles than pixels. On a board this would not pay.
                0 if cfg!(not(target_os = "none")) && is_thin(places) => false,
                0 => (area(places) < 0) == IS_ANTICLOCKWISE,
                _ => self.faces_at_edge(triangle, corners) == Some(IS_ANTICLOCKWISE),
            };
            if shows {
                corners.chosen[count % BATCH] =
                    (indices[0] | indices[1] << 8 | indices[2] << 16) as u32;
                count += 1;
                for index in indices {
                    corners.is_wanted[index] = 1;
                }
            }
        }
        count
    }

    #[inline(never)]
    fn draw_carefully(
        &self,
        (first, count): (usize, usize),
        is_back: bool,
        pen: &mut Pen<'_>,
        corners: &mut Corners,
        polygon: &mut Polygon,
    ) {
        for &triangle in corners.chosen.iter().take(count) {
            let indices = unpack(triangle);
            if self.is_flat {
                (self.lighter).light_flat(first, indices, is_back, &mut corners.vertices);
            }
            let [a, b, c] = three!(|i| &corners.vertices[indices[i]]);
            if Zone::any([a.zone, b.zone, c.zone]) < Zone::CLIPPED {
                pen.draw(a, b, c);
                continue;
            }
            for (corner, index) in polygon.corners.iter_mut().zip(indices) {
                (corner.vertex, corner.clip) = (corners.vertices[index], corners.clips[index]);
                keep_rolled();
            }
            let is_anticlockwise = is_back == self.lighter.orientation.is_mirrored;
            let winding = if is_anticlockwise { -1 } else { 1 };
            pen.draw_clipped(polygon, &self.placement.projector, winding);
        }
    }

    /// Whether a triangle that leaves the frame runs anticlockwise. `None` if it cannot show.
    #[cold]
    #[inline(never)]
    fn faces_at_edge(&self, triangle: &[u8; 3], corners: &Corners) -> Option<bool> {
        let indices = three!(|i| usize::from(triangle[i]) % Cluster::MAX_VERTICES);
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
}

#[inline(never)]
fn draw_plainly(corners: &Corners, count: usize, pen: &mut Pen<'_>) {
    for &triangle in &corners.chosen[..count.min(BATCH)] {
        let [a, b, c] = unpack(triangle).map(|index| &corners.vertices[index]);
        pen.draw(a, b, c);
        keep_rolled();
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

/// Projects vertices that may be near the eye or need clipping. It has no lanes, but as a kernel it
/// gets the newer scalar instructions that come with them.
struct Careful<'a> {
    placement: &'a Placement,
    positions: &'a [[i16; 3]],
    fine: &'a [[i16; 3]],
    window: &'a Window,
    corners: &'a mut Corners,
}

impl Kernel for Careful<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self, _: L) {
        let Corners {
            vertices, clips, ..
        } = self.corners;
        for (index, (position, clip)) in self.positions.iter().zip(&mut *clips).enumerate() {
            *clip = (self.placement).clip(position, self.fine.get(index).unwrap_or(&[0; 3]));
            keep_rolled();
        }
        let projector = self.placement.projector;
        for (vertex, &clip) in vertices.iter_mut().zip(&*clips).take(self.positions.len()) {
            projector.place(vertex, clip, self.window);
            keep_rolled();
        }
    }
}

#[inline(always)]
fn unpack(triangle: u32) -> [usize; 3] {
    three!(|i| (triangle >> (8 * i)) as usize % Cluster::MAX_VERTICES)
}

/// Whether the corners all lie between the same two columns of centres.
#[inline(always)]
fn is_thin(places: [[i32; 2]; 3]) -> bool {
    let [a, b, c] = three!(|i| first_pixel(places[i][0]));
    (a == b) & (a == c)
}

fn part<T>(all: &[T], first: u32, count: u8) -> Option<&[T]> {
    all.get(first as usize..)?.get(..count.into())
}
