//! Where each node is at a tick.

use crate::cartridge::{Node, Step};
use crate::math::Affine;

/// From each node's space to the world.
#[derive(Clone, Copy)]
pub(super) struct Poses<'a>(&'a [Affine]);

impl<'a> Poses<'a> {
    /// Fills `room`, which has a matrix for each node. Parents come before their children.
    pub fn compose(nodes: &[Node], steps: &[Step], tick: u32, room: &'a mut [Affine]) -> Self {
        for (index, node) in nodes.iter().enumerate().take(room.len()) {
            room[index] = Poses(room).carry(node.parent, node.matrix(steps, tick));
        }
        Self(room)
    }

    /// A node's matrix. What is not a node is the world.
    pub fn of(self, node: u32) -> Affine {
        self.0.get(node as usize).copied().unwrap_or_default()
    }

    /// `transform`, and then the node's matrix.
    pub fn carry(self, node: u32, transform: Affine) -> Affine {
        let pose = self.0.get(node as usize);
        pose.map_or(transform, |&pose| pose * transform)
    }
}
