//! Bloom's three steps, and the types that keep them in order.

use super::blur::blur;
use super::extract::{Collector, Extractor, Response};
use super::pyramid::Pyramid;
use super::resolve::Finish;
use super::tone::Tone;
use crate::image::{BufferError, Format, Rows, Xrgb8888};
use crate::lanes::Simd;
use crate::math::Fx;

/// What glows, and how much.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BloomSettings {
    /// Each channel glows by how far it is above this after exposure. 1 is white.
    pub threshold: Fx,
    /// What the glow is multiplied by. At 1 it holds just the light above the threshold.
    pub strength: Fx,
}

impl Default for BloomSettings {
    fn default() -> Self {
        const {
            Self {
                threshold: Fx::lit("0.85"),
                strength: Fx::lit("1.6"),
            }
        }
    }
}

/// One frame's bloom, while it collects the bright parts.
/// Against the same filter in floats, its PSNR is at least 48 dB.
///
/// [`Self::apply`] does everything for a whole frame. Without one, [`Self::extract`] every band,
/// [`Self::blur`] once, and then [`Glow::resolve`] every band.
#[derive(Debug)]
pub struct Bloom<'a> {
    collector: Collector<'a>,
    tone: Tone,
}

impl<'a> Bloom<'a> {
    /// Starts a frame. It touches no memory, so make a new one for each.
    ///
    /// # Errors
    /// If `memory` is shorter than [`Pyramid::words`].
    pub fn new(
        pyramid: Pyramid,
        settings: BloomSettings,
        tone: Tone,
        memory: &'a mut [u32],
        simd: Simd,
    ) -> Result<Self, BufferError> {
        let collector = Collector {
            pyramid,
            response: Response::new(settings, tone.gain(), pyramid),
            simd,
            texels: memory.get_mut(..pyramid.words()).ok_or(BufferError)?,
        };
        Ok(Self { collector, tone })
    }

    /// Tone-maps a whole frame to `output`, with its glow.
    ///
    /// # Errors
    /// Unless both are whole frames of the pyramid's size.
    pub fn apply<F: Format>(
        mut self,
        hdr: &Rows<Xrgb8888>,
        output: &mut Rows<F>,
    ) -> Result<(), BufferError> {
        self.collector.extract_frame(hdr)?;
        self.blur().resolve(hdr, output)
    }

    /// Collects the bright parts of a band. Every row must pass through here once, in any order.
    ///
    /// # Errors
    /// If the frame has another size, or the band cuts through a block of the first level.
    /// Bands of a multiple of [`Pyramid::BAND_ROWS`] never do.
    pub fn extract(&mut self, hdr: &Rows<Xrgb8888>) -> Result<(), BufferError> {
        self.collector.extract(hdr)
    }

    /// Shares out [`Self::extract`] for threads: one part for each `band_rows` of the frame,
    /// from the top down. `band_rows` should be a multiple of [`Pyramid::BAND_ROWS`].
    pub fn extractors(&mut self, band_rows: u16) -> impl Iterator<Item = Extractor<'_>> {
        self.collector.extractors(band_rows)
    }

    /// Spreads the bright parts into the glow.
    pub fn blur(self) -> Glow<'a> {
        let (tone, simd) = (self.tone, self.collector.simd);
        let (pyramid, texels) = self.blurred();
        Glow::new(pyramid, texels, tone, simd)
    }

    /// The glow, as a picture the size of the pyramid's first level.
    pub(super) fn blurred(self) -> (Pyramid, &'a mut [u32]) {
        let Collector {
            pyramid,
            response,
            simd,
            texels,
        } = self.collector;
        (pyramid, blur(pyramid, texels, response.boost, simd))
    }
}

/// One frame's finished glow, which any number of threads can lay over their bands.
#[derive(Clone, Copy, Debug)]
pub struct Glow<'a>(Finish<'a>);

impl<'a> Glow<'a> {
    /// `texels` start with a picture the size of the pyramid's first level.
    pub(super) fn new(pyramid: Pyramid, texels: &'a [u32], tone: Tone, simd: Simd) -> Self {
        let glow = Some((pyramid, texels));
        Self(Finish { tone, glow, simd })
    }

    /// Does [`Tone::map`] with the glow added, for a band of any height.
    ///
    /// # Errors
    /// Unless both are the same rows of frames of the pyramid's size.
    pub fn resolve<F: Format>(
        &self,
        hdr: &Rows<Xrgb8888>,
        output: &mut Rows<F>,
    ) -> Result<(), BufferError> {
        self.0.resolve(hdr, output)
    }

    /// Adds the glow to rows of a held RGB565 frame, which are already tone-mapped. See
    /// [`Extractor::hold`].
    ///
    /// # Errors
    /// Unless the frame is of the pyramid's size.
    pub fn add<F: Format<Word = u16>>(&self, held: &mut Rows<F>) -> Result<(), BufferError> {
        self.0.add(held)
    }
}
