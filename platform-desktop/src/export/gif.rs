//! Looping GIFs.

use std::io::Write;

use anyhow::Result;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use halation_core::image::Size;

use super::palette::{COLORS, Palette};
use crate::picture::Picture;

/// Browsers slow a GIF to a crawl if its frames last less than 1/50 s.
pub const MIN_STEP: u16 = 2;

const UNCHANGED: u8 = COLORS;

/// A GIF being written.
pub struct Gif<W: Write> {
    encoder: Encoder<W>,
    palette: Palette,
    shown: Vec<u8>,
    step: u64,
    frames: u64,
}

impl<W: Write> Gif<W> {
    /// Starts a GIF whose frames are `step` ticks apart.
    pub fn new(writer: W, size: Size, palette: Palette, step: u16) -> Result<Self> {
        let mut table = palette.colors().to_vec();
        table.resize(usize::from(UNCHANGED) + 1, [0; 3]);
        let mut encoder = Encoder::new(writer, size.width(), size.height(), table.as_flattened())?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self {
            encoder,
            palette,
            shown: vec![UNCHANGED; size.pixels()],
            step: step.into(),
            frames: 0,
        })
    }

    /// Adds a frame.
    pub fn add(&mut self, picture: &Picture) -> Result<()> {
        let mut indices = self.palette.indices(picture);
        for (index, shown) in indices.iter_mut().zip(&mut self.shown) {
            let before = std::mem::replace(shown, *index);
            *index = if before == *index { UNCHANGED } else { *index };
        }
        // Delays are whole hundredths. Rounding each frame's start keeps errors from adding up.
        let start = |frame: u64| (frame * self.step * 100 + 30) / 60;
        self.encoder.write_frame(&Frame {
            width: picture.size.width(),
            height: picture.size.height(),
            delay: (start(self.frames + 1) - start(self.frames)) as u16,
            dispose: DisposalMethod::Keep,
            transparent: (self.frames > 0).then_some(UNCHANGED),
            buffer: indices.into(),
            ..Frame::default()
        })?;
        self.frames += 1;
        Ok(())
    }

    /// Ends the file.
    pub fn finish(self) -> Result<()> {
        self.encoder.into_inner()?;
        Ok(())
    }
}
