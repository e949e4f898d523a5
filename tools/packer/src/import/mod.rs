//! Reads glTF 2.0 and Wavefront OBJ files into a [`Model`].
//!
//! A file that is damaged, or needs something that cannot be read, is an error that names the
//! cause. A part that can be done without, such as a missing texture, becomes one of the model's
//! warnings.

pub(crate) mod files;
mod gltf;
mod images;
mod obj;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

pub(crate) use self::gltf::color;
use crate::model::{Model, RgbaImage};

/// The most triangles in a model, counting a mesh once for each instance of it.
pub(crate) const MAX_TRIANGLES: usize = 4_000_000;
/// The size of the largest file. One that is read and then refused stays within 1 GiB.
pub(crate) const MAX_FILE_BYTES: u64 = 1_000_000_000;
const MAX_INSTANCES: usize = 65_535;
/// The most primitives in a model, counted in the same way as its triangles.
const MAX_PIECES: usize = 250_000;
/// This bounds their nesting too.
const MAX_NODES: usize = 250_000;
/// The longest side of an image, in texels.
const MAX_IMAGE_SIDE: u32 = 16_384;
/// The most vertices in a mesh: what unshared triangles need.
const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;
/// Far beyond any real model, yet small enough to square in an `f32`.
const MAX_COORDINATE: f64 = 1e18;

/// Whether the path's extension, in any case, is one that [`load`] reads.
pub fn is_model(path: &Path) -> bool {
    reader(path).is_some()
}

/// Reads a `.glb`, `.gltf` or `.obj` file, and the files that it names.
///
/// ```no_run
/// let model = halation_packer::import::load("teapot.glb".as_ref())?;
/// println!("{} triangles", model.source_triangles());
/// # anyhow::Ok(())
/// ```
pub fn load(path: &Path) -> Result<Model> {
    read_model(path).with_context(|| format!("cannot import {}", path.display()))
}

/// Reads a PNG, JPEG, WebP, BMP or TGA file.
pub(crate) fn load_image(path: &Path) -> Result<RgbaImage> {
    images::read(path).with_context(|| format!("cannot read the image {}", path.display()))
}

/// Turns a file's bytes, and the folder that it lies in, into a model.
type Reader = fn(&[u8], &Path) -> Result<Model>;

fn reader(path: &Path) -> Option<Reader> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "glb" | "gltf" => Some(gltf::read),
        "obj" => Some(obj::read),
        _ => None,
    }
}

fn read_model(path: &Path) -> Result<Model> {
    let Some(read) = reader(path) else {
        bail!("models are read from .glb, .gltf and .obj files; export it as glTF 2.0");
    };
    let bytes = files::read(path)?;
    ensure!(!bytes.is_empty(), "the file is empty");
    ensure!(
        !bytes.starts_with(b"version https://git-lfs"),
        "the file is a Git LFS pointer; fetch the model with `git lfs pull`"
    );
    let mut model = read(&bytes, path.parent().unwrap_or(path))?;
    model.sources.insert(0, path.to_owned());
    ensure!(
        model.source_triangles() > 0,
        "it has no triangles to draw; points, lines and curves must be converted to faces"
    );
    ensure!(
        model
            .world_positions()
            .all(|point| point.abs().cmplt([MAX_COORDINATE; 3].into()).all()),
        "a vertex lies more than {MAX_COORDINATE:e} units from the origin"
    );
    Ok(model)
}

fn check_triangle_count(count: usize) -> Result<()> {
    ensure!(
        count <= MAX_TRIANGLES,
        "it has more than {MAX_TRIANGLES} triangles; simplify it, as Blender's Decimate modifier does"
    );
    Ok(())
}

fn check_piece_count(count: usize) -> Result<()> {
    ensure!(
        count <= MAX_PIECES,
        "it has more than {MAX_PIECES} pieces, counting each material of each object; join some"
    );
    Ok(())
}

/// Adds a warning, unless it has just been given. Packing drops any repeats that are left.
fn warn(warnings: &mut Vec<String>, warning: impl Into<String>) {
    let warning = warning.into();
    if !warnings.iter().rev().take(16).any(|it| *it == warning) {
        warnings.push(warning);
    }
}
