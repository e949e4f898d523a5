//! The help panel, the frame-time graph and short messages, drawn over the scene.

use std::time::{Duration, Instant};

use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;

use super::panels::{Corner, Ink, Panels};
use crate::options::size_text;
use crate::picture::Picture;

const AMBER: Rgb888 = Rgb888::new(255, 190, 100);
const TEAL: Rgb888 = Rgb888::new(90, 200, 190);
const GREY: Rgb888 = Rgb888::new(140, 150, 170);
const TITLE: Ink = Ink::Bold(Rgb888::WHITE);
const KEY: Ink = Ink::Bold(AMBER);
const BODY: Ink = Ink::Plain(Rgb888::new(225, 230, 240));
const FAINT: Ink = Ink::Plain(GREY);

const GREETING: &str = "Drag to orbit, wheel to zoom, H for help";
/// One bar for each frame.
const GRAPH: Size = Size::new(161, 30);
const ABOVE_GRAPH: Size = Size::new(0, 5);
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
    greeting: Option<Instant>,
    message: Option<(String, Instant)>,
    /// The drawing time of recent frames, and how many ticks each was on show.
    frames: Vec<(Duration, u32)>,
}

impl Overlay {
    /// Shows a line for a few seconds.
    pub fn say(&mut self, message: String) {
        self.message = Some((message, Instant::now()));
    }

    /// Shows the main controls for a few seconds, in place of the hint.
    pub fn greet(&mut self) {
        self.greeting = Some(Instant::now());
    }

    /// Drops what has had its time, and says whether anything had.
    pub fn expire(&mut self) -> bool {
        let is_old = |since: &mut Instant| since.elapsed() > MESSAGE_TIME;
        let message = self.message.take_if(|(_, since)| is_old(since));
        self.greeting.take_if(is_old).is_some() || message.is_some()
    }

    /// Adds a frame to the graph.
    pub fn measure(&mut self, drawing: Duration, ticks: u32) {
        if self.frames.len() == GRAPH.width as usize {
            self.frames.remove(0);
        }
        self.frames.push((drawing, ticks));
    }

    /// Draws the parts that are on show, the most urgent first, as far as there is room.
    pub fn draw(&self, picture: &mut Picture, status: &Status) {
        let panels = &mut Panels::new(picture);
        if !self.quiet {
            self.draw_footer(panels, status);
        }
        if self.help {
            draw_help(panels, status);
        }
        if self.timing {
            self.draw_timing(panels, status);
        }
        if !self.help && !self.quiet {
            self.draw_hint(panels);
        }
    }

    fn draw_footer(&self, panels: &mut Panels, status: &Status) {
        if let Some(mode) = status.mode {
            let frame = format!("  frame {}", status.frame);
            let line = vec![(mode.into(), KEY), (frame, BODY)];
            panels.draw(Corner::BottomRight, &[line], Size::zero());
        }
        if let Some((message, _)) = &self.message {
            panels.sentence(Corner::BottomLeft, message, BODY);
        }
    }

    /// It stands where the help opens, away from the captions that scenes put at the bottom.
    fn draw_hint(&self, panels: &mut Panels) {
        if self.greeting.is_some() {
            panels.sentence(Corner::TopLeft, GREETING, BODY);
        } else {
            let line = vec![("H".into(), KEY), (" help".into(), BODY)];
            panels.draw(Corner::TopLeft, &[line], Size::zero());
        }
    }

    fn draw_timing(&self, panels: &mut Panels, status: &Status) {
        let recent = &self.frames[self.frames.len().saturating_sub(30)..];
        let count = recent.len().max(1) as f32;
        let drawing: Duration = recent.iter().map(|frame| frame.0).sum();
        let ticks: u32 = recent.iter().map(|frame| frame.1).sum();
        let time = format!("{:.1} ms", drawing.as_secs_f32() * 1000.0 / count);
        let rate = format!("  {:.0} frames/s", 60.0 * count / ticks.max(1) as f32);
        let detail = format!("{}  frame {}", size_text(status.size), status.frame);

        let lines = [vec![(time, KEY), (rate, BODY)], vec![(detail, FAINT)]];
        let Some(space) = panels.draw(Corner::TopRight, &lines, GRAPH + ABOVE_GRAPH) else {
            return;
        };
        let mut fill = |offset: Size, size: Size, color: Rgb888| {
            let area = Rectangle::new(space + ABOVE_GRAPH + offset, size);
            let Ok(()) = panels.glass.fill_solid(&area, color);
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

fn draw_help(panels: &mut Panels, status: &Status) {
    let controls = status.controls;
    let keys = controls.iter().map(|(key, _)| key.len()).max().unwrap_or(0) + 2;
    let columns = keys + controls.iter().map(|(_, job)| job.len()).max().unwrap_or(0);
    let mut lines = vec![vec![(status.title.chars().take(columns).collect(), TITLE)]];
    for &(key, job) in controls {
        lines.push(vec![(format!("{key:keys$}"), KEY), (job.into(), BODY)]);
    }
    if panels.draw(Corner::TopLeft, &lines, Size::zero()).is_none() {
        panels.sentence(Corner::TopLeft, "Enlarge the window for help", BODY);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::window::controls::HELP;

    const MESSAGE: &str = "A recording cannot hold this key; use --off bloom";

    fn drawn(overlay: &Overlay, mode: Option<&'static str>, [width, height]: [u16; 2]) -> Picture {
        let size = halation_core::image::Size::new(width, height).unwrap();
        let mut picture = Picture::default();
        picture.resize(size);
        let status = Status {
            title: "ship",
            frame: 1234,
            size,
            mode,
            controls: &HELP,
        };
        overlay.draw(&mut picture, &status);
        picture
    }

    /// How many pixels are letters, with the help, a message and the mode on show.
    fn lettering(size: [u16; 2]) -> usize {
        let mut overlay = Overlay::default();
        overlay.say(MESSAGE.into());
        overlay.help = true;
        let picture = drawn(&overlay, Some("Recording"), size);
        let is_bright = |pixel: &&u32| **pixel >> 16 > 200;
        picture.pixels.iter().filter(is_bright).count()
    }

    #[test]
    fn a_small_window_loses_no_letter_to_an_edge_or_to_another_panel() {
        assert!(lettering([200, 150]) > 1000);
        assert_eq!(lettering([200, 150]), lettering([600, 300]));
        assert_eq!(lettering([320, 310]), lettering([800, 600]));
    }

    #[test]
    fn what_cannot_fit_is_left_out_and_the_help_says_so() {
        let overlay = Overlay {
            help: true,
            timing: true,
            ..Overlay::default()
        };
        let is_bare = |size| drawn(&overlay, None, size).pixels.iter().all(|&it| it == 0);
        assert!(is_bare([1, 1]) && is_bare([9, 400]) && is_bare([400, 9]));
        assert!(!is_bare([100, 80]));
    }

    #[test]
    fn the_greeting_keeps_to_the_top() {
        let mut overlay = Overlay::default();
        overlay.greet();
        let picture = drawn(&overlay, None, [640, 448]);
        let last = picture.pixels.iter().rposition(|&pixel| pixel != 0);
        assert!(last.unwrap() / 640 < 40);
    }
}
