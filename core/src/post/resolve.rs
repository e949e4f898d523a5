//! The last pass over a band, from the HDR-ratio buffer to the output.

use super::enlarge::{Band, Picture};
use super::exposure::Exposure;
use super::pyramid::Pyramid;
use super::tone::Tone;
use super::{held, narrow, wide};
use crate::image::{BufferError, Format, Rows, Xrgb8888};
use crate::lanes::Simd;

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
        let glow = self.glow_for(output)?;
        if const { size_of::<F::Word>() == 4 } {
            wide::resolve(Band::new(hdr, output)?, self.tone, glow, self.simd);
        } else {
            let exposure = Exposure::new(self.tone, glow.is_some());
            narrow::resolve::<F>(Band::new(hdr, output)?, &exposure, glow, self.simd);
        }
        Ok(())
    }

    pub fn add<F: Format<Word = u16>>(&self, held: &mut Rows<F>) -> Result<(), BufferError> {
        if let Some(glow) = self.glow_for(held)? {
            held::add::<F>(Band::in_place(held), glow, self.tone.dither, self.simd);
        }
        Ok(())
    }

    fn glow_for<F: Format>(&self, rows: &Rows<F>) -> Result<Option<Picture<'_, 1>>, BufferError> {
        match self.glow {
            Some((pyramid, _)) if pyramid.size() != rows.frame_size() => Err(BufferError),
            glow => Ok(glow.map(|(pyramid, texels)| Picture {
                planes: [texels],
                level: pyramid.level(0),
                shift: pyramid.shift(),
            })),
        }
    }
}
