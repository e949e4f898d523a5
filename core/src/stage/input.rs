//! What the user did during one tick.

use fixed::types::{I4F12, I8F8};

use super::flags::flags;
use crate::image::Size;
use crate::math::Fx;

flags! {
    /// The buttons that are held down.
    Buttons {
        /// Turns the scene to the left.
        LEFT = 0,
        /// Turns the scene to the right.
        RIGHT = 1,
        /// Raises the camera.
        UP = 2,
        /// Lowers the camera.
        DOWN = 3,
        /// Moves closer.
        ZOOM_IN = 4,
        /// Moves away.
        ZOOM_OUT = 5,
        /// Puts the camera back where it started.
        RESET = 6,
    }
}

/// What a pointer is holding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Grip {
    /// Nothing.
    #[default]
    Hover,
    /// The left button or a finger. Dragging orbits.
    Primary,
    /// Another button. Dragging pans.
    Secondary,
}

/// One sample of a mouse, a finger or a remote.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pointer {
    /// Right and up from the frame's centre. 1 is half the frame's shorter side.
    pub position: [I4F12; 2],
    /// What it holds.
    pub grip: Grip,
}

impl Pointer {
    /// A sample at so many pixels from a frame's top left corner. It may lie outside the frame.
    ///
    /// ```
    /// use halation_core::{image::Size, math::Fx, stage::{Grip, Pointer}};
    ///
    /// let top_right = [Fx::lit("400"), Fx::ZERO];
    /// let pointer = Pointer::at(top_right, Size::new(400, 200).unwrap(), Grip::Hover);
    /// assert_eq!(pointer.position, [2, 1]);
    /// ```
    pub fn at([x, y]: [Fx; 2], size: Size, grip: Grip) -> Self {
        let shorter = i32::from(size.width().min(size.height()));
        let half = |side: u16| Fx::from_bits(i32::from(side) << 15);
        let offset = [
            x.saturating_sub(half(size.width())),
            half(size.height()).saturating_sub(y),
        ];
        let position = offset.map(|c| (c / shorter).saturating_mul_int(2).saturating_to_num());
        Self { position, grip }
    }
}

/// Everything that can change a stage's state in one tick. The default is no input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Input {
    /// What is held down.
    pub buttons: Buttons,
    /// Notches of the wheel. Positive is closer.
    pub zoom: I8F8,
    pointer: heapless::Vec<Pointer, { Self::MAX_SAMPLES }>,
}

impl Input {
    /// The most pointer samples in a tick: enough for a device that reports at 960 Hz.
    pub const MAX_SAMPLES: usize = 16;

    /// Adds a pointer sample. When the list is full it replaces the last, so that the pointer
    /// still ends up in the right place.
    pub fn push(&mut self, sample: Pointer) {
        if let (Err(sample), Some(last)) = (self.pointer.push(sample), self.pointer.last_mut()) {
            *last = sample;
        }
    }

    /// The pointer's samples, oldest first. With none, the pointer has not changed.
    pub fn pointer(&self) -> &[Pointer] {
        &self.pointer
    }
}
