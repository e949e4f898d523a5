//! Stands in for a board's panel, so that the examples run on a desktop. In firmware, any
//! embedded-graphics display takes its place.

use std::convert::Infallible;
use std::fs::File;

use embedded_graphics::pixelcolor::{Rgb565, Rgb888};
use embedded_graphics::prelude::*;

/// 240 by 240 pixels of RGB565.
pub struct Panel(Vec<[u8; 3]>);

impl Panel {
    pub fn new() -> Self {
        Self(vec![[0; 3]; 240 * 240])
    }

    /// Writes what it shows to a PNG file.
    pub fn save(&self, name: &str) {
        let file = File::create(name).expect("this folder can be written to");
        let mut png = png::Encoder::new(file, 240, 240);
        png.set_color(png::ColorType::Rgb);
        let written = png.write_header().and_then(|mut it| {
            it.write_image_data(self.0.as_flattened())?;
            it.finish()
        });
        written.expect("the disk has room");
        println!("Saved {name}");
    }
}

impl OriginDimensions for Panel {
    fn size(&self) -> Size {
        Size::new_equal(240)
    }
}

impl DrawTarget for Panel {
    type Color = Rgb565;
    type Error = Infallible;

    fn draw_iter<I>(&mut self, pixels: I) -> Result<(), Infallible>
    where
        I: IntoIterator<Item = Pixel<Rgb565>>,
    {
        for Pixel(Point { x, y }, color) in pixels {
            let color = Rgb888::from(color);
            self.0[(y * 240 + x) as usize] = [color.r(), color.g(), color.b()];
        }
        Ok(())
    }
}
