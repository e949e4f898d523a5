//! embedded-graphics in and out: it draws a gauge into Halation's rows, and the rows go to any of
//! its displays. The gauge glows without a frame buffer, because each band is drawn twice.

mod panel;

use core::convert::Infallible;

use embedded_graphics::mono_font::{MonoTextStyle, ascii::FONT_10X20};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, Line, PrimitiveStyle, StyledDrawable};
use embedded_graphics::text::{Alignment, Text};
use halation_core::image::{BufferError, Rgb565, Rows, Size, Xrgb8888};
use halation_core::lanes::Simd;
use halation_core::math::{Angle, Fx};
use halation_core::post::{Bloom, BloomSettings, Pyramid, Tone};

const SIZE: Size = Size::new(240, 240).unwrap();
const PYRAMID: Pyramid = Pyramid::for_size(SIZE);
const MIDDLE: Point = Point::new(120, 120);
// White is 128, so the first two are brighter than the panel can show.
const HOT: Rgb888 = Rgb888::new(255, 90, 20);
const LIT: Rgb888 = Rgb888::new(30, 170, 255);
const DARK: Rgb888 = Rgb888::new(16, 22, 34);

/// Draws all of the gauge. A band keeps the part that falls in it.
fn draw(band: &mut Rows<Xrgb8888>) -> Result<(), Infallible> {
    let pen = PrimitiveStyle::with_stroke;
    let ray = |mark: i32, radii: [i32; 2]| {
        let (sin, cos) = Angle::from_degrees(135 + 9 * mark).sin_cos();
        let [from, to] = radii.map(|it| Point::new((cos * it).to_num(), (sin * it).to_num()));
        Line::new(MIDDLE + from, MIDDLE + to)
    };
    band.clear(Rgb888::BLACK)?;
    Circle::with_center(MIDDLE, 216).draw_styled(&pen(DARK, 2), band)?;
    for mark in 0..=30 {
        let color = if mark <= 22 { LIT } else { DARK };
        let inner = if mark % 5 == 0 { 76 } else { 86 };
        ray(mark, [inner, 98]).draw_styled(&pen(color, 3), band)?;
    }
    ray(22, [-12, 70]).draw_styled(&pen(HOT, 4), band)?;
    let letters = MonoTextStyle::new(&FONT_10X20, HOT);
    Text::with_alignment("88 mph", Point::new(120, 196), letters, Alignment::Center).draw(band)?;
    Ok(())
}

fn main() -> Result<(), BufferError> {
    let (mut hdr, mut pixels, mut memory) = ([0; 240 * 16], [0; 240 * 16], [0; PYRAMID.words()]);
    let tone = Tone {
        dither: true,
        ..Tone::default()
    };
    let settings = BloomSettings {
        threshold: Fx::lit("0.5"),
        strength: Fx::lit("3"),
    };
    let mut bloom = Bloom::new(PYRAMID, settings, tone, &mut memory, Simd::best())?;
    for top in (0..240).step_by(16) {
        let mut drawn = Rows::new(SIZE, top, &mut hdr)?;
        let Ok(()) = draw(&mut drawn);
        bloom.extract(&drawn)?;
    }

    let (glow, mut panel) = (bloom.blur(), panel::Panel::new());
    for top in (0..240).step_by(16) {
        let mut drawn = Rows::new(SIZE, top, &mut hdr)?;
        let Ok(()) = draw(&mut drawn);
        let mut band = Rows::<Rgb565>::new(SIZE, top, &mut pixels)?;
        glow.resolve(&drawn, &mut band)?;
        let Ok(()) = band.send_to(&mut panel);
    }
    panel.save("gauge.png");
    Ok(())
}
