//! What a cartridge's meshes were baked from, for tools that measure what baking loses.

use std::sync::Arc;

use halation_core::cartridge::Instance;

use crate::model::Model;

/// The floating-point source of one of a cartridge's instances.
#[derive(Clone, Debug)]
pub struct Original {
    /// The record that it became, but for the node, which is set later.
    pub record: Instance,
    /// The model as it was handed to [`bake::model`](crate::bake::model).
    pub model: Arc<Model>,
    /// An index into [`Model::instances`].
    pub instance: usize,
    /// An index into the primitives of that instance's mesh.
    pub primitive: usize,
}
