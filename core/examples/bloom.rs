//! Only bloom, on pixels that are your own.

mod panel;

use halation_core::image::{BufferError, Rgb565, Rows, Size};
use halation_core::lanes::Simd;
use halation_core::math::{Angle, Factor, Fx};
use halation_core::post::{Bloom, BloomSettings, Pyramid, Tone};

const SIZE: Size = Size::new(240, 240).unwrap();
const PYRAMID: Pyramid = Pyramid::for_size(SIZE);

/// Plots a spirograph in `0x00RRGGBB` pixels. White is 128, which leaves room for brighter light.
fn draw(pixels: &mut [u32]) {
    for step in 0..8192 {
        let turn = Angle::from_turns(Factor::ONE / 8192 * step);
        let ((y1, x1), (y2, x2)) = ((turn * 3).sin_cos(), (turn * -8).sin_cos());
        let [x, y] = [x1 * 60 + x2 * 38, y1 * 60 + y2 * 38].map(|it| 120 + it.to_num::<i32>());
        let outward = ((turn * 11).cos() * 110).to_num::<i32>();
        let color = (140 + outward) << 16 | (130 - outward / 2) << 8 | (250 - outward.max(0));
        pixels[(y * 240 + x) as usize] = color as u32;
    }
}

fn main() -> Result<(), BufferError> {
    let (mut hdr, mut memory) = ([0; SIZE.pixels()], [0; PYRAMID.words()]);
    draw(&mut hdr);

    let settings = BloomSettings {
        threshold: Fx::lit("0.5"),
        strength: Fx::lit("5"),
    };
    let tone = Tone {
        dither: true,
        ..Tone::default()
    };
    let mut bloom = Bloom::new(PYRAMID, settings, tone, &mut memory, Simd::best())?;
    bloom.extract(&Rows::new(SIZE, 0, &mut hdr)?)?;
    let glow = bloom.blur();

    // With room for a second frame, `Bloom::apply` does all of this in one call.
    let (mut panel, mut pixels) = (panel::Panel::new(), [0; 240 * 4]);
    for (top, rows) in (0..).step_by(4).zip(hdr.chunks_mut(240 * 4)) {
        let mut band = Rows::<Rgb565>::new(SIZE, top, &mut pixels)?;
        glow.resolve(&Rows::new(SIZE, top, rows)?, &mut band)?;
        let Ok(()) = band.send_to(&mut panel);
    }
    panel.save("bloom.png");
    Ok(())
}
