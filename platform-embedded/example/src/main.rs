//! A turning, glowing gem on a Pico with a Pico Display Pack 2.0. This file is an ordinary
//! mipidsi program, and gem.rs draws the frames.
#![no_std]
#![no_main]

mod gem;

use embassy_rp::gpio::{Level, Output};
use embassy_rp::spi::{self, Spi};
use embedded_graphics::pixelcolor::raw::RawU16;
use embedded_hal::delay::DelayNs;
use embedded_hal_bus::spi::ExclusiveDevice;
use halation_core::math::Angle;
use mipidsi::interface::SpiInterface;
use mipidsi::options::{ColorInversion, Orientation, Rotation};
use panic_halt as _;

use self::gem::{Buffers, SIZE};

#[cortex_m_rt::entry]
fn main() -> ! {
    static mut BUFFERS: Buffers = Buffers::EMPTY;

    let pico = embassy_rp::init(Default::default());
    let mut config = spi::Config::default();
    config.frequency = 62_500_000;
    let bus = Spi::new_blocking_txonly(pico.SPI0, pico.PIN_18, pico.PIN_19, config);
    let device = ExclusiveDevice::new_no_delay(bus, Output::new(pico.PIN_17, Level::High)).unwrap();
    let (dc, mut buffer) = (Output::new(pico.PIN_16, Level::High), [0; 512]);
    let interface = SpiInterface::new(device, dc, &mut buffer);
    let mut display = mipidsi::Builder::new(mipidsi::models::ST7789, interface)
        .orientation(Orientation::new().rotate(Rotation::Deg90))
        .invert_colors(ColorInversion::Inverted)
        .init(&mut Delay)
        .unwrap();
    let _backlight = Output::new(pico.PIN_20, Level::High);

    let mut degrees = 30;
    loop {
        let frame = BUFFERS.draw(Angle::from_degrees(degrees)).unwrap();
        let rows = frame.chunks(SIZE.width().into()).flat_map(|row| [row; 2]);
        let doubled = rows.flatten().flat_map(|&it| [RawU16::new(it).into(); 2]);
        display.set_pixels(0, 0, 319, 239, doubled).unwrap();
        degrees = (degrees + 4) % 360;
    }
}

/// Counts the cycles of the default clock, 125 MHz.
struct Delay;

impl DelayNs for Delay {
    fn delay_ns(&mut self, nanos: u32) {
        cortex_m::asm::delay(nanos / 8);
    }
}
