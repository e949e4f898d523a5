//! Each tick's input as bytes. docs/formats.md gives the layout.

use core::{fmt, iter};

use fixed::types::{I4F12, I8F8};

use super::{Buttons, Grip, Input, Pointer, Turn};
use crate::math::Fx;

const MAGIC: [u8; 8] = *b"HALINPUT";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 20;
const SAMPLE_BYTES: usize = 6;
const MAX_TICK_BYTES: usize = 21 + SAMPLE_BYTES * Input::MAX_SAMPLES;
/// In a tick's first byte, beside the number of samples: buttons, zoom and stick follow.
const HAS_CONTROLS: u8 = 0x80;
/// There too: a dial's turn follows.
const HAS_TURN: u8 = 0x40;

/// Why bytes are not a recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum RecordingError {
    /// They are some other kind of file.
    Foreign,
    /// A later version of Halation wrote them.
    Newer,
    /// They end in the middle of a tick.
    Truncated,
    /// They hold a value that is never written.
    Damaged,
}

impl fmt::Display for RecordingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Foreign => "this is not a Halation recording",
            Self::Newer => "a newer Halation made this recording; update to replay it",
            Self::Truncated => "the recording is truncated",
            Self::Damaged => "the recording is damaged",
        })
    }
}

impl core::error::Error for RecordingError {}

/// A checked view of a recording: a header, then one encoded [`Input`] for each tick.
///
/// ```
/// use halation_core::stage::{Input, Recording};
///
/// let mut bytes = Recording::header(7, 0xc0de).to_vec();
/// bytes.extend(Recording::encode(&Input::default()));
///
/// let recording = Recording::new(&bytes)?;
/// assert_eq!((recording.seed(), recording.ticks()), (7, 1));
/// # Ok::<(), halation_core::stage::RecordingError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Recording<'a> {
    seed: u32,
    checksum: u32,
    ticks: u32,
    body: &'a [u8],
}

impl<'a> Recording<'a> {
    /// The bytes that start a recording of a stage with this seed and cartridge checksum.
    pub fn header(seed: u32, checksum: u32) -> [u8; HEADER_BYTES] {
        let mut header = [0; HEADER_BYTES];
        let (magic, numbers) = header.split_at_mut(MAGIC.len());
        magic.copy_from_slice(&MAGIC);
        numbers.copy_from_slice(
            [VERSION, seed, checksum]
                .map(u32::to_le_bytes)
                .as_flattened(),
        );
        header
    }

    /// The bytes of one tick. A tick without input takes one.
    pub fn encode(input: &Input) -> heapless::Vec<u8, MAX_TICK_BYTES> {
        let mut bytes = heapless::Vec::from_array([input.pointer().len() as u8]);
        let held = input.held().map(|buttons| buttons.bits().to_le_bytes());
        let analog = [input.zoom.to_le_bytes(), input.stick.map(i8::cast_unsigned)];
        let controls = held.into_iter().chain(analog).flatten();
        if controls.clone().any(|byte| byte != 0) {
            bytes[0] |= HAS_CONTROLS;
            bytes.extend(controls);
        }
        if let Some(Turn { dial, value }) = input.turn {
            bytes[0] |= HAS_TURN;
            bytes.extend(dial.to_le_bytes().into_iter().chain(value.to_le_bytes()));
        }
        for sample in input.pointer() {
            let [[a, b], [c, d]] = sample.position.map(I4F12::to_le_bytes);
            let hand = sample.player << 2 | sample.grip as u8;
            bytes.extend([a, b, c, d, hand, sample.twist.cast_unsigned()]);
        }
        bytes
    }

    /// Checks every tick.
    ///
    /// # Errors
    /// See [`RecordingError`].
    pub fn new(bytes: &'a [u8]) -> Result<Self, RecordingError> {
        let mut body = bytes.strip_prefix(&MAGIC).ok_or(RecordingError::Foreign)?;
        match u32::from_le_bytes(take(&mut body)?) {
            VERSION => {}
            0 => return Err(RecordingError::Damaged),
            _ => return Err(RecordingError::Newer),
        }
        let seed = u32::from_le_bytes(take(&mut body)?);
        let checksum = u32::from_le_bytes(take(&mut body)?);
        let (mut rest, mut ticks) = (body, 0u32);
        while !rest.is_empty() {
            decode(&mut rest)?;
            ticks = ticks.saturating_add(1);
        }
        Ok(Self {
            seed,
            checksum,
            ticks,
            body,
        })
    }

    /// The seed that the stage had.
    pub const fn seed(&self) -> u32 {
        self.seed
    }

    /// The checksum of the cartridge that was playing.
    pub const fn checksum(&self) -> u32 {
        self.checksum
    }

    /// How many ticks it lasts.
    pub const fn ticks(&self) -> u32 {
        self.ticks
    }

    /// Each tick's input, in order.
    pub fn inputs(&self) -> impl Iterator<Item = Input> + use<'a> {
        let mut rest = self.body;
        iter::from_fn(move || decode(&mut rest).ok())
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], RecordingError> {
    let (first, rest) = bytes.split_first_chunk().ok_or(RecordingError::Truncated)?;
    *bytes = rest;
    Ok(*first)
}

fn decode(bytes: &mut &[u8]) -> Result<Input, RecordingError> {
    let [first] = take(bytes)?;
    let samples = usize::from(first & !(HAS_CONTROLS | HAS_TURN));
    if samples > Input::MAX_SAMPLES {
        return Err(RecordingError::Damaged);
    }
    let mut input = Input::default();
    if first & HAS_CONTROLS != 0 {
        for buttons in iter::once(&mut input.buttons).chain(&mut input.remotes) {
            *buttons = Buttons::from_bits(u16::from_le_bytes(take(bytes)?));
        }
        input.zoom = I8F8::from_le_bytes(take(bytes)?);
        input.stick = take(bytes)?.map(u8::cast_signed);
    }
    if first & HAS_TURN != 0 {
        let dial = u16::from_le_bytes(take(bytes)?);
        let value = Fx::from_le_bytes(take(bytes)?);
        input.turn = Some(Turn { dial, value });
    }
    for _ in 0..samples {
        let position = [take(bytes)?, take(bytes)?].map(I4F12::from_le_bytes);
        let [hand, twist] = take(bytes)?;
        let (player, grips) = (hand >> 2, [Grip::Hover, Grip::Primary, Grip::Secondary]);
        let grip = grips.get(usize::from(hand & 3));
        let grip = grip.filter(|_| usize::from(player) < Input::PLAYERS);
        input.push(Pointer {
            position,
            grip: *grip.ok_or(RecordingError::Damaged)?,
            player,
            twist: twist.cast_signed(),
        });
    }
    Ok(input)
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;

    fn busy() -> Input {
        let mut input = Input::default();
        (input.buttons, input.zoom) = (Buttons::LEFT | Buttons::RESET, I8F8::lit("-1.5"));
        (input.remotes[3], input.stick) = (Buttons::UNDO, [-127, 3]);
        input.turn = Some(Turn {
            dial: 300,
            value: Fx::PI,
        });
        for i in 0..40 {
            let position = [i * 100, -i].map(I4F12::from_bits);
            let grip = [Grip::Hover, Grip::Primary, Grip::Secondary][i as usize % 3];
            let (player, twist) = (i as u8 % 5, -i as i8);
            input.push(Pointer {
                position,
                grip,
                player,
                twist,
            });
        }
        input
    }

    fn recorded(inputs: &[Input]) -> Vec<u8> {
        let ticks = inputs.iter().flat_map(Recording::encode);
        Recording::header(9, 0xc0de)
            .into_iter()
            .chain(ticks)
            .collect()
    }

    #[test]
    fn inputs_come_back_as_they_went_in() {
        let inputs = [Input::default(), busy(), Input::default()];
        let bytes = recorded(&inputs);
        assert_eq!(bytes.len(), HEADER_BYTES + 1 + MAX_TICK_BYTES + 1);
        let recording = Recording::new(&bytes).unwrap();
        assert_eq!((recording.seed(), recording.ticks()), (9, 3));
        assert!(recording.inputs().eq(inputs));
    }

    #[test]
    fn a_full_tick_keeps_its_latest_sample() {
        assert_eq!(busy().pointer()[31].position[0].to_bits(), 3900);
    }

    #[test]
    fn each_fault_has_its_own_error() {
        let good = recorded(&[busy()]);
        let changed = |at: usize, byte| {
            let mut bytes = good.clone();
            bytes[at] = byte;
            Recording::new(&bytes).err()
        };
        assert_eq!(changed(0, b'X'), Some(RecordingError::Foreign));
        assert_eq!(changed(8, 2), Some(RecordingError::Newer));
        assert_eq!(changed(HEADER_BYTES, 33), Some(RecordingError::Damaged));
        assert_eq!(changed(good.len() - 2, 3), Some(RecordingError::Damaged));
        let cut = Recording::new(&good[..good.len() - 1]);
        assert_eq!(cut.err(), Some(RecordingError::Truncated));
    }
}
