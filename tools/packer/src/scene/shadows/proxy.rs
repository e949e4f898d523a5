//! Low-polygon stand-ins that cast a mesh's shadow, whatever state the mesh is in.

use std::collections::HashMap;

use glam::{DAffine3, DVec3, Vec3};
use halation_core::geometry::Mesh;
use halation_core::shadow::Caster;
use meshopt::{SimplifyOptions, VertexDataAdapter};

use crate::model::{Bounds, Primitive};

/// Vertices closer than this fraction of the mesh's size are one.
const WELD: f64 = 1e-5;
/// An error of this fraction of the mesh's size is accepted even within the budget.
const UNSEEN: f32 = 0.001;

pub struct Proxy {
    /// Closed: what was open has both its sides.
    pub mesh: Primitive,
    bias: f64,
}

impl Proxy {
    /// A proxy of about `budget` triangles at most, before any are doubled. One that is
    /// `inside_out` casts from its far side, and so leaves that side as dark as it already is.
    pub fn new<'a>(
        primitives: impl Iterator<Item = &'a Primitive> + Clone,
        budget: usize,
        inside_out: bool,
    ) -> Self {
        let bounds = Bounds::around(
            primitives
                .clone()
                .flat_map(|it| it.positions.iter().copied()),
        );
        let size = (bounds.max - bounds.min)
            .max_element()
            .max(f64::MIN_POSITIVE);
        let (mut positions, mut numbers, mut indices) = (Vec::new(), HashMap::new(), Vec::new());
        let mut weights = Vec::new();
        for primitive in primitives {
            for triangle in &primitive.triangles {
                let [a, b, c] = triangle.map(|vertex| {
                    let point = primitive.positions[vertex as usize];
                    let cell = ((point - bounds.min) / (size * WELD)).round().to_array();
                    *numbers.entry(cell.map(|it| it as i32)).or_insert_with(|| {
                        positions.push(point);
                        weights.extend(primitive.weights.as_ref().map(|it| it[vertex as usize]));
                        positions.len() as u32 - 1
                    })
                });
                if a != b && b != c && c != a {
                    indices.extend([a, b, c]);
                }
            }
        }
        let scaled = |point: &DVec3| ((point - bounds.min) / size).as_vec3().to_array();
        let points: Vec<_> = positions.iter().map(scaled).collect();
        let (indices, error) = simplify(&indices, &points, budget);

        // Only what is left is kept, since each copy of the object clones it.
        let (mut mesh, mut numbers) = (Primitive::default(), HashMap::new());
        for triangle in close(indices.as_chunks().0, &positions) {
            let triangle = triangle.map(|vertex| {
                *numbers.entry(vertex).or_insert_with(|| {
                    mesh.positions.push(positions[vertex as usize]);
                    if let Some(&weights) = weights.get(vertex as usize) {
                        mesh.weights.get_or_insert_default().push(weights);
                    }
                    mesh.positions.len() as u32 - 1
                })
            });
            let [a, b, c] = triangle;
            (mesh.triangles).push(if inside_out { [a, c, b] } else { triangle });
        }
        // Inside out, it grows. That spares it half of its bias.
        let [depth, bias] = if inside_out { [0.5, 1.5] } else { [1.5, 3.0] };
        shrink(&mut mesh, depth * f64::from(error) * size);
        mesh.normals = vec![Vec3::Y; mesh.positions.len()];
        Self {
            mesh,
            bias: bias * f64::from(error) * size,
        }
    }

    /// How far along the light its shadow must start to stay off the real surface.
    pub fn bias(&self, placement: DAffine3) -> f64 {
        self.bias * placement.matrix3.determinant().abs().cbrt()
    }
}

/// Moves a solid's corners inward. Where the light grazes the real surface, a proxy that stood
/// proud of it would cast blotches, and no bias along the light could cure them.
fn shrink(mesh: &mut Primitive, depth: f64) {
    let mut normals = vec![(DVec3::ZERO, 0.0); mesh.positions.len()];
    for &triangle in &mesh.triangles {
        let facing = mesh.facing(triangle);
        for vertex in triangle {
            let (sum, weight) = &mut normals[vertex as usize];
            (*sum, *weight) = (*sum + facing, *weight + facing.length());
        }
    }
    // The two sides of a sheet cancel, so it stays where it is.
    for (position, (sum, weight)) in mesh.positions.iter_mut().zip(normals) {
        *position -= sum / weight.max(f64::MIN_POSITIVE) * depth;
    }
}

/// Fewer triangles, and their error as a fraction of the mesh's size.
fn simplify(indices: &[u32], points: &[[f32; 3]], budget: usize) -> (Vec<u32>, f32) {
    let Ok(points) = VertexDataAdapter::new(bytemuck::cast_slice(points), size_of::<[f32; 3]>(), 0)
    else {
        return Default::default();
    };
    let attempt = |triangles: usize, limit: f32, options: Option<SimplifyOptions>| {
        let (count, mut error) = ((3 * triangles).min(indices.len()), 0.0);
        let found = Some(&mut error);
        let kept = match options {
            Some(options) => meshopt::simplify(indices, &points, count, limit, options, found),
            None => meshopt::simplify_sloppy(indices, &points, count, limit, found),
        };
        (kept, error)
    };
    // Tangled edges stop the careful method, and the sloppy one takes no notice of edges.
    let ways = [
        (0, UNSEEN, Some(SimplifyOptions::None)),
        (budget, 0.05, Some(SimplifyOptions::None)),
        (budget, 1.0, Some(SimplifyOptions::Prune)),
        (budget, 1.0, None),
    ];
    let mut best = (indices.to_vec(), 0.0);
    for (triangles, limit, options) in ways {
        let next = attempt(triangles, limit, options);
        if !next.0.is_empty() && next.0.len() < best.0.len() {
            best = next;
        }
        if best.0.len() <= 3 * (budget + triangles / 2) {
            break;
        }
    }
    best
}

fn edges<T: Copy>([a, b, c]: [T; 3]) -> [[T; 3]; 3] {
    [[a, b, c], [b, c, a], [c, a, b]]
}

/// Turns each closed piece outward, and gives every other piece a second side.
fn close(triangles: &[[u32; 3]], positions: &[DVec3]) -> Vec<[u32; 3]> {
    let mut leaders: Vec<_> = (0..positions.len() as u32).collect();
    let mut balance = HashMap::<_, i32>::new();
    for [a, b, _] in triangles.iter().flat_map(|&it| edges(it)) {
        *balance.entry((a.min(b), a.max(b))).or_default() += if a < b { 1 } else { -1 };
        let [a, b] = [a, b].map(|it| leader(&mut leaders, it));
        leaders[a] = b as u32;
    }
    let mut is_open = vec![false; positions.len()];
    for (&(vertex, _), _) in balance.iter().filter(|(_, sum)| **sum != 0) {
        is_open[leader(&mut leaders, vertex)] = true;
    }
    let mut volumes = vec![0.0; positions.len()];
    for triangle in triangles {
        let piece = leader(&mut leaders, triangle[0]);
        let [a, b, c] = triangle.map(|it| positions[it as usize] - positions[piece]);
        volumes[piece] += a.dot(b.cross(c));
    }
    let mut closed = Vec::new();
    for &[a, b, c] in triangles {
        let piece = leader(&mut leaders, a);
        closed.extend((is_open[piece] || volumes[piece] >= 0.0).then_some([a, b, c]));
        closed.extend((is_open[piece] || volumes[piece] < 0.0).then_some([a, c, b]));
    }
    closed
}

/// The vertex that stands for all that are joined to this one.
fn leader(leaders: &mut [u32], vertex: u32) -> usize {
    let mut at = vertex as usize;
    while leaders[at] as usize != at {
        leaders[at] = leaders[leaders[at] as usize];
        at = leaders[at] as usize;
    }
    at
}

/// [`Caster::neighbours`] for a baked mesh, whose clusters each have their own copy of a vertex.
pub fn neighbours(mesh: &Mesh<'_>) -> Vec<[u16; 3]> {
    let mut all = Vec::new();
    for cluster in mesh.clusters {
        let own = mesh.triangles[cluster.first_triangle as usize..].iter();
        for (triangle, index) in own
            .take(cluster.triangle_count.into())
            .zip(cluster.first_triangle..)
        {
            let corners = triangle.map(|vertex| {
                let vertex = cluster.first_vertex as usize + usize::from(vertex);
                (mesh.positions[vertex], mesh.fine.get(vertex))
            });
            all.extend(
                (0..)
                    .zip(edges(corners))
                    .map(|(edge, it)| (index as usize, edge, it)),
            );
        }
    }
    let mut neighbours = vec![[Caster::ALONE; 3]; mesh.triangles.len()];
    // A triangle's own other side never faces the light with it, so it is the last choice.
    for allows_own in [false, true] {
        let mut waiting = HashMap::<_, Vec<(usize, usize, _)>>::new();
        for &(triangle, edge, [from, to, third]) in &all {
            if neighbours[triangle][edge] != Caster::ALONE {
                continue;
            }
            let others = waiting.entry((to, from)).or_default();
            match others.iter().position(|it| allows_own || it.2 != third) {
                Some(place) => {
                    let (other, other_edge, _) = others.swap_remove(place);
                    neighbours[triangle][edge] = other as u16;
                    neighbours[other][other_edge] = triangle as u16;
                }
                None => waiting
                    .entry((from, to))
                    .or_default()
                    .push((triangle, edge, third)),
            }
        }
    }
    neighbours
}
