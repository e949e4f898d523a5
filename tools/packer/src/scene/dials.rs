//! Stores keyframes, and the parameters that the user may turn.

use glam::DVec3;
use halation_core::cartridge::{Dial, DialRecord, Key, Track};

use super::keyed::{Ease, Keyed, Repeat};
use super::values::Number;
use crate::studio::fixed;
use crate::writer::Writer;

impl Writer {
    /// A parameter that the window can turn within its key's range. `name` is `table.key`.
    pub fn dial<const MIN: i32, const MAX: i32, const PER: i32>(
        &mut self,
        name: &str,
        given: Option<&Keyed<Number<MIN, MAX, PER>>>,
        default: f64,
    ) -> Dial {
        let keyed = given.map_or(Keyed::constant(default), |given| given.map(|it| it.0));
        self.named_dial(name, &keyed, [f64::from(MIN) / f64::from(PER), MAX.into()])
    }

    pub fn named_dial(&mut self, name: &str, keyed: &Keyed<f64>, range: [f64; 2]) -> Dial {
        let value = fixed(*keyed.first());
        let record = DialRecord {
            name: self.store(name.as_bytes()),
            value,
            range: range.map(fixed),
            track: self.track(keyed),
            ..bytemuck::Zeroable::zeroed()
        };
        Dial {
            value,
            record: self.push(record),
        }
    }

    /// A parameter that only its keyframes move.
    pub fn moving(&mut self, keyed: &Keyed<f64>) -> Dial {
        match keyed.keys[..] {
            [(_, value)] => Dial::fixed(fixed(value)),
            _ => self.named_dial("", keyed, [0.0; 2]),
        }
    }

    pub fn moving_vector(&mut self, keyed: &Keyed<DVec3>) -> [Dial; 3] {
        [0, 1, 2].map(|axis| self.moving(&keyed.map(|it| it[axis])))
    }

    /// How many keys it stores depends only on the times, so x, y and z get as many each.
    pub fn track(&mut self, keyed: &Keyed<f64>) -> Track {
        let mut points = keyed.keys.clone();
        let [_, .., (end, _)] = points[..] else {
            return Track::EMPTY;
        };
        if keyed.repeat == Repeat::Swing {
            points.extend(
                keyed
                    .keys
                    .iter()
                    .rev()
                    .skip(1)
                    .map(|&(at, it)| (2 * end - at, it)),
            );
        }
        if keyed.ease == Ease::Step {
            let before = |pair: &[(u32, f64)]| (pair[1].0 - 1, pair[0].1);
            points.extend(points.windows(2).map(before).collect::<Vec<_>>());
            points.sort_by_key(|it| it.0);
            points.dedup_by_key(|it| it.0);
        }
        let first_key = self.count::<Key>();
        for (index, &(tick, value)) in points.iter().enumerate() {
            let (next_tick, next) = *points.get(index + 1).unwrap_or(&(tick, value));
            let third = f64::from(next_tick - tick) / 3.0;
            let slope = |index| slope(&points, index, keyed.repeat == Repeat::Loop);
            let handles = match keyed.ease {
                Ease::Smooth if third > 0.0 => [
                    value + third * slope(index),
                    next - third * slope(index + 1),
                ],
                _ => [(2.0 * value + next) / 3.0, (value + 2.0 * next) / 3.0],
            };
            self.push(Key {
                tick,
                value: fixed(value),
                handles: handles.map(fixed),
            });
        }
        Track {
            first_key,
            key_count: points.len() as u32,
            period: match keyed.repeat {
                Repeat::Loop => end,
                Repeat::Swing => 2 * end,
                Repeat::Once => 0,
            },
        }
    }
}

/// The harmonic mean of the slopes on both sides of a key, which keeps the curve from overshooting.
/// It starts and ends at rest, unless it loops back to where it began.
fn slope(points: &[(u32, f64)], index: usize, loops: bool) -> f64 {
    let last = points.len() - 1;
    let after =
        |i: usize| (points[i + 1].1 - points[i].1) / f64::from(points[i + 1].0 - points[i].0);
    let (before, after) = match index % last {
        0 if loops && points[0].1 == points[last].1 => (after(last - 1), after(0)),
        0 => return 0.0,
        _ => (after(index - 1), after(index)),
    };
    if before * after > 0.0 {
        2.0 * before * after / (before + after)
    } else {
        0.0
    }
}
