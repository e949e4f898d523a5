//! The window of `halation wiimote`: a card for each remote, and advice under them.

use anyhow::Result;
use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::iso_8859_1::{FONT_6X10, FONT_7X13_BOLD};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, Line, PrimitiveStyle, Rectangle};
use embedded_graphics::text::{Baseline, Text};
use halation_core::math::Fx;
use halation_core::wiimote::{CAMERA, Key};

use super::keys::{self, Action};
use super::overlay::{AMBER, GREY, Glass, SILVER, TEAL};
use super::screen::Screen;
use crate::remotes::advice::Advice;
use crate::remotes::{Device, SEATS, Survey};

const WINDOW: halation_core::image::Size = halation_core::image::Size::new(660, 560).unwrap();
const BACKGROUND: u32 = 0x30_384c;
const DIM: Rgb888 = Rgb888::new(62, 70, 92);
const CARD: Size = Size::new(318, 174);
const GAP: i32 = 8;
/// The camera's picture, at an eighth of its size.
const VIEW: Size = Size::new(CAMERA[0] as u32 / 8, CAMERA[1] as u32 / 8);
/// A 16:9 screen.
const TARGET: Size = Size::new(96, 54);
const STICK: Size = Size::new_equal(54);
/// From -2 g to 2 g.
const AXIS: Size = Size::new(104, 6);
const ADVICE_COLUMNS: usize = 104;

/// An open window.
pub struct Monitor {
    screen: Screen,
}

impl Monitor {
    /// Opens it, if there is a display.
    pub fn open() -> Option<Self> {
        Some(Self {
            screen: Screen::open("Wii Remotes", WINDOW).ok()?,
        })
    }

    /// Shows how things are, and says whether the user wants to go on.
    pub fn show(&mut self, survey: &Survey, advice: &[Advice]) -> Result<bool> {
        let picture = self.screen.picture();
        picture.resize(WINDOW);
        picture.pixels.fill(BACKGROUND);
        let glass = &mut Glass::new(picture);
        for seat in 0..SEATS {
            let place = Point::new(seat as i32 % 2, seat as i32 / 2);
            let corner = place.component_mul(Point::new_equal(GAP) + CARD) + Point::new_equal(GAP);
            glass.panel(Rectangle::new(corner, CARD));
            let player = survey.players().find(|it| it.0 == seat);
            draw_card(&mut Pen { glass, corner }, seat, player.map(|it| it.1));
        }
        let corner = Point::new(GAP, 3 * GAP + 2 * CARD.height as i32);
        let rest = glass.bounding_box().offset(-GAP).bottom_right();
        glass.panel(Rectangle::with_corners(corner, rest.unwrap_or(corner)));
        draw_advice(&mut Pen { glass, corner }, advice);

        self.screen.refresh()?;
        let events = self.screen.events();
        let is_quit = |&(key, down)| down && keys::action(key, false) == Some(Action::Quit);
        Ok(self.screen.is_open() && !events.keys.iter().any(is_quit))
    }
}

/// Draws relative to a panel's corner.
struct Pen<'a, 'b> {
    glass: &'a mut Glass<'b>,
    corner: Point,
}

impl Pen<'_, '_> {
    fn draw<T: Drawable<Color = Rgb888> + Transform>(&mut self, thing: T) -> T::Output {
        let Ok(output) = thing.translate(self.corner).draw(self.glass);
        output
    }

    fn heading(&mut self, at: Point, text: &str, color: Rgb888) {
        let style = MonoTextStyle::new(&FONT_7X13_BOLD, color);
        self.draw(Text::with_baseline(text, at, style, Baseline::Top));
    }

    /// Returns where the next word goes.
    fn word(&mut self, at: Point, text: &str, color: Rgb888) -> Point {
        let style = MonoTextStyle::new(&FONT_6X10, color);
        let end = self.draw(Text::with_baseline(text, at, style, Baseline::Top));
        end - self.corner + Point::new(7, 0)
    }

    /// An outline with a name under it, and a dot at each place from -1 to 1, right and up.
    fn plot(&mut self, area: Rectangle, name: &str, places: &[[f32; 2]], color: Rgb888) {
        self.draw(area.into_styled(PrimitiveStyle::with_stroke(DIM, 1)));
        self.word(
            area.top_left + area.size.y_axis() + Point::new(0, 2),
            name,
            GREY,
        );
        for [x, y] in places
            .iter()
            .map(|place| place.map(|it| it.clamp(-1.0, 1.0)))
        {
            let half = |side: u32| side as f32 / 2.0 - 3.0;
            let offset = [x * half(area.size.width), -y * half(area.size.height)];
            let centre = area.center() + Point::from(offset.map(|it| it.round() as i32));
            self.draw(Circle::with_center(centre, 5).into_styled(PrimitiveStyle::with_fill(color)));
        }
    }
}

fn draw_card(pen: &mut Pen, seat: usize, device: Option<&Device>) {
    let title = format!("Remote {}", seat + 1);
    let Some(device) = device else {
        return pen.heading(Point::new(10, 7), &title, DIM);
    };
    pen.heading(Point::new(10, 7), &title, Rgb888::WHITE);
    pen.word(Point::new(76, 9), &device.condition(), GREY);
    let (sample, aim) = (device.latest.sample, device.latest.aim);

    let dots = sample.dots.iter().flatten();
    let from_centre =
        |dot: &[u16; 2]| [0, 1].map(|i| 2.0 * f32::from(dot[i]) / f32::from(CAMERA[i]) - 1.0);
    let dots: Vec<_> = dots.map(from_centre).collect();
    pen.plot(
        Rectangle::new(Point::new(10, 26), VIEW),
        "camera",
        &dots,
        AMBER,
    );
    let [right, up] = aim.position.map(Fx::to_num::<f32>);
    let place = [right * TARGET.height as f32 / TARGET.width as f32, up];
    pen.plot(
        Rectangle::new(Point::new(148, 26), TARGET),
        "screen",
        &[place],
        TEAL,
    );
    if let Some(nunchuk) = sample.nunchuk {
        let lean = nunchuk.stick.map(|it| f32::from(it) / 127.0);
        pen.plot(
            Rectangle::new(Point::new(254, 26), STICK),
            "stick",
            &[lean],
            TEAL,
        );
    }

    let axes = ["x", "y", "z"]
        .into_iter()
        .zip(sample.acceleration.to_array());
    for (row, (name, g)) in (0..).zip(axes) {
        let at = Point::new(148, 98 + 12 * row);
        let track = Rectangle::new(pen.word(at, name, GREY) + Point::new(0, 2), AXIS);
        pen.draw(track.into_styled(PrimitiveStyle::with_fill(DIM)));
        let g = g.to_num::<f32>();
        let reach = Point::new((g.clamp(-2.0, 2.0) * AXIS.width as f32 / 4.0) as i32, 0);
        let bar = Line::with_delta(track.center(), reach);
        pen.draw(bar.into_styled(PrimitiveStyle::with_stroke(TEAL, 3)));
        pen.word(at + Point::new(124, 0), &format!("{g:+.2}g"), SILVER);
    }

    pen.word(Point::new(10, 141), &device.pointing(), SILVER);
    let own = Key::NAMED.map(|(key, name)| (name, sample.keys.holds(key)));
    let nunchuk = sample
        .nunchuk
        .iter()
        .flat_map(|it| [("C", it.c), ("Z", it.z)]);
    let mut at = Point::new(10, 157);
    for (name, is_down) in own.into_iter().chain(nunchuk) {
        at = pen.word(at, name, if is_down { AMBER } else { DIM });
    }
}

fn draw_advice(pen: &mut Pen, advice: &[Advice]) {
    let mut at = Point::new(10, 8);
    for Advice { problem, cure } in advice {
        let lines = textwrap::wrap(problem, ADVICE_COLUMNS * 6 / 7);
        for line in lines {
            pen.heading(at, &line, AMBER);
            at.y += 15;
        }
        for line in cure
            .iter()
            .flat_map(|it| textwrap::wrap(it, ADVICE_COLUMNS))
        {
            pen.word(at, &line, SILVER);
            at.y += 12;
        }
        at.y += 5;
    }
    if advice.is_empty() {
        pen.heading(at, "All is well", TEAL);
        pen.word(
            at + Point::new(0, 15),
            "Hold A to try the motor. Esc quits.",
            SILVER,
        );
    }
}
