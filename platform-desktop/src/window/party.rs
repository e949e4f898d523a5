//! The remotes as players 1 to 4 of the stage's input.

use std::collections::VecDeque;
use std::mem;

use halation_core::stage::{Buttons, Grip, Input, Pointer};
use halation_core::wiimote::Source;
use halation_core::wiimote::nunchuk::Nunchuk;

use super::surface::Surface;
use crate::remotes::{Holder, News, Reading, SEATS};

#[derive(Default)]
struct Guest {
    holder: Holder,
    /// Buttons that went down since the last tick. Even the shortest tap lasts one.
    tapped: Buttons,
    pointer: Option<Pointer>,
    nunchuk: Option<Nunchuk>,
}

/// What the remotes have done that no tick has taken yet.
#[derive(Default)]
pub struct Party {
    guests: [Guest; SEATS],
    samples: VecDeque<Pointer>,
    notches: i8,
}

impl Party {
    /// Takes in a frame's news, and says whether someone asked for the next scene.
    pub fn observe(&mut self, news: &[(usize, News)], surface: &Surface) -> bool {
        // What is left over came during a pause. Only where it ended still matters.
        let left_over = mem::take(&mut self.samples);
        let last = |player| left_over.iter().rfind(|it| it.player == player).copied();
        self.samples.extend((1..=SEATS as u8).filter_map(last));
        self.notches = 0;
        for guest in &mut self.guests {
            guest.tapped = Buttons::NONE;
        }

        let mut next_scene = false;
        for &(seat, news) in news {
            if let News::Read(reading) = news {
                next_scene |= self.read(seat, reading, surface);
            } else if let Some(last) = mem::take(&mut self.guests[seat]).pointer {
                let grip = Grip::Hover;
                self.samples.push_back(Pointer { grip, ..last });
            }
        }
        next_scene
    }

    fn read(&mut self, seat: usize, Reading { sample, aim }: Reading, surface: &Surface) -> bool {
        let guest = &mut self.guests[seat];
        let presses = guest.holder.press(sample.keys);
        guest.tapped = guest.tapped | presses.buttons;
        guest.nunchuk = sample.nunchuk;
        self.notches = self.notches.saturating_add(presses.notches);

        let pointer = Pointer {
            player: seat as u8 + 1,
            twist: (aim.roll.turns.to_num::<f32>() * 256.0).round() as i32 as i8,
            ..surface.at_aim(aim.position, guest.holder.grip())
        };
        // A remote that lies on the table sends nothing, so its cursor goes away.
        let is_aimed = matches!(aim.source, Source::Bar | Source::OneLight);
        if guest.pointer.replace(pointer) != Some(pointer) || is_aimed {
            self.samples.push_back(pointer);
        }
        presses.next_scene
    }

    /// Adds to a tick's input, leaving a fair share of the samples for the ticks after it.
    pub fn add_to(&mut self, input: &mut Input, ticks_left: usize) {
        let share = self.samples.len().div_ceil(ticks_left);
        self.samples.drain(..share).for_each(|it| input.push(it));
        input.zoom = input
            .zoom
            .saturating_add(mem::take(&mut self.notches).into());
        for (buttons, guest) in input.remotes.iter_mut().zip(&mut self.guests) {
            *buttons = guest.holder.buttons() | mem::take(&mut guest.tapped);
        }
        // As on a board, a Nunchuk is player 0's.
        for nunchuk in self.guests.iter().filter_map(|guest| guest.nunchuk) {
            input.stick = [0, 1].map(|i| input.stick[i].saturating_add(nunchuk.stick[i]).max(-127));
            for (is_down, button) in [(nunchuk.z, Buttons::ACTION), (nunchuk.c, Buttons::TOOL)] {
                if is_down {
                    input.buttons = input.buttons | button;
                }
            }
        }
    }
}
