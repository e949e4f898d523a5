//! Bones, clips and the weights that tie vertices to them.

use std::collections::HashMap;

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};
use halation_core::motion;

use super::{Alpha, Instance, Mesh, Model, Primitive, normal_matrix};

/// What moves a model. A model that has one holds its meshes in the rest pose.
#[derive(Clone, Debug)]
pub struct Rig {
    /// Parents come first. Bone 0 is the model itself, and no clip moves it.
    pub bones: Vec<Bone>,
    /// In the file's order.
    pub clips: Vec<Clip>,
}

/// A node that moves, or that carries one that does.
#[derive(Clone, Debug)]
pub struct Bone {
    /// It may be empty.
    pub name: String,
    /// Bone 0 names itself.
    pub parent: usize,
    /// Translation, rotation and scale, in the order of [`Channel::property`].
    pub rest: [DVec4; 3],
    /// From the pose that the skin was bound in to the rest pose. Usually they are the same.
    pub settle: DAffine3,
}

/// One animation.
#[derive(Clone, Debug)]
pub struct Clip {
    /// It may be empty.
    pub name: String,
    /// Each has at least one key.
    pub channels: Vec<Channel>,
}

/// The keys of one property of one bone, as in [`motion::Channel`].
#[derive(Clone, Debug)]
pub struct Channel {
    /// An index into [`Rig::bones`].
    pub bone: usize,
    /// See [`motion::Channel::property`].
    pub property: u8,
    /// See [`motion::Channel::curve`].
    pub curve: u8,
    /// In seconds, rising.
    pub times: Vec<f64>,
    /// One for each time, or three on a cubic curve.
    pub values: Vec<DVec4>,
}

/// The four bones that move a vertex most, strongest first. Their weights add up to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weights(pub [(usize, f64); 4]);

impl Weights {
    /// All on one bone.
    pub const fn on(bone: usize) -> Self {
        Self([(bone, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)])
    }

    /// The strongest of any number of bones. Without any, it is all on bone 0.
    pub fn new(shares: impl IntoIterator<Item = (usize, f64)>) -> Self {
        let mut all: Vec<(usize, f64)> = Vec::new();
        for (bone, share) in shares
            .into_iter()
            .filter(|it| it.1.is_normal() && it.1 > 0.0)
        {
            match all.iter_mut().find(|it| it.0 == bone) {
                Some(known) => known.1 += share,
                None => all.push((bone, share)),
            }
        }
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (sum, mut weights) = (all.iter().take(4).map(|it| it.1).sum::<f64>(), Self::on(0));
        for (kept, (bone, share)) in weights.0.iter_mut().zip(all) {
            *kept = (bone, share / sum);
        }
        weights
    }

    /// The weights `t` of the way to `other`.
    pub fn mix(self, other: Self, t: f64) -> Self {
        let scaled = |it: Self, by: f64| it.0.map(|(bone, share)| (bone, share * by));
        Self::new(scaled(self, 1.0 - t).into_iter().chain(scaled(other, t)))
    }

    /// The blend of these bones' matrices.
    pub fn blend(&self, matrices: &[DAffine3]) -> DAffine3 {
        let terms = self
            .0
            .map(|(bone, share)| DMat4::from(matrices[bone]) * share);
        DAffine3::from_mat4(terms.iter().sum())
    }
}

impl Bone {
    /// An unturned bone at `offset` from its parent.
    pub fn new(name: &str, parent: usize, offset: DVec3) -> Self {
        Self {
            name: name.into(),
            parent,
            rest: [offset.extend(0.0), DVec4::W, DVec3::ONE.extend(0.0)],
            settle: DAffine3::IDENTITY,
        }
    }
}

impl Channel {
    /// Its value at a time.
    pub fn at(&self, time: f64) -> DVec4 {
        let passed = self.times.partition_point(|&it| it <= time);
        let key = passed.saturating_sub(1);
        let next = passed.min(self.times.len() - 1);
        let t = match self.times[next] - self.times[key] {
            span if span > 0.0 => (time - self.times[key]) / span,
            _ => 0.0,
        };
        let s = 1.0 - t;
        match self.curve {
            motion::Channel::STEP => self.values[key],
            motion::Channel::LINEAR => self.values[key].lerp(self.values[next], t),
            _ => (self.values[3 * key + 1..].iter())
                .zip([s * s * s, 3.0 * s * s * t, 3.0 * s * t * t, t * t * t])
                .map(|(value, weight)| value * weight)
                .sum(),
        }
    }
}

impl Clip {
    /// The time of its last key.
    pub fn seconds(&self) -> f64 {
        let ends = self.channels.iter().filter_map(|it| it.times.last());
        ends.fold(0.0, |most, &end| end.max(most))
    }
}

impl Default for Rig {
    fn default() -> Self {
        Self {
            bones: vec![Bone::new("", 0, DVec3::ZERO)],
            clips: Vec::new(),
        }
    }
}

impl Rig {
    /// From each bone to the model, at a time of a clip or at rest.
    pub fn matrices(&self, moment: Option<(&Clip, f64)>) -> Vec<DAffine3> {
        let mut poses: Vec<_> = self.bones.iter().map(|it| it.rest).collect();
        if let Some((clip, time)) = moment {
            for channel in &clip.channels {
                poses[channel.bone][usize::from(channel.property)] = channel.at(time);
            }
        }
        let mut matrices = Vec::<DAffine3>::new();
        for (bone, [translation, rotation, scale]) in self.bones.iter().zip(poses) {
            let local = DAffine3::from_scale_rotation_translation(
                scale.truncate(),
                DQuat::from_vec4(rotation.normalize_or(DVec4::W)),
                translation.truncate(),
            );
            matrices.push(matrices.get(bone.parent).map_or(local, |it| it * local));
        }
        matrices
    }

    /// What each bone does to the bound skin, at a time of a clip.
    pub fn deformers(&self, clip: &Clip, time: f64) -> Vec<DAffine3> {
        let posed = self.matrices(Some((clip, time))).into_iter();
        let bones = posed.zip(self.matrices(None)).zip(&self.bones);
        bones
            .map(|((posed, rest), bone)| posed * undo(rest) * bone.settle)
            .collect()
    }

    /// [`Self::deformers`] at so many times of each clip.
    pub fn moments(&self, count: u32) -> impl Iterator<Item = Vec<DAffine3>> {
        self.clips.iter().flat_map(move |clip| {
            let step = clip.seconds() / f64::from(count);
            (0..=count).map(move |it| self.deformers(clip, f64::from(it) * step))
        })
    }

    /// Some of the places that the clips take a bound mesh to, for a camera to make room.
    pub fn outline(&self, skin: &Mesh) -> Primitive {
        let vertices: Vec<_> = skin.weighted().collect();
        let some = vertices.iter().step_by(vertices.len() / 400 + 1);
        let posed = |deformers: Vec<_>| {
            (some.clone()).map(move |(point, it)| it.blend(&deformers).transform_point3(*point))
        };
        Primitive {
            positions: self.moments(12).take(200).flat_map(posed).collect(),
            ..Primitive::default()
        }
    }

    /// Follows a move and a uniform scale of the whole model.
    pub(super) fn rescale(&mut self, change: DAffine3) {
        let [translation, _, scale] = &mut self.bones[0].rest;
        *translation = change.transform_point3(translation.truncate()).extend(0.0);
        *scale *= change.matrix3.x_axis.x;
        for bone in &mut self.bones {
            bone.settle = change * bone.settle * change.inverse();
        }
    }
}

/// The inverse; for a matrix that flattens space, the identity.
pub(crate) fn undo(matrix: DAffine3) -> DAffine3 {
    Some(matrix.inverse())
        .filter(DAffine3::is_finite)
        .unwrap_or_default()
}

impl Primitive {
    /// Moves each vertex that has weights by a matrix of its own.
    pub fn deform(&mut self, matrix: impl Fn(&Weights) -> DAffine3) {
        let vertices = self.positions.iter_mut().zip(&mut self.normals);
        for ((position, normal), weights) in vertices.zip(self.weights.iter().flatten()) {
            let matrix = matrix(weights);
            *position = matrix.transform_point3(*position);
            let turned = normal_matrix(matrix.matrix3) * normal.as_dvec3();
            *normal = turned.try_normalize().map_or(*normal, DVec3::as_vec3);
        }
    }
}

impl Mesh {
    /// Each vertex that has weights.
    pub fn weighted(&self) -> impl Iterator<Item = (DVec3, &Weights)> {
        let primitives = self.primitives.iter();
        primitives.flat_map(|it| {
            it.positions
                .iter()
                .copied()
                .zip(it.weights.iter().flatten())
        })
    }

    /// Whether bones move it.
    pub(crate) fn is_skin(&self) -> bool {
        self.primitives.iter().any(|it| it.weights.is_some())
    }
}

impl Model {
    /// Keeps the rest pose, and forgets how it moves.
    pub(crate) fn freeze(&mut self) {
        self.rig = None;
        let primitives = self.meshes.iter_mut().flat_map(|it| &mut it.primitives);
        primitives.for_each(|it| it.weights = None);
    }

    /// Takes the rig out, and gathers all that it moves in the last mesh, in the pose that it was
    /// bound in. That mesh then bakes with its weights.
    pub fn bind(&mut self) -> Option<Rig> {
        let rig = self.rig.take()?;
        let settles: Vec<_> = rig.bones.iter().map(|it| it.settle).collect();
        let (mut skin, mut by_material) = (Mesh::default(), HashMap::new());
        let meshes = &self.meshes;
        for instance in self
            .instances
            .extract_if(.., |it| meshes[it.mesh].is_skin())
        {
            for mut part in meshes[instance.mesh].primitives.iter().cloned() {
                let count = part.positions.len();
                part.weights
                    .get_or_insert_with(|| vec![Weights::on(0); count]);
                part.transform(instance.transform);
                part.deform(|weights| undo(weights.blend(&settles)));
                let is_sorted =
                    (self.materials.get(part.material)).is_some_and(|it| it.alpha == Alpha::Blend);
                let mut place = skin.primitives.len();
                if !is_sorted {
                    place = *by_material.entry(part.material).or_insert(place);
                }
                match skin.primitives.get_mut(place) {
                    Some(alike) => alike.absorb(part),
                    None => skin.primitives.push(part),
                }
            }
        }
        for mesh in self.meshes.iter_mut().filter(|it| it.is_skin()) {
            mesh.primitives.clear();
        }
        self.instances.push(Instance {
            name: String::new(),
            mesh: self.meshes.len(),
            transform: DAffine3::IDENTITY,
        });
        self.meshes.push(skin);
        Some(rig)
    }
}
