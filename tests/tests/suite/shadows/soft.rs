//! Blobs and foliage.

use halation_core::lanes::Simd;

use super::*;

#[test]
fn leaves_sway_smoothly_and_come_back() {
    let packed = pack(ABOVE, SUN, "[shadows.foliage]\nperiod = 4", Preset::Desktop).unwrap();
    let at = |tick| render(&packed, settings(Preset::Desktop), tick);
    let change = |from, to| -> f64 {
        at(from)
            .iter()
            .zip(at(to))
            .map(|(a, b)| (a - b).abs())
            .sum()
    };
    assert!(change(0, 60) > 10.0 * change(0, 1) && change(0, 60) > 10.0 * change(719, 720));
    assert_eq!(change(0, 720), 0.0);
}

#[test]
fn the_rows_of_a_wide_frame_share_their_leaves_in_pairs_whatever_the_bands() {
    let rest = "[shadows.foliage]\nsize = 60";
    let packed = pack(ABOVE, SUN, rest, Preset::Desktop).unwrap();
    let whole = Settings {
        size: Size::new(1283, 24).unwrap(),
        ..settings(Preset::Desktop)
    };
    let thin = Settings {
        band_rows: 1,
        simd: Simd::SCALAR,
        ..whole
    };
    let picture = render(&packed, whole, 0);
    assert!(picture == render(&packed, thin, 0));
    let middle = |row: usize| &picture[row * 1283 + 630..][..24];
    assert!(middle(12) == middle(13) && middle(13) != middle(14));
}
