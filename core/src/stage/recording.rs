//! Each tick's input as bytes. docs/formats.md gives the layout.

use core::{fmt, iter};

use fixed::types::{I4F12, I8F8};

use super::{Buttons, Grip, Input, Pointer};

const MAGIC: [u8; 8] = *b"HALINPUT";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 20;
const SAMPLE_BYTES: usize = 5;
const MAX_TICK_BYTES: usize = 5 + SAMPLE_BYTES * Input::MAX_SAMPLES;
/// In a tick's first byte, beside the number of samples: buttons and zoom follow.
const HAS_CONTROLS: u8 = 0x80;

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
        let has_controls = input.buttons != Buttons::NONE || input.zoom != 0;
        let first = input.pointer().len() as u8 | if has_controls { HAS_CONTROLS } else { 0 };
        let controls = [input.buttons.bits().to_le_bytes(), input.zoom.to_le_bytes()];
        let samples = input.pointer().iter().flat_map(|sample| {
            let [[a, b], [c, d]] = sample.position.map(I4F12::to_le_bytes);
            [a, b, c, d, sample.grip as u8]
        });
        iter::once(first)
            .chain(controls.into_iter().flatten().filter(|_| has_controls))
            .chain(samples)
            .collect()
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
    let samples = usize::from(first & !HAS_CONTROLS);
    if samples > Input::MAX_SAMPLES {
        return Err(RecordingError::Damaged);
    }
    let mut input = Input::default();
    if first & HAS_CONTROLS != 0 {
        input.buttons = Buttons::from_bits(u16::from_le_bytes(take(bytes)?));
        input.zoom = I8F8::from_le_bytes(take(bytes)?);
    }
    for _ in 0..samples {
        let position = [take(bytes)?, take(bytes)?].map(I4F12::from_le_bytes);
        let grip = match take(bytes)? {
            [0] => Grip::Hover,
            [1] => Grip::Primary,
            [2] => Grip::Secondary,
            _ => return Err(RecordingError::Damaged),
        };
        input.push(Pointer { position, grip });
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
        for i in 0..20 {
            let position = [i * 100, -i].map(I4F12::from_bits);
            let grip = [Grip::Hover, Grip::Primary, Grip::Secondary][i as usize % 3];
            input.push(Pointer { position, grip });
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
        assert_eq!(busy().pointer()[15].position[0].to_bits(), 1900);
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
        assert_eq!(changed(HEADER_BYTES, 17), Some(RecordingError::Damaged));
        assert_eq!(changed(good.len() - 1, 3), Some(RecordingError::Damaged));
        let cut = Recording::new(&good[..good.len() - 1]);
        assert_eq!(cut.err(), Some(RecordingError::Truncated));
    }
}
