//! Seeded chance, and a user who presses everything.

use halation_core::math::{Fx, Random};
use halation_core::stage::{Buttons, Grip, Input, Pointer, Turn};

/// Random choices that repeat for a seed.
#[derive(Clone, Debug)]
pub struct Dice(Random);

impl Dice {
    /// Each seed gives its own choices.
    pub const fn new(seed: u32) -> Self {
        Self(Random::new(seed))
    }

    /// Any 32 bits.
    pub const fn word(&mut self) -> u32 {
        self.0.word()
    }

    /// From 0 to `limit - 1`, or 0 if the limit is.
    pub const fn below(&mut self, limit: usize) -> usize {
        ((self.word() as u64 * limit as u64) >> 32) as usize
    }

    /// From 1 to `most`, with each length of number as likely as another.
    pub fn count(&mut self, most: usize) -> usize {
        let bits = self.below(most.ilog2() as usize + 2);
        1 + self.below(most.min(1 << bits))
    }

    /// True once in so many times.
    pub const fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    /// One of some things.
    pub const fn pick<'a, T>(&mut self, things: &'a [T]) -> &'a T {
        &things[self.below(things.len())]
    }

    /// A number of so many bits, which is as often an extreme as one of any length.
    pub fn wild(&mut self, bits: u32) -> i32 {
        let (least, power) = (i32::MIN >> (32 - bits), 1 << self.below(bits as usize - 1));
        match self.one_in(2) {
            true => *self.pick(&[0, 1, -1, least, !least, power, power - 1, -power]),
            false => self.word() as i32 >> (31 - self.below(bits as usize)),
        }
    }
}

/// Endless input from five players. They hold buttons and drag for a while, as people do, and now
/// and then leap to the ends of every range.
#[derive(Clone, Debug)]
pub struct Monkey {
    dice: Dice,
    held: [Buttons; Input::PLAYERS],
    pointers: [Pointer; Input::PLAYERS],
    stick: [i8; 2],
}

impl Monkey {
    /// Each seed gives its own input.
    pub fn new(seed: u32) -> Self {
        Self {
            dice: Dice::new(seed),
            held: Default::default(),
            pointers: Default::default(),
            stick: [0; 2],
        }
    }

    fn sample(&mut self, player: usize) -> Pointer {
        let (dice, pointer) = (&mut self.dice, &mut self.pointers[player]);
        let way = dice.below(40);
        for axis in &mut pointer.position {
            *axis = bytemuck::cast(match way {
                0 => dice.wild(16) as i16,
                1..5 => dice.word() as i16 / 8,
                _ => axis.to_bits().saturating_add(dice.wild(10) as i16),
            });
        }
        if dice.one_in(6) {
            pointer.grip =
                *dice.pick(&[Grip::Hover, Grip::Primary, Grip::Primary, Grip::Secondary]);
            pointer.twist = dice.wild(8) as i8;
        }
        pointer.player = player as u8;
        *pointer
    }
}

impl Iterator for Monkey {
    type Item = Input;

    fn next(&mut self) -> Option<Input> {
        let (dice, mut input) = (&mut self.dice, Input::default());
        for held in &mut self.held {
            if dice.one_in(8) {
                let [one, any] = [1 << dice.below(16), dice.word() as u16];
                *held = Buttons::from_bits(*dice.pick(&[0, 0, 0, 0, one, one, one, any]));
            }
        }
        if dice.one_in(20) {
            self.stick = [(); 2].map(|()| dice.wild(8) as i8);
        }
        let [buttons, remotes @ ..] = self.held;
        (input.buttons, input.remotes, input.stick) = (buttons, remotes, self.stick);
        if dice.one_in(20) {
            input.zoom = bytemuck::cast(dice.wild(16) as i16);
        }
        input.turn = dice.one_in(10).then(|| Turn {
            dial: dice.below(64) as u16,
            value: Fx::from_bits(dice.wild(32)),
        });
        for _ in 1..dice.count(2 * Input::MAX_SAMPLES) {
            let player = self.dice.count(Input::PLAYERS) - 1;
            input.push(self.sample(player));
        }
        Some(input)
    }
}
