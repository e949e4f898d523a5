//! Makes a model one mesh of few materials, since a board pays for each mesh in each band.

use std::collections::BTreeMap;

use glam::DAffine3;

use super::paint;
use crate::bake;
use crate::model::{Filter, Instance, Mesh, Model, Primitive};

/// The materials that cover the most keep their textures.
const MOST_TEXTURED: usize = 6;

/// Returns what it changed, in sentences.
pub fn flatten(model: &mut Model, texture_side: u32) -> Vec<String> {
    let mut parts: BTreeMap<usize, Primitive> = BTreeMap::new();
    for instance in &model.instances {
        for primitive in &model.meshes[instance.mesh].primitives {
            let mut placed = primitive.clone();
            placed.transform(instance.transform);
            let material = placed.material;
            let part = parts.entry(material).or_default();
            part.absorb(placed);
            part.material = material;
        }
    }
    let mut primitives: Vec<_> = parts.into_values().collect();
    let area = |it: &Primitive| {
        it.triangles
            .iter()
            .map(|&t| it.facing(t).length())
            .sum::<f64>()
    };
    // A positive number's bits rise with it.
    primitives.sort_by_cached_key(|it| std::cmp::Reverse(area(it).to_bits()));
    (model.meshes, model.instances) = (
        vec![Mesh { primitives }],
        vec![Instance {
            name: String::new(),
            mesh: 0,
            transform: DAffine3::IDENTITY,
        }],
    );
    shrink_images(model, texture_side);

    let materials = model.meshes[0].primitives.iter().map(|it| it.material);
    let textured: Vec<_> = materials
        .filter(|&it| model.materials[it].textures().next().is_some())
        .collect();
    let (kept, lost) = textured.split_at(textured.len().min(MOST_TEXTURED));
    paint::into_vertices(model, |material| !kept.contains(&material));
    let note = format!(
        "the textures of the {} smallest materials became vertex colours",
        lost.len()
    );
    Vec::from_iter((!lost.is_empty()).then_some(note))
}

/// Once is enough: the search would otherwise scale them down for each attempt.
fn shrink_images(model: &mut Model, most: u32) {
    for (index, image) in model.images.iter_mut().enumerate() {
        let sides = [image.width(), image.height()];
        if sides.iter().any(|&side| side > most) {
            let shows_alpha = model.materials.iter().any(|it| {
                it.alpha != crate::model::Alpha::Opaque
                    && it.texture.is_some_and(|it| it.image == index)
            });
            *image = bake::resample(
                image,
                sides.map(|side| side.min(most)),
                Filter::Bilinear,
                shows_alpha,
            );
        }
    }
}
