//! How much the mesh would err without each vertex, or any that depends on it (after Lindstrom
//! and Pascucci). A vertex never errs less than its dependants, so the mesh has no cracks.

use super::Land;
use crate::sand::Region;
use crate::sand::field::Cell;

/// An error is in 16ths of a cell.
pub const ERROR_BITS: u32 = 4;

/// Brings the errors that `changes` can reach up to date.
pub fn measure(land: &Land<'_>, changes: Region, errors: &mut [u8]) {
    if changes.is_empty() {
        return;
    }
    let (ground, grid) = (land.ground, land.ground.grid);
    let shift = land.height_bits + 1 - ERROR_BITS;
    // The corner of every repeat.
    errors[0] = u8::MAX;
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
            let (first, second) = match odd {
                [1, 1] => ([size, 0], [0, size]),
                _ => ([half, half], [half, -half]),
            };
            for z in range(1, odd[1]) {
                for x in range(0, odd[0]) {
                    // A square's diagonal points at the middle of the square around it.
                    let turn = if odd == [1, 1] && (x ^ z) & (2 * size) != 0 {
                        -1
                    } else {
                        1
                    };
                    let [across, down] = [odd[0] * size, odd[1] * size * turn];
                    let ends =
                        ground.at([x + across, z + down]) + ground.at([x - across, z - down]);
                    let own = ((2 * ground.at([x, z]) - ends).abs() >> shift).min(255) as u8;
                    let pair = |[across, down]: Cell| {
                        errors[grid.index([x + across, z + down])]
                            .max(errors[grid.index([x - across, z - down])])
                    };
                    let below = if first == [0; 2] {
                        0
                    } else {
                        pair(first).max(pair(second))
                    };
                    errors[grid.index([x, z])] = own.max(below);
                }
            }
        }
    }
}
