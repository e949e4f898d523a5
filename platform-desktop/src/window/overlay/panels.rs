//! Finds room for the overlay's panels, so that none is cut off or covers another.

use embedded_graphics::mono_font::iso_8859_1::{FONT_5X8, FONT_7X13, FONT_7X13_BOLD};
use embedded_graphics::mono_font::{MonoFont, MonoTextStyle};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use embedded_graphics::text::{Baseline, Text};

use super::glass::Glass;
use crate::picture::Picture;

/// The lettering and spacing for a size of window.
struct Metrics {
    plain: &'static MonoFont<'static>,
    bold: &'static MonoFont<'static>,
    line: u32,
    margin: u32,
    padding: Size,
}

const ROOMY: Metrics = Metrics {
    plain: &FONT_7X13,
    bold: &FONT_7X13_BOLD,
    line: 15,
    margin: 8,
    padding: Size::new(10, 6),
};
const TIGHT: Metrics = Metrics {
    plain: &FONT_5X8,
    bold: &FONT_5X8,
    line: 8,
    margin: 2,
    padding: Size::new(5, 2),
};
/// The least window that gets [`ROOMY`] metrics.
const ROOMY_WINDOW: Size = Size::new(480, 360);

/// How some text is written.
#[derive(Clone, Copy)]
pub enum Ink {
    /// In ordinary letters.
    Plain(Rgb888),
    /// In heavy letters, where they are large enough.
    Bold(Rgb888),
}

/// A line of text, in parts.
pub type Line = Vec<(String, Ink)>;

/// Where a panel goes.
#[derive(Clone, Copy)]
pub enum Corner {
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
    /// At the bottom, in the middle of one of so many panes.
    Under {
        pane: u32,
        of: u32,
    },
}

/// The panels over one picture. The first to ask gets its corner.
pub struct Panels<'a> {
    /// What they are drawn on.
    pub glass: Glass<'a>,
    metrics: &'static Metrics,
    taken: Vec<Rectangle>,
}

impl<'a> Panels<'a> {
    /// None so far.
    pub fn new(picture: &'a mut Picture) -> Self {
        let glass = Glass::new(picture);
        let is_roomy = glass.size().component_min(ROOMY_WINDOW) == ROOMY_WINDOW;
        Self {
            glass,
            metrics: if is_roomy { &ROOMY } else { &TIGHT },
            taken: Vec::new(),
        }
    }

    /// The most columns and rows of text that a panel can have.
    pub fn room(&self) -> (usize, usize) {
        let metrics = self.metrics;
        let border = (metrics.padding + Size::new_equal(metrics.margin)) * 2;
        let letter = Size::new(metrics.plain.character_size.width, metrics.line);
        let room = self
            .glass
            .size()
            .saturating_sub(border)
            .component_div(letter);
        (room.width as usize, room.height as usize)
    }

    /// Draws a sentence, in as many lines as it needs, if there is room.
    pub fn sentence(&mut self, corner: Corner, text: &str, ink: Ink) {
        let (columns, rows) = self.room();
        let lines = textwrap::wrap(text, columns.max(1)).into_iter().take(rows);
        let lines: Vec<_> = lines.map(|line| vec![(line.into(), ink)]).collect();
        self.draw(corner, &lines, Size::zero());
    }

    /// Draws lines with a space of size `below` under them, if there is room, and returns where
    /// that space starts.
    pub fn draw(&mut self, corner: Corner, lines: &[Line], below: Size) -> Option<Point> {
        let metrics = self.metrics;
        let letter = metrics.plain.character_size;
        let length = |line: &Line| line.iter().map(|(text, _)| text.chars().count()).sum();
        let columns: usize = lines.iter().map(length).max()?;
        let content = Size::new(
            below.width.max(columns as u32 * letter.width),
            (lines.len() as u32 - 1) * metrics.line + letter.height + below.height,
        );
        let area = self.find_room(corner, content + metrics.padding * 2)?;
        self.taken.push(area);
        self.glass.panel(area);

        let top = area.top_left + metrics.padding;
        for (row, line) in (0..).zip(lines) {
            let mut at = top + Size::new(0, row * metrics.line);
            for (text, ink) in line {
                let style = match *ink {
                    Ink::Plain(color) => MonoTextStyle::new(metrics.plain, color),
                    Ink::Bold(color) => MonoTextStyle::new(metrics.bold, color),
                };
                let Ok(end) =
                    Text::with_baseline(text, at, style, Baseline::Top).draw(&mut self.glass);
                at = end;
            }
        }
        Some(top + Size::new(0, content.height - below.height))
    }

    /// The free place that is nearest to the corner, straight above or below it.
    fn find_room(&self, corner: Corner, size: Size) -> Option<Rectangle> {
        let (window, margin) = (self.glass.size(), self.metrics.margin);
        let across = window.width.checked_sub(size.width + 2 * margin)?;
        let down = window.height.checked_sub(size.height + 2 * margin)?;
        let mut places = (0..=down).map(|step| {
            let offset = match corner {
                Corner::TopLeft => Size::new(0, step),
                Corner::TopRight => Size::new(across, step),
                Corner::BottomLeft => Size::new(0, down - step),
                Corner::BottomRight => Size::new(across, down - step),
                Corner::Under { pane, of } => {
                    let middle = window.width * (2 * pane + 1) / (2 * of);
                    let left = middle.saturating_sub(size.width / 2 + margin);
                    Size::new(left.min(across), down - step)
                }
            };
            Rectangle::new(Point::new_equal(margin as i32) + offset, size)
        });
        places.find(|place| {
            let spaced = place.offset(margin as i32);
            let is_clear = |other| spaced.intersection(other).is_zero_sized();
            self.taken.iter().all(is_clear)
        })
    }
}
