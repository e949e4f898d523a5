//! Filling in the slots of a cluster's vertices, a vector of them at a time.

use super::orientation::Orientation;
use super::placement::join;
use super::vertices::Vertices;
use super::{Cluster, Mesh};
use crate::lanes::{Kernel, Lanes, MOST, One, Simd, keep_rolled, three};
use crate::light::{Sample, Slots, Surface, White, normalize};
use crate::math::wide;
use crate::raster::vertex::{UV, Vertex};

/// What lights a mesh's vertices.
pub struct Lighter<'a> {
    pub mesh: &'a Mesh<'a>,
    pub surface: &'a Surface<'a>,
    pub orientation: &'a Orientation,
    /// The surface's light in the mesh's own space, if it is white.
    pub white: Option<&'a White>,
    pub simd: Simd,
}

/// What all corners of a flat triangle share: its normal in the mesh, and its middle in view space.
type Face = [[i32; 3]; 2];

impl Lighter<'_> {
    /// Gives texture coordinates to the vertices of the cluster that starts at `first`.
    #[inline(never)]
    pub fn map(&self, first: usize, vertices: &mut [Vertex]) {
        if !self.surface.is_textured() {
            return;
        }
        let uvs = from(self.mesh.uvs, first);
        let (mapped, rest) = vertices.split_at_mut(uvs.len().min(vertices.len()));
        for (vertex, uv) in mapped.iter_mut().zip(uvs) {
            [vertex.slots[UV], vertex.slots[UV + 1]] = *uv;
        }
        for vertex in rest {
            [vertex.slots[UV], vertex.slots[UV + 1]] = [0; 2];
            keep_rolled();
        }
    }

    /// Lights the wanted ones, if the light is white.
    #[inline(always)]
    pub fn light_whitely(
        &self,
        first: usize,
        is_wanted: &[u8],
        is_back: bool,
        vertices: &mut Vertices,
    ) -> bool {
        let normals = from(self.mesh.normals, first).get(..is_wanted.len());
        let (Some(white), Some(normals)) = (self.white, normals) else {
            return false;
        };
        white.light(normals, is_wanted, is_back, vertices);
        true
    }

    /// Lights the wanted ones.
    #[inline(never)]
    pub fn light(&self, first: usize, is_wanted: &[u8], is_back: bool, vertices: &mut Vertices) {
        if self.light_whitely(first, is_wanted, is_back, vertices) {
            return;
        }
        let (mut numbers, mut count) = ([0; Cluster::MAX_VERTICES + MOST], 0);
        for (&is_wanted, number) in is_wanted.iter().zip(0..) {
            numbers[count % Cluster::MAX_VERTICES] = number;
            count += usize::from(is_wanted);
            keep_rolled();
        }
        // The last is repeated, to fill a vector.
        let count = count.min(Cluster::MAX_VERTICES);
        let last = numbers[count.saturating_sub(1)];
        numbers[count..count + MOST - 1].fill(last);
        self.run(self.simd, (first, &numbers, count), is_back, None, vertices);
    }

    /// Lights one triangle with its own normal.
    #[inline(never)]
    pub fn light_flat(
        &self,
        first: usize,
        triangle: [usize; 3],
        is_back: bool,
        vertices: &mut Vertices,
    ) {
        let (mut corners, mut middle) = ([[0; 3]; 3], [0_i32; 3]);
        for (corner, number) in corners.iter_mut().zip(triangle) {
            let part = |all: &[[i16; 3]]| all.get(first + number).copied().unwrap_or_default();
            let (position, fine) = (part(self.mesh.positions), part(self.mesh.fine));
            *corner = join(&position, &fine);
            let [position, fine] = [position, fine].map(|it| it.map(|c| One(c.into())));
            let place = self.orientation.locate(position, Some(fine));
            let third = three!(|i| place[i] >> 2);
            middle = three!(|i| (third[i] + middle[i]).0);
            keep_rolled();
        }
        let middle = middle.map(|it| (wide::product(it, 0x5555_5555) >> 30) as i32);
        let [a, b, c] = corners;
        let edge = |to: [i32; 3]| three!(|i| (to[i] >> 1) - (a[i] >> 1));
        let (normal, _) = wide::fit(wide::cross(&edge(b), &edge(c)), 30);
        let face = [normalize(normal.map(One)).map(|c| c.0), middle];
        let numbers = triangle.map(|number| number as u16);
        self.run(
            Simd::SCALAR,
            (first, &numbers, 3),
            is_back,
            Some(&face),
            vertices,
        );
    }

    #[inline(never)]
    fn run(
        &self,
        simd: Simd,
        (first, numbers, count): (usize, &[u16], usize),
        is_back: bool,
        face: Option<&Face>,
        vertices: &mut Vertices,
    ) {
        let batch = Batch {
            lighter: self,
            first,
            numbers,
            count,
            is_back,
            face,
            vertices,
        };
        let is_turned = self.orientation.turned_lights.is_some() || !self.surface.is_lit();
        match is_turned && face.is_none() {
            true => batch.light::<true>(simd),
            false => batch.light::<false>(simd),
        }
    }
}

struct Batch<'a> {
    lighter: &'a Lighter<'a>,
    first: usize,
    numbers: &'a [u16],
    count: usize,
    is_back: bool,
    face: Option<&'a Face>,
    vertices: &'a mut Vertices,
}

impl Batch<'_> {
    #[inline(never)]
    fn light<const IS_PLAIN: bool>(self, simd: Simd) {
        simd.run(Lanewise::<IS_PLAIN>(self));
    }
}

/// A plain batch needs neither positions nor turned normals.
struct Lanewise<'a, const IS_PLAIN: bool>(Batch<'a>);

impl<const IS_PLAIN: bool> Kernel for Lanewise<'_, IS_PLAIN> {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Batch {
            lighter,
            first,
            numbers,
            count,
            is_back,
            face,
            vertices,
        } = self.0;
        let Lighter {
            mesh,
            surface,
            orientation,
            ..
        } = lighter;
        let (normals, colors) = (from(mesh.normals, first), from(mesh.colors, first));
        let (positions, fine) = (from(mesh.positions, first), from(mesh.fine, first));
        let Some(numbers) = numbers.get(..count.next_multiple_of(L::COUNT)) else {
            return;
        };
        let sign = if is_back { -1 } else { 1 };
        for numbers in numbers.chunks_exact(L::COUNT) {
            let lanes = zero.load_u16(numbers);
            let mut sample = Sample {
                normal: [zero; 3],
                position: None,
            };
            if surface.is_lit() {
                let normal = match face {
                    Some([normal, _]) if !IS_PLAIN => three!(|i| zero.splat(normal[i])),
                    _ => gather(lanes, normals),
                };
                sample.normal = three!(|i| normal[i] * sign);
            }
            if !IS_PLAIN {
                sample.normal = orientation.toward_lights(sample.normal);
                sample.position = match face {
                    _ if !surface.needs_position() => None,
                    Some([_, middle]) => Some(three!(|i| zero.splat(middle[i]))),
                    None => {
                        let fine = if fine.is_empty() {
                            None
                        } else {
                            Some(gather(lanes, fine))
                        };
                        Some(orientation.locate(gather(lanes, positions), fine))
                    }
                };
            }
            let mut slots = Scatter { numbers, vertices };
            let color = |number: i32| {
                colors
                    .get(number as usize)
                    .map_or(-1, |&it| i32::from_le_bytes(it))
            };
            surface.shade(&sample, lanes.map(color), &mut slots);
            keep_rolled();
        }
    }
}

fn from<T>(all: &[T], first: usize) -> &[T] {
    all.get(first..).unwrap_or_default()
}

#[inline(always)]
fn gather<L: Lanes>(numbers: L, vectors: &[[i16; 3]]) -> [L; 3] {
    let part = |number: i32, i: usize| vectors.get(number as usize).unwrap_or(&[0; 3])[i].into();
    three!(|i| numbers.map(|number| part(number, i)))
}

struct Scatter<'a> {
    numbers: &'a [u16],
    vertices: &'a mut Vertices,
}

impl<L: Lanes> Slots<L> for Scatter<'_> {
    #[inline(always)]
    fn set(&mut self, slot: usize, values: L) {
        let mut words = [0; MOST];
        values.store_u32(&mut words);
        for (&number, word) in self.numbers.iter().zip(words).take(L::COUNT) {
            self.vertices[usize::from(number) % Cluster::MAX_VERTICES].slots[slot] = word as i32;
        }
    }
}
