//! Finds a model's bones by name, and measures them by the skin that they carry.

use anyhow::Result;
use glam::DVec3;
use halation_core::cartridge::characters::{CharacterRecord, Collider};
use toml::Spanned;

use super::Capsules;
use crate::bake::BakedRig;
use crate::model::{Mesh, Rig};
use crate::scene::Source;
use crate::scene::schema::Name;
use crate::studio::fixed;

/// Points are in the resting model.
pub struct Anatomy<'a> {
    pub source: Source<'a>,
    pub rig: &'a Rig,
    pub baked: BakedRig<'a>,
    /// For each bone, the vertices that it moves most.
    flesh: Vec<Vec<DVec3>>,
}

impl<'a> Anatomy<'a> {
    pub fn new(source: Source<'a>, rig: &'a Rig, skin: &Mesh, is_loose: bool) -> Result<Self> {
        let mut flesh = vec![Vec::new(); rig.bones.len()];
        for (point, weights) in skin.weighted() {
            let bone = weights.0[0].0;
            flesh[bone].push(rig.bones[bone].settle.transform_point3(point));
        }
        Ok(Self {
            source,
            rig,
            baked: BakedRig::new(rig, skin, is_loose)?,
            flesh,
        })
    }

    /// A clip by its name, or by its number from 1.
    pub fn clip(&self, name: &Name) -> Result<usize> {
        let names = (1..)
            .zip(&self.rig.clips)
            .map(|(number, it)| match it.name.as_str() {
                "" => format!("{number}"),
                name => name.to_owned(),
            });
        let names: Vec<String> = names.collect();
        let numbered = || (0..names.len()).find(|it| (it + 1).to_string() == *name.get_ref());
        let found = names.iter().position(|it| it == name.get_ref());
        (found.or_else(numbered)).ok_or_else(|| self.source.unknown(name, "clip", names.iter()))
    }

    /// The bones of some names, in each of which one `*` stands for any text.
    pub fn bones(&self, names: &[Name]) -> Result<Vec<usize>> {
        let mut found = Vec::new();
        for name in names {
            let matches = |own: &str| match name.get_ref().split_once('*') {
                Some((start, end)) => own.strip_prefix(start).is_some_and(|it| it.ends_with(end)),
                None => own == name.get_ref(),
            };
            let all = self.rig.bones.iter().enumerate();
            let named = all.filter(|it| !it.1.name.is_empty());
            let count = found.len();
            found.extend(
                named
                    .clone()
                    .filter(|it| matches(&it.1.name))
                    .map(|it| it.0),
            );
            if found.len() == count {
                return Err(self
                    .source
                    .unknown(name, "bone", named.map(|it| &it.1.name)));
            }
        }
        Ok(found)
    }

    /// The bones that carry skin.
    pub fn fleshed(&self) -> impl Iterator<Item = usize> {
        (1..self.flesh.len()).filter(|&it| !self.flesh[it].is_empty())
    }

    /// A bone, its parent, and so on.
    pub fn line(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&it| {
            (it > 0).then(|| self.rig.bones[it].parent)
        })
    }

    pub fn children(&self, bone: usize) -> impl Iterator<Item = usize> {
        (bone + 1..self.flesh.len()).filter(move |&it| self.rig.bones[it].parent == bone)
    }

    pub fn origin(&self, bone: usize) -> DVec3 {
        self.baked.frames[bone].translation
    }

    /// Where a bone ends: at the first child that counts, or else at the far end of its skin.
    pub fn tip(&self, bone: usize, counts: impl Fn(usize) -> bool) -> DVec3 {
        let (origin, least) = (self.origin(bone), self.baked.size / 200.0);
        let offsets = self.flesh[bone].iter().map(|it| it - origin);
        let toward = offsets.clone().sum::<DVec3>().normalize_or_zero();
        let skin = toward * offsets.fold(0.0, |most, it| it.dot(toward).max(most));
        let onward = origin - self.origin(self.rig.bones[bone].parent);
        let children = self.children(bone).filter(|&it| counts(it));
        let mut choices = (children.map(|it| self.origin(it) - origin)).chain([skin, onward]);
        let found = choices.find(|it| it.length() > least);
        origin + found.unwrap_or(DVec3::NEG_Y * 10.0 * least)
    }

    /// The middling distance of a bone's skin from a line.
    pub fn girth(&self, bone: usize, [from, to]: [DVec3; 2]) -> f64 {
        let axis = (to - from).normalize_or(DVec3::Y);
        let distance = |it: &DVec3| (it - from).reject_from_normalized(axis).length();
        let mut distances: Vec<_> = self.flesh[bone].iter().map(distance).collect();
        distances.sort_by(f64::total_cmp);
        let middle = distances.get(distances.len() / 2);
        middle.map_or(self.baked.size / 30.0, |&it| it)
    }

    pub fn colliders(&self, tables: &[Spanned<Capsules>]) -> Result<Vec<Collider>> {
        let (mut colliders, most) = (Vec::new(), CharacterRecord::MAX_PARTS);
        for at in tables {
            let table = at.get_ref();
            let bones = self.bones(table.bones.as_deref().unwrap_or_default())?;
            let mut stops: Vec<_> = bones.iter().map(|&it| (it, self.origin(it))).collect();
            if let [only] = bones[..] {
                stops.push((only, self.tip(only, |_| true)));
            }
            for pair in stops.windows(2) {
                let offset = table.offset.unwrap_or_default().0;
                let [from, to] = [0, 1].map(|it| pair[it].1 + offset);
                let radius =
                    (table.radius).map_or_else(|| self.girth(pair[0].0, [from, to]), |it| it.0);
                colliders.push(Collider {
                    ends: [
                        self.baked.site(pair[0].0, from)?,
                        self.baked.site(pair[1].0, to)?,
                    ],
                    radius: fixed(radius * self.baked.unit),
                });
            }
            let message =
                format!("a collider needs `bones`, and a character has at most {most} capsules");
            let is_sound = !bones.is_empty() && colliders.len() <= most;
            self.source.require(is_sound, at, message)?;
        }
        Ok(colliders)
    }
}
