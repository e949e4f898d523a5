//! The `[[character]]` table, and the models that play a clip without one.

mod anatomy;
mod figure;
mod groups;

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use anyhow::Result;
use bytemuck::cast_slice;
use glam::DVec3;
use halation_core::cartridge::characters::{CharacterRecord, Cue, Mount};
use halation_core::cartridge::shadows::BlobRecord;
use halation_core::cartridge::{Instance, NONE, Node};
use toml::Spanned;

use self::anatomy::Anatomy;
pub use self::figure::Figure;
use super::Builder;
use super::bodies::Body;
use super::keyed::Keyed;
use super::parts::Part;
use super::schema::{Name, tables};
use super::values::{Both, Coordinate, Fraction, Length, Number, REACH, Seconds, Vector};
use crate::bake;
use crate::model::{self, Mesh, Model, Rig, undo};
use crate::studio::fixed;

/// The name in `clip` and `play` that stands for no clip.
const REST: &str = "rest";

tables! {
    Character {
        object: Name,
        clip: Name,
        play: Spanned<Vec<Both<Number<0, 86_400>, Name>>>,
        period: Seconds,
        fade: Number<0, 60>,
        once: Vec<Name>,
        speed: Keyed<Number<0, 16>>,
        gravity: Keyed<Number<0, REACH>>,
        wind: Keyed<Vector>,
        pointer: bool,
        motion: BTreeMap<Name, Keyed<Fraction>>,
        carry: BTreeMap<Name, Name>,
        chain: Vec<Spanned<Strands>>,
        sheet: Vec<Spanned<Strands>>,
        collider: Vec<Spanned<Capsules>>,
        blobs: Spanned<Blobs>,
    }
    Strands {
        bones: Vec<Name>,
        against: Vec<Name>,
        children: bool,
        closed: bool,
        motion: Keyed<Fraction>,
        taper: Fraction,
        stiffness: Number<0, 1500>,
        friction: Keyed<Number<0, 4>>,
        drag: Keyed<Number<0, 30>>,
        thickness: Number<0, REACH>,
    }
    Capsules {
        bones: Vec<Name>,
        radius: Length,
        offset: Vector,
    }
    Blobs {
        bones: Vec<Name>,
        radius: Length,
        ground: Coordinate,
        strength: Fraction,
        along_light: bool,
    }
}

/// The models that can move.
#[derive(Default)]
pub struct Troupe {
    /// By the world's mesh that each bends.
    rigs: HashMap<usize, Rc<Rig>>,
    /// The character of each of the world's instances that is a skin.
    pub characters: HashMap<usize, u32>,
}

/// A part's skin.
#[derive(Clone)]
struct Role<'a> {
    part: Part<'a>,
    /// Among the world's instances and meshes.
    instance: usize,
    mesh: usize,
}

impl<'a> Builder<'a> {
    /// Takes the rig out of a model whose meshes are about to join the world's.
    pub(super) fn adopt_rig(&mut self, model: &mut Model) {
        let has_clips = model.rig.as_ref().is_some_and(|it| !it.clips.is_empty());
        if !has_clips && self.file.character.is_empty() {
            model.freeze();
        }
        if let Some(rig) = model.bind() {
            let mesh = self.world.meshes.len() + model.meshes.len() - 1;
            self.store.troupe.rigs.insert(mesh, rig.into());
        }
    }

    pub(super) fn is_rigged(&self, body: &Body) -> bool {
        let rigs = &self.store.troupe.rigs;
        body.instances.iter().any(|it| rigs.contains_key(&it.mesh))
    }

    pub(super) fn add_characters(&mut self) -> Result<()> {
        let file = self.file;
        for at in &file.character {
            let Some(name) = &at.get_ref().object else {
                let message = "a character needs `object`, the name of an object with a `model`";
                return Err(self.source.error(at.span(), message));
            };
            let roles = self.free_roles(&self.parts_of(name)?);
            let message =
                "this object has no model with bones or animation, or is already a character";
            self.source.require(!roles.is_empty(), name, message)?;
            self.add_character(at.get_ref(), &roles)?;
        }
        loop {
            match &self.free_roles(&self.parts)[..] {
                [] => return Ok(()),
                roles => self.add_character(&Character::default(), roles)?,
            }
        }
    }

    /// The first skin that has no character yet, and its copies, which move in step with it.
    fn free_roles(&self, parts: &[Part<'a>]) -> Vec<Role<'a>> {
        let troupe = &self.store.troupe;
        let role = |part: &Part<'a>| {
            let mut free = (part.in_world.clone()).filter(|it| !troupe.characters.contains_key(it));
            free.find_map(|instance| {
                let mesh = self.world.instances[instance].mesh;
                troupe.rigs.contains_key(&mesh).then(|| Role {
                    part: part.clone(),
                    instance,
                    mesh,
                })
            })
        };
        let mut roles: Vec<_> = parts.iter().filter_map(role).collect();
        let first = roles.first().map(|it| it.mesh);
        roles.retain(|it| Some(it.mesh) == first);
        roles
    }

    fn add_character(&mut self, table: &Character, roles: &[Role<'a>]) -> Result<()> {
        let (lead, most) = (&roles[0], CharacterRecord::MAX);
        let is_room = (self.writer.count::<CharacterRecord>() as usize) < most;
        anyhow::ensure!(is_room, "a scene has at most {most} characters");
        let rig = self.store.troupe.rigs[&lead.mesh].clone();
        let skin = self.world.meshes[lead.mesh].clone();
        let own = figure::physics(&rig).filter(|_| table.chain.is_none() && table.sheet.is_none());
        let physics = own.as_ref().unwrap_or(table);
        let is_loose = physics
            .chain
            .iter()
            .chain(&physics.sheet)
            .any(|it| !it.is_empty());
        let anatomy = Anatomy::new(self.source, &rig, &skin, is_loose)?;
        let label = lead.part.names.last().unwrap_or(&"character");

        let once = table.once.iter().flatten().map(|it| anatomy.clip(it));
        let once = once.collect::<Result<Vec<_>>>()?;
        let plain = (anatomy.baked).record(&once, &mut |bytes| self.writer.store(bytes))?;
        let colliders = table.collider.as_ref().or(physics.collider.as_ref());
        let colliders = anatomy.colliders(colliders.map_or(&[], Vec::as_slice))?;
        let groups = groups::store(
            &mut self.writer,
            &anatomy,
            label,
            [physics, table],
            &colliders,
        )?;
        let (cues, mounts) = (self.cues(table, &anatomy)?, self.mounts(table, &anatomy)?);
        let wind =
            (table.wind.as_ref()).map_or(Keyed::constant(DVec3::ZERO), |it| it.map(|it| it.0));
        let placed = self.world.instances[lead.instance].transform;
        let writer = &mut self.writer;
        let record = CharacterRecord {
            node: lead.part.node,
            transform: bake::affine(undo(lead.part.pose) * placed)?,
            cues: writer.store(cast_slice(&cues)),
            period: table.period.map_or(0, |it| ticks(it.0)),
            fade: table.fade.map_or(plain.fade, |it| ticks(it.0)),
            speed: writer.dial(&format!("{label}.speed"), table.speed.as_ref(), 1.0),
            groups: writer.store(cast_slice(&groups)),
            colliders: writer.store(cast_slice(&colliders)),
            mounts: writer.store(cast_slice(&mounts)),
            gravity: writer.moving(
                &(table.gravity.as_ref()).map_or(Keyed::constant(9.8), |it| it.map(|it| it.0)),
            ),
            wind: writer.moving_vector(&wind),
            takes_pointer: (is_loose && table.pointer != Some(false)).into(),
            ..plain
        };
        let character = writer.push(record);

        let (outline, stored) = (self.world.meshes.len(), writer.records::<Instance>());
        self.world.meshes.push(Mesh {
            primitives: vec![rig.outline(&skin)],
        });
        for role in roles {
            for index in role.part.stored.clone() {
                let mesh = self.writer.claim(stored[index as usize].mesh, character);
                self.writer.amend(index, |it: &mut Instance| it.mesh = mesh);
            }
            self.store
                .troupe
                .characters
                .insert(role.instance, character);
            self.world.instances.push(model::Instance {
                mesh: outline,
                ..self.world.instances[role.instance].clone()
            });
        }
        Ok(())
    }

    fn cues(&self, table: &Character, anatomy: &Anatomy<'_>) -> Result<Vec<Cue>> {
        let cue = |seconds: f64, name: &Name| {
            let clip = match anatomy.clip(name) {
                Err(_) if name.get_ref() == REST => NONE,
                clip => clip? as u32,
            };
            let tick = ticks(seconds);
            Ok(Cue { tick, clip })
        };
        let Some(play) = &table.play else {
            return table.clip.iter().map(|name| cue(0.0, name)).collect();
        };
        let cues = play.get_ref().iter().map(|Both(at, name)| cue(at.0, name));
        let cues = cues.collect::<Result<Vec<_>>>()?;
        let end = table.period.map_or(u32::MAX, |it| ticks(it.0));
        let is_sound = table.clip.is_none()
            && (1..=1024).contains(&cues.len())
            && cues.is_sorted_by(|a, b| a.tick < b.tick)
            && cues.iter().all(|it| it.tick < end);
        let message = "`play` replaces `clip`, with 1 to 1024 pairs of seconds and a clip's name. \
                       The seconds rise, and stay below `period`";
        self.source.require(is_sound, play, message)?;
        Ok(cues)
    }

    /// The nodes that follow bones: those of carried objects, and new ones for blobs.
    fn mounts(&mut self, table: &Character, anatomy: &Anatomy<'_>) -> Result<Vec<Mount>> {
        let mut mounts = Vec::new();
        for (object, bone) in table.carry.iter().flatten() {
            let is_free = self.named(object)?.get_ref().parent.is_none()
                && Some(object) != table.object.as_ref();
            let message = "a bone carries another object, which has no `parent`";
            self.source.require(is_free, object, message)?;
            mounts.push(Mount {
                bone: anatomy.bones(std::slice::from_ref(bone))?[0] as u32,
                driver: self.drive(object)?,
            });
        }
        let Some(at) = &table.blobs else {
            return Ok(mounts);
        };
        let message = "blobs need a `[shadows]` table; it may have `casters = []`";
        (self.source).require(self.file.shadows.is_some(), at, message)?;
        let blobs = at.get_ref();
        let bones = match &blobs.bones {
            Some(names) => anatomy.bones(names)?,
            None => anatomy.fleshed().collect(),
        };
        for bone in bones {
            let nodes = self.writer.records::<Node>();
            let driver = nodes.iter().filter(|it| it.driver != NONE).count() as u32;
            let (origin, tip) = (anatomy.origin(bone), anatomy.tip(bone, |_| true));
            let own_radius = || 2.5 * anatomy.girth(bone, [origin, tip]);
            let record = BlobRecord {
                node: self.writer.push(Node {
                    parent: NONE,
                    first_step: 0,
                    step_count: 0,
                    driver,
                }),
                ends: [
                    Default::default(),
                    bake::point(undo(anatomy.baked.frames[bone]).transform_point3(tip))?,
                ],
                radius: fixed(blobs.radius.map_or_else(own_radius, |it| it.0)),
                ground: fixed(blobs.ground.unwrap_or_default().0),
                strength: fixed(blobs.strength.map_or(1.0, |it| it.0)),
                along_light: blobs.along_light.unwrap_or_default().into(),
            };
            self.writer.push(record);
            let bone = bone as u32;
            mounts.push(Mount { bone, driver });
        }
        Ok(mounts)
    }
}

fn ticks(seconds: f64) -> u32 {
    (seconds * 60.0).round() as u32
}
