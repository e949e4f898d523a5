//! The ground's mesh: right triangles, halved until they stray from the field by less than a
//! pixel or so. A vertex's red says how strongly ripples show there, and its green and blue how
//! bright the lamps are.
//!
//! A large one is made in two pieces, left and right of the eye, which two threads can share.

use super::errors::ERROR_BITS;
use super::lamps::Lamps;
use super::mesher::{Mesher, Piece};
use super::ripples::WAVELENGTH;
use super::sight::Sight;
use super::{Land, Look};
use crate::math::reciprocal::Reciprocal;
use crate::memory::Arena;
use crate::sand::field::Cell;
use crate::sand::threads::both;
use crate::sand::triple::Triple;

/// The slope, in 256ths, at which sand slides and keeps no ripples.
const SLIDING: i32 = 150;
/// Each attempt is twice as coarse as the one before.
const ATTEMPTS: u32 = 24;

/// With room for fewer triangles, it is made in one piece.
const LARGE: u16 = 4096;
/// Among the lines that a triangle may cross: the frame's sides, and the one between the pieces.
const SIDES: u8 = 0b1111;
const DIVIDE: u8 = 0b1_0000;

struct Builder<'a, 'm> {
    land: &'a Land<'a>,
    sight: &'a Sight,
    errors: &'a [u8],
    lamps: Option<&'a Lamps>,
    mesher: Mesher<'m>,
    /// Across the line between the pieces, and whether this one lies that way.
    right: [i32; 2],
    is_right: bool,
    /// An error of one cell shows within so many cells.
    keenness: i32,
    /// A cell is 2 to this power of the mesh's steps wide.
    step_bits: u32,
    /// A ripple is a pixel long at this distance, in 16ths of a cell.
    ripple_reach: i32,
}

/// The room for each piece. Either may get all of the triangles.
const fn rooms(triangles: u16) -> [u16; 2] {
    [if triangles < LARGE { 0 } else { triangles }, triangles]
}

pub const fn words(triangles: u16) -> usize {
    let [left, right] = rooms(triangles);
    Mesher::words(left) + Mesher::words(right)
}

/// `None` if `memory` is shorter than [`words`] says.
#[inline(never)]
pub fn build<'m>(
    land: &Land<'_>,
    look: &Look<'_>,
    sight: &Sight,
    (errors, lamps): (&[u8], Option<&Lamps>),
    triangles: u16,
    memory: &mut Arena<'m>,
) -> Option<[Piece<'m>; 2]> {
    let ([left, right], step_bits) = (rooms(triangles), 14 - land.reach_bits);
    let mut meshers = (Mesher::open(left, memory)?, Mesher::open(right, memory)?);
    let keenness = (sight.focal << 4) / (look.tolerance.to_bits() >> 8).max(16);
    for attempt in 0..ATTEMPTS {
        // Each is moved to its thread, so that they share no line of the cache.
        let piece = |mesher, is_right| {
            Builder {
                land,
                sight,
                errors,
                lamps,
                mesher,
                right: if left == 0 {
                    [0; 2]
                } else {
                    sight.stance.right
                },
                is_right,
                keenness: keenness >> attempt,
                step_bits,
                ripple_reach: land
                    .ripples
                    .map_or(0, |it| (WAVELENGTH * sight.focal) >> it.bits.min(8)),
            }
            .fill()
        };
        let (left, right) = meshers;
        let ((left, left_fits), (right, right_fits)) =
            both(look.threads, || piece(left, false), || piece(right, true));
        let count = left.triangle_count() + right.triangle_count();
        meshers = (left, right);
        if left_fits && right_fits && count <= u32::from(triangles) {
            break;
        }
    }
    let grid = land.mesh_grid([step_bits, land.height_bits - 1]);
    Some([meshers.0.finish(grid), meshers.1.finish(grid)])
}

impl<'m> Builder<'_, 'm> {
    /// Says too whether there was room.
    #[inline(never)]
    fn fill(mut self) -> (Mesher<'m>, bool) {
        let [low, high] = self.land.extent();
        let halves = [
            [[low, high], [high, high], [low, low]],
            [[high, low], [low, low], [high, high]],
        ];
        self.mesher.clear();
        let fits =
            (halves.iter()).all(|&[apex, a, b]| self.split(apex, a, b, SIDES | DIVIDE).is_some());
        (self.mesher, fits)
    }

    /// A triangle belongs to the piece that its apex is in.
    fn owns(&self, [x, z]: Cell) -> bool {
        let Triple([eye_x, _, eye_z]) = self.sight.stance.eye;
        let across = ((x << 4) - eye_x) * self.right[0] + ((z << 4) - eye_z) * self.right[1];
        (across >= 0) == self.is_right
    }

    /// `crossed` has a bit for each line that the triangle may cross. `None` if the mesh is full.
    fn split(&mut self, apex: Cell, a: Cell, b: Cell, mut crossed: u8) -> Option<()> {
        if crossed & DIVIDE != 0 {
            match [self.owns(apex), self.owns(a), self.owns(b)] {
                [false, false, false] => return Some(()),
                [true, true, true] => crossed &= !DIVIDE,
                _ => {}
            }
        }
        let middle = [(a[0] + b[0]) >> 1, (a[1] + b[1]) >> 1];
        let (is_diagonal, length) = (
            a[0] != b[0] && a[1] != b[1],
            (a[0] - b[0]).abs().max((a[1] - b[1]).abs()),
        );
        if length > 1 {
            let error = i32::from(self.errors[self.land.ground.grid.index(middle)]);
            let Triple([eye_x, eye_y, eye_z]) = self.sight.stance.eye;
            let [x, z] = [(middle[0] << 4) - eye_x, (middle[1] << 4) - eye_z];
            if crossed & SIDES != 0 && length > 2 {
                let y = (self.land.height(middle) >> (self.land.height_bits - 4)) - eye_y;
                let radius = length * if is_diagonal { 14 } else { 10 } + 2 * error;
                match self.sight.cull(Triple([x, y, z]), radius, crossed) {
                    Some(still) => crossed = still,
                    None => return Some(()),
                }
            }
            // From an octagon that holds those of all the vertices that depend on this one.
            let distance = x.abs().max(z.abs()) + x.abs().min(z.abs()) / 2
                - length * if is_diagonal { 28 } else { 20 };
            let distance = if self.sight.rays.is_perspective {
                distance.max(self.sight.stance.altitude)
            } else {
                16
            };
            // Even level ground needs some vertices, for the ripples, the swell and the lamps.
            let error = error.max(length >> (7 - ERROR_BITS - u32::from(self.lamps.is_some())));
            if error.saturating_mul(self.keenness) > distance {
                // The nearer half first, so that it hides the other.
                let is_a_nearer = (a[0] - b[0]) * (x >> 4) + (a[1] - b[1]) * (z >> 4) < 0;
                for is_a in [is_a_nearer, !is_a_nearer] {
                    let [from, to] = if is_a { [apex, a] } else { [b, apex] };
                    self.split(middle, from, to, crossed)?;
                }
                return Some(());
            }
        }
        if crossed & DIVIDE != 0 && !self.owns(apex) {
            return Some(());
        }
        self.add([apex, a, b])
    }

    #[inline(never)]
    fn add(&mut self, [a, b, c]: [Cell; 3]) -> Option<()> {
        let Self {
            land,
            sight,
            step_bits,
            lamps,
            ripple_reach,
            ..
        } = *self;
        let steps = |[x, z]: Cell| [(x << step_bits) as i16, (z << step_bits) as i16];
        self.mesher.add([steps(a), steps(b), steps(c)], |[x, z]| {
            let cell = [i32::from(x) >> step_bits, i32::from(z) >> step_bits];
            let height = land.height(cell);
            let ripples = ripple_strength(land, sight, cell, height, ripple_reach);
            let [first, others] = lamps.map_or([0; 2], |it| it.on(land, cell, 1));
            ((height >> 1) as i16, [ripples, first, others, 255])
        })
    }
}

/// Ripples fade out as their wavelength nears two pixels, and where the sand slides.
#[inline(always)]
fn ripple_strength(land: &Land<'_>, sight: &Sight, cell: Cell, height: i32, reach: i32) -> u8 {
    let to_eye =
        sight.stance.eye - Triple([cell[0] << 4, height >> (land.height_bits - 4), cell[1] << 4]);
    let distance = if sight.rays.is_perspective {
        to_eye.size().max(1)
    } else {
        16
    };
    if 2 * distance >= reach {
        return 0;
    }
    let Triple([x, y, z]) = to_eye;
    let slope = land
        .ground
        .rise(cell, 1)
        .map(|it| (it >> (land.height_bits - 7)).clamp(-1024, 1024));
    // Seen at a glancing angle, they crowd together by this much along the line of sight.
    let above = (y - ((slope[0] * x + slope[1] * z) >> 8)).max(1);
    let along = ((sight.stance.wind[0] * x + sight.stance.wind[1] * z) >> 8).abs();
    let spread = Reciprocal::coarse((above + along) as u32).times(above, 8);
    let pixels = Reciprocal::coarse(distance as u32)
        .times(reach, 4)
        .min(1 << 16)
        * spread;
    let steepness = Triple([slope[0], 0, slope[1]]).size();
    ((pixels >> 6) - 112)
        .min((SLIDING - steepness) * 6)
        .clamp(0, 255) as u8
}
