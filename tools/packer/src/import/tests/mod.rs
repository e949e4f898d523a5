//! Each test writes its own files and loads them as a user would.

mod gltf_file;
mod gltf_geometry;
mod gltf_materials;
mod gltf_refusals;
mod obj;

use std::io::Cursor;

use anyhow::Result;
use glam::DVec3;
use image::{DynamicImage, ImageFormat};

use super::load;
use crate::model::{Model, Primitive, RgbaImage};

/// Writes files into an empty folder and loads the first.
fn load_files(files: &[(&str, &[u8])]) -> Result<Model> {
    let folder = tempfile::tempdir()?;
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap())?;
        std::fs::write(path, bytes)?;
    }
    load(&folder.path().join(files[0].0))
}

#[track_caller]
fn assert_refused(result: Result<Model>, words: &[&str]) {
    let message = format!("{:#}", result.expect_err(words[0]));
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

#[track_caller]
fn assert_warned(model: &Model, word: &str) {
    assert!(
        model.warnings.iter().any(|warning| warning.contains(word)),
        "{:?}",
        model.warnings
    );
}

#[track_caller]
fn assert_positions(model: &Model, expected: &[[f64; 3]]) {
    let found: Vec<_> = model.world_positions().collect();
    let is_near =
        |(found, &expected): (&DVec3, &[f64; 3])| found.abs_diff_eq(expected.into(), 1e-6);
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_near),
        "{found:?}"
    );
}

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn png(color: [u8; 4]) -> Vec<u8> {
    encoded(RgbaImage::from_pixel(2, 2, color.into()), ImageFormat::Png)
}

fn first_primitive(model: &Model) -> &Primitive {
    &model.meshes[0].primitives[0]
}

/// Each triangle's normal, as long as its area.
fn areas(primitive: &Primitive) -> Vec<DVec3> {
    let area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| primitive.positions[index as usize]);
        (b - a).cross(c - a) / 2.0
    };
    primitive.triangles.iter().map(area).collect()
}
