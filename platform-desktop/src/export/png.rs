//! Still and animated PNGs.

use std::io::Write;

use anyhow::Result;
use halation_core::image::Size;
use png::{ColorType, Compression, Encoder, Writer};

use crate::picture::Picture;

/// For a picture that is kept on its own.
pub const SMALL: Compression = Compression::Balanced;
/// For many pictures, or while a window waits: [`SMALL`] takes far longer than drawing does.
pub const QUICK: Compression = Compression::Fast;

/// Writes one picture.
pub fn write_still(writer: impl Write, picture: &Picture, effort: Compression) -> Result<()> {
    let mut png = Png(encoder(writer, picture.size, effort).write_header()?);
    png.add(picture)?;
    png.finish()
}

/// A PNG being written.
pub struct Png<W: Write>(Writer<W>);

impl<W: Write> Png<W> {
    /// Starts a loop of so many frames, `step` ticks apart.
    pub fn animated(writer: W, size: Size, frames: u32, step: u16) -> Result<Self> {
        let mut encoder = encoder(writer, size, QUICK);
        encoder.set_animated(frames, 0)?;
        encoder.set_frame_delay(step, 60)?;
        Ok(Self(encoder.write_header()?))
    }

    /// Adds a frame.
    pub fn add(&mut self, picture: &Picture) -> Result<()> {
        Ok(self.0.write_image_data(&picture.to_rgb())?)
    }

    /// Ends the file.
    pub fn finish(self) -> Result<()> {
        Ok(self.0.finish()?)
    }
}

fn encoder<W: Write>(writer: W, size: Size, effort: Compression) -> Encoder<'static, W> {
    let mut encoder = Encoder::new(writer, size.width().into(), size.height().into());
    encoder.set_color(ColorType::Rgb);
    encoder.set_compression(effort);
    encoder
}
