//! Fewer triangles, by meshoptimizer's edge collapses.
//!
//! All of a mesh's materials are simplified together, so that no crack opens between them and the
//! triangles go where they show most. Seams of colour and texture are kept where that costs little.
//! A scan's atlas has too many; its texture is then painted on the vertices instead.

use std::collections::HashMap;

use glam::{DVec3, Vec3, Vec4};
use meshopt::{SimplifyOptions, VertexDataAdapter};

use super::paint;
use crate::model::{Bounds, Mesh, Model, Primitive};

/// The cosine of the angle beyond which faces meet at a crease.
const CREASE_COSINE: f64 = 0.6;
/// An error of this share of the model's size is about a pixel on a small panel.
const UNSEEN_ERROR: f32 = 0.015;
/// How much a colour's change counts, beside a move across the whole model.
const COLOR_WEIGHT: f32 = 0.12;
/// The most vertices whose colours are averaged onto those that are left.
const MOST_SAMPLES: usize = 20_000;

/// Leaves a flattened model about `most` triangles. Returns whether its textures had to go.
pub fn model(model: &mut Model, most: usize) -> bool {
    if model.triangles() <= most {
        return false;
    }
    let whole = Whole::new(&model.meshes[0], true);
    let (triangles, error) = whole.collapse(most);
    let is_good = whole.accepts(&triangles, most)
        && (error < UNSEEN_ERROR
            || error < 3.0 * Whole::new(&model.meshes[0], false).collapse(most).1);
    if is_good {
        model.meshes[0] = whole.split(&triangles);
        return false;
    }
    let had_textures = !model.images.is_empty();
    paint::into_vertices(model, |_| true);
    let mut whole = Whole::new(&model.meshes[0], false);
    let mut triangles = whole.collapse(most).0;
    if !whole.accepts(&triangles, most) {
        let clustered = whole.cluster(most);
        if triangles.len() > most + most / 8 || whole.area(&clustered) > whole.area(&triangles) {
            triangles = clustered;
        }
    }
    whole.blend_colors(&triangles);
    model.meshes[0] = whole.split(&triangles);
    had_textures
}

/// All of a mesh's primitives as one.
struct Whole {
    all: Primitive,
    /// Of each vertex.
    materials: Vec<usize>,
    /// About the centre, where single precision is enough.
    points: Vec<[f32; 3]>,
    /// Its triangles, over one vertex for each place, or for each side of a seam there.
    indices: Vec<u32>,
}

impl Whole {
    fn new(mesh: &Mesh, keeps_seams: bool) -> Self {
        let (mut all, mut materials) = (Primitive::default(), Vec::new());
        for primitive in &mesh.primitives {
            all.absorb(primitive.clone());
            materials.resize(all.positions.len(), primitive.material);
        }
        let bounds = Bounds::around(all.positions.iter().copied());
        let near_centre =
            |it: &DVec3| ((it - bounds.centre()) / bounds.radius.max(f64::MIN_POSITIVE)).as_vec3();
        // Adding zero turns -0 into 0.
        let points: Vec<_> = all
            .positions
            .iter()
            .map(|it| (near_centre(it) + 0.0).to_array())
            .collect();
        let mut firsts = HashMap::new();
        let first_alike = |&vertex: &u32| {
            let index = vertex as usize;
            let uv = all
                .uvs
                .as_ref()
                .map(|it| (it[index] * 4096.0).to_array().map(|it| it.round() as i32));
            let color = all
                .colors
                .as_ref()
                .map(|it| (it[index] * 16.0).to_array().map(|it| it.round() as i32));
            let seam = keeps_seams.then_some((materials[index], uv, color));
            // Parts that only touch, such as a wheel and its axle, must stay apart.
            let bone = all.weights.as_ref().map(|it| it[index].0[0].0);
            *firsts
                .entry((points[index].map(f32::to_bits), seam, bone))
                .or_insert(vertex)
        };
        let indices = all
            .triangles
            .as_flattened()
            .iter()
            .map(first_alike)
            .collect();
        // meshoptimizer would take the unused copies for seams.
        let mut whole = Self {
            all,
            materials,
            points,
            indices,
        };
        let used = whole.all.select(whole.indices.as_chunks().0);
        let mut seen = std::collections::HashSet::new();
        let order: Vec<_> = whole
            .indices
            .iter()
            .filter(|&&it| seen.insert(it))
            .map(|&it| it as usize)
            .collect();
        whole.points = order.iter().map(|&it| whole.points[it]).collect();
        whole.materials = order.iter().map(|&it| whole.materials[it]).collect();
        whole.indices = used.triangles.as_flattened().to_vec();
        whole.all = used;
        whole
    }

    /// Whether these are few enough, and not because most of a crowd of small parts was dropped.
    fn accepts(&self, triangles: &[[u32; 3]], most: usize) -> bool {
        triangles.len() <= most + most / 8
            && self.area(triangles) >= 0.5 * self.area(&self.all.triangles)
    }

    fn area(&self, triangles: &[[u32; 3]]) -> f64 {
        triangles
            .iter()
            .map(|&it| self.all.facing(it).length())
            .sum()
    }

    fn adapter(&self) -> VertexDataAdapter<'_> {
        VertexDataAdapter::new(bytemuck::cast_slice(&self.points), size_of::<[f32; 3]>(), 0)
            .expect("the points are whole")
    }

    /// The triangles, and how far they stray as a share of the model's size.
    fn collapse(&self, most: usize) -> (Vec<[u32; 3]>, f32) {
        let color = |index: usize| {
            self.all
                .colors
                .as_ref()
                .map_or(Vec3::ONE, |it| it[index].truncate())
        };
        // Each bone gets a colour too, so that a limb keeps its vertices where it bends.
        let dye = |bone: usize| (Vec3::new(0.618, 0.755, 0.57) * bone as f32).fract();
        let bones = |index: usize| {
            let weights = self.all.weights.iter().flat_map(|it| it[index].0);
            weights
                .map(|(bone, share)| dye(bone) * share as f32)
                .sum::<Vec3>()
        };
        let colors: Vec<_> = (0..self.points.len())
            .flat_map(|it| [color(it), bones(it)])
            .flat_map(|it| it.to_array())
            .collect();
        let mut error = 0.0;
        let indices = meshopt::simplify_with_attributes_and_locks(
            &self.indices,
            &self.adapter(),
            &colors,
            &[COLOR_WEIGHT; 6],
            size_of::<[f32; 6]>(),
            &vec![false; self.points.len()],
            3 * most,
            0.2,
            SimplifyOptions::Prune,
            Some(&mut error),
        );
        (indices.as_chunks().0.to_vec(), error)
    }

    /// Merges vertices by a grid, whatever they are joined to: for leaves, and crowds of parts.
    fn cluster(&self, most: usize) -> Vec<[u32; 3]> {
        let indices = meshopt::simplify_sloppy(&self.indices, &self.adapter(), 3 * most, 1.0, None);
        indices.as_chunks().0.to_vec()
    }

    /// Gives each vertex that is left the mean colour of those that were nearest to it.
    fn blend_colors(&mut self, triangles: &[[u32; 3]]) {
        let Some(colors) = &mut self.all.colors else {
            return;
        };
        let left: std::collections::BTreeSet<_> = triangles
            .as_flattened()
            .iter()
            .map(|&it| it as usize)
            .collect();
        if left.len() > MOST_SAMPLES / 4 {
            return;
        }
        let mut sums: Vec<(usize, Vec3, Vec4, f32)> = left
            .iter()
            .map(|&it| (it, self.points[it].into(), colors[it], 1.0))
            .collect();
        for vertex in (0..colors.len()).step_by(colors.len().div_ceil(MOST_SAMPLES).max(1)) {
            let point = Vec3::from(self.points[vertex]);
            if let Some(nearest) = sums
                .iter_mut()
                .min_by_key(|it| it.1.distance_squared(point).to_bits())
            {
                (nearest.2, nearest.3) = (nearest.2 + colors[vertex], nearest.3 + 1.0);
            }
        }
        for (vertex, _, sum, count) in sums {
            colors[vertex] = sum / count;
        }
    }

    /// A primitive for each material, with normals made afresh.
    fn split(&self, triangles: &[[u32; 3]]) -> Mesh {
        let mut fans: HashMap<[u32; 3], Vec<DVec3>> = HashMap::new();
        let place = |vertex: u32| self.points[vertex as usize].map(f32::to_bits);
        for &triangle in triangles {
            for vertex in triangle {
                fans.entry(place(vertex))
                    .or_default()
                    .push(self.all.facing(triangle));
            }
        }
        let mut parts = std::collections::BTreeMap::<usize, Primitive>::new();
        for &triangle in triangles {
            let own = self.all.facing(triangle).normalize_or(DVec3::Y);
            let normal = |&vertex: &u32| {
                let fan = fans[&place(vertex)].iter();
                let smooth = fan.filter(|it| it.dot(own) >= CREASE_COSINE * it.length());
                smooth.sum::<DVec3>().normalize_or(own).as_vec3()
            };
            let [a, b, c] = triangle.map(|vertex| self.materials[vertex as usize]);
            let material = if b == c { b } else { a };
            let part = parts.entry(material).or_insert_with(|| Primitive {
                material,
                ..Primitive::default()
            });
            part.absorb(Primitive {
                normals: triangle.iter().map(normal).collect(),
                triangles: vec![[0, 1, 2]],
                ..self.all.gather(&triangle)
            });
        }
        Mesh {
            primitives: parts.into_values().collect(),
        }
    }
}
