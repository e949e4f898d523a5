//! The minifb window, and the events that it has seen.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{mem, thread};

use anyhow::{Context, Result};
use halation_core::image::Size;
use halation_core::stage::Grip;
use minifb::{InputCallback, Key, MouseButton, MouseMode, ScaleMode, Window, WindowOptions};

use crate::picture::Picture;

/// What minifb reports for one notch of the wheel. On X11 it counts the press and the release.
const NOTCH: f32 = if cfg!(windows) { 12.0 } else { 2.0 };

/// minifb gives the mouse's place only when asked, so it is asked this often.
const MOUSE_PERIOD: Duration = Duration::from_millis(2);

/// minifb does not say when the window is uncovered, so a still picture is shown again this often.
const REFRESH: Duration = Duration::from_millis(200);

/// The mouse at one moment.
pub struct Mouse {
    /// The window's pixel under it, which may be outside the window.
    pub pixel: [f32; 2],
    pub is_inside: bool,
    pub grip: Grip,
}

/// What the window saw during one frame.
#[derive(Default)]
pub struct Events {
    /// Each key that went down (true) or up, in order.
    pub keys: Vec<(Key, bool)>,
    /// Another window took the keyboard.
    pub lost_focus: bool,
    /// Oldest first.
    pub mouse: Vec<Mouse>,
    /// Notches of the wheel, away from the user.
    pub wheel: f32,
}

/// An open window.
pub struct Screen {
    /// How long the latest picture took to hand to the display.
    pub show_time: Option<Duration>,
    window: Window,
    /// The latest picture and the one before. They last as long as the window, because on Windows
    /// minifb repaints from the last buffer that it was given.
    picture: Picture,
    spare: Picture,
    /// When the latest was shown, if it has been.
    shown: Option<Instant>,
    keys: Receiver<(Key, bool)>,
    focused: bool,
    events: Events,
    /// Whether the mouse is over the window, or dragging from it.
    has_mouse: bool,
}

/// minifb's own key queries miss a key that goes down and up within one frame.
struct KeyListener(Sender<(Key, bool)>);

impl InputCallback for KeyListener {
    fn add_char(&mut self, _: u32) {}

    fn set_key_state(&mut self, key: Key, down: bool) {
        // The receiver lives as long as the window.
        let _ = self.0.send((key, down));
    }
}

impl Screen {
    /// Opens a window for the scene of this name.
    pub fn open(name: &str, size: Size) -> Result<Self, minifb::Error> {
        let options = WindowOptions {
            resize: true,
            // Never stretched, so a place in the window is the same place in the picture.
            scale_mode: ScaleMode::UpperLeft,
            ..WindowOptions::default()
        };
        let (width, height) = (size.width().into(), size.height().into());
        let mut window = Window::new(&title(name), width, height, options)?;
        // The pacer does the waiting.
        window.set_target_fps(0);
        let (sender, keys) = mpsc::channel();
        window.set_input_callback(Box::new(KeyListener(sender)));
        Ok(Self {
            show_time: None,
            window,
            picture: Picture::default(),
            spare: Picture::default(),
            shown: Some(Instant::now()),
            keys,
            focused: false,
            events: Events::default(),
            has_mouse: false,
        })
    }

    /// Names the window after another scene.
    pub fn set_title(&mut self, name: &str) {
        self.window.set_title(&title(name));
    }

    /// Whether the user has not closed it.
    pub fn is_open(&self) -> bool {
        self.window.is_open()
    }

    /// The frame size that covers the window when it is enlarged by `scale`.
    pub fn frame_size(&self, scale: u16) -> Option<Size> {
        let (width, height) = self.window.get_size();
        let most = usize::from(Size::MAX_SIDE / scale);
        let side = |pixels: usize| pixels.div_ceil(scale.into()).min(most) as u16;
        Size::new(side(width), side(height))
    }

    /// The most that a frame can be enlarged by and still fit the window.
    pub fn scale_for(&self, frame: Size) -> u16 {
        let (width, height) = self.window.get_size();
        let fits = |room: usize, side: u16| room.min(Size::MAX_SIDE.into()) as u16 / side;
        fits(width, frame.width())
            .min(fits(height, frame.height()))
            .max(1)
    }

    /// The latest picture, to draw on before it is shown.
    pub fn picture(&mut self) -> &mut Picture {
        self.shown = None;
        &mut self.picture
    }

    /// Shows the latest picture, unless it is on show already.
    pub fn refresh(&mut self) -> Result<()> {
        if self.shown.is_some_and(|it| it.elapsed() < REFRESH) {
            return Ok(());
        }
        let (picture, start) = (&self.picture, Instant::now());
        let (width, height) = (picture.width(), picture.size.height().into());
        let shown = (self.window).update_with_buffer(&picture.pixels, width, height);
        (self.shown, self.show_time) = (Some(start), Some(start.elapsed()));
        self.gather();
        shown.context("cannot draw in the window")
    }

    /// What has happened since the last call.
    pub fn events(&mut self) -> Events {
        self.look();
        self.events.keys.extend(self.keys.try_iter());
        mem::take(&mut self.events)
    }

    /// Follows the mouse until a time.
    pub fn wait_until(&mut self, time: Instant) {
        let left = || time.saturating_duration_since(Instant::now());
        while self.has_mouse && left() > MOUSE_PERIOD {
            thread::sleep(MOUSE_PERIOD);
            self.look();
        }
        thread::sleep(left());
    }

    /// Has the drawing threads make the next picture. Meanwhile it shows the latest, which takes
    /// milliseconds in a large window, and follows the mouse.
    pub fn draw_next<T: Send>(
        &mut self,
        draw: impl FnOnce(&mut Picture) -> Result<T> + Send,
    ) -> Result<T> {
        let (mut outcome, mut next) = (None, mem::take(&mut self.spare));
        let ((busy, done), slot, picture) = (mpsc::channel::<()>(), &mut outcome, &mut next);
        let shown = rayon::in_place_scope(|scope| {
            scope.spawn(move |_| {
                *slot = Some(draw(picture));
                drop(busy);
            });
            let shown = self.shown.map_or_else(|| self.refresh(), |_| Ok(()));
            while self.has_mouse
                && done.recv_timeout(MOUSE_PERIOD) == Err(RecvTimeoutError::Timeout)
            {
                self.look();
            }
            shown
        });
        self.spare = mem::replace(self.picture(), next);
        shown.and(outcome.expect("a scope waits for its jobs"))
    }

    fn look(&mut self) {
        self.window.update();
        self.gather();
    }

    fn gather(&mut self) {
        let (window, events) = (&mut self.window, &mut self.events);
        let was_focused = mem::replace(&mut self.focused, window.is_active());
        events.lost_focus |= was_focused && !self.focused;
        events.wheel += window.get_scroll_wheel().map_or(0.0, |(_, y)| y / NOTCH);

        let down = |button| window.get_mouse_down(button);
        let grip = if down(MouseButton::Left) {
            Grip::Primary
        } else if down(MouseButton::Right) || down(MouseButton::Middle) {
            Grip::Secondary
        } else {
            Grip::Hover
        };
        let is_inside = window.get_unscaled_mouse_pos(MouseMode::Discard).is_some();
        self.has_mouse = is_inside || grip != Grip::Hover;
        let place = window.get_unscaled_mouse_pos(MouseMode::Pass);
        events.mouse.extend(place.map(|place| Mouse {
            pixel: place.into(),
            is_inside,
            grip,
        }));
    }
}

fn title(name: &str) -> String {
    format!("{name} - Halation")
}
