//! The built-in scenes in turn. The tour moves on by itself, until the user takes a hand in a scene.

use halation_core::stage::{Buttons, Grip, Input};
use halation_packer::{BUILT_IN, BuiltIn};

/// How long a scene is shown, in ticks.
const STAY: u32 = 20 * 60;
/// How long its introduction is.
const INTRODUCTION: u32 = 7 * 60;
/// The ticks from black and back to it. The next scene is packed in the dark.
const FADE: u32 = 24;

/// Where the tour has got to.
#[derive(Default)]
pub struct Tour {
    place: usize,
    ticks: u32,
    is_held: bool,
}

impl Tour {
    /// The scene on show.
    pub fn scene(&self) -> &'static BuiltIn {
        &BUILT_IN[self.place]
    }

    /// Which of how many that is.
    pub fn position(&self) -> String {
        format!("{} of {}", self.place + 1, BUILT_IN.len())
    }

    /// Goes to the next scene, or from the last to the first.
    pub fn advance(&mut self) {
        *self = Self {
            place: (self.place + 1) % BUILT_IN.len(),
            ..Self::default()
        };
    }

    /// Stays at this scene until the user asks for the next.
    pub fn hold(&mut self) {
        self.is_held = true;
    }

    /// Follows a tick of the scene. A pointer that only passes over it holds nothing.
    pub fn tick(&mut self, input: &Input) {
        self.ticks = self.ticks.saturating_add(1);
        self.is_held |= input.held() != [Buttons::NONE; _]
            || input.stick != [0; 2]
            || input.zoom != 0
            || input.pointer().iter().any(|it| it.grip != Grip::Hover);
    }

    /// Whether the scene is still being introduced.
    pub fn is_new(&self) -> bool {
        self.ticks < INTRODUCTION
    }

    /// How much of the stay has passed, from 0 to 1, unless the tour is held.
    pub fn progress(&self) -> Option<f32> {
        (!self.is_held).then(|| self.ticks.min(STAY) as f32 / STAY as f32)
    }

    /// Whether it is time for the next scene.
    pub fn is_due(&self) -> bool {
        !self.is_held && self.ticks >= STAY
    }

    /// How bright the scene is, in 256ths, while it fades in or out.
    pub fn fade(&self) -> Option<u32> {
        let from_black = self.ticks.min(STAY.saturating_sub(self.ticks));
        (!self.is_held && from_black < FADE).then(|| from_black * 256 / FADE)
    }
}

#[cfg(test)]
mod tests {
    use halation_core::stage::Pointer;

    use super::*;

    /// A tour after a whole stay, in whose first tick the pointer had this grip.
    fn after_a_stay(grip: Grip) -> Tour {
        let (mut tour, mut first) = (Tour::default(), Input::default());
        first.push(Pointer {
            grip,
            ..Pointer::default()
        });
        tour.tick(&first);
        for _ in 1..STAY {
            assert!(!tour.is_due());
            tour.tick(&Input::default());
        }
        tour
    }

    #[test]
    fn left_alone_it_fades_out_and_moves_on() {
        let tour = after_a_stay(Grip::Hover);
        assert_eq!((tour.is_due(), tour.fade()), (true, Some(0)));
    }

    #[test]
    fn a_drag_holds_one_scene_and_not_the_next() {
        let mut tour = after_a_stay(Grip::Primary);
        assert_eq!((tour.is_due(), tour.fade()), (false, None));
        tour.advance();
        assert_eq!((tour.progress(), tour.is_new()), (Some(0.0), true));
    }
}
