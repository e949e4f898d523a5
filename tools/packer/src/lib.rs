//! Packs models and scene files into cartridges.
//!
//! ```
//! use halation_core::stage::Preset;
//!
//! let packed = halation_packer::pack("affine", Preset::Board)?;
//! assert!(packed.summary().triangles > 0);
//! # anyhow::Ok(())
//! ```

pub mod bake;
pub mod board;
mod built_in;
mod fit;
pub mod import;
pub mod model;
mod original;
pub mod output;
mod packed;
mod replay;
mod scene;
pub mod shapes;
pub mod starter;
mod studio;
mod target;
mod writer;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use halation_core::cartridge::Role;

pub use self::built_in::{BUILT_IN, BuiltIn};
pub use self::original::Original;
pub use self::packed::{Packed, Summary};
pub use self::replay::Replay;
pub use self::target::{Budget, Target};
use self::writer::Writer;

/// Packs a built-in scene, a scene file or a model, or checks a cartridge that was packed for
/// `preset`. A cartridge for another preset is refused, since it cannot be converted.
///
/// For the board preset, textures are small and paletted and shading is Gouraud's unless a scene
/// file asks for another. With a [`Budget`], models are also reduced until they fit it. The same input always gives
/// the same bytes.
pub fn pack(scene: impl AsRef<Path>, target: impl Into<Target>) -> Result<Packed> {
    let target @ Target { preset, .. } = target.into();
    let packed = load(&scene, target)?;
    let found = packed.cartridge().preset();
    ensure!(
        found == preset,
        "{} was packed for the {} preset, and a cartridge cannot be converted; \
         pack its model or scene file with --preset {}",
        scene.as_ref().display(),
        found.name(),
        preset.name()
    );
    Ok(packed)
}

/// As [`pack`], but takes a cartridge as it is, whatever preset it was packed for.
pub fn load(scene: impl AsRef<Path>, target: impl Into<Target>) -> Result<Packed> {
    let (path, target) = (scene.as_ref(), target.into());
    if let Some(built_in) = BUILT_IN.iter().find(|it| path == Path::new(it.name)) {
        return pack_text(built_in.text, Path::new(""), target);
    }
    if import::is_model(path) {
        let packed = pack_model(import::load(path)?, target);
        return packed.with_context(|| format!("cannot pack {}", path.display()));
    }
    let packed = read_own_format(path, target);
    let mut packed = packed.with_context(|| format!("cannot load {}", path.display()))?;
    packed.sources.insert(0, path.to_owned());
    Ok(packed)
}

fn read_own_format(path: &Path, target: Target) -> Result<Packed> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if extension == "cart" {
        fit::check(Packed::from_bytes(&import::files::read(path)?)?, target)
    } else if extension == "strokes" {
        let (text, folder) = scene::whiteboard::scene_around(path)?;
        pack_text(&text, folder, target)
    } else if extension == "toml" {
        let bytes = import::files::read(path)?;
        pack_text(
            &import::files::text(&bytes),
            path.parent().unwrap_or(path),
            target,
        )
    } else {
        let names: Vec<_> = BUILT_IN.iter().map(|it| it.name).collect();
        bail!(
            "a scene is a built-in name ({}) or a .glb, .gltf, .obj, .toml, .strokes or .cart file; \
             export other models as glTF 2.0",
            names.join(", ")
        )
    }
}

/// Packs the text of a scene file, whose paths start from `folder`.
pub fn pack_text(text: &str, folder: &Path, target: impl Into<Target>) -> Result<Packed> {
    let target = target.into();
    fit::search(target, &|fit| scene::pack(text, folder, target, fit))
}

/// Packs a model of any size with the scene that a bare model file gets: a camera, lights, a
/// backdrop and a floor.
pub fn pack_model(model: model::Model, target: impl Into<Target>) -> Result<Packed> {
    let target = target.into();
    if target.budget.is_none() {
        return studio::present(model, target.preset, &fit::Fit::new(target));
    }
    fit::search(target, &|fit| {
        let model = fit.reduce(Path::new(""), || Ok(model.clone()))?;
        studio::present(model, target.preset, fit)
    })
}

/// Stores a baked model and nothing else, for a program that draws its meshes itself.
pub fn pack_baked(model: &bake::BakedModel) -> Result<Packed> {
    let mut writer = Writer::default();
    writer.model(model, Role::SUBJECT);
    writer.finish()
}
