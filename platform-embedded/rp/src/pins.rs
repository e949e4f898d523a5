//! Pins that are chosen at run time. Each function ignores [`Pin::NONE`].

use embassy_rp::pac::{IO_BANK0, PADS_BANK0, SIO, pads::vals::Drive};
use halation_board::Pin;

/// What a pin is connected to inside the chip.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Function {
    Spi = 1,
    I2c = 3,
    Software = 5,
}

/// Every pin is pulled up, which is what keys and I2C need and does the others no harm.
pub fn connect(pin: Pin, function: Function) {
    let Some(number) = pin.number().map(usize::from) else {
        return;
    };
    let control = IO_BANK0.gpio(number).ctrl();
    control.write(|it| it.set_funcsel(function as u8));
    PADS_BANK0.gpio(number).write(|pad| {
        #[cfg(rp2350)]
        pad.set_iso(false);
        pad.set_ie(true);
        pad.set_schmitt(true);
        pad.set_pue(true);
        pad.set_drive(Drive::_4M_A);
        pad.set_slewfast(function == Function::Spi);
    });
}

pub fn make_output(pin: Pin, high: bool) {
    set(pin, high);
    SIO.gpio_oe(0).value_set().write_value(mask(pin));
    connect(pin, Function::Software);
}

pub fn set(pin: Pin, high: bool) {
    let out = SIO.gpio_out(0);
    let register = if high {
        out.value_set()
    } else {
        out.value_clr()
    };
    register.write_value(mask(pin));
}

pub fn is_low(pin: Pin) -> bool {
    !SIO.gpio_in(0).read() & mask(pin) != 0
}

fn mask(pin: Pin) -> u32 {
    1_u32.unbounded_shl(pin.0.into())
}
