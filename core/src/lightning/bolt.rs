//! One bolt: a tree of nodes, and its age.

use bytemuck::{Pod, Zeroable};

use super::cut::{BURST_TICKS, SPARK_TICKS};
use super::point::{self, Point, WHOLE};
use super::{Field, Phase, Shape, Timing, growth};
use crate::image::{BufferError, Color};
use crate::light::{Light, Lights};
use crate::math::{Fx, Vec3};

pub(super) const TICKS_A_SECOND: i32 = 60;
const HEAD_WORDS: usize = size_of::<Head>() / 4;
const NODE_WORDS: usize = size_of::<Node>() / 4;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Head {
    pub ends: [Vec3; 2],
    /// Places count from the first end, in steps of `2^shift` of a length's last bit.
    pub shift: i32,
    /// Of the trunk before its jitter, in those steps.
    pub length: i32,
    /// How many nodes the trunk has. They come first.
    pub trunk: u32,
    /// How many there are in all: 0 once it is over.
    pub count: u32,
    pub is_earthed: u32,
    /// Whether its last end is on a conductor.
    pub has_landed: u32,
    pub seed: u32,
    /// In ticks. It stands still from a cut on.
    pub age: u16,
    /// 0, or one more than the ticks since it was cut.
    pub since_cut: u16,
    /// The arrival of the node that was cut.
    pub cut_at: i32,
    /// The unit vector along which the blade went.
    pub swipe: Point,
}

/// The far end of a segment.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Node {
    pub place: [i16; 3],
    /// The near end.
    pub parent: u16,
    /// How far the leader had come when it got here, as a fraction of the trunk.
    pub arrival: u16,
    /// Its share of the current, as a fraction.
    pub weight: u16,
}

/// A bolt, or room for one. `M` is its memory, which holds all of its state: an array or a slice
/// of words. The [module](super) has an example.
#[derive(Clone, Debug)]
pub struct Bolt<M>(M);

impl<M: AsRef<[u32]>> Bolt<M> {
    /// A bolt in memory that is all zeros, or that a bolt has left. With fewer than
    /// [`Shape::words`], it leaves out branches.
    ///
    /// # Errors
    /// If there is no room even for one segment.
    pub fn new(memory: M) -> Result<Self, BufferError> {
        let fits = memory.as_ref().len() >= HEAD_WORDS + 2 * NODE_WORDS;
        fits.then_some(Self(memory)).ok_or(BufferError)
    }

    pub(super) fn head(&self) -> &Head {
        bytemuck::from_bytes(bytemuck::cast_slice(&self.0.as_ref()[..HEAD_WORDS]))
    }

    pub(super) fn nodes(&self) -> &[Node] {
        let (room, _) = self.0.as_ref()[HEAD_WORDS..].as_chunks::<NODE_WORDS>();
        bytemuck::cast_slice(room.get(..self.head().count as usize).unwrap_or_default())
    }

    /// How many ticks ago it grew, unless nothing is left of it.
    pub fn age(&self) -> Option<u16> {
        let head = self.head();
        (head.count > 0).then_some(head.age.saturating_add(head.since_cut))
    }

    /// Where it starts, and where it ends: on its target or on a conductor.
    pub fn ends(&self) -> [Vec3; 2] {
        self.head().ends
    }

    /// The two ends of each segment, the trunk's first, and whether it belongs to the trunk.
    pub fn segments(&self) -> impl Iterator<Item = ([Vec3; 2], bool)> {
        let (nodes, trunk) = (self.nodes(), self.head().trunk as usize);
        (nodes.iter().enumerate().skip(1)).filter_map(move |(index, node)| {
            let ends = [nodes.get(usize::from(node.parent))?, node];
            Some((ends.map(|it| self.in_world(it.place)), index < trunk))
        })
    }

    /// The point `part / whole` of the way down the trunk.
    pub fn along(&self, part: u8, whole: u8) -> Vec3 {
        let last = self.head().trunk.saturating_sub(1);
        let index = last.saturating_mul(part.min(whole).into()) / u32::from(whole.max(1));
        self.in_world(
            self.nodes()
                .get(index as usize)
                .map_or([0; 3], |it| it.place),
        )
    }

    pub(super) fn in_world(&self, place: [i16; 3]) -> Vec3 {
        self.head().ends[0] + point::to_world(point::widen(place), self.head().shift)
    }

    /// What it is doing, unless nothing is left of it. A cut bolt stays in its phase and dies down.
    pub fn phase(&self, timing: &Timing) -> Option<Phase> {
        let head = self.head();
        let seconds = Fx::ONE / TICKS_A_SECOND * i32::from(head.age);
        let left = i32::from(BURST_TICKS.saturating_sub(head.since_cut));
        Some(match self.age().and_then(|_| timing.at(seconds))? {
            Phase::ReturnStroke(it) => Phase::ReturnStroke(it * left / i32::from(BURST_TICKS)),
            phase => phase,
        })
    }

    /// How brightly it lights the scene: 0 outside the return stroke, and about 1 at its peak.
    pub fn intensity(&self, timing: &Timing) -> Fx {
        match self.phase(timing) {
            Some(Phase::ReturnStroke(intensity)) => intensity,
            _ => Fx::ZERO,
        }
    }

    /// Its trunk as a chain of up to 8 [line lights](Light::Line). The paper has one. Scale the
    /// colour by [`Self::intensity`].
    pub fn lights(
        &self,
        count: u8,
        color: Color,
        reach: Fx,
        dipole: bool,
    ) -> impl Iterator<Item = Light> {
        let count = count.min(Lights::MAX_SOURCES as u8);
        (0..count).map(move |part| {
            let [from, mut to] = [part, part + 1].map(|it| self.along(it, count));
            // A line that touched the surface would burn a hole of white into it.
            if part + 1 == count && self.head().has_landed != 0 {
                to = to.lerp(self.head().ends[0], Fx::ONE / 10);
            }
            Light::Line {
                ends: [from, to],
                color,
                reach,
                dipole,
            }
        })
    }

    /// How far the leader has come, as [`Node::arrival`] counts.
    pub(super) fn front(phase: Phase) -> i32 {
        match phase {
            Phase::Leader(progress) => point::fraction(progress, 1),
            _ => 16 * WHOLE,
        }
    }
}

impl<M: AsRef<[u32]> + AsMut<[u32]>> Bolt<M> {
    pub(super) fn parts_mut(&mut self) -> (&mut Head, &mut [Node]) {
        let (head, rest) = self.0.as_mut().split_at_mut(HEAD_WORDS);
        let (room, _) = rest.as_chunks_mut::<NODE_WORDS>();
        let most = room.len().min(u16::MAX.into());
        (
            bytemuck::from_bytes_mut(bytemuck::cast_slice_mut(head)),
            bytemuck::cast_slice_mut(&mut room[..most]),
        )
    }

    /// Replaces it with a new bolt between the field's ends. If they are one point there is none.
    pub fn grow(&mut self, field: &Field<'_>, shape: &Shape, seed: u32) {
        let (head, nodes) = self.parts_mut();
        *head = growth::grow(field, shape, seed, nodes);
    }

    /// Moves on by 1/60 s.
    pub fn tick(&mut self, timing: &Timing) {
        let is_over = self.phase(timing).is_none();
        let (head, _) = self.parts_mut();
        match head.since_cut {
            0 => head.age = head.age.saturating_add(1),
            ticks => head.since_cut = ticks.saturating_add(1),
        }
        if is_over || head.since_cut > BURST_TICKS + SPARK_TICKS {
            head.count = 0;
        }
    }
}
