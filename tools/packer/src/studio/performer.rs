//! A bare model that has clips plays its first.

use anyhow::Result;
use glam::DAffine3;
use halation_core::cartridge::characters::SkinRecord;

use crate::bake::{BakedModel, BakedRig};
use crate::model::{Instance, Mesh, Model, Primitive};
use crate::writer::Writer;

/// Stores the model's character, if it can move, and bakes it.
///
/// `model` is left as it starts its first clip, for the floor. Also returns the other places that
/// it will go to.
pub fn bake(
    model: &mut Model,
    bake: impl Fn(&Model) -> Result<BakedModel>,
    writer: &mut Writer,
) -> Result<(BakedModel, Option<Primitive>)> {
    if model.rig.as_ref().is_some_and(|it| !it.clips.is_empty()) {
        let mut bound = model.clone();
        if let (Some(rig), Some(skin)) = (bound.bind(), bound.meshes.last()) {
            let baked = BakedRig::new(&rig, skin, false);
            match baked.and_then(|it| it.record(&[], &mut |bytes| writer.store(bytes))) {
                Ok(record) => {
                    writer.push(record);
                    let staged = (bake(&bound)?, Some(rig.outline(skin)));
                    let start = rig.deformers(&rig.clips[0], 0.0);
                    for part in bound.meshes.iter_mut().flat_map(|it| &mut it.primitives) {
                        part.deform(|weights| weights.blend(&start));
                    }
                    *model = bound;
                    return Ok(staged);
                }
                Err(error) => model.warnings.push(format!("it stands still: {error:#}")),
            }
        }
    }
    Ok((bake(model)?, None))
}

/// Gives the stored skins to the character, and lets the camera know where it will go.
pub fn make_room(model: &mut Model, outline: Primitive, writer: &mut Writer) {
    for skin in 0..writer.count::<SkinRecord>() {
        writer.amend(skin, |it: &mut SkinRecord| it.character = 0);
    }
    model.instances.push(Instance {
        name: String::new(),
        mesh: model.meshes.len(),
        transform: DAffine3::IDENTITY,
    });
    model.meshes.push(Mesh {
        primitives: vec![outline],
    });
}
