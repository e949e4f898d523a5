//! A whole frame on the heap.

use halation_core::image::{Format, Size, Xrgb8888};

/// A frame of `0x00RRGGBB` pixels.
pub struct Picture {
    /// Its width and height.
    pub size: Size,
    /// Row after row.
    pub pixels: Vec<u32>,
}

/// One black pixel.
impl Default for Picture {
    fn default() -> Self {
        Self {
            size: const { Size::new(1, 1).unwrap() },
            pixels: vec![0],
        }
    }
}

impl Picture {
    /// Changes the size and keeps the memory. The pixels must then be drawn again.
    pub fn resize(&mut self, size: Size) {
        self.size = size;
        self.pixels.resize(size.pixels(), 0);
    }

    /// Pixels in a row.
    pub fn width(&self) -> usize {
        self.size.width().into()
    }

    /// Fills this picture from a smaller one, each of whose pixels becomes a square.
    pub fn enlarge(&mut self, small: &Self, scale: usize) {
        let width = self.width();
        let blocks = self.pixels.chunks_mut(width * scale);
        for (block, row) in blocks.zip(small.pixels.chunks(small.width())) {
            for (square, &pixel) in block[..width].chunks_mut(scale).zip(row) {
                square.fill(pixel);
            }
            for start in (width..block.len()).step_by(width) {
                block.copy_within(..width, start);
            }
        }
    }

    /// Multiplies every pixel by `level` 256ths, which is at most 1.
    pub fn dim(&mut self, level: u32) {
        let scaled = |channels: u32| (channels * level) >> 8;
        for pixel in &mut self.pixels {
            *pixel = scaled(*pixel & 0xff_00ff) & 0xff_00ff | scaled(*pixel & 0xff00) & 0xff00;
        }
    }

    /// Red, green and blue of every pixel.
    pub fn to_rgb(&self) -> Vec<u8> {
        let colors = self.pixels.iter().map(|&pixel| Xrgb8888::to_rgb(pixel));
        colors.collect::<Vec<_>>().into_flattened()
    }
}
