//! What the hand does while nobody else does.

use super::grip::Hand;
use crate::cartridge::sand::ToolRecord;
use crate::math::{Angle, Fx};

/// For so many ticks the hand goes to x and z, in hundredths of the box, held down or not.
type Move = (u8, [u8; 2], bool);

const SCOOP: &[Move] = &[
    (8, [17, 22], false),
    (28, [20, 23], true),
    (70, [46, 30], true),
    (30, [46, 30], false),
    (45, [60, 22], false),
    (150, [60, 22], true),
    (30, [60, 22], false),
];
const STAMP: &[Move] = &[
    (24, [18, 80], false),
    (110, [54, 79], true),
    (100, [86, 68], true),
    (20, [86, 68], false),
];
const ROLL: &[Move] = &[
    (24, [13, 57], false),
    (80, [48, 56], true),
    (90, [88, 42], true),
    (20, [88, 42], false),
];
const DROP: &[Move] = &[
    (48, [46, 46], false),
    (4, [46, 46], true),
    (230, [46, 46], false),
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
