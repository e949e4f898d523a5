//! Text and matrix read-outs over finished rows.

use core::convert::Infallible;
use core::fmt::Write;

use embedded_graphics::mono_font::{MonoFont, iso_8859_1 as fonts};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;

use crate::cartridge::Label;
use crate::image::{Format, Rows};
use crate::math::{Affine, Fx};

/// Narrowest first.
const FONTS: [&MonoFont<'static>; 7] = [
    &fonts::FONT_4X6,
    &fonts::FONT_5X7,
    &fonts::FONT_6X10,
    &fonts::FONT_7X14,
    &fonts::FONT_8X13,
    &fonts::FONT_9X18,
    &fonts::FONT_10X20,
];
const MAX_CHARACTER_WIDTH: i32 = 320;
/// The images of x, y and z, then the translation.
const COLUMN_COLORS: [[u8; 3]; 4] = [
    [255, 140, 140],
    [140, 240, 160],
    [130, 190, 255],
    [255, 220, 130],
];
/// The characters of a matrix entry, such as `-0.25`.
const ENTRY_WIDTH: i32 = 5;

/// A label's place and type, in pixels.
pub(super) struct Lettering {
    anchor: Point,
    font: &'static MonoFont<'static>,
    /// The side of one of the font's dots.
    dot: i32,
    line_height: i32,
    color: [u8; 3],
    align: i32,
}

impl Lettering {
    /// Letters are at most half as wide as the line is high, so a layout that fits one frame
    /// fits all, down to the smallest font.
    pub fn new(label: &Label, anchor: [Fx; 2], line_height: Fx) -> Self {
        let widest = (line_height / 2)
            .to_num::<i32>()
            .clamp(0, MAX_CHARACTER_WIDTH);
        // The finest dots with which the largest font fills two thirds of that.
        let dot = ((widest + 4) / 10).max(1);
        let fits = |font: &&MonoFont<'_>| font.character_size.width as i32 * dot <= widest;
        let font = FONTS.into_iter().rfind(fits).unwrap_or(FONTS[0]);
        Self {
            anchor: Point::new(anchor[0].to_num(), anchor[1].to_num()),
            font,
            dot,
            line_height: (widest * 2).max(font.character_size.height as i32 * dot + 1),
            color: label.color,
            align: label.align.min(2).into(),
        }
    }

    fn advance(&self) -> i32 {
        self.font.character_size.width as i32 * self.dot
    }

    fn left(&self, characters: i32) -> i32 {
        self.anchor.x - characters * self.advance() * self.align / 2
    }

    /// Whether some lines, counted from the label's first, or their shadow reach these rows.
    fn touches<F: Format>(&self, rows: &Rows<'_, F>, first: i32, count: i32) -> bool {
        let top = self.anchor.y + first * self.line_height;
        let bottom = top + count * self.line_height + self.dot;
        top < i32::from(rows.range().end) && bottom > i32::from(rows.range().start)
    }

    pub fn text<F: Format>(&self, rows: &mut Rows<'_, F>, text: &str) {
        for (line, text) in (0..).zip(text.lines()) {
            if self.touches(rows, line, 1) {
                let left = self.left(text.chars().count() as i32);
                self.write(rows, text, left, line, self.color);
            }
        }
    }

    /// Dims what is behind one line of text, so that it can be read over anything.
    pub fn plate<F: Format>(&self, rows: &mut Rows<'_, F>, text: &str) {
        if !self.touches(rows, 0, 1) {
            return;
        }
        let count = text.chars().count() as i32 + 1;
        let (left, top) = (self.left(count), self.anchor.y);
        let area = [
            left,
            top,
            count * self.advance(),
            self.line_height + self.dot,
        ];
        for_each_row(rows, area, |row| {
            for word in row {
                *word = F::from_rgb(F::to_rgb(*word).map(|channel| channel / 4));
            }
        });
    }

    /// Four rows of four numbers in brackets. `matrix` is called only if they reach these rows.
    pub fn matrix<F: Format>(&self, rows: &mut Rows<'_, F>, matrix: impl FnOnce() -> Affine) {
        if !self.touches(rows, 0, 4) {
            return;
        }
        let matrix = matrix();
        let width = 4 * (ENTRY_WIDTH + 1);
        let left = self.left(width);
        let entries = [0, 1, 2].map(|row| {
            let [x, y, z] = matrix.rows[row].to_array().map(|entry| entry.to_num());
            [x, y, z, matrix.translation.to_array()[row]]
        });
        let last = [Fx::ZERO, Fx::ZERO, Fx::ZERO, Fx::ONE];
        for (line, row) in (0..).zip(entries.into_iter().chain([last])) {
            if !self.touches(rows, line, 1) {
                continue;
            }
            for ((column, entry), color) in (0..).zip(row).zip(COLUMN_COLORS) {
                let x = left + column * (ENTRY_WIDTH + 1) * self.advance() + self.advance() / 3;
                let color = if line == 3 { self.color } else { color };
                self.write(rows, &spell(entry), x, line, color);
            }
        }
        let (top, height, serif) = (self.anchor.y, 4 * self.line_height, self.advance() / 2);
        let right = left + width * self.advance();
        for (stem, serif_left) in [(left, left), (right - self.dot, right - serif)] {
            fill(rows, [stem, top, self.dot, height], self.color);
            for y in [top, top + height - self.dot] {
                fill(rows, [serif_left, y, serif, self.dot], self.color);
            }
        }
    }

    fn write<F: Format>(
        &self,
        rows: &mut Rows<'_, F>,
        text: &str,
        x: i32,
        line: i32,
        color: [u8; 3],
    ) {
        let spare = self.line_height - self.font.character_size.height as i32 * self.dot;
        let mut pen = Pen {
            rows: rows.reborrow(),
            origin: Point::new(x, self.anchor.y + line * self.line_height + spare / 2),
            dot: self.dot,
            words: [color, color.map(|channel| channel / 8)].map(F::from_rgb),
        };
        let size = self.font.character_size;
        for letter in text.chars() {
            // The fonts hold Latin-1 without its control codes, 16 glyphs to a row. Their own
            // look-up counts through them all.
            let glyph = match u32::from(letter) {
                code @ 0x20..0x80 => code - 0x20,
                code @ 0xa0..0x100 => code - 0x40,
                _ => u32::from(b'?') - 0x20,
            };
            if glyph != 0 {
                let [x, y] = [glyph % 16 * size.width, glyph / 16 * size.height];
                let area = Rectangle::new(Point::new(x as i32, y as i32), size);
                let Ok(()) = self.font.image.draw_sub_image(&mut pen, &area);
            }
            pen.origin.x += self.advance();
        }
    }
}

/// A number in [`ENTRY_WIDTH`] characters, with as many decimals as fit.
fn spell(number: Fx) -> heapless::String<8> {
    let hundredths = ((i64::from(number.to_bits()).abs() * 100 + (1 << 15)) >> 16) as u32;
    let sign = if number < 0 && hundredths > 0 {
        '-'
    } else {
        ' '
    };
    let tenths = (hundredths + 5) / 10;
    let mut text = heapless::String::new();
    // The longest is a sign and five digits, which fits.
    let _ = match hundredths {
        0..1000 => write!(text, "{sign}{}.{:02}", hundredths / 100, hundredths % 100),
        1000..9995 => write!(text, "{sign}{}.{}", tenths / 10, tenths % 10),
        _ => write!(text, "{sign}{}", (hundredths + 50) / 100),
    };
    text
}

/// Fills the part of a rectangle that lies in these rows.
pub(super) fn fill<F: Format>(
    rows: &mut Rows<'_, F>,
    [x, y, width, height]: [i32; 4],
    color: [u8; 3],
) {
    fill_with(rows, [x, y, width, height], F::from_rgb(color));
}

#[inline(never)]
fn fill_with<F: Format>(rows: &mut Rows<'_, F>, area: [i32; 4], word: F::Word) {
    for_each_row(rows, area, |row| row.fill(word));
}

#[inline(always)]
fn for_each_row<F: Format>(
    rows: &mut Rows<'_, F>,
    [x, y, width, height]: [i32; 4],
    paint: impl Fn(&mut [F::Word]),
) {
    let (range, stride) = (rows.range(), i32::from(rows.frame_size().width()));
    let (left, right) = (x.clamp(0, stride), (x + width).clamp(0, stride));
    for y in y.max(range.start.into())..(y + height).min(range.end.into()) {
        let start = (y - i32::from(range.start)) * stride;
        let span = (start + left) as usize..(start + right) as usize;
        paint(rows.pixels_mut().get_mut(span).unwrap_or_default());
    }
}

/// Draws each of a font's dots as a square with a shadow below it.
struct Pen<'a, F: Format> {
    rows: Rows<'a, F>,
    origin: Point,
    dot: i32,
    /// Of the dots and of their shadows.
    words: [F::Word; 2],
}

impl<F: Format> Pen<'_, F> {
    /// Dots come from the top down, so a shadow never covers one.
    #[inline(never)]
    fn mark(&mut self, x: i32, y: i32) {
        let (side, stride) = (self.dot, i32::from(self.rows.frame_size().width()));
        let (x, y) = (self.origin.x + x * side, self.origin.y + y * side);
        if side > 1 {
            for (word, y) in self.words.into_iter().zip([y, y + side]) {
                fill_with(&mut self.rows, [x, y, side, side], word);
            }
        } else if (0..stride).contains(&x) {
            let index = (y - i32::from(self.rows.range().start)).wrapping_mul(stride) + x;
            for (word, index) in self.words.into_iter().zip([index, index + stride]) {
                if let Some(pixel) = self.rows.pixels_mut().get_mut(index as usize) {
                    *pixel = word;
                }
            }
        }
    }
}

impl<F: Format> Dimensions for Pen<'_, F> {
    fn bounding_box(&self) -> Rectangle {
        self.rows.bounding_box()
    }
}

impl<F: Format> DrawTarget for Pen<'_, F> {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(
        &mut self,
        dots: I,
    ) -> Result<(), Infallible> {
        let lit = dots.into_iter().filter(|dot| dot.1.is_on());
        lit.for_each(|Pixel(dot, _)| self.mark(dot.x, dot.y));
        Ok(())
    }

    fn fill_contiguous<I: IntoIterator<Item = BinaryColor>>(
        &mut self,
        area: &Rectangle,
        dots: I,
    ) -> Result<(), Infallible> {
        let mut dots = dots.into_iter();
        for y in area.rows() {
            for x in area.columns() {
                if dots.next() == Some(BinaryColor::On) {
                    self.mark(x, y);
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn glyphs_are_where_the_fonts_say() {
        for font in FONTS {
            assert_eq!(font.image.size().width, 16 * font.character_size.width);
            let places = ['!', '~', '¡', 'ÿ'].map(|it| font.glyph_mapping.index(it));
            assert_eq!(places, [1, 0x5e, 0x61, 0xbf]);
        }
    }

    #[test]
    fn entries_keep_their_width() {
        let cases = [
            ("-0.004", " 0.00"),
            ("-0.25", "-0.25"),
            ("9.996", " 10.0"),
            ("-1234", "-1234"),
        ];
        for (number, text) in cases {
            assert_eq!(spell(Fx::lit(number)), text);
        }
    }
}
