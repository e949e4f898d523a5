//! Triangles and their vertices.

use glam::{DAffine3, DMat3, DVec3, Vec2, Vec3, Vec4};

use super::Weights;

/// Primitives that move together. They are baked on one grid, so shared corners stay shared.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// One for each material.
    pub primitives: Vec<Primitive>,
}

/// Indexed triangles in one material. Every attribute has one entry for each position.
#[derive(Clone, Debug, Default)]
pub struct Primitive {
    /// Positions in the mesh's space.
    pub positions: Vec<DVec3>,
    /// Unit normals.
    pub normals: Vec<Vec3>,
    /// Texture coordinates: (0, 0) is an image's top left corner and (1, 1) its bottom right.
    pub uvs: Option<Vec<Vec2>>,
    /// Display-referred colour and straight alpha, from 0 to 1.
    pub colors: Option<Vec<Vec4>>,
    /// The bones of the model's [`Rig`](super::Rig) that move each vertex.
    pub weights: Option<Vec<Weights>>,
    /// Vertex indices, counter-clockwise from the front.
    pub triangles: Vec<[u32; 3]>,
    /// An index into [`Model::materials`](super::Model::materials).
    pub material: usize,
}

/// An axis-aligned box, and the sphere about its centre that holds the same points.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: DVec3,
    /// The highest corner.
    pub max: DVec3,
    /// The distance from the centre to the farthest point.
    pub radius: f64,
}

impl Mesh {
    /// The number of triangles in all primitives.
    pub fn triangle_count(&self) -> usize {
        self.primitives
            .iter()
            .map(|primitive| primitive.triangles.len())
            .sum()
    }

    /// The positions of all primitives.
    pub fn positions(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.primitives
            .iter()
            .flat_map(|primitive| primitive.positions.iter().copied())
    }

    /// The box and sphere around all primitives.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.positions())
    }
}

impl Primitive {
    /// Some triangles over this one's vertices, with only the vertices that they use.
    pub fn select(&self, triangles: &[[u32; 3]]) -> Self {
        let (mut kept, mut places) = (Vec::new(), std::collections::HashMap::new());
        let mut place = |vertex: u32| {
            *places.entry(vertex).or_insert_with(|| {
                kept.push(vertex);
                kept.len() as u32 - 1
            })
        };
        let triangles = triangles.iter().map(|it| it.map(&mut place)).collect();
        Self {
            triangles,
            ..self.gather(&kept)
        }
    }

    /// Copies of some vertices, and no triangles.
    pub fn gather(&self, vertices: &[u32]) -> Self {
        fn pick<T: Copy>(all: &[T], vertices: &[u32]) -> Vec<T> {
            vertices.iter().map(|&it| all[it as usize]).collect()
        }
        Self {
            positions: pick(&self.positions, vertices),
            normals: pick(&self.normals, vertices),
            uvs: self.uvs.as_ref().map(|it| pick(it, vertices)),
            colors: self.colors.as_ref().map(|it| pick(it, vertices)),
            weights: self.weights.as_ref().map(|it| pick(it, vertices)),
            triangles: Vec::new(),
            material: self.material,
        }
    }

    /// Takes in another's triangles. An attribute that only one has is filled in for the other.
    pub fn absorb(&mut self, other: Self) {
        fn join<T: Copy>(
            own: &mut Option<Vec<T>>,
            other: Option<Vec<T>>,
            counts: [usize; 2],
            blank: T,
        ) {
            if own.is_some() || other.is_some() {
                let own = own.get_or_insert_with(|| vec![blank; counts[0]]);
                own.extend(other.unwrap_or_else(|| vec![blank; counts[1]]));
            }
        }
        let counts = [self.positions.len(), other.positions.len()];
        let moved = other
            .triangles
            .iter()
            .map(|it| it.map(|vertex| vertex + counts[0] as u32));
        self.triangles.extend(moved);
        self.positions.extend(other.positions);
        self.normals.extend(other.normals);
        join(&mut self.uvs, other.uvs, counts, Vec2::ZERO);
        join(&mut self.colors, other.colors, counts, Vec4::ONE);
        join(&mut self.weights, other.weights, counts, Weights::on(0));
    }

    /// A triangle's normal, twice as long as its area.
    pub fn facing(&self, triangle: [u32; 3]) -> DVec3 {
        let [a, b, c] = triangle.map(|vertex| self.positions[vertex as usize]);
        (b - a).cross(c - a)
    }

    /// Moves the vertices themselves. Faces keep their outer side under a mirroring transform.
    pub fn transform(&mut self, transform: DAffine3) {
        for position in &mut self.positions {
            *position = transform.transform_point3(*position);
        }
        let matrix = normal_matrix(transform.matrix3);
        for normal in &mut self.normals {
            *normal = (matrix * normal.as_dvec3())
                .try_normalize()
                .map_or(*normal, DVec3::as_vec3);
        }
        if transform.matrix3.determinant() < 0.0 {
            self.triangles
                .iter_mut()
                .for_each(|triangle| triangle.swap(1, 2));
        }
    }
}

/// The inverse transpose up to a positive factor. Unlike the inverse, it exists for a flattening
/// matrix too.
pub(crate) fn normal_matrix(linear: DMat3) -> DMat3 {
    let DMat3 {
        x_axis,
        y_axis,
        z_axis,
    } = linear;
    let cofactors = DMat3::from_cols(
        y_axis.cross(z_axis),
        z_axis.cross(x_axis),
        x_axis.cross(y_axis),
    );
    if linear.determinant() < 0.0 {
        -cofactors
    } else {
        cofactors
    }
}

impl Bounds {
    /// The bounds of some points; for none, the origin.
    pub fn around(points: impl Iterator<Item = DVec3> + Clone) -> Self {
        let (min, max) = points
            .clone()
            .map(|point| (point, point))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or_default();
        let centre = min.midpoint(max);
        let squared = points
            .map(|point| point.distance_squared(centre))
            .fold(0.0, f64::max);
        Self {
            min,
            max,
            radius: squared.sqrt(),
        }
    }

    /// The middle of the box and of the sphere.
    pub fn centre(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }
}
