//! The help panel, the frame-time graph and short messages, drawn over the scene.

use std::time::{Duration, Instant};

use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::iso_8859_1::{FONT_7X13, FONT_7X13_BOLD};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use embedded_graphics::text::{Baseline, Text};

use super::glass::Glass;
use crate::options::size_text;
use crate::picture::Picture;

type Style = MonoTextStyle<'static, Rgb888>;

const AMBER: Rgb888 = Rgb888::new(255, 190, 100);
const TEAL: Rgb888 = Rgb888::new(90, 200, 190);
const GREY: Rgb888 = Rgb888::new(140, 150, 170);
const TITLE: Style = Style::new(&FONT_7X13_BOLD, Rgb888::WHITE);
const KEY: Style = Style::new(&FONT_7X13_BOLD, AMBER);
const BODY: Style = Style::new(&FONT_7X13, Rgb888::new(225, 230, 240));
const FAINT: Style = Style::new(&FONT_7X13, GREY);

const COLUMN: u32 = FONT_7X13.character_size.width;
const LINE: u32 = 15;
const MARGIN: u32 = 8;
const PADDING: Size = Size::new(10, 6);
/// One bar for each frame.
const GRAPH: Size = Size::new(161, 30);
/// The width in which the help and the graph do not overlap.
const BOTH_PANELS: u32 = 430;
const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);
const MESSAGE_TIME: Duration = Duration::from_secs(4);

/// What the overlay says about the scene.
pub struct Status<'a> {
    /// The scene's name.
    pub title: &'a str,
    /// The tick on show.
    pub frame: u32,
    /// The size that the scene is drawn at.
    pub size: halation_core::image::Size,
    /// Why the scene is not simply playing.
    pub mode: Option<&'static str>,
    /// Each control and what it does.
    pub controls: &'a [(&'static str, &'static str)],
}

/// Which parts are on show, and what they remember.
#[derive(Default)]
pub struct Overlay {
    /// Hides the hint, the mode and messages.
    pub quiet: bool,
    /// Shows the controls.
    pub help: bool,
    /// Shows the frame-time graph.
    pub timing: bool,
    message: Option<(String, Instant)>,
    /// The drawing time of recent frames, and how many ticks each was on show.
    frames: Vec<(Duration, u32)>,
}

impl Overlay {
    /// Shows a line for a few seconds.
    pub fn say(&mut self, message: String) {
        self.message = Some((message, Instant::now()));
    }

    /// Drops a message that has had its time, and says whether it did.
    pub fn expire(&mut self) -> bool {
        self.message
            .take_if(|(_, since)| since.elapsed() > MESSAGE_TIME)
            .is_some()
    }

    /// Adds a frame to the graph.
    pub fn measure(&mut self, drawing: Duration, ticks: u32) {
        if self.frames.len() == GRAPH.width as usize {
            self.frames.remove(0);
        }
        self.frames.push((drawing, ticks));
    }

    /// Draws the parts that are on show.
    pub fn draw(&self, picture: &mut Picture, status: &Status) {
        let glass = &mut Glass::new(picture);
        if !self.quiet {
            self.draw_footer(glass, status);
        }
        let crowded = self.help && glass.size().width < BOTH_PANELS;
        if self.timing && !crowded {
            self.draw_timing(glass, status);
        }
        if self.help {
            draw_help(glass, status);
        }
    }

    fn draw_footer(&self, glass: &mut Glass, status: &Status) {
        let hint = [("H", KEY), (" help", BODY)];
        match &self.message {
            Some((message, _)) => badge(glass, Corner::BottomLeft, &[(message, BODY)]),
            None if !self.help => badge(glass, Corner::BottomLeft, &hint),
            None => {}
        }
        if let Some(mode) = status.mode {
            let frame = format!("  frame {}", status.frame);
            badge(glass, Corner::BottomRight, &[(mode, KEY), (&frame, BODY)]);
        }
    }

    fn draw_timing(&self, glass: &mut Glass, status: &Status) {
        let recent = &self.frames[self.frames.len().saturating_sub(30)..];
        let count = recent.len().max(1) as f32;
        let drawing: Duration = recent.iter().map(|frame| frame.0).sum();
        let ticks: u32 = recent.iter().map(|frame| frame.1).sum();
        let time = format!("{:.1} ms", drawing.as_secs_f32() * 1000.0 / count);
        let rate = format!("  {:.0} frames/s", 60.0 * count / ticks.max(1) as f32);
        let detail = format!("{}  frame {}", size_text(status.size), status.frame);

        let top = panel(glass, Corner::TopRight, GRAPH + Size::new(0, 2 * LINE + 6));
        write(glass, top, &[(&time, KEY), (&rate, BODY)]);
        write(glass, top + Size::new(0, LINE), &[(&detail, FAINT)]);
        let graph = top + Size::new(0, 2 * LINE + 3);
        let mut fill = |offset: Size, size: Size, color: Rgb888| {
            let Ok(()) = glass.fill_solid(&Rectangle::new(graph + offset, size), color);
        };
        let slowest = self.frames.iter().map(|frame| frame.0);
        let ceiling = slowest.fold(TICK, Duration::max);
        let height =
            |time: Duration| ((time.div_duration_f32(ceiling) * GRAPH.height as f32) as u32).max(1);
        for (x, &(drawing, ticks)) in (0..GRAPH.width).rev().zip(self.frames.iter().rev()) {
            let bar = height(drawing);
            let color = if ticks > 1 { AMBER } else { TEAL };
            fill(Size::new(x, GRAPH.height - bar), Size::new(1, bar), color);
        }
        for x in (0..GRAPH.width).step_by(3) {
            fill(
                Size::new(x, GRAPH.height - height(TICK)),
                Size::new_equal(1),
                GREY,
            );
        }
    }
}

fn draw_help(glass: &mut Glass, status: &Status) {
    let (controls, title) = (status.controls, status.title);
    let keys = controls.iter().map(|(key, _)| key.len()).max().unwrap_or(0) + 2;
    let columns = keys + controls.iter().map(|(_, job)| job.len()).max().unwrap_or(0);
    let content = Size::new(
        columns as u32 * COLUMN,
        (controls.len() as u32 + 1) * LINE + 6,
    );
    let top = panel(glass, Corner::TopLeft, content);
    let title: String = title.chars().take(columns).collect();
    write(glass, top, &[(&title, TITLE)]);
    for (line, (key, job)) in (1..).zip(controls) {
        let at = top + Size::new(0, line * LINE + 6);
        write(glass, at, &[(&format!("{key:keys$}"), KEY), (job, BODY)]);
    }
}

#[derive(Clone, Copy)]
enum Corner {
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
}

/// Draws a panel, and returns where its content starts.
fn panel(glass: &mut Glass, corner: Corner, content: Size) -> Point {
    let size = content + PADDING * 2;
    let room = glass
        .size()
        .saturating_sub(size + Size::new_equal(2 * MARGIN));
    let offset = match corner {
        Corner::TopLeft => Size::zero(),
        Corner::TopRight => room.x_axis(),
        Corner::BottomLeft => room.y_axis(),
        Corner::BottomRight => room,
    };
    let top_left = Point::new_equal(MARGIN as i32) + offset;
    glass.panel(Rectangle::new(top_left, size));
    top_left + PADDING
}

fn badge(glass: &mut Glass, corner: Corner, parts: &[(&str, Style)]) {
    let columns: usize = parts.iter().map(|(text, _)| text.chars().count()).sum();
    let content = Size::new(columns as u32 * COLUMN, FONT_7X13.character_size.height);
    let at = panel(glass, corner, content);
    write(glass, at, parts);
}

fn write(glass: &mut Glass, mut at: Point, parts: &[(&str, Style)]) {
    for &(text, style) in parts {
        let Ok(end) = Text::with_baseline(text, at, style, Baseline::Top).draw(glass);
        at = end;
    }
}
