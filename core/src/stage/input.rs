//! What the user did during one tick.

use fixed::types::{I4F12, I8F8};

use super::flags::flags;
use super::picture::Picture;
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
        /// Presses where [`Input::stick`] has put the cursor.
        ACTION = 7,
        /// Takes the next tool or pen.
        TOOL = 8,
        /// Takes the next material, colour or form.
        KIND = 9,
        /// Takes back the last stroke.
        UNDO = 10,
        /// Brings it back.
        REDO = 11,
        /// Wipes what the user has made.
        CLEAR = 12,
        /// Shows or hides how a simulation works.
        DEBUG = 13,
    }
}

/// What a pointer is holding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Grip {
    /// Nothing.
    #[default]
    Hover,
    /// The left button or a finger. Dragging works in a scene that takes the pointer, and
    /// orbits any other.
    Primary,
    /// Another button. Dragging orbits a scene that takes the pointer, and pans any other.
    Secondary,
}

/// One sample of a mouse, a finger or a remote.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pointer {
    /// Right and up from the centre. 1 is half the height of the camera's picture, so a sample
    /// points at the same thing in a frame of any shape.
    pub position: [I4F12; 2],
    /// What it holds.
    pub grip: Grip,
    /// 0 is the mouse or a board's own controls, and 1 to 4 are the remotes.
    pub player: u8,
    /// How far a remote is rolled clockwise, in 256ths of a turn.
    pub twist: i8,
}

impl Pointer {
    /// Player 0's sample at so many pixels from a frame's top left corner. It may lie outside the
    /// frame. `aspect` is [`Stage::aspect`](super::Stage::aspect).
    ///
    /// ```
    /// use halation_core::{image::Size, math::Fx, stage::{Grip, Pointer}};
    ///
    /// let (top_right, size) = ([Fx::lit("896"), Fx::ZERO], Size::new(896, 448).unwrap());
    /// assert_eq!(Pointer::at(top_right, size, Fx::ONE, Grip::Hover).position, [2, 1]);
    /// ```
    pub fn at(pixel: [Fx; 2], size: Size, aspect: Fx, grip: Grip) -> Self {
        Self {
            position: Picture::new(size, aspect).place_of(pixel),
            grip,
            ..Self::default()
        }
    }

    /// Its position in the engine's usual numbers.
    pub fn place(&self) -> [Fx; 2] {
        self.position.map(Fx::from)
    }
}

/// The user sets one of the cartridge's [dials](super::Stage::dials).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    /// Which.
    pub dial: u16,
    /// It is limited to the dial's range.
    pub value: Fx,
}

/// Everything that can change a stage's state in one tick. The default is no input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Input {
    /// What player 0 holds down.
    pub buttons: Buttons,
    /// What players 1 to 4 hold down.
    pub remotes: [Buttons; Self::PLAYERS - 1],
    /// Right and up, to 127. It steers player 0's cursor in a scene that takes the pointer, and
    /// orbits any other.
    pub stick: [i8; 2],
    /// A parameter that is set.
    pub turn: Option<Turn>,
    /// Notches of the wheel. Positive is closer.
    pub zoom: I8F8,
    pointer: heapless::Vec<Pointer, { Self::MAX_SAMPLES }>,
}

impl Input {
    /// The most pointer samples in a tick: enough for a mouse at 960 Hz and four remotes.
    pub const MAX_SAMPLES: usize = 32;
    /// The mouse and four remotes.
    pub const PLAYERS: usize = 5;

    /// Adds a pointer sample. When the list is full the oldest that a later one of its player
    /// follows is dropped, so that every pointer still ends up in the right place.
    pub fn push(&mut self, mut sample: Pointer) {
        sample.player = sample.player.min(Self::PLAYERS as u8 - 1);
        if self.pointer.is_full() {
            let all = &self.pointer;
            let is_followed = |&i: &usize| {
                let next = all[i + 1..].iter().find(|it| it.player == all[i].player);
                next.is_some_and(|next| next.grip == all[i].grip)
            };
            let spare = (1..all.len()).find(is_followed).unwrap_or(0);
            self.pointer.remove(spare);
        }
        // There is room now.
        let _ = self.pointer.push(sample);
    }

    /// What each player holds down.
    pub fn held(&self) -> [Buttons; Self::PLAYERS] {
        let [a, b, c, d] = self.remotes;
        [self.buttons, a, b, c, d]
    }

    /// The pointers' samples, oldest first. A pointer with none has not changed.
    pub fn pointer(&self) -> &[Pointer] {
        &self.pointer
    }
}
