//! Where the camera's picture lies in a frame of any shape.

use fixed::types::I4F12;

use crate::image::Size;
use crate::math::Fx;

/// How many points high a picture is.
const POINTS: i32 = 448;

/// The largest rectangle of the camera's shape that fits in the middle of the frame.
#[derive(Clone, Copy)]
pub(super) struct Picture {
    frame: [Fx; 2],
    /// In pixels.
    width: Fx,
    /// In pixels.
    pub height: Fx,
}

impl Picture {
    pub fn new(size: Size, aspect: Fx) -> Self {
        let aspect = aspect.clamp(Fx::ONE / 16, Fx::ONE * 16);
        let frame = [size.width(), size.height()].map(Fx::saturating_from_num);
        let height = frame[1].min(frame[0].saturating_div(aspect));
        Self {
            frame,
            width: height.saturating_mul(aspect),
            height,
        }
    }

    /// The frame's height over the picture's.
    pub fn spare(&self) -> Fx {
        self.frame[1].saturating_div(self.height)
    }

    /// So many points, in pixels.
    pub fn pixels(&self, points: Fx) -> Fx {
        points.saturating_mul(self.height / POINTS)
    }

    /// Where a pixel is, as a [`Pointer`](super::Pointer) counts.
    pub fn place_of(&self, [x, y]: [Fx; 2]) -> [I4F12; 2] {
        let [center_x, center_y] = self.frame.map(|side| side / 2);
        [x.saturating_sub(center_x), center_y.saturating_sub(y)]
            .map(|offset| offset.saturating_div(self.height / 2).saturating_to_num())
    }

    /// The pixel at a pointer's place.
    pub fn pixel_of(&self, [x, y]: [Fx; 2]) -> [Fx; 2] {
        let [x, y] = [x, y.saturating_neg()].map(|it| it.saturating_mul(self.height / 2));
        [
            x.saturating_add(self.frame[0] / 2),
            y.saturating_add(self.frame[1] / 2),
        ]
    }

    /// Pixels from the frame's top left corner, for a place right and up from -1 to 1.
    pub fn locate(&self, x: Fx, y: Fx) -> [Fx; 2] {
        [
            self.frame[0].saturating_add(x.saturating_mul(self.width)) / 2,
            self.frame[1].saturating_sub(y.saturating_mul(self.height)) / 2,
        ]
    }
}
