//! What the hand does while nobody else does.

use super::grip::Hand;
use crate::cartridge::sand::ToolRecord;
use crate::math::{Angle, Fx};

/// For so many ticks the hand goes to x and z, in hundredths of the box, held down or not.
type Move = (u8, [u8; 2], bool);

const SCOOP: &[Move] = &[
    (8, [20, 36], false),
    (28, [25, 40], true),
    (70, [50, 60], true),
    (30, [50, 60], false),
    (45, [58, 40], false),
    (150, [58, 40], true),
    (30, [58, 40], false),
];
const STAMP: &[Move] = &[
    (24, [14, 80], false),
    (90, [50, 82], true),
    (70, [80, 66], true),
    (90, [84, 24], true),
    (20, [84, 20], false),
];
const ROLL: &[Move] = &[
    (24, [14, 24], false),
    (55, [46, 18], true),
    (45, [70, 30], true),
    (40, [62, 54], true),
    (70, [22, 72], true),
    (20, [16, 72], false),
];
const DROP: &[Move] = &[
    (48, [44, 40], false),
    (4, [44, 40], true),
    (230, [44, 40], false),
];

/// `None` once a kind of tool has had its turn.
pub fn hand(kind: u16, mut tick: u32, side: Fx) -> Option<Hand> {
    let moves = match kind {
        ToolRecord::SCOOP => SCOOP,
        ToolRecord::STAMP => STAMP,
        ToolRecord::ROLL => ROLL,
        _ => DROP,
    };
    let mut before = moves.first()?;
    for next @ &(ticks, to, is_down) in moves {
        if tick < u32::from(ticks) {
            let (gone, left) = (tick as i32, i32::from(ticks) - tick as i32);
            let place = |i: usize| i32::from(before.1[i]) * left + i32::from(to[i]) * gone;
            return Some(Hand {
                target: [0, 1].map(|i| side / 100 / i32::from(ticks) * place(i)),
                tip: Angle::ZERO,
                is_down: is_down.into(),
                has_pressed: (is_down && !before.2 && tick == 0).into(),
            });
        }
        (before, tick) = (next, tick - u32::from(ticks));
    }
    None
}
