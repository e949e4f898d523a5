//! What a remote sends.

use super::accelerometer::ten_bits;

/// The camera's width and height in pixels.
pub const CAMERA: [u16; 2] = [1024, 768];

/// The bright spots in the camera's pixels: x grows to the right and y upward, looking along the
/// remote. A spot's place in the list means nothing.
pub type Dots = [Option<[u16; 2]>; 4];

/// A button of the remote.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u16)]
pub enum Key {
    /// On the cross.
    Left = 0x0100,
    /// On the cross.
    Right = 0x0200,
    /// On the cross.
    Down = 0x0400,
    /// On the cross.
    Up = 0x0800,
    /// Under the thumb.
    A = 0x0008,
    /// The trigger.
    B = 0x0004,
    /// Left of Home.
    Minus = 0x0010,
    /// The one with a house on it.
    Home = 0x0080,
    /// Right of Home.
    Plus = 0x1000,
    /// The upper of the two at the end.
    One = 0x0002,
    /// The lower of them.
    Two = 0x0001,
}

impl Key {
    /// Each with the word or sign for it.
    pub const NAMED: [(Self, &'static str); 11] = [
        (Self::Left, "Left"),
        (Self::Right, "Right"),
        (Self::Up, "Up"),
        (Self::Down, "Down"),
        (Self::A, "A"),
        (Self::B, "B"),
        (Self::Minus, "-"),
        (Self::Home, "Home"),
        (Self::Plus, "+"),
        (Self::One, "1"),
        (Self::Two, "2"),
    ];
}

/// The buttons that are down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys(u16);

impl Keys {
    /// The other bits of the two bytes belong to the accelerometer.
    const MASK: u16 = 0x1f9f;

    /// Whether this one is among them.
    pub const fn holds(self, key: Key) -> bool {
        self.0 & key as u16 != 0
    }
}

impl FromIterator<Key> for Keys {
    fn from_iter<I: IntoIterator<Item = Key>>(keys: I) -> Self {
        Self(keys.into_iter().fold(0, |all, key| all | key as u16))
    }
}

/// The remote's account of itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status {
    /// Its own opinion that the batteries are nearly flat.
    pub low: bool,
    /// Something is plugged into it.
    pub extension: bool,
    /// The camera is on.
    pub camera: bool,
    /// The four lights, with the first in bit 0.
    pub lights: u8,
    /// About 200 with fresh batteries.
    pub battery: u8,
}

/// What follows the buttons in a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Body<'a> {
    /// The answer to a request for it, or news that an extension came or went.
    Status(Status),
    /// Part of the answer to a read.
    Memory {
        /// The low 16 bits of where it starts.
        address: u16,
        /// 0 if all went well.
        error: u8,
        /// Up to 16 bytes.
        bytes: &'a [u8],
    },
    /// The outcome of a request.
    Ack {
        /// The request's ID.
        request: u8,
        /// 0 if all went well.
        error: u8,
    },
    /// The sensors, as far as the reporting mode has them.
    Data {
        /// The report's ID.
        mode: u8,
        /// X, Y and Z in 10 bits.
        acceleration: Option<[u16; 3]>,
        /// Only the basic format is read, which modes 0x36 and 0x37 have.
        dots: Dots,
        /// The extension's first bytes.
        extension: Option<&'a [u8; 6]>,
    },
}

/// A checked view of an input report.
///
/// ```
/// use halation_core::wiimote::{Key, Report};
///
/// assert!(Report::new(&[0x30, 0x00, 0x08]).unwrap().keys.holds(Key::A));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Report<'a> {
    /// Every report has the buttons.
    pub keys: Keys,
    /// The rest.
    pub body: Body<'a>,
}

impl<'a> Report<'a> {
    /// No report is longer than this.
    pub const MAX_BYTES: usize = 22;

    /// Reads bytes that start with the report's ID. Padding is ignored. `None` if they are too
    /// few, or of a kind that is never asked for.
    pub fn new(bytes: &'a [u8]) -> Option<Self> {
        let (&[id, first, second], rest) = bytes.split_first_chunk()?;
        let body = match (id, rest) {
            (0x20, &[flags, _, _, battery, ..]) => Body::Status(Status {
                low: flags & 1 != 0,
                extension: flags & 2 != 0,
                camera: flags & 8 != 0,
                lights: flags >> 4,
                battery,
            }),
            (0x21, &[outcome, high, low, ref bytes @ ..]) => Body::Memory {
                address: u16::from_be_bytes([high, low]),
                error: outcome & 15,
                bytes: match outcome & 15 {
                    0 => bytes.get(..=usize::from(outcome >> 4))?,
                    _ => &[],
                },
            },
            (0x22, &[request, error, ..]) => Body::Ack { request, error },
            (0x30..=0x37, _) => data(id, [first, second], rest)?,
            _ => return None,
        };
        let keys = Keys(u16::from_be_bytes([first, second]) & Keys::MASK);
        Some(Self { keys, body })
    }
}

fn data(mode: u8, [first, second]: [u8; 2], mut rest: &[u8]) -> Option<Body<'_>> {
    let (mut acceleration, mut dots, mut extension) = (None, Dots::default(), None);
    if mode & 1 != 0 {
        let high: &[u8; 3];
        (high, rest) = rest.split_first_chunk()?;
        let low = [first >> 5, second >> 4 & 2, second >> 5 & 2];
        acceleration = Some([0, 1, 2].map(|i| ten_bits(high[i], low[i])));
    }
    if mode >= 0x36 {
        for pair in dots.as_chunks_mut().0 {
            let bytes;
            (bytes, rest) = rest.split_first_chunk()?;
            *pair = two_dots(bytes);
        }
    }
    if mode == 0x32 || mode >= 0x34 {
        extension = Some(rest.first_chunk()?);
    }
    Some(Body::Data {
        mode,
        acceleration,
        dots,
        extension,
    })
}

fn two_dots(&[x1, y1, high, x2, y2]: &[u8; 5]) -> [Option<[u16; 2]>; 2] {
    [(x1, y1, high >> 4), (x2, y2, high)].map(|(x, y, high)| {
        let dot = [[high & 3, x], [high >> 2 & 3, y]].map(u16::from_be_bytes);
        // A camera that is not yet running sends zeros.
        (dot[1] < CAMERA[1] && dot != [0; 2]).then_some(dot)
    })
}
