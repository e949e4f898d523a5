//! Gathers triangles over a grid into a mesh's clusters.

use crate::geometry::{Bounds, Cluster, Mesh, Painter, Scratch, Statistics, View};
use crate::image::{Color, Xrgb8888};
use crate::light::{Material, Shading};
use crate::math::{Affine, Fx};
use crate::memory::Arena;
use crate::raster::{Canvas, Depth};

/// A finished mesh in its place.
pub struct Piece<'a> {
    mesh: Mesh<'a>,
    transform: Affine,
}

impl Piece<'_> {
    /// A vertex colour of 255 stands for `ratio`.
    pub fn draw<D: Depth>(
        &self,
        ratio: Fx,
        view: &View,
        canvas: &mut Canvas<'_, Xrgb8888, D>,
        scratch: &mut Scratch,
    ) -> Statistics {
        let mut painter = Painter::new(view, canvas, scratch);
        if !self.mesh.clusters.is_empty() {
            let material = Material {
                shading: Shading::Unlit,
                ..Material::matt(Color::grey(ratio))
            };
            painter.mesh(&self.mesh, &material, &self.transform);
        }
        painter.statistics()
    }
}

pub struct Mesher<'a> {
    clusters: &'a mut [Cluster],
    positions: &'a mut [[i16; 3]],
    colors: &'a mut [[u8; 4]],
    triangles: &'a mut [[u8; 3]],
    /// How many clusters come before the open one.
    closed: usize,
    open: Cluster,
    /// Where in the open cluster a vertex may be, by a hash of its place.
    recent: [u8; 128],
}

impl<'a> Mesher<'a> {
    /// How many clusters, vertices and triangles there is room for.
    const fn counts(triangles: u16) -> [usize; 3] {
        let triangles = triangles as usize;
        let vertices = triangles / 4 * 3 + 8;
        [vertices / 60 + 1, vertices, triangles]
    }

    pub const fn words(triangles: u16) -> usize {
        let [clusters, vertices, triangles] = Self::counts(triangles);
        clusters * size_of::<Cluster>() / 4
            + (vertices * 3).div_ceil(2)
            + vertices
            + (triangles * 3).div_ceil(4)
    }

    pub fn open(triangles: u16, memory: &mut Arena<'a>) -> Option<Self> {
        let [clusters, vertices, triangles] = Self::counts(triangles);
        Some(Self {
            clusters: memory.take(clusters)?,
            positions: memory.take(vertices)?,
            colors: memory.take(vertices)?,
            triangles: memory.take(triangles)?,
            closed: 0,
            open: Cluster::whole(0, 0),
            recent: [0; _],
        })
    }

    pub const fn clear(&mut self) {
        (self.closed, self.open) = (0, Cluster::whole(0, 0));
    }

    pub const fn triangle_count(&self) -> u32 {
        self.open.first_triangle + self.open.triangle_count as u32
    }

    /// Adds a triangle by its corners' x and z. `vertex` gives the y and the colour of one that is
    /// new. `None` if there is no room.
    #[inline(always)]
    pub fn add(
        &mut self,
        corners: [[i16; 2]; 3],
        vertex: impl Fn([i16; 2]) -> (i16, [u8; 4]),
    ) -> Option<()> {
        if usize::from(self.open.vertex_count) + 3 > Cluster::MAX_VERTICES
            || self.open.triangle_count == u8::MAX
        {
            self.close()?;
        }
        let (first, mut triangle) = (self.open.first_vertex as usize, [0; 3]);
        for (slot, [x, z]) in triangle.iter_mut().zip(corners) {
            let key = u32::from(x as u16) << 16 | u32::from(z as u16);
            let recent = &mut self.recent[(key.wrapping_mul(0x9e37_79b1) >> 25) as usize];
            let is_there = |it: &[i16; 3]| it[0] == x && it[2] == z;
            if *recent >= self.open.vertex_count
                || !is_there(self.positions.get(first + usize::from(*recent))?)
            {
                let ((y, color), index) =
                    (vertex([x, z]), first + usize::from(self.open.vertex_count));
                *self.positions.get_mut(index)? = [x, y, z];
                *self.colors.get_mut(index)? = color;
                *recent = self.open.vertex_count;
                self.open.vertex_count += 1;
            }
            *slot = *recent;
        }
        let index = self.open.first_triangle as usize + usize::from(self.open.triangle_count);
        *self.triangles.get_mut(index)? = triangle;
        self.open.triangle_count += 1;
        Some(())
    }

    fn close(&mut self) -> Option<()> {
        let Cluster {
            first_vertex,
            first_triangle,
            vertex_count,
            triangle_count,
            ..
        } = self.open;
        let positions = self
            .positions
            .get(first_vertex as usize..)?
            .get(..vertex_count.into())?;
        let (mut low, mut high) = ([*positions.first()?; 2])
            .map(|it| it.map(i32::from))
            .into();
        for position in positions {
            for axis in 0..3 {
                low[axis] = low[axis].min(position[axis].into());
                high[axis] = high[axis].max(position[axis].into());
            }
        }
        self.open.bounds = Bounds {
            center: [0, 1, 2].map(|i| ((low[i] + high[i]) >> 1) as i16),
            extent: [0, 1, 2].map(|i| ((high[i] - low[i]) / 2 + 1) as u16),
        };
        *self.clusters.get_mut(self.closed)? = self.open;
        self.closed += 1;
        self.open = Cluster {
            first_vertex: first_vertex + u32::from(vertex_count),
            first_triangle: first_triangle + u32::from(triangle_count),
            ..Cluster::whole(0, 0)
        };
        Some(())
    }

    pub fn finish(mut self, (exponent, transform): (i8, Affine)) -> Piece<'a> {
        self.close();
        let mesh = Mesh {
            exponent,
            clusters: &self.clusters[..self.closed],
            positions: self.positions,
            colors: self.colors,
            triangles: self.triangles,
            ..Mesh::EMPTY
        };
        Piece { mesh, transform }
    }
}
