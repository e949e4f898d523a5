use serde_json::{Value, json};

use super::gltf_file::{F32, File, U8};
use super::{assert_refused, load_files, png};
use crate::bake;

#[track_caller]
fn assert_change_refused(change: impl FnOnce(&mut File), words: &[&str]) {
    let mut file = File::triangle();
    change(&mut file);
    assert_refused(file.load(), words);
}

#[test]
fn what_cannot_be_read_is_named_with_its_cure() {
    for (extension, name) in [
        ("KHR_draco_mesh_compression", "Draco"),
        ("EXT_meshopt_compression", "gltfpack"),
        ("KHR_texture_basisu", "KTX2"),
        ("ACME_holograms", "ACME_holograms"),
    ] {
        let require = |file: &mut File| file.json["extensionsRequired"] = json!([extension]);
        assert_change_refused(require, &[name, "export it again", "model.glb"]);
    }
    let old = br#"{"asset": {"version": "1.0"}, "meshes": {"box": {}}}"#;
    assert_refused(
        load_files(&[("old.gltf", old)]),
        &["glTF 1.0", "export it again"],
    );
    assert_refused(load_files(&[("old.glb", b"glTF\x01\0\0\0")]), &["glTF 1,"]);
    assert_refused(load_files(&[("model.fbx", b"x")]), &[".glb", "export"]);
    assert_refused(
        load_files(&[("big.glb", b"version https://git-lfs.github.com/spec/v1")]),
        &["git lfs pull"],
    );
}

#[test]
fn a_missing_buffer_is_all_that_its_message_speaks_of() {
    let mut file = File::triangle();
    file.json["buffers"][0]["uri"] = "gone.bin".into();
    let error = load_files(&[("model.gltf", &file.text())]).unwrap_err();
    let cause = error.chain().nth(1).unwrap().to_string();
    assert!(
        cause.ends_with("gone.bin is missing; keep it beside the .gltf file"),
        "{error:#}"
    );
}

#[test]
fn damage_is_named() {
    assert_change_refused(
        |it| it.json["nodes"] = json!([{"children": [1]}, {"children": [0]}]),
        &["cycle"],
    );
    assert_change_refused(
        |it| it.json["nodes"][0]["mesh"] = 7.into(),
        &["mesh 7 does not exist"],
    );
    assert_change_refused(
        |it| it.json["accessors"][0]["count"] = 6.into(),
        &["accessor 0", "past the end"],
    );
    assert_change_refused(
        |it| it.json["buffers"][0]["uri"] = "https://example.invalid/a".into(),
        &["not a local file"],
    );
    assert_change_refused(|it| it.primitive()["mode"] = 0.into(), &["no triangles"]);
    assert_change_refused(
        |it| _ = it.attribute("POSITION", &[[f32::NAN; 3]; 3], F32),
        &["vertex 0", "NaN"],
    );
    assert_change_refused(
        |it| _ = it.attribute("NORMAL", &[[1f32; 3]; 2], F32),
        &["NORMAL has 2"],
    );
    let stray =
        |it: &mut File| it.primitive()["indices"] = it.accessor(&[[0u8], [1], [3]], U8).into();
    assert_change_refused(stray, &["index 3", "3 vertices"]);
}

#[test]
fn sizes_past_the_limits_are_refused_before_any_data_is_read() {
    assert_change_refused(
        |it| it.json["accessors"][0]["count"] = u64::MAX.into(),
        &["4000000 triangles"],
    );
    let crowd = |it: &mut File| {
        it.json["nodes"] = vec![json!({"mesh": 0}); 65_536].into();
        it.json["scenes"] = json!([]);
    };
    assert_change_refused(crowd, &["65535 objects"]);
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let bytes = File::triangle().glb();
    for length in 0..bytes.len() {
        assert_refused(load_files(&[("cut.glb", &bytes[..length])]), &["cut.glb"]);
    }
}

/// The JSON pointer of every value in `value`.
fn pointers(value: &Value, at: &str) -> Vec<String> {
    let children: Vec<_> = match value {
        Value::Array(items) => items
            .iter()
            .enumerate()
            .map(|(index, item)| (index.to_string(), item))
            .collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(name, field)| (name.clone(), field))
            .collect(),
        _ => Vec::new(),
    };
    let below = children
        .into_iter()
        .flat_map(|(step, child)| pointers(child, &format!("{at}/{step}")));
    below.chain([at.to_owned()]).collect()
}

#[test]
fn no_wrong_value_panics_on_the_way_to_a_baked_model() {
    let mut file = File::triangle();
    file.attribute("TEXCOORD_0", &[[0f32, 1.0], [2.0, 3.0], [4.0, 5.0]], F32);
    file.attribute("JOINTS_0", &[[0u8; 4]; 3], U8);
    file.attribute("WEIGHTS_0", &[[0.25f32; 4]; 3], F32);
    file.primitive()["indices"] = file.accessor(&[[0u8], [1], [2]], U8).into();
    file.primitive()["targets"] = json!([{"POSITION": 0}]);
    file.texture(&png([9; 4]));
    let info = json!({"index": 0, "extensions": {"KHR_texture_transform": {"scale": [1, 1]}}});
    file.material(json!({
        "pbrMetallicRoughness": {"baseColorTexture": info, "baseColorFactor": [1, 1, 1, 1], "roughnessFactor": 0.5},
        "alphaMode": "MASK", "alphaCutoff": 0.5, "emissiveFactor": [1, 1, 1],
    }));
    file.json["bufferViews"][0]["byteStride"] = 12.into();
    file.json["skins"] = json!([{"joints": [1]}]);
    file.json["cameras"] = json!([{"perspective": {"yfov": 1, "znear": 1}}]);
    file.json["nodes"] = json!([
        {"mesh": 0, "skin": 0, "weights": [1], "children": [1]},
        {"mesh": 0, "camera": 0, "scale": [1, 1, 1], "rotation": [0, 0, 0, 1], "translation": [0, 0, 0]},
    ]);
    let wrong = json!([
        0,
        1,
        2,
        -1,
        1e-300,
        1e15,
        1e300,
        u32::MAX,
        u64::MAX,
        null,
        [],
        {}
    ]);
    let (mut baked, mut refused) = (0, 0);
    for pointer in pointers(&file.json, "") {
        for value in wrong.as_array().unwrap() {
            let mut changed = file.clone();
            *changed.json.pointer_mut(&pointer).unwrap() = value.clone();
            let result = changed.load().and_then(|mut model| {
                model.fit(100.0);
                bake::model(&model, &bake::Options::default())
            });
            *if result.is_ok() {
                &mut baked
            } else {
                &mut refused
            } += 1;
        }
    }
    assert!(
        baked > 100 && refused > 100,
        "{baked} baked, {refused} refused"
    );
}
