//! Where everything is at one tick, whatever the frame's size.

use super::State;
use super::acts::Memory;
use super::arena::Arena;
use crate::cartridge::{NONE, Node, Role};
use crate::geometry::{Camera, Hit, Ray};
use crate::math::{Affine, Fx};

#[derive(Clone, Copy)]
pub(super) struct World<'a> {
    pub state: &'a State<'a>,
    /// The matrices that simulations give their nodes.
    pub driven: &'a [Affine],
}

impl<'a> World<'a> {
    /// The world, its simulations' memory, and the rest of the arena.
    pub fn open(
        state: &'a State<'a>,
        arena: &'a mut [u32],
    ) -> Option<(Self, Memory<'a>, Arena<'a>)> {
        let mut arena = Arena(arena);
        let (driven, memory) = state.plan.share_out(&mut arena)?;
        Some((Self { state, driven }, memory, arena))
    }

    /// From a node's space to its parent's.
    pub fn local(&self, node: &Node) -> Affine {
        let cartridge = &self.state.cartridge;
        let own = || node.matrix(cartridge.records(), cartridge.records(), self.state.ticks);
        match self.driven.get(node.driver as usize) {
            Some(&driven) if node.step_count == 0 => driven,
            Some(&driven) => driven * own(),
            None => own(),
        }
    }

    /// From a node's space to the world's. What is not a node is the world.
    pub fn pose(&self, node: u32) -> Affine {
        let nodes: &[Node] = self.state.cartridge.records();
        let line =
            core::iter::successors(nodes.get(node as usize), |it| nodes.get(it.parent as usize));
        let matrices = line.map(|node| self.local(node));
        matrices
            .reduce(|inner, outer| outer * inner)
            .unwrap_or_default()
    }

    /// The camera for a frame of just its picture's shape.
    pub fn camera(&self) -> Camera {
        self.state
            .orbit
            .camera(Fx::ONE, self.state.cartridge.preset())
    }

    /// The ray under a [pointer](super::Pointer::place).
    pub fn ray(&self, place: [Fx; 2]) -> Ray {
        self.camera().ray(place)
    }

    /// The nearest surface that is not blended, and its instance.
    pub fn pick(&self, ray: &Ray) -> Option<(Hit, u32)> {
        let cartridge = &self.state.cartridge;
        let instances = (0..).zip(cartridge.instances());
        let solid = instances
            .filter(|(_, it)| it.role == Role::SUBJECT && !cartridge.is_blended(it.material));
        let hits = solid.filter_map(|(index, it)| {
            let transform = match it.node {
                NONE => it.transform,
                node => self.pose(node) * it.transform,
            };
            Some((ray.hit(&cartridge.mesh(it.mesh)?, &transform)?, index))
        });
        hits.min_by_key(|(hit, _)| hit.distance)
    }
}

/// [`World::pose`] for every node at once.
#[derive(Clone, Copy)]
pub(super) struct Poses<'a>(&'a [Affine]);

impl<'a> Poses<'a> {
    /// Parents come before their children.
    pub fn compose(world: World<'_>, arena: &mut Arena<'a>) -> Option<Self> {
        let nodes: &[Node] = world.state.cartridge.records();
        let room = arena.take(nodes.len())?;
        for (index, node) in nodes.iter().enumerate() {
            room[index] = Poses(room).carry(node.parent, world.local(node));
        }
        Some(Self(room))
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
