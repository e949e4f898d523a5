//! What the keys and the mouse mean.

use halation_core::math::Fx;
use halation_core::stage::{Buttons, Grip, Input, Pointer};
use minifb::Key;

use crate::options::Look;

/// The help panel's lines. The last is only for a tour.
pub const HELP: [(&str, &str); 12] = [
    ("Drag, arrows", "orbit"),
    ("Right drag", "pan"),
    ("Wheel, + -", "zoom"),
    ("R", "reset the view"),
    ("Space", "pause"),
    (".", "step one tick"),
    ("B", "bloom on or off"),
    ("S", "screenshot"),
    ("F", "frame time"),
    ("H", "this help"),
    ("Esc, Q", "quit"),
    ("N", "next scene"),
];

/// What the window saw during one frame.
#[derive(Default)]
pub struct Events {
    /// Each key that went down (true) or up, in order.
    pub keys: Vec<(Key, bool)>,
    /// Another window took the keyboard.
    pub lost_focus: bool,
    /// The window's pixel under the mouse, which may be outside it.
    pub mouse: Option<(f32, f32)>,
    /// Whether the mouse is over the window.
    pub mouse_inside: bool,
    /// The mouse's buttons.
    pub grip: Grip,
    /// Notches of the wheel, away from the user.
    pub wheel: f32,
}

/// A request to the player. Unlike the stage's input, it never changes a scene's state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Pause,
    Step,
    Bloom,
    Screenshot,
    Timing,
    Help,
    Quit,
    NextScene,
}

fn action(key: Key) -> Option<Action> {
    Some(match key {
        Key::Space | Key::P => Action::Pause,
        Key::Period => Action::Step,
        Key::B => Action::Bloom,
        Key::S | Key::F12 => Action::Screenshot,
        Key::F => Action::Timing,
        Key::H | Key::F1 | Key::Slash => Action::Help,
        Key::Escape | Key::Q => Action::Quit,
        Key::N => Action::NextScene,
        _ => return None,
    })
}

fn button(key: Key) -> Buttons {
    match key {
        Key::Left => Buttons::LEFT,
        Key::Right => Buttons::RIGHT,
        Key::Up => Buttons::UP,
        Key::Down => Buttons::DOWN,
        Key::Equal | Key::NumPadPlus | Key::PageUp => Buttons::ZOOM_IN,
        Key::Minus | Key::NumPadMinus | Key::PageDown => Buttons::ZOOM_OUT,
        Key::R | Key::Home => Buttons::RESET,
        _ => Buttons::NONE,
    }
}

/// Turns each frame's events into actions, and into input for the ticks that follow it.
#[derive(Default)]
pub struct Controls {
    held: Vec<Key>,
    /// Buttons that went down in this frame. Even the shortest tap lasts a tick.
    tapped: Buttons,
    wheel: f32,
    pointer: Option<Pointer>,
    /// The last sample that a tick was given.
    sent: Option<Pointer>,
}

impl Controls {
    /// Takes in a frame's events. `look` is that of the picture that they happened over.
    pub fn observe(&mut self, events: &Events, look: &Look) -> Vec<Action> {
        (self.tapped, self.wheel) = (Buttons::NONE, events.wheel);
        let mut actions = Vec::new();
        for &(key, down) in &events.keys {
            let repeated = self.held.contains(&key);
            self.held.retain(|&held| held != key);
            if down {
                self.held.push(key);
                self.tapped = self.tapped | button(key);
                actions.extend(action(key).filter(|&action| !repeated || action == Action::Step));
            }
        }
        if events.lost_focus {
            // Their releases will go to the other window.
            self.held.clear();
        }

        let dragging = self.pointer.is_some_and(|last| last.grip != Grip::Hover);
        let matters = events.mouse_inside || dragging || events.grip != Grip::Hover;
        if let Some((x, y)) = events.mouse.filter(|_| matters) {
            let centre =
                |pixel: f32| Fx::saturating_from_num((pixel + 0.5) / f32::from(look.scale));
            self.pointer = Some(Pointer::at(
                [x, y].map(centre),
                look.size,
                Fx::ONE,
                events.grip,
            ));
        }
        actions
    }

    /// The next tick's input.
    pub fn input(&mut self) -> Input {
        let mut input = Input::default();
        let held = self.held.iter().map(|&key| button(key));
        input.buttons = held.fold(std::mem::take(&mut self.tapped), |all, one| all | one);
        input.zoom = Fx::saturating_from_num(std::mem::take(&mut self.wheel)).saturating_to_num();
        if let Some(sample) = self.pointer.filter(|_| self.pointer != self.sent) {
            input.push(sample);
            self.sent = self.pointer;
        }
        input
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::cli::Cli;

    fn observe(controls: &mut Controls, events: Events) -> Vec<Action> {
        controls.observe(&events, &Cli::parse_from(["halation"]).play.look)
    }

    fn keys(keys: &[(Key, bool)]) -> Events {
        Events {
            keys: keys.to_vec(),
            ..Events::default()
        }
    }

    #[test]
    fn a_tap_within_one_frame_lasts_one_tick() {
        let controls = &mut Controls::default();
        observe(controls, keys(&[(Key::Left, true), (Key::Left, false)]));
        assert_eq!(controls.input().buttons, Buttons::LEFT);
        assert_eq!(controls.input().buttons, Buttons::NONE);
    }

    #[test]
    fn a_held_key_acts_once_but_steps_again() {
        let controls = &mut Controls::default();
        let twice = |key| keys(&[(key, true), (key, true)]);
        assert_eq!(observe(controls, twice(Key::S)), [Action::Screenshot]);
        assert_eq!(observe(controls, twice(Key::Period)), [Action::Step; 2]);
    }

    #[test]
    fn losing_the_keyboard_releases_its_keys() {
        let controls = &mut Controls::default();
        observe(controls, keys(&[(Key::Up, true)]));
        observe(controls, keys(&[]));
        assert_eq!(controls.input().buttons, Buttons::UP);
        let away = Events {
            lost_focus: true,
            ..Events::default()
        };
        observe(controls, away);
        assert_eq!(controls.input().buttons, Buttons::NONE);
    }

    #[test]
    fn only_a_drag_follows_the_mouse_out_of_the_window() {
        let controls = &mut Controls::default();
        let mut samples = |x, grip| {
            let events = Events {
                mouse: Some((x, 9.0)),
                mouse_inside: x >= 0.0,
                grip,
                ..Events::default()
            };
            observe(controls, events);
            controls.input().pointer().len()
        };
        assert_eq!(samples(-5.0, Grip::Hover), 0);
        assert_eq!(samples(5.0, Grip::Primary), 1);
        assert_eq!(samples(5.0, Grip::Primary), 0);
        assert_eq!(samples(-5.0, Grip::Primary), 1);
        assert_eq!(samples(-5.0, Grip::Hover), 1);
        assert_eq!(samples(-9.0, Grip::Hover), 0);
    }
}
