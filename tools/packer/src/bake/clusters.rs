//! Divides triangles into clusters.

use halation_core::geometry::Cluster;
use meshopt::VertexDataAdapter;

use super::vertices::Welded;

/// Smaller clusters have narrower cones, but repeat more vertices along their borders.
const VERTICES: usize = 48;
/// More than that many vertices of an ordinary surface can make.
const TRIANGLES: usize = 96;
/// From 0 to 1: how much a narrow cone matters beside a compact shape.
const CONE_WEIGHT: f32 = 0.9;
/// meshopt's time grows with the square of the triangles at a vertex, so larger fans bypass it.
const LARGEST_FAN: u32 = 256;

/// A cluster's triangles, as places in its list of the mesh's vertices.
#[derive(Default)]
pub struct Group {
    pub vertices: Vec<u32>,
    pub triangles: Vec<[u8; 3]>,
}

/// Compact groups whose triangles face the same way, so that many can be culled.
pub fn by_neighbourhood(mesh: &Welded) -> Vec<Group> {
    let points: Vec<_> = mesh
        .vertices
        .iter()
        .map(|vertex| vertex.point().as_vec3().to_array())
        .collect();
    let points = VertexDataAdapter::new(bytemuck::cast_slice(&points), size_of::<[f32; 3]>(), 0)
        .expect("the stride is the size of a point");
    let mut fans = vec![0; mesh.vertices.len()];
    for &vertex in mesh.triangles.as_flattened() {
        fans[vertex as usize] += 1;
    }
    let (ordinary, fanned): (Vec<_>, Vec<_>) = mesh.triangles.iter().partition(|triangle| {
        triangle
            .iter()
            .all(|&vertex| fans[vertex as usize] <= LARGEST_FAN)
    });
    let indices = ordinary.as_flattened();
    let meshlets = meshopt::build_meshlets(indices, &points, VERTICES, TRIANGLES, CONE_WEIGHT);
    let group = |meshlet: meshopt::Meshlet| Group {
        vertices: meshlet.vertices.to_vec(),
        triangles: meshlet.triangles.as_chunks().0.to_vec(),
    };
    meshlets
        .iter()
        .map(group)
        .chain(in_order(&fanned))
        .collect()
}

/// Groups that keep the triangles in their order, which decides how blended ones look.
pub fn in_order(triangles: &[[u32; 3]]) -> Vec<Group> {
    let mut groups = Vec::new();
    let mut group = Group::default();
    for triangle in triangles {
        let added = triangle
            .iter()
            .filter(|vertex| !group.vertices.contains(vertex))
            .count();
        if group.vertices.len() + added > Cluster::MAX_VERTICES
            || group.triangles.len() == usize::from(u8::MAX)
        {
            groups.push(std::mem::take(&mut group));
        }
        let places = triangle.map(|vertex| group.place(vertex));
        group.triangles.push(places);
    }
    groups.extend(Some(group).filter(|last| !last.triangles.is_empty()));
    groups
}

impl Group {
    fn place(&mut self, vertex: u32) -> u8 {
        let place = self
            .vertices
            .iter()
            .position(|&known| known == vertex)
            .unwrap_or_else(|| {
                self.vertices.push(vertex);
                self.vertices.len() - 1
            });
        place as u8
    }
}
