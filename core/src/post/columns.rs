//! Runs of `N` lanefuls of pixels: on a board, the width of one bloom texel.

use crate::lanes::{Lanes, Word};

/// Calls a macro's body with each column's number as a constant, since a loop may stay a loop.
macro_rules! each_column {
    ($count:expr, |$column:ident| $body:expr) => {
        each_column!($count, $column, $body, 0 1 2 3)
    };
    ($count:expr, $column:ident, $body:expr, $($number:literal)*) => {
        $(if $number < $count {
            let $column: usize = $number;
            $body;
        })*
    };
}

pub(super) use each_column;

/// Reads `N * L::COUNT` words in their order. `N` is 2 or 4.
#[inline(always)]
pub fn load<L: Lanes, W: Word, const N: usize>(zero: L, words: &[W]) -> [L; 4] {
    let mut run = [zero; 4];
    each_column!(N, |i| run[i] = W::load(zero, &words[i * L::COUNT..]));
    run
}

/// Deals a run into columns: word `N * lane + column` goes to that lane of that column.
#[inline(always)]
fn deal<L: Lanes, const N: usize>([a, b, c, d]: [L; 4]) -> [L; 4] {
    let ([a, b], [c, d]) = (a.deal(b), c.deal(d));
    if N < 4 {
        return [a, b, c, d];
    }
    let ([first, third], [second, fourth]) = (a.deal(c), b.deal(d));
    [first, second, third, fourth]
}

/// The sums of each `N` neighbours in a run.
#[inline(always)]
pub fn across<L: Lanes, const N: usize>(run: [L; 4]) -> L {
    let (columns, mut sum) = (deal::<L, N>(run), run[0].splat(0));
    each_column!(N, |i| sum = sum + columns[i]);
    sum
}
