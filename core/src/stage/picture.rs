//! Where the camera's picture lies in a frame of any shape.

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

    /// Pixels from the frame's top left corner, for a place right and up from -1 to 1.
    pub fn locate(&self, x: Fx, y: Fx) -> [Fx; 2] {
        [
            self.frame[0].saturating_add(x.saturating_mul(self.width)) / 2,
            self.frame[1].saturating_sub(y.saturating_mul(self.height)) / 2,
        ]
    }
}
