//! Reads one primitive: its triangles and its morphed attributes.

use anyhow::{Result, bail, ensure};
use glam::{DVec2, DVec3, DVec4, Vec3};

use super::accessor::Selection;
use super::color::display_with_alpha;
use super::document::Document;
use super::schema;
use super::skin;
use super::textures::Mapping;
use crate::model::Primitive;

/// How a list of vertices makes triangles.
#[derive(Clone, Copy)]
enum Topology {
    List,
    Strip,
    Fan,
}

/// What bends a mesh at rest.
pub struct Pose<'a> {
    pub morph_weights: &'a [f64],
    /// Empty without a skin.
    pub joints: &'a [skin::Joint],
}

/// How many triangles [`read`] would give, without reading any; `None` for points and lines.
pub fn triangle_count(document: &Document, source: &schema::Primitive) -> Result<Option<usize>> {
    let Some(topology) = Topology::new(source)? else {
        return Ok(None);
    };
    let Some(&positions) = source.attributes.get("POSITION") else {
        return Ok(Some(0));
    };
    Ok(Some(topology.triangle_count(
        document.count(source.indices.unwrap_or(positions))?,
    )))
}

/// The primitive, if it has triangles. Its material is left for the caller to set.
pub fn read(
    document: &Document,
    source: &schema::Primitive,
    pose: &Pose,
    mapping: Option<Mapping>,
) -> Result<Option<Primitive>> {
    let (Some(topology), Some(&positions)) =
        (Topology::new(source)?, source.attributes.get("POSITION"))
    else {
        return Ok(None);
    };
    let count = document.count(positions)?;
    let mut indices = indices(document, source, count)?;
    let wanted = &Selection::around(&mut indices, count);
    let vertices = Vertices {
        document,
        source,
        weights: pose.morph_weights,
        wanted,
    };
    let positions = vertices.read("POSITION", DVec3::from)?.unwrap_or_default();
    let normals = vertices.read("NORMAL", |normal| {
        DVec3::from(normal).normalize_or_zero().as_vec3()
    })?;
    let colors = vertices.read("COLOR_0", |color| {
        display_with_alpha(DVec4::from(color).as_vec4())
    })?;
    // Without a texture the first set is kept all the same, for one that a scene may add.
    let Mapping { set, transform } = mapping.unwrap_or_default();
    let moved = |uv| transform.transform_point2(DVec2::from(uv)).as_vec2();
    let uvs = vertices.read(&format!("TEXCOORD_{set}"), moved)?;
    let mut primitive = Primitive {
        normals: normals.unwrap_or_else(|| vec![Vec3::ZERO; positions.len()]),
        positions,
        uvs,
        colors,
        weights: None,
        triangles: topology.triangles(&indices),
        material: 0,
    };
    if !pose.joints.is_empty() {
        skin::apply(
            document,
            &source.attributes,
            wanted,
            pose.joints,
            &mut primitive,
        )?;
    }
    if let Some(vertex) = primitive
        .positions
        .iter()
        .position(|position| !position.is_finite())
    {
        let vertex = wanted.element(vertex);
        bail!("the position of vertex {vertex} is NaN or infinite");
    }
    if let Some(vertex) = primitive
        .uvs
        .iter()
        .flatten()
        .position(|uv| !uv.is_finite())
        && mapping.is_some()
    {
        let vertex = wanted.element(vertex);
        bail!("the texture coordinate of vertex {vertex} is NaN or infinite");
    }
    make_missing_normals(&mut primitive);
    Ok(Some(primitive).filter(|primitive| !primitive.triangles.is_empty()))
}

struct Vertices<'a> {
    document: &'a Document<'a>,
    source: &'a schema::Primitive,
    weights: &'a [f64],
    wanted: &'a Selection,
}

impl Vertices<'_> {
    /// An attribute with its morph targets added.
    fn read<const N: usize, T>(
        &self,
        name: &str,
        convert: impl Fn([f64; N]) -> T,
    ) -> Result<Option<Vec<T>>> {
        let read = |attributes| self.document.attribute::<N>(attributes, name, self.wanted);
        let Some(mut values) = read(&self.source.attributes)? else {
            return Ok(None);
        };
        let targets = self.source.targets.iter().zip(self.weights);
        for (target, weight) in targets.filter(|(_, weight)| **weight != 0.0) {
            let offsets = read(target)?.unwrap_or_default();
            for (value, offset) in values
                .as_flattened_mut()
                .iter_mut()
                .zip(offsets.as_flattened())
            {
                *value += weight * offset;
            }
        }
        Ok(Some(values.into_iter().map(convert).collect()))
    }
}

fn indices(
    document: &Document,
    source: &schema::Primitive,
    vertex_count: usize,
) -> Result<Vec<u32>> {
    let Some(accessor) = source.indices else {
        return Ok((0..vertex_count as u32).collect());
    };
    let checked = |[index]: [f64; 1]| {
        ensure!(
            (0.0..vertex_count as f64).contains(&index),
            "the index {index} is out of range for {vertex_count} vertices"
        );
        Ok(index as u32)
    };
    document.read(accessor)?.into_iter().map(checked).collect()
}

/// Gives each corner without a normal a vertex of its own with its face's, as glTF specifies.
fn make_missing_normals(primitive: &mut Primitive) {
    let Primitive {
        positions,
        normals,
        uvs,
        colors,
        weights,
        triangles,
        ..
    } = primitive;
    let missing: Vec<_> = normals.iter().map(|&normal| normal == Vec3::ZERO).collect();
    for triangle in triangles {
        let [a, b, c] = triangle.map(|index| positions[index as usize]);
        let flat = (b - a).cross(c - a).normalize_or(DVec3::Y).as_vec3();
        for corner in triangle
            .iter_mut()
            .filter(|corner| missing[**corner as usize])
        {
            let vertex = *corner as usize;
            if normals[vertex] == Vec3::ZERO {
                normals[vertex] = flat;
            } else if normals[vertex] != flat {
                *corner = positions.len() as u32;
                positions.push(positions[vertex]);
                normals.push(flat);
                weights.iter_mut().for_each(|all| all.push(all[vertex]));
                uvs.iter_mut().for_each(|uvs| uvs.push(uvs[vertex]));
                colors
                    .iter_mut()
                    .for_each(|colors| colors.push(colors[vertex]));
            }
        }
    }
}

impl Topology {
    fn new(source: &schema::Primitive) -> Result<Option<Self>> {
        Ok(match source.mode {
            Some(0..=3) => None,
            Some(4) | None => Some(Self::List),
            Some(5) => Some(Self::Strip),
            Some(6) => Some(Self::Fan),
            Some(mode) => bail!("{mode} is not a primitive mode"),
        })
    }

    fn triangle_count(self, corners: usize) -> usize {
        match self {
            Self::List => corners / 3,
            Self::Strip | Self::Fan => corners.saturating_sub(2),
        }
    }

    fn triangles(self, indices: &[u32]) -> Vec<[u32; 3]> {
        let corners = |n: usize| match self {
            Self::List => [3 * n, 3 * n + 1, 3 * n + 2],
            Self::Strip => [n, n + 1 + n % 2, n + 2 - n % 2],
            Self::Fan => [n + 1, n + 2, 0],
        };
        (0..self.triangle_count(indices.len()))
            .map(|n| corners(n).map(|at| indices[at]))
            .collect()
    }
}
