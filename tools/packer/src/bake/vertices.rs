//! Rounds a primitive's vertices to integers, and welds those that become equal.

use anyhow::{Result, bail};
use bytemuck::{Pod, Zeroable};
use glam::DVec3;
use halation_core::geometry::Mesh;
use halation_core::motion;

use super::numbers::byte;
use crate::model::{self, Alpha, Material, Primitive};

/// The length of a stored normal.
const NORMAL_ONE: f32 = 16384.0;
/// Grid steps in a unit of [`Mesh::positions`].
const FINE_STEPS: i32 = 1 << 16;

/// The lattice that all of a mesh's primitives are rounded to, so that no crack opens between them.
#[derive(Clone, Copy)]
pub struct Grid {
    pub exponent: i8,
    is_fine: bool,
}

/// A vertex with only what its material reads; the rest is the same for all, so that it welds.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In units of [`Mesh::UV_ONE`], not yet brought into range.
    pub uv: [i64; 2],
    pub position: [i16; 3],
    pub fine: [i16; 3],
    pub normal: [i16; 3],
    pub color: [u8; 4],
    pub weights: motion::Weights,
}

/// Distinct vertices, and the triangles that still have three different corners.
pub struct Welded {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
}

impl Grid {
    /// The finest grid that holds a centred mesh.
    pub fn around(mesh: &model::Mesh, is_fine: bool) -> Result<Self> {
        let coordinates = mesh
            .positions()
            .flat_map(|position| position.abs().to_array());
        // In this order NaN is the greatest, and fits nothing.
        let reach = coordinates.max_by(f64::total_cmp).unwrap_or(0.0);
        let fits = |&exponent: &i8| reach <= 32767.0 * 2f64.powi(i32::from(exponent) - 15);
        let Some(exponent) = (-30..=15).find(fits) else {
            bail!(
                "a mesh is {} units wide, and the limit is 65534; scale it down",
                reach * 2.0
            );
        };
        Ok(Self { exponent, is_fine })
    }

    /// The coarse coordinates and what they leave over.
    fn round(self, position: DVec3) -> ([i16; 3], [i16; 3]) {
        let scaled = position * 2f64.powi(31 - i32::from(self.exponent));
        let steps = scaled.round().to_array().map(|steps| steps as i32);
        let coarse = steps.map(|steps| (steps + FINE_STEPS / 2).div_euclid(FINE_STEPS) as i16);
        (
            coarse,
            steps.map(|steps| if self.is_fine { steps as i16 } else { 0 }),
        )
    }
}

impl Vertex {
    /// Where it is, in units of [`Mesh::positions`].
    pub fn point(&self) -> DVec3 {
        let [coarse, fine] =
            [self.position, self.fine].map(|part| DVec3::from(part.map(f64::from)));
        coarse + fine / f64::from(FINE_STEPS)
    }
}

fn round_weights(model::Weights(weights): &model::Weights) -> motion::Weights {
    let shares = weights.map(|(_, share)| (share * 4096.0).round() as u16);
    motion::Weights {
        bones: std::array::from_fn(|it| weights[it].0 as u8 * u8::from(shares[it] > 0)),
        shares: [shares[1], shares[2], shares[3]],
    }
}

impl Welded {
    pub fn new(primitive: &Primitive, material: &Material, grid: Grid) -> Self {
        let uvs = primitive
            .uvs
            .as_ref()
            .filter(|_| material.textures().next().is_some());
        let vertex = |index: usize| {
            let (position, fine) = grid.round(primitive.positions[index]);
            let uv = uvs.map(|uvs| (uvs[index].as_dvec2() * f64::from(Mesh::UV_ONE)).round());
            let normal = (!material.unlit).then(|| (primitive.normals[index] * NORMAL_ONE).round());
            let mut color = primitive
                .colors
                .as_ref()
                .map_or([255; 4], |colors| colors[index].to_array().map(byte));
            if material.alpha == Alpha::Opaque {
                color[3] = 255;
            }
            Vertex {
                uv: uv.unwrap_or_default().to_array().map(|part| part as i64),
                position,
                fine,
                normal: normal
                    .unwrap_or_default()
                    .to_array()
                    .map(|part| part as i16),
                color,
                weights: (primitive.weights.as_ref())
                    .map(|it| round_weights(&it[index]))
                    .unwrap_or_default(),
            }
        };
        let rounded: Vec<_> = (0..primitive.positions.len()).map(vertex).collect();
        let (count, numbers) = meshopt::generate_vertex_remap(&rounded, None);
        let has_three_corners = |triangle: &&[u32; 3]| {
            let [a, b, c] = triangle
                .map(|index| &rounded[index as usize])
                .map(|it| (it.position, it.fine));
            a != b && b != c && c != a
        };
        let kept = primitive.triangles.iter().filter(has_three_corners);
        Self {
            triangles: kept
                .map(|triangle| triangle.map(|index| numbers[index as usize]))
                .collect(),
            vertices: meshopt::remap_vertex_buffer(&rounded, count, &numbers),
        }
    }
}
