//! Makes a rig of the nodes that skins and animations move.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use glam::{DAffine3, DQuat, DVec4};
use halation_core::motion::{self, Skeleton};

use super::describe;
use super::document::Document;
use super::nodes::Hierarchy;
use super::schema::{Animation, AnimationSampler, Root, follow};
use crate::import::warn;
use crate::model::{Bone, Channel, Clip, Model, Rig};

const PROPERTIES: [&str; 3] = ["translation", "rotation", "scale"];
/// Between keys this many degrees apart, a straight blend is within 0.01 degrees of the arc.
const WIDEST_TURN: f64 = 18.0;
/// In all the clips of a model: an hour of 70 channels at 30 a second.
const MAX_KEYS: usize = 8_000_000;

/// Adds bones as meshes come to need them.
pub struct Rigger<'a> {
    root: &'a Root,
    hierarchy: &'a Hierarchy,
    /// For each node, the nearest at or above it that may move.
    movers: Vec<Option<usize>>,
    rig: Rig,
    /// By node: its bone, and whether a skin has been bound to that.
    bones: HashMap<usize, (usize, bool)>,
}

/// The nodes whose property of one of these names some animation moves.
fn animated<'r>(root: &'r Root, properties: &'r [&str]) -> impl Iterator<Item = usize> {
    let targets = root.animations.iter().flat_map(|it| &it.channels);
    targets
        .filter(|it| properties.contains(&it.target.path.as_str()))
        .filter_map(|it| it.target.node)
}

/// A node that grows from a scale of 0 would have no shape to grow, so it rests at 1 instead.
pub fn unfold(root: &mut Root) {
    for node in Vec::from_iter(animated(root, &["scale"])) {
        let scale = root.nodes.get_mut(node).and_then(|it| it.scale.as_mut());
        for factor in scale.into_iter().flatten().filter(|it| it.abs() < 1e-4) {
            *factor = 1.0;
        }
    }
}

impl<'a> Rigger<'a> {
    pub fn new(root: &'a Root, hierarchy: &'a Hierarchy) -> Self {
        let mut movers = vec![None; root.nodes.len()];
        let joints = root.skins.iter().flat_map(|it| it.joints.iter().copied());
        for node in joints.chain(animated(root, &PROPERTIES)) {
            movers
                .get_mut(node)
                .into_iter()
                .for_each(|it| *it = Some(node));
        }
        for &node in &hierarchy.downward {
            movers[node] = movers[node].or_else(|| movers[hierarchy.parents[node]?]);
        }
        Self {
            root,
            hierarchy,
            movers,
            rig: Rig::default(),
            bones: HashMap::new(),
        }
    }

    /// The bone that carries a node's unskinned mesh, if one does.
    pub fn carrier(&mut self, node: usize) -> Option<usize> {
        Some(self.bone(self.movers[node]?, DAffine3::IDENTITY))
    }

    /// A node's bone. Skins that were bound to it in different poses each get one.
    pub fn bone(&mut self, node: usize, settle: DAffine3) -> usize {
        let parents = &self.hierarchy.parents;
        let line = std::iter::successors(Some(node), |&it| parents[it]);
        let missing: Vec<_> = line.take_while(|it| !self.bones.contains_key(it)).collect();
        for &node in missing.iter().rev() {
            self.bones.insert(node, (self.rig.bones.len(), false));
            self.rig.bones.push(Bone {
                name: self.root.nodes[node].name.clone(),
                parent: parents[node].map_or(0, |it| self.bones[&it].0),
                rest: super::nodes::parts(&self.root.nodes[node]),
                settle: DAffine3::IDENTITY,
            });
        }
        let (bone, is_bound) = self.bones[&node];
        if !is_bound {
            self.rig.bones[bone].settle = settle;
            self.bones.insert(node, (bone, true));
        } else if !self.rig.bones[bone].settle.abs_diff_eq(settle, 1e-4) {
            self.rig.bones.push(Bone {
                settle,
                ..Bone::new("", bone, glam::DVec3::ZERO)
            });
            return self.rig.bones.len() - 1;
        }
        bone
    }

    /// Gives the model its rig. It is worth seeing without a clip, so a faulty one is a warning.
    pub fn finish(mut self, document: &Document, model: &mut Model) {
        if animated(self.root, &["weights"]).next().is_some() {
            warn(&mut model.warnings, "morph targets are not animated");
        }
        let (count, most) = (self.rig.bones.len() - 1, Skeleton::MAX_BONES - 1);
        if count > most {
            let warning = format!("it stands still: it has {count} bones, and the limit is {most}");
            warn(&mut model.warnings, warning);
        }
        if !(1..=most).contains(&count) {
            return model.freeze();
        }
        let mut keys = 0;
        for (index, source) in self.root.animations.iter().enumerate() {
            match self.clip(document, source, &mut keys) {
                Ok(clip) if clip.channels.is_empty() => {}
                Ok(clip) => self.rig.clips.push(clip),
                Err(error) => {
                    let which = describe("animation", index, &source.name);
                    warn(
                        &mut model.warnings,
                        format!("{which} is ignored: {error:#}"),
                    );
                }
            }
        }
        model.rig = Some(self.rig);
    }

    /// `keys` counts those that have been read.
    fn clip(&self, document: &Document, source: &Animation, keys: &mut usize) -> Result<Clip> {
        let mut channels = Vec::new();
        for channel in &source.channels {
            let bone = channel.target.node.and_then(|it| self.bones.get(&it));
            let property = PROPERTIES.iter().position(|&it| it == channel.target.path);
            if let Some((&(bone, _), property)) = bone.zip(property) {
                let sampler = follow(&source.samplers, channel.sampler, "sampler")?;
                *keys = keys.saturating_add(document.count(sampler.input)?);
                ensure!(*keys <= MAX_KEYS, "a model has at most {MAX_KEYS} keys");
                channels.push(read(document, sampler, bone, property as u8)?);
            }
        }
        Ok(Clip {
            name: source.name.clone(),
            channels,
        })
    }
}

fn read(
    document: &Document,
    sampler: &AnimationSampler,
    bone: usize,
    property: u8,
) -> Result<Channel> {
    let (curve, width) = match sampler.interpolation.as_deref() {
        Some("STEP") => (motion::Channel::STEP, 1),
        Some("LINEAR") | None => (motion::Channel::LINEAR, 1),
        Some("CUBICSPLINE") => (motion::Channel::CUBIC, 3),
        Some(other) => bail!("\"{other}\" is not a kind of interpolation"),
    };
    let times = document.read::<1>(sampler.input)?.into_flattened();
    let values = document.read::<4>(sampler.output)?.into_iter();
    let values: Vec<_> = values.map(DVec4::from).collect();
    let last = times.last().context("it has a sampler without keys")?;
    ensure!(
        times.is_sorted() && times[0].is_finite() && *last < 32_000.0,
        "its times must rise, and end within 32,000 seconds"
    );
    ensure!(
        values.len() == width * times.len() && values.iter().all(|it| it.is_finite()),
        "it needs a finite value for each time"
    );
    let mut channel = Channel {
        bone,
        property,
        curve,
        times,
        values,
    };
    if curve == motion::Channel::CUBIC {
        tangents_to_handles(&mut channel);
    } else if property == motion::Channel::ROTATION && curve == motion::Channel::LINEAR {
        follow_arcs(&mut channel);
    }
    Ok(channel)
}

fn tangents_to_handles(Channel { times, values, .. }: &mut Channel) {
    for (key, [before, value, after]) in values.as_chunks_mut().0.iter_mut().enumerate() {
        let third = |other: usize| (times.get(other).unwrap_or(&times[key]) - times[key]) / 3.0;
        *before = *value + *before * third(key.saturating_sub(1));
        *after = *value + *after * third(key + 1);
    }
}

/// Adds keys until straight blends keep to glTF's steady turn along the shorter arc.
fn follow_arcs(channel: &mut Channel) {
    let mut keys: Vec<(f64, DQuat)> = Vec::new();
    for (&time, value) in channel.times.iter().zip(&channel.values) {
        let to = DQuat::from_vec4(value.normalize_or(DVec4::W));
        let (start, from) = keys.last().copied().unwrap_or((time, to));
        let to = if from.dot(to) < 0.0 { -to } else { to };
        let steps = (from.angle_between(to).to_degrees() / WIDEST_TURN).ceil();
        let between = (1..steps as u32).map(|step| f64::from(step) / steps);
        keys.extend(between.map(|t| (start + (time - start) * t, from.slerp(to, t))));
        keys.push((time, to));
    }
    (channel.times, channel.values) = keys.into_iter().map(|it| (it.0, DVec4::from(it.1))).unzip();
}
