//! The help, the parameters, the frame-time graph and messages, drawn over the scene.

mod glass;
mod guide;
mod lists;
mod panels;

use std::time::{Duration, Instant};

use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use halation_core::stage::Parameter;

pub use self::glass::Glass;
use self::panels::{Corner, Ink, Panels};
use super::dials::Dials;
use super::keys::Topic;
use super::tour::Tour;
use crate::options::size_text;
use crate::picture::Picture;

pub const AMBER: Rgb888 = Rgb888::new(255, 190, 100);
pub const TEAL: Rgb888 = Rgb888::new(90, 200, 190);
pub const GREY: Rgb888 = Rgb888::new(140, 150, 170);
pub const SILVER: Rgb888 = Rgb888::new(225, 230, 240);
const TITLE: Ink = Ink::Bold(Rgb888::WHITE);
const KEY: Ink = Ink::Bold(AMBER);
const BODY: Ink = Ink::Plain(SILVER);
const TURNED: Ink = Ink::Bold(TEAL);
const ERROR: Ink = Ink::Plain(Rgb888::new(255, 150, 140));
const FAINT: Ink = Ink::Plain(GREY);

/// One bar for each frame.
const GRAPH: Size = Size::new(161, 30);
const ABOVE_GRAPH: Size = Size::new(0, 5);
const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);
const MESSAGE_TIME: Duration = Duration::from_secs(4);

/// What the overlay says about the scene.
pub struct Status<'a> {
    /// The tick on show.
    pub frame: u32,
    /// The size that the scene is drawn at.
    pub size: halation_core::image::Size,
    /// Why the scene is not simply playing.
    pub mode: Option<&'static str>,
    /// The help, which starts with the scene's own controls.
    pub help: Vec<Topic>,
    /// The tour, if the scene is part of one.
    pub tour: Option<&'a Tour>,
    /// The parameters, while they are open.
    pub dials: Option<(Vec<Parameter<'a>>, &'a Dials)>,
    /// What each pane of a split screen shows.
    pub panes: Vec<&'a str>,
}

/// Which parts are on show, and what they remember.
#[derive(Default)]
pub struct Overlay {
    /// Hides the hint, the mode and messages.
    pub quiet: bool,
    /// Why the scene's files cannot be reloaded.
    pub error: Option<String>,
    /// Shows the frame-time graph.
    pub timing: bool,
    /// The first panel of the page of help that is open, and of the page after it.
    help: Option<usize>,
    more_help: Option<usize>,
    message: Option<(String, Instant)>,
    /// The drawing time of recent frames, and how many ticks each was on show.
    frames: Vec<(Duration, u32)>,
}

impl Overlay {
    /// Shows a line for a few seconds.
    pub fn say(&mut self, message: impl Into<String>) {
        self.message = Some((message.into(), Instant::now()));
    }

    /// Opens the help, goes to its next page, or closes it.
    pub fn turn_help_page(&mut self) {
        self.help = self.more_help.take().or(self.help.xor(Some(0)));
    }

    /// Drops a message that has had its time, and says whether one had.
    pub fn expire(&mut self) -> bool {
        let old = self.message.take_if(|it| it.1.elapsed() > MESSAGE_TIME);
        old.is_some()
    }

    /// Adds a frame to the graph.
    pub fn measure(&mut self, drawing: Duration, ticks: u32) {
        if self.frames.len() == GRAPH.width as usize {
            self.frames.remove(0);
        }
        self.frames.push((drawing, ticks));
    }

    /// Draws the parts that are on show, the most urgent first, as far as there is room.
    pub fn draw(&mut self, picture: &mut Picture, status: &Status) {
        if let Some(level) = status.tour.and_then(Tour::fade).filter(|_| !self.quiet) {
            picture.dim(level);
        }
        let panels = &mut Panels::new(picture);
        draw_panes(panels, &status.panes);
        if let Some(error) = self.error.as_ref().filter(|_| !self.quiet) {
            panels.sentence(Corner::BottomLeft, error, ERROR);
        }
        if !self.quiet {
            self.draw_footer(panels, status);
        }
        if let Some((all, dials)) = &status.dials {
            lists::draw_dials(panels, all, dials);
        }
        if self.timing {
            self.draw_timing(panels, status);
        }
        if let Some(first) = self.help {
            self.more_help = lists::draw_help(panels, &status.help, first);
        } else if !self.quiet && status.dials.is_none() {
            draw_hint(panels, status);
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

/// It stands where the help opens, away from the captions that scenes put at the bottom.
fn draw_hint(panels: &mut Panels, status: &Status) {
    if let Some((tour, controls)) = status.tour.zip(status.help.first()) {
        return guide::draw_guide(panels, tour, controls);
    }
    let line = vec![("H".into(), KEY), (" help".into(), BODY)];
    panels.draw(Corner::TopLeft, &[line], Size::zero());
}

fn draw_panes(panels: &mut Panels, labels: &[&str]) {
    let (window, of) = (panels.glass.size(), labels.len() as u32);
    for (pane, &label) in (0..).zip(labels) {
        let edge = Point::new((window.width * pane / of) as i32, 0);
        let divider = Rectangle::new(edge, Size::new(pane.min(1), window.height));
        let Ok(()) = panels.glass.fill_solid(&divider, GREY);
        let line = vec![(label.into(), TITLE)];
        panels.draw(Corner::Under { pane, of }, &[line], Size::zero());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::window::keys;

    fn drawn(overlay: &mut Overlay, tour: Option<&Tour>, [width, height]: [u16; 2]) -> Picture {
        let size = halation_core::image::Size::new(width, height).unwrap();
        let mut picture = Picture::default();
        picture.resize(size);
        let effects = halation_core::stage::Effects::ALL;
        let help = vec![
            keys::scene_help("ship", &[]),
            keys::player_help(effects, true),
        ];
        let status = Status {
            frame: 1234,
            size,
            mode: None,
            help,
            tour,
            dials: None,
            panes: Vec::new(),
        };
        overlay.draw(&mut picture, &status);
        picture
    }

    /// How many pixels of each page of the help are in the colour of descriptions.
    fn lettering(size: [u16; 2]) -> Vec<usize> {
        let overlay = &mut Overlay::default();
        let page = || {
            overlay.turn_help_page();
            let picture = overlay.help.is_some().then(|| drawn(overlay, None, size))?;
            let pixels = picture.pixels.iter();
            Some(pixels.filter(|&&it| it == SILVER.into_storage()).count())
        };
        std::iter::from_fn(page).take(20).collect()
    }

    #[test]
    fn a_small_window_turns_pages_and_loses_no_letter_of_the_help() {
        let (whole, paged) = (lettering([400, 300]), lettering([200, 150]));
        assert!(whole.len() == 1 && whole[0] > 1000, "{whole:?}");
        assert!((2..5).contains(&paged.len()), "{paged:?}");
        // The pages also say that there are more.
        let extra = paged.iter().sum::<usize>() - whole[0];
        assert!(extra < 50 * paged.len(), "{extra}");
        assert_eq!(lettering([640, 448]).len(), 1);
    }

    #[test]
    fn what_cannot_fit_is_left_out_and_the_help_says_so() {
        let overlay = &mut Overlay::default();
        overlay.timing = true;
        overlay.turn_help_page();
        let mut is_bare = |size| drawn(overlay, None, size).pixels.iter().all(|&it| it == 0);
        assert!(is_bare([1, 1]) && is_bare([9, 400]) && is_bare([400, 9]));
        assert!(!is_bare([100, 80]));
    }

    #[test]
    fn the_tours_guide_keeps_to_the_top_and_shrinks() {
        let lowest_row = |tour: &Tour| {
            let picture = drawn(&mut Overlay::default(), Some(tour), [640, 448]);
            picture.pixels.iter().rposition(|&it| it != 0).unwrap() / 640
        };
        let mut tour = Tour::default();
        assert!((50..80).contains(&lowest_row(&tour)));
        while tour.is_new() {
            tour.tick(&Default::default());
        }
        assert!(lowest_row(&tour) < 40);
    }
}
