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
use crate::lanes::{Kernel, Lanes, afresh, keep_rolled, three};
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
    /// The triangles that show one side, with a byte for each vertex, clockwise on the screen.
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
        let (first, mut is_plain) = (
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
            let zones = corners
                .vertices
                .iter()
                .take(positions.len())
                .map(|it| it.zone.beyond());
            is_plain = zones.inspect(|_| keep_rolled()).fold(0, |all, it| all | it) < Zone::CLIPPED;
        }
        for &is_back in self.rounds {
            let is_anticlockwise = is_back == self.lighter.orientation.is_mirrored;
            let length = positions.len().min(Cluster::MAX_VERTICES);
            if is_plain
                && !self.is_flat
                && self
                    .lighter
                    .light_all(first, is_back, &mut corners.vertices[..length])
            {
                let count = match is_anticlockwise {
                    true => draw_at_once::<true>(triangles, &corners.vertices, pen),
                    false => draw_at_once::<false>(triangles, &corners.vertices, pen),
                };
                pen.count(count);
                continue;
            }
            for triangles in triangles.chunks(BATCH) {
                let count = match is_anticlockwise {
                    true => choose::<true>(triangles, corners),
                    false => choose::<false>(triangles, corners),
                };
                if count == 0 {
                    continue;
                }
                self.lighter.map(first, &mut corners.vertices[..length]);
                if !self.is_flat {
                    self.lighter.light(
                        first,
                        &corners.is_wanted[..length],
                        is_back,
                        &mut corners.vertices,
                    );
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
            let indices @ [a, b, c] = unpack(triangle);
            if self.is_flat {
                let is_anticlockwise = is_back == self.lighter.orientation.is_mirrored;
                let as_given = if is_anticlockwise { [a, c, b] } else { indices };
                (self.lighter).light_flat(first, as_given, is_back, &mut corners.vertices);
            }
            let [a, b, c] = three!(|i| &corners.vertices[indices[i]]);
            if Zone::any([a.zone, b.zone, c.zone]) < Zone::CLIPPED {
                pen.draw(a, b, c);
                continue;
            }
            // The determinant has the area's sign wherever the triangle is in front of the eye.
            let points = three!(|i| {
                let [x, y, w] = corners.clips[indices[i]];
                [x, y, self.placement.projector.reach.unwrap_or(w)]
            });
            if handedness(&points) > 0 {
                continue;
            }
            for (corner, index) in polygon.corners.iter_mut().zip(indices) {
                (corner.vertex, corner.clip) = (corners.vertices[index], corners.clips[index]);
                keep_rolled();
            }
            pen.draw_clipped(polygon, &self.placement.projector, 1);
        }
    }
}

/// A triangle's corners, clockwise on the screen, unless it cannot show the side that is asked for.
#[inline(always)]
fn showing<'v, const IS_ANTICLOCKWISE: bool>(
    triangle: &[u8; 3],
    vertices: &'v Vertices,
) -> Option<[&'v Vertex; 3]> {
    let [a, b, c] = three!(|i| afresh(&vertices[usize::from(triangle[i]) % Cluster::MAX_VERTICES]));
    let corners = if IS_ANTICLOCKWISE {
        [a, c, b]
    } else {
        [a, b, c]
    };
    let zones = three!(|i| corners[i].zone);
    if zones[0] == zones[1] && zones[0] == zones[2] {
        return None;
    }
    let places = || three!(|i| corners[i].screen);
    let shows = match Zone::any(zones) {
        // Desktops get meshes with more triangles than pixels. On a board this would not pay.
        0 if cfg!(not(target_os = "none")) && is_thin(places()) => false,
        0 => area(places()) >= 0,
        beyond => {
            core::hint::cold_path();
            let [a, b, c] = three!(|i| afresh(corners[i]));
            Zone::all([a.zone, b.zone, c.zone]) == 0
                && beyond != MISSING.beyond()
                && (beyond >= Zone::CLIPPED || area([a.screen, b.screen, c.screen]) > 0)
        }
    };
    shows.then_some(corners)
}

/// Lists the triangles that may show one side, and counts them.
#[inline(never)]
fn choose<const IS_ANTICLOCKWISE: bool>(triangles: &[[u8; 3]], corners: &mut Corners) -> usize {
    let mut count = 0;
    *bytemuck::cast_mut::<_, [u32; 16]>(&mut corners.is_wanted) = [0; 16];
    for triangle in triangles {
        keep_rolled();
        if showing::<IS_ANTICLOCKWISE>(triangle, &corners.vertices).is_none() {
            continue;
        }
        // Reading the corners again is cheaper than keeping them.
        let [a, b, c] = afresh(triangle).map(|index| usize::from(index) % Cluster::MAX_VERTICES);
        let (b, c) = if IS_ANTICLOCKWISE { (c, b) } else { (b, c) };
        corners.chosen[count % BATCH] = (a | b << 8 | c << 16) as u32;
        count += 1;
        for index in [a, b, c] {
            corners.is_wanted[index] = 1;
        }
    }
    count
}

/// Draws and counts the triangles that show one side, where all vertices are lit and none is clipped.
#[inline(never)]
fn draw_at_once<const IS_ANTICLOCKWISE: bool>(
    triangles: &[[u8; 3]],
    vertices: &Vertices,
    pen: &mut Pen<'_>,
) -> usize {
    let mut count = 0;
    for triangle in triangles {
        keep_rolled();
        if let Some([a, b, c]) = showing::<IS_ANTICLOCKWISE>(triangle, vertices) {
            pen.draw(a, b, c);
            count += 1;
        }
    }
    count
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
        let placement = afresh(placement);
        let clip = placement.clip_narrowly(position);
        placement
            .projector
            .project_coarsely(clip)
            .set(vertex, window);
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
