use glam::{Vec2, Vec3, Vec4};
use image::{ImageBuffer, ImageFormat, Luma, LumaA, Rgb};
use serde_json::{Value, json};

use super::gltf_file::{F32, File, U16};
use super::{assert_warned, encoded, first_primitive, png};
use crate::model::{Alpha, Filter, Material, Model, Wrap};

fn convert(material: Value) -> Material {
    with_material(File::triangle(), material)
        .materials
        .remove(0)
}

fn with_material(mut file: File, material: Value) -> Model {
    file.material(material);
    file.load().unwrap()
}

fn textured(file: File) -> Model {
    with_material(
        file,
        json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}),
    )
}

fn bytes(color: Vec4) -> [u8; 4] {
    color
        .to_array()
        .map(|channel| (channel * 255.0).round() as u8)
}

#[test]
fn linear_colours_become_display_referred() {
    let mut file = File::triangle();
    file.attribute("COLOR_0", &[[14_100u16, 0, 65_535]; 3], U16)["normalized"] = true.into();
    let model = with_material(
        file,
        json!({
            "pbrMetallicRoughness": {"baseColorFactor": [0.2141, 0.001, 1, 0.2]},
            "alphaMode": "BLEND", "doubleSided": true, "extensions": {"KHR_materials_unlit": {}},
        }),
    );
    let material = &model.materials[0];
    assert_eq!(bytes(material.color), [128, 3, 255, 51]);
    assert!(material.unlit && material.double_sided && material.alpha == Alpha::Blend);
    assert_eq!(
        bytes(first_primitive(&model).colors.as_ref().unwrap()[0]),
        [128, 0, 255, 255]
    );
}

#[test]
fn strength_takes_emission_above_white() {
    let strength = json!({"KHR_materials_emissive_strength": {"emissiveStrength": 5}});
    let material = convert(json!({"emissiveFactor": [1, 0.2, 0], "extensions": strength}));
    assert!(
        material
            .emission
            .abs_diff_eq(Vec3::new(2.008, 1.0, 0.0), 1e-3),
        "{material:?}"
    );
}

#[test]
fn finish_decides_the_highlight() {
    let finish = |metallic: f32, roughness: f32| {
        convert(json!({"pbrMetallicRoughness": {
            "baseColorFactor": [1, 0.5, 0, 1], "metallicFactor": metallic, "roughnessFactor": roughness}}))
    };
    let (chalk, plastic, gold) = (finish(0.0, 1.0), finish(0.0, 0.5), finish(1.0, 0.2));
    assert_eq!(chalk.specular, Vec3::ZERO);
    assert!(plastic.specular.x > 0.1 && plastic.specular.x == plastic.specular.z);
    assert!(gold.specular.x > 2.0 * gold.specular.z && gold.shininess > plastic.shininess);
    assert!(gold.color.x > 0.7);

    let mut file = File::triangle();
    file.texture(&png([0, 51, 255, 255]));
    let model = with_material(
        file,
        json!({"pbrMetallicRoughness": {
        "baseColorFactor": [1, 0.5, 0, 1], "metallicRoughnessTexture": {"index": 0}}}),
    );
    assert!(
        model.materials[0].specular.abs_diff_eq(gold.specular, 1e-4) && model.images.is_empty()
    );
}

#[test]
fn extensions_change_the_material() {
    let glossy = convert(
        json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": {
        "diffuseFactor": [0, 1, 0, 1], "specularFactor": [0, 0, 1]}}}),
    );
    assert_eq!(
        [glossy.color, glossy.specular.extend(0.0)].map(bytes),
        [[0, 255, 0, 255], [0, 0, 255, 0]]
    );
    let glass =
        convert(json!({"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}}));
    assert!(glass.alpha == Alpha::Blend && glass.color.w < 0.5);
    assert_eq!(
        convert(json!({"alphaMode": "MASK"})).alpha,
        Alpha::Mask(0.5)
    );
}

#[test]
fn a_texture_names_its_coordinates_transform_and_sampler() {
    let mut file = File::triangle();
    file.attribute("TEXCOORD_0", &[[9f32; 2]; 3], F32);
    file.attribute("TEXCOORD_1", &[[0f32, 0.0], [1.0, 0.0], [0.0, 1.0]], F32);
    file.texture(&png([255; 4]));
    file.json["samplers"] =
        json!([{"magFilter": 9728, "minFilter": 9729, "wrapS": 33071, "wrapT": 33648}]);
    file.json["textures"][0]["sampler"] = 0.into();
    let moved =
        json!({"offset": [0, 1], "rotation": std::f64::consts::FRAC_PI_2, "scale": [0.5, 2]});
    let info = json!({"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform": moved}});
    let model = with_material(
        file,
        json!({"emissiveFactor": [1, 1, 1], "emissiveTexture": info}),
    );
    let texture = model.materials[0].emission_texture.unwrap();
    assert_eq!(
        (texture.wrap, texture.filter, texture.mipmaps),
        ([Wrap::Clamp, Wrap::Mirror], Filter::Nearest, false)
    );
    let expected = [
        Vec2::new(0.0, 1.0),
        Vec2::new(0.0, 0.5),
        Vec2::new(2.0, 1.0),
    ];
    let uvs = first_primitive(&model).uvs.as_ref().unwrap();
    assert!(
        uvs.iter()
            .zip(expected)
            .all(|(uv, expected)| uv.abs_diff_eq(expected, 1e-6)),
        "{uvs:?}"
    );
}

#[test]
fn images_of_every_kind_become_rgba() {
    let files = [
        encoded(
            ImageBuffer::from_pixel(3, 1, Luma([0x8080u16])),
            ImageFormat::Png,
        ),
        encoded(
            ImageBuffer::from_pixel(3, 1, LumaA([128u8, 255])),
            ImageFormat::Png,
        ),
        encoded(
            ImageBuffer::from_pixel(3, 1, Rgb([0x8080u16; 3])),
            ImageFormat::Png,
        ),
        encoded(
            ImageBuffer::from_pixel(3, 1, Rgb([128u8; 3])),
            ImageFormat::Jpeg,
        ),
        encoded(
            ImageBuffer::from_pixel(3, 1, Rgb([128u8; 3])),
            ImageFormat::WebP,
        ),
    ];
    for bytes in files {
        let mut file = File::triangle();
        file.texture(&bytes);
        assert_eq!(
            textured(file).images[0].as_raw(),
            &[128, 128, 128, 255].repeat(3)
        );
    }
}

#[test]
fn a_texture_that_cannot_be_used_is_named_and_left_out() {
    let too_wide = encoded(image::GrayImage::new(16_385, 1), ImageFormat::Png);
    for (bytes, cause) in [
        (&too_wide[..], "16385x1"),
        (b"\xabKTX 20\xbb", "save it as PNG"),
    ] {
        let mut file = File::triangle();
        file.texture(bytes);
        assert_warned(&textured(file), cause);
    }
    let mut file = File::triangle();
    file.json["images"] = json!([{"uri": "lost%20wood.png"}]);
    file.json["textures"] = json!([{"source": 0}]);
    let model = textured(file);
    assert_warned(&model, "material 0 is drawn without");
    assert_warned(&model, "lost wood.png is missing; keep it beside the .glb");
    assert_eq!(model.materials[0].texture, None);
}

#[test]
fn a_lit_glowing_surface_is_as_bright_as_in_linear_light() {
    let material = convert(json!({
        "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.1, 0.2141, 1]}, "emissiveFactor": [0.5, 0.1141, 0]}));
    assert_eq!(
        bytes(material.color + material.emission.extend(0.0)),
        [255, 128, 128, 255]
    );
}

#[test]
fn blending_is_kept_only_where_something_shows_through() {
    for (texel, vertex, expected) in [
        (255, 1.0, Alpha::Opaque),
        (254, 1.0, Alpha::Blend),
        (255, 0.5, Alpha::Blend),
    ] {
        let mut file = File::triangle();
        file.texture(&png([0, 0, 0, texel]));
        file.attribute("COLOR_0", &[[1f32, 1.0, 1.0, vertex]; 3], F32);
        let blended = json!({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}});
        assert_eq!(with_material(file, blended).materials[0].alpha, expected);
    }
}
