//! From places in the window to the stage's pointer samples.

use halation_core::image::Size;
use halation_core::math::Fx;
use halation_core::stage::{Grip, Pointer};

use crate::session::Session;
use crate::split;

/// How the stage's frame lies in the window.
#[derive(Clone, Copy)]
pub struct Surface {
    pub size: Size,
    pub magnification: u16,
    pub aspect: Fx,
    /// 1 unless the screen is split.
    pub panes: usize,
}

impl Surface {
    /// That of a session's frames.
    pub fn of(session: &Session) -> Self {
        Self {
            size: session.stage().settings().size,
            magnification: session.magnification(),
            aspect: session.stage().aspect(),
            panes: session.split().map_or(1, |split| split.panes.len()),
        }
    }

    /// The pane that a column of the window is in.
    pub fn pane_at(&self, x: f32) -> usize {
        let width = f32::from(self.size.width()) * f32::from(self.magnification);
        ((x / width * self.panes as f32) as usize).min(self.panes - 1)
    }

    /// The sample at the centre of a pixel of the window, as seen through a pane.
    pub fn at_pixel(&self, pixel: [f32; 2], pane: usize, grip: Grip) -> Pointer {
        let [x, y] = pixel.map(|it| (it + 0.5) / f32::from(self.magnification));
        let (columns, source) = split::place(pane, self.panes, self.size.width().into());
        let place = [x - columns.start as f32 + source as f32, y];
        Pointer::at(
            place.map(Fx::saturating_from_num),
            self.size,
            self.aspect,
            grip,
        )
    }

    /// The sample where a remote points, kept inside the frame so that its cursor is never lost.
    pub fn at_aim(&self, [right, up]: [Fx; 2], grip: Grip) -> Pointer {
        let [width, height] = [self.size.width(), self.size.height()].map(Fx::from_num);
        let place = [(width, right), (height, -up)].map(|(side, offset)| {
            let place = (side / 2).saturating_add(offset.saturating_mul(height / 2));
            place.clamp(Fx::ZERO, side)
        });
        Pointer::at(place, self.size, self.aspect, grip)
    }
}
