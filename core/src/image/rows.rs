//! A band of whole rows in the caller's memory.

use core::fmt;
use core::ops::Range;

use super::Format;

/// The size of a whole frame, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Size {
    width: u16,
    height: u16,
}

impl Size {
    /// The longest side that a frame can have.
    pub const MAX_SIDE: u16 = 8192;

    /// A size, if both sides are from 1 to [`Self::MAX_SIDE`].
    pub const fn new(width: u16, height: u16) -> Option<Self> {
        match (width, height) {
            (1..=Self::MAX_SIDE, 1..=Self::MAX_SIDE) => Some(Self { width, height }),
            _ => None,
        }
    }

    /// Pixels in a row.
    pub const fn width(self) -> u16 {
        self.width
    }

    /// Rows in the frame.
    pub const fn height(self) -> u16 {
        self.height
    }

    /// Pixels in the frame.
    pub const fn pixels(self) -> usize {
        self.width as usize * self.height as usize
    }
}

/// A buffer does not match the rows that it should hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct BufferError;

impl fmt::Display for BufferError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the buffer does not match the rows that it should hold")
    }
}

impl core::error::Error for BufferError {}

/// Some consecutive rows of a frame, or all of them. Coordinates are always the frame's.
///
/// embedded-graphics can draw over it, and [`Self::send_to`] copies it to any of its displays.
#[derive(Debug)]
pub struct Rows<'a, F: Format> {
    size: Size,
    top: u16,
    bottom: u16,
    pixels: &'a mut [F::Word],
}

impl<'a, F: Format> Rows<'a, F> {
    /// The rows from `top` down, as many as `pixels` holds and the frame has left.
    ///
    /// # Errors
    /// If that is not even one.
    pub fn new(size: Size, top: u16, pixels: &'a mut [F::Word]) -> Result<Self, BufferError> {
        let width = usize::from(size.width);
        let count = (pixels.len() / width.max(1)).min(size.height.saturating_sub(top).into());
        match pixels.get_mut(..count * width) {
            Some(pixels) if count > 0 => Ok(Self {
                size,
                top,
                bottom: top + count as u16,
                pixels,
            }),
            _ => Err(BufferError),
        }
    }

    /// The size of the whole frame.
    pub const fn frame_size(&self) -> Size {
        self.size
    }

    /// Which rows of the frame these are.
    pub const fn range(&self) -> Range<u16> {
        self.top..self.bottom
    }

    /// The pixels, row after row with no padding.
    pub const fn pixels(&self) -> &[F::Word] {
        self.pixels
    }

    /// The pixels, to change.
    pub const fn pixels_mut(&mut self) -> &mut [F::Word] {
        self.pixels
    }

    /// Each row with its number in the frame.
    pub fn iter(&self) -> impl Iterator<Item = (u16, &[F::Word])> {
        self.range()
            .zip(self.pixels.chunks(self.size.width.max(1).into()))
    }

    /// Each row with its number in the frame, to change.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (u16, &mut [F::Word])> {
        self.range()
            .zip(self.pixels.chunks_mut(self.size.width.max(1).into()))
    }

    /// The same rows for a shorter time, to lend to something that takes them by value.
    pub const fn reborrow(&mut self) -> Rows<'_, F> {
        Rows {
            size: self.size,
            top: self.top,
            bottom: self.bottom,
            pixels: self.pixels,
        }
    }
}
