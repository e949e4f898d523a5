//! A board to draw on.

use super::Span;
use super::container::record;
use crate::math::Fx;
use crate::whiteboard::Style;

record! {
    /// The scene's whiteboard.
    WhiteboardRecord in b"WHIT" {
        /// The node in whose xy plane it is centred.
        node: u32,
        /// Its height there, or 0 for a board that is flat on the screen.
        height: Fx,
        /// Its width over its height.
        aspect: Fx,
        /// Its sheet's columns and rows, in about that ratio.
        size: [u16; 2],
        /// How many samples can be undone.
        samples: u32,
        /// A pen's width at the start, in points.
        diameter: Fx,
        /// The place in [`Spacing::ALL`](crate::whiteboard::Spacing::ALL) that it starts with.
        spacing: u16,
        /// 1 if its texture is filtered, as on the desktop.
        is_filtered: u16,
        /// How much of its inks' light spreads over the paper, if it is flat and not filtered.
        halo: Fx,
        /// Its colours.
        style: Style,
        /// A [`Drawing`](crate::whiteboard::Drawing) that is on it from the start, or nothing.
        drawing: Span,
        /// One that it writes again and again until the user draws, or nothing.
        demonstration: Span,
        /// How many of that one's steps are done at tick 0.
        head_start: u32,
    }
}
