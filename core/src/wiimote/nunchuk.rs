//! The Nunchuk. Its registers are the same on an I2C bus as behind a Wii Remote.
//!
//! ```
//! use halation_core::wiimote::nunchuk::{Calibration, Nunchuk};
//!
//! let report = [0xff, 0x80, 0x80, 0x80, 0xb3, 0b10];
//! let nunchuk = Nunchuk::decode(&report, &Calibration::default()).unwrap();
//! assert_eq!((nunchuk.stick, nunchuk.z, nunchuk.c), ([127, 0], true, false));
//! ```

/// Its address on an I2C bus.
pub const I2C_ADDRESS: u8 = 0x52;
/// The registers and values that start it without encryption, in order.
pub const SET_UP: [[u8; 2]; 2] = [[0xf0, 0x55], [0xfb, 0x00]];
/// Where the six bytes for [`Nunchuk::decode`] start.
pub const REPORT_REGISTER: u8 = 0x00;
/// Where the sixteen bytes for [`Calibration::new`] start.
pub const CALIBRATION_REGISTER: u8 = 0x20;
/// Where the six bytes for [`is_nunchuk`] start.
pub const ID_REGISTER: u8 = 0xfa;

/// A stick at rest wanders by a few counts.
const DEAD_ZONE: i32 = 10;
/// A stored end of the stick's travel that is nearer to the centre than this is not believed.
const LEAST_TRAVEL: u8 = 40;

/// Whether an extension's ID is a Nunchuk's. The first four bytes vary between genuine ones.
pub fn is_nunchuk(id: &[u8; 6]) -> bool {
    id.ends_with(&[0, 0])
}

/// The counts at one axis's ends and centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Travel {
    least: u8,
    centre: u8,
    most: u8,
}

impl Travel {
    const USUAL: Self = Self {
        least: 0x20,
        centre: 0x80,
        most: 0xe0,
    };

    fn new([most, least, centre]: [u8; 3]) -> Self {
        let shorter = centre
            .saturating_sub(least)
            .min(most.saturating_sub(centre));
        if shorter < LEAST_TRAVEL {
            return Self::USUAL;
        }
        Self {
            least,
            centre,
            most,
        }
    }

    fn lean(self, count: u8) -> i8 {
        let (end, sign) = if count < self.centre {
            (self.least, -1)
        } else {
            (self.most, 1)
        };
        let beyond_rest = |it: u8| (i32::from(it.abs_diff(self.centre)) - DEAD_ZONE).max(0);
        (sign * (127 * beyond_rest(count) / beyond_rest(end)).min(127)) as i8
    }
}

/// The range of one Nunchuk's stick. The default suits any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Calibration([Travel; 2]);

impl Default for Calibration {
    fn default() -> Self {
        Self([Travel::USUAL; 2])
    }
}

impl Calibration {
    /// Reads the stored block. Copies and some genuine units store nonsense, and get the default.
    pub fn new(block: &[u8; 16]) -> Self {
        let [body @ .., checksum, _] = *block;
        if body.into_iter().fold(0x55, u8::wrapping_add) != checksum {
            return Self::default();
        }
        let [.., a, b, c, d, e, f] = body;
        Self([[a, b, c], [d, e, f]].map(Travel::new))
    }
}

/// What a Nunchuk reports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Nunchuk {
    /// Right and up, to 127, and 0 near the centre.
    pub stick: [i8; 2],
    /// Whether the small button is down.
    pub c: bool,
    /// Whether the large button is down.
    pub z: bool,
    /// Along x, y and z in 10 bits: about 512 for none, and 204 more for each g.
    pub acceleration: [u16; 3],
}

impl Nunchuk {
    /// Decodes a report, unless it is the one that means "not ready".
    pub fn decode(report: &[u8; 6], calibration: &Calibration) -> Option<Self> {
        let low_bits = report[5];
        let acceleration = |axis: usize| {
            u16::from(report[2 + axis]) << 2 | u16::from(low_bits >> (2 + 2 * axis) & 3)
        };
        (*report != [0xff; 6]).then(|| Self {
            stick: [0, 1].map(|axis| calibration.0[axis].lean(report[axis])),
            c: low_bits & 2 == 0,
            z: low_bits & 1 == 0,
            acceleration: [0, 1, 2].map(acceleration),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn block(stick: [u8; 6]) -> [u8; 16] {
        let mut block = [0x80; 16];
        block[8..14].copy_from_slice(&stick);
        block[14] = block[..14].iter().copied().fold(0x55, u8::wrapping_add);
        block
    }

    #[test]
    fn each_field_comes_from_its_bits() {
        let decode = |report| Nunchuk::decode(&report, &Calibration::default());
        let expected = Nunchuk {
            stick: [-127, 0],
            c: true,
            z: false,
            acceleration: [5, 10, 15],
        };
        assert_eq!(decode([0, 0x85, 1, 2, 3, 0b11_10_01_01]), Some(expected));
        assert_eq!(decode([0xff; 6]), None);
    }

    #[test]
    fn the_stick_spans_its_stored_travel() {
        let Calibration([x, _]) = Calibration::new(&block([210, 50, 120, 0, 0, 0]));
        let leans = [0, 50, 80, 110, 130, 170, 210, 255].map(|count| x.lean(count));
        assert_eq!(leans, [-127, -127, -63, 0, 0, 63, 127, 127]);
    }

    #[test]
    fn nonsense_falls_back_to_the_default() {
        let mut damaged = block([210, 50, 120, 210, 50, 120]);
        damaged[0] ^= 1;
        for block in [[0xff; 16], [0; 16], damaged, block([0, 0, 128, 0, 0, 128])] {
            assert_eq!(Calibration::new(&block), Calibration::default());
        }
    }
}
