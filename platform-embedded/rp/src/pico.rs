//! The chip's timer and pins, as the player wants them.

use embassy_rp::interrupt;
use embassy_rp::interrupt::Interrupt;
#[cfg(rp2040)]
use embassy_rp::pac::TIMER;
#[cfg(rp2350)]
use embassy_rp::pac::TIMER0 as TIMER;
use halation_board::{Pin, Wiring};
use halation_firmware::Hardware;

use crate::i2c::I2c;
use crate::pins::{self, Function};

#[cfg(rp2040)]
pub const ALARM: Interrupt = Interrupt::TIMER_IRQ_0;
#[cfg(rp2350)]
pub const ALARM: Interrupt = Interrupt::TIMER0_IRQ_0;

pub struct Pico {
    i2c: Option<I2c>,
}

impl Pico {
    pub fn new(wiring: &Wiring) -> Self {
        TIMER.inte().write(|it| it.set_alarm(0, true));
        let i2c = (wiring.sda != Pin::NONE).then(|| I2c::new(wiring.sda, wiring.scl));
        Self { i2c }
    }
}

pub fn micros() -> u32 {
    TIMER.timerawl().read()
}

/// `cargo xtask emulate` finds this function by name, and starts a frame where it returns.
#[inline(never)]
fn rest_between_frames(duration: u32) {
    let start = micros();
    // rp2040js rings up to a microsecond early.
    TIMER.alarm(0).write_value(start.wrapping_add(duration + 1));
    while micros().wrapping_sub(start) < duration {
        // An interrupt that came after the test above still ends the wait.
        cortex_m::asm::wfe();
    }
}

#[cfg(rp2040)]
#[interrupt]
fn TIMER_IRQ_0() {
    TIMER.intr().write(|it| it.set_alarm(0, true));
}

#[cfg(rp2350)]
#[interrupt]
fn TIMER0_IRQ_0() {
    TIMER.intr().write(|it| it.set_alarm(0, true));
}

impl Hardware for Pico {
    fn micros(&self) -> u32 {
        micros()
    }

    fn rest(&mut self, micros: u32) {
        rest_between_frames(micros);
    }

    fn drive(&mut self, pin: Pin, high: bool) {
        pins::make_output(pin, high);
    }

    fn pull_up(&mut self, pin: Pin) {
        pins::connect(pin, Function::Software);
    }

    fn is_low(&self, pin: Pin) -> bool {
        pins::is_low(pin)
    }

    fn i2c_write(&mut self, bytes: &[u8]) -> Option<()> {
        self.i2c.as_mut()?.write(bytes)
    }

    fn i2c_read(&mut self, bytes: &mut [u8]) -> Option<()> {
        self.i2c.as_mut()?.read(bytes)
    }
}
