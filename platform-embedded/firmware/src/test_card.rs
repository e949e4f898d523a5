//! A picture in which each wrong setting of a panel shows in a way of its own.

use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::iso_8859_1::{FONT_5X7, FONT_10X20};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use halation_board::Key;
use halation_core::image::{Format, Rgb565Swapped};

use crate::controls::Held;
use crate::text::{Band, write};

const BARS: [(&str, [u8; 3]); 3] = [
    ("RED", [255, 0, 0]),
    ("GREEN", [0, 255, 0]),
    ("BLUE", [0, 0, 255]),
];

/// The card is eight stripes high, inside a white border of one pixel.
const STRIPES: u16 = 8;

pub fn draw(band: &mut Band<'_>, held: &Held) {
    let (width, height) = (band.frame_size().width(), band.frame_size().height());
    let white = Rgb565Swapped::from_rgb([255; 3]);
    for (y, row) in band.iter_mut() {
        let inside = row.len() - 1;
        row.fill(if y == 0 || y == height - 1 { white } else { 0 });
        (row[0], row[inside]) = (white, white);
        paint_stripe(&mut row[4..inside - 3], y, y * STRIPES / height);
    }

    let font = if width < 200 { &FONT_5X7 } else { &FONT_10X20 };
    let mut label = |text: &str, x: u16, stripe: u16, color| {
        let (top, reach) = (stripe * height / STRIPES + 4, band.range());
        if top < reach.end && top + font.character_size.height as u16 > reach.start {
            let corner = Point::new(i32::from(x) + 8, top.into());
            write(band, text, corner, MonoTextStyle::new(font, color));
        }
    };
    label("TOP LEFT", 0, 0, Rgb888::WHITE);
    label("white on black", 0, 1, Rgb888::WHITE);
    for (place, (name, _)) in (0..).zip(BARS) {
        label(name, place * width / 3, 2, Rgb888::WHITE);
    }
    let keys = Key::NAMED
        .iter()
        .zip(held.keys)
        .map(|(it, is_down)| (it.0, is_down));
    let nunchuk = [("c", held.nunchuk.c), ("z", held.nunchuk.z)];
    let name = keys.chain(nunchuk).find(|it| it.1).map(|it| it.0);
    label(name.unwrap_or("press any key"), 0, 7, Rgb888::YELLOW);
}

fn paint_stripe(row: &mut [u16], y: u16, stripe: u16) {
    let length = row.len();
    match stripe {
        3 | 4 => {
            for (bar, (_, color)) in row.chunks_mut(length.div_ceil(3)).zip(BARS) {
                bar.fill(Rgb565Swapped::from_rgb(color));
            }
        }
        5 => {
            for (step, level) in row.chunks_mut(length.div_ceil(16)).zip(0..16) {
                step.fill(Rgb565Swapped::from_rgb([level * 17; 3]));
            }
        }
        // Every bit changes from each pixel to the next, which a clock that is too fast garbles.
        6 => {
            let checks = row.iter_mut().skip(usize::from(y % 2)).step_by(2);
            checks.for_each(|pixel| *pixel = u16::MAX);
        }
        _ => {}
    }
}
