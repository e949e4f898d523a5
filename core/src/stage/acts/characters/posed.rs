//! The skins of one frame, posed before anything is sorted or drawn.

use super::actor::Actor;
use crate::cartridge::Cartridge;
use crate::cartridge::characters::{CharacterRecord, SkinRecord};
use crate::geometry::Mesh;
use crate::math::Affine;
use crate::memory::{Arena, Shelf};
use crate::motion::{Deformer, Skeleton, Skin};
use crate::stage::Effects;
use crate::stage::world::World;

#[derive(Clone, Copy, Default)]
pub(in crate::stage) struct Posed<'a> {
    skins: &'a [SkinRecord],
    /// Where each skin lies in `words`; past their end if it has no pose.
    starts: &'a [u32],
    words: &'a [u32],
}

fn skin_words(cartridge: &Cartridge<'_>) -> usize {
    let skins = cartridge.records::<SkinRecord>().iter();
    let meshes = skins.filter_map(|it| cartridge.mesh(it.mesh));
    meshes.fold(0, |sum, mesh| sum.saturating_add(Skin::words(&mesh)))
}

fn scratch_words(cartridge: &Cartridge<'_>) -> usize {
    let each = Actor::all(cartridge).map(|it| it.scratch_words());
    each.max().unwrap_or(0)
}

impl<'a> Posed<'a> {
    /// What [`Self::new`] takes from the arena. It is enough for a tick's scratch too.
    pub(super) fn words(cartridge: &Cartridge<'_>) -> usize {
        let driven = cartridge.drivers() * size_of::<Affine>() / 4;
        let fixed = cartridge.records::<SkinRecord>().len() + driven + scratch_words(cartridge);
        skin_words(cartridge).saturating_add(fixed)
    }

    /// Without physics the bones are elsewhere, so `world` gets its own copy of what they carry.
    #[inline(never)]
    pub fn new(world: &mut World<'a>, memory: &[u32], arena: &mut Arena<'a>) -> Option<Self> {
        let (state, mut memory) = (world.state, Shelf(memory.get(super::HEADING..)?));
        let cartridge = &state.cartridge;
        let skins: &[SkinRecord] = cartridge.records();
        let starts: &mut [u32] = arena.take(skins.len())?;
        let words: &mut [u32] = arena.take(skin_words(cartridge))?;
        let driven: &mut [Affine] = arena.take(world.driven.len())?;
        let room: &mut [u32] = arena.take(scratch_words(cartridge))?;
        starts.fill(u32::MAX);
        driven.copy_from_slice(world.driven);
        let mut used = 0;
        for (character, actor) in (0..).zip(Actor::all(cartridge)) {
            let (sight, mut scratch) = (actor.sight(&mut memory)?, Arena(room));
            let mut matrices = sight.matrices;
            if !state.settings.allows(Effects::PHYSICS) && !actor.groups.is_empty() {
                let mut skeleton = Skeleton {
                    bones: actor.bones,
                    locals: scratch.take(matrices.len())?,
                    matrices: scratch.take(matrices.len())?,
                };
                actor.animate(&sight.mind.mixer, &mut skeleton, scratch.0);
                matrices = skeleton.matrices;
                actor.drive(&sight.mind.placement, matrices, driven);
            }
            let deformers = scratch.take(matrices.len())?;
            for ((deformer, bone), matrix) in deformers.iter_mut().zip(actor.bones).zip(matrices) {
                *deformer = Deformer::new(bone, matrix, CharacterRecord::GRID);
            }
            let own = skins.iter().zip(&mut *starts);
            for (record, start) in own.filter(|(it, _)| it.character == character) {
                let stored = cartridge.mesh(record.mesh);
                if let Some((mesh, weights)) = stored.zip(cartridge.array(record.weights)) {
                    let free = words.get_mut(used..)?;
                    Skin { mesh, weights }.pose(deformers, actor.exponent(), free)?;
                    *start = used as u32;
                    used += Skin::words(&mesh);
                }
            }
        }
        world.driven = driven;
        Some(Self {
            skins,
            starts,
            words,
        })
    }

    /// The cartridge's mesh of this index, posed, if it is a skin.
    pub fn of(&self, index: u32, stored: &Mesh<'a>) -> Option<Mesh<'a>> {
        let skin = self.skins.binary_search_by_key(&index, |it| it.mesh).ok()?;
        Skin::posed(stored, self.words.get(*self.starts.get(skin)? as usize..)?)
    }
}
