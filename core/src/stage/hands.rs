//! What the players are doing, given what they did before.

use fixed::types::{I4F12, I8F8};

use super::{Buttons, Grip, Input, Pointer};
use crate::math::Fx;

/// A cursor is drawn for so many ticks after its last sample.
const CURSOR_TICKS: u16 = 240;
/// What the stick moves the cursor by in a tick, for each of its 127 steps either way.
const STICK_SPEED: i16 = 1;
/// A press that is released within this distance is a click.
const CLICK_REACH: I4F12 = I4F12::lit("0.03");

/// A pointer's step from one sample to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    pub from: Pointer,
    pub to: Pointer,
    /// Where its grip last changed before this step.
    pub anchor: [I4F12; 2],
}

impl Touch {
    pub fn is_press(&self) -> bool {
        self.from.grip != Grip::Primary && self.to.grip == Grip::Primary
    }

    pub fn is_release(&self) -> bool {
        self.from.grip == Grip::Primary && self.to.grip != Grip::Primary
    }

    /// A release where the press was.
    pub fn is_click(&self) -> bool {
        let stayed = |i: usize| self.to.position[i].saturating_dist(self.anchor[i]) <= CLICK_REACH;
        self.is_release() && stayed(0) && stayed(1)
    }
}

/// One tick's input, as changes.
#[derive(Debug, Default)]
pub(super) struct Gestures {
    /// Oldest first. Every player is below [`Input::PLAYERS`].
    pub touches: heapless::Vec<Touch, { Input::MAX_SAMPLES + 1 }>,
    pub held: [Buttons; Input::PLAYERS],
    /// What went down in this tick.
    pub pressed: [Buttons; Input::PLAYERS],
    /// Notches of the wheel.
    pub wheel: I8F8,
    /// The stick, unless it steers a cursor.
    pub stick: [i8; 2],
}

impl Gestures {
    pub fn holds(&self, button: Buttons) -> bool {
        self.held.iter().any(|it| it.contains(button))
    }

    pub fn presses(&self, button: Buttons) -> bool {
        self.pressed.iter().any(|it| it.contains(button))
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Hand {
    pointer: Option<Pointer>,
    anchor: [I4F12; 2],
    held: Buttons,
    /// How much longer its cursor shows.
    cursor_ticks: u16,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hands([Hand; Input::PLAYERS]);

impl Hands {
    /// `aspect` is the picture's, if the scene takes the pointer.
    pub fn tick(&mut self, input: &Input, aspect: Option<Fx>) -> Gestures {
        let mut gestures = Gestures {
            held: input.held(),
            wheel: input.zoom,
            stick: if aspect.is_some() {
                [0; 2]
            } else {
                input.stick
            },
            ..Gestures::default()
        };
        let steered = aspect.and_then(|aspect| self.steer(input, aspect));
        for (player, hand) in self.0.iter_mut().enumerate() {
            gestures.pressed[player] = gestures.held[player].without(hand.held);
            hand.held = gestures.held[player];
            hand.cursor_ticks = hand.cursor_ticks.saturating_sub(1);
        }
        // The mouse has a cursor of its own.
        let samples = input.pointer().iter().map(|&it| (it, it.player > 0));
        for (to, has_cursor) in samples.chain(steered.map(|it| (it, true))) {
            let hand = &mut self.0[usize::from(to.player) % Input::PLAYERS];
            let grip = Grip::Hover;
            let from = hand.pointer.replace(to).unwrap_or(Pointer { grip, ..to });
            let anchor = hand.anchor;
            gestures.touches.extend([Touch { from, to, anchor }]);
            if from.grip != to.grip {
                hand.anchor = to.position;
            }
            hand.cursor_ticks = if has_cursor { CURSOR_TICKS } else { 0 };
        }
        gestures
    }

    /// The sample that the stick and its button make, if they are in use.
    fn steer(&self, input: &Input, aspect: Fx) -> Option<Pointer> {
        let presses = input.buttons.contains(Buttons::ACTION);
        let is_used = presses || self.0[0].held.contains(Buttons::ACTION) || input.stick != [0; 2];
        let last = self.0[0].pointer.unwrap_or_default();
        let limits = [aspect.max(Fx::ZERO).saturating_to_num(), I4F12::ONE];
        is_used.then(|| Pointer {
            position: [0, 1].map(|i| {
                let step = I4F12::from_bits(i16::from(input.stick[i]) * STICK_SPEED);
                (last.position[i].saturating_add(step)).clamp(-limits[i], limits[i])
            }),
            grip: if presses { Grip::Primary } else { Grip::Hover },
            ..last
        })
    }

    /// A player's latest sample.
    pub fn pointer(&self, player: u8) -> Option<Pointer> {
        self.0.get(usize::from(player))?.pointer
    }

    /// The pointers that the stage has to draw.
    pub fn cursors(&self) -> impl Iterator<Item = Pointer> {
        let shown = self.0.iter().filter(|hand| hand.cursor_ticks > 0);
        shown.filter_map(|hand| hand.pointer)
    }
}
