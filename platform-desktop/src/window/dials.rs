//! The list of a scene's parameters, and the turning of them.

use std::collections::{BTreeMap, VecDeque};

use halation_core::math::Fx;
use halation_core::stage::{Parameter, Turn};

/// Which parameter is picked, and what has been done to them.
#[derive(Default)]
pub struct Dials {
    /// A line of the list.
    pub picked: usize,
    /// What each that has been turned was before.
    originals: BTreeMap<u16, Fx>,
    /// A tick takes one.
    pending: VecDeque<Turn>,
}

impl Dials {
    /// Moves down a list of `count`, and round from its end.
    pub fn pick(&mut self, lines: isize, count: usize) {
        self.picked = (self.picked as isize + lines).rem_euclid(count.max(1) as isize) as usize;
    }

    /// Turns the picked one of `all` by some steps.
    pub fn adjust(&mut self, all: &[Parameter], steps: i32) {
        let Some(it) = all.get(self.picked) else {
            return;
        };
        let waiting = self.pending.iter().find(|turn| turn.dial == it.dial);
        let start = waiting.map_or(it.value, |turn| turn.value);
        let [least, most] = it.range.map(Fx::to_num::<f64>);
        let value = (0..steps.abs()).fold(start.to_num(), |value: f64, _| {
            let step = match it.step > 0 {
                true => it.step.to_num(),
                false => step(value, most - least),
            };
            let next = ((value / step).round() + f64::from(steps.signum())) * step;
            next.max(least).min(most)
        });
        self.originals.entry(it.dial).or_insert(it.value);
        self.set(it.dial, Fx::saturating_from_num(value));
    }

    /// Puts the picked one back to what it was.
    pub fn restore(&mut self, all: &[Parameter]) {
        let dial = all.get(self.picked).map(|it| it.dial);
        if let Some((dial, value)) = dial.and_then(|dial| self.originals.remove_entry(&dial)) {
            self.set(dial, value);
        }
    }

    fn set(&mut self, dial: u16, value: Fx) {
        self.pending.retain(|turn| turn.dial != dial);
        self.pending.push_back(Turn { dial, value });
    }

    /// The next tick's turn.
    pub fn take_turn(&mut self) -> Option<Turn> {
        self.pending.pop_front()
    }

    /// Whether the user has turned this one.
    pub fn is_turned(&self, parameter: &Parameter) -> bool {
        self.originals.contains_key(&parameter.dial)
    }
}

/// 1, 2 or 5 times a power of ten. A range of thousands holds distances, which go by their size.
fn step(value: f64, range: f64) -> f64 {
    let finest = if range > 1000.0 { 0.05 } else { range / 100.0 };
    let wanted = (value.abs() / 16.0)
        .max(finest)
        .min(range / 50.0)
        .max(0.001);
    let power = 10f64.powf(wanted.log10().floor());
    let mut round = [5.0, 2.0].into_iter().map(|digit| digit * power);
    round.find(|&it| it <= wanted).unwrap_or(power)
}

/// A parameter's value as a scene file has it.
pub fn setting(parameter: &Parameter) -> String {
    let mut words = parameter.words.split_whitespace();
    match words.nth(parameter.value.saturating_to_num()) {
        Some(word) => format!("{word:?}"),
        None => number(parameter.value),
    }
}

/// A number as one would type it.
pub fn number(value: Fx) -> String {
    ((value.to_num::<f64>() * 1000.0).round() / 1000.0 + 0.0).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parameter(value: f64, range: [f64; 2]) -> [Parameter<'static>; 1] {
        [Parameter {
            dial: 7,
            name: "dof.focus",
            value: Fx::from_num(value),
            range: range.map(Fx::from_num),
            step: Fx::ZERO,
            words: "",
        }]
    }

    fn after(value: f64, range: [f64; 2], presses: &[i32]) -> String {
        let (mut dials, all) = (Dials::default(), parameter(value, range));
        presses.iter().for_each(|&steps| dials.adjust(&all, steps));
        let turn = dials.take_turn().unwrap();
        assert_eq!((turn.dial, dials.take_turn()), (7, None));
        number(turn.value)
    }

    #[test]
    fn steps_are_round_suit_the_value_and_stop_at_the_range() {
        assert_eq!(after(0.0, [-4.0, 4.0], &[1, 1, 1]), "0.15");
        assert_eq!(after(35.0, [-90.0, 90.0], &[-1]), "34");
        assert_eq!(after(3.0, [0.0, 8000.0], &[1]), "3.1");
        assert_eq!(after(1000.0, [0.0, 8000.0], &[1]), "1050");
        assert_eq!(after(0.1, [0.0, 1.0], &[-50]), "0");
        assert_eq!(after(1.0, [1.0, 1.0], &[1]), "1");
    }

    #[test]
    fn a_parameter_may_have_steps_and_words_of_its_own() {
        let (mut dials, [mut it]) = (Dials::default(), parameter(0.0, [0.0, 4.0]));
        (it.step, it.words) = (Fx::from_num(2), "none one two");
        dials.adjust(&[it], 1);
        it.value = dials.take_turn().unwrap().value;
        assert_eq!(setting(&it), r#""two""#);
    }

    #[test]
    fn restoring_goes_back_to_before_the_first_turn() {
        let mut dials = Dials::default();
        dials.adjust(&parameter(2.0, [0.0, 8.0]), 1);
        dials.adjust(&parameter(5.0, [0.0, 8.0]), 1);
        dials.restore(&parameter(6.0, [0.0, 8.0]));
        assert_eq!(dials.take_turn().unwrap().value, 2);
    }
}
