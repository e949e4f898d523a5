//! The Nunchuk's bus. A transfer fits the controller's 16-entry queues, and has a deadline.

use embassy_rp::pac::i2c::regs::IcDataCmd;
use embassy_rp::pac::{self, I2C0, I2C1};
use halation_board::Pin;
use halation_core::wiimote::nunchuk::I2C_ADDRESS;
use halation_firmware::I2C_HERTZ;

use crate::CHIP;
use crate::pico::micros;
use crate::pins::{self, Function};

/// Twice what the longest transfer takes.
const DEADLINE_MICROS: u32 = 1000;

pub struct I2c(pac::i2c::I2c);

impl I2c {
    /// The controller comes out of reset as a master in fast mode.
    pub fn new(sda: Pin, scl: Pin) -> Self {
        let bus = [I2C0, I2C1][usize::from(sda.rp_i2c())];
        let period = (CHIP.hertz() / I2C_HERTZ) as u16;
        let low = period * 3 / 5;
        bus.ic_fs_scl_lcnt().write(|it| it.set_ic_fs_scl_lcnt(low));
        bus.ic_fs_scl_hcnt()
            .write(|it| it.set_ic_fs_scl_hcnt(period - low));
        bus.ic_fs_spklen()
            .write(|it| it.set_ic_fs_spklen((low / 16) as u8));
        // Data must hold for 300 ns after the clock falls.
        let hold = (CHIP.hertz() / 1_000_000 * 3 / 10 + 1) as u16;
        bus.ic_sda_hold().modify(|it| it.set_ic_sda_tx_hold(hold));
        bus.ic_tar().write(|it| it.set_ic_tar(I2C_ADDRESS.into()));
        pins::connect(sda, Function::I2c);
        pins::connect(scl, Function::I2c);
        Self(bus)
    }

    pub fn write(&mut self, bytes: &[u8]) -> Option<()> {
        self.transfer(bytes.len(), |place, entry| entry.set_dat(bytes[place]))
    }

    pub fn read(&mut self, bytes: &mut [u8]) -> Option<()> {
        self.transfer(bytes.len(), |_, entry| entry.set_cmd(true))?;
        bytes.fill_with(|| self.0.ic_data_cmd().read().dat());
        Some(())
    }

    fn transfer(&mut self, length: usize, fill: impl Fn(usize, &mut IcDataCmd)) -> Option<()> {
        let bus = self.0;
        // Switching it off empties the queues of whatever a failure has left there.
        bus.ic_enable().write(|it| it.set_enable(false));
        bus.ic_enable().write(|it| it.set_enable(true));
        bus.ic_clr_intr().read();
        for place in 0..length {
            bus.ic_data_cmd().write(|entry| {
                fill(place, entry);
                entry.set_stop(place + 1 == length);
            });
        }
        let start = micros();
        while micros().wrapping_sub(start) < DEADLINE_MICROS {
            let status = bus.ic_raw_intr_stat().read();
            if status.stop_det() {
                return (!status.tx_abrt()).then_some(());
            }
        }
        None
    }
}
