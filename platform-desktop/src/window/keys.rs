//! What each key means, and the help that says so.

use halation_core::stage::{Buttons, Control, Effects};
use minifb::Key;

/// A request to the player. Unlike the stage's input, it never changes a scene's state by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Pause,
    Step,
    Toggle(Effects),
    Compare,
    /// Opens or closes the list of parameters.
    Dials,
    /// Moves so many lines down that list.
    Pick(isize),
    /// Turns the picked parameter by so many steps.
    Adjust(i32),
    Restore,
    Screenshot,
    Timing,
    Help,
    Quit,
    NextScene,
}

impl Action {
    /// Whether it happens again while its key is held.
    pub fn repeats(self) -> bool {
        matches!(self, Self::Step | Self::Pick(_) | Self::Adjust(_))
    }
}

/// In the order of [`Effects::NAMED`].
const EFFECT_KEYS: [[Key; 2]; Effects::NAMED.len()] = [
    [Key::Key1, Key::NumPad1],
    [Key::Key2, Key::NumPad2],
    [Key::Key3, Key::NumPad3],
    [Key::Key4, Key::NumPad4],
    [Key::Key5, Key::NumPad5],
    [Key::Key6, Key::NumPad6],
];

/// Each of the stage's buttons, its name in the help, and its keys.
const BUTTONS: [(Buttons, &str, &[Key]); 14] = [
    (Buttons::LEFT, "Left", &[Key::Left]),
    (Buttons::RIGHT, "Right", &[Key::Right]),
    (Buttons::UP, "Up", &[Key::Up]),
    (Buttons::DOWN, "Down", &[Key::Down]),
    (
        Buttons::ZOOM_IN,
        "+",
        &[Key::Equal, Key::NumPadPlus, Key::PageUp],
    ),
    (
        Buttons::ZOOM_OUT,
        "-",
        &[Key::Minus, Key::NumPadMinus, Key::PageDown],
    ),
    (Buttons::RESET, "R", &[Key::R, Key::Home]),
    (Buttons::ACTION, "Enter", &[Key::Enter, Key::NumPadEnter]),
    (Buttons::TOOL, "T", &[Key::T]),
    (Buttons::KIND, "M", &[Key::M]),
    (Buttons::UNDO, "Z", &[Key::Z]),
    (Buttons::REDO, "Y", &[Key::Y]),
    (Buttons::CLEAR, "X", &[Key::X, Key::Delete]),
    (Buttons::DEBUG, "D", &[Key::D]),
];

/// The keys that lower and raise the stick across, the stick up, and the twist.
pub const STICK: [[Key; 2]; 2] = [[Key::J, Key::L], [Key::K, Key::I]];
pub const TWIST: [Key; 2] = [Key::U, Key::O];
pub const SHIFT: [Key; 2] = [Key::LeftShift, Key::RightShift];

/// The action of a key. With the parameters open, the arrows are theirs.
pub fn action(key: Key, has_dials: bool) -> Option<Action> {
    if let Some(index) = EFFECT_KEYS.iter().position(|keys| keys.contains(&key)) {
        return Some(Action::Toggle(Effects::NAMED[index].1));
    }
    Some(match key {
        Key::Up if has_dials => Action::Pick(-1),
        Key::Down if has_dials => Action::Pick(1),
        Key::Left if has_dials => Action::Adjust(-1),
        Key::Right if has_dials => Action::Adjust(1),
        Key::Backspace if has_dials => Action::Restore,
        Key::Escape if has_dials => Action::Dials,
        Key::Tab => Action::Dials,
        Key::Space | Key::P => Action::Pause,
        Key::Period => Action::Step,
        Key::B => Action::Toggle(Effects::BLOOM),
        Key::C => Action::Compare,
        Key::S | Key::F12 => Action::Screenshot,
        Key::F => Action::Timing,
        Key::H | Key::F1 | Key::Slash => Action::Help,
        Key::Escape | Key::Q => Action::Quit,
        Key::N => Action::NextScene,
        _ => return None,
    })
}

/// The stage's button that a key holds, if any.
pub fn button(key: Key) -> Buttons {
    let found = BUTTONS.iter().find(|(.., keys)| keys.contains(&key));
    found.map_or(Buttons::NONE, |&(button, ..)| button)
}

/// A heading, and under it each control with what it does.
pub struct Topic {
    pub title: String,
    pub lines: Vec<(String, String)>,
}

impl Topic {
    pub fn new<K: ToString, J: ToString>(
        title: &str,
        lines: impl IntoIterator<Item = (K, J)>,
    ) -> Self {
        let line = |(keys, job): (K, J)| (keys.to_string(), job.to_string());
        Self {
            title: title.into(),
            lines: lines.into_iter().map(line).collect(),
        }
    }
}

/// A scene's own controls from the main one down, and the camera's that it leaves.
pub fn scene_help(name: &str, controls: &[(Control, &'static str)]) -> Topic {
    let keys = |control| match control {
        Control::Drag => "Drag".into(),
        Control::Wheel => "Wheel".into(),
        Control::Twist => "U O".into(),
        Control::Press(buttons) => {
            let named = BUTTONS.iter().filter(|it| buttons.contains(it.0));
            named.map(|it| it.1).collect::<Vec<_>>().join(" ")
        }
    };
    let mut own: Vec<_> = controls.iter().collect();
    own.sort_by_key(|it| match it.0 {
        Control::Drag => 0,
        Control::Press(Buttons::TOOL) => 1,
        Control::Press(Buttons::KIND) => 2,
        _ => 3,
    });
    let own = own.into_iter().map(|&(control, job)| (keys(control), job));
    let takes = |wanted| controls.iter().any(|&(control, _)| control == wanted);
    let pointer: &[_] = match takes(Control::Drag) {
        true => &[
            ("Right drag", "orbit"),
            ("Arrows", "orbit"),
            ("I J K L, Enter", "aim, press"),
        ],
        false => &[("Drag, arrows", "orbit"), ("Right drag", "pan")],
    };
    let zoom = match takes(Control::Wheel) {
        true => "+ -",
        false => "Wheel, + -",
    };
    let camera = [pointer, &[(zoom, "zoom"), ("R", "reset the view")]].concat();
    let camera = camera.into_iter().map(|(keys, job)| (keys.into(), job));
    Topic::new(name, own.chain(camera))
}

/// The keys that every scene has. `effects` are those that are on.
pub fn player_help(effects: Effects, has_next: bool) -> Topic {
    let toggles = (1..).zip(Effects::NAMED).map(|(number, (name, effect))| {
        let state = if effects.contains(effect) {
            "on"
        } else {
            "off"
        };
        (number.to_string(), format!("{name}: {state}"))
    });
    let rest = [
        ("Tab", "turn the parameters"),
        ("C", "compare effects"),
        ("Space", "pause"),
        (".", "step one tick"),
        ("S", "save picture, drawing"),
        ("F", "frame time"),
        ("H", "this help"),
        ("Esc, Q", "quit"),
    ];
    let next = has_next.then_some(("N", "next scene")).into_iter();
    let rest = next
        .chain(rest)
        .map(|(keys, job)| (keys.into(), job.into()));
    Topic::new("Player", rest.chain(toggles))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_button_of_the_stage_has_a_key_that_does_nothing_else() {
        let keys = BUTTONS.iter().flat_map(|it| it.2);
        let all = keys
            .clone()
            .fold(Buttons::NONE, |all, &key| all | button(key));
        assert_eq!(all, Buttons::ALL);
        for &key in keys.chain(STICK.as_flattened()).chain(&TWIST) {
            assert_eq!(action(key, false), None, "{key:?}");
        }
    }
}
