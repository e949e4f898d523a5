//! A mesh's grid, its transform, the camera and the lens, folded into one matrix.
//!
//! Most vertices need only the top halves of the matrix and of their coordinates, which a
//! Cortex-M0+ multiplies in one cycle. Those near the eye need all of both. The choice depends on
//! nothing but the vertex, so its copies in other clusters agree with it.

use super::cull::measure;
use super::projector::{CLIP_BITS, Corner, Projector};
use super::{Bounds, Mesh, View};
use crate::lanes::{keep_rolled, three};
use crate::math::{Affine, wide};
use crate::raster::Window;

/// A row of a matrix: the weights of x, y and z, and a constant.
pub type Row = [i32; 4];

pub struct Placement {
    pub to_view: Affine,
    pub projector: Projector,
    /// For coordinates as fractions of 2³¹.
    wide: [Row; 3],
    /// For [`Mesh::positions`] as they are. Errs by at most 2¹⁶ units.
    pub narrow: [Row; 3],
    /// The w from which that is less than 1/8 pixel.
    narrow_from: i32,
}

impl Placement {
    #[inline(never)]
    pub fn new(view: &View, mesh: &Mesh<'_>, transform: &Affine) -> Self {
        let to_view = view.to_view * *transform;
        let reach = view.reach.unwrap_or_default().to_bits();
        let [x, y, z] = to_view.rows.map(|row| *row.bits());
        let constants = to_view.translation.bits();

        // Bring weights and constants to one scale in view space, where the largest has 30 bits.
        let (weight_bits, constant_bits) = (24 - i32::from(mesh.exponent), 16);
        let whole_bits =
            (bits(&[x, y, z]) - weight_bits).max(bits(&[*constants, [reach; 3]]) - constant_bits);
        let fraction_bits = CLIP_BITS - whole_bits;
        let mut rows = [[0_i64; 4]; 3];
        let (focal, skew) = (view.lens[0].x.to_bits(), [view.lens[0].z, view.lens[1].z]);
        for column in 0..4 {
            let (terms, has_bits) = match (x.get(column), y.get(column), z.get(column)) {
                (Some(&x), Some(&y), Some(&z)) => ([x, y, z], weight_bits),
                _ => (*constants, constant_bits),
            };
            let [x, y, z] = rescale(terms, fraction_bits - has_bits);
            for (row, (along, skew)) in rows.iter_mut().zip([(x, skew[0]), (y, skew[1])]) {
                row[column] = match skew.to_bits() {
                    0 => wide::product(along, focal),
                    skew => wide::dot(&[along, z], &[focal, skew]),
                };
                keep_rolled();
            }
            rows[2][column] = -i64::from(z) << 24;
        }

        // Then fit the largest row's sum.
        let [reach, ..] = rescale([reach; 3], fraction_bits - constant_bits);
        let mut all = i64::from(reach) << 23;
        for row in &rows {
            all |= row
                .iter()
                .inspect(|_| keep_rolled())
                .map(|term| term.abs() >> 1)
                .sum::<i64>();
        }
        let shift = wide::magnitude_bits(&[all]) + 1 - CLIP_BITS;
        let (mut wide, mut narrow) = ([[0; 4]; 3], [[0; 4]; 3]);
        for (i, &term) in rows.as_flattened().iter().enumerate() {
            let term = wide::descale(term, shift);
            wide.as_flattened_mut()[i] = term;
            narrow.as_flattened_mut()[i] = if i % 4 == 3 {
                term
            } else {
                (term + (1 << 14)) >> 15
            };
            keep_rolled();
        }
        let projector = Projector::new(view, fraction_bits + 24 - shift);
        Self {
            to_view,
            projector,
            wide,
            narrow,
            narrow_from: if projector.is_fast {
                projector.half_side << 15
            } else {
                i32::MAX
            },
        }
    }

    /// A vertex in clip space.
    #[inline(always)]
    pub fn clip(&self, position: &[i16; 3], fine: &[i16; 3]) -> [i32; 3] {
        let narrow = self.projector.is_fast.then(|| self.clip_narrowly(position));
        narrow
            .filter(|clip| clip[2] >= self.narrow_from)
            .unwrap_or_else(|| self.clip_widely(&join(position, fine)))
    }

    #[inline(always)]
    pub fn clip_narrowly(&self, position: &[i16; 3]) -> [i32; 3] {
        three!(|i| {
            let [x, y, z, constant] = self.narrow[i];
            constant
                + x * i32::from(position[0])
                + y * i32::from(position[1])
                + z * i32::from(position[2])
        })
    }

    /// Whether the narrow result stands for all of a box, and needs no clipping.
    pub fn is_plain(&self, bounds: &Bounds) -> bool {
        let (middle, spread) = measure(&self.narrow[2], bounds);
        let (nearest, farthest) = (middle.wrapping_sub(spread), middle.wrapping_add(spread));
        nearest >= self.narrow_from.max(self.projector.near)
            && farthest <= self.projector.far
            && self.narrow[..2].iter().all(|row| {
                let (middle, spread) = measure(row, bounds);
                (middle.wrapping_abs() >> 1).wrapping_add(spread >> 1) < nearest
            })
    }

    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn clip_widely(&self, [px, py, pz]: &[i32; 3]) -> [i32; 3] {
        let mut clip = [0; 3];
        for (clip, &[x, y, z, constant]) in clip.iter_mut().zip(&self.wide) {
            let sum = wide::product(x, *px) + wide::product(y, *py) + wide::product(z, *pz);
            *clip = constant + ((sum + (1 << 30)) >> 31) as i32;
            keep_rolled();
        }
        clip
    }

    pub fn corner(&self, position: &[i16; 3], fine: &[i16; 3], window: &Window) -> Corner {
        self.projector.corner(self.clip(position, fine), window)
    }
}

/// How many bits the largest magnitude needs.
#[cfg_attr(target_os = "none", inline(never))]
pub fn bits(vectors: &[[i32; 3]]) -> i32 {
    let magnitudes = vectors.as_flattened().iter().map(|it| it.unsigned_abs());
    32 - magnitudes
        .inspect(|_| keep_rolled())
        .fold(0, |all, it| all | it)
        .leading_zeros() as i32
}

/// Times `2^power`, rounded. The result must fit.
#[cfg_attr(target_os = "none", inline(never))]
pub fn rescale(vector: [i32; 3], power: i32) -> [i32; 3] {
    match power {
        0.. => vector.map(|it| it << power.min(31)),
        _ => vector.map(|it| ((it >> (!power).min(31)).saturating_add(1)) >> 1),
    }
}

/// Both halves of a position, as fractions of 2³¹.
#[inline(always)]
pub fn join(position: &[i16; 3], fine: &[i16; 3]) -> [i32; 3] {
    three!(|i| (i32::from(position[i]) << 16).saturating_add(fine[i].into()))
}
