//! What the kernels share: runs of pixels, their dither, and ways to call them.

use crate::image::BAYER;
use crate::lanes::{Kernel, Lanes, One, Simd, Word, keep_rolled, three};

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

/// Plain loops as a kernel. The bound makes the closure one that is called with no shim between.
pub struct Loops<F: FnOnce()>(pub F);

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

/// What is added to four pixels of row `y` before rounding down, in 256ths of a step.
#[inline(always)]
pub fn noise(y: usize, dither: bool) -> [i32; 4] {
    match dither {
        true => BAYER[y % 4].map(|order| 16 * i32::from(order) + 8),
        false => [128; 4],
    }
}

/// Four values that repeat across a row, for lanes that start at a multiple of four.
#[inline(always)]
pub fn laid_out<L: Lanes>(zero: L, values: &[i32; 4]) -> L {
    zero.indices().map(|x| values[x as usize % 4])
}

/// What becomes of the pixels of a row, written once for one lane or many.
pub trait PixelRule {
    /// Takes the pixels from `x` on, and their [`noise`]. It must be `#[inline(always)]`.
    fn pixel<L: Lanes>(&self, pixel: L, x: usize, noise: L) -> L;
}

/// Applies a rule to some pixels, which start at a multiple of four.
pub fn apply(rule: impl PixelRule, pixels: &mut [u32], noise: [i32; 4], simd: Simd) {
    run(simd, Row(rule, pixels, noise));
}

struct Row<'a, R>(R, &'a mut [u32], [i32; 4]);

impl<R: PixelRule> Kernel for Row<'_, R> {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Self(rule, pixels, noise) = self;
        let (whole, noises) = (in_vectors::<L>(pixels.len()), laid_out(zero, &noise));
        for (index, run) in pixels[..whole].chunks_exact_mut(L::COUNT).enumerate() {
            (rule.pixel(zero.load_u32(run), index * L::COUNT, noises)).store_u32(run);
        }
        for x in whole..pixels.len() {
            keep_rolled();
            pixels[x] = rule.pixel(One(pixels[x] as i32), x, One(noise[x % 4])).0 as u32;
        }
    }
}

/// How many of some pixels fill vectors. One lane is not a vector.
pub const fn in_vectors<L: Lanes>(count: usize) -> usize {
    if L::COUNT > 1 {
        count / L::COUNT * L::COUNT
    } else {
        0
    }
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
