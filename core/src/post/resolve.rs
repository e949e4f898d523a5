//! The last pass over a band, from the HDR-ratio buffer to the output.
//!
//! This finds the stretch of each row that the glow reaches. A [`Shader`] does the pixels.

use core::ops::Range;

use super::exposure::Exposure;
use super::level::Between;
use super::narrow::Narrow;
use super::pyramid::Pyramid;
use super::strip;
use super::tone::Tone;
use super::wide;
use crate::image::{BufferError, Format, Rows, Xrgb8888};
use crate::lanes::Simd;

/// Part of a row, starting at a multiple of four.
pub struct Stretch<'a, W> {
    pub left: usize,
    pub y: usize,
    /// Empty if the output is finished in place.
    pub input: &'a [u32],
    pub output: &'a mut [W],
}

impl<W> Stretch<'_, W> {
    /// Where it is in its row.
    pub const fn columns(&self) -> Range<usize> {
        self.left..self.left + self.output.len()
    }

    pub fn part(&mut self, pixels: Range<usize>) -> Stretch<'_, W> {
        let output = &mut *self.output;
        Stretch { output, ..*self }.into_part(pixels)
    }

    pub fn into_part(self, pixels: Range<usize>) -> Self {
        Self {
            left: self.left + pixels.start,
            y: self.y,
            input: self.input.get(pixels.clone()).unwrap_or_default(),
            output: &mut self.output[pixels],
        }
    }
}

/// Finishes pixels in one kind of word.
pub trait Shader {
    type Word;

    /// Glow with none of these bits changes no pixel.
    fn visible_bits(&self) -> u32 {
        u32::MAX
    }

    /// Finishes a stretch that has no glow.
    fn dark(&self, stretch: Stretch<'_, Self::Word>);

    /// Finishes a stretch that has some.
    fn glowing(&mut self, stretch: Stretch<'_, Self::Word>, glow: Between<'_>);
}

/// How a band is finished.
#[derive(Clone, Copy, Debug)]
pub struct Finish<'a> {
    pub tone: Tone,
    /// A picture of [`Light`](super::texel::Light), the size of the pyramid's first level.
    pub glow: Option<(Pyramid, &'a [u32])>,
    pub simd: Simd,
}

impl Finish<'_> {
    pub fn resolve<F: Format>(
        &self,
        hdr: &Rows<Xrgb8888>,
        output: &mut Rows<F>,
    ) -> Result<(), BufferError> {
        if hdr.range() != output.range() || hdr.frame_size() != output.frame_size() {
            return Err(BufferError);
        }
        if const { size_of::<F::Word>() == 4 } {
            self.band(&mut wide::Exposer::new(self), hdr.pixels(), output)
        } else {
            let exposure = Exposure::new(self.tone, self.glow.is_some());
            self.band(
                &mut Narrow::<F, _>::new(self, &exposure),
                hdr.pixels(),
                output,
            )
        }
    }

    pub fn add<F: Format<Word = u16>>(&self, held: &mut Rows<F>) -> Result<(), BufferError> {
        self.band(&mut Narrow::<F, _>::new(self, ()), &[], held)
    }

    #[inline(never)]
    fn band<F: Format, S: Shader<Word: bytemuck::Pod>>(
        &self,
        shader: &mut S,
        input: &[u32],
        output: &mut Rows<F>,
    ) -> Result<(), BufferError> {
        let (size, top) = (output.frame_size(), output.range().start);
        if self.glow.is_some_and(|(pyramid, _)| pyramid.size() != size) {
            return Err(BufferError);
        }
        let (width, mut reach) = (usize::from(size.width()), 0..0);
        let glow = (self.glow).map(|(pyramid, texels)| (pyramid.level(0), pyramid.shift(), texels));
        let mut inputs = input.chunks(width);
        for (y, output) in output.iter_mut() {
            let mut row = Stretch {
                left: 0,
                y: y.into(),
                input: inputs.next().unwrap_or_default(),
                output: bytemuck::cast_slice_mut(output),
            };
            if let Some((level, shift, texels)) = glow {
                let between = level.around(texels, shift, row.y);
                // The rows between two rows of texels share it.
                if y == top || row.y & ((1 << shift) - 1) == 1 << (shift - 1) {
                    reach = strip::reach(between, shader.visible_bits(), width);
                }
                if !reach.is_empty() {
                    shader.glowing(row.part(reach.clone()), between);
                }
            }
            if reach.start > 0 {
                shader.dark(row.part(0..reach.start));
            }
            if reach.end < width {
                shader.dark(row.part(reach.end..width));
            }
        }
        Ok(())
    }
}
