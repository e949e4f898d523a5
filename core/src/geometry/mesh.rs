//! Meshes, read in place from flash.

use bytemuck::{Pod, Zeroable};

use super::placement::join;
use crate::math::{Fx, Vec3, wide};

/// A box, in the units of [`Mesh::positions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Bounds {
    /// The middle.
    pub center: [i16; 3],
    /// Half of each side, rounded up so that every position is inside.
    pub extent: [u16; 3],
}

impl Bounds {
    /// Holds any position, and so culls little.
    pub const EVERYTHING: Self = Self {
        center: [0; 3],
        extent: [1 << 15; 3],
    };
}

/// Where a cluster's triangles face. With `v` from the eye to the centre of its [`Bounds`],
/// every triangle must face away whenever `v · axis / 127 - radius ≥ |v| × cutoff / 127`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Cone {
    /// The triangles' middle normal, about 127 long.
    pub axis: [i8; 3],
    /// The sine of the widest angle between the axis and a normal, rounded up. 127 never culls.
    pub cutoff: u8,
    /// In the units of [`Mesh::positions`]. The distance from the centre to the farthest vertex
    /// is always enough; so is the farthest that the centre lies in front of a triangle's plane.
    pub radius: u16,
}

impl Cone {
    /// Never culls.
    pub const OPEN: Self = Self {
        axis: [0; 3],
        cutoff: 127,
        radius: 0,
    };
}

/// Neighbouring triangles with vertices of their own, culled and transformed together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Cluster {
    /// Where its vertices start in each of the mesh's vertex arrays.
    pub first_vertex: u32,
    /// Where its triangles start in [`Mesh::triangles`].
    pub first_triangle: u32,
    /// Holds its vertices.
    pub bounds: Bounds,
    /// Holds its triangles' normals.
    pub cone: Cone,
    /// At most [`Self::MAX_VERTICES`].
    pub vertex_count: u8,
    /// How many triangles.
    pub triangle_count: u8,
}

impl Cluster {
    /// The most vertices in a cluster.
    pub const MAX_VERTICES: usize = 64;

    /// The only cluster of a small mesh written by hand.
    pub const fn whole(vertex_count: u8, triangle_count: u8) -> Self {
        Self {
            first_vertex: 0,
            first_triangle: 0,
            bounds: Bounds::EVERYTHING,
            cone: Cone::OPEN,
            vertex_count,
            triangle_count,
        }
    }
}

/// Triangles of one material. The packer makes these from model files.
///
/// All clusters share one grid, so copies of a vertex land on the same pixel and leave no cracks.
/// Optional arrays are empty, or as long as `positions`. A cluster that points outside the
/// arrays is left out and counted, so a mesh needs no checking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mesh<'a> {
    /// A coordinate is `(position + fine / 65536) / 32768 × 2^exponent`. From -30 to 15.
    pub exponent: i8,
    /// Holds every vertex.
    pub bounds: Bounds,
    /// In drawing order.
    pub clusters: &'a [Cluster],
    /// Coordinates rounded to nearest, within ±32767.
    pub positions: &'a [[i16; 3]],
    /// What that rounding left over, used for vertices near the camera. Optional.
    pub fine: &'a [[i16; 3]],
    /// 16384 long. Optional for unlit and flat shading.
    pub normals: &'a [[i16; 3]],
    /// Texture coordinates in units of [`Self::UV_ONE`], within ±1000 repeats. Optional.
    pub uvs: &'a [[i32; 2]],
    /// Display-referred red, green and blue, and alpha. Optional.
    pub colors: &'a [[u8; 4]],
    /// Vertex numbers within the cluster, anticlockwise seen from the front.
    pub triangles: &'a [[u8; 3]],
}

impl Mesh<'_> {
    /// The texture coordinate of a texture's far edge.
    pub const UV_ONE: i32 = 1 << 20;

    /// A mesh with nothing in it, to fill in with `..Mesh::EMPTY`.
    pub const EMPTY: Self = Self {
        exponent: 0,
        bounds: Bounds::EVERYTHING,
        clusters: &[],
        positions: &[],
        fine: &[],
        normals: &[],
        uvs: &[],
        colors: &[],
        triangles: &[],
    };

    /// A vertex in the mesh's own space; the origin if there is none.
    pub fn position(&self, vertex: usize) -> Vec3 {
        let part = |all: &[[i16; 3]]| all.get(vertex).copied().unwrap_or_default();
        self.lengths(join(&part(self.positions), &part(self.fine)).map(i64::from))
    }

    /// The middle of a box on this mesh's grid, and half of each side, in the mesh's own space.
    pub fn measure(&self, bounds: &Bounds) -> [Vec3; 2] {
        [bounds.center.map(i64::from), bounds.extent.map(i64::from)]
            .map(|steps| self.lengths(steps.map(|it| it << 16)))
    }

    /// The corners of a cluster's triangles, in the mesh's own space.
    pub fn corners(&self, cluster: &Cluster) -> impl Iterator<Item = [Vec3; 3]> {
        let triangles = self.vertex_numbers(cluster);
        triangles.map(|it| it.map(|vertex| self.position(vertex)))
    }

    /// The same as places in the mesh's arrays.
    pub(super) fn vertex_numbers(&self, cluster: &Cluster) -> impl Iterator<Item = [usize; 3]> {
        let triangles = self.triangles.get(cluster.first_triangle as usize..);
        let triangles = triangles.unwrap_or_default().iter();
        let first = cluster.first_vertex as usize;
        triangles
            .take(cluster.triangle_count.into())
            .map(move |it| it.map(|vertex| first.saturating_add(vertex.into())))
    }

    /// From 65,536ths of the grid's step.
    fn lengths(&self, fine_steps: [i64; 3]) -> Vec3 {
        let shift = 15 - i32::from(self.exponent.clamp(-30, 15));
        fine_steps
            .map(|it| Fx::from_bits(wide::descale(it, shift)))
            .into()
    }
}
