//! What the kernels share: runs of pixels, their dither, and ways to call them.

use crate::image::BAYER;
use crate::lanes::{Kernel, Lanes, Simd, Word, three};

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

/// Runs a kernel out of line, so that its loop has the registers to itself.
#[inline(never)]
pub fn run(simd: Simd, kernel: impl Kernel) {
    simd.run(kernel);
}

/// Plain loops as a kernel.
pub struct Loops<F>(pub F);

impl<F: FnOnce()> Kernel for Loops<F> {
    #[inline(always)]
    fn run<L: Lanes>(self, _: L) {
        self.0();
    }
}

/// [`run`]s a block of plain loops, which the compiler vectorises for the instruction set.
macro_rules! vectorised {
    ($simd:expr, $loops:block) => {
        $crate::post::columns::run(
            $simd,
            $crate::post::columns::Loops(
                #[inline(always)]
                move || $loops,
            ),
        )
    };
}

pub(super) use vectorised;

/// The fewest pixels that fill both the lanes and the dither's width.
pub const fn run_of<L: Lanes>() -> usize {
    if L::COUNT < 4 { 4 } else { L::COUNT }
}

/// What is added to four pixels of row `y` before rounding down, in 256ths of a step.
#[inline(always)]
pub fn noise(y: usize, dither: bool) -> [i32; 4] {
    match dither {
        true => BAYER[y % 4].map(|order| 16 * i32::from(order) + 8),
        false => [128; 4],
    }
}

/// Four values that repeat across a row, from each column of a run on.
#[inline(always)]
pub fn laid_out<L: Lanes>(zero: L, values: &[i32; 4]) -> [L; 4] {
    let mut lanes = [zero; 4];
    each_column!(4, |i| lanes[i] =
        (zero.indices() + i as i32).map(|x| values[x as usize % 4]));
    lanes
}

/// A pixel's red, green and blue, each loaded by itself, which a board does faster than shifting.
#[inline(always)]
pub fn bytes_of(pixel: &u32) -> [usize; 3] {
    let bytes: &[u8; 4] = bytemuck::cast_ref(pixel);
    let is_little = cfg!(target_endian = "little");
    three!(|i| bytes[if is_little { 2 - i } else { 1 + i }].into())
}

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
