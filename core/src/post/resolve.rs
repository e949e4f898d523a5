//! The last pass over a band, from the HDR-ratio buffer to the output with a single rounding.

use super::pyramid::Pyramid;
use super::shade::{Dark, Enlarged, HALF, Row, Shade, Source, dim_bias, dithered_white};
use super::strip::{self, Fill, Strip};
use super::tone::Curve;
use crate::image::{BufferError, Format, Rows};
use crate::lanes::Simd;
use crate::math::Fx;

/// How a band is finished.
#[derive(Clone, Copy, Debug)]
pub struct Finish<'a> {
    /// Output bytes for each byte of the input, from 0 to 255.
    pub gain: Fx,
    pub curve: Curve,
    pub dither: bool,
    /// A blurred first level, in quarters of a display byte.
    pub glow: Option<(Pyramid, &'a [u32])>,
    pub simd: Simd,
}

impl Finish<'_> {
    pub fn band<I: Format, O: Format>(
        &self,
        input: &Rows<I>,
        output: &mut Rows<O>,
    ) -> Result<(), BufferError> {
        let size = input.frame_size();
        let glow_size = self.glow.map_or(size, |(pyramid, _)| pyramid.size());
        if input.range() != output.range() || output.frame_size() != size || glow_size != size {
            return Err(BufferError);
        }
        let gains = [0, 1].map(|channel| self.gain_for(O::BITS[channel]));
        let dim_bias = match self.glow {
            None => dim_bias::<Dark>(gains, self.curve),
            Some(_) => dim_bias::<Enlarged<4>>(gains, self.curve),
        };
        let rows = input.iter().zip(output.iter_mut());
        let rows = rows.map(|((y, input), (_, output))| Row::<I, O> {
            y: y.into(),
            input,
            output,
            gains,
            dim_bias,
        });
        match self.glow {
            None => rows.for_each(|row| self.shade(row, Dark)),
            Some((pyramid, texels)) => {
                let mut strip = Strip::new();
                rows.for_each(|row| self.glowing(row, pyramid, texels, &mut strip));
            }
        }
        Ok(())
    }

    fn glowing<I: Format, O: Format>(
        &self,
        row: Row<I, O>,
        pyramid: Pyramid,
        texels: &[u32],
        strip: &mut Strip,
    ) {
        let (level, shift) = (pyramid.level(0), pyramid.shift());
        let (texels, eighths) = level.around(texels, shift, row.y);
        let width = strip::TEXELS << shift;
        let parts = row.input.chunks(width).zip(row.output.chunks_mut(width));
        for ((input, output), left) in parts.zip((0..).step_by(strip::TEXELS)) {
            self.fill(Fill {
                strip,
                texels,
                left,
                eighths,
                offset: if self.dither { 0 } else { HALF },
            });
            let part = Row::<I, O> {
                input,
                output,
                ..row
            };
            match shift {
                1 => self.shade(part, Enlarged::<2>(strip)),
                _ => self.shade(part, Enlarged::<4>(strip)),
            }
        }
    }

    // These two are out of line so that each loop has the registers to itself.
    #[inline(never)]
    fn fill(&self, fill: Fill) {
        self.simd.run(fill);
    }

    #[inline(never)]
    fn shade<I: Format, O: Format, S: Source>(&self, row: Row<I, O>, glow: S) {
        if const { size_of::<I::Word>() == 4 } && self.curve == Curve::ThreeBand {
            self.bend(row, glow);
        } else if self.dither {
            self.simd.run(Shade::<I, O, S, true, false>(row, glow));
        } else {
            self.simd.run(Shade::<I, O, S, false, false>(row, glow));
        }
    }

    #[inline(never)]
    fn bend<I: Format, O: Format, S: Source>(&self, row: Row<I, O>, glow: S) {
        if self.dither {
            self.simd.run(Shade::<I, O, S, true, true>(row, glow));
        } else {
            self.simd.run(Shade::<I, O, S, false, true>(row, glow));
        }
    }

    /// The gain in 256ths, for a channel of so many bits.
    fn gain_for(&self, bits: u32) -> i32 {
        let white = if self.dither {
            dithered_white(bits) as u32
        } else {
            255
        };
        let gain = self.gain.to_bits() as u32;
        ((gain * white + 255 * 128) / (255 * 256)) as i32
    }
}
