//! The menu, which reaches whatever has no key of its own.

use halation_core::stage::{Buttons, Control, Effects};

use crate::controls::Command;
use crate::text::Text;

const MAX_ITEMS: usize = 24;

/// One list of items.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Main,
    Scenes,
    Effects,
}

/// What choosing an item does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Open(Page),
    Play(usize),
    Press(Buttons),
    /// Turns the wheel by so many notches.
    Wheel(i8),
    Switch(Effects),
    Statistics,
    TestCard,
}

/// A page's items, each with its label.
pub type Items<'a> = heapless::Vec<(&'a str, Action), MAX_ITEMS>;

impl Page {
    /// Its items, among these scenes and with the controls of the one in play.
    pub fn items<'a>(
        self,
        scenes: impl Iterator<Item = &'a str>,
        controls: impl Iterator<Item = (Control, &'static str)>,
    ) -> Items<'a> {
        let mut items = Items::new();
        // A list that is too long loses its end.
        let mut add = |label, action| _ = items.push((label, action));
        match self {
            Self::Main => {
                add("Scenes", Action::Open(Self::Scenes));
                for (control, label) in controls {
                    match control {
                        Control::Press(buttons) => add(label, Action::Press(buttons)),
                        Control::Wheel => {
                            add(label, Action::Wheel(1));
                            add(label, Action::Wheel(-1));
                        }
                        Control::Drag | Control::Twist => {}
                    }
                }
                add("Reset the camera", Action::Press(Buttons::RESET));
                add("Effects", Action::Open(Self::Effects));
                add("Statistics", Action::Statistics);
                add("Test card", Action::TestCard);
            }
            Self::Scenes => (0..)
                .zip(scenes)
                .for_each(|(i, name)| add(name, Action::Play(i))),
            Self::Effects => {
                for (name, effect) in Effects::NAMED {
                    add(name, Action::Switch(effect));
                }
            }
        }
        if self != Self::Main {
            add("Back", Action::Open(Self::Main));
        }
        items
    }
}

/// An open menu.
#[derive(Clone, Copy, Default)]
pub struct Menu {
    pub page: Page,
    cursor: usize,
}

impl Menu {
    /// Moves about, and returns the action if one was chosen.
    pub fn obey(&mut self, command: Command, items: &Items<'_>) -> Option<Action> {
        let last = items.len().checked_sub(1)?;
        match command {
            Command::Previous => self.cursor = self.cursor.checked_sub(1).unwrap_or(last),
            Command::Next if self.cursor >= last => self.cursor = 0,
            Command::Next => self.cursor += 1,
            Command::Choose => {
                let (_, action) = *items.get(self.cursor)?;
                if let Action::Open(page) = action {
                    *self = Self { page, cursor: 0 };
                }
                return Some(action);
            }
            _ => {}
        }
        None
    }

    /// Writes the items around the cursor. `effects` are those that are on.
    pub fn write(&self, text: &mut Text, items: &Items<'_>, effects: Effects) {
        let first = (self.cursor + 1).saturating_sub(text.free_lines());
        for (place, &(label, action)) in items.iter().enumerate().skip(first) {
            let mark = match action {
                Action::Open(Page::Main) => "< ",
                Action::Open(_) => "> ",
                Action::Wheel(1) => "+ ",
                Action::Wheel(_) => "- ",
                Action::Switch(effect) if effects.contains(effect) => "[x] ",
                Action::Switch(_) => "[ ] ",
                _ => "  ",
            };
            text.line(format_args!("{mark}{label}"), place == self.cursor);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scenes_own_controls_and_the_scenes_are_within_reach() {
        let mut menu = Menu::default();
        let mut obey = |command| {
            let controls = [
                (Control::Drag, "dig"),
                (Control::Press(Buttons::TOOL), "tool"),
            ];
            let items = menu
                .page
                .items(["a", "b"].into_iter(), controls.into_iter());
            menu.obey(command, &items)
        };
        assert_eq!(obey(Command::Next), None);
        assert_eq!(obey(Command::Choose), Some(Action::Press(Buttons::TOOL)));
        obey(Command::Previous);
        assert_eq!(obey(Command::Choose), Some(Action::Open(Page::Scenes)));
        // Backwards, past "Back".
        obey(Command::Previous);
        obey(Command::Previous);
        assert_eq!(obey(Command::Choose), Some(Action::Play(1)));
    }
}
