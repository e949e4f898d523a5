//! Waking the panel. mipidsi knows each controller's commands, and where a rotation moves its
//! window to.

use core::convert::Infallible;

use embedded_graphics::pixelcolor::Rgb565;
use embedded_hal::delay::DelayNs;
use halation_board::{Controller, Wiring};
use mipidsi::Builder;
use mipidsi::interface::{Interface, InterfaceKind};
use mipidsi::models::{ILI9341Rgb565, Model, ST7789};
use mipidsi::options::{ColorInversion, ColorOrder, Orientation, Rotation};

use crate::{Hardware, Wire};

/// How long a controller may ignore commands after its reset pin has been pulsed.
const RESET_MICROS: u32 = 120_000;

/// Sets the panel up, with its whole glass as the window that frames go to.
pub fn wake(hardware: &mut impl Hardware, wire: &mut impl Wire, wiring: &Wiring) -> Option<()> {
    if wiring.reset.number().is_some() {
        for (high, micros) in [(false, 1000), (true, RESET_MICROS)] {
            hardware.drive(wiring.reset, high);
            hardware.rest(micros);
        }
    }
    let (commands, delay) = (Commands(wire), &mut Delay(hardware));
    match wiring.controller {
        Controller::ILI9341 => configure(ILI9341Rgb565, commands, delay, wiring),
        _ => configure(ST7789, commands, delay, wiring),
    }
}

fn configure(
    model: impl Model<ColorFormat = Rgb565>,
    commands: impl Interface<Word = u8>,
    delay: &mut impl DelayNs,
    wiring: &Wiring,
) -> Option<()> {
    let ([columns, rows], [x, y]) = (wiring.unrotated_size(), wiring.offset);
    let orientation = Orientation {
        rotation: Rotation::try_from_degree(90 * i32::from(wiring.quarter_turns)).ok()?,
        mirrored: false,
    };
    let mut display = Builder::new(model, commands)
        .display_size(columns, rows)
        .display_offset(x, y)
        .orientation(match wiring.mirrored {
            0 => orientation,
            _ => orientation.flip_horizontal(),
        })
        .invert_colors(match wiring.inverted {
            0 => ColorInversion::Normal,
            _ => ColorInversion::Inverted,
        })
        .color_order(match wiring.bgr {
            0 => ColorOrder::Rgb,
            _ => ColorOrder::Bgr,
        })
        .init(delay)
        .ok()?;
    let [width, height] = wiring.size;
    display.set_pixels(0, 0, width - 1, height - 1, []).ok()
}

struct Delay<'a, H>(&'a mut H);

impl<H: Hardware> DelayNs for Delay<'_, H> {
    fn delay_ns(&mut self, nanos: u32) {
        self.0.rest(nanos.div_ceil(1000));
    }
}

/// Carries commands only. Pixels go through the [`Sender`](crate::Sender).
struct Commands<'a, W>(&'a mut W);

impl<W: Wire> Interface for Commands<'_, W> {
    type Word = u8;
    type Error = Infallible;
    const KIND: InterfaceKind = InterfaceKind::Serial4Line;

    fn send_command(&mut self, command: u8, arguments: &[u8]) -> Result<(), Infallible> {
        self.0.command(command, arguments);
        Ok(())
    }

    fn send_pixels<const N: usize>(
        &mut self,
        _: impl IntoIterator<Item = [u8; N]>,
    ) -> Result<(), Infallible> {
        Ok(())
    }

    fn send_repeated_pixel<const N: usize>(
        &mut self,
        _: [u8; N],
        _: u32,
    ) -> Result<(), Infallible> {
        Ok(())
    }
}
