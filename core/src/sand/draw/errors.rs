//! How much the mesh would err without each vertex, or any that depends on it (after Lindstrom
//! and Pascucci). A vertex never errs less than its dependants, so the mesh has no cracks.

use core::cell::Cell;

use super::Land;
use crate::sand::Region;

/// An error is in 16ths of a cell.
pub const ERROR_BITS: u32 = 4;

/// Brings the errors that `changes` can reach up to date.
pub fn measure(land: &Land<'_>, changes: Region, errors: &mut [u8]) {
    if changes.is_empty() {
        return;
    }
    let (ground, grid) = (land.ground, land.ground.grid);
    let last = grid.side() as usize - 1;
    let shift = land.height_bits + 1 - ERROR_BITS;
    // The corner of every repeat.
    errors[0] = u8::MAX;
    let errors = Cell::from_mut(errors).as_slice_of_cells();
    let heights_in = |z: i32| &ground.row(z)[..=last];
    let errors_in = |z: i32| &errors[grid.index([0, z])..][..=last];
    for level in 0..grid.bits {
        let size = 1 << level;
        let reach = changes.grown(3 * size);
        let range = |axis: usize, odd: i32| {
            let first = (reach.low[axis] & (-2 * size)) + odd * size;
            (first..reach.high[axis].min(first + grid.side())).step_by(2 * size as usize)
        };
        // The middles of the squares' sides, and then of the squares.
        for odd in [[1, 0], [0, 1], [1, 1]] {
            let half = size / 2;
            // To the vertices that depend on one, with their opposites.
            let (first, second) = match odd {
                [1, 1] => ([size, 0], [0, size]),
                _ => ([half, half], [half, -half]),
            };
            for z in range(1, odd[1]) {
                let (own_errors, own) = (errors_in(z), heights_in(z));
                let ends = [heights_in(z + odd[1] * size), heights_in(z - odd[1] * size)];
                let rows = |[_, down]: [i32; 2]| [errors_in(z + down), errors_in(z - down)];
                let below = [rows(first), rows(second)];
                for x in range(0, odd[0]) {
                    let at = |across: i32| (x + across) as usize & last;
                    // A square's diagonal points at the middle of the square around it.
                    let is_turned = odd == [1, 1] && (x ^ z) & (2 * size) != 0;
                    let across = odd[0] * if is_turned { -size } else { size };
                    let ends = i32::from(ends[0][at(across)]) + i32::from(ends[1][at(-across)]);
                    let mut error =
                        ((2 * i32::from(own[at(0)]) - ends).abs() >> shift).min(255) as u8;
                    if first != [0; 2] {
                        for ([one, other], [across, _]) in below.into_iter().zip([first, second]) {
                            error = error
                                .max(one[at(across)].get())
                                .max(other[at(-across)].get());
                        }
                    }
                    own_errors[at(0)].set(error);
                }
            }
        }
    }
}
