//! Bends a mesh with its bones, in 32-bit products alone.

use bytemuck::{Pod, Zeroable};

use super::Bone;
use super::quick::chain;
use crate::geometry::{Bounds, Cluster, Cone, Mesh};
use crate::lanes::{One, three};
use crate::light::{dot, renormalize};
use crate::math::{Affine, wide};
use crate::memory::{Arena, Shelf};

/// The bones that move a vertex, strongest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Weights {
    /// Their numbers.
    pub bones: [u8; 4],
    /// In 4096ths, for all but the first, which has the rest. A zero ends the list.
    pub shares: [u16; 3],
}

/// A bone's effect on a skin: a matrix with 15 fraction bits, on the posed mesh's grid.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Deformer([[i32; 4]; 3]);

impl Deformer {
    /// For a bone whose [`Skeleton`](super::Skeleton) gives it `matrix`, and a grid that reaches
    /// `2^exponent` of the skeleton's units.
    pub fn new(bone: &Bone, matrix: &Affine, exponent: i8) -> Self {
        let Affine { rows, translation } = chain(matrix, &bone.unbind);
        Self(core::array::from_fn(|i| {
            let [x, y, z] = rows[i].bits().map(|c| ((c >> 8) + 1) >> 1);
            let offset = wide::shift(translation.bits()[i].into(), i32::from(exponent) - 14);
            // The sums wrap, and come out right whenever the vertex lands near the grid.
            [x, y, z, (offset as i32).wrapping_add(1 << 14)]
        }))
    }

    #[inline(always)]
    fn position(&self, point: [One; 3]) -> [One; 3] {
        three!(|i| (dot(three!(|j| One(self.0[i][j])), point) + self.0[i][3]) >> 15)
    }

    #[inline(always)]
    fn normal(&self, normal: [One; 3]) -> [One; 3] {
        three!(|i| dot(three!(|j| One(self.0[i][j] >> 3)), normal) >> 12)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Heading {
    exponent: i32,
    bounds: Bounds,
}

/// A mesh whose vertices follow bones.
///
/// ```
/// use halation_core::geometry::{Cluster, Mesh};
/// use halation_core::math::{Affine, Vec3};
/// use halation_core::motion::{Bone, Deformer, Pose, Skin, Weights};
///
/// const MESH: Mesh = Mesh {
///     clusters: &[Cluster::whole(3, 1)],
///     positions: &[[0, 0, 0], [16384, 0, 0], [0, 16384, 0]],
///     triangles: &[[0, 1, 2]],
///     ..Mesh::EMPTY
/// };
/// let halves = [Weights { bones: [0, 1, 0, 0], shares: [2048, 0, 0] }; 3];
/// let bone = Bone { parent: u32::MAX, rest: Pose::at(Vec3::ZERO), unbind: Affine::IDENTITY };
/// let matrices = [Affine::IDENTITY, Affine::translation(Vec3::from_ints(0, 0, 2))];
/// let deformers = matrices.map(|matrix| Deformer::new(&bone, &matrix, 2));
///
/// let (skin, mut memory) = (Skin { mesh: MESH, weights: &halves }, [0; Skin::words(&MESH)]);
/// let posed = skin.pose(&deformers, 2, &mut memory).unwrap();
/// assert_eq!(posed.position(1), Vec3::lit("0.5", "0", "1"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Skin<'a> {
    /// As it was bound to the bones.
    pub mesh: Mesh<'a>,
    /// One for each vertex.
    pub weights: &'a [Weights],
}

impl<'a> Skin<'a> {
    /// How many 32-bit words a posed copy of a mesh takes: 3 for each vertex that has a normal.
    pub const fn words(mesh: &Mesh<'_>) -> usize {
        (size_of::<Heading>() + size_of_val(mesh.clusters)) / 4
            + size_of_val(mesh.positions).div_ceil(4)
            + size_of_val(mesh.normals).div_ceil(4)
    }

    /// The mesh in a pose, unless `memory` is too short. It stays within `2^exponent` of the origin,
    /// and that exponent is at least the mesh's own.
    /// From a clip's keys to a vertex, the error is at most 0.1% of the model's size.
    pub fn pose(
        &self,
        deformers: &[Deformer],
        exponent: i8,
        memory: &'a mut [u32],
    ) -> Option<Mesh<'a>> {
        let mut arena = Arena(memory);
        let heading: &mut Heading = arena.take(1)?.first_mut()?;
        let clusters: &mut [Cluster] = arena.take(self.mesh.clusters.len())?;
        let positions = arena.take(self.mesh.positions.len())?;
        let normals = arena.take(self.mesh.normals.len())?;

        let shift = (i32::from(exponent) - i32::from(self.mesh.exponent)).clamp(0, 16);
        let coarsen = |c: i16| One(((i32::from(c) << 1 >> shift) + 1) >> 1);
        self.blend(self.mesh.positions, positions, |weights, point| {
            let point = three!(|i| coarsen(point[i]));
            mix(weights, deformers, |it| it.position(point))
        });
        self.blend(self.mesh.normals, normals, |weights, normal| {
            let normal = three!(|i| One(normal[i].into()));
            renormalize(mix(weights, deformers, |it| it.normal(normal)))
        });
        let mut whole = Extent::NOTHING;
        for (posed, cluster) in clusters.iter_mut().zip(self.mesh.clusters) {
            let own = positions.iter().skip(cluster.first_vertex as usize);
            let mut extent = Extent::NOTHING;
            own.take(cluster.vertex_count.into())
                .for_each(|point| extent.widen(point, point));
            whole.widen(&extent.low, &extent.high);
            *posed = Cluster {
                bounds: extent.bounds(),
                cone: Cone::OPEN,
                ..*cluster
            };
        }
        *heading = Heading {
            exponent: exponent.into(),
            bounds: whole.bounds(),
        };
        Self::posed(&self.mesh, memory)
    }

    #[inline(never)]
    fn blend(
        &self,
        from: &[[i16; 3]],
        to: &mut [[i16; 3]],
        moved: impl Fn(&Weights, &[i16; 3]) -> [One; 3],
    ) {
        let weights = self.weights.iter().copied();
        let weights = weights.chain(core::iter::repeat(Weights::default()));
        for ((to, from), weights) in to.iter_mut().zip(from).zip(weights) {
            let moved = moved(&weights, from);
            *to = three!(|i| moved[i].0.clamp(-32767, 32767) as i16);
        }
    }

    /// What [`Self::pose`] made of `mesh` and left in `memory`.
    pub(crate) fn posed(mesh: &Mesh<'a>, memory: &'a [u32]) -> Option<Mesh<'a>> {
        let mut shelf = Shelf(memory);
        let heading: &Heading = shelf.take(1)?.first()?;
        Some(Mesh {
            exponent: heading.exponent as i8,
            bounds: heading.bounds,
            clusters: shelf.take(mesh.clusters.len())?,
            positions: shelf.take(mesh.positions.len())?,
            fine: &[],
            normals: shelf.take(mesh.normals.len())?,
            ..*mesh
        })
    }
}

#[inline(always)]
fn mix(weights: &Weights, deformers: &[Deformer], by: impl Fn(&Deformer) -> [One; 3]) -> [One; 3] {
    let moved = |bone: u8| deformers.get(usize::from(bone)).map_or([One(0); 3], &by);
    let first = moved(weights.bones[0]);
    let mut sum = [One(2048); 3];
    for (&bone, &share) in weights.bones[1..].iter().zip(&weights.shares) {
        if share == 0 {
            break;
        }
        let other = moved(bone);
        sum = three!(|i| sum[i] + (other[i] - first[i]) * i32::from(share));
    }
    three!(|i| first[i] + (sum[i] >> 12))
}

struct Extent {
    low: [i16; 3],
    high: [i16; 3],
}

impl Extent {
    const NOTHING: Self = Self {
        low: [i16::MAX; 3],
        high: [i16::MIN; 3],
    };

    #[inline(always)]
    fn widen(&mut self, low: &[i16; 3], high: &[i16; 3]) {
        self.low = three!(|i| self.low[i].min(low[i]));
        self.high = three!(|i| self.high[i].max(high[i]));
    }

    fn bounds(&self) -> Bounds {
        Bounds {
            center: three!(|i| self.low[i].midpoint(self.high[i])),
            extent: three!(|i| self.low[i].abs_diff(self.high[i]).div_ceil(2)),
        }
    }
}
