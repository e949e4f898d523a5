//! Shadow volumes: silhouettes and their corners on the screen, worked out once a frame.
//!
//! A volume is the triangles of a proxy that face the light, the same at infinity, and a side for
//! each of their edges that no such neighbour shares. Whichever triangles are chosen, that is
//! closed, so no mesh can make a shadow leak.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::face::{Corner, Face};
use crate::geometry::{Cluster, Mesh, View};
use crate::image::BufferError;
use crate::lanes::One;
use crate::light::{Light, UNIT_BITS, normalize};
use crate::math::{Affine, Fx, Vec3, wide};
use crate::memory::Arena;

/// Something that casts a shadow volume.
#[derive(Clone, Copy, Debug)]
pub struct Caster<'a> {
    /// A low-polygon stand-in, of at most 65,535 vertices and triangles. Only triangles that face
    /// the light cast, so an open surface needs each in both windings.
    pub proxy: Mesh<'a>,
    /// For each triangle, the one across the edge from each corner to the next. That one must have
    /// the same edge the other way round, and point back. Any may be [`Self::ALONE`], and the list
    /// may be empty: it only saves time.
    pub neighbours: &'a [[u16; 3]],
    /// From the proxy's space to the world's.
    pub transform: Affine,
    /// How far behind the proxy the shadow starts, beyond the pixel or so that it always does.
    pub bias: Fx,
    /// Unless it is 0, pixels that [`Marks`](super::Marks) gives this owner get no shadow from it.
    pub owner: u8,
}

impl<'a> Caster<'a> {
    /// An edge with no neighbour.
    pub const ALONE: u16 = u16::MAX;

    /// A caster with no neighbours, bias or owner.
    pub const fn new(proxy: Mesh<'a>, transform: Affine) -> Self {
        Self {
            proxy,
            neighbours: &[],
            transform,
            bias: Fx::ZERO,
            owner: 0,
        }
    }
}

/// What comes before each caster's vertices and prisms in memory.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Heading {
    vertices: u16,
    prisms: u16,
    rows: [u16; 2],
    owner: u32,
}

/// A vertex, and where its shadow ends at infinity.
type Ends = [Corner; 2];

/// The shadow of one triangle.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Prism {
    vertices: [u16; 3],
    /// [`LIT`], [`MIRRORED`], and a bit for each edge that is on the silhouette.
    flags: u16,
    rows: [u16; 2],
}

const LIT: u16 = 8;
/// A mirror turns a volume inside out, and it would then cancel others.
const MIRRORED: u16 = 16;

impl Prism {
    #[inline(always)]
    fn faces(&self, vertices: &[Ends], each: &mut impl FnMut([&Corner; 3])) {
        let [Some(a), Some(b), Some(c)] = self.vertices.map(|it| vertices.get(usize::from(it)))
        else {
            return;
        };
        let mut each = |[a, b, c]: [&Corner; 3]| match self.flags & MIRRORED {
            0 => each([a, b, c]),
            _ => each([a, c, b]),
        };
        each([&a[0], &b[0], &c[0]]);
        for (edge, (from, to)) in [(a, b), (b, c), (c, a)].into_iter().enumerate() {
            if self.flags >> edge & 1 != 0 {
                each([&to[0], &from[0], &from[1]]);
                // Parallel rays meet at one point.
                if from[1] != to[1] {
                    each([&to[0], &from[1], &to[1]]);
                }
            }
        }
        if a[1] != b[1] {
            each([&a[1], &c[1], &b[1]]);
        }
    }
}

/// The shadow volumes of one light, as one view sees them. See [the module](super) for an example.
/// Half a pixel or more from a shadow's edge, it is within 5% of white of ray casting.
#[derive(Debug)]
pub struct Volumes<'a> {
    memory: &'a mut [u32],
    used: usize,
}

impl<'a> Volumes<'a> {
    /// The memory for so many casters, with so many vertices and triangles in all.
    pub const fn words(casters: usize, vertices: usize, triangles: usize) -> usize {
        (casters.saturating_mul(size_of::<Heading>() / 4))
            .saturating_add(vertices.saturating_mul(size_of::<Ends>() / 4))
            .saturating_add(triangles.saturating_mul(size_of::<Prism>() / 4))
    }

    /// No volumes yet.
    pub const fn new(memory: &'a mut [u32]) -> Self {
        Self { memory, used: 0 }
    }

    /// Whether none of them can be seen.
    pub const fn is_empty(&self) -> bool {
        self.used == 0
    }

    /// Adds a caster's volume under a directional or a point light.
    ///
    /// # Errors
    /// If the memory is full or the proxy too large. Nothing is added then.
    pub fn add(
        &mut self,
        view: &View,
        light: &Light,
        caster: &Caster<'_>,
    ) -> Result<(), BufferError> {
        let Some(rays) = Rays::new(view, light, caster) else {
            return Ok(());
        };
        let mut free = Arena(&mut self.memory[self.used..]);
        let count = |length: usize| u16::try_from(length).map_err(|_| BufferError);
        let vertex_count = count(caster.proxy.positions.len())?;
        let triangle_count = count(caster.proxy.triangles.len())?;
        let heading = free.take::<Heading>(1).ok_or(BufferError)?;
        let vertices = free.take(vertex_count.into()).ok_or(BufferError)?;
        let prisms = free
            .take::<Prism>(triangle_count.into())
            .ok_or(BufferError)?;

        prisms.fill(Prism::zeroed());
        for cluster in caster.proxy.clusters.iter().take(prisms.len()) {
            rays.cast(&caster.proxy, cluster, vertices, prisms);
        }
        for index in 0..prisms.len() {
            let neighbours = caster.neighbours.get(index).unwrap_or(&[Caster::ALONE; 3]);
            for (edge, &neighbour) in neighbours.iter().enumerate() {
                let other = prisms.get(usize::from(neighbour));
                let is_shared = other.is_some_and(|it| it.flags & LIT != 0);
                prisms[index].flags |= u16::from(!is_shared) << edge;
            }
        }
        let (mut kept, mut all_rows) = (0, NO_ROWS);
        for index in 0..prisms.len() {
            let (prism, mut rows) = (prisms[index], NO_ROWS);
            if prism.flags & LIT != 0 {
                prism.faces(vertices, &mut |face| widen(&mut rows, Face::rows(face)));
            }
            if rows != NO_ROWS {
                prisms[kept] = Prism { rows, ..prism };
                kept += 1;
                widen(&mut all_rows, rows[0]..rows[1]);
            }
        }
        if kept > 0 {
            heading[0] = Heading {
                vertices: vertex_count,
                prisms: kept as u16,
                rows: all_rows,
                owner: caster.owner.into(),
            };
            self.used += Self::words(1, vertex_count.into(), kept);
        }
        Ok(())
    }

    /// Calls `each` with every triangle that may reach some rows, and its owner.
    pub(super) fn faces(&self, rows: &Range<u16>, each: &mut dyn FnMut([&Corner; 3], u8)) {
        let reaches = |[top, bottom]: [u16; 2]| top < rows.end && bottom > rows.start;
        let mut rest = &self.memory[..self.used];
        while let Some((heading, body)) = rest.split_first_chunk::<3>() {
            let heading: Heading = bytemuck::cast(*heading);
            let (vertices, body) = body.split_at(Self::words(0, heading.vertices.into(), 0));
            let (prisms, next) = body.split_at(Self::words(0, 0, heading.prisms.into()));
            rest = next;
            if reaches(heading.rows) {
                let vertices = bytemuck::cast_slice(vertices);
                let prisms = bytemuck::cast_slice::<_, Prism>(prisms).iter();
                for prism in prisms.filter(|it| reaches(it.rows)) {
                    prism.faces(vertices, &mut |face| each(face, heading.owner as u8));
                }
            }
        }
    }
}

const NO_ROWS: [u16; 2] = [u16::MAX, 0];

fn widen(rows: &mut [u16; 2], more: Range<u16>) {
    if !more.is_empty() {
        *rows = [rows[0].min(more.start), rows[1].max(more.end)];
    }
}

/// A light's rays past one caster, in view space.
struct Rays<'a> {
    view: &'a View,
    to_view: Affine,
    is_mirrored: bool,
    /// A lamp's place, or the way that parallel rays go, 256 long.
    light: Vec3,
    /// Where parallel rays meet.
    vanishing: Option<Corner>,
    bias: i32,
    /// A pixel's size, at a distance of 1 if there is perspective, with 24 fraction bits.
    pixel: i32,
}

impl<'a> Rays<'a> {
    fn new(view: &'a View, light: &Light, caster: &Caster<'_>) -> Option<Self> {
        let to_view = view.world_to_view();
        let (light, vanishing) = if let Light::Directional { toward, .. } = *light {
            let away = to_view.transform_direction(-toward.normalized());
            let away = Vec3::from_bits(*away.bits());
            let far = Corner::new(view.homogeneous(away, true), view.frame_size());
            (away, Some(far))
        } else if let Light::Point { position, .. } = *light {
            (*to_view * position, None)
        } else {
            return None;
        };
        Some(Self {
            view,
            to_view: *to_view * caster.transform,
            is_mirrored: caster.transform.is_mirroring(),
            light,
            vanishing,
            bias: caster.bias.to_bits().max(0),
            pixel: (u32::MAX / (view.magnification().to_bits() as u32 >> 8).max(2)) as i32,
        })
    }

    /// The way that the light goes at a point, at any length.
    fn away(&self, point: Vec3) -> Vec3 {
        match self.vanishing {
            Some(_) => self.light,
            None => point - self.light,
        }
    }

    /// Finds which of a cluster's triangles face the light, and the ends of their vertices.
    #[inline(never)]
    fn cast(&self, mesh: &Mesh<'_>, cluster: &Cluster, ends: &mut [Ends], prisms: &mut [Prism]) {
        let first = cluster.first_vertex as usize;
        let count = usize::from(cluster.vertex_count).min(Cluster::MAX_VERTICES);
        let Some(ends) = ends.get_mut(first..).and_then(|it| it.get_mut(..count)) else {
            return;
        };
        let mut points = [Vec3::ZERO; Cluster::MAX_VERTICES];
        let points = &mut points[..count];
        for (vertex, point) in (first..).zip(&mut *points) {
            *point = self.to_view * mesh.position(vertex);
        }
        let mut is_needed = [false; Cluster::MAX_VERTICES];
        let triangles = mesh.triangles.iter().zip(prisms);
        let own = triangles.skip(cluster.first_triangle as usize);
        for (triangle, prism) in own.take(cluster.triangle_count.into()) {
            let vertices = triangle.map(usize::from);
            let [Some(&a), Some(&b), Some(&c)] = vertices.map(|it| points.get(it)) else {
                continue;
            };
            if self.faces_light([a, b, c]) {
                prism.vertices = vertices.map(|it| (first + it) as u16);
                prism.flags = LIT | if self.is_mirrored { MIRRORED } else { 0 };
                vertices.into_iter().for_each(|it| is_needed[it] = true);
            }
        }
        for ((ends, &point), _) in ends
            .iter_mut()
            .zip(&*points)
            .zip(is_needed)
            .filter(|it| it.1)
        {
            *ends = self.ends(point);
        }
    }

    fn faces_light(&self, [a, b, c]: [Vec3; 3]) -> bool {
        let [[ux, uy, uz], [vx, vy, vz]] = [b - a, c - a].map(shortened);
        let normal = [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
        let along = wide::dot(&normal, self.away(a).bits());
        if self.is_mirrored {
            along > 0
        } else {
            along < 0
        }
    }

    fn ends(&self, point: Vec3) -> Ends {
        let (size, away) = (self.view.frame_size(), self.away(point));
        let distance = match self.view.depth_scale().is_perspective {
            true => point.z.saturating_abs(),
            false => Fx::ONE,
        };
        let pixel = wide::descale(wide::product(distance.to_bits(), self.pixel), 24);
        let bias = self.bias.saturating_add(pixel);
        let unit = match self.vanishing {
            Some(_) => away.bits().map(|it| One(it >> (24 - UNIT_BITS))),
            None => normalize(away.bits().map(One)),
        };
        let push = unit.map(|it| (wide::product(it.0, bias) >> UNIT_BITS) as i32);
        let start = self.view.homogeneous(point + Vec3::from_bits(push), false);
        let end = || Corner::new(self.view.homogeneous(away, true), size);
        [Corner::new(start, size), self.vanishing.unwrap_or_else(end)]
    }
}

/// The same direction in 15 bits and a sign.
#[inline(always)]
fn shortened(vector: Vec3) -> [i32; 3] {
    let bits = *vector.bits();
    let mut all = bits.iter().fold(0, |all, it| all | it.unsigned_abs()) >> 15;
    let mut shift = 0;
    while all != 0 {
        (all, shift) = (all >> 1, shift + 1);
    }
    bits.map(|it| it >> shift)
}
