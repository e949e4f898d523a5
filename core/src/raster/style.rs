//! What a kernel needs of set-up, and which of set-up's short cuts would not show.

use core::ops::Range;

use super::bend::WIDEST_RANGE;
use super::packed;
use super::vertex::{ALPHA, DEPTH, DEPTH_FLOOR, LIGHT, SUBPIXEL_BITS, UV_BITS, Vertex};
use crate::lanes::{keep_rolled, three};
use crate::math::wide;

/// Across more subpixels than this, a texture coordinate's rounded step would drift visibly.
const LONGEST_LINEAR_EXTENT: i32 = 128 << SUBPIXEL_BITS;

/// Across more than this, the terms that a bend leaves out would show.
const LONGEST_BENT_EXTENT: i32 = 1024 << SUBPIXEL_BITS;

/// What a kernel says of itself.
pub struct Needs {
    /// Those that it reads, besides depth. They start at or before `LIGHT`, and end after it.
    pub slots: Range<usize>,
    pub has_mips: bool,
    /// Whether whole repeats of its texture coordinates make no difference.
    pub repeats: bool,
    /// Whether it has [`Fill::fill_tiny`](super::Fill::fill_tiny).
    pub packs: bool,
    pub has_short_depth: bool,
    /// Whether it divides at every pixel, and so wants every slot corrected and none bent.
    pub divides: bool,
}

pub struct Style {
    pub slots: Range<usize>,
    pub(super) has_short_depth: bool,
    /// Whether `slots` holds more than one channel of light.
    pub(super) has_more_slots: bool,
    /// The most pixels between two divisions.
    pub(super) longest_piece: u32,
    /// Otherwise depth is not 1/distance, and everything is linear on the screen.
    pub is_perspective: bool,
    /// Perspective may be ignored where that moves a texel by about `2^-tolerance_bits` pixel,
    /// or changes light by `2^(4 - tolerance_bits)` steps.
    pub(super) tolerance_bits: i32,
    /// Depths that agree to so many bits show a triangle to be linear. A textured one needs another
    /// for each 16 pixels of its extent.
    level_bits: u32,
    /// The extent in subpixels below which texture coordinates are packed.
    pub(super) packed_extent: u32,
    /// Texture coordinates that differ by less than half of this may use 32-bit products.
    repeating_range: u32,
    pub(super) divides: bool,
    /// Whether planes go through the corners as they were before rounding.
    pub(super) is_unrounded: bool,
}

impl Style {
    /// `is_fast` allows errors of about 1/4 pixel.
    pub fn new(needs: Needs, is_perspective: bool, is_fast: bool, width: i32) -> Self {
        Self {
            // A piece has one mip level.
            longest_piece: if needs.has_mips {
                (width as u32 / 320).clamp(2, 6) * 16
            } else {
                96
            },
            has_short_depth: needs.has_short_depth && is_fast,
            has_more_slots: needs.slots.len() > 1,
            is_perspective,
            tolerance_bits: if is_fast { 2 } else { 3 },
            level_bits: if is_fast { 4 } else { 5 },
            packed_extent: packed::LONGEST_EXTENT * u32::from(needs.packs && is_fast),
            // A step that is out by a whole repeat would choose the wrong mip level.
            repeating_range: u32::from(needs.repeats && is_fast) << UV_BITS,
            divides: needs.divides,
            is_unrounded: needs.divides && needs.slots.end > ALPHA && !is_fast,
            slots: needs.slots,
        }
    }

    #[inline(always)]
    pub(super) fn may_repeat(&self, [u, v]: [[i32; 3]; 2]) -> bool {
        let rise = |from: i32, to: i32| to.wrapping_sub(from).wrapping_add(1 << (UV_BITS - 1));
        let all = rise(u[0], u[1]) | rise(u[0], u[2]) | rise(v[0], v[1]) | rise(v[0], v[2]);
        (all as u32) < self.repeating_range
    }

    #[inline(always)]
    pub(super) fn is_fast(&self) -> bool {
        self.tolerance_bits == 2
    }

    /// In proportion to 1/distance.
    #[inline(always)]
    pub(super) fn q(&self, vertices: &[&Vertex; 3]) -> [i32; 3] {
        match self.is_perspective {
            true => three!(|i| vertices[i].slots[DEPTH].wrapping_sub(DEPTH_FLOOR)),
            false => [1; 3],
        }
    }

    /// Whether a [`Bend`](super::bend::Bend) would do for its perspective.
    pub(super) fn may_bend(&self, vertices: &[&Vertex; 3]) -> bool {
        let q = self.q(vertices);
        let is_narrow =
            |slot: usize| range(three!(|i| vertices[i].slots[slot])) < WIDEST_RANGE as u32;
        !self.is_fast()
            && !self.divides
            && range(q) < (q[0].min(q[1]).min(q[2]).max(0) / 4) as u32
            && extent(vertices) <= LONGEST_BENT_EXTENT
            && (self.slots.start..LIGHT)
                .inspect(|_| keep_rolled())
                .all(is_narrow)
    }

    /// A quick test of the corners' depths, which shows most small triangles to be linear.
    #[inline(always)]
    pub(super) fn is_level(&self, [a, b, c]: [i32; 3], textured_extent: u32) -> bool {
        let allowed = (a.wrapping_sub(DEPTH_FLOOR) as u32)
            .wrapping_shr(self.level_bits + (textured_extent >> 8));
        let is_small = |rise: i32| (rise as u32).wrapping_add(allowed) <= allowed << 1;
        is_small(b.wrapping_sub(a)) && is_small(c.wrapping_sub(a))
    }

    /// Where the slots that need perspective end: at 0, `LIGHT` or `DEPTH`. The first vertex is the
    /// highest.
    ///
    /// Linear stepping errs by at most a quarter of a value's range, times q's relative spread.
    #[inline(never)]
    pub(super) fn slots_to_correct(&self, vertices: &[&Vertex; 3]) -> usize {
        if self.divides {
            return DEPTH;
        }
        let q = self.q(vertices);
        let least = q[0].min(q[1]).min(q[2]);
        let allowed = i64::from(least >> (self.tolerance_bits - 2)) << SUBPIXEL_BITS;
        let shows = |of_value: i32| wide::product(of_value, range(q) as i32) > allowed;
        let extent = extent(vertices);
        let textured = if self.slots.start < LIGHT { LIGHT } else { 0 };
        if !shows(extent) {
            return if extent > LONGEST_LINEAR_EXTENT {
                textured
            } else {
                0
            };
        }
        let widest = (LIGHT..self.slots.end.min(DEPTH))
            .map(|slot| range(three!(|i| vertices[i].slots[slot])))
            .inspect(|_| keep_rolled())
            .fold(0, u32::max) as i32;
        if shows(widest) { DEPTH } else { textured }
    }
}

#[cfg_attr(target_os = "none", inline(never))]
fn range([a, b, c]: [i32; 3]) -> u32 {
    a.max(b).max(c).abs_diff(a.min(b).min(c))
}

/// Its height or its reach to either side, in subpixels: at least half of its width.
fn extent(vertices: &[&Vertex; 3]) -> i32 {
    let [a, b, c] = three!(|i| vertices[i].screen);
    (b[1].max(c[1]) - a[1])
        .max((b[0] - a[0]).abs())
        .max((c[0] - a[0]).abs())
}
