//! The last pass over a band: gain, glow, dither, clamp and packing, with one rounding.

use super::columns::{self, each_column};
use super::pyramid::{Level, Pyramid};
use super::texel;
use crate::image::{BufferError, Format, Rows};
use crate::lanes::{Kernel, Lanes, Simd, three};
use crate::math::Fx;

/// Channels are display bytes with this many fraction bits.
const FRACTION_BITS: u32 = 14;
const WHITE: i32 = (256 << FRACTION_BITS) - 1;
/// Pixel centres fall on eighths of a texel.
const EIGHTH_BITS: u32 = 3;
/// Enough for a run of the widest lanes.
const MAX_RUN: usize = 32;
/// Bayer's thresholds in 32nds of a step, a row to a word and the first column in the low byte.
const DITHER: [u32; 4] = [0x15_05_11_01, 0x0d_1d_09_19, 0x13_03_17_07, 0x0b_1b_0f_1f];

/// What each channel is multiplied by on its way to the output.
#[derive(Clone, Copy)]
pub struct Curve {
    /// For a byte of the picture: red and blue, then green.
    picture: [i32; 2],
    /// For an eighth of a step of a texel, likewise.
    glow: [i32; 2],
    dither: bool,
}

impl Curve {
    /// Neither the picture nor the glow may be multiplied by more, so that their sum fits.
    pub const MAX_GAIN: Fx = Fx::lit("255");

    /// `glow` is how many times brighter than white a full texel is.
    pub fn new<F: Format>(picture: Fx, glow: Fx, dither: bool) -> Self {
        // Packing drops low bits, which makes 248 the top step of five bits. Dither spreads the
        // picture evenly over the steps, so it has to put white there.
        let top = |bits: u32| if dither { 256 - (256 >> bits) } else { 255 };
        let scaled = |gain: Fx, divisor: u32| {
            let gain = gain.clamp(Fx::ZERO, Self::MAX_GAIN).to_bits() as u32;
            let divisor = divisor << (Fx::FRAC_NBITS - FRACTION_BITS);
            [0, 1].map(|i| ((gain * top(F::BITS[i]) + divisor / 2) / divisor) as i32)
        };
        Self {
            picture: scaled(picture, 255),
            glow: scaled(glow, (texel::FULL as u32) << EIGHTH_BITS),
            dither,
        }
    }
}

/// Writes `input` to `output`, with the blurred first level of a pyramid over it if there is one.
pub fn band<I: Format, O: Format>(
    input: &Rows<I>,
    output: &mut Rows<O>,
    curve: &Curve,
    glow: Option<(Pyramid, &[u32])>,
    simd: Simd,
) -> Result<(), BufferError> {
    let size = input.frame_size();
    let glow_size = glow.map_or(size, |(pyramid, _)| pyramid.size());
    if input.range() != output.range() || output.frame_size() != size || glow_size != size {
        return Err(BufferError);
    }
    for ((y, input), (_, output)) in input.iter().zip(output.iter_mut()) {
        let mut row = Row::<I, O> {
            input,
            output,
            picture: curve.picture,
            dither: DITHER[usize::from(y % 4)],
            texels: [&[]; 2],
            weights: [[0; 2]; 2],
        };
        if let Some((pyramid, texels)) = glow {
            row.lay_glow(pyramid.level(0), pyramid.shift(), texels, y, curve.glow);
        }
        match (glow.map(|(pyramid, _)| pyramid.shift()), curve.dither) {
            (None, false) => row.run::<4, false, false>(simd),
            (None, true) => row.run::<4, false, true>(simd),
            (Some(1), false) => row.run::<2, true, false>(simd),
            (Some(1), true) => row.run::<2, true, true>(simd),
            (Some(_), false) => row.run::<4, true, false>(simd),
            (Some(_), true) => row.run::<4, true, true>(simd),
        }
    }
    Ok(())
}

struct Row<'a, I: Format, O: Format> {
    input: &'a [I::Word],
    output: &'a mut [O::Word],
    picture: [i32; 2],
    dither: u32,
    /// The rows of glow above and below this one, and the gain of each.
    texels: [&'a [u32]; 2],
    weights: [[i32; 2]; 2],
}

impl<'a, I: Format, O: Format> Row<'a, I, O> {
    fn lay_glow(&mut self, level: Level, shift: u32, texels: &'a [u32], y: u16, gain: [i32; 2]) {
        // Eighths of a texel from the centre of the row above the first to this pixel's centre.
        let eighths = ((8 * usize::from(y) + 4) >> shift) + 4;
        let below = eighths >> EIGHTH_BITS;
        self.texels = [below.saturating_sub(1), below].map(|y| level.row(texels, y));
        let lower = gain.map(|gain| (gain * (eighths % 8) as i32) >> EIGHTH_BITS);
        self.weights = [[gain[0] - lower[0], gain[1] - lower[1]], lower];
    }

    /// Out of line, so that each loop has the registers to itself.
    #[inline(never)]
    fn run<const N: usize, const GLOW: bool, const DITHER: bool>(self, simd: Simd) {
        simd.run(Pass::<I, O, N, GLOW, DITHER>(self));
    }
}

/// Takes a row in blocks of `N` pixels, the width of a texel, one block to a lane.
struct Pass<'a, I: Format, O: Format, const N: usize, const GLOW: bool, const DITHER: bool>(
    Row<'a, I, O>,
);

impl<I: Format, O: Format, const N: usize, const GLOW: bool, const DITHER: bool> Kernel
    for Pass<'_, I, O, N, GLOW, DITHER>
{
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        const { assert!(N * L::COUNT <= MAX_RUN) };
        let row = self.0;
        let mut cursor = Cursor::<L, N, GLOW, DITHER>::new(zero, &row);
        let [upper, lower] = row.texels;

        // The last run may be short, and has no texel to its right, so it is done from copies.
        let run = N * L::COUNT;
        let runs = row.input.len().saturating_sub(1) / run;
        let (input, last_input) = row.input.split_at(runs * run);
        let (output, last_output) = row.output.split_at_mut(runs * run);
        let pixels = input.chunks_exact(run).zip(output.chunks_exact_mut(run));
        if GLOW {
            let (upper, lower) = (&upper[1..], &lower[1..]);
            let texels = upper
                .chunks_exact(L::COUNT)
                .zip(lower.chunks_exact(L::COUNT));
            for ((input, output), (upper, lower)) in pixels.zip(texels) {
                cursor.advance(zero.load_u32(upper), zero.load_u32(lower));
                cursor.shade::<I, O>(input, output);
            }
            let (mut above, mut below) = ([0; MAX_RUN / 4], [0; MAX_RUN / 4]);
            for lane in 0..L::COUNT {
                let x = (runs * L::COUNT + lane + 1).min(upper.len());
                (above[lane], below[lane]) = (row.texels[0][x], row.texels[1][x]);
            }
            cursor.advance(zero.load_u32(&above), zero.load_u32(&below));
        } else {
            for (input, output) in pixels {
                cursor.shade::<I, O>(input, output);
            }
        }
        let (mut spare_input, mut spare_output);
        let (input, output, copy) = if last_input.len() == run {
            (last_input, last_output, None)
        } else {
            spare_input = [I::Word::default(); MAX_RUN];
            spare_output = [O::Word::default(); MAX_RUN];
            spare_input[..last_input.len()].copy_from_slice(last_input);
            (&spare_input[..], &mut spare_output[..], Some(last_output))
        };
        cursor.shade::<I, O>(&input[..run], &mut output[..run]);
        if let Some(copy) = copy {
            copy.copy_from_slice(&output[..copy.len()]);
        }
    }
}

/// What is carried along a row.
struct Cursor<L, const N: usize, const GLOW: bool, const DITHER: bool> {
    zero: L,
    picture: [i32; 2],
    weights: [[i32; 2]; 2],
    /// The dither threshold of each of the next four columns.
    thresholds: [L; 4],
    /// An eighth of the glow at the centre of this block, and of the next.
    centre: [L; 3],
    next: [L; 3],
    /// How much the glow rises in an eighth of a texel, in the left and right half of the block.
    slopes: [[L; 3]; 2],
}

impl<L: Lanes, const N: usize, const GLOW: bool, const DITHER: bool> Cursor<L, N, GLOW, DITHER> {
    #[inline(always)]
    fn new<I: Format, O: Format>(zero: L, row: &Row<I, O>) -> Self {
        let mut cursor = Self {
            zero,
            picture: row.picture,
            weights: row.weights,
            thresholds: [zero; 4],
            centre: [zero; 3],
            next: [zero; 3],
            slopes: [[zero; 3]; 2],
        };
        if DITHER {
            each_column!(4, |i| {
                let column = (zero.indices() * N as i32 + i as i32) & 3;
                let byte = zero.splat(row.dither as i32).shift_by(column * -8) & 0xff;
                cursor.thresholds[i] = byte << (FRACTION_BITS - 5);
            });
        }
        if let [&[upper, ..], &[lower, ..]] = row.texels {
            cursor.next = cursor.between(zero.splat(upper as i32), zero.splat(lower as i32));
        }
        cursor
    }

    /// An eighth of the glow at this row's height between two texels.
    #[inline(always)]
    fn between(&self, upper: L, lower: L) -> [L; 3] {
        let (upper, lower) = (texel::unpack(upper), texel::unpack(lower));
        three!(|i| upper[i] * self.weights[0][i % 2] + lower[i] * self.weights[1][i % 2])
    }

    /// Moves on to the next blocks, given the texels to the right of them.
    #[inline(always)]
    fn advance(&mut self, upper: L, lower: L) {
        let next = self.between(upper, lower);
        self.centre = three!(|i| next[i].neighbours(self.next[i]));
        let right = three!(|i| next[i] - self.centre[i]);
        self.slopes = [three!(|i| right[i].neighbours(self.slopes[1][i])), right];
        self.next = next;
    }

    #[inline(always)]
    fn shade<I: Format, O: Format>(&mut self, input: &[I::Word], output: &mut [O::Word]) {
        let run = columns::load::<L, I::Word, N>(self.zero, input);
        let mut pixels = columns::deal::<L, N>(run);
        each_column!(N, |column| {
            let channels = I::unpack(pixels[column]);
            pixels[column] = O::pack(three!(|i| self.channel::<O>(channels[i], i, column)));
        });
        columns::store::<L, O::Word, N>(columns::gather::<L, N>(pixels), output);
        if N * L::COUNT % 4 == 2 {
            let [a, b, c, d] = self.thresholds;
            self.thresholds = [c, d, a, b];
        }
    }

    /// Channel `i` of a column, as [`Format::pack`] takes it.
    #[inline(always)]
    fn channel<O: Format>(&self, byte: L, i: usize, column: usize) -> L {
        let mut base = self
            .zero
            .splat(if DITHER { 0 } else { 1 << (FRACTION_BITS - 1) });
        if GLOW {
            let eighths = ((8 * column + 4) / N) as i32 - 4;
            let slope = self.slopes[usize::from(eighths > 0)][i];
            base = base + (self.centre[i] << EIGHTH_BITS) + slope * eighths;
        }
        if DITHER {
            base = base + (self.thresholds[column] << (8 - O::BITS[i]));
        }
        let level = byte * self.picture[i % 2] + base;
        level.min(self.zero.splat(WHITE)) >> (FRACTION_BITS - 8)
    }
}
