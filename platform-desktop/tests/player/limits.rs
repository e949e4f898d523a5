//! What is past a limit, or claims to be, is refused within two seconds and 1 GiB.

use std::fs::File;

use halation_core::cartridge::Header;
use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use crate::folder::Folder;

#[track_caller]
fn assert_refused(folder: &Folder, arguments: &str, words: &str) {
    let message = folder.fails_within(&["-t 2", "-v 1048576"], &format!("info {arguments}"));
    assert!(message.contains(words), "{message}");
}

#[track_caller]
fn assert_file_refused(name: &str, bytes: impl AsRef<[u8]>, words: &str) {
    let folder = Folder::new();
    folder.write(name, bytes);
    assert_refused(&folder, name, words);
}

/// A triangle, with a list replaced.
fn gltf(list: &str, entries: Value) -> String {
    let mut file = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5121, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 9}],
        "buffers": [{"uri": "data:;base64,AAAAAQAAAAEA"}],
    });
    file[list] = entries;
    file.to_string()
}

#[test]
fn headers_that_claim_gigabytes_are_refused() {
    let claim = |view: Value, count: u32| json!([{"bufferView": view, "componentType": 5126, "count": count, "type": "VEC3"}]);
    let view = json!([{"buffer": 0, "byteLength": u32::MAX}]);
    for (list, entries, words) in [
        ("accessors", claim(0.into(), u32::MAX), "4000000 triangles"),
        ("accessors", claim(0.into(), 12_000_000), "past the end"),
        ("accessors", claim(Value::Null, 12_000_000), "no data"),
        ("bufferViews", view, "cut short"),
    ] {
        assert_file_refused("a.gltf", gltf(list, entries), words);
    }
    let most = [0xff; 4];
    let glb = [*b"glTF", [2, 0, 0, 0], most, most, *b"JSON"];
    assert_file_refused("a.glb", glb.concat(), "cut short");
    let version = Header::VERSION.to_le_bytes();
    let cartridge = [&Header::MAGIC[..], &version, &[0xff; 64]];
    assert_file_refused("a.cart", cartridge.concat(), "truncated");
    let drawing = [&b"HALBOARD"[..], &version, &[0xff; 400]];
    assert_file_refused("a.strokes", drawing.concat(), "damaged");

    let folder = Folder::new();
    let scene = "version = 1\nmaterial.a.texture = 'vast.tga'\n\
                 object = [{ shape = 'cube', material = 'a' }]";
    folder.write("a.toml", scene);
    for (side, words) in [(u16::MAX, "the limit is 16384"), (16_384, "too few bytes")] {
        let sides = side.to_le_bytes().repeat(2);
        folder.write(
            "vast.tga",
            [&[0, 0, 2][..], &[0; 9], &sides, &[32, 0]].concat(),
        );
        assert_refused(&folder, "a.toml", words);
    }
}

#[test]
fn a_file_of_gigabytes_is_refused_unread() {
    let folder = Folder::new();
    for name in ["a.obj", "a.glb", "a.toml", "a.cart", "a.strokes"] {
        let holes = File::create(folder.path(name)).unwrap();
        holes.set_len(1 << 32).unwrap();
        assert_refused(&folder, name, "1000 MB");
    }
}

#[test]
fn too_many_of_anything_are_refused() {
    let strip = format!("f{}\n", " 1 2 3".repeat(100));
    let obj = format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{}", strip.repeat(13_500));
    assert_file_refused("a.obj", obj, "4000000 triangles");
    let many = |node: &str, count: usize| {
        gltf("nodes", json!(["?"])).replace("\"?\"", &vec![node; count].join(","))
    };
    assert_file_refused("a.gltf", many("{}", 3_000_000), "the limit is 250000");
    assert_file_refused("a.gltf", many(r#"{"mesh": 0}"#, 65_536), "65535 objects");

    let object = |level| format!("[[object]]\nname = '{}'\nparent = '{level}'\n", level + 1);
    let levels: String = (0..40).map(object).collect();
    let scene = format!("version = 1\n[[object]]\nname = '0'\n{levels}");
    assert_file_refused("a.toml", scene, "at most 32 deep");
    let brackets = format!("version = 1\nobject = {}", "[".repeat(100_000));
    assert_file_refused("a.toml", brackets, "line 2");
}

#[test]
fn cycles_and_numbers_that_are_none_are_refused() {
    let cycle = json!([{"mesh": 0, "children": [1]}, {"children": [0]}]);
    assert_file_refused("a.gltf", gltf("nodes", cycle), "cycle");
    assert_file_refused("a.obj", "v 0 0 0\nv 1 NaN 0", "line 2");
    let scene = "version = 1\nobject = [{ shape = 'cube', size = nan }]";
    assert_file_refused("a.toml", scene, "NaN is out of range");
}

#[test]
#[ignore = "packs a million triangles and 67 million texels"]
fn a_million_triangles_with_a_texture_of_8192_a_side_are_drawn() {
    const COLUMNS: usize = 1001;
    let folder = Folder::new();
    let halves = |x, _| Rgb(if x < 4096 { [255, 0, 0] } else { [0, 255, 0] });
    let tiles = RgbImage::from_fn(8192, 8192, halves);
    tiles.save(folder.path("tiles.png")).unwrap();
    let mut obj = String::from("mtllib pyramid.mtl\nusemtl tiles\n");
    for at in 0..COLUMNS * 501 {
        let (x, y) = (at % COLUMNS, at / COLUMNS);
        obj += &format!("v {x} {y} 0\nvt {} 0\n", x as f64 / 1000.0);
        if x > 0 && y > 0 {
            let [a, b, c, d] = [at - COLUMNS, at - COLUMNS + 1, at + 1, at];
            obj += &format!("f {a}/{a} {b}/{b} {c}/{c} {d}/{d}\n");
        }
    }
    folder.write("wall.obj", obj);
    folder.run("pack wall.obj -o wall.cart", 0);
    let info: Value = serde_json::from_str(&folder.run("info wall.cart --json", 0).0).unwrap();
    assert_eq!(info["triangles"], 1_000_000);
    let picture = folder.render("wall.cart --plain");
    let [left, right] = [260, 380].map(|x| picture[(x, 224)].0);
    assert!(left[0] > left[1] + 99 && right[1] > right[0] + 99);
}
