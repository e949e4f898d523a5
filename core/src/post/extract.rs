//! Bloom's first step: what is brighter than the threshold, averaged over blocks.
//!
//! Every pixel meets the threshold before any averaging. A thin bright line then gives the same
//! light wherever it falls in a block, so its glow holds still in a pan.

use core::ops::Range;

use super::bloom::BloomSettings;
use super::columns::{self, across, each_column, run};
use super::level::Level;
use super::pyramid::Pyramid;
use super::resample::cleared_around;
use super::texel::Light;
use super::tone::MAX_GAIN;
use crate::image::{BufferError, Format, Rows, Xrgb8888};
use crate::lanes::{Kernel, Lanes, One, Simd, afresh, settle, three};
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
        let (reducer, mut texels) = self.reducer(hdr)?;
        for pixels in hdr.pixels().chunks(reducer.width << reducer.shift) {
            reducer.row(pixels, 0..reducer.width, &mut texels);
        }
        Ok(())
    }

    /// What reduces a band, and the texels that it is to fill.
    pub(super) fn reducer(
        &mut self,
        hdr: &Rows<Xrgb8888>,
    ) -> Result<(Reducer, &mut [u32]), BufferError> {
        if hdr.frame_size() != self.pyramid.size() {
            return Err(BufferError);
        }
        let shift = self.pyramid.shift();
        let under = Level::under(hdr, shift, self.top).ok_or(BufferError)?;
        let reducer = Reducer {
            width: hdr.frame_size().width().into(),
            shift,
            simd: self.simd,
            sieve: Sieve {
                threshold: self.response.threshold,
                scale: (self.response.slope.to_bits() << 2) >> (2 * shift),
            },
        };
        Ok((reducer, self.texels.get_mut(under).ok_or(BufferError)?))
    }
}

/// Turns rows of blocks into rows of texels.
pub(super) struct Reducer {
    width: usize,
    pub shift: u32,
    pub simd: Simd,
    sieve: Sieve,
}

impl Reducer {
    /// Splits a row off some `texels`, and fills it from `pixels`. Outside some `columns`, which
    /// are of whole blocks, they must be black.
    pub fn row(&self, pixels: &[u32], columns: Range<usize>, texels: &mut &mut [u32]) {
        let (width, shift, sieve) = (self.width, self.shift, self.sieve);
        let texel = |x: usize| (x + (1 << shift) - 1) >> shift;
        let row = texels.split_off_mut(..texel(width)).unwrap_or_default();
        let texels = cleared_around(row, texel(columns.start)..texel(columns.end));
        // Rows beyond the frame's last repeat it.
        let rows = [0, 1, 2, 3].map(|y| &pixels[(y * width).min(pixels.len() - width)..]);
        let rows = rows.map(|row| &row[columns.clone()]);
        match shift {
            1 => run(self.simd, Blocks::<2>(sieve, rows, texels)),
            _ => run(self.simd, Blocks::<4>(sieve, rows, texels)),
        }
    }
}

/// Reduces the first `N` of some rows, in blocks of `N` by `N` pixels.
struct Blocks<'a, const N: usize>(Sieve, [&'a [u32]; 4], &'a mut [u32]);

impl<const N: usize> Kernel for Blocks<'_, N> {
    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let (Self(sieve, rows, texels), run) = (self, N * L::COUNT);
        let (whole, rest) = texels.split_at_mut(rows[0].len() / run * L::COUNT);
        let [a, b, c, d] = [0, 1, N - 2, N - 1].map(|i| rows[i].chunks_exact(run));
        let blocks = a.zip(b).zip(c.zip(d));
        let mut last = zero;
        for (texels, ((a, b), (c, d))) in whole.chunks_exact_mut(L::COUNT).zip(blocks) {
            last = sieve.reduce::<L, N>(last, [a, b, c, d]);
            last.store_u32(texels);
        }
        if !rest.is_empty() {
            sieve.reduce_edge::<N>(rows, whole.len() * N, rest);
        }
    }
}

/// No byte of a block is more than all of them or-ed together, which proves most blocks dark.
#[inline(always)]
fn most<L: Lanes, const N: usize>(zero: L, block: [&[u32]; 4]) -> L {
    let mut all = zero;
    each_column!(N, |row| {
        let run = columns::load::<L, u32, N>(zero, block[row]);
        each_column!(N, |i| all = all | run[i]);
        settle(all);
    });
    all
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
    fn reduce_edge<const N: usize>(self, rows: [&[u32]; 4], left: usize, texels: &mut [u32]) {
        for (texel, left) in texels.iter_mut().zip((left..).step_by(N)) {
            let block: [[u32; N]; 4] =
                rows.map(|row| core::array::from_fn(|x| row[(left + x).min(row.len() - 1)]));
            let block = block.each_ref().map(|row| &row[..]);
            *texel = self.reduce::<One, N>(One(0), block).0 as u32;
        }
    }

    /// One texel in each lane, from the first `N` rows, which have `N` pixels for each lane. The
    /// `last` texels change only the speed.
    #[inline(always)]
    fn reduce<L: Lanes, const N: usize>(self, last: L, block: [&[u32]; 4]) -> L {
        let zero = last.splat(0);
        let sums = if L::HAS_BYTES {
            // Bright blocks come in runs, and need no test.
            if !L::any(zero.less(last))
                && !L::any(zero.less(self.excess(most::<L, N>(zero, block))))
            {
                return zero;
            }
            self.subtract::<L, N>(zero, block)
        } else {
            let block = block.map(|row| row.first_chunk().unwrap_or(&[0; N]));
            let Some(sums) = self.look_up::<N>(block) else {
                return zero;
            };
            sums.map(|sum| zero.splat(sum))
        };
        Light::pack(three!(|i| {
            let bits = 18 - Light::FRACTIONS[i];
            (sums[i] * self.scale + (1 << (bits - 1))) >> bits
        }))
    }

    #[inline(always)]
    fn excess<L: Lanes>(self, pixel: L) -> L {
        pixel.bytes_minus(pixel.splat((i32::from(self.threshold) * 0x01_01_01) | !0xff_ffff))
    }

    /// The sums of how far each channel is above the threshold, without instructions for bytes.
    #[inline(always)]
    fn look_up<const N: usize>(self, block: [&[u32; N]; 4]) -> Option<[i32; 3]> {
        let most = Xrgb8888::unpack(most::<One, N>(One(0), block.map(|row| &row[..])));
        let (ramp, mut sums) = (&RAMP[usize::from(255 - self.threshold)..][..256], [0; 3]);
        each_column!(3, |i| if most[i].0 > i32::from(self.threshold) {
            each_column!(N, |y| {
                let row = afresh(block[y]);
                each_column!(N, |x| sums[i] +=
                    i32::from(ramp[columns::bytes_of(&row[x])[i]]));
                settle(One(sums[i]));
            });
        });
        (sums[0] | sums[1] | sums[2] != 0).then_some(sums)
    }

    /// The same with them.
    #[inline(always)]
    fn subtract<L: Lanes, const N: usize>(self, zero: L, block: [&[u32]; 4]) -> [L; 3] {
        let (mut red_blue, mut all) = ([zero; 4], [zero; 4]);
        each_column!(N, |row| {
            let run = columns::load::<L, u32, N>(zero, block[row]);
            each_column!(N, |i| {
                // One lane keeps one sum, and not one for each column.
                let (excess, i) = (self.excess(run[i]), i % L::COUNT);
                red_blue[i] = red_blue[i].halves_plus_bytes(excess);
                all[i] = all[i] + excess;
            });
            settle(red_blue[0]);
            settle(all[0]);
        });
        let (red_blue, all) = (across::<L, N>(red_blue), across::<L, N>(all));
        [red_blue >> 16, (all - red_blue) >> 8, red_blue & 0xffff]
    }
}
