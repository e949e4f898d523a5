use base64::Engine;
use glam::{DVec3, Vec3};
use serde_json::json;

use super::gltf_file::{F32, File, I8, I16, TRIANGLE, U8, U16};
use super::{areas, assert_positions, assert_warned, first_primitive, load_files};
use crate::model::{LightKind, Projection};

const QUARTER_TURN_ABOUT_Y: [f64; 4] = [0.0, 0.5, 0.0, 0.5];

#[test]
fn a_buffer_may_be_embedded_or_beside_the_file() {
    let mut file = File::triangle();
    assert_positions(&file.load().unwrap(), &TRIANGLE);

    let data = base64::engine::general_purpose::STANDARD.encode(&file.binary);
    file.json["buffers"][0]["uri"] = format!("data:application/octet-stream;base64,{data}").into();
    let with_bom = [b"\xef\xbb\xbf", &file.text()[..]].concat();
    assert_positions(
        &load_files(&[("Model.GLTF", &with_bom)]).unwrap(),
        &TRIANGLE,
    );

    for uri in [
        "my%20data/caf%C3%A9.bin",
        "my data/café.bin",
        "My Data\\CAFÉ.BIN",
    ] {
        file.json["buffers"][0]["uri"] = uri.into();
        let model =
            load_files(&[("a.gltf", &file.text()), ("my data/café.bin", &file.binary)]).unwrap();
        assert_positions(&model, &TRIANGLE);
        assert!(model.sources[0].ends_with("a.gltf") && model.sources.len() == 2);
    }
}

#[test]
fn quantised_attributes_may_be_interleaved() {
    let mut file = File::triangle();
    let rows: [[i16; 6]; 3] = [
        [0, 0, 0, 0, 127, 0],
        [32767, 0, 0, 0, 127, 0],
        [0, -32768, 0, 0, 127, 0],
    ];
    let view = file.view(&rows);
    file.json["bufferViews"][view]["byteStride"] = 12.into();
    for (name, component, offset) in [("POSITION", I16, 0), ("NORMAL", I8, 8)] {
        let accessor = json!({"bufferView": view, "byteOffset": offset, "componentType": component,
            "normalized": true, "count": 3, "type": "VEC3"});
        file.primitive()["attributes"][name] = file.push("accessors", accessor).into();
    }
    file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    let model = file.load().unwrap();
    assert_positions(&model, &[[0.0; 3], [1.0, 0.0, 0.0], [0.0, -1.0, 0.0]]);
    assert_eq!(first_primitive(&model).normals, [Vec3::X; 3]);
}

#[test]
fn default_morph_weights_apply_a_sparse_target() {
    let mut file = File::triangle();
    let (indices, values) = (file.view(&[2u16]), file.view(&[0f32, 0.0, 4.0]));
    let sparse = json!({"count": 1, "indices": {"bufferView": indices, "componentType": U16},
        "values": {"bufferView": values}});
    let target = file.push(
        "accessors",
        json!({"componentType": F32, "count": 3, "type": "VEC3", "sparse": sparse}),
    );
    file.primitive()["targets"] = json!([{"POSITION": target}]);
    file.json["meshes"][0]["weights"] = json!([0.5]);
    assert_positions(
        &file.load().unwrap(),
        &[TRIANGLE[0], TRIANGLE[1], [0.0, 1.0, 2.0]],
    );
    file.json["nodes"][0]["weights"] = json!([0.25]);
    assert_positions(
        &file.load().unwrap(),
        &[TRIANGLE[0], TRIANGLE[1], [0.0, 1.0, 1.0]],
    );
}

#[test]
fn a_primitive_takes_only_its_own_part_of_shared_vertices() {
    let mut file = File::triangle();
    let points = [0f32, 1.0, 2.0, 3.0, 4.0, 5.0].map(|x| [x, x * x, 0.0]);
    let (indices, values) = (file.view(&[0u8, 4]), file.view(&[[7f32; 3], [8.0; 3]]));
    file.attribute("POSITION", &points, F32)["sparse"] = json!({"count": 2,
        "indices": {"bufferView": indices, "componentType": U8}, "values": {"bufferView": values}});
    file.primitive()["indices"] = file.accessor(&[[5u8], [1], [4]], U8).into();
    let model = file.load().unwrap();
    assert_positions(&model, &[[1.0, 1.0, 0.0], [8.0; 3], [5.0, 25.0, 0.0]]);
    assert_eq!(first_primitive(&model).triangles, [[2, 0, 1]]);
}

#[test]
fn strips_and_fans_keep_their_winding() {
    for (mode, order) in [(5, [0u8, 1, 3, 2]), (6, [0, 1, 2, 3])] {
        let mut file = File::triangle();
        file.attribute(
            "POSITION",
            &[[0f32; 3], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]],
            F32,
        );
        file.primitive()["indices"] = file.accessor(&order.map(|index| [index]), U8).into();
        file.primitive()["mode"] = mode.into();
        assert_eq!(
            areas(first_primitive(&file.load().unwrap())),
            [DVec3::Z / 2.0; 2]
        );
    }
}

#[test]
fn missing_normals_are_flat() {
    let mut file = File::triangle();
    file.attribute(
        "POSITION",
        &[[0f32; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
        F32,
    );
    file.primitive()["indices"] = file.accessor(&[[0u8], [1], [2], [0], [2], [3]], U8).into();
    let model = file.load().unwrap();
    let primitive = first_primitive(&model);
    let normals = primitive
        .triangles
        .iter()
        .map(|it| it.map(|index| primitive.normals[index as usize]));
    assert_eq!(normals.collect::<Vec<_>>(), [[Vec3::Z; 3], [Vec3::X; 3]]);
}

#[test]
fn transforms_compose_without_losing_precision() {
    let mut file = File::triangle();
    file.json["nodes"] = json!([
        {"children": [1], "translation": [6378137.123, 0, 0], "rotation": QUARTER_TURN_ABOUT_Y},
        {"mesh": 0, "matrix": [2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 1, 0, 0, 0, 0.001, 1]},
    ]);
    let x = 6_378_137.124;
    assert_positions(
        &file.load().unwrap(),
        &[[x, 0.0, 0.0], [x, 0.0, -2.0], [x, 3.0, 0.0]],
    );
}

#[test]
fn the_default_scene_is_shown_or_else_all_there_is() {
    let mut file = File::triangle();
    let hidden = json!({"KHR_node_visibility": {"visible": false}});
    file.json["nodes"] = json!([{"mesh": 0}, {"mesh": 0, "children": [2, 3]}, {"mesh": 0}, {"mesh": 0, "extensions": hidden}]);
    file.json["scenes"] = json!([{"nodes": [0]}, {"nodes": [1]}]);
    assert_eq!(file.load().unwrap().source_triangles(), 1);
    file.json["scene"] = 1.into();
    let model = file.load().unwrap();
    assert_eq!((model.source_triangles(), model.meshes.len()), (2, 1));
    for (removed, triangles) in [("scenes", 3), ("nodes", 1)] {
        file.json.as_object_mut().unwrap().remove(removed);
        assert_eq!(file.load().unwrap().source_triangles(), triangles);
    }
}

#[test]
fn gpu_instancing_places_copies() {
    let mut file = File::triangle();
    let moves = file.accessor(&[[0f32; 3], [0.0, 0.0, 5.0]], F32);
    file.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": moves}}});
    let expected = [TRIANGLE, TRIANGLE.map(|[x, y, _]| [x, y, 5.0])];
    assert_positions(&file.load().unwrap(), expected.as_flattened());
}

#[test]
fn joints_alone_place_a_skinned_mesh() {
    let mut file = File::triangle();
    file.attribute("JOINTS_0", &[[0u8, 1, 0, 0]; 3], U8);
    file.attribute(
        "WEIGHTS_0",
        &[[255u8, 0, 0, 0], [0, 255, 0, 0], [51, 204, 0, 0]],
        U8,
    )["normalized"] = true.into();
    let unbind =
        [Vec3::ZERO, Vec3::NEG_Z].map(|by| glam::Mat4::from_translation(by).to_cols_array());
    let unbind = file.accessor(&unbind, F32);
    file.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": unbind}]);
    file.json["nodes"] = json!([
        {"mesh": 0, "skin": 0, "translation": [100, 0, 0]},
        {"translation": [0, 0, 1], "children": [2]},
        {"translation": [0, 0, 6]},
    ]);
    assert_positions(
        &file.load().unwrap(),
        &[[0.0, 0.0, 1.0], [1.0, 0.0, 6.0], [0.0, 1.0, 5.0]],
    );
}

#[test]
fn a_cameras_aspect_ratio_is_kept_if_it_is_one() {
    for (stated, kept) in [(1.5, Some(1.5)), (0.0, None)] {
        let mut file = File::triangle();
        file.json["cameras"] =
            json!([{"perspective": {"yfov": 1, "znear": 1, "aspectRatio": stated}}]);
        file.json["nodes"][0]["camera"] = 0.into();
        assert_eq!(file.load().unwrap().camera.unwrap().aspect, kept);
    }
}

#[test]
fn the_first_camera_and_the_lights_are_kept_and_follow_a_fit() {
    let mut file = File::triangle();
    file.json["cameras"] = json!([
        {"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 2, "znear": 1, "zfar": 9}},
        {"type": "perspective", "perspective": {"yfov": 1, "znear": 1}},
    ]);
    file.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [{"type": "directional"}, {"type": "point", "intensity": 3}]}});
    let light = |index: usize| json!({"KHR_lights_punctual": {"light": index}});
    file.json["nodes"] = json!([
        {"mesh": 0, "children": [1, 2]},
        {"camera": 1, "translation": [0.5, 0.5, 2], "extensions": light(1)},
        {"camera": 0, "translation": [4.5, 0.5, 0], "rotation": QUARTER_TURN_ABOUT_Y, "scale": [7, 7, 7], "extensions": light(0)},
    ]);
    let mut model = file.load().unwrap();
    model.fit(model.bounds().radius * 2.0);
    assert_positions(
        &model,
        &[[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [-1.0, 1.0, 0.0]],
    );
    let camera = model.camera.unwrap();
    assert_eq!(
        camera.projection,
        Projection::Orthographic { half_height: 4.0 }
    );
    assert_eq!(
        (camera.position, camera.near, camera.far),
        (DVec3::X * 8.0, 2.0, Some(18.0))
    );
    assert!((camera.rotation * DVec3::NEG_Z).abs_diff_eq(DVec3::NEG_X, 1e-9));
    assert_eq!(
        model.lights[0].kind,
        LightKind::Point {
            position: DVec3::Z * 4.0,
            range: None
        }
    );
    assert_eq!(model.lights[0].intensity, 12.0);
    assert!(matches!(model.lights[1].kind, LightKind::Directional { toward } if toward.x > 0.999));
}

#[test]
fn lines_are_left_out_with_a_warning() {
    let mut file = File::triangle();
    file.json["meshes"][0]["primitives"] =
        json!([{"attributes": {"POSITION": 0}, "mode": 3}, {"attributes": {"POSITION": 0}}]);
    let model = file.load().unwrap();
    assert_eq!(model.source_triangles(), 1);
    assert_warned(&model, "lines");
}
