//! The minifb window, and the events that it has seen.

use std::sync::mpsc::{self, Receiver, Sender};

use anyhow::{Context, Result};
use halation_core::image::Size;
use halation_core::stage::Grip;
use minifb::{InputCallback, Key, MouseButton, MouseMode, ScaleMode, Window, WindowOptions};

use super::controls::Events;
use crate::picture::Picture;

/// What minifb reports for one notch of the wheel. On X11 it counts the press and the release.
const NOTCH: f32 = if cfg!(windows) { 12.0 } else { 2.0 };

/// An open window.
pub struct Screen {
    window: Window,
    keys: Receiver<(Key, bool)>,
    focused: bool,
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
            window,
            keys,
            focused: false,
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

    /// Shows a picture, if there is one, and collects what happened since the last call.
    pub fn update(&mut self, picture: Option<&Picture>) -> Result<Events> {
        let window = &mut self.window;
        match picture {
            Some(picture) => window
                .update_with_buffer(
                    &picture.pixels,
                    picture.width(),
                    picture.size.height().into(),
                )
                .context("cannot draw in the window")?,
            None => window.update(),
        }
        let was_focused = std::mem::replace(&mut self.focused, window.is_active());
        let down = |button| window.get_mouse_down(button);
        let grip = if down(MouseButton::Left) {
            Grip::Primary
        } else if down(MouseButton::Right) || down(MouseButton::Middle) {
            Grip::Secondary
        } else {
            Grip::Hover
        };
        Ok(Events {
            keys: self.keys.try_iter().collect(),
            lost_focus: was_focused && !self.focused,
            mouse: window.get_unscaled_mouse_pos(MouseMode::Pass),
            mouse_inside: window.get_unscaled_mouse_pos(MouseMode::Discard).is_some(),
            grip,
            wheel: window.get_scroll_wheel().map_or(0.0, |(_, y)| y / NOTCH),
        })
    }
}

fn title(name: &str) -> String {
    format!("{name} - Halation")
}
