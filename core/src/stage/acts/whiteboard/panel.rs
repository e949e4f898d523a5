//! A flat board on a microcontroller's panel: its rows are copied, and nothing is rasterised.

use crate::cartridge::whiteboard::WhiteboardRecord;
use crate::image::{Rows, Xrgb8888};
use crate::math::Fx;
use crate::stage::scenery::Scenery;
use crate::whiteboard::Lightbox;

pub(super) struct Panel<'a> {
    lightbox: Lightbox<'a>,
    /// The board's left and top, and its width and height, in pixels.
    corner: [u16; 2],
    size: [u16; 2],
    pub fills_frame: bool,
}

impl<'a> Panel<'a> {
    pub fn new(lightbox: Lightbox<'a>, record: &WhiteboardRecord, scenery: &Scenery<'_>) -> Self {
        let frame = scenery.state.settings.size;
        let frame = [frame.width(), frame.height()];
        let height = (scenery.picture.height).saturating_mul(record.flat_height(scenery.world));
        let sides = [height.saturating_mul(record.aspect), height];
        let pixels = |side: Fx| side.saturating_round().saturating_to_num::<u16>();
        let size = [0, 1].map(|i| pixels(sides[i]).clamp(1, frame[i]));
        Self {
            lightbox,
            corner: [0, 1].map(|i| (frame[i] - size[i]) / 2),
            size,
            fills_frame: size == frame,
        }
    }

    /// `spare` holds a row of the sheet, for a frame that has not a pixel for each texel.
    pub fn draw(&self, rows: &mut Rows<'_, Xrgb8888>, spare: &mut [u32]) {
        let ([left, top], [width, height]) = (self.corner, self.size);
        let texels = self.lightbox.size();
        let steps = [0, 1].map(|i| (u32::from(texels[i]) << 16) / u32::from(self.size[i]));
        let nearest = |pixel: u16, step: u32| (u32::from(pixel) * step + step / 2) >> 16;
        for (y, row) in rows.iter_mut() {
            let Some(y) = y.checked_sub(top).filter(|&y| y < height) else {
                continue;
            };
            let (y, pixels) = (
                nearest(y, steps[1]) as u16,
                &mut row[left.into()..][..width.into()],
            );
            if texels[0] == width {
                self.lightbox.paint_row(y, pixels);
                continue;
            }
            self.lightbox.paint_row(y, spare);
            for (x, pixel) in (0..width).zip(pixels) {
                *pixel = *spare.get(nearest(x, steps[0]) as usize).unwrap_or(&0);
            }
        }
    }
}
