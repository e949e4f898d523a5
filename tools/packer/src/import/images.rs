//! Decodes images within the limits.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::{MAX_IMAGE_SIDE, files};
use crate::model::RgbaImage;

/// Once a model's images take this much memory, further ones are scaled down to [`CROWDED_SIDE`].
const ROOMY_BYTES: usize = 1 << 30;
const CROWDED_SIDE: u32 = 2048;
/// Decoders other than PNG's make up what a file lacks, so a header alone could take gigabytes.
const HARMLESS_TEXELS: usize = 8192 * 8192;
/// A JPEG spends at least a bit on each block of 64.
const TEXELS_A_BYTE: usize = 512;

/// Adds an image to a model's, and gives its index.
pub(super) fn keep(images: &mut Vec<RgbaImage>, mut image: RgbaImage) -> usize {
    let sides = (
        image.width().min(CROWDED_SIDE),
        image.height().min(CROWDED_SIDE),
    );
    if sides != image.dimensions()
        && images.iter().map(|kept| kept.len()).sum::<usize>() >= ROOMY_BYTES
    {
        image = image::imageops::thumbnail(&image, sides.0, sides.1);
    }
    images.push(image);
    images.len() - 1
}

pub(super) fn read(path: &Path) -> Result<RgbaImage> {
    decode(&files::read(path)?, ImageFormat::from_path(path).ok())
}

/// Decodes by content. TGA has no signature, so `named`, what the file's name says, decides then.
pub(super) fn decode(bytes: &[u8], named: Option<ImageFormat>) -> Result<RgbaImage> {
    let format = image::guess_format(bytes).ok().or(named);
    let Some(format) = format.filter(ImageFormat::reading_enabled) else {
        bail!("it is not a PNG, JPEG, WebP, BMP or TGA image; save it as PNG");
    };
    let reader = ImageReader::with_format(Cursor::new(bytes), format);
    let decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    ensure!(
        (1..=MAX_IMAGE_SIDE).contains(&width) && (1..=MAX_IMAGE_SIDE).contains(&height),
        "it is {width}x{height}, and the limit is {MAX_IMAGE_SIDE} a side; scale it down"
    );
    let texels = width as usize * height as usize;
    ensure!(
        format == ImageFormat::Png || texels <= HARMLESS_TEXELS.max(bytes.len() * TEXELS_A_BYTE),
        "it claims to be {width}x{height}, and has too few bytes for that; save it again"
    );
    Ok(DynamicImage::from_decoder(decoder)?.into_rgba8())
}
