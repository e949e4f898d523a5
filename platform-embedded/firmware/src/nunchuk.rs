//! A Nunchuk that may be plugged in and pulled out at any time.
//!
//! It needs a pause between being asked for a register and being read. So each frame reads what
//! the frame before asked for, and nothing waits.

use halation_core::wiimote::nunchuk::{
    CALIBRATION_REGISTER, Calibration, ID_REGISTER, Nunchuk, REPORT_REGISTER, SET_UP, is_nunchuk,
};

use crate::Hardware;

/// What has been done so far.
#[derive(Clone, Copy, Default)]
pub enum Socket {
    #[default]
    Empty,
    Woken,
    SetUp,
    AskedForId,
    AskedForCalibration,
    AskedForReport(Calibration),
}

impl Socket {
    /// Takes one step. Any failure starts over.
    pub fn poll(&mut self, hardware: &mut impl Hardware) -> Option<Nunchuk> {
        let mut nunchuk = None;
        *self = self.step(hardware, &mut nunchuk).unwrap_or_default();
        nunchuk
    }

    fn step(self, hardware: &mut impl Hardware, nunchuk: &mut Option<Nunchuk>) -> Option<Self> {
        let (request, next): (&[u8], _) = match self {
            Self::Empty => (&SET_UP[0], Self::Woken),
            Self::Woken => (&SET_UP[1], Self::SetUp),
            Self::SetUp => (&[ID_REGISTER], Self::AskedForId),
            Self::AskedForId => {
                read(hardware).filter(is_nunchuk)?;
                (&[CALIBRATION_REGISTER], Self::AskedForCalibration)
            }
            Self::AskedForCalibration => {
                defmt::info!("a Nunchuk is plugged in");
                let calibration = read(hardware).map(|block| Calibration::new(&block));
                let next = Self::AskedForReport(calibration.unwrap_or_default());
                (&[REPORT_REGISTER], next)
            }
            Self::AskedForReport(calibration) => {
                *nunchuk = Some(Nunchuk::decode(&read(hardware)?, &calibration)?);
                (&[REPORT_REGISTER], self)
            }
        };
        hardware.i2c_write(request).map(|()| next)
    }
}

fn read<const N: usize>(hardware: &mut impl Hardware) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    hardware.i2c_read(&mut bytes).map(|()| bytes)
}
