//! Lines of text over the top of a frame.

use core::fmt::{Arguments, Write};

use embedded_graphics::mono_font::iso_8859_1::{FONT_5X7, FONT_10X20};
use embedded_graphics::mono_font::{MonoFont, MonoTextStyle};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::text::Baseline;
use halation_core::image::{Format, Rgb565Swapped, Rows, Size};

const MAX_LINES: usize = 12;
const MAX_COLUMNS: usize = 32;
const MAX_PARAGRAPH_BYTES: usize = 128;
const HIGHLIGHT: [u8; 3] = [255, 200, 96];

/// Some finished rows, as the panel takes them.
pub type Band<'a> = Rows<'a, Rgb565Swapped>;

struct Line {
    text: heapless::String<MAX_COLUMNS>,
    is_highlighted: bool,
}

/// What does not fit the frame is left out.
pub struct Text {
    lines: heapless::Vec<Line, MAX_LINES>,
    font: &'static MonoFont<'static>,
    line_height: u16,
    frame: Size,
}

impl Text {
    /// Letters are of one size on the glass, whether or not the frame is doubled.
    pub fn new(frame: Size) -> Self {
        let (font, line_height) = match frame.width() {
            ..200 => (&FONT_5X7, 10),
            _ => (&FONT_10X20, 20),
        };
        Self {
            lines: heapless::Vec::new(),
            font,
            line_height,
            frame,
        }
    }

    pub fn free_lines(&self) -> usize {
        usize::from(self.frame.height() / self.line_height).min(MAX_LINES) - self.lines.len()
    }

    pub fn line(&mut self, words: Arguments<'_>, is_highlighted: bool) {
        let mut text = heapless::String::new();
        for letter in spell(words).chars() {
            let _ = text.push(letter);
        }
        if self.free_lines() > 0 {
            self.lines.extend([Line {
                text,
                is_highlighted,
            }]);
        }
    }

    /// As many lines as the words need.
    pub fn paragraph(&mut self, words: Arguments<'_>) {
        let columns = u32::from(self.frame.width()) / self.font.character_size.width - 1;
        let spelled = spell(words);
        let mut rest = spelled.as_str();
        while !rest.is_empty() {
            let gaps = rest.match_indices(' ').map(|it| it.0).chain([rest.len()]);
            let fitting = gaps.take_while(|&end| end <= columns as usize).last();
            let (line, after) = rest.split_at(fitting.unwrap_or(rest.len()));
            self.line(format_args!("{line}"), false);
            rest = after.trim_start();
        }
    }

    pub fn draw(&self, band: &mut Band<'_>) {
        let letter = self.font.character_size;
        for (top, line) in (0..).step_by(self.line_height.into()).zip(&self.lines) {
            let (rows, reach) = (top..top + self.line_height, band.range());
            if rows.end <= reach.start || rows.start >= reach.end {
                continue;
            }
            for (_, pixels) in band.iter_mut().filter(|(y, _)| rows.contains(y)) {
                if line.is_highlighted {
                    pixels.fill(Rgb565Swapped::from_rgb(HIGHLIGHT));
                } else {
                    pixels.iter_mut().for_each(darken);
                }
            }
            let color = [Rgb888::WHITE, Rgb888::BLACK][usize::from(line.is_highlighted)];
            let spare = u32::from(self.line_height) - letter.height;
            let corner = Point::new(
                letter.width as i32 / 2,
                i32::from(top) + (spare as i32 + 1) / 2,
            );
            write(
                band,
                &line.text,
                corner,
                MonoTextStyle::new(self.font, color),
            );
        }
    }
}

/// Draws letters from their top left corner.
pub fn write(band: &mut Band<'_>, text: &str, corner: Point, style: MonoTextStyle<'_, Rgb888>) {
    let text = embedded_graphics::text::Text::with_baseline(text, corner, style, Baseline::Top);
    let Ok(_) = text.draw(band);
}

fn spell(words: Arguments<'_>) -> heapless::String<MAX_PARAGRAPH_BYTES> {
    let mut text = heapless::String::new();
    // What fits is still worth showing.
    let _ = text.write_fmt(words);
    text
}

/// To a quarter of each channel.
fn darken(pixel: &mut u16) {
    *pixel = (pixel.swap_bytes() >> 2 & 0x39e7).swap_bytes();
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;

    #[test]
    fn a_paragraph_breaks_between_words_and_stops_at_the_frames_end() {
        let mut text = Text::new(Size::new(60, 30).unwrap());
        text.paragraph(format_args!("the cartridge is damaged; copy it again"));
        let lines: Vec<_> = text.lines.iter().map(|it| it.text.as_str()).collect();
        assert_eq!(lines, ["the", "cartridge", "is damaged;"]);
    }
}
