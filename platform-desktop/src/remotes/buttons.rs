//! What a remote's buttons mean.

use halation_core::stage::{Buttons, Grip};
use halation_core::wiimote::{Key, Keys};

/// The help panel's lines.
pub const HELP: [(&str, &str); 8] = [
    ("A, B", "left, right button"),
    ("Cross, + -", "orbit, zoom"),
    ("1, 2", "as T, M"),
    ("Home", "reset the view"),
    ("B left, right", "as Z, Y"),
    ("B up, down", "as D, X"),
    ("B + -", "wheel"),
    ("B Home", "next scene"),
];

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Hold(Buttons),
    Grab(Grip),
    Notch(i8),
    NextScene,
}

/// B works as a shift key too.
fn meaning(key: Key, with_b: bool) -> Meaning {
    let hold = |plain, shifted| Meaning::Hold(if with_b { shifted } else { plain });
    match key {
        Key::A => Meaning::Grab(Grip::Primary),
        Key::B => Meaning::Grab(Grip::Secondary),
        Key::Left => hold(Buttons::LEFT, Buttons::UNDO),
        Key::Right => hold(Buttons::RIGHT, Buttons::REDO),
        Key::Up => hold(Buttons::UP, Buttons::DEBUG),
        Key::Down => hold(Buttons::DOWN, Buttons::CLEAR),
        Key::Plus if with_b => Meaning::Notch(1),
        Key::Minus if with_b => Meaning::Notch(-1),
        Key::Home if with_b => Meaning::NextScene,
        Key::Plus => Meaning::Hold(Buttons::ZOOM_IN),
        Key::Minus => Meaning::Hold(Buttons::ZOOM_OUT),
        Key::Home => Meaning::Hold(Buttons::RESET),
        Key::One => Meaning::Hold(Buttons::TOOL),
        Key::Two => Meaning::Hold(Buttons::KIND),
    }
}

/// What the keys that have just gone down ask for.
#[derive(Default)]
pub struct Presses {
    pub buttons: Buttons,
    /// Of the wheel.
    pub notches: i8,
    pub next_scene: bool,
}

/// One player's fingers. A key keeps the meaning that it had when it went down.
#[derive(Default)]
pub struct Holder {
    before: Option<Keys>,
    held: Vec<(Key, Meaning)>,
}

impl Holder {
    /// Takes the next sample's keys. Those of the first only woke the remote, and mean nothing.
    pub fn press(&mut self, keys: Keys) -> Presses {
        let before = self.before.replace(keys).unwrap_or(keys);
        self.held.retain(|&(key, _)| keys.holds(key));
        let mut presses = Presses::default();
        let is_new = |&key: &Key| keys.holds(key) && !before.holds(key);
        for key in Key::NAMED.map(|(key, _)| key).into_iter().filter(is_new) {
            let meaning = meaning(key, keys.holds(Key::B));
            self.held.push((key, meaning));
            match meaning {
                Meaning::Hold(button) => presses.buttons = presses.buttons | button,
                Meaning::Notch(way) => presses.notches += way,
                Meaning::NextScene => presses.next_scene = true,
                Meaning::Grab(_) => {}
            }
        }
        presses
    }

    /// The stage's buttons that are down.
    pub fn buttons(&self) -> Buttons {
        self.held.iter().fold(Buttons::NONE, |all, it| match it.1 {
            Meaning::Hold(button) => all | button,
            _ => all,
        })
    }

    /// What the pointer holds.
    pub fn grip(&self) -> Grip {
        let is_held = |&grip: &Grip| self.held.iter().any(|it| it.1 == Meaning::Grab(grip));
        let grips = [Grip::Primary, Grip::Secondary];
        grips.into_iter().find(is_held).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(samples: &[&[Key]]) -> (Buttons, Grip) {
        let mut holder = Holder::default();
        for keys in samples {
            holder.press(keys.iter().copied().collect());
        }
        (holder.buttons(), holder.grip())
    }

    #[test]
    fn the_keys_that_woke_a_remote_do_nothing() {
        let waking: &[Key] = &[Key::One, Key::Two, Key::A];
        assert_eq!(after(&[waking, waking]), (Buttons::NONE, Grip::Hover));
        assert_eq!(after(&[waking, &[], &[Key::A]]).1, Grip::Primary);
    }

    #[test]
    fn b_shifts_only_what_is_pressed_after_it() {
        let both: &[Key] = &[Key::B, Key::Down];
        assert_eq!(after(&[&[], &[Key::B], both]).0, Buttons::CLEAR);
        assert_eq!(after(&[&[], &[Key::Down], both]).0, Buttons::DOWN);
    }
}
