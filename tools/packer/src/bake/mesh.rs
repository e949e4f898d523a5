//! Lays a primitive out as the core's clustered mesh.

use glam::DVec3;
use halation_core::geometry::{Bounds, Cluster, Mesh};
use halation_core::image::Wrap;
use halation_core::motion::Weights;

use super::clusters::{self, Group};
use super::culling;
use super::vertices::{Grid, Vertex, Welded};
use crate::model::{Alpha, Material, Primitive};

/// The largest texture coordinate that the core takes.
const UV_LIMIT: i64 = 1000 * Mesh::UV_ONE as i64;
/// Moving coordinates by a multiple of this changes nothing, even on a mirrored texture.
const UV_PERIOD: i64 = 2 * Mesh::UV_ONE as i64;

/// The arrays behind a core [`Mesh`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BakedMesh {
    exponent: i8,
    bounds: Bounds,
    clusters: Vec<Cluster>,
    positions: Vec<[i16; 3]>,
    fine: Vec<[i16; 3]>,
    normals: Vec<[i16; 3]>,
    uvs: Vec<[i32; 2]>,
    colors: Vec<[u8; 4]>,
    triangles: Vec<[u8; 3]>,
    weights: Vec<Weights>,
}

impl BakedMesh {
    /// The core's view of it.
    pub fn view(&self) -> Mesh<'_> {
        Mesh {
            exponent: self.exponent,
            bounds: self.bounds,
            clusters: &self.clusters,
            positions: &self.positions,
            fine: &self.fine,
            normals: &self.normals,
            uvs: &self.uvs,
            colors: &self.colors,
            triangles: &self.triangles,
        }
    }

    /// Has the clusters that are nearest to a point of the mesh's space drawn first, so that the
    /// depth test spares what they hide.
    pub(crate) fn put_nearest_first(&mut self, eye: glam::DVec3) {
        let step = 2_f64.powi(i32::from(self.exponent) - 15);
        let distance = |cluster: &Cluster| {
            (glam::DVec3::from(cluster.bounds.center.map(f64::from)) * step).distance(eye)
        };
        (self.clusters).sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    }

    /// One for each vertex, if it is a skin.
    pub fn weights(&self) -> &[Weights] {
        &self.weights
    }

    /// `None` if no triangle has any size. Attributes that the material would not show are left out.
    pub(super) fn new(
        primitive: &Primitive,
        material: &Material,
        grid: Grid,
        warnings: &mut Vec<String>,
    ) -> Option<Self> {
        let welded = Welded::new(primitive, material, grid);
        if welded.triangles.is_empty() {
            return None;
        }
        let (mut clusters, mut vertices, mut triangles) = (Vec::new(), Vec::new(), Vec::new());
        for (cluster, group) in arrange(&welded, material.alpha) {
            let first = vertices.len();
            clusters.push(Cluster {
                first_vertex: first as u32,
                first_triangle: triangles.len() as u32,
                ..cluster
            });
            vertices.extend(
                group
                    .vertices
                    .iter()
                    .map(|&index| welded.vertices[index as usize]),
            );
            triangles.extend(group.triangles);
            bring_uvs_near_zero(&mut vertices[first..], material);
        }
        if vertices
            .iter()
            .flat_map(|vertex| vertex.uv)
            .any(|part| !(-UV_LIMIT..=UV_LIMIT).contains(&part))
        {
            let name = &material.name;
            warnings.push(format!(
                "the texture of material \"{name}\" repeats over 2000 times within a few triangles, and is stretched; subdivide them"
            ));
        }
        let uv = |vertex: &Vertex| vertex.uv.map(|part| part.clamp(-UV_LIMIT, UV_LIMIT) as i32);
        let is_textured = material.textures().next().is_some();
        Some(Self {
            exponent: grid.exponent,
            bounds: culling::bounds(vertices.iter().map(Vertex::point)),
            clusters,
            positions: vertices.iter().map(|vertex| vertex.position).collect(),
            fine: unless_all([0; 3], vertices.iter().map(|vertex| vertex.fine)),
            normals: unless_all([0; 3], vertices.iter().map(|vertex| vertex.normal)),
            uvs: if is_textured {
                vertices.iter().map(uv).collect()
            } else {
                Vec::new()
            },
            colors: unless_all([255; 4], vertices.iter().map(|vertex| vertex.color)),
            weights: (vertices.iter().map(|vertex| vertex.weights))
                .filter(|_| primitive.weights.is_some())
                .collect(),
            triangles,
        })
    }
}

/// Clusters in drawing order, not yet given their places in the arrays.
fn arrange(mesh: &Welded, alpha: Alpha) -> Vec<(Cluster, Group)> {
    let describe = |group: Group| {
        let points: Vec<_> = group
            .vertices
            .iter()
            .map(|&index| mesh.vertices[index as usize].point())
            .collect();
        let bounds = culling::bounds(points.iter().copied());
        let corners = group
            .triangles
            .iter()
            .map(|triangle| triangle.map(|place| points[usize::from(place)]));
        let cone = culling::cone(corners, &bounds);
        (
            Cluster {
                bounds,
                cone,
                ..Cluster::whole(points.len() as u8, group.triangles.len() as u8)
            },
            group,
        )
    };
    if alpha == Alpha::Blend {
        return clusters::in_order(&mesh.triangles)
            .into_iter()
            .map(describe)
            .collect();
    }
    let mut arranged: Vec<_> = clusters::by_neighbourhood(mesh)
        .into_iter()
        .map(describe)
        .collect();
    // What faces outward from far out tends to hide the rest, whose pixels then need no shading.
    arranged.sort_by_key(|(Cluster { bounds, cone, .. }, _)| {
        -DVec3::from(bounds.center.map(f64::from)).dot(cone.axis.map(f64::from).into()) as i64
    });
    arranged
}

/// Moves a cluster's texture coordinates by whole repeats, if they are out of range and may move.
fn bring_uvs_near_zero(vertices: &mut [Vertex], material: &Material) {
    for axis in 0..2 {
        let parts = vertices.iter().map(|vertex| vertex.uv[axis]);
        let (low, high) = (parts.clone().min().unwrap_or(0), parts.max().unwrap_or(0));
        let repeats = material
            .textures()
            .all(|texture| texture.wrap[axis] != Wrap::Clamp);
        if repeats && (low < -UV_LIMIT || high > UV_LIMIT) {
            let shift = low.midpoint(high) / UV_PERIOD * UV_PERIOD;
            vertices
                .iter_mut()
                .for_each(|vertex| vertex.uv[axis] = vertex.uv[axis].saturating_sub(shift));
        }
    }
}

/// The values, or none if they are all what the core assumes without them.
fn unless_all<T: PartialEq>(assumed: T, values: impl Iterator<Item = T> + Clone) -> Vec<T> {
    if values.clone().all(|value| value == assumed) {
        Vec::new()
    } else {
        values.collect()
    }
}
