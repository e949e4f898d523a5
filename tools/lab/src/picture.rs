//! RGB565 frames as images.

use std::path::Path;

use anyhow::{Context, Result};
use halation_core::image::{Format, Rgb565, Size};
use image::{ImageFormat, RgbImage};

/// Each whole frame in `bytes`.
pub fn frames(bytes: &[u8], size: Size) -> Vec<RgbImage> {
    let words: Vec<u16> = bytemuck::pod_collect_to_vec(bytes);
    let (width, height) = (size.width().into(), size.height().into());
    let image = |frame: &[u16]| {
        let pixel = |x, y| Rgb565::to_rgb(frame[(y * width + x) as usize]).into();
        RgbImage::from_fn(width, height, pixel)
    };
    words.chunks_exact(size.pixels()).map(image).collect()
}

pub fn save(image: &RgbImage, path: &Path) -> Result<()> {
    let saved = image.save_with_format(path, ImageFormat::Png);
    saved.with_context(|| format!("cannot write {}", path.display()))
}

/// A frame as a panel shows it, with each pixel `scale` times across and down.
pub fn enlarged(frame: &RgbImage, scale: u16, panel: Size) -> RgbImage {
    let scale = u32::from(scale);
    let pixel = |x, y| *frame.get_pixel(x / scale, y / scale);
    RgbImage::from_fn(panel.width().into(), panel.height().into(), pixel)
}
