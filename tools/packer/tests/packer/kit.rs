//! Shapes, copies and patterns in scene files.

use halation_core::stage::Preset;

use crate::playing::scene;
use crate::scene_files::{FLAT, assert_refused, picture};

fn white(keys: &str) -> String {
    format!("{FLAT}[[object]]\nmaterial = 'white'\n{keys}\n")
}

fn outline(keys: &str) -> [usize; 4] {
    picture(&white(keys), 0).outline()
}

#[test]
fn size_scale_rotation_and_position_follow_the_transform() {
    assert_eq!(
        outline("shape = 'cube'\nsize = [4, 2, 1]"),
        [30, 40, 69, 59]
    );
    assert_eq!(
        outline("shape = 'cube'\nsize = [4, 2, 1]\nrotation = 90"),
        [45, 40, 54, 59]
    );
    let placed = "shape = 'cube'\nposition = [1, 0, 0]\nrotation = [0, 0, 90]\nscale = 0.5
        transform = [{ translate = [4, 0, 0] }]";
    assert_eq!(outline(placed), [55, 25, 64, 34]);
    assert_eq!(
        outline(&format!("name = 'with a node'\n{placed}")),
        [55, 25, 64, 34]
    );
    assert_eq!(
        outline(&format!("merge = true\n{placed}")),
        [55, 25, 64, 34]
    );
}

#[test]
fn shapes_are_as_large_as_their_keys_say() {
    let cases = [
        (
            "'lathe'\nprofile = [[0, -1], [2, -1], [1, 3], [0, 3]]\nsegments = 64",
            [30, 20, 69, 59],
        ),
        (
            "'extrude'\noutline = [[0, 0], [3, 0], [3, 1], [1, 1], [1, 2], [0, 2]]",
            [50, 30, 79, 49],
        ),
        (
            "'sweep'\npath = [[-3, 0, 0], [2, 0, 0]]\nradius = 1\nsegments = 64",
            [20, 40, 69, 59],
        ),
        ("'card'\nsize = [6, 2, 1]", [20, 40, 79, 59]),
        ("'roof'\nsize = [6, 2, 3]", [20, 30, 79, 49]),
    ];
    for (keys, expected) in cases {
        assert_eq!(outline(&format!("shape = {keys}")), expected, "{keys}");
    }
}

#[test]
fn copies_go_where_they_are_put() {
    let cubes = |keys| outline(&format!("shape = 'cube'\nsize = 1\n{keys}"));
    assert_eq!(cubes("at = [[-2, 0, 0], [1, 3, 0]]"), [25, 15, 64, 54]);
    assert_eq!(
        cubes("row = { count = 3, step = [1, 1, 0] }\nposition = [1, 0, 0]"),
        [55, 25, 84, 54]
    );
    assert_eq!(cubes("ring = { count = 4, radius = 3 }"), [15, 45, 84, 54]);
}

#[test]
fn a_scatter_keeps_to_its_area_and_out_of_its_clearing() {
    let keys = "shape = 'sphere'\nsize = 0.2\nsegments = 8
        scatter = { count = 300, area = [8, 2], clear = [2, 2], avoid = [[-4, 0, 1.5]], scale = [1, 1] }";
    let picture = picture(&white(keys), 0);
    let [left, _, right, _] = picture.outline();
    assert!(
        (20..25).contains(&left) && (88..=90).contains(&right),
        "{left}, {right}"
    );
    assert!((42..58).all(|x| picture.at(x, 50) == [0; 3]));
}

#[test]
fn things_stand_on_the_top_of_what_they_are_on() {
    let body = format!(
        "{FLAT}material.black = {{ color = 0, shading = 'unlit' }}
        object = [
            {{ name = 'ramp', position = [0, 1, 0] }},
            {{ parent = 'ramp', shape = 'extrude', outline = [[-4, -4], [4, -4], [4, 0]], material = 'black' }},
            {{ shape = 'card', size = 1, material = 'white', on = 'ramp', at = [[-2, 1, 0], [2, 1, 0]] }},
        ]"
    );
    assert_eq!(picture(&body, 0).outline(), [25, 35, 74, 64]);
}

#[test]
fn a_hidden_object_shows_only_in_its_copies() {
    let keys =
        "name = 'it'\nshape = 'cube'\nhidden = true\n[[object]]\ncopy = 'it'\nposition = [3, 0, 0]";
    assert_eq!(outline(keys), [70, 40, 89, 59]);
}

#[test]
fn a_moving_child_of_a_still_copy_moves_in_its_place() {
    let body = format!(
        "{FLAT}object = [
            {{ name = 'post', at = [[-2, 0, 0], [2, 0, 0]], scale = 0.5 }},
            {{ parent = 'post', shape = 'cube', material = 'white', transform = [{{ translate = [0, 0, 0], to = [0, 4, 0], period = 2 }}] }},
        ]"
    );
    assert_eq!(
        [0, 60].map(|ticks| picture(&body, ticks).outline()),
        [[25, 45, 74, 54], [25, 25, 74, 34]]
    );
}

#[test]
fn merging_joins_colours_but_not_what_another_table_names() {
    let instances = |rest: &str| {
        let body = format!(
            "material = {{ red.color = '#ff0000', blue.color = '#0000ff' }}
            object = [
                {{ name = 'all', merge = true }},
                {{ parent = 'all', name = 'one', shape = 'cube', material = 'red' }},
                {{ parent = 'all', shape = 'cube', material = 'blue', row = {{ count = 9, step = [3, 0, 0] }} }},
            ]\n{rest}"
        );
        scene(&body).unwrap().summary().instances
    };
    assert_eq!(instances(""), 1);
    assert_eq!(instances("label = [{ matrix = 'one' }]"), 2);
}

#[test]
fn a_gradient_goes_by_height() {
    let body = white("shape = 'card'\nsize = 8\nsegments = 2").replace(
        "'unlit'",
        "'unlit'\nmaterial.white.gradient = [[-4, '#ff0000'], [0, '#0000ff'], [4, [0, 0, 0.5]]]",
    );
    let picture = picture(&body, 0);
    for (y, expected) in [(70, [131, 0, 124]), (30, [0, 0, 193])] {
        let found = picture.at(50, y);
        assert!(
            (0..3).all(|i| found[i].abs_diff(expected[i]) <= 3),
            "{found:?}"
        );
    }
}

#[test]
fn a_tile_is_as_wide_as_it_says_and_flattens_to_its_mean() {
    let checks = |keys: &str| {
        let body = format!(
            "{FLAT}material.it = {{ shading = 'unlit', pattern = 'checker', colors = [0, 1], tile = 4, filter = 'nearest'{keys} }}
            object = [{{ shape = 'cube', size = 8, material = 'it' }}]"
        );
        let picture = picture(&body, 0);
        [51, 59, 61, 69, 71].map(|x| picture.at(x, 55)[0])
    };
    assert_eq!(checks(""), [255, 255, 0, 0, 255]);
    assert!(
        checks(", flatten = true")
            .iter()
            .all(|it| it.abs_diff(128) <= 1)
    );
}

#[test]
fn the_shrine_packs_to_the_same_bytes_each_time_and_fits_its_flash() {
    for preset in Preset::ALL {
        let [first, second] = [(); 2].map(|()| halation_packer::pack("shrine", preset).unwrap());
        assert!(first.bytes() == second.bytes());
        assert!(preset == Preset::Desktop || first.bytes().len() <= 80 << 10);
    }
}

#[test]
fn extreme_keys_give_a_cartridge_or_a_line() {
    let shapes = [
        "cube",
        "plane",
        "card",
        "disc",
        "sphere",
        "cylinder",
        "cone",
        "torus",
        "roof",
        "terrain",
        "rock",
        "conifer",
        "broadleaf",
        "bush",
        "fern",
        "grass",
    ];
    let keys = [
        "size = 0.001",
        "size = [8000, 0.001, 8000]",
        "segments = 1",
        "count = 1",
        "bare = 1",
        "rough = 8000",
        "radius = 8000",
        "scale = 0",
        "seed = 1000000",
        "ridge = 1",
    ];
    let lofts = [
        "'lathe'\nprofile = [[0, 0], [0, 1]]",
        "'lathe'\nprofile = [[1, 0], [2, 0], [1, 0]]\ncurve = 3",
        "'extrude'\noutline = [[0, 0], [1, 1], [2, 2]]",
        "'extrude'\noutline = [[0, 0], [1, 1], [1, 0], [0, 1]]",
        "'sweep'\npath = [[0, 0, 0], [0, 1, 0], [0, 0, 0]]\ncurve = 2",
        "'sweep'\npath = [[0, 0, 0], [0, 1, 0]]\ntaper = [0]",
    ];
    let plain = shapes
        .iter()
        .flat_map(|shape| keys.map(|key| format!("'{shape}'\n{key}")));
    for keys in plain.chain(lofts.map(String::from)) {
        if let Err(error) = scene(&format!("bake.rays = 1\n[[object]]\nshape = {keys}")) {
            assert!(
                error.to_string().starts_with("line "),
                "{keys}\ngave\n{error}"
            );
        }
    }
}

#[test]
fn wrong_shapes_copies_and_materials_are_explained() {
    let dressed =
        |keys| format!("object = [{{ shape = 'cube', material = 'a' }}]\n[material.a]\n{keys}");
    assert_refused(&[
        (
            "[[object]]\nshape = 'cube'\nridge = 1",
            ["line 2:", "`ridge`", "\"roof\""],
        ),
        ("[[object]]\nsize = 2", ["line 2:", "`size`", "`scale`"]),
        (
            "[[object]]\nshape = 'lathe'",
            ["line 2:", "`profile`", "2 to 512"],
        ),
        (
            "[[object]]\nshape = 'lathe'\nprofile = [[-1, 0]]",
            ["line 2:", "`profile`", "below 0"],
        ),
        (
            "[[object]]\nshape = 'lathe'\nprofile = [[1, 0, 0], [1, 1, 0]]",
            ["line 4:", "profile", "two numbers"],
        ),
        (
            "[[object]]\nshape = 'extrude'\noutline = [[0, 0], [1, 1]]",
            ["line 2:", "`outline`", "3 to 512"],
        ),
        (
            "[[object]]\nshape = 'cube'\ndetail = 0.001",
            ["line 2:", "`detail`", "200000"],
        ),
        (
            "[[object]]\nshape = 'cube'\nsegments = 2.5",
            ["line 4:", "segments", "whole number"],
        ),
        ("[[object]]\nscale = 200", ["line 3:", "scale", "127"]),
        (
            "[[object]]\nrow = { count = 3 }",
            ["line 3:", "`row`", "`step`"],
        ),
        (
            "[[object]]\nat = []\nring = {}",
            ["line 2:", "`ring`", "at most one"],
        ),
        (
            "[[object]]\nscatter = { count = 50, area = 2, spacing = 1 }",
            ["line 3:", "room for only", "`spacing`"],
        ),
        (
            "[[object]]\nname = 'a'\nshape = 'plane'\n[[object]]\non = 'a'\nposition = [5, 0, 0]",
            ["line 5:", "`on`", "x = 5.00"],
        ),
        (
            "[[object]]\nname = 'a'\nat = [[0, 0, 0]]\n[[light]]\nparent = 'a'",
            ["line 6:", "repeated", "`baked = true`"],
        ),
        (
            "[[object]]\nname = 'a'\nrow = { count = 99, step = [0, 0, 0] }\n[[object]]\nparent = 'a'\nring = { count = 99, radius = 1 }",
            ["line 5:", "at most", "4096"],
        ),
        (
            &dressed("pattern = 'stone'\ncolors = [1]"),
            ["line 5:", "`colors`", "accent"],
        ),
        (
            &dressed("pattern = 'stone'\nresolution = 100"),
            ["line 5:", "`resolution`", "power of two"],
        ),
        (
            &dressed("gradient = [[1, 0], [0, 1]]"),
            ["line 4:", "`gradient`", "rise"],
        ),
        (
            &dressed("pattern = 'marble'"),
            ["line 4:", "marble", "`paving`"],
        ),
    ]);
}
