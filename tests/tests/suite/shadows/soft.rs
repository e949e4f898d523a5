//! Blobs and foliage.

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
