//! A model of an ST7789 or ILI9341 behind its glass, from the data sheets. A wrong window,
//! rotation, inversion or colour order spoils its picture as it would a real one's.

use halation_board::{Controller, Wiring};
use halation_core::image::{Format, Rgb565};
use image::RgbImage;
use serde::Deserialize;

const COLUMNS: usize = Controller::MEMORY[0] as usize;
const ROWS: usize = Controller::MEMORY[1] as usize;

// The bits of the address mode.
const ROWS_REVERSED: u8 = 0x80;
const COLUMNS_REVERSED: u8 = 0x40;
const EXCHANGED: u8 = 0x20;
const BGR: u8 = 0x08;

/// A command, and the bytes that followed it.
#[derive(Deserialize)]
pub struct Command {
    command: u8,
    data: Vec<u8>,
}

#[derive(Default)]
struct Panel {
    memory: Vec<u16>,
    is_awake: bool,
    is_on: bool,
    is_rgb565: bool,
    is_inverted: bool,
    address_mode: u8,
    /// The first and last x, and the first and last y.
    window: [[usize; 2]; 2],
}

/// What the glass shows each time that as many pixels as it has have arrived.
pub fn pictures(commands: &[Command], glass: &Wiring) -> Vec<RgbImage> {
    let mut panel = Panel {
        memory: vec![0; COLUMNS * ROWS],
        ..Panel::default()
    };
    let area = usize::from(glass.size[0]) * usize::from(glass.size[1]);
    let (mut pictures, mut received) = (Vec::new(), 0);
    for Command { command, data } in commands {
        let words = data.as_chunks().0.iter().map(|&it| u16::from_be_bytes(it));
        match (command, &data[..]) {
            (0x01 | 0x10, []) => panel.is_awake = false,
            (0x11, []) => panel.is_awake = true,
            (0x20 | 0x21, []) => panel.is_inverted = *command == 0x21,
            (0x28 | 0x29, []) => panel.is_on = *command == 0x29,
            (0x36, &[mode]) => panel.address_mode = mode,
            (0x3a, &[format]) => panel.is_rgb565 = format & 7 == 5,
            (0x2a | 0x2b, &[a, b, c, d]) => {
                let ends = [[a, b], [c, d]].map(|it| u16::from_be_bytes(it).into());
                panel.window[usize::from(command - 0x2a)] = ends;
            }
            (0x2c, _) => {
                let [[left, right], [top, bottom]] = panel.window;
                let places = (top..=bottom).flat_map(|y| (left..=right).map(move |x| [x, y]));
                for (place, pixel) in places.cycle().zip(words) {
                    panel.store(place, pixel);
                    received += 1;
                    pictures.extend((received % area == 0).then(|| panel.seen_through(glass)));
                }
            }
            _ => {}
        }
    }
    pictures
}

impl Panel {
    fn store(&mut self, [x, y]: [usize; 2], pixel: u16) {
        let has = |bit| self.address_mode & bit != 0;
        let (column, row) = if has(EXCHANGED) { (y, x) } else { (x, y) };
        if column < COLUMNS && row < ROWS {
            let column = reverse_if(has(COLUMNS_REVERSED), column, COLUMNS);
            let row = reverse_if(has(ROWS_REVERSED), row, ROWS);
            self.memory[row * COLUMNS + column] = pixel;
        }
    }

    fn seen_through(&self, glass: &Wiring) -> RgbImage {
        let [width, height] = glass.size.map(usize::from);
        let [first_column, first_row] = glass.offset.map(usize::from);
        RgbImage::from_fn(width as u32, height as u32, |x, y| {
            let (x, y) = (
                reverse_if(glass.mirrored != 0, x as usize, width),
                y as usize,
            );
            let (column, row) = match glass.quarter_turns {
                0 => (x, y),
                1 => (height - 1 - y, x),
                2 => (width - 1 - x, height - 1 - y),
                _ => (y, width - 1 - x),
            };
            let mut pixel = self.memory[(first_row + row) * COLUMNS + first_column + column];
            if self.is_inverted != (glass.inverted != 0) {
                pixel = !pixel;
            }
            if (self.address_mode & BGR != 0) != (glass.bgr != 0) {
                pixel = pixel << 11 | pixel & 0x07e0 | pixel >> 11;
            }
            let is_showing = self.is_awake && self.is_on && self.is_rgb565;
            Rgb565::to_rgb(if is_showing { pixel } else { 0 }).into()
        })
    }
}

fn reverse_if(is_reversed: bool, place: usize, length: usize) -> usize {
    if is_reversed {
        length - 1 - place
    } else {
        place
    }
}
