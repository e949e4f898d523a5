//! Finding the part of a cluster that can reach a band, before anything is projected.
//!
//! A board's bands are lower than a near cluster is tall. Testing a vertex against a band's
//! planes costs a fifth of projecting and lighting it.

use bytemuck::{Pod, Zeroable};

use super::Cluster;
use super::cull::{Cuts, Frustum, SLACK};
use super::placement::Row;
use crate::lanes::{One, hidden, keep_rolled, three};
use crate::light::dot;

/// A byte for each of a cluster's vertices.
pub type Marks = [u8; Cluster::MAX_VERTICES];

/// The most triangles that are sifted or chosen at a time. The packer's opaque clusters fit.
pub const BATCH: usize = 96;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Sieve {
    /// A bit for each plane that a vertex is beyond.
    beyond: Marks,
    is_needed: Marks,
    kept: [[u8; 3]; BATCH],
}

/// Some of a cluster's triangles, in their order, and the vertices that they use.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub triangles: &'a [[u8; 3]],
    pub is_needed: &'a Marks,
}

impl Sieve {
    /// Leaves out triangles that are wholly beyond one plane, if that is likely to pay.
    #[inline(always)]
    pub fn sift<'a>(
        &'a mut self,
        (frustum, cuts): (&Frustum, Cuts),
        positions: &[[i16; 3]],
        triangles: &'a [[u8; 3]],
    ) -> Part<'a> {
        if cuts.share < 2 || triangles.len() > BATCH {
            return Part {
                triangles,
                is_needed: &[1; _],
            };
        }
        for (index, plane) in frustum.planes(cuts).enumerate() {
            match index {
                0 => self.test::<true>(plane, positions),
                _ => self.test::<false>(plane, positions),
            }
        }
        let count = self.keep(triangles).min(BATCH);
        Part {
            triangles: &self.kept[..count],
            is_needed: &self.is_needed,
        }
    }

    #[inline(never)]
    fn test<const IS_FIRST: bool>(&mut self, &[x, y, z, constant]: &Row, positions: &[[i16; 3]]) {
        let (weights, constant) = ([x, y, z].map(One), constant.wrapping_add(SLACK));
        for (beyond, position) in self.beyond.iter_mut().zip(positions) {
            let inside_by = dot(weights, position.map(|c| One(c.into()))) + constant;
            let earlier = if IS_FIRST { 0 } else { *beyond << 1 };
            *beyond = earlier | u8::from(inside_by.0 < 0);
            keep_rolled();
        }
    }

    /// Returns how many it kept.
    #[inline(never)]
    fn keep(&mut self, triangles: &[[u8; 3]]) -> usize {
        clear(&mut self.is_needed);
        let mut count = 0;
        for triangle in triangles {
            keep_rolled();
            let [a, b, c] = three!(|i| usize::from(triangle[i]) % Cluster::MAX_VERTICES);
            if self.beyond[a] & self.beyond[b] & self.beyond[c] == 0 {
                if let Some(kept) = self.kept.get_mut(count) {
                    *kept = [a as u8, b as u8, c as u8];
                }
                (self.is_needed[a], self.is_needed[b], self.is_needed[c]) = (1, 1, 1);
                count = hidden(count + 1);
            }
        }
        count
    }
}

/// For marks that are aligned to a word. It spares a call to a library's fill.
#[inline(always)]
pub fn clear(marks: &mut Marks) {
    for word in marks.as_chunks_mut::<8>().0 {
        *word = [0; 8];
        keep_rolled();
    }
}
