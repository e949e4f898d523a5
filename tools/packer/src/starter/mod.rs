//! The scene file that `halation new` writes.

use std::fs;
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};

use crate::import;

/// A setting that is there to be tried has `#` before it, and prose has `# `.
const TEMPLATE: &str = include_str!("scene.toml");

/// A commented scene around a model, for a file in `folder`.
///
/// ```no_run
/// let text = halation_packer::starter::around("models/truck.glb".as_ref(), ".".as_ref())?;
/// assert!(text.contains(r#"model = "models/truck.glb""#));
/// # anyhow::Ok(())
/// ```
pub fn around(model: &Path, folder: &Path) -> Result<String> {
    let name = model.display();
    ensure!(
        import::is_model(model),
        "{name} is not a model; give a .glb, .gltf or .obj file"
    );
    let path = relative(model, folder).with_context(|| format!("cannot refer to {name}"))?;
    // A JSON string is a TOML string too.
    Ok(TEMPLATE.replacen("MODEL", &serde_json::to_string(&path)?, 1))
}

/// With slashes, so that the scene can move between machines together with its model.
fn relative(model: &Path, folder: &Path) -> Result<String> {
    let real = |folder: &Path| fs::canonicalize(Path::new(".").join(folder));
    let model = real(model.parent().unwrap_or(model))?.join(model.file_name().unwrap_or_default());
    let folder = real(folder)?;
    let pairs = model.components().zip(folder.components());
    let shared = pairs.take_while(|(a, b)| a == b).count();
    let up = folder
        .components()
        .skip(shared)
        .map(|_| Component::ParentDir);
    let parts: Option<Vec<_>> = match shared {
        // It is on another drive.
        0 => model.to_str().map(|whole| vec![whole]),
        _ => (up.chain(model.components().skip(shared)))
            .map(|part| part.as_os_str().to_str())
            .collect(),
    };
    Ok(parts
        .context("its path is not Unicode; rename it")?
        .join("/"))
}
