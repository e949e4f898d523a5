//! Keyframes and the camera's lens.

use crate::scene_files::{FLAT, assert_refused, cube, picture};

/// The left edge of a cube at each of some ticks. It starts at 40, and a unit is 10.
fn lefts<const N: usize>(keys: &str, ticks: [u32; N]) -> [usize; N] {
    let body = cube(&format!("{{ translate = {{ {keys} }} }}"));
    ticks.map(|ticks| picture(&body, ticks).outline()[0])
}

const THERE: &str = "keys = [[0, [0, 0, 0]], [2, [4, 0, 0]]]";

#[test]
fn each_ease_has_its_curve() {
    let eased = |ease| {
        lefts(
            &format!("{THERE}, repeat = 'once', ease = '{ease}'"),
            [0, 30, 60, 90, 119, 120],
        )
    };
    assert_eq!(eased("linear"), [40, 50, 60, 70, 80, 80]);
    // 3t² - 2t³ is 5/32 a quarter of the way.
    assert_eq!(eased("smooth"), [40, 46, 60, 74, 80, 80]);
    assert_eq!(eased("step"), [40, 40, 40, 40, 40, 80]);
}

#[test]
fn keys_loop_swing_or_stop() {
    let repeated = |repeat| {
        lefts(
            &format!("{THERE}, ease = 'linear', repeat = '{repeat}'"),
            [120, 150, 240, 270],
        )
    };
    assert_eq!(repeated("loop"), [40, 50, 40, 50]);
    assert_eq!(repeated("swing"), [80, 70, 40, 50]);
    assert_eq!(repeated("once"), [80; 4]);
}

#[test]
fn a_value_waits_for_its_first_key() {
    let keys = "keys = [[1, [1, 0, 0]], [2, [3, 0, 0]]], ease = 'linear'";
    assert_eq!(lefts(keys, [0, 60, 90, 120]), [50, 50, 60, 50]);
}

#[test]
fn a_smooth_curve_never_passes_its_keys() {
    let keys = "keys = [[0, [0, 0, 0]], [0.1, [3, 0, 0]], [2, [3.2, 0, 0]], [2.1, [0, 0, 0]]]";
    let lefts = lefts(keys, [6, 20, 40, 60, 80, 100, 120]);
    assert!(
        lefts.is_sorted() && lefts[0] == 70 && lefts[6] == 72,
        "{lefts:?}"
    );
}

#[test]
fn a_smooth_loop_keeps_its_speed_where_it_joins() {
    let keys = "keys = [[0, [0, 0, 0]], [1, [3, 0, 0]], [3, [-3, 0, 0]], [4, [0, 0, 0]]]";
    assert_eq!(lefts(keys, [236, 240, 244]), [38, 40, 42]);
}

#[test]
fn a_lights_strength_follows_its_keys() {
    let body = format!(
        "{FLAT}ambient.sky = 0
        light = [{{ toward = 'z', strength = {{ keys = [[0, 0.2], [1, 1]], ease = 'linear', repeat = 'once' }} }}]
        object = [{{ shape = 'cube' }}]"
    );
    for (ticks, expected) in [(0, 51), (30, 153), (90, 255)] {
        assert!(
            picture(&body, ticks).at(50, 50)[0].abs_diff(expected) <= 2,
            "{ticks}"
        );
    }
}

/// The outline of a white card 2 units square, at the origin.
fn through(camera: &str, ticks: u32) -> [usize; 4] {
    let body = format!(
        "camera = {{ {camera} }}
        background.top = 0
        material.white.shading = 'unlit'
        object = [{{ shape = 'card', material = 'white' }}]"
    );
    picture(&body, ticks).outline()
}

#[test]
fn focal_length_is_that_of_a_35_mm_camera() {
    // At 60 mm and 10 units, a frame 24 mm high shows 4 units.
    let zoom =
        "position = [0, 0, 10], focal_length = { keys = [[0, 60], [1, 24]], repeat = 'once' }";
    assert_eq!(through(zoom, 0), [25, 25, 74, 74]);
    assert_eq!(through(zoom, 60), [40, 40, 59, 59]);
}

#[test]
fn a_keyed_camera_shows_what_a_still_one_would() {
    let moving = "fov = 60, position = { keys = [[0, [0, 0, 60]], [1, [2, 1, 3]], [2, [0, 0, 300]]] }, \
        target = { keys = [[0, [0, 0, 0]], [1, [0.5, 0, 0]], [2, [0, 0, 0]]] }";
    let still = "fov = 60, position = [2, 1, 3], target = [0.5, 0, 0]";
    assert_eq!(through(moving, 60), through(still, 0));
    assert_eq!(
        through(moving, 0),
        through("fov = 60, position = [0, 0, 60]", 0)
    );
}

#[test]
fn wrong_keys_are_explained() {
    assert_refused(&[
        (
            "[camera]\nfov = { keys = [[1, 30], [1, 40]] }",
            ["line 3:", "fov", "must rise"],
        ),
        (
            "[camera]\nfov = { keys = [] }",
            ["line 3:", "`keys`", "from 1 to 1024"],
        ),
        (
            "[camera]\nfov = { keys = [[0, 30],\n[1, 200]] }",
            ["line 4:", "200", "from 1 to 170"],
        ),
        (
            "[camera]\nfov = { keys = [30, 40] }",
            ["line 3:", "fov", "[seconds, value]"],
        ),
        (
            "[camera]\nfov = { keys = [[0, 30, 40]] }",
            ["line 3:", "fov", "[seconds, value]"],
        ),
        (
            "[camera]\nposition = { keys = [[0, 1, 2, 3]] }",
            ["line 3:", "position", "three numbers"],
        ),
        (
            "[camera]\nfov = { keys = [[0, 30]], ease = 'in' }",
            ["line 3:", "ease", "`smooth`"],
        ),
        (
            "[camera]\nfov = { key = [[0, 30]] }",
            ["line 3:", "`key`", "`keys`"],
        ),
        ("[camera]\nfov = true", ["line 3:", "fov", "keys = "]),
        (
            "[camera]\nfov = { keys = [[0, 30], [1, 40]] }",
            ["line 2:", "`keys`", "`position`"],
        ),
        (
            "[camera]\nfov = 30\nfocal_length = 50",
            ["line 2:", "`fov`", "not both"],
        ),
        (
            "[camera]\nfocal_length = 2",
            ["line 3:", "focal_length", "from 6 to 1200"],
        ),
    ]);
}
