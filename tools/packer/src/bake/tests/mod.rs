//! Baked data is decoded as the core's documentation describes it, and compared with its source.

mod meshes;
mod textures;

use super::{BakedModel, Options};
use crate::model::Model;

fn bake(model: &Model) -> BakedModel {
    super::model(model, &Options::default()).unwrap()
}
