//! One character's records, and how its memory is laid out.

use bytemuck::{Pod, Zeroable};

use crate::cartridge::characters::{
    CharacterRecord, ClipRecord, Collider, Group, JointRecord, Mount, Site,
};
use crate::cartridge::{Cartridge, Span};
use crate::math::{Affine, Vec3, wide};
use crate::memory::{Arena, Shelf};
use crate::motion::{Bone, Capsule, Clip, Joint, Link, Mixer, Pose, Skeleton, transform};
use crate::stage::world::World;

/// The most items in any of a character's arrays but its keys, which bounds a tick's time.
const MAX_ITEMS: usize = 2048;

#[derive(Clone, Copy)]
pub struct Actor<'a> {
    cartridge: &'a Cartridge<'a>,
    pub record: &'a CharacterRecord,
    pub bones: &'a [Bone],
    pub groups: &'a [Group],
    pub colliders: &'a [Collider],
}

/// What a character remembers beside its arrays.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Mind {
    pub mixer: Mixer,
    /// From its meshes to the world, in the last tick.
    pub placement: Affine,
    /// The pointer's wind, in the skeleton's space.
    pub gust: Vec3,
}

/// A character's state.
pub struct Body<'m> {
    pub mind: &'m mut Mind,
    pub matrices: &'m mut [Affine],
    /// Group after group.
    pub joints: &'m mut [Joint],
    /// Of the colliders, in the last tick.
    pub ends: &'m mut [[Vec3; 2]],
}

/// A [`Body`] to look at.
pub struct Sight<'m> {
    pub mind: &'m Mind,
    pub matrices: &'m [Affine],
    pub joints: &'m [Joint],
}

impl<'a> Actor<'a> {
    pub fn all(cartridge: &'a Cartridge<'a>) -> impl Iterator<Item = Self> {
        let records = cartridge.records().iter().take(CharacterRecord::MAX);
        records.map(|record| Self::new(cartridge, record))
    }

    #[inline(never)]
    fn new(cartridge: &'a Cartridge<'a>, record: &'a CharacterRecord) -> Self {
        Self {
            cartridge,
            record,
            bones: array(cartridge, record.bones, Skeleton::MAX_BONES),
            groups: array(cartridge, record.groups, CharacterRecord::MAX_PARTS),
            colliders: array(cartridge, record.colliders, CharacterRecord::MAX_PARTS),
        }
    }

    pub fn array<T: Pod>(&self, span: Span) -> &'a [T] {
        array(self.cartridge, span, MAX_ITEMS)
    }

    #[inline(never)]
    pub fn joints(&self, group: &Group) -> &'a [JointRecord] {
        self.array(group.joints)
    }

    #[inline(never)]
    fn joint_count(&self) -> usize {
        self.groups.iter().map(|it| self.joints(it).len()).sum()
    }

    #[inline(never)]
    pub fn lasting_words(&self) -> usize {
        (size_of::<Mind>()
            + self.bones.len() * size_of::<Affine>()
            + self.joint_count() * size_of::<Joint>()
            + self.colliders.len() * size_of::<[Vec3; 2]>())
            / 4
    }

    /// Enough for a tick, or for posing a frame.
    pub fn scratch_words(&self) -> usize {
        let group = |it: &Group| {
            self.joints(it).len() * size_of::<Vec3>() + size_of_val(self.array::<Link>(it.links))
        };
        (self.bones.len() * 2 * (size_of::<Pose>() + size_of::<Affine>())
            + self.groups.iter().map(group).max().unwrap_or(0)
            + self.colliders.len() * size_of::<Capsule>())
            / 4
    }

    pub fn body<'m>(&self, memory: &mut Arena<'m>) -> Option<Body<'m>> {
        Some(Body {
            mind: memory.take(1)?.first_mut()?,
            matrices: memory.take(self.bones.len())?,
            joints: memory.take(self.joint_count())?,
            ends: memory.take(self.colliders.len())?,
        })
    }

    pub fn sight<'m>(&self, memory: &mut Shelf<'m>) -> Option<Sight<'m>> {
        let mut own = Shelf(memory.take(self.lasting_words())?);
        Some(Sight {
            mind: own.take(1)?.first()?,
            matrices: own.take(self.bones.len())?,
            joints: own.take(self.joint_count())?,
        })
    }

    pub fn clips(&self) -> &'a [ClipRecord] {
        self.array(self.record.clips)
    }

    /// Puts the skeleton where the clips alone have it.
    pub fn animate(&self, mixer: &Mixer, skeleton: &mut Skeleton<'_>, scratch: &mut [u32]) {
        let clip = |index: u32| {
            let record = self.clips().get(index as usize)?;
            Some(Clip {
                seconds: record.seconds,
                loops: record.loops != 0,
                channels: self.array(record.channels),
                keys: self.cartridge.array(record.keys)?,
            })
        };
        if let Some(both) = Arena(scratch).take(2 * self.bones.len()) {
            let (poses, spare) = both.split_at_mut(self.bones.len());
            mixer.sample(self.bones, &clip, poses, spare);
            skeleton.pose(poses);
        }
    }

    pub fn placement(&self, world: World<'_>) -> Affine {
        world.pose(self.record.node) * self.record.transform
    }

    pub fn exponent(&self) -> i8 {
        self.record.exponent.clamp(-30, 15) as i8
    }

    /// From the meshes' units to the skeleton's.
    pub fn inward(&self, offset: Vec3) -> Vec3 {
        halved(offset, self.exponent() - CharacterRecord::GRID)
    }

    /// From the skeleton's units to the meshes'.
    pub fn outward(&self, offset: Vec3) -> Vec3 {
        halved(offset, CharacterRecord::GRID - self.exponent())
    }

    /// Gives the nodes that follow its bones their matrices.
    pub fn drive(&self, placement: &Affine, matrices: &[Affine], driven: &mut [Affine]) {
        for Mount { bone, driver } in self.array(self.record.mounts) {
            let (bone, driven) = (
                matrices.get(*bone as usize),
                driven.get_mut(*driver as usize),
            );
            if let (Some(bone), Some(driven)) = (bone, driven) {
                let translation = self.outward(bone.translation);
                *driven = *placement
                    * Affine {
                        translation,
                        ..*bone
                    };
            }
        }
    }
}

/// Where a site is, in the skeleton's space.
pub fn locate(matrices: &[Affine], site: &Site) -> Vec3 {
    match matrices.get(site.bone as usize) {
        Some(matrix) if site.offset == Vec3::ZERO => matrix.translation,
        Some(matrix) => transform(matrix, &site.offset),
        None => site.offset,
    }
}

#[inline(never)]
fn halved(offset: Vec3, times: i8) -> Vec3 {
    Vec3::from_bits(offset.bits().map(|c| wide::descale(c.into(), times.into())))
}

#[inline(never)]
fn array<'a, T: Pod>(cartridge: &Cartridge<'a>, span: Span, most: usize) -> &'a [T] {
    let all = cartridge.array(span).unwrap_or_default();
    all.get(..most).unwrap_or(all)
}
