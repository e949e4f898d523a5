//! embedded-graphics draws over our rows, and our rows draw onto its displays.

use core::convert::Infallible;

use embedded_graphics::pixelcolor::{self, Rgb888};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;

use super::{Format, Rows};

/// The whole frame, so that layout does not depend on the band.
impl<F: Format> OriginDimensions for Rows<'_, F> {
    fn size(&self) -> Size {
        Size::new(
            self.frame_size().width().into(),
            self.frame_size().height().into(),
        )
    }
}

impl<F: Format> Rows<'_, F> {
    fn area(&self) -> Rectangle {
        let size = Size::new(self.frame_size().width().into(), self.range().len() as u32);
        Rectangle::new(Point::new(0, self.range().start.into()), size)
    }

    /// Copies these rows to their place on any embedded-graphics display.
    ///
    /// # Errors
    /// The display's own.
    pub fn send_to<D>(&self, display: &mut D) -> Result<(), D::Error>
    where
        D: DrawTarget<Color: From<Rgb888>>,
    {
        let colors = self.pixels().iter().map(|&word| {
            let [r, g, b] = F::to_rgb(word);
            Rgb888::new(r, g, b).into()
        });
        display.fill_contiguous(&self.area(), colors)
    }
}

/// Pixels outside the band are dropped, so draw the same things on every band.
impl<F: Format> DrawTarget for Rows<'_, F> {
    type Color = pixelcolor::Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        let area = self.area();
        for Pixel(point, color) in pixels.into_iter().filter(|pixel| area.contains(pixel.0)) {
            let index =
                (point.y - area.top_left.y) as usize * area.size.width as usize + point.x as usize;
            if let Some(word) = self.pixels_mut().get_mut(index) {
                *word = F::from_rgb([color.r(), color.g(), color.b()]);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use embedded_graphics::mock_display::MockDisplay;
    use embedded_graphics::primitives::{Line, PrimitiveStyle};

    use super::*;
    use crate::image::{self, Rgb565Swapped};

    #[test]
    fn a_band_takes_its_part_of_a_drawing_to_its_place_on_a_display() {
        let mut pixels = [0; 8];
        let size = image::Size::new(4, 4).unwrap();
        let mut band = Rows::<Rgb565Swapped>::new(size, 1, &mut pixels).unwrap();
        let line = Line::new(Point::new(-2, -2), Point::new(9, 9));
        let Ok(()) = line
            .into_styled(PrimitiveStyle::with_stroke(Rgb888::RED, 1))
            .draw(&mut band);

        let mut display = MockDisplay::<pixelcolor::Rgb565>::new();
        let Ok(()) = band.send_to(&mut display);
        display.assert_pattern(&["    ", "KRKK", "KKRK"]);
    }
}
