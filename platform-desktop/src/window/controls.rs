//! The keyboard and the mouse as actions, and as player 0 of the stage's input.

use std::collections::VecDeque;
use std::mem;

use halation_core::math::Fx;
use halation_core::stage::{Buttons, Grip, Input, Pointer};
use minifb::Key;

use super::keys::{self, Action, SHIFT, STICK, TWIST};
use super::screen::{Events, Mouse};
use super::surface::Surface;

/// A stick key starts gently, for fine aim, and leans further with each tick that it is held.
const STICK_START: i8 = 24;
const STICK_RAMP: i8 = 5;
/// For each tick, in 256ths of a turn.
const TWIST_SPEED: i8 = 1;
const SHIFT_STEPS: i32 = 5;

/// Turns each frame's events into actions, and into input for the ticks that follow it.
#[derive(Default)]
pub struct Controls {
    /// Whether the list of parameters is open.
    pub has_dials: bool,
    /// Each key that is down, and whether it made an action.
    held: Vec<(Key, bool)>,
    /// Keys that went down in this frame. Even the shortest tap lasts a tick.
    tapped: Vec<Key>,
    wheel: f32,
    lean: i8,
    twist: i8,
    /// The latest sample, the pane that its drag began in, and those that no tick has taken.
    pointer: Option<Pointer>,
    pane: usize,
    samples: VecDeque<Pointer>,
}

impl Controls {
    /// Takes in a frame's events, which happened over `surface`.
    pub fn observe(&mut self, events: &Events, surface: &Surface) -> Vec<Action> {
        self.wheel = events.wheel;
        self.tapped.clear();
        let presses = events.keys.iter();
        let actions = presses.filter_map(|&(key, down)| self.press(key, down));
        let actions = actions.collect();
        if events.lost_focus {
            // Their releases will go to the other window.
            self.held.clear();
        }
        // What is left over came during a pause. Only where it ended still matters.
        self.samples.drain(..self.samples.len().saturating_sub(1));
        for mouse in &events.mouse {
            self.follow(mouse, surface);
        }
        actions
    }

    fn press(&mut self, key: Key, down: bool) -> Option<Action> {
        let is_repeat = self.held.iter().any(|it| it.0 == key);
        self.held.retain(|it| it.0 != key);
        if !down {
            return None;
        }
        let action = keys::action(key, self.has_dials);
        self.held.push((key, action.is_some()));
        self.tapped.extend(action.is_none().then_some(key));
        let action = action.filter(|action| !is_repeat || action.repeats())?;
        self.has_dials ^= action == Action::Dials;
        Some(match action {
            Action::Adjust(steps) if self.held.iter().any(|it| SHIFT.contains(&it.0)) => {
                Action::Adjust(steps * SHIFT_STEPS)
            }
            other => other,
        })
    }

    fn follow(&mut self, mouse: &Mouse, surface: &Surface) {
        let is_dragging = self.pointer.is_some_and(|last| last.grip != Grip::Hover);
        if !is_dragging || self.pane >= surface.panes {
            self.pane = surface.pane_at(mouse.pixel[0]);
        }
        if mouse.is_inside || is_dragging || mouse.grip != Grip::Hover {
            self.point(surface.at_pixel(mouse.pixel, self.pane, mouse.grip));
        }
    }

    fn point(&mut self, mut sample: Pointer) {
        sample.twist = self.twist;
        if self.pointer.replace(sample) != Some(sample) {
            self.samples.push_back(sample);
        }
    }

    /// The next tick's input, which leaves a fair share of the samples for the ticks after it.
    pub fn input(&mut self, ticks_left: usize) -> Input {
        let mut down = mem::take(&mut self.tapped);
        down.extend(self.held.iter().filter(|it| !it.1).map(|it| it.0));
        let axis = |[less, more]: [Key; 2]| {
            i8::from(down.contains(&more)) - i8::from(down.contains(&less))
        };

        let mut input = Input::default();
        input.buttons = (down.iter()).fold(Buttons::NONE, |all, &key| all | keys::button(key));
        input.zoom = Fx::saturating_from_num(mem::take(&mut self.wheel)).saturating_to_num();
        self.lean = match STICK.map(axis) {
            [0, 0] => 0,
            _ => self.lean.saturating_add(STICK_RAMP).max(STICK_START),
        };
        input.stick = STICK.map(|keys| axis(keys) * self.lean);
        if axis(TWIST) != 0 {
            self.twist = self.twist.wrapping_add(axis(TWIST) * TWIST_SPEED);
            self.point(self.pointer.unwrap_or_default());
        }
        let share = self.samples.len().div_ceil(ticks_left);
        self.samples.drain(..share).for_each(|it| input.push(it));
        input
    }
}

#[cfg(test)]
mod tests {
    use halation_core::image::Size;

    use super::*;

    const SURFACE: Surface = Surface {
        size: Size::new(600, 200).unwrap(),
        magnification: 1,
        aspect: Fx::ONE,
        panes: 1,
    };

    fn observe(controls: &mut Controls, events: Events) -> Vec<Action> {
        controls.observe(&events, &SURFACE)
    }

    fn moves(moves: &[(f32, Grip)]) -> Events {
        let mouse = moves.iter().map(|&(x, grip)| Mouse {
            pixel: [x, 9.0],
            is_inside: x >= 0.0,
            grip,
        });
        Events {
            mouse: mouse.collect(),
            ..Events::default()
        }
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
        assert_eq!(controls.input(1).buttons, Buttons::LEFT);
        assert_eq!(controls.input(1).buttons, Buttons::NONE);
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
        assert_eq!(controls.input(1).buttons, Buttons::UP);
        let away = Events {
            lost_focus: true,
            ..Events::default()
        };
        observe(controls, away);
        assert_eq!(controls.input(1).buttons, Buttons::NONE);
    }

    #[test]
    fn only_a_drag_follows_the_mouse_out_of_the_window() {
        let controls = &mut Controls::default();
        let mut samples = |x, grip| {
            observe(controls, moves(&[(x, grip)]));
            controls.input(1).pointer().len()
        };
        assert_eq!(samples(-5.0, Grip::Hover), 0);
        assert_eq!(samples(5.0, Grip::Primary), 1);
        assert_eq!(samples(5.0, Grip::Primary), 0);
        assert_eq!(samples(-5.0, Grip::Primary), 1);
        assert_eq!(samples(-5.0, Grip::Hover), 1);
        assert_eq!(samples(-9.0, Grip::Hover), 0);
    }

    #[test]
    fn every_sample_of_a_slow_frame_is_used_and_its_ticks_share_them() {
        let controls = &mut Controls::default();
        let stroke = [1.0, 2.0, 3.0, 4.0, 5.0].map(|x| (x, Grip::Primary));
        observe(controls, moves(&stroke));
        let counts = [3, 2, 1].map(|left| controls.input(left).pointer().len());
        assert_eq!(counts, [2, 2, 1]);
    }

    #[test]
    fn each_pane_points_at_what_it_shows_and_a_drag_stays_in_its_own() {
        let controls = &mut Controls::default();
        let events = [
            (99.5, Grip::Hover),
            (499.5, Grip::Primary),
            (299.5, Grip::Primary),
        ];
        controls.observe(
            &moves(&events),
            &Surface {
                panes: 3,
                ..SURFACE
            },
        );
        let input = controls.input(1);
        let across: Vec<_> = input.pointer().iter().map(|it| it.position[0]).collect();
        assert_eq!(across, [0, 0, -2]);
    }

    #[test]
    fn the_arrows_belong_to_the_parameters_while_those_are_open() {
        let controls = &mut Controls::default();
        let down = [Key::Tab, Key::LeftShift, Key::Left].map(|key| (key, true));
        let actions = observe(controls, keys(&down));
        assert_eq!(actions, [Action::Dials, Action::Adjust(-5)]);
        assert_eq!(controls.input(1).buttons, Buttons::NONE);
    }

    #[test]
    fn keys_lean_the_stick_further_while_held_and_twist_the_pointer() {
        let controls = &mut Controls::default();
        observe(
            controls,
            keys(&[(Key::J, true), (Key::I, true), (Key::O, true)]),
        );
        assert_eq!(controls.input(1).stick, [-24, 24]);
        let later = (1..30).map(|_| controls.input(1)).last().unwrap();
        assert_eq!((later.stick, later.pointer()[0].twist), ([-127, 127], 30));
    }
}
