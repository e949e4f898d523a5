//! Lens filters: each against its formula, and all that are registered on the stage.

use halation_core::image::{Rgb565, Xrgb8888};
use halation_core::lanes::Simd;
use halation_core::math::Fx;
use halation_core::post::{LensFilter, Vignette};
use halation_core::stage::Settings;
use halation_tests::reference::lens::vignette;

use super::scenes::{frame, scene, stage};
use crate::post::{assert_near, rows, size};

#[test]
fn a_vignette_follows_its_formula() {
    for (width, height) in [(1, 1), (37, 9), (320, 240), (8192, 2)] {
        for (strength, radius) in [(0.0, 0.0), (0.5, 0.25), (1.0, 0.0), (1.0, 0.875)] {
            let (size, width, height) =
                (size(width, height), usize::from(width), usize::from(height));
            let mut pixels = vec![0xff_80_21; size.pixels()];
            let filter = Vignette {
                strength: Fx::from_num(strength),
                radius: Fx::from_num(radius),
            };
            filter.apply(&mut rows(size, 0, &mut pixels), false, Simd::best());
            for (i, pixel) in pixels.iter().enumerate() {
                let place = [(i % width, width), (i / width, height)];
                let place = place.map(|(at, side)| (2 * at + 1) as f64 / side as f64 - 1.0);
                for (byte, before) in pixel.to_le_bytes().into_iter().zip([0x21, 0x80, 0xff]) {
                    let expected = f64::from(before) * vignette(strength, radius, place);
                    assert_near(byte.into(), expected, 1.5);
                }
            }
        }
    }
}

#[test]
fn every_filter_shows_whatever_the_bands_and_the_instruction_set_unless_the_frame_is_plain() {
    for (filter, bloom) in LensFilter::ALL.iter().flat_map(|it| [(it, 0), (it, 1)]) {
        assert!(filter.keys.len() <= LensFilter::MAX_KEYS);
        let keys = format!("bloom.strength = {bloom}");
        let (bare, filtered) = (
            scene(&keys),
            scene(&format!("{keys}\nfilter.{} = {{}}", filter.name)),
        );
        for look in [
            Settings::board(size(67, 45)),
            Settings::desktop(size(67, 45)),
        ] {
            let draw = |packed, settings| {
                let mut stage = stage(packed, settings);
                (frame::<Xrgb8888>(&mut stage), frame::<Rgb565>(&mut stage))
            };
            let (expected, without) = (draw(&filtered, look), draw(&bare, look));
            assert!(expected.0 != without.0 && expected.1 != without.1);
            for simd in Simd::available() {
                assert!(
                    draw(
                        &filtered,
                        Settings {
                            simd,
                            band_rows: 4,
                            threads: 2,
                            ..look
                        }
                    ) == expected
                );
            }
            let plain = Settings {
                plain: true,
                ..look
            };
            assert!(draw(&filtered, plain) == draw(&bare, plain));
        }
    }
}
