//! Bloom's first step: what is brighter than the threshold, averaged over blocks.
//!
//! Every pixel meets the threshold before any averaging. A thin bright line then gives the same
//! light wherever it falls in a block, so its glow holds still in a pan.

use super::bloom::BloomSettings;
use super::columns::{self, across, each_column, run};
use super::level::Level;
use super::pyramid::Pyramid;
use super::texel::{ALTERNATE_BYTES, BOTH_HALVES, Light};
use super::tone::MAX_GAIN;
use crate::image::{BufferError, Rows, Xrgb8888};
use crate::lanes::{Kernel, Lanes, One, Simd, hidden, keep_rolled, three};
use crate::math::Fx;

/// From 255 less a threshold on, how far each byte is above that.
static RAMP: [u8; 511] = {
    let (mut ramp, mut excess) = ([0; _], 0);
    while excess < 256 {
        ramp[255 + excess] = excess as u8;
        excess += 1;
    }
    ramp
};

/// How the buffer's bytes become glow.
#[derive(Clone, Copy, Debug)]
pub(super) struct Response {
    /// The brightest byte that does not glow.
    threshold: u8,
    /// Display bytes of a level of the unit weight, for each byte above that.
    slope: Fx,
    /// A texel holds no more than white. Brighter glow is blurred this many times too dim.
    pub boost: i32,
}

impl Response {
    /// `gain` is the tone mapping's.
    pub fn new(settings: BloomSettings, gain: Fx, pyramid: Pyramid) -> Self {
        let gain = gain.max(Fx::DELTA);
        let limit = settings.threshold.clamp(Fx::ZERO, gain);
        let (limit, range) = (limit.to_bits() as u32, gain.to_bits() as u32);
        let threshold = ((limit * 255 + range / 2) / range) as u8;
        // Display bytes of glow for each byte above the threshold, and for the brightest.
        let slope = gain
            .saturating_mul(settings.strength)
            .clamp(Fx::ZERO, MAX_GAIN);
        let slope = slope / pyramid.total_weight() * pyramid.unit_weight();
        let peak = slope.to_bits() as u32 * u32::from(255 - threshold);
        let boost = peak.div_ceil(255 << Fx::FRAC_NBITS).max(1) as i32;
        Self {
            threshold,
            slope: slope / boost,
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
            sieve: Sieve {
                threshold: self.response.threshold,
                scale: (self.response.slope.to_bits() << 2) >> (2 * shift),
            },
        };
        match shift {
            1 => run(self.simd, Blocks::<2>(job)),
            _ => run(self.simd, Blocks::<4>(job)),
        }
        Ok(())
    }
}

struct Job<'a> {
    pixels: &'a [u32],
    band: Level,
    texels: &'a mut [u32],
    sieve: Sieve,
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
            sieve,
        } = self.0;
        let run = N * L::COUNT;
        for (y, texels) in texels.chunks_mut(band.width.div_ceil(N)).enumerate() {
            let mut rows = [band.row(pixels, y * N); N];
            each_column!(N, |i| rows[i] = band.row(pixels, y * N + i));
            let (whole, rest) = texels.split_at_mut(band.width / run * L::COUNT);
            let [a, b, c, d] = [0, 1, N - 2, N - 1].map(|i| rows[i].chunks_exact(run));
            let blocks = a.zip(b).zip(c.zip(d));
            for (texels, ((a, b), (c, d))) in whole.chunks_exact_mut(L::COUNT).zip(blocks) {
                sieve.reduce::<L, N>(zero, [a, b, c, d]).store_u32(texels);
            }
            if !rest.is_empty() {
                sieve.reduce_edge(rows, whole.len() * N, rest);
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Sieve {
    threshold: u8,
    /// From a block's sum to quarters of a display byte, in 65,536ths.
    scale: i32,
}

impl Sieve {
    /// The blocks from pixel `left` on, which do not fill the lanes. The last column repeats.
    #[inline(never)]
    fn reduce_edge<const N: usize>(self, rows: [&[u32]; N], left: usize, texels: &mut [u32]) {
        for (texel, left) in texels.iter_mut().zip((left..).step_by(N)) {
            let block: [[u32; N]; N] =
                rows.map(|row| core::array::from_fn(|x| row[(left + x).min(row.len() - 1)]));
            let block = core::array::from_fn(|y| &block[y % N][..]);
            *texel = self.reduce::<One, N>(One(0), block).0 as u32;
        }
    }

    /// One texel in each lane, from the first `N` rows, which have `N` pixels for each lane.
    #[inline(always)]
    fn reduce<L: Lanes, const N: usize>(self, zero: L, block: [&[u32]; 4]) -> L {
        // No byte is more than all of them or-ed together, so that proves most blocks dark.
        let mut all = zero;
        each_column!(N, |row| {
            let run = columns::load::<L, u32, N>(zero, block[row]);
            each_column!(N, |i| all = all | run[i]);
        });
        let carry = i32::from(255 - self.threshold) * BOTH_HALVES;
        let carried = ((all & ALTERNATE_BYTES) + carry) | (((all >> 8) & 0xff) + carry);
        if !L::any(zero.less(carried & !ALTERNATE_BYTES)) {
            return zero;
        }
        let sums = match L::COUNT {
            1 => {
                let block = block.map(|row| row.first_chunk().unwrap_or(&[0; N]));
                self.look_up::<N>(block).map(|sum| zero.splat(sum))
            }
            _ => self.subtract::<L, N>(zero, block),
        };
        Light::pack(three!(|i| {
            let bits = 18 - Light::FRACTIONS[i];
            (sums[i] * self.scale + (1 << (bits - 1))) >> bits
        }))
    }

    /// The sums of how far each channel is above the threshold, as one lane finds them soonest.
    /// Inlined or unrolled, it would run out of registers.
    #[inline(never)]
    fn look_up<const N: usize>(self, block: [&[u32; N]; 4]) -> [i32; 3] {
        let (ramp, mut sums) = (&RAMP[usize::from(255 - self.threshold)..][..256], [0; 3]);
        for row in &block[..hidden(N).min(4)] {
            keep_rolled();
            each_column!(N, |x| {
                let bytes = columns::bytes_of(&row[x]);
                sums = three!(|i| sums[i] + i32::from(ramp[bytes[i]]));
            });
        }
        sums
    }

    /// The same in several lanes.
    #[inline(always)]
    fn subtract<L: Lanes, const N: usize>(self, zero: L, block: [&[u32]; 4]) -> [L; 3] {
        let threshold = zero.splat((i32::from(self.threshold) * 0x01_01_01) | !0xff_ffff);
        let (mut red_blue, mut all) = ([zero; 4], [zero; 4]);
        each_column!(N, |row| {
            let run = columns::load::<L, u32, N>(zero, block[row]);
            each_column!(N, |i| {
                let excess = run[i].bytes_minus(threshold);
                red_blue[i] = red_blue[i] + (excess & ALTERNATE_BYTES);
                all[i] = all[i] + excess;
            });
        });
        let (red_blue, all) = (across::<L, N>(red_blue), across::<L, N>(all));
        [red_blue >> 16, (all - red_blue) >> 8, red_blue & 0xffff]
    }
}
