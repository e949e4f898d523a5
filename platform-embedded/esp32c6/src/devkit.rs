//! The chip's timer, pins and I2C, as the player wants them.

use esp_hal::Blocking;
use esp_hal::delay::Delay;
use esp_hal::gpio::{Flex, InputConfig, OutputConfig, Pull};
use esp_hal::i2c::master::{Config, I2c, SoftwareTimeout};
use esp_hal::peripherals::I2C0;
use esp_hal::time::{Duration, Instant, Rate};
use halation_board::{Pin, Wiring};
use halation_core::wiimote::nunchuk::I2C_ADDRESS;
use halation_firmware::{Hardware, I2C_HERTZ};

use crate::take_pin;

pub struct Devkit {
    i2c: Option<I2c<'static, Blocking>>,
    /// Each GPIO, once it is in use.
    pins: [Option<Flex<'static>>; 32],
}

impl Devkit {
    pub fn new(bus: I2C0<'static>, wiring: &Wiring) -> Self {
        let config = Config::default()
            .with_frequency(Rate::from_hz(I2C_HERTZ))
            .with_software_timeout(SoftwareTimeout::Transaction(Duration::from_millis(1)));
        let pins = take_pin(wiring.sda).zip(take_pin(wiring.scl));
        let connect = |(sda, scl)| Some(I2c::new(bus, config).ok()?.with_sda(sda).with_scl(scl));
        Self {
            i2c: pins.and_then(connect),
            pins: Default::default(),
        }
    }

    fn pin(&mut self, pin: Pin) -> Option<&mut Flex<'static>> {
        let place = self.pins.get_mut(usize::from(pin.0))?;
        if place.is_none() {
            *place = take_pin(pin).map(Flex::new);
        }
        place.as_mut()
    }
}

impl Hardware for Devkit {
    fn micros(&self) -> u32 {
        Instant::now().duration_since_epoch().as_micros() as u32
    }

    fn rest(&mut self, micros: u32) {
        Delay::new().delay_micros(micros);
    }

    fn drive(&mut self, pin: Pin, high: bool) {
        if let Some(pin) = self.pin(pin) {
            pin.set_level(high.into());
            pin.apply_output_config(&OutputConfig::default());
            pin.set_output_enable(true);
        }
    }

    fn pull_up(&mut self, pin: Pin) {
        if let Some(pin) = self.pin(pin) {
            pin.apply_input_config(&InputConfig::default().with_pull(Pull::Up));
            pin.set_input_enable(true);
        }
    }

    fn is_low(&self, pin: Pin) -> bool {
        matches!(self.pins.get(usize::from(pin.0)), Some(Some(pin)) if pin.is_low())
    }

    fn i2c_write(&mut self, bytes: &[u8]) -> Option<()> {
        self.i2c.as_mut()?.write(I2C_ADDRESS, bytes).ok()
    }

    fn i2c_read(&mut self, bytes: &mut [u8]) -> Option<()> {
        self.i2c.as_mut()?.read(I2C_ADDRESS, bytes).ok()
    }
}
