//! An embedded-graphics target over a picture, with large pixels and smoked-glass panels.

use std::convert::Infallible;

use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Rectangle, RoundedRectangle};

use crate::picture::Picture;

/// The overlay's pixels grow by one each time that this fits the window again.
const LAYOUT: Size = Size::new(640, 448);
const TINT: u32 = 0x08_0b14;

/// Draws over a picture.
pub struct Glass<'a> {
    picture: &'a mut Picture,
    zoom: u32,
}

impl<'a> Glass<'a> {
    /// A target whose pixels suit the picture's size.
    pub fn new(picture: &'a mut Picture) -> Self {
        let across = u32::from(picture.size.width()) / LAYOUT.width;
        let down = u32::from(picture.size.height()) / LAYOUT.height;
        let zoom = across.min(down).max(1);
        Self { picture, zoom }
    }

    /// Darkens a rounded area, so that text on it can be read over any scene.
    pub fn panel(&mut self, area: Rectangle) {
        for point in RoundedRectangle::with_equal_corners(area, Size::new_equal(6)).points() {
            self.change(point, |pixel| ((pixel >> 2) & 0x3f_3f3f) + TINT);
        }
    }

    fn change(&mut self, point: Point, change: impl Fn(u32) -> u32) {
        if !self.bounding_box().contains(point) {
            return;
        }
        let (zoom, width) = (self.zoom as usize, self.picture.width());
        let corner = (point.y as usize * width + point.x as usize) * zoom;
        for row in 0..zoom {
            for pixel in &mut self.picture.pixels[corner + row * width..][..zoom] {
                *pixel = change(*pixel);
            }
        }
    }
}

impl OriginDimensions for Glass<'_> {
    fn size(&self) -> Size {
        let size = self.picture.size;
        Size::new(size.width().into(), size.height().into()) / self.zoom
    }
}

impl DrawTarget for Glass<'_> {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(point, color) in pixels {
            self.change(point, |_| color.into_storage());
        }
        Ok(())
    }
}
