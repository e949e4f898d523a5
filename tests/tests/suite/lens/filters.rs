//! Lens filters: all that are registered on the stage.

use halation_core::image::{Rgb565, Xrgb8888};
use halation_core::lanes::Simd;
use halation_core::post::LensFilter;
use halation_core::stage::Settings;

use super::scenes::{frame, scene, stage};
use crate::post::size;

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
