//! Colours on a coarse grid, and the way from there to every pixel.
//!
//! Two channels share a word. Every step is an exact sum of nodes, so bands agree at their seams.

use crate::image::{BAYER, Size};
use crate::lanes::Lanes;

/// A cell's width.
pub const RUN: usize = 8;
/// Weights between rows of nodes add up to 2 to this power, which no cell's height exceeds.
const WEIGHT_BITS: u32 = 5;
/// A node's channels are bytes with three fraction bits.
pub const BRIGHTEST: i32 = 255 << 3;
const PAIR: u32 = 0x0001_0001;

/// Red over blue, and clearness over green.
pub type Node = [u32; 2];
/// The nodes at a cell's one side: of the even row, and of the odd one.
pub type Side = [Node; 2];

/// `clear` is how much of what lies beyond the air shows, up to [`BRIGHTEST`].
#[inline(always)]
pub const fn node([r, g, b]: [i32; 3], clear: i32) -> Node {
    [(r << 16 | b) as u32, (clear << 16 | g) as u32]
}

/// How many cells span a frame.
pub const fn runs(size: Size) -> usize {
    (size.width() as usize).div_ceil(RUN)
}

/// A cell's height is 2 to this power. Clouds need more nodes than a clear sky does.
pub const fn cell_bits(size: Size, has_clouds: bool) -> u32 {
    let bits = match size.height() {
        ..320 => return 2,
        320..900 => 3,
        900..1800 => 4,
        1800.. => 5,
    };
    bits - has_clouds as u32
}

/// Each row's thresholds, in both halves of a word. The last row rounds, and does not dither.
static THRESHOLDS: [[u32; RUN]; 5] = {
    let (mut rows, mut i) = ([[128 * PAIR; RUN]; 5], 0);
    while i < 4 * RUN {
        rows[i / RUN][i % RUN] = (BAYER[i / RUN][i % 4] as u32 * 16 + 8) * PAIR;
        i += 1;
    }
    rows
};

/// A row of pixels' place in the grid.
#[derive(Clone, Copy)]
pub struct Line {
    /// Of the even row of nodes, and of the odd one.
    weights: [u32; 2],
    pub thresholds: &'static [u32; RUN],
}

impl Line {
    pub fn new(y: i32, cell_bits: u32, dither: bool) -> Self {
        let below = ((y as u32) << (WEIGHT_BITS - cell_bits)) % (1 << WEIGHT_BITS);
        let above = (1 << WEIGHT_BITS) - below;
        let is_even = (y >> cell_bits) % 2 == 0;
        Self {
            weights: if is_even {
                [above, below]
            } else {
                [below, above]
            },
            thresholds: &THRESHOLDS[if dither { y as usize % 4 } else { 4 }],
        }
    }

    /// Where it crosses a cell's side, with two more fraction bits than a node has.
    #[inline(always)]
    fn at(&self, [even, odd]: &Side, word: usize) -> i32 {
        let sum = (even[word].wrapping_mul(self.weights[0]))
            .wrapping_add(odd[word].wrapping_mul(self.weights[1]));
        ((sum >> 3) & (0x1fff * PAIR)) as i32
    }

    /// How much shows of what lies beyond the air, with 16 fraction bits.
    pub fn clearness(&self, sides: &[Side], x: usize) -> i32 {
        let [left, right] = [0, 1].map(|next| self.at(&sides[x / RUN + next], 1) >> 16);
        left * RUN as i32 + (right - left) * (x % RUN) as i32
    }

    /// Paints the cells between some sides.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn paint<L: Lanes>(&self, zero: L, sides: &[Side], runs: &mut [[u32; RUN]]) {
        // A board has the registers for one word at a time.
        self.sweep(
            zero,
            sides,
            runs,
            0,
            #[inline(always)]
            |_, outer| (outer >> 8) & 0x00ff_00ff,
        );
        self.sweep(
            zero,
            sides,
            runs,
            1,
            #[inline(always)]
            |pixel, green| pixel | (green & 0xff00),
        );
    }

    /// Merges one of a node's words, dithered and with 8 fraction bits, into each pixel.
    #[inline(always)]
    fn sweep<L: Lanes>(
        &self,
        zero: L,
        sides: &[Side],
        runs: &mut [[u32; RUN]],
        word: usize,
        merge: impl Fn(L, L) -> L,
    ) {
        let mut left = self.at(&sides[0], word);
        for (side, run) in sides[1..].iter().zip(runs) {
            let slope = self.at(side, word) - left;
            let mut level = zero.indices() * slope + (left << 3);
            for step in 0..RUN / L::COUNT {
                let at = step * L::COUNT;
                let dithered = level + zero.load_u32(&self.thresholds[at % 4..]);
                merge(zero.load_u32(&run[at..]), dithered).store_u32(&mut run[at..]);
                level = level + slope.wrapping_mul(L::COUNT as i32);
            }
            left += slope;
        }
    }
}
