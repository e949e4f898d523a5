//! What scene files draw, and what they are told when they are wrong.

use std::fs;
use std::path::Path;

use halation_core::stage::{Effects, Preset, Settings};
use halation_packer::{pack, pack_text};

use crate::playing::{Picture, plain, scene, size, stage, wait};

/// A picture 10 high, in which a unit is 10 pixels of a 100x100 frame.
pub const FLAT: &str = "camera = { projection = 'orthographic', position = [0, 0, 5], fov = 90 }
    background.top = 0
    material.white.shading = 'unlit'\n";

pub fn cube(transform: &str) -> String {
    format!("{FLAT}[[object]]\nshape = 'cube'\nmaterial = 'white'\ntransform = [{transform}]\n")
}

pub fn picture(body: &str, ticks: u32) -> Picture {
    let packed = scene(body).unwrap();
    let settings = Settings {
        effects: Effects::NONE,
        ..Settings::desktop(size(100, 100))
    };
    let mut stage = stage(&packed, settings);
    wait(&mut stage, ticks);
    Picture::of(&mut stage)
}

#[test]
fn steps_act_in_the_order_written() {
    let outline = |steps| picture(&cube(steps), 0).outline();
    assert_eq!(
        outline("{ scale = [2, 1, 1] }, { translate = [1, 0, 0] }"),
        [40, 40, 79, 59]
    );
    assert_eq!(
        outline("{ translate = [1, 0, 0] }, { scale = [2, 1, 1] }"),
        [50, 40, 89, 59]
    );
    assert_eq!(
        outline("{ translate = [3, 0, 0] }, { rotate = 90, axis = 'z' }"),
        [40, 10, 59, 29]
    );
    assert_eq!(outline("{ shear = [0, 2, 0] }"), [20, 40, 79, 59]);
}

#[test]
fn steps_swing_loop_and_spin() {
    let lefts = |steps| [0, 30, 60, 90, 120].map(|ticks| picture(&cube(steps), ticks).outline()[0]);
    assert_eq!(
        lefts("{ translate = [0, 0, 0], to = [4, 0, 0], period = 2 }"),
        [40, 60, 80, 60, 40]
    );
    assert_eq!(
        lefts(
            "{ translate = [0, 0, 0], to = [4, 0, 0], period = 2, repeat = 'loop', phase = 0.25 }"
        ),
        [50, 60, 70, 40, 50]
    );
    assert_eq!(
        lefts("{ translate = [0, 3, 0] }, { spin = 180, axis = 'z' }"),
        [40, 10, 40, 70, 40]
    );
}

#[test]
fn a_copy_brings_its_children_and_takes_a_tint() {
    let body = format!(
        "{FLAT}object = [
            {{ name = 'arm', transform = [{{ translate = [3, 0, 0] }}] }},
            {{ parent = 'arm', shape = 'cube', material = 'white' }},
            {{ copy = 'arm', tint = [1, 0, 0], transform = [{{ scale = [-1, 1, 1] }}] }},
        ]"
    );
    let picture = picture(&body, 0);
    assert_eq!(
        [80, 50, 20].map(|x| picture.at(x, 50)),
        [[255; 3], [0; 3], [255, 0, 0]]
    );
}

#[test]
fn objects_that_are_alike_share_their_mesh() {
    let body = "object = [{ shape = 'cube' }, { shape = 'cube', transform = [{ scale = 2 }] }]";
    let summary = scene(body).unwrap().summary();
    assert_eq!(
        (summary.meshes, summary.instances, summary.source_triangles),
        (1, 2, 24)
    );
}

#[test]
fn an_accent_may_be_a_character_of_its_own() {
    let [whole, apart] = ["\u{e9}", "e\u{301}"]
        .map(|text| scene(&format!("label = [{{ text = '{text}' }}]")).unwrap());
    assert!(whole.bytes() == apart.bytes());
}

#[test]
fn blended_things_are_drawn_far_to_near_whatever_their_order_in_the_file() {
    let body = format!(
        "{FLAT}material.red = {{ color = '#ff0000', alpha = 0.75 }}
        material.blue = {{ color = '#0000ff', alpha = 0.75 }}
        billboard = [{{ material = 'red', position = [0, 0, 1] }}, {{ material = 'blue' }}]"
    );
    let [red, _, blue] = picture(&body, 0).at(50, 50);
    assert!(
        red.abs_diff(191) <= 2 && blue.abs_diff(48) <= 2,
        "{red}, {blue}"
    );
}

#[test]
fn water_covers_only_what_lies_beyond_it() {
    for projection in ["perspective", "orthographic", "off-axis"] {
        // The cube's centre is farther than the water's, then nearer; the eye above, then below.
        for (eye, y, z, is_covered) in [
            (5, 2, -4, false),
            (5, -2, 4, true),
            (-5, -2, -4, false),
            (-5, 2, 4, true),
        ] {
            let body = format!(
                "camera = {{ projection = '{projection}', position = [0, {}, {}], target = [0, {y}, {z}] }}
                material.red = {{ color = '#ff0000', alpha = 0.75, shading = 'unlit' }}
                material.blue = {{ color = '#0000ff', alpha = 0.75, shading = 'unlit', double_sided = true }}
                object = [
                    {{ shape = 'plane', material = 'blue', transform = [{{ scale = 30 }}] }},
                    {{ shape = 'cube', material = 'red', transform = [{{ translate = [0, {y}, {z}] }}] }},
                ]",
                y + eye, z + 8
            );
            let [red, _, blue] = picture(&body, 0).at(50, 50);
            assert_eq!(blue > red, is_covered, "{projection}, {eye}, {y}");
        }
    }
}

#[test]
fn each_ev_halves_the_picture_unless_it_is_plain() {
    let body = format!("exposure.ev = 1\n{}", cube(""));
    assert_eq!(picture(&body, 0).at(50, 50), [128; 3]);
    let packed = scene(&body).unwrap();
    assert_eq!(
        Picture::of(&mut stage(&packed, plain(100, 100))).at(50, 50),
        [255; 3]
    );
}

#[test]
fn raster_scroll_moves_only_the_rows_below_its_start() {
    let wave = "raster_scroll = { start = 0, amplitude = 44.8, wavelength = 90 }";
    let picture = picture(&format!("{wave}\n{}", cube("{ scale = [1, 5, 1] }")), 0);
    let left = |y| (0..100).position(|x| picture.at(x, y) != [0; 3]).unwrap();
    assert!((0..=50).all(|y| left(y) == 40));
    assert_eq!([55, 60, 65].map(left), [50, 40, 30]);
}

#[test]
fn labels_grow_with_the_frame() {
    let packed = scene(&format!("{FLAT}label = [{{ text = 'HHHH', size = 20 }}]")).unwrap();
    let width = |side| {
        let [left, _, right, _] = Picture::of(&mut stage(&packed, plain(side, side))).outline();
        right - left
    };
    assert!(
        (18..20).contains(&width(240))
            && (36..40).contains(&width(448))
            && (72..80).contains(&width(896))
    );
}

#[test]
fn a_matrix_read_out_follows_its_object() {
    let body = format!(
        "{FLAT}label = [{{ matrix = 'it' }}]\nobject = [{{ name = 'it', transform = [{{ spin = 180 }}] }}]"
    );
    assert!(picture(&body, 0) != picture(&body, 30));
    assert!(picture(&body, 0) == picture(&body, 120));
}

#[test]
fn errors_give_the_line_the_key_and_the_cure() {
    let cases = [
        (
            "[bloom]\nstrenght = 1",
            ["line 3:", "strenght", "`strength`"],
        ),
        (
            "[exposure]\nratio = 99",
            ["line 3:", "ratio", "from 1 to 16"],
        ),
        ("[exposure]\nev = nan", ["line 3:", "ev", "from -4 to 4"]),
        (
            "[camera]\nposition = [1, 2]",
            ["line 3:", "position", "three numbers"],
        ),
        ("[floor]\ncolor = 'red'", ["line 3:", "color", "#ff8000"]),
        (
            "[[object]]\nshape = 'ball'",
            ["line 3:", "shape", "`sphere`"],
        ),
        (
            "material.tin = {}\n[[object]]\nshape = 'cube'\nmaterial = 'tn'",
            ["line 5:", "material", "tin"],
        ),
        (
            "[[object]]\nname = 'a'\nparent = 'a'",
            ["line 4:", "parent", "earlier"],
        ),
        (
            "object = [{ name = 'a' },\n{ name = 'a' }]",
            ["line 3:", "name", "earlier"],
        ),
        (
            "object = [{ name = 'a' },\n{ parent = 'a', copy = 'a' }]",
            ["line ", "copy", "own parent"],
        ),
        (
            "[[object]]\ntransform = [\n{ scale = 2, rotate = 3 }]",
            ["line 4:", "scale", "exactly one"],
        ),
        (
            "[[object]]\ntransform = [{ scale = 2, to = 3 }]",
            ["line 3:", "to", "`period`"],
        ),
        (
            "[[object]]\nmodel = 'absent.glb'",
            ["line 3:", "model", "absent.glb"],
        ),
        (
            "[[object]]\n[[light]]\nposition = [0, 0, 0]",
            ["line 3:", "position", "`range`"],
        ),
        ("[[label]]\ntext = '光'", ["line 3:", "text", "Latin-1"]),
        ("[camera\n", ["line 2:", "camera", "`]`"]),
        ("", ["empty", "[[object]]", "`shape`"]),
    ];
    assert_refused(&cases);
}

/// Each scene must be refused with a message that has all three parts.
pub fn assert_refused(cases: &[(&str, [&str; 3])]) {
    for (body, parts) in cases {
        let message = format!("{:#}", scene(body).unwrap_err());
        assert!(
            parts.iter().all(|part| message.contains(part)),
            "{body}\ngave\n{message}"
        );
    }
}

#[test]
fn the_version_is_checked_before_the_keys() {
    let error = |text| {
        pack_text(text, Path::new(""), Preset::Desktop)
            .unwrap_err()
            .to_string()
    };
    assert!(error("version = 2\n[sky]").contains("newer Halation"));
    assert!(error("[[object]]").contains("`version = 1`"));
}

#[test]
fn a_file_saved_on_windows_gives_the_same_cartridge() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("modèles 1").join("flag.obj");
    fs::create_dir(model.parent().unwrap()).unwrap();
    fs::write(&model, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    let text =
        "version = 1\n[[object]]\nmodel = 'modèles 1/flag.obj'\n[[label]]\ntext = '''a\nb'''\n";
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n").replace('/', "\\"));
    let [clean, messy] = [("a.toml", text), ("B.TOML", &windows)].map(|(name, text)| {
        let path = folder.path().join(name);
        fs::write(&path, text).unwrap();
        let packed = pack(&path, Preset::Desktop).unwrap();
        assert_eq!(packed.sources, [path, model.clone()]);
        packed
    });
    assert!(clean.bytes() == messy.bytes());
}

#[test]
fn the_manuals_examples_pack() {
    let manual = include_str!("../../../../docs/scene-files.md");
    let blocks = manual.split("```toml\n").skip(1);
    let blocks: Vec<_> = blocks.filter_map(|rest| rest.split("```").next()).collect();
    assert!(blocks.len() > 3);
    for (block, preset) in blocks
        .iter()
        .flat_map(|it| Preset::ALL.map(|preset| (it, preset)))
    {
        let text = format!("version = 1\n{}", block.trim_start_matches("version = 1"));
        let packed = pack_text(&text, Path::new(""), preset);
        assert!(packed.expect(block).summary().triangles > 0);
    }
}
