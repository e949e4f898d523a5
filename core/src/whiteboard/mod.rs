//! A whiteboard whose lines have no gaps, after Eguchi's "How the Whiteboard Draws Smooth Lines".
//!
//! A pen's [`Sample`]s become round [`Stamp`]s, in points: 448ths of the board's height, from its
//! top left corner. The stamps do not depend on the [`Sheet`] that they land on, so every viewer
//! sees the same line. A [`Board`] keeps the samples too, for undo and for saving. It shows as a
//! texture, or through a [`Lightbox`].
//!
//! ```
//! use halation_core::math::Fx;
//! use halation_core::whiteboard::{Board, Layout, Nib, Sample};
//!
//! const LAYOUT: Layout = Layout::new(160, 120, 256).unwrap();
//! let mut memory = [0; LAYOUT.words()];
//! let mut board = Board::new(LAYOUT, &mut memory).unwrap();
//!
//! let at = |x, y| Sample::new([x, y].map(Fx::from_num), Fx::lit("12"));
//! board.press(0, Nib::ink(2), at(50, 224));
//! board.drag(0, at(400, 224));
//! board.lift(0);
//! assert_eq!(board.sheet().row(60)[80], 2 << 5 | 31);
//! board.undo();
//! assert_eq!(board.sheet().row(60)[80], 0);
//! ```

mod board;
mod drawing;
mod layout;
mod lightbox;
mod log;
mod sheet;
mod stamp;
mod style;
mod trail;

pub use board::Board;
pub use drawing::{Drawing, DrawingError};
pub use layout::Layout;
pub use lightbox::Lightbox;
pub use sheet::Sheet;
pub use stamp::{Sample, Spacing, Stamp, stamps};
pub use style::Style;
pub use trail::Nib;

/// A board's height, in points.
pub const HEIGHT: i32 = 448;
/// How many pens can draw at once.
pub const PENS: usize = 5;
