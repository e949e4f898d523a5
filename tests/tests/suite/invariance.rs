//! Bands and SIMD change the speed and never the pixels.

use halation_core::geometry::Precision;
use halation_core::lanes::Simd;
use halation_tests::engine::{BakedScene, Buffers, Drawing, Method};
use halation_tests::gallery;
use halation_tests::scene::size;

/// Draws at once without SIMD, and then at every SIMD level in bands of each height.
pub fn assert_invariant(name: &str, drawing: &Drawing<'_>, plain: Method, heights: &[Option<u16>]) {
    let expected = drawing.draw(plain);
    for simd in Simd::available() {
        for &band_rows in heights {
            let method = Method {
                simd,
                band_rows,
                ..plain
            };
            let difference = drawing.draw(method).first_difference(&expected);
            assert_eq!(difference, None, "{name}, {method:?}");
        }
    }
}

#[test]
fn every_kernel_and_format_is_the_same_in_any_bands_and_at_any_simd_level() {
    for (name, scene) in gallery::all(size(133, 75)) {
        let baked = BakedScene::new(&scene).unwrap();
        for buffers in Buffers::ALL {
            for (precision, heights) in [
                (Precision::Fine, [None, Some(7)]),
                (Precision::Fast, [Some(1), Some(32)]),
            ] {
                assert_invariant(
                    &name,
                    &baked.drawing(),
                    Method::new(precision, buffers),
                    &heights,
                );
            }
        }
    }
}

#[test]
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn there_is_a_simd_level_to_compare() {
    assert!(Simd::available().count() > 1);
}
