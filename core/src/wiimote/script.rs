//! The requests that set a remote up, and which of them are still to do.

use super::Packet;
use super::nunchuk::{CALIBRATION_REGISTER, ID_REGISTER, SET_UP};

pub const RUMBLE: u8 = 0x10;
pub const LIGHTS: u8 = 0x11;
pub const MODE: u8 = 0x12;
pub const STATUS: u8 = 0x15;
pub const CAMERA_SWITCHES: [u8; 2] = [0x13, 0x1a];
const WRITE: u8 = 0x16;
const READ: u8 = 0x17;

/// In a request's second byte: "on", or for a mode "continuous", or for memory "registers".
pub const ON: u8 = 0x04;
const ACK: u8 = 0x02;

/// In an address's top byte. Without it the address is the EEPROM's, which is never written.
const REGISTERS: u32 = (ON as u32) << 24;
const CAMERA: u32 = REGISTERS | 0xb0_0000;
const EXTENSION: u32 = REGISTERS | 0xa4_0000;

/// What a read is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Calibration,
    ExtensionId,
    ExtensionCalibration,
}

/// A request that has an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    SwitchOn(u8),
    Write(u32, &'static [u8]),
    Read(u32, u8, Subject),
}

/// In the order that they are sent. The camera is first, so that pointing waits for nothing else.
const STEPS: [Step; 13] = [
    Step::SwitchOn(CAMERA_SWITCHES[0]),
    Step::SwitchOn(CAMERA_SWITCHES[1]),
    Step::Write(CAMERA | 0x30, &[1]),
    // The Wii's usual sensitivity, 3 of 5.
    Step::Write(CAMERA, &[2, 0, 0, 0x71, 1, 0, 0xaa, 0, 0x64]),
    Step::Write(CAMERA | 0x1a, &[0x63, 3]),
    // The basic format, which leaves room for a Nunchuk in the same report.
    Step::Write(CAMERA | 0x33, &[1]),
    Step::Write(CAMERA | 0x30, &[8]),
    Step::Read(0x16, 10, Subject::Calibration),
    Step::Read(0x20, 10, Subject::Calibration),
    Step::Write(EXTENSION | SET_UP[0][0] as u32, &[SET_UP[0][1]]),
    Step::Write(EXTENSION | SET_UP[1][0] as u32, &[SET_UP[1][1]]),
    Step::Read(EXTENSION | ID_REGISTER as u32, 6, Subject::ExtensionId),
    Step::Read(
        EXTENSION | CALIBRATION_REGISTER as u32,
        16,
        Subject::ExtensionCalibration,
    ),
];

impl Step {
    pub const fn id(self) -> u8 {
        match self {
            Self::SwitchOn(id) => id,
            Self::Write(..) => WRITE,
            Self::Read(..) => READ,
        }
    }

    pub fn packet(self) -> Packet {
        let mut packet = Packet::from_array([self.id()]);
        match self {
            Self::SwitchOn(_) => packet.extend([ON | ACK]),
            Self::Write(address, bytes) => {
                packet.extend(address.to_be_bytes());
                packet.extend([bytes.len() as u8]);
                packet.extend((0..16).map(|i| bytes.get(i).copied().unwrap_or(0)));
            }
            Self::Read(address, length, _) => {
                packet.extend(address.to_be_bytes().into_iter().chain([0, length]));
            }
        }
        packet
    }
}

/// A set of [`STEPS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Agenda(u16);

impl Agenda {
    pub const CAMERA: Self = Self(0x7f);
    pub const CALIBRATION: Self = Self(3 << 7);
    pub const EXTENSION: Self = Self(15 << 9);

    pub fn next(self) -> Option<Step> {
        STEPS.get(self.0.trailing_zeros() as usize).copied()
    }

    pub const fn finish_next(&mut self) {
        self.0 &= self.0.wrapping_sub(1);
    }

    pub const fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub const fn remove(&mut self, other: Self) {
        self.0 &= !other.0;
    }

    pub const fn has_any(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}
