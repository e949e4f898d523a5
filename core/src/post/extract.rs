//! Bloom's first step: what is brighter than the threshold, averaged over blocks.
//!
//! Every pixel meets the threshold before any averaging. A thin bright line then gives the same
//! light wherever it falls in a block, so its glow holds still in a pan.

use super::bloom::BloomSettings;
use super::columns::{self, across, each_column};
use super::pyramid::{Level, Pyramid};
use super::texel;
use super::tone::MAX_GAIN;
use crate::image::{BufferError, Rows, Xrgb8888};
use crate::lanes::{Kernel, Lanes, One, Simd, three};
use crate::math::Fx;

/// The low bytes of both halves of a word: red and blue.
pub(super) const ALTERNATE_BYTES: i32 = 0x00ff_00ff;

/// How the buffer's bytes become glow.
#[derive(Clone, Copy, Debug)]
pub(super) struct Response {
    /// The brightest byte that does not glow.
    threshold: i32,
    /// Steps of a texel for each byte above that.
    slope: Fx,
    /// A texel holds no more than white. Brighter glow is blurred this many times too dim.
    pub boost: i32,
}

impl Response {
    /// `gain` is the tone mapping's.
    pub fn new(settings: BloomSettings, gain: Fx) -> Self {
        let gain = gain.max(Fx::DELTA);
        let limit = settings.threshold.clamp(Fx::ZERO, gain);
        let (limit, range) = (limit.to_bits() as u32, gain.to_bits() as u32);
        let threshold = ((limit * 255 + range / 2) / range) as i32;
        // Display bytes of glow for each byte above the threshold, and for the brightest.
        let slope = gain
            .saturating_mul(settings.strength)
            .clamp(Fx::ZERO, MAX_GAIN);
        let peak = slope.to_bits() as u32 * (255 - threshold) as u32;
        let boost = peak.div_ceil(255 << Fx::FRAC_NBITS).max(1) as i32;
        Self {
            threshold,
            slope: slope * (texel::WHITE / 255) / boost,
            boost,
        }
    }
}

/// A pyramid's first level, while the bright parts are gathered into it.
#[derive(Debug)]
pub(super) struct Collector<'a> {
    pub pyramid: Pyramid,
    pub response: Response,
    pub simd: Simd,
    /// It ends with that level.
    pub texels: &'a mut [u32],
}

impl Collector<'_> {
    pub fn extract_frame(&mut self, hdr: &Rows<Xrgb8888>) -> Result<(), BufferError> {
        if hdr.range() != (0..self.pyramid.size().height()) {
            return Err(BufferError);
        }
        self.extract(hdr)
    }

    pub fn extract(&mut self, hdr: &Rows<Xrgb8888>) -> Result<(), BufferError> {
        let mut whole = self.extractors(u16::MAX).next().ok_or(BufferError)?;
        whole.extract(hdr)
    }

    pub fn extractors(&mut self, band_rows: u16) -> impl Iterator<Item = Extractor<'_>> {
        let (pyramid, response, simd) = (self.pyramid, self.response, self.simd);
        let (level, rows) = (pyramid.level(0), band_rows >> pyramid.shift());
        let (start, rows) = (self.texels.len() - level.texels(), usize::from(rows).max(1));
        let bands = self.texels[start..].chunks_mut(rows * level.width);
        bands.enumerate().map(move |(band, texels)| Extractor {
            pyramid,
            response,
            simd,
            top: band * rows,
            texels,
        })
    }
}

/// One band's share of a [`Bloom`](super::Bloom) or a [`Star`](super::Star), which can go to
/// another thread.
#[derive(Debug)]
pub struct Extractor<'a> {
    pyramid: Pyramid,
    response: Response,
    simd: Simd,
    /// The row of the first level where `texels` starts.
    top: usize,
    texels: &'a mut [u32],
}

impl Extractor<'_> {
    /// Does [`Bloom::extract`](super::Bloom::extract) for rows inside this band.
    ///
    /// # Errors
    /// As there, or if the rows are outside this band.
    pub fn extract(&mut self, hdr: &Rows<Xrgb8888>) -> Result<(), BufferError> {
        if hdr.frame_size() != self.pyramid.size() {
            return Err(BufferError);
        }
        let shift = self.pyramid.shift();
        let under = Level::under(hdr, shift, self.top).ok_or(BufferError)?;
        let texels = self.texels.get_mut(under).ok_or(BufferError)?;
        let job = Job {
            pixels: hdr.pixels(),
            band: Level::of_band(hdr),
            texels,
            bias: (256 - self.response.threshold) * 0x0001_0001,
            scale: self.response.slope.to_bits() >> (2 * shift),
        };
        match shift {
            1 => self.simd.run(Blocks::<2>(job)),
            _ => self.simd.run(Blocks::<4>(job)),
        }
        Ok(())
    }
}

struct Job<'a> {
    pixels: &'a [u32],
    band: Level,
    texels: &'a mut [u32],
    /// Added to alternate bytes, it carries out of those that reach the threshold.
    bias: i32,
    /// From a block's sum to a texel, in 65,536ths.
    scale: i32,
}

/// Reduces blocks of `N` by `N` pixels.
struct Blocks<'a, const N: usize>(Job<'a>);

impl<const N: usize> Kernel for Blocks<'_, N> {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let Job {
            pixels,
            band,
            texels,
            bias,
            scale,
        } = self.0;
        let run = N * L::COUNT;
        for (y, texels) in texels.chunks_mut(band.width.div_ceil(N)).enumerate() {
            let mut rows = [band.row(pixels, y * N); N];
            each_column!(N, |i| rows[i] = band.row(pixels, y * N + i));
            let (whole, rest) = texels.split_at_mut(band.width / run * L::COUNT);
            for (i, texels) in whole.chunks_exact_mut(L::COUNT).enumerate() {
                let mut block = rows;
                each_column!(N, |row| block[row] = &rows[row][i * run..][..run]);
                reduce(zero, block, bias, scale).store_u32(texels);
            }
            reduce_edge(rows, whole.len() * N, rest, bias, scale);
        }
    }
}

/// The blocks from pixel `left` on, which do not fill the lanes. The last column repeats.
#[inline(never)]
fn reduce_edge<const N: usize>(
    rows: [&[u32]; N],
    left: usize,
    texels: &mut [u32],
    bias: i32,
    scale: i32,
) {
    for (texel, left) in texels.iter_mut().zip((left..).step_by(N)) {
        let block: [[u32; N]; N] =
            rows.map(|row| core::array::from_fn(|x| row[(left + x).min(row.len() - 1)]));
        let block = block.each_ref().map(|row| &row[..]);
        *texel = reduce(One(0), block, bias, scale).0 as u32;
    }
}

/// One texel in each lane, from `N` rows of `N` pixels for each lane.
#[inline(always)]
fn reduce<L: Lanes, const N: usize>(zero: L, block: [&[u32]; N], bias: i32, scale: i32) -> L {
    // No byte is more than all of them or-ed together, so that proves most blocks dark.
    let mut all = zero;
    each_column!(N, |row| {
        let run = columns::load::<L, u32, N>(zero, block[row]);
        each_column!(N, |i| all = all | run[i]);
    });
    let [red_blue, green] = excess(all, bias);
    if !L::any(zero.less(red_blue | green)) {
        return zero;
    }

    let (mut red_blue, mut green) = ([zero; 4], [zero; 4]);
    for row in block {
        let run = columns::load::<L, u32, N>(zero, row);
        each_column!(N, |i| {
            let pixel = excess(run[i], bias);
            // A single lane can total as it goes, which spares registers.
            let total = if L::COUNT == 1 { 0 } else { i };
            red_blue[total] = red_blue[total] + pixel[0];
            green[total] = green[total] + pixel[1];
        });
    }
    let (red_blue, green) = (across::<L, N>(red_blue), across::<L, N>(green));
    let sums = [red_blue >> 16, green, red_blue & 0xffff];
    texel::pack(three!(|i| (sums[i] * scale + (1 << 15)) >> 16))
}

/// How far red and blue, and green, are above the threshold.
#[inline(always)]
fn excess<L: Lanes>(pixel: L, bias: i32) -> [L; 2] {
    let biased = (pixel & ALTERNATE_BYTES) + bias;
    let carries = biased & !ALTERNATE_BYTES;
    let green = ((pixel >> 8) & 0xff) + ((bias & 0xffff) - 256);
    [
        biased & (carries - (carries >> 8)),
        green.max(pixel.splat(0)),
    ]
}
