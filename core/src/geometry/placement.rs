//! A mesh's grid, its transform, the camera and the lens, folded into one matrix.
//!
//! Most vertices need only the top halves of the matrix and of their coordinates, which a
//! Cortex-M0+ multiplies in one cycle. Those near the eye need all of both. The choice depends on
//! nothing but the vertex, so its copies in other clusters agree with it.

use super::projector::{CLIP_BITS, Corner, Projector};
use super::{Mesh, View};
use crate::lanes::three;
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
    /// The range of w that is also between the near and far planes.
    plain_from: i32,
    plain_length: u32,
}

impl Placement {
    #[inline(never)]
    pub fn new(view: &View, mesh: &Mesh<'_>, transform: &Affine) -> Self {
        const WORKING_BITS: i32 = 56;
        let to_view = view.to_view * *transform;
        let columns = to_view.columns();
        let weights = view.lens.each_ref().map(|row| {
            columns
                .each_ref()
                .map(|column| wide::dot(row.bits(), column.bits()))
        });
        let constants = view
            .lens
            .each_ref()
            .map(|row| wide::dot(row.bits(), to_view.translation.bits()));
        let reach = i64::from(view.reach.unwrap_or_default().to_bits()) << 24;

        // Bring both kinds of term to one scale, and then fit the largest row's sum.
        let (weight_bits, constant_bits) = (48 - i32::from(mesh.exponent), 40);
        let whole_bits = (wide::magnitude_bits(weights.as_flattened()) - weight_bits).max(
            wide::magnitude_bits(&[constants[0], constants[1], constants[2], reach])
                - constant_bits,
        );
        let fraction_bits = WORKING_BITS - whole_bits;
        let rows: [[i64; 4]; 3] = core::array::from_fn(|i| {
            let [x, y, z] =
                weights[i].map(|weight| wide::shift(weight, weight_bits - fraction_bits));
            [
                x,
                y,
                z,
                wide::shift(constants[i], constant_bits - fraction_bits),
            ]
        });
        let [x, y, w] = rows.map(|row| row.iter().map(|term| term.abs()).sum());
        let shift =
            wide::magnitude_bits(&[x, y, w, wide::shift(reach, constant_bits - fraction_bits)])
                - CLIP_BITS;

        let wide = rows.map(|row| row.map(|term| wide::descale(term, shift)));
        let halve = |weight: i32| (weight + (1 << 14)) >> 15;
        let projector = Projector::new(view, fraction_bits - shift);
        let narrow_from = if projector.is_fast {
            projector.half_side << 15
        } else {
            i32::MAX
        };
        let plain_from = narrow_from.max(projector.near);
        Self {
            to_view,
            projector,
            wide,
            narrow: wide.map(|[x, y, z, constant]| [halve(x), halve(y), halve(z), constant]),
            narrow_from,
            plain_from,
            plain_length: projector.far.saturating_sub(plain_from).max(0) as u32,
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

    /// A quick test that most vertices pass: the narrow result stands, and needs no clipping.
    #[inline(always)]
    pub fn is_plain(&self, [x, y, w]: [i32; 3]) -> bool {
        let is_within = |c: i32| (c.wrapping_add(w) as u32) < (w as u32) << 1;
        (w.wrapping_sub(self.plain_from) as u32) < self.plain_length && is_within(x) && is_within(y)
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn clip_widely(&self, [px, py, pz]: &[i32; 3]) -> [i32; 3] {
        three!(|i| {
            let [x, y, z, constant] = self.wide[i];
            let sum = wide::product(x, *px) + wide::product(y, *py) + wide::product(z, *pz);
            constant + ((sum + (1 << 30)) >> 31) as i32
        })
    }

    pub fn corner(&self, position: &[i16; 3], fine: &[i16; 3], window: &Window) -> Corner {
        self.projector.corner(self.clip(position, fine), window)
    }
}

/// Both halves of a position, as fractions of 2³¹.
#[inline(always)]
pub fn join(position: &[i16; 3], fine: &[i16; 3]) -> [i32; 3] {
    three!(|i| (i32::from(position[i]) << 16).wrapping_add(fine[i].into()))
}
