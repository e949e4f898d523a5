//! What the keys and the Nunchuk mean. docs/boards.md has the table.

use core::mem;

use halation_board::Key;
use halation_core::stage::{Buttons, Input};
use halation_core::wiimote::nunchuk::Nunchuk;

/// Without a d-pad, X opens the menu when it has been held for so many ticks.
const HOLD_TICKS: u32 = 30;
const FULL_LEAN: i8 = 127;

/// What is held down in one frame.
#[derive(Clone, Copy, Default)]
pub struct Held {
    pub keys: [bool; Key::NAMED.len()],
    pub nunchuk: Nunchuk,
}

/// What is asked of the player, and not of the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Opens or closes it.
    Menu,
    Statistics,
    Previous,
    Next,
    Choose,
    /// B and Y have a new job, and this says which.
    Announce(&'static str),
}

/// What B and Y move on a board without a d-pad.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Axis {
    Across,
    Upright,
    Zoom,
    /// The camera, in a scene where the others move a cursor.
    Turn,
}

/// The keys' meanings, whichever keys have them on this board.
#[derive(Clone, Copy, Default)]
struct Meanings {
    lean: [i8; 2],
    /// The lean turns and zooms the camera.
    shift: bool,
    action: bool,
    menu: bool,
    statistics: bool,
    previous: bool,
    next: bool,
}

pub struct Controls {
    has_dpad: bool,
    axis: Axis,
    x_ticks: u32,
    now: Meanings,
    /// The action button went down in the menu, so the scene must not see it.
    is_action_spent: bool,
}

impl Controls {
    pub fn new(has_dpad: bool) -> Self {
        Self {
            has_dpad,
            axis: Axis::Across,
            x_ticks: 0,
            now: Meanings::default(),
            is_action_spent: false,
        }
    }

    /// Takes in a frame of so many ticks.
    pub fn update(
        &mut self,
        held: &Held,
        ticks: u32,
        is_in_menu: bool,
        has_cursor: bool,
    ) -> Option<Command> {
        let is_x_down = !self.has_dpad && held.keys[Key::X as usize];
        let was_x_tapped = !is_x_down && (1..HOLD_TICKS).contains(&self.x_ticks);
        self.x_ticks = u32::from(is_x_down) * self.x_ticks.saturating_add(ticks);

        let now = self.meanings(held);
        let before = mem::replace(&mut self.now, now);
        let began = |meaning: fn(&Meanings) -> bool| meaning(&now) && !meaning(&before);
        self.is_action_spent = now.action && (self.is_action_spent || is_in_menu);

        if began(|it| it.menu) || was_x_tapped && is_in_menu {
            Some(Command::Menu)
        } else if was_x_tapped {
            Some(Command::Announce(self.next_axis(has_cursor)))
        } else if began(|it| it.statistics) {
            Some(Command::Statistics)
        } else if !is_in_menu {
            None
        } else if began(|it| it.action) {
            Some(Command::Choose)
        } else if began(|it| it.previous) {
            Some(Command::Previous)
        } else {
            began(|it| it.next).then_some(Command::Next)
        }
    }

    /// What the scene gets in each tick of this frame.
    pub fn input(&self) -> Input {
        let Meanings { lean, shift, .. } = self.now;
        let mut input = Input::default();
        let buttons = [
            (shift && lean[0] < -FULL_LEAN / 2, Buttons::LEFT),
            (shift && lean[0] > FULL_LEAN / 2, Buttons::RIGHT),
            (shift && lean[1] < -FULL_LEAN / 2, Buttons::ZOOM_OUT),
            (shift && lean[1] > FULL_LEAN / 2, Buttons::ZOOM_IN),
            (self.now.action && !self.is_action_spent, Buttons::ACTION),
        ];
        let held = buttons.into_iter().filter(|it| it.0);
        input.buttons = held.fold(Buttons::NONE, |all, it| all | it.1);
        input.stick = if shift { [0; 2] } else { lean };
        input
    }

    fn meanings(&self, held: &Held) -> Meanings {
        let is_down = |key: Key| held.keys[key as usize];
        let lean = |less, more| FULL_LEAN * (i8::from(is_down(more)) - i8::from(is_down(less)));
        let keys = if self.has_dpad {
            Meanings {
                lean: [lean(Key::Left, Key::Right), lean(Key::Down, Key::Up)],
                shift: is_down(Key::B),
                action: is_down(Key::A),
                menu: is_down(Key::X),
                statistics: is_down(Key::Y),
                previous: is_down(Key::Up),
                next: is_down(Key::Down),
            }
        } else {
            let lean = lean(Key::B, Key::Y);
            Meanings {
                lean: match self.axis {
                    Axis::Across | Axis::Turn => [lean, 0],
                    Axis::Upright | Axis::Zoom => [0, lean],
                },
                shift: lean != 0 && matches!(self.axis, Axis::Zoom | Axis::Turn),
                action: is_down(Key::A),
                menu: self.x_ticks >= HOLD_TICKS,
                statistics: is_down(Key::B) && is_down(Key::Y),
                previous: lean < 0,
                next: lean > 0,
            }
        };
        let Nunchuk { stick, c, z, .. } = held.nunchuk;
        Meanings {
            lean: if stick == [0; 2] { keys.lean } else { stick },
            shift: keys.shift || c,
            action: keys.action || z,
            menu: keys.menu || c && z,
            previous: keys.previous || stick[1] > FULL_LEAN / 2,
            next: keys.next || stick[1] < -FULL_LEAN / 2,
            ..keys
        }
    }

    fn next_axis(&mut self, has_cursor: bool) -> &'static str {
        let (axis, notice) = match self.axis {
            Axis::Across => (Axis::Upright, "B, Y: down, up"),
            Axis::Upright => (Axis::Zoom, "B, Y: zoom"),
            Axis::Zoom if has_cursor => (Axis::Turn, "B, Y: turn"),
            Axis::Zoom | Axis::Turn => (Axis::Across, "B, Y: left, right"),
        };
        self.axis = axis;
        notice
    }
}

#[cfg(test)]
mod tests {
    use Key::*;

    use super::*;

    fn hold(controls: &mut Controls, keys: &[Key], is_in_menu: bool) -> Option<Command> {
        let mut held = Held::default();
        keys.iter().for_each(|&key| held.keys[key as usize] = true);
        controls.update(&held, 10, is_in_menu, false)
    }

    #[test]
    fn a_dpad_is_the_stick_until_b_gives_it_to_the_camera() {
        let controls = &mut Controls::new(true);
        assert_eq!(hold(controls, &[Left, Up, A], false), None);
        let input = controls.input();
        assert_eq!((input.stick, input.buttons), ([-127, 127], Buttons::ACTION));
        hold(controls, &[Left, Up, B], false);
        let (input, camera) = (controls.input(), Buttons::LEFT | Buttons::ZOOM_IN);
        assert_eq!((input.stick, input.buttons), ([0, 0], camera));
        assert_eq!(hold(controls, &[Y], false), Some(Command::Statistics));
        assert_eq!(hold(controls, &[Y], false), None);
    }

    #[test]
    fn four_buttons_reach_every_axis_and_the_menu() {
        let controls = &mut Controls::new(false);
        let none = Buttons::NONE;
        let right = ([127, 0], none);
        for expected in [right, ([0, 127], none), ([0, 0], Buttons::ZOOM_IN), right] {
            hold(controls, &[Y], false);
            assert_eq!((controls.input().stick, controls.input().buttons), expected);
            hold(controls, &[X], false);
            let tap = hold(controls, &[], false);
            assert!(matches!(tap, Some(Command::Announce(_))));
        }
        let held = [(); 4].map(|()| hold(controls, &[X], false));
        assert_eq!(held, [None, None, Some(Command::Menu), None]);
        assert_eq!(hold(controls, &[], true), None);
        assert_eq!(hold(controls, &[Y], true), Some(Command::Next));
        assert_eq!(hold(controls, &[B, Y], false), Some(Command::Statistics));
    }

    #[test]
    fn the_press_that_leaves_the_menu_does_not_reach_the_scene() {
        let controls = &mut Controls::new(true);
        assert_eq!(hold(controls, &[A], true), Some(Command::Choose));
        hold(controls, &[A], false);
        assert_eq!(controls.input(), Input::default());
    }
}
