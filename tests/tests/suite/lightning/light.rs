//! The line light against quadrature.

use glam::DVec3;
use halation_tests::reference::lightning::line_light;

#[test]
fn quadrature_gives_the_worked_values() {
    let cases = [
        ([-1.0, 1.0, 0.0], [1.0, 1.0, 0.0], [2.0_f64.sqrt(), 1.2854]),
        ([1.0, -1.0, 0.0], [1.0, 2.0, 0.0], [0.5528, 0.4]),
        ([0.0, 1.0, 0.0], [0.0, 3.0, 0.0], [0.6667, 0.0]),
        ([1.0, 2.0, 3.0], [-2.0, 1.0, 0.5], [0.3886, 0.3439]),
    ];
    for (first, last, expected) in cases {
        let found = [false, true].map(|it| line_light([first.into(), last.into()], DVec3::Y, it).y);
        assert!(
            (0..2).all(|i| (found[i] - expected[i]).abs() < 0.0002),
            "{found:?}"
        );
    }
}
